//! Local binary patterns over a 3×3 grid of equal cells.

use crate::{Rect, image::Window};

/// An LBP feature.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Lbp {
    /// The grid's top-left cell.
    pub cell: Rect,
}

impl Lbp {
    /// Column and row of the cell behind each bit of the code, from the lowest.
    pub const RING: [(usize, usize); 8] = [(0, 1), (0, 2), (1, 2), (2, 2), (2, 1), (2, 0), (1, 0), (0, 0)];

    /// One bit for each outer cell, set when that cell is at least as bright as the centre.
    #[inline(always)]
    pub fn code(&self, window: &Window) -> u8 {
        let Rect { x, y, width, height } = self.cell;
        let sum = |(column, row): (usize, usize)| {
            window.sum(Rect::new(x + column as u32 * width, y + row as u32 * height, width, height))
        };
        let centre = sum((1, 1));
        Self::RING.iter().rev().fold(0, |code, &cell| code << 1 | u8::from(sum(cell) >= centre))
    }
}
