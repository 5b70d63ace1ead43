//! The families of Haar features that training chooses from.

use super::{Haar, WeightedRect};
use crate::{Rect, Size};
use rand::Rng;
use serde::{Deserialize, Serialize};

/// Which templates are tried, each at every position and cell size that fits. Each set holds the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FeatureSet {
    /// Two cells side by side or stacked: 86,400 features at 24×24.
    Edges,
    /// OpenCV's BASIC, which adds thin lines and the diagonal: 162,336.
    Basic,
    /// OpenCV's CORE, which adds thick lines and the centre-surround: 210,400.
    Core,
    /// OpenCV's ALL, which adds edges and lines at 45°: 261,600.
    All,
}

/// A grid of equal cells, some of which are set against the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Template {
    pub columns: u8,
    pub rows: u8,
    pub tilted: bool,
}

/// A template at a position and a cell size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Shape {
    pub template: Template,
    pub x: u16,
    pub y: u16,
    pub cell_width: u16,
    pub cell_height: u16,
}

const fn upright(columns: u8, rows: u8) -> Template {
    Template { columns, rows, tilted: false }
}

const fn tilted(columns: u8, rows: u8) -> Template {
    Template { columns, rows, tilted: true }
}

#[rustfmt::skip]
const TEMPLATES: [Template; 14] = [
    upright(2, 1), upright(1, 2),
    upright(3, 1), upright(1, 3), upright(2, 2),
    upright(4, 1), upright(1, 4), upright(3, 3),
    tilted(2, 1), tilted(1, 2), tilted(3, 1), tilted(1, 3), tilted(4, 1), tilted(1, 4),
];

impl FeatureSet {
    /// How many features the set has in a window of the given size.
    pub fn count(self, window: Size) -> u64 {
        self.first_places(window).map(|shape| shape.places(window).area()).sum()
    }

    pub(crate) fn templates(self) -> &'static [Template] {
        &TEMPLATES[..match self {
            Self::Edges => 2,
            Self::Basic => 5,
            Self::Core => 8,
            Self::All => 14,
        }]
    }

    /// Every feature: by template, then cell size, then row and column.
    pub(crate) fn shapes(self, window: Size) -> impl Iterator<Item = Shape> {
        self.first_places(window).flat_map(move |first| {
            let Size { width, height } = first.places(window);
            let row = move |y| (0..width as u16).map(move |x| Shape { x: first.x + x, y, ..first });
            (0..height as u16).flat_map(row)
        })
    }

    /// Any of the set's features, all equally likely. The window must be at least 4×4.
    pub(crate) fn random(self, window: Size, rng: &mut impl Rng) -> Shape {
        let templates = self.templates();
        let (width, height) = (window.width as u16, window.height as u16);
        loop {
            // Drawing among all ways to fill the fields and keeping those that fit favours no feature.
            let shape = Shape {
                template: templates[rng.random_range(0..templates.len() as u32) as usize],
                x: rng.random_range(0..width),
                y: rng.random_range(0..height),
                cell_width: rng.random_range(1..=width),
                cell_height: rng.random_range(1..=height),
            };
            if shape.fits(window) {
                return shape;
            }
        }
    }

    /// Each template at each cell size, as high and as far left as it goes.
    fn first_places(self, window: Size) -> impl Iterator<Item = Shape> {
        let sides = |side: u32, cells: u8| 1..=(side.min(u16::MAX.into()) / u32::from(cells)) as u16;
        self.templates().iter().flat_map(move |&template| {
            sides(window.height, template.rows).flat_map(move |cell_height| {
                let x = if template.tilted { cell_height * u16::from(template.rows) } else { 0 };
                let shape = move |cell_width| Shape { template, x, y: 0, cell_width, cell_height };
                sides(window.width, template.columns).map(shape)
            })
        })
    }
}

impl Shape {
    /// Whether it covers some pixels, all of them inside the window.
    pub fn fits(self, window: Size) -> bool {
        let Rect { x, y, width, height } = self.outline();
        let (left, down) = if self.template.tilted { (height, width + height) } else { (0, height) };
        width > 0 && height > 0 && x >= left && x + width <= window.width && y + down <= window.height
    }

    /// The whole grid at weight −1, and the marked cells weighted so that a flat picture gives 0.
    pub fn haar(self) -> Haar {
        let Template { columns, rows, tilted } = self.template;
        let marked = |column, row, columns, rows, weight| WeightedRect {
            rect: self.cells(column, row, columns, rows),
            weight,
        };
        let none = WeightedRect::default();
        let [second, third] = match (columns, rows) {
            (2, 2) => [marked(0, 0, 1, 1, 2.0), marked(1, 1, 1, 1, 2.0)],
            (3, 3) => [marked(1, 1, 1, 1, 9.0), none],
            (2, 1) | (1, 2) if tilted => [marked(0, 0, 1, 1, 2.0), none],
            (_, 1) => [marked(1, 0, columns / 2, 1, f32::from(columns / (columns / 2))), none],
            _ => [marked(0, 1, 1, rows / 2, f32::from(rows / (rows / 2))), none],
        };
        Haar { rects: [WeightedRect { rect: self.outline(), weight: -1.0 }, second, third], tilted }
    }

