//! Spreads bands over threads, and gathers their hits in an order that does not depend on them.

use super::{CROWD, Hit, Program, Scanner, pyramid::Band};
use crate::{Result, image::GrayView, memory, pool::Pool};

/// Fewer windows than this are scanned sooner than another thread wakes.
const WINDOWS_PER_THREAD: u64 = 4000;

/// The hits found so far in one frame, and the scratch memory for finding more.
#[derive(Debug, Default)]
pub struct Search {
    bands: Vec<Band>,
    workers: Vec<Worker>,
    hits: Vec<Hit>,
}

/// Aligned, so that two threads never write to one cache line.
#[derive(Debug, Default)]
#[repr(align(128))]
struct Worker {
    scanner: Scanner,
    hits: Vec<Hit>,
}

impl Search {
    pub fn restart(&mut self) -> Result<()> {
        memory::restart(&mut self.hits, CROWD)
    }

    /// Sorted by level, row and column.
    pub fn hits(&self) -> &[Hit] {
        &self.hits
    }

    /// Adds the hits in `bands`, which may overlap what was scanned before.
    pub fn scan(
        &mut self,
        pool: &Pool,
        program: &Program,
        image: GrayView,
        bands: impl Iterator<Item = Band>,
    ) -> Result<()> {
        memory::restart(&mut self.bands, CROWD)?;
        memory::extend(&mut self.bands, bands)?;
        self.scan_bands(pool, program, image)
    }

    fn scan_bands(&mut self, pool: &Pool, program: &Program, image: GrayView) -> Result<()> {
        let windows: u64 = self.bands.iter().map(|band| band.windows.size().area()).sum();
        let threads =
            pool.threads().min(self.bands.len()).min((windows / WINDOWS_PER_THREAD) as usize).max(1);
        let missing = threads.saturating_sub(self.workers.len());
        memory::extend(&mut self.workers, (0..missing).map(|_| Worker::default()))?;

        let workers = &mut self.workers[..threads];
        workers.iter_mut().try_for_each(|worker| memory::restart(&mut worker.hits, CROWD))?;
        pool.run(workers, self.bands.iter(), |Worker { scanner, hits }, band| {
            let start = hits.len();
            scanner.scan(program, image, band, hits)?;
            hits[start..].sort_unstable_by_key(Hit::key);
            Ok(())
        })?;
        for worker in workers {
            memory::extend(&mut self.hits, worker.hits.iter().copied())?;
        }
        self.hits.sort_unstable_by_key(Hit::key);
        self.hits.dedup_by_key(|hit| hit.key());
        Ok(())
    }
}
