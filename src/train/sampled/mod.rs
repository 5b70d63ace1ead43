//! The fast feature search. It keeps no table of features: for each node it draws samples by weight, tries
//! random features on a part of them, and improves the best few on all of them by small steps.
//!
//! It only proposes tests. Which way each sample goes is decided by the detector's exact arithmetic.

mod draw;
mod form;
mod kernel;
mod store;

use super::{Canceller, TrainOptions, integrals::Integrals, random::Key};
use crate::{
    FeatureSet, Result, Size,
    boost::{Criterion, Goal, Search},
    image::GrayView,
    memory,
    model::HaarTest,
    pool::Pool,
};
use draw::Draw;
use fearless_simd::Level;
use form::Form;
use kernel::{Care, Judge, Split};
use store::Store;

/// A node is searched on about a quarter of the samples, within these bounds.
const LEAST_DRAWS: usize = 1024;
const MOST_DRAWS: usize = 8192;
/// At an effort of 1 and the least draws, this many batches of random features are tried. Each sends on its
/// best few.
const BATCHES: f64 = 8.0;
const BATCH: usize = 96;
const FINALISTS: usize = 4;
/// The best of those are changed a little this many times, keeping each change that helps.
const CLIMBERS: usize = 4;
const CLIMB_STEPS: f64 = 24.0;

/// The most memory that the search takes for each sample.
pub fn bytes_per_sample(set: FeatureSet, window: Size) -> usize {
    // Exact integrals, their 16-bit copy, and a place in a draw.
    Integrals::bytes_per_sample(set, window) + 2 * store::pitch(set, window) * size_of::<i16>()
}

pub struct Sampled {
    store: Store,
    draw: Draw,
    judges: Vec<Judge>,
    set: FeatureSet,
    pairs: bool,
    window: Size,
    draws: usize,
    effort: f64,
    key: Key,
    cpu: Level,
    pool: Pool,
    canceller: Canceller,
}

#[derive(Clone, Copy)]
struct Candidate {
    form: Form,
    split: Split,
}

impl Sampled {
    /// There must be samples, all of the window's size.
    pub fn new(
        samples: &[GrayView],
        options: &TrainOptions,
        pool: &Pool,
        canceller: Canceller,
    ) -> Result<Self> {
        let (set, window) = (options.feature_set(), samples[0].size());
        let draws = (samples.len() / 4).clamp(LEAST_DRAWS, MOST_DRAWS);
        Ok(Self {
            store: Store::new(samples, set, window, pool, &canceller)?,
            draw: Draw::default(),
            judges: memory::collect((0..pool.threads()).map(|_| Judge::default()))?,
            set,
            pairs: options.features.is_none(),
            window,
            draws,
            // More samples can tell more features apart.
            effort: options.effort * (draws as f64 / LEAST_DRAWS as f64).sqrt(),
            key: Key(0),
            cpu: Level::new(),
            pool: pool.clone(),
            canceller,
        })
    }

    /// Makes what follows depend on `key`, and not on the searches before.
    pub fn reseed(&mut self, key: Key) {
        self.key = key;
    }

