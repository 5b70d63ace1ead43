//! The search that the options ask for, and one round of boosting with it.

use super::{
    SearchKind,
    exhaustive::{self, Exhaustive},
    job::Job,
    random::Key,
    sample::Sample,
    sampled::Sampled,
};
use crate::{
    Result,
    boost::{Booster, Tree},
    memory,
    model::HaarTest,
};

/// The sampled search's leaves are multiples of one over this, which the detector's screen adds without loss.
const LEAF_STEPS: f64 = 256.0;

pub enum Searcher {
    Sampled(Sampled),
    Exhaustive(Exhaustive),
}

impl Searcher {
    pub fn new(job: &Job, samples: &[Sample]) -> Result<Self> {
        let views = memory::collect(samples.iter().map(|sample| sample.pixels.view()))?;
        let (options, canceller) = (&job.options, job.canceller.clone());
        match options.search {
            SearchKind::Sampled => Sampled::new(&views, options, &job.pool, canceller).map(Self::Sampled),
            SearchKind::Exhaustive => {
                let (set, thresholds, proceed) =
                    (options.feature_set(), options.thresholds, move || canceller.check());
                exhaustive::search(&views, set, thresholds, job.budget, &job.pool, proceed)
                    .map(Self::Exhaustive)
            }
        }
    }

    /// Adds a tree to `booster` and returns it; `None` if none does better than chance.
    pub fn round(
        &mut self,
        job: &Job,
        booster: &mut Booster,
        key: Key,
    ) -> Result<Option<Tree<HaarTest, f32>>> {
        let rate = job.options.learning_rate;
        let tree = match self {
            Self::Sampled(search) => {
                search.reseed(key);
                booster.round(search, |leaf| (leaf * rate * LEAF_STEPS).round() / LEAF_STEPS)?
            }
            Self::Exhaustive(search) => booster.round(search, |leaf| f64::from((leaf * rate) as f32))?,
        };
        tree.map(|tree| tree.map(|test| *test, |leaf| leaf as f32)).transpose()
    }
}
