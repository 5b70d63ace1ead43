//! Finds objects: pyramid, vector screen, exact evaluation and grouping.

pub mod exact;
mod group;
mod options;
pub mod pyramid;
mod scan;
mod score;
mod screen;
mod search;
#[cfg(test)]
pub mod tests;
mod video;

pub use options::DetectOptions;
pub use scan::{Hit, Scanner};
pub use screen::Program;

use crate::{
    Frame, GrayImage, Model, Rect, Result,
    image::{GrayView, Integral},
    pool::Pool,
};
use group::Grouper;
use pyramid::Level;
use search::Search;
use video::Tracker;

/// Lists start with room for this many candidates, so that a frame loop does not allocate when objects turn up.
const CROWD: usize = 2048;

/// One object that was found.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Detection {
    /// Its box, in the buffer's own columns and rows.
    pub rect: Rect,
    /// How many candidate windows were merged into it.
    pub neighbors: u32,
    /// Confidence, for ranking the detections of one model: the sum, over those windows, of the square of
    /// 1 plus the margin by which each passed the last stage.
    pub score: f32,
    /// The largest last-stage sum among those windows: OpenCV's level weight.
    pub level_weight: f64,
}

/// Runs one model on frames, reusing its memory from call to call.
#[derive(Debug)]
pub struct Detector {
    model: Model,
    /// The pool, and the thread count that it was asked for with.
    pool: Option<(usize, Pool)>,
    program: Option<Program>,
    gray: GrayImage,
    finder: Finder,
}

/// The part of a detector that works on the upright gray picture.
#[derive(Debug, Default)]
struct Finder {
    levels: Vec<Level>,
    search: Search,
    grouper: Grouper,
    tracker: Tracker,
    detections: Vec<Detection>,
}

impl Detector {
    /// A detector for `model`, which it keeps alive.
    pub fn new(model: &Model) -> Self {
        Self {
            model: model.clone(),
            pool: None,
            program: None,
            gray: GrayImage::EMPTY,
            finder: Finder::default(),
        }
    }

    /// The model that it runs.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// Finds the objects in a frame: the very boxes that OpenCV's `detectMultiScale` finds in the upright
    /// picture, in its single-threaded order. A frame smaller than the model's window has none.
    pub fn detect(&mut self, frame: &Frame, options: &DetectOptions) -> Result<&[Detection]> {
        options.validate()?;
        let region = options.region.unwrap_or(frame.size().into());
        let Some(part) = frame.crop(region) else { return Ok(&[]) };
        let pool = match &mut self.pool {
            Some((threads, pool)) if *threads == options.threads && !pool.is_inherited() => pool,
            stale => &stale.insert((options.threads, Pool::shared(options.threads)?)).1,
        };
        let program = match &mut self.program {
            Some(program) => program,
            none => none.insert(Program::new(&self.model)?),
        };
        let image = match part.as_gray() {
            Some(image) if !options.equalize => image,
            _ => {
                part.write_gray(&mut self.gray, pool)?;
                if options.equalize {
                    self.gray.equalize();
                }
                self.gray.view()
            }
        };
        self.finder.find(pool, program, image, options)?;
        self.finder.detections.retain_mut(|found| {
            let Some(clipped) = found.rect.intersection(image.size().into()) else { return false };
            let rect = part.orientation().to_buffer(clipped, part.size());
            found.rect = Rect { x: region.x + rect.x, y: region.y + rect.y, ..rect };
            true
        });
        Ok(&self.finder.detections)
    }

    /// Classifies one crop, resized to the model's window. The result is the margin of the last stage that
    /// it reached, so 0 or more accepts it; `None` if the crop is flatter than the model's minimum contrast.
    pub fn score(&mut self, crop: &Frame) -> Result<Option<f64>> {
        let (cascade, mut integral) = (self.model.cascade(), Integral::default());
        crop.write_gray(&mut self.gray, &Pool::default())?;
        integral.compute(self.gray.resized(cascade.window)?.view(), exact::planes(cascade))?;
        let verdict = exact::evaluate(cascade, &integral.window(0, 0), exact::ALL_STAGES);
        Ok(verdict.and_then(|verdict| Some(verdict.sum - exact::cutoffs(cascade).nth(verdict.stage)?)))
    }

    /// Makes video mode forget the frames so far, as after a cut: the next frame gets the full search.
    pub fn reset(&mut self) {
        self.finder.tracker.reset();
    }

    /// Gives back all scratch memory, and this detector's hold on its threads. It stays usable.
    pub fn release_memory(&mut self) {
        *self = Self::new(&self.model);
    }
}

/// Once an object is found, smaller sizes down to this share of its own still add to its candidates.
const SMALLEST_NEIGHBOR: f32 = 0.75;
/// The search for it groups its candidates once for all the levels within this ratio, however many they are.
const SIZES_AT_ONCE: f32 = 1.08;

impl Finder {
    fn find(
        &mut self,
        pool: &Pool,
        program: &Program,
        image: GrayView,
        options: &DetectOptions,
    ) -> Result<()> {
        let Self { levels, search, grouper, tracker, detections } = self;
        pyramid::build(levels, program.cascade().window, image.size(), options)?;
        let cutoff = exact::cutoffs(program.cascade()).last().unwrap_or(0.0);
        let mut group = |hits: &[Hit], detections: &mut Vec<Detection>| {
            grouper.group(hits, levels, cutoff, options.min_neighbors, detections)?;
            if options.largest_only {
                let largest =
                    detections.iter().copied().max_by_key(|found| (found.rect.width, found.neighbors));
                detections.clear();
                detections.extend(largest);
            }
            Result::<()>::Ok(())
        };
        search.restart()?;
        detections.clear();

        let tracked = tracker.advance(image.size(), options) && {
            search.scan(pool, program, image, tracker.share(levels, options.video_period))?;
            tracker.follow(search.hits(), levels)?
        };
        if tracked {
            search.scan(pool, program, image, tracker.surroundings(levels))?;
            group(search.hits(), detections)?;
        } else if options.largest_only {
            let mut left = &levels[..];
            let least = |found: &[Detection]| {
                found.first().map_or(0.0, |found| found.rect.width as f32 * SMALLEST_NEIGHBOR)
            };
            while let Some(largest) = left.last()
                && largest.object().width as f32 >= least(detections)
            {
                let next;
                (left, next) =
                    left.split_at(left.partition_point(|level| level.scale * SIZES_AT_ONCE < largest.scale));
                search.scan(pool, program, image, next.iter().flat_map(|level| level.bands()))?;
                group(search.hits(), detections)?;
            }
        } else {
            search.scan(pool, program, image, levels.iter().flat_map(|level| level.bands()))?;
            group(search.hits(), detections)?;
        }
        tracker.remember(image.size(), options, detections)
    }
}