    fn search_node(&mut self, goal: &Goal, node: &[u32], count: usize) -> Result<Vec<HaarTest>> {
        self.key = self.key.with(0);
        let Self { store, draw, judges, set, pairs, window, effort, key, cpu, pool, canceller, .. } = self;
        draw.choose(goal, node, self.draws, &mut key.rng())?;
        draw.gather(*cpu, store, pool, canceller)?;
        // Logarithms are too slow for so many splits, and Gini impurity ranks them nearly alike.
        let rough = if goal.criterion == Criterion::Entropy { Criterion::Squares } else { goal.criterion };
        let try_form = |judge: &mut Judge, form: Form, care| {
            let criterion = if care == Care::Final { goal.criterion } else { rough };
            Candidate { form, split: judge.split(*cpu, draw, &form.haar(), *window, criterion, care) }
        };
        judges.iter_mut().try_for_each(|judge| judge.prepare(draw))?;

        let mut batches = memory::filled([None; FINALISTS], (BATCHES * *effort).ceil() as usize)?;
        pool.run(judges, batches.iter_mut().zip(1..), |judge, (finalists, index)| {
            canceller.check()?;
            let mut rng = key.with(index).rng();
            let mut tried = [(); BATCH]
                .map(|()| try_form(judge, Form::random(*set, *pairs, *window, &mut rng), Care::Glance));
            rank(&mut tried);
            *finalists = std::array::from_fn(|place| Some(try_form(judge, tried[place].form, Care::Full)));
            Ok(())
        })?;
        let mut best = memory::collect(batches.into_iter().flatten().flatten())?;
        rank(&mut best);
        best.truncate((CLIMBERS as f64 * effort.sqrt()).max(3.0) as usize / 2 * 2 + 2);

        pool.run(judges, best.iter_mut().zip(0..), |judge, (candidate, index)| {
            canceller.check()?;
            let mut rng = key.with(u64::MAX - 1 - index).rng();
            for _ in 0..(CLIMB_STEPS * effort.sqrt()) as usize {
                let Some(form) = candidate.form.neighbor(*window, &mut rng) else { break };
                let changed = try_form(judge, form, Care::Full);
                if changed.split.gain > candidate.split.gain {
                    *candidate = changed;
                }
            }
            *candidate = try_form(judge, candidate.form, Care::Final);
            Ok(())
        })?;
        rank(&mut best);
        best.dedup_by_key(|candidate| candidate.form);
        let useful = best.iter().filter(|candidate| candidate.split.gain > 0.0).take(count);
        memory::collect(
            useful.map(|Candidate { form, split }| HaarTest {
                feature: form.haar(),
                threshold: split.threshold,
            }),
        )
    }
}

impl Search for Sampled {
    type Test = HaarTest;

    fn best(&mut self, goal: &Goal, nodes: &[&[u32]], count: usize) -> Result<Vec<Vec<HaarTest>>> {
        memory::try_collect(nodes.iter().map(|node| self.search_node(goal, node, count)))
    }

    fn sides(&mut self, test: &HaarTest, samples: &[u32], left: &mut [bool]) -> Result<()> {
        self.store.sides(test, samples, left, &self.pool)
    }
}

/// Puts the best first. Ties are broken by the form, so that equal ones come together.
fn rank(candidates: &mut [Candidate]) {
    candidates.sort_unstable_by(|a, b| b.split.gain.total_cmp(&a.split.gain).then(a.form.cmp(&b.form)));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{boost::Booster, simd};
    use rand::RngCore;

    #[test]
    fn every_cpu_level_finds_the_same_trees() {
        let (window, mut pixels) = (Size::new(13, 11), vec![0; 1500 * 13 * 11]);
        Key(1).rng().fill_bytes(&mut pixels);
        let samples = Vec::from_iter(pixels.chunks(13 * 11).map(|sample| GrayView::new(sample, window, 13)));
        let labels = Vec::from_iter(pixels.chunks(13 * 11).map(|sample| sample[20] > sample[90]));
        for features in [None, Some(FeatureSet::All)] {
            let options = TrainOptions { features, ..TrainOptions::default() };
            let trees = |cpu| {
                let search = Sampled::new(&samples, &options, &Pool::default(), Canceller::new()).unwrap();
                let mut search = Sampled { cpu, ..search };
                let mut booster = Booster::new(options.rules(0), &labels, None).unwrap();
                let trees = [(); 8].map(|()| booster.round(&mut search, |leaf| leaf).unwrap());
                assert!(booster.error() < 0.35);
                trees
            };
            let best = trees(Level::new());
            simd::levels().into_iter().for_each(|cpu| assert_eq!(trees(cpu), best));
        }
    }
}
