//! What to search for, and how.

use crate::{Error, Rect, Result, Size, pool::check_threads};

/// The settings of one detection call. The defaults are OpenCV's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DetectOptions {
    /// The ratio between one searched size and the next. Must exceed 1.
    pub scale_factor: f64,
    /// A detection needs more candidates than this. 0 returns the raw candidates, ungrouped.
    pub min_neighbors: u32,
    /// The smallest box to search for, in the upright picture. As in OpenCV, if no searched size lies
    /// within the two limits, the one nearest to this is used.
    pub min_size: Size,
    /// The largest box to search for, in the upright picture. A zero side means no limit.
    pub max_size: Size,
    /// Searches only this part of the buffer, as if it had been cropped to it. Boxes stay in the whole
    /// buffer's columns and rows.
    pub region: Option<Rect>,
    /// Threads to use, the caller's included; 0 means one for each core. The results do not depend on it.
    pub threads: usize,
    /// Equalises the histogram of the searched part first, as OpenCV's `equalizeHist` does.
    pub equalize: bool,
    /// Returns only the largest object, searching from large to small and stopping once it is found.
    pub largest_only: bool,
    /// Above 1, turns on video mode: each frame is searched near the last frame's objects, and the full
    /// search is spread over this many frames. Results then depend on the frames that came before.
    pub video_period: u32,
}

impl Default for DetectOptions {
    fn default() -> Self {
        Self {
            scale_factor: 1.1,
            min_neighbors: 3,
            min_size: Size::default(),
            max_size: Size::default(),
            region: None,
            threads: 0,
            equalize: false,
            largest_only: false,
            video_period: 0,
        }
    }
}

impl DetectOptions {
    /// Checks everything that does not depend on the frame. Detection calls it too.
    pub fn validate(&self) -> Result<()> {
        let Self { scale_factor, threads, .. } = *self;
        if !(scale_factor > 1.0 && scale_factor.is_finite()) {
            return Err(Error::argument(format_args!(
                "the scale factor must be a finite number above 1, not {scale_factor}"
            )));
        }
        check_threads(threads)?;
        match self.region.map(Rect::size) {
            Some(size) if size.area() == 0 => {
                Err(Error::argument(format_args!("the region is empty: its size is {size}")))
            }
            _ => Ok(()),
        }
    }
}
