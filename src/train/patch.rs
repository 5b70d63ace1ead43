//! The backgrounds as an endless list of small patches, any run of which is a fair sample of them all.
//!
//! A pass holds every tile of every background at a few sizes. Each further pass takes sizes between those,
//! and another of the eight ways to turn and mirror a picture, so that it shows new windows.

use super::{
    Dataset,
    dataset::Background,
    random::{GOLDEN, Key, Tour},
};
use crate::{
    GrayImage, Orientation, Rect, Result, Size,
    detect::{
        Hit, Program, Scanner,
        pyramid::{Band, Level, band_rows},
    },
    memory,
};
use std::sync::Arc;

/// The ratio between a pass's sizes. Closer ones would mostly find the same false alarms again.
const SCALE_STEP: f64 = 1.25;
/// The most windows across a patch: one tile of the detector's.
const COLUMNS: u32 = 128;
/// A window that overlaps a marked object by this much (intersection over union) is not a negative.
const OBJECT_OVERLAP: f64 = 0.3;

#[derive(Debug)]
pub struct Patches {
    window: Size,
    turned: bool,
    backgrounds: Vec<Arc<Background>>,
    /// How many patches a pass has up to the end of each background.
    ends: Vec<u64>,
    tour: Tour,
}

/// Some windows of one background, at one size and orientation.
pub struct Patch<'a> {
    background: &'a Background,
    orientation: Orientation,
    /// Of the picture after it is turned.
    level: Level,
    /// A part of the level's grid, which may be empty.
    pub windows: Rect,
}

impl Patches {
    pub fn new(dataset: &Dataset, turned: bool, key: Key) -> Result<Self> {
        let (window, mut total) = (dataset.window(), 0);
        let ends = memory::collect(dataset.backgrounds.iter().map(|background| {
            total += tilings(window, background.image.size()).map(|(_, tiles)| tiles.area()).sum::<u64>();
            total
        }))?;
        let backgrounds = memory::collect(dataset.backgrounds.iter().cloned())?;
        Ok(Self { window, turned, backgrounds, ends, tour: Tour::new(total, key) })
    }

    /// How many patches a pass has.
    pub fn per_pass(&self) -> u64 {
        self.ends.last().copied().unwrap_or(0)
    }

    /// Any patch, if there are backgrounds.
    pub fn get(&self, index: u64) -> Option<Patch<'_>> {
        let (pass, place) = (index.checked_div(self.per_pass())?, self.tour.at(index));
        let picture = self.ends.partition_point(|&end| end <= place);
        let background = &*self.backgrounds[picture];
        let mut tile = self.ends[picture] - 1 - place;
        let (scale, tiles) = tilings(self.window, background.image.size())
            .find(|(_, tiles)| tile.checked_sub(tiles.area()).map(|rest| tile = rest).is_none())?;

        // Upright pictures first, as they are most like what the model will see.
        let (quarter_turns, mirrored) = match self.turned {
            true => ([0, 0, 2, 1, 3, 2, 1, 3][(pass % 8) as usize], 0b1110_0010 >> (pass % 8) & 1 == 1),
            false => (0, false),
        };
        let orientation = Orientation { bottom_up: false, quarter_turns, mirrored };
        let scale = scale * libm::pow(SCALE_STEP, (pass as f64 * GOLDEN).fract());
        let level = Level::new(self.window, orientation.upright_size(background.image.size()), scale as f32);
        let tiles = orientation.upright_size(tiles);
        let part = |index: u64, parts: u32, length: u32| {
            let [from, to] =
                [index, index + 1].map(|edge| (edge * u64::from(length) / u64::from(parts)) as u32);
            (from, to - from)
        };
        let (x, width) = part(tile % u64::from(tiles.width), tiles.width, level.grid.width);
        let (y, height) = part(tile / u64::from(tiles.width), tiles.height, level.grid.height);
        Some(Patch { background, orientation, level, windows: Rect::new(x, y, width, height) })
    }
}

/// Each scale of a picture's first pass, with the columns and rows of tiles that it is cut into.
fn tilings(window: Size, picture: Size) -> impl Iterator<Item = (f64, Size)> {
    std::iter::successors(Some(1.0), |scale| Some(scale * SCALE_STEP)).map_while(move |scale: f64| {
        let Level { grid, step, .. } = Level::new(window, picture, scale as f32);
        let tiles = Size::new(grid.width.div_ceil(COLUMNS), grid.height.div_ceil(band_rows(window, step)));
        (tiles.area() > 0).then_some((scale, tiles))
    })
}

impl Patch<'_> {
    /// The pixel of the level at which a window of its grid starts.
    fn corner(&self, column: u32, row: u32) -> (u32, u32) {
        (column * self.level.step, row * self.level.step)
    }

    /// Appends the windows that `program` accepts. The patch must not be empty.
    pub fn scan(&self, scanner: &mut Scanner, program: &Program, hits: &mut Vec<Hit>) -> Result<()> {
        let Self { level, windows, .. } = *self;
        if self.orientation == Orientation::default() {
            let image = self.background.image.view();
            return level.bands_in(windows).try_for_each(|band| scanner.scan(program, image, &band, hits));
        }
        // Turning only the patch, after it is reduced, costs little beside scanning it.
        let ((x, y), (right, bottom)) =
            (self.corner(windows.x, windows.y), self.corner(windows.right() - 1, windows.bottom() - 1));
        let image =
            self.pixels(Rect::new(x, y, right - x + level.window.width, bottom - y + level.window.height))?;
        let (alone, start) =
            (Level { scale: 1.0, size: image.size(), grid: windows.size(), ..level }, hits.len());
        alone.bands().try_for_each(|band: Band| scanner.scan(program, image.view(), &band, hits))?;
        hits[start..].iter_mut().for_each(|hit| (hit.x, hit.y) = (hit.x + x, hit.y + y));
        Ok(())
    }

    /// The window at a pixel of the level; `None` if it is not inside.
    pub fn crop(&self, x: u32, y: u32) -> Result<Option<GrayImage>> {
        let window = self.window(x, y);
        (window.intersection(self.level.size.into()) == Some(window)).then(|| self.pixels(window)).transpose()
    }

    /// Whether that window shows a marked object.
    pub fn shows_object(&self, x: u32, y: u32) -> bool {
        let objects = &self.background.objects;
        !objects.is_empty() && {
            let Rect { x, y, width, height } = self.unturned(self.window(x, y));
            let [x, y, width, height] =
                [x, y, width, height].map(|value| (value as f32 * self.level.scale) as u32);
            objects.iter().any(|object| object.overlap(Rect::new(x, y, width, height)) >= OBJECT_OVERLAP)
        }
    }

    fn window(&self, x: u32, y: u32) -> Rect {
        Rect { x, y, ..self.level.window.into() }
    }

    /// The level's size before it is turned. Swapping the sides is its own inverse.
    fn reduced(&self) -> Size {
        self.orientation.upright_size(self.level.size)
    }

    fn unturned(&self, part: Rect) -> Rect {
        self.orientation.to_buffer(part, self.reduced())
    }

    fn pixels(&self, part: Rect) -> Result<GrayImage> {
        let pixels = self.background.image.view().resized(self.reduced(), self.unturned(part))?;
        if self.orientation == Orientation::default() {
            return Ok(pixels);
        }
        pixels.frame().oriented(self.orientation).to_gray()
    }
}
