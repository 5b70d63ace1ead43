//! How a buffer's rows and columns relate to the upright picture.

use crate::{Rect, Size};

/// The steps that make a buffer upright, in the order of the fields. The default is a buffer that already is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Orientation {
    /// The first row in memory is the bottom one: reverse the rows.
    pub bottom_up: bool,
    /// Then turn the picture clockwise by this many quarter turns, modulo 4.
    pub quarter_turns: u32,
    /// Then swap left and right.
    pub mirrored: bool,
}

/// An orientation in its shortest form: reverse the buffer's columns, reverse its rows, then transpose.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Flips {
    pub columns: bool,
    pub rows: bool,
    pub transpose: bool,
}

impl Orientation {
    pub(super) fn flips(self) -> Flips {
        let turns = self.quarter_turns % 4;
        let transpose = turns % 2 == 1;
        Flips {
            columns: (turns >= 2) ^ (self.mirrored && !transpose),
            rows: (turns == 1 || turns == 2) ^ self.bottom_up ^ (self.mirrored && transpose),
            transpose,
        }
    }

    /// The size of the upright picture in a buffer of size `buffer`.
    pub fn upright_size(self, buffer: Size) -> Size {
        self.flips().transposed(buffer.into()).size()
    }

    /// Where a rectangle of a buffer of size `buffer` lies in the upright picture.
    pub fn to_upright(self, rect: Rect, buffer: Size) -> Rect {
        self.flips().transposed(self.flips().reversed(rect, buffer))
    }

    /// Where a rectangle of the upright picture lies in a buffer of size `buffer`.
    pub fn to_buffer(self, rect: Rect, buffer: Size) -> Rect {
        self.flips().reversed(self.flips().transposed(rect), buffer)
    }
}

impl Flips {
    fn transposed(self, rect: Rect) -> Rect {
        if self.transpose { Rect::new(rect.y, rect.x, rect.height, rect.width) } else { rect }
    }

    fn reversed(self, rect: Rect, buffer: Size) -> Rect {
        Rect {
            x: if self.columns { buffer.width.saturating_sub(rect.right()) } else { rect.x },
            y: if self.rows { buffer.height.saturating_sub(rect.bottom()) } else { rect.y },
            ..rect
        }
    }
}
