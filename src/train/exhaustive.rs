//! The search of the papers: every threshold of every Haar feature in a set, on exact values.

use super::integrals::Integrals;
use crate::{
    Error, Result, Size,
    boost::{Columns, Goal, Search, Split, Table, Thresholds, entry_size},
    feature::{FeatureSet, Shape},
    image::GrayView,
    memory,
    model::HaarTest,
    pool::Pool,
};

/// The most features that are searched. That is every set up to 46×46, and edges up to 62×62.
const MAX_FEATURES: u64 = 4_000_000;

/// Refuses a set that has too many features in this window.
pub fn check(set: FeatureSet, window: Size) -> Result<()> {
    let count = set.count(window);
    if count > MAX_FEATURES {
        return Err(Error::argument(format_args!(
            "an exhaustive search of {count} features at {window} is past the limit of {MAX_FEATURES}: \
             choose a smaller window or feature set, or the sampled search"
        )));
    }
    Ok(())
}

/// The most samples whose whole table fits in `budget` bytes. More work too, but many times slower.
pub fn samples_within(set: FeatureSet, window: Size, budget: usize) -> usize {
    let features = set.count(window) as usize;
    let budget = budget.saturating_sub(features * size_of::<Shape>());
    let with_entries = |size: usize| budget / (features * size + Integrals::bytes_per_sample(set, window));
    with_entries(entry_size(with_entries(entry_size(0))))
}

/// Sorts `samples`, which all have the window's size, by each feature. `proceed` is asked every few
/// milliseconds, here and in each search, and its error abandons the work.
pub fn search(
    samples: &[GrayView],
    set: FeatureSet,
    thresholds: Thresholds,
    budget: usize,
    pool: &Pool,
    proceed: impl Fn() -> Result<()> + Send + Sync + 'static,
) -> Result<Exhaustive> {
    let window = samples.first().ok_or_else(|| Error::argument("there are no samples"))?.size();
    check(set, window)?;
    let mut shapes = memory::with_capacity(set.count(window) as usize)?;
    shapes.extend(set.shapes(window));
    let integrals = Integrals::new(samples, set, window, &proceed)?;
    let features = Features { shapes, integrals, proceed: Box::new(proceed) };
    let taken = size_of_val(&*features.shapes) + samples.len() * Integrals::bytes_per_sample(set, window);
    Table::new(features, thresholds, budget.saturating_sub(taken), pool).map(Exhaustive)
}

/// A presorted table of Haar features.
pub struct Exhaustive(Table<Features>);

impl Search for Exhaustive {
    type Test = HaarTest;

    fn best(&mut self, goal: &Goal, nodes: &[&[u32]], count: usize) -> Result<Vec<Vec<HaarTest>>> {
        let best = self.0.best(goal, nodes, count)?;
        let test = |split: Split| HaarTest {
            feature: self.0.columns().shapes[split.feature].haar(),
            threshold: first_above(split.threshold),
        };
        memory::collect(best.into_iter().map(|splits| splits.into_iter().map(test).collect()))
    }

    fn sides(&mut self, test: &HaarTest, samples: &[u32], left: &mut [bool]) -> Result<()> {
        let features = self.0.columns();
        for sample in samples.iter().map(|&sample| sample as usize) {
            left[sample] = features.integrals.value(&test.feature, sample) < test.threshold;
        }
        Ok(())
    }
}

/// The table splits by `≤` in 64 bits and a cascade by `<` in 32. This threshold makes the same split.
fn first_above(threshold: f64) -> f32 {
    let nearest = threshold as f32;
    if f64::from(nearest) > threshold { nearest } else { nearest.next_up() }
}

/// Every feature of a set, on every sample.
struct Features {
    shapes: Vec<Shape>,
    integrals: Integrals,
    proceed: Box<dyn Fn() -> Result<()> + Send + Sync>,
}

impl Columns for Features {
    fn samples(&self) -> usize {
        self.integrals.len()
    }

    fn features(&self) -> usize {
        self.shapes.len()
    }

    fn column(&self, feature: usize) -> impl Fn(usize) -> f64 {
        let haar = self.shapes[feature].haar();
        move |sample| f64::from(self.integrals.value(&haar, sample))
    }

