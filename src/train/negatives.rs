//! A stage's negative samples: the false alarms of the stages before it, found by the detector itself.
//!
//! No patch is scanned twice. What one stage fails to reject is kept for the next, and the scan goes on from
//! where it stopped to replace the rest.

use super::{
    crops,
    job::Job,
    random::Purpose,
    sample::{Passed, Sample, Sieve},
};
use crate::{
    Model, Rect, Result,
    detect::{Hit, Program, Scanner},
    image::Integral,
    memory,
};
use rand::{Rng, seq::SliceRandom};
use serde::{Deserialize, Serialize};

/// The most negatives that one patch gives, so that no texture crowds out the others.
const PER_PATCH: usize = 6;
/// While many windows pass, only enough of a patch is scanned to expect this many hits, in rows this long.
const EXPECTED_HITS: f64 = 12.0;
const ROW: u32 = 32;
/// Fewer windows than this would not give a patch its share.
const LEAST_WINDOWS: f64 = 96.0;
/// A stage scans no more than this many passes over the backgrounds, as further ones show little that is new,
const PASSES: u64 = 8;
/// nor more windows than this for each negative that it wants, at an effort of 1.
const WINDOWS_PER_NEGATIVE: f64 = 200_000.0;

/// A window of a patch: the patch's index, and the pixel of its level.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Spot(u64, u32, u32);

/// What mining carries from one stage to the next.
#[derive(Debug, Default, Serialize)]
pub struct Mine {
    /// The first patch that has not been scanned.
    pub next_patch: u64,
    /// Negatives that every stage so far accepts.
    pub survivors: Vec<Spot>,
}

/// The negatives of one stage. Those from the backgrounds come first, each with its spot among the survivors.
pub struct Mined {
    pub passed: Passed,
    pub mine: Mine,
}

/// What was seen in one patch.
#[derive(Default)]
struct Catch {
    windows: u64,
    hits: u64,
    spots: Vec<Spot>,
}

impl Mine {
    /// Gathers negatives that pass `model`, which is expected to accept the share `rate` of all windows.
    pub fn gather(&self, job: &Job, sieve: &Sieve, model: &Model, step: u32, rate: f64) -> Result<Mined> {
        if job.dataset.backgrounds() == 0 {
            return Ok(Mined {
                passed: crops::negatives(job, sieve, step, job.negatives)?,
                mine: Self::default(),
            });
        }
        let crops = crops::negatives(job, sieve, step, job.negatives / 2)?.samples;
        let wanted = job.negatives - crops.len();
        let mut mine = Self { survivors: memory::collect(self.survivors.iter().copied())?, ..*self };
        let rate = mine.refill(job, model, wanted, rate)?.unwrap_or(rate);

        let found = job.filter_map(mine.survivors.len(), |integral: &mut Integral, index| {
            let spot @ Spot(patch, x, y) = mine.survivors[index];
            let Some(patch) = job.patches.get(patch) else { return Ok(None) };
            let Some(pixels) = patch.crop(x, y)? else { return Ok(None) };
            Ok(sieve.pass(integral, pixels)?.map(|sample| (spot, sample)))
        })?;
        mine.survivors = memory::collect(found.iter().map(|&(spot, _)| spot))?;
        let samples: Vec<Sample> = memory::collect(found.into_iter().map(|(_, sample)| sample).chain(crops))?;
        Ok(Mined { passed: Passed { samples, rate }, mine })
    }

    /// Scans on until there are `wanted` survivors or a limit is met. Returns the share of windows that passed.
    fn refill(&mut self, job: &Job, model: &Model, wanted: usize, rate: f64) -> Result<Option<f64>> {
        let program = Program::new(model)?;
        let most_patches = (PASSES * job.patches.per_pass()).max(wanted as u64);
        let most_windows = (WINDOWS_PER_NEGATIVE * job.options.effort * wanted as f64) as u64;
        let mut scanners = memory::collect((0..job.pool.threads()).map(|_| Miner::default()))?;
        let (mut patches, mut windows, mut hits, mut caught) = (0, 0, 0, 0);
        while self.survivors.len() < wanted && patches < most_patches && windows < most_windows {
            // Batches follow from what was found, not from the threads, which so cannot change the result.
            let missing = (wanted - self.survivors.len()) as u64;
            let likely = missing * (patches + 1) / (caught + PER_PATCH as u64);
            let count = likely.min(4 * patches).clamp(64, 4096).min(most_patches - patches);
            let mut catches = memory::collect((0..count).map(|_| Catch::default()))?;
            let indices = (0..count).map(|offset| self.next_patch.wrapping_add(offset));
            job.pool.run(&mut scanners, indices.zip(&mut catches), |miner, (index, catch)| {
                job.canceller.check()?;
                miner.catch(job, &program, index, rate).map(|found| *catch = found)
            })?;
            for catch in catches {
                (windows, hits, caught) =
                    (windows + catch.windows, hits + catch.hits, caught + catch.spots.len() as u64);
                memory::extend(&mut self.survivors, catch.spots)?;
            }
            (patches, self.next_patch) = (patches + count, self.next_patch.wrapping_add(count));
        }
        self.survivors.truncate(wanted);
        Ok((windows > 0).then(|| hits.max(1) as f64 / windows as f64))
    }
}

/// One thread's scratch memory. Aligned, so that two threads never write to one cache line.
#[derive(Default)]
#[repr(align(128))]
struct Miner {
    scanner: Scanner,
    hits: Vec<Hit>,
}

impl Miner {
    fn catch(&mut self, job: &Job, program: &Program, index: u64, rate: f64) -> Result<Catch> {
        let Some(mut patch) = job.patches.get(index).filter(|patch| patch.windows.size().area() > 0) else {
            return Ok(Catch::default());
        };
        let mut rng = job.key(Purpose::Patches).with(index).rng();
        let hits = &mut self.hits;
        hits.clear();
        patch.windows = random_part(patch.windows, (EXPECTED_HITS / rate).max(LEAST_WINDOWS), &mut rng);
        patch.scan(&mut self.scanner, program, hits)?;
        let windows = patch.windows.size().area();
        hits.retain(|hit| !patch.shows_object(hit.x, hit.y));
        let count = hits.len() as u64;
        let chosen = hits.partial_shuffle(&mut rng, PER_PATCH).0;
        Ok(Catch {
            windows,
            hits: count,
            spots: memory::collect(chosen.iter().map(|hit| Spot(index, hit.x, hit.y)))?,
        })
    }
}

/// A part of `whole` with about `area` windows, or all of it.
fn random_part(whole: Rect, area: f64, rng: &mut impl Rng) -> Rect {
    let height = ((area / f64::from(ROW)) as u32).clamp(1, whole.height);
    let width =
        ((area / f64::from(height)) as u32).min(whole.width).next_multiple_of(ROW).clamp(1, whole.width);
    let (x, y) = (rng.random_range(0..=whole.width - width), rng.random_range(0..=whole.height - height));
    Rect::new(whole.x + x, whole.y + y, width, height)
}