    fn outline(self) -> Rect {
        self.cells(0, 0, self.template.columns, self.template.rows)
    }

    /// A block of the grid's cells. Tilted columns run down to the right, and rows down to the left.
    fn cells(self, column: u8, row: u8, columns: u8, rows: u8) -> Rect {
        let across = |cells| u32::from(cells) * u32::from(self.cell_width);
        let down = |cells| u32::from(cells) * u32::from(self.cell_height);
        let (x, y) = (u32::from(self.x) + across(column), u32::from(self.y) + down(row));
        let (x, y) = if self.template.tilted { (x - down(row), y + across(column)) } else { (x, y) };
        Rect::new(x, y, across(columns), down(rows))
    }

    /// The columns and rows of positions at which this template and cell size fit.
    fn places(self, window: Size) -> Size {
        let Rect { width, height, .. } = self.outline();
        let (width, height) =
            if self.template.tilted { (width + height, width + height) } else { (width, height) };
        let room = |side: u32, taken| side.saturating_add(1).saturating_sub(taken);
        Size::new(room(window.width, width), room(window.height, height))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::image::{GrayView, Integral, Planes};
    use FeatureSet::{All, Basic, Core, Edges};
    use rand::SeedableRng;
    use std::collections::{HashMap, HashSet};

    /// Every value of every field, kept if all corners of all its rectangles are in the window.
    fn brute_force(set: FeatureSet, window: Size) -> HashSet<Shape> {
        let (right, bottom) = (window.width as u16, window.height as u16);
        let pairs = |from| (from..=right).flat_map(move |a| (from..=bottom).map(move |b| (a, b)));
        let mut shapes = HashSet::new();
        for &template in set.templates() {
            for ((x, y), (cell_width, cell_height)) in pairs(0).flat_map(|at| pairs(1).map(move |c| (at, c)))
            {
                let shape = Shape { template, x, y, cell_width, cell_height };
                let [x, y, w, h] =
                    [x, y, cell_width * u16::from(template.columns), cell_height * u16::from(template.rows)]
                        .map(i32::from);
                let corners = match template.tilted {
                    true => [(x, y), (x + w, y + w), (x - h, y + h), (x + w - h, y + w + h)],
                    false => [(x, y), (x + w, y), (x, y + h), (x + w, y + h)],
                };
                let inside = corners.iter().all(|&(x, y)| x >= 0 && x <= right.into() && y <= bottom.into());
                assert_eq!(shape.fits(window), inside, "{shape:?}");
                shapes.extend(inside.then_some(shape));
            }
        }
        shapes
    }

    #[test]
    fn the_enumeration_matches_brute_force_and_opencvs_counts() {
        for (set, count) in [(Edges, 86_400), (Basic, 162_336), (Core, 210_400), (All, 261_600)] {
            assert_eq!(set.count(Size::new(24, 24)), count);
            for window in [Size::new(24, 24), Size::new(13, 5), Size::new(4, 11)] {
                let expected = brute_force(set, window);
                assert_eq!(set.count(window), expected.len() as u64);
                assert_eq!(set.shapes(window).count(), expected.len());
                assert!(set.shapes(window).collect::<HashSet<_>>() == expected);
            }
        }
    }

    #[test]
    fn every_feature_is_zero_on_a_flat_picture() {
        let window = Size::new(12, 11);
        let mut integral = Integral::default();
        let planes = Planes { squares: false, tilted: true };
        integral.compute(GrayView::new(&[77; 12 * 11], window, 12), planes).unwrap();
        for shape in All.shapes(window) {
            assert_eq!(shape.haar().value(&integral.window(0, 0), 1.0), 0.0, "{shape:?}");
        }
    }

    #[test]
    fn marked_cells_lie_where_opencv_puts_them() {
        let marked = |template| {
            let haar = Shape { template, x: 20, y: 10, cell_width: 2, cell_height: 3 }.haar();
            let WeightedRect { rect, weight } = haar.rects[1];
            [rect.x, rect.y, rect.width, rect.height, weight as u32]
        };
        assert_eq!(marked(upright(2, 1)), [22, 10, 2, 3, 2]);
        assert_eq!(marked(upright(1, 3)), [20, 13, 2, 3, 3]);
        assert_eq!(marked(upright(4, 1)), [22, 10, 4, 3, 2]);
        assert_eq!(marked(upright(3, 3)), [22, 13, 2, 3, 9]);
        assert_eq!(marked(tilted(1, 2)), [20, 10, 2, 3, 2]);
        assert_eq!(marked(tilted(3, 1)), [22, 12, 2, 3, 3]);
        assert_eq!(marked(tilted(1, 4)), [17, 13, 2, 6, 2]);
    }

    #[test]
    fn random_features_are_equally_likely() {
        let (window, mut rng) = (Size::new(5, 4), rand_pcg::Pcg32::seed_from_u64(1));
        let mut draws = HashMap::new();
        for _ in 0..200 * All.count(window) {
            *draws.entry(All.random(window, &mut rng)).or_insert(0) += 1;
        }
        assert_eq!(draws.len() as u64, All.count(window));
        assert!(draws.values().all(|count| (140..260).contains(count)));
    }
}