    fn proceed(&self) -> Result<()> {
        (self.proceed)()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        ErrorKind,
        boost::{Booster, Boosting, Learner, Rules, StartWeights},
        image::{Integral, Planes},
    };
    use rand::{RngCore, SeedableRng};
    use std::sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    };

    const WINDOW: Size = Size::new(10, 9);
    const SAMPLES: usize = 120;

    /// Noise, and one flat sample.
    fn pixels() -> Vec<u8> {
        let mut pixels = vec![0; SAMPLES * 90];
        rand_pcg::Pcg32::seed_from_u64(5).fill_bytes(&mut pixels[90..]);
        pixels
    }

    fn views(pixels: &[u8]) -> Vec<GrayView<'_>> {
        pixels.chunks(90).map(|sample| GrayView::new(sample, WINDOW, 10)).collect()
    }

    fn booster(learner: Learner, labels: &[bool]) -> Booster {
        let (boosting, start_weights) = (Boosting::Discrete, StartWeights::Balanced);
        let rules =
            Rules { boosting, learner, start_weights, weight_trim: 1.0, validation_share: 0.0, seed: 0 };
        Booster::new(rules, labels, None).unwrap()
    }

    #[test]
    fn it_finds_the_one_tilted_feature_that_decides_the_labels() {
        let pixels = pixels();
        let planted = FeatureSet::All.shapes(WINDOW).last().unwrap().haar();
        let label = |&sample: &GrayView| {
            let mut integral = Integral::default();
            integral.compute(sample, Planes { squares: true, tilted: true }).unwrap();
            planted.value(&integral.window(0, 0), 1.0) > 0.0
        };
        let labels: Vec<_> = views(&pixels).iter().map(label).collect();
        let mut table =
            search(&views(&pixels), FeatureSet::All, Thresholds::Exact, usize::MAX, &Pool::default(), || {
                Ok(())
            })
            .unwrap();
        let mut booster = booster(Learner::Stump, &labels);
        let tree = booster.round(&mut table, |leaf| leaf).unwrap().unwrap();
        assert_eq!((tree.nodes[0].test.feature, booster.error()), (planted, 0.0));
    }

    #[test]
    fn the_budget_and_a_cancelled_round_change_no_tree() {
        let (pixels, labels) = (pixels(), Vec::from_iter((0..SAMPLES).map(|sample| sample % 3 == 0)));
        let trees = |budget| {
            let cancelled = Arc::new(AtomicBool::new(false));
            let seen = Arc::clone(&cancelled);
            let proceed =
                move || if seen.load(Relaxed) { Err(Error::new(ErrorKind::Cancelled, "")) } else { Ok(()) };
            let mut table = search(
                &views(&pixels),
                FeatureSet::Core,
                Thresholds::Grid(16),
                budget,
                &Pool::default(),
                proceed,
            )
            .unwrap();
            let mut booster = booster(Learner::ThreeNode, &labels);
            [0, 1, 2].map(|round| {
                if budget == 0 && round == 1 {
                    cancelled.store(true, Relaxed);
                    assert_eq!(
                        booster.round(&mut table, |leaf| leaf).unwrap_err().kind(),
                        ErrorKind::Cancelled
                    );
                    cancelled.store(false, Relaxed);
                }
                booster.round(&mut table, |leaf| leaf).unwrap().unwrap()
            })
        };
        assert_eq!(trees(usize::MAX), trees(0));
        assert_eq!(trees(usize::MAX), trees(700_000));
    }

    #[test]
    fn a_threshold_keeps_its_own_value_on_the_left() {
        for value in [0.0, 0.3, -0.3, 1e-40_f32] {
            assert_eq!(first_above(value.into()), value.next_up());
            assert_eq!(first_above(f64::from(value).next_down()), value);
        }
    }

    #[test]
    fn the_limits_are_as_stated() {
        let fits = |set, side| check(set, Size::new(side, side)).is_ok();
        assert!(fits(FeatureSet::All, 46) && fits(FeatureSet::Edges, 62) && !fits(FeatureSet::Edges, 100));
        let samples = samples_within(FeatureSet::Edges, Size::new(24, 24), 180_000_000);
        assert!((1000..1042).contains(&samples), "{samples}");
    }
}
