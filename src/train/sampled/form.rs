//! The features that the search moves among: a set's grids, and free pairs of cells.

use crate::{
    FeatureSet, Rect, Size,
    feature::{Haar, Shape, WeightedRect},
};
use rand::Rng;

/// The share of the random features that are pairs, where those are allowed.
const PAIRS: f64 = 0.6;
/// A random pair's cells span no more than this share of each side of the window.
const LARGEST_CELL: f32 = 0.35;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    Grid(Shape),
    /// Two cells of one size that may lie anywhere: their columns, then their rows.
    Pair([Spans; 2]),
}

/// Where a pair's two cells lie along one axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Spans {
    starts: [i16; 2],
    length: i16,
}

impl Form {
    pub fn random(set: FeatureSet, pairs: bool, window: Size, rng: &mut impl Rng) -> Self {
        match pairs && rng.random_bool(PAIRS) {
            true => Self::Pair(sides(window).map(|side| Spans::random(side, rng))),
            false => Self::Grid(set.random(window, rng)),
        }
    }

    pub fn haar(self) -> Haar {
        match self {
            Self::Grid(shape) => shape.haar(),
            Self::Pair([across, down]) => {
                let cell = |index: usize, weight| {
                    let [x, y, width, height] =
                        [across.starts[index], down.starts[index], across.length, down.length]
                            .map(|value| value as u32);
                    WeightedRect { rect: Rect::new(x, y, width, height), weight }
                };
                Haar { rects: [cell(0, -1.0), cell(1, 1.0), WeightedRect::default()], tilted: false }
            }
        }
    }

    /// A form that differs a little along one axis, if one is soon found that fits.
    pub fn neighbor(self, window: Size, rng: &mut impl Rng) -> Option<Self> {
        let reach = (window.width.max(window.height) / 16).max(1) as i16;
        (0..16).find_map(|_| {
            let axis = usize::from(rng.random::<bool>());
            let step = rng.random_range(1..=reach) * if rng.random() { 1 } else { -1 };
            match self {
                Self::Grid(shape) => {
                    changed(shape, axis, step, rng).filter(|shape| shape.fits(window)).map(Self::Grid)
                }
                Self::Pair(mut axes) => {
                    axes[axis] = axes[axis].changed(step, sides(window)[axis], rng)?;
                    Some(Self::Pair(axes))
                }
            }
        })
    }
}

/// Moved; or with another cell size, and one of the lines between the cells staying in place.
fn changed(mut shape: Shape, axis: usize, step: i16, rng: &mut impl Rng) -> Option<Shape> {
    let (start, cell, cells) = match axis {
        0 => (&mut shape.x, &mut shape.cell_width, shape.template.columns),
        _ => (&mut shape.y, &mut shape.cell_height, shape.template.rows),
    };
    let (moved, grown) = match rng.random_range(0..3u32) {
        0 => (step, 0),
        _ => (-step * i16::from(rng.random_range(0..=cells)), step),
    };
    (*start, *cell) = (start.checked_add_signed(moved)?, cell.checked_add_signed(grown)?);
    Some(shape)
}

fn sides(window: Size) -> [i16; 2] {
    [window.width as i16, window.height as i16]
}

impl Spans {
    /// Small cells near each other are the likeliest, as they are the likeliest to be useful.
    fn random(side: i16, rng: &mut impl Rng) -> Self {
        let share = LARGEST_CELL * rng.random::<f32>() * rng.random::<f32>().sqrt();
        let length = 1 + (f32::from(side) * share) as i16;
        let [first, far] = [(); 2].map(|()| rng.random_range(0..=side - length));
        Self { starts: [first, first + (f32::from(far - first) * rng.random::<f32>()) as i16], length }
    }

    /// With both cells moved or resized, or one moved; `None` if that does not fit.
    fn changed(mut self, step: i16, side: i16, rng: &mut impl Rng) -> Option<Self> {
        let one = usize::from(rng.random::<bool>());
        match rng.random_range(0..8u32) {
            0 => self.starts = self.starts.map(|start| start + step),
            1..=2 => {
                self.length += step;
                self.starts = self.starts.map(|start| start - step * i16::from(rng.random::<bool>()));
            }
            3 => self.starts[one] = rng.random_range(0..=side - self.length),
            _ => self.starts[one] += step,
        }
        let inside = |start| (0..=side - self.length).contains(start);
        (self.length > 0 && self.starts.iter().all(inside)).then_some(self)
    }
}
