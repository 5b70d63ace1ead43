//! The sizes that are searched and the window positions in each, with OpenCV's exact roundings.

use super::DetectOptions;
use crate::{Error, Rect, Result, Size, memory};

/// The most sizes that one search may try. A scale factor of 1.001 needs half as many on an 8K frame.
pub const MAX_LEVELS: usize = 10_000;

/// The picture, reduced so that objects of one size fill the model's window.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Level {
    /// Its place in the pyramid, which runs from small objects to large.
    pub index: u32,
    pub scale: f32,
    /// The reduced picture's size.
    pub size: Size,
    pub window: Size,
    /// The distance between windows, in the level's pixels: 1 or 2.
    pub step: u32,
    /// How many windows are scanned across and down.
    pub grid: Size,
}

/// A part of a level that one thread scans.
#[derive(Clone, Copy, Debug)]
pub struct Band {
    pub level: Level,
    /// A rectangle of the level's grid, at most [`band_rows`] high.
    pub windows: Rect,
}

fn round(value: f32) -> u32 {
    value.round_ties_even() as u32
}

/// Fills `levels` for a picture of size `image`.
pub fn build(levels: &mut Vec<Level>, window: Size, image: Size, options: &DetectOptions) -> Result<()> {
    levels.clear();
    let fits =
        |side: u32, factor: f64, limit: u32| (f64::from(side) * factor).round_ties_even() <= limit.into();
    let mut factor = 1.0;
    while fits(window.width, factor, image.width) && fits(window.height, factor, image.height) {
        if levels.len() == MAX_LEVELS {
            return Err(Error::argument(format_args!(
                "a scale factor of {} is too near 1: a {image} frame would need more than {MAX_LEVELS} scales",
                options.scale_factor
            )));
        }
        memory::push(levels, Level::new(window, image, factor as f32))?;
        factor *= options.scale_factor;
    }

    let smallest = options.min_size;
    let largest = if options.max_size.area() == 0 { image } else { options.max_size };
    let wanted = |level: &Level| smallest.fits_in(level.object()) && level.object().fits_in(largest);
    if levels.iter().any(wanted) {
        levels.retain(wanted);
    } else if let Some(nearest) =
        levels.iter().copied().min_by_key(|level| distance(level.object(), smallest))
    {
        levels.truncate(1);
        levels[0] = nearest;
    }

    // OpenCV deals rows out to stripes, and its rounding there can lose a level's last row.
    let stripes = levels.first().map_or(1, |first| first.positions().width.div_ceil(32).max(1));
    for (index, level) in (0..).zip(levels) {
        level.index = index;
        let rows_per_stripe = (level.positions().height / level.step).div_ceil(stripes).max(1);
        level.grid.height = level.grid.height.min(stripes * rows_per_stripe);
    }
    Ok(())
}

fn distance(a: Size, b: Size) -> u128 {
    u128::from(a.width.abs_diff(b.width)).pow(2) + u128::from(a.height.abs_diff(b.height)).pow(2)
}

/// The most rows of windows in a band: enough to repay integrating the window's height once more.
pub fn band_rows(window: Size, step: u32) -> u32 {
    (4 * window.height).clamp(128, 160) / step
}

impl Level {
    /// The level at one scale, with every row of its grid.
    pub fn new(window: Size, image: Size, scale: f32) -> Self {
        let size = Size::new(round(image.width as f32 / scale), round(image.height as f32 / scale));
        let step = if scale < 2.0 { 2 } else { 1 };
        let mut level = Self { index: 0, scale, size, window, step, grid: Size::default() };
        let Size { width, height } = level.positions();
        level.grid = Size::new(width.div_ceil(step), height.div_ceil(step));
        level
    }

    /// How many places the window has, at a step of 1.
    fn positions(&self) -> Size {
        let places = |side: u32, window: u32| (side + 1).saturating_sub(window);
        Size::new(places(self.size.width, self.window.width), places(self.size.height, self.window.height))
    }

    /// The size of this level's boxes in the picture.
    pub fn object(&self) -> Size {
        self.rect(0, 0).size()
    }

    /// The picture's box for the window at the level's pixel `x`, `y`. It may overhang by a rounding.
    pub fn rect(&self, x: u32, y: u32) -> Rect {
        let scaled = |value: u32| round(value as f32 * self.scale);
        Rect::new(scaled(x), scaled(y), scaled(self.window.width), scaled(self.window.height))
    }

    /// The whole level, from the top.
    pub fn bands(self) -> impl Iterator<Item = Band> {
        self.bands_in(self.grid.into())
    }

    /// The part of the grid inside `windows`, in bands of even height.
    pub fn bands_in(self, windows: Rect) -> impl Iterator<Item = Band> {
        let windows = windows.intersection(self.grid.into()).unwrap_or_default();
        let count = windows.height.div_ceil(band_rows(self.window, self.step));
        let top = move |band: u32| windows.y + band * windows.height / count;
        (0..count).map(move |band| Band {
            level: self,
            windows: Rect { y: top(band), height: top(band + 1) - top(band), ..windows },
        })
    }
}
