//! Video mode: which parts of the pyramid to search, given what the last frame held.

use super::{
    DetectOptions, Detection,
    pyramid::{Band, Level},
    scan::Hit,
};
use crate::{Rect, Result, Size, memory};

/// With more places to look at than this, the full search is no slower.
const MAX_LEADS: usize = 64;
/// An object is sought this far from where it was, as a share of its size,
const DRIFT: f32 = 0.35;
/// and at sizes up to this many times larger or smaller.
const GROWTH: f32 = 1.35;

/// What video mode remembers between frames.
#[derive(Debug, Default)]
pub struct Tracker {
    /// Where to look closely: the last frame's objects, and this frame's first candidates.
    leads: Vec<Rect>,
    frame: u32,
    /// The search that all this belongs to.
    search: Option<(Size, DetectOptions)>,
}

impl Tracker {
    pub fn reset(&mut self) {
        self.search = None;
    }

    /// Moves on to the next frame, and says whether it can build on the last. Until [`Self::remember`],
    /// nothing is left to build on, so that a failed call leaves no gap.
    pub fn advance(&mut self, size: Size, options: &DetectOptions) -> bool {
        let continues = self.search.take() == Some((size, *options));
        self.frame = if continues { (self.frame + 1) % options.video_period } else { 0 };
        continues
    }

    pub fn remember(&mut self, size: Size, options: &DetectOptions, objects: &[Detection]) -> Result<()> {
        if options.video_period > 1 && objects.len() <= MAX_LEADS {
            self.leads.clear();
            self.leads.try_reserve(MAX_LEADS)?;
            self.leads.extend(objects.iter().map(|found| found.rect));
            self.search = Some((size, *options));
        }
        Ok(())
    }

    /// This frame's share of the full search.
    pub fn share(&self, levels: &[Level], period: u32) -> impl Iterator<Item = Band> {
        levels.iter().flat_map(|level| level.bands()).skip(self.frame as usize).step_by(period as usize)
    }

    /// Follows up each hit that no lead accounts for. False if they are too many.
    pub fn follow(&mut self, hits: &[Hit], levels: &[Level]) -> Result<bool> {
        for hit in hits {
            let rect = levels[hit.level as usize].rect(hit.x, hit.y);
            if !self.leads.iter().any(|&lead| near(lead, rect)) {
                if self.leads.len() == MAX_LEADS {
                    return Ok(false);
                }
                memory::push(&mut self.leads, rect)?;
            }
        }
        Ok(true)
    }

    /// The windows around every lead.
    pub fn surroundings(&self, levels: &[Level]) -> impl Iterator<Item = Band> {
        self.leads.iter().flat_map(move |&lead| {
            let alike = levels.iter().filter(move |level| alike(lead.size(), level.object(), GROWTH));
            alike.flat_map(move |level| level.bands_in(around(lead, level)))
        })
    }
}

fn alike(a: Size, b: Size, ratio: f32) -> bool {
    a.width.max(b.width) as f32 <= a.width.min(b.width) as f32 * ratio
}

fn centre(rect: Rect) -> [f32; 2] {
    [rect.x as f32 + rect.width as f32 / 2.0, rect.y as f32 + rect.height as f32 / 2.0]
}

/// Whether `rect` lies well inside what is searched around `lead`.
fn near(lead: Rect, rect: Rect) -> bool {
    let ([x, y], [u, v]) = (centre(lead), centre(rect));
    alike(lead.size(), rect.size(), 1.0 + (GROWTH - 1.0) * 0.75)
        && (x - u).abs() <= DRIFT / 2.0 * lead.width as f32
        && (y - v).abs() <= DRIFT / 2.0 * lead.height as f32
}

/// The part of a level's grid whose boxes have their centres near the lead's.
fn around(lead: Rect, level: &Level) -> Rect {
    let (object, pitch, [x, y]) = (level.object(), level.scale * level.step as f32, centre(lead));
    let span = |centre: f32, side: u32, object: u32| {
        let (start, drift) = (centre - object as f32 / 2.0, DRIFT * side as f32);
        let (first, end) = (((start - drift) / pitch) as u32, ((start + drift) / pitch + 1.0).ceil() as u32);
        (first, end - first)
    };
    let ((x, width), (y, height)) = (span(x, lead.width, object.width), span(y, lead.height, object.height));
    Rect::new(x, y, width, height)
}
