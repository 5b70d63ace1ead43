//! What stays the same throughout a training run, and what is decided once from the data.

use super::{
    Canceller, Dataset, SearchKind, TrainOptions, exhaustive,
    patch::Patches,
    random::{Key, Purpose},
    sampled,
};
use crate::{
    Error, ErrorKind, FeatureSet, Model, Result, Size,
    boost::{Child, Node, Tree},
    feature::{inner_rect, inverse_norm},
    image::{Integral, Planes},
    memory,
    model::{Cascade, HaarTest, OPENCV_MIN_CONTRAST, Stage, Stages},
    pool::Pool,
};
use std::ops::RangeInclusive;

/// With augmentation a stage gets this many copies of each crop, and of the positives within these bounds in all.
pub const COPIES: usize = 8;
const AUGMENTED_POSITIVES: RangeInclusive<usize> = 8_000..=40_000;
/// A stage gets half as many negatives as positives, within these bounds.
const NEGATIVES: RangeInclusive<usize> = 2_000..=20_000;
/// The minimum contrast is this share of that of the dimmest positives, a two-hundredth of them aside.
const CONTRAST_HEADROOM: f32 = 0.75;
const DIM_OUTLIERS: usize = 200;
/// What a sample takes besides its pixels and integrals: weights, sums and lists.
const SAMPLE_OVERHEAD: usize = 160;

#[derive(Debug)]
pub struct Job {
    pub dataset: Dataset,
    pub options: TrainOptions,
    pub pool: Pool,
    pub canceller: Canceller,
    pub patches: Patches,
    pub min_contrast: f32,
    /// The samples that a stage should have.
    pub positives: usize,
    pub negatives: usize,
    /// Whether the budget made them fewer.
    pub is_subsampled: bool,
    /// The bytes that the samples and the search may take.
    pub budget: usize,
}

impl Job {
    pub fn new(dataset: &Dataset, options: &TrainOptions) -> Result<Self> {
        options.validate()?;
        if dataset.positives() == 0 {
            return Err(Error::new(ErrorKind::Training, "there are no positives to train on"));
        }
        if dataset.negatives() + dataset.backgrounds() == 0 {
            return Err(Error::new(ErrorKind::Training, "there are no backgrounds or negatives to train on"));
        }
        if options.search == SearchKind::Exhaustive {
            exhaustive::check(options.feature_set(), dataset.window())?;
        }
        // A dataset past the budget is already there, and is no reason to train on nothing.
        let memory = (options.memory_mb as usize).saturating_mul(1 << 20);
        let budget = memory.saturating_sub(dataset.bytes()).max(memory / 4) / 10 * 9;
        let wanted = wanted_samples(dataset, options);
        let share = most_samples(dataset.window(), options, budget) as f64 / (wanted[0] + wanted[1]) as f64;
        let [positives, negatives] = wanted.map(|count| ((count as f64 * share.min(1.0)) as usize).max(1));
        let turned = options.augment && options.mirror;
        Ok(Self {
            min_contrast: options.min_contrast.map_or_else(|| min_contrast(dataset), Ok)?,
            patches: Patches::new(dataset, turned, Key::new(options.seed, Purpose::Patches))?,
            dataset: dataset.try_clone()?,
            options: options.clone(),
            pool: Pool::shared(options.threads)?,
            canceller: Canceller::new(),
            positives,
            negatives,
            is_subsampled: share < 1.0,
            budget,
        })
    }

    pub fn key(&self, purpose: Purpose) -> Key {
        Key::new(self.options.seed, purpose)
    }

    /// A model of the given stages.
    pub fn model(&self, stages: Vec<Stage<HaarTest>>) -> Result<Model> {
        let (window, min_contrast) = (self.dataset.window(), self.min_contrast);
        Model::new(Cascade { window, min_contrast, stages: Stages::Haar(stages) })
    }

    /// What there is before the first stage: a model that accepts every window with enough contrast.
    pub fn open_model(&self) -> Result<Model> {
        let test = HaarTest {
            feature: FeatureSet::Edges.random(self.dataset.window(), &mut Key(0).rng()).haar(),
            threshold: 0.0,
        };
        let tree = Tree {
            nodes: memory::collect([Node { test, left: Child::Leaf(0.0), right: Child::Leaf(0.0) }])?,
        };
        self.model(memory::collect([Stage {
            trees: memory::collect([tree])?,
            threshold: 0.0,
            chained: false,
        }])?)
    }

    /// `work` for each of `0..count`, in order, on all threads. `S` is scratch memory. `None`s are left out.
    pub fn filter_map<S: Default, R: Send>(
        &self,
        count: usize,
        work: impl Fn(&mut S, usize) -> Result<Option<R>> + Sync,
    ) -> Result<Vec<R>> {
        const CHUNK: usize = 64;
        let chunks = self.pool.map(count.div_ceil(CHUNK), |chunk| {
            self.canceller.check()?;
            let (mut scratch, indices) = (S::default(), chunk * CHUNK..count.min((chunk + 1) * CHUNK));
            memory::try_collect(indices.filter_map(|index| work(&mut scratch, index).transpose()))
        })?;
        memory::collect(chunks.into_iter().flatten())
    }
}

/// How many positives and negatives a stage takes if memory allows.
fn wanted_samples(dataset: &Dataset, options: &TrainOptions) -> [usize; 2] {
    let within = |count: usize, bounds: RangeInclusive<usize>| count.clamp(*bounds.start(), *bounds.end());
    let positives = match (options.positives.map(|count| count as usize), options.augment) {
        (Some(count), true) => count,
        (None, true) => within(COPIES * dataset.positives(), AUGMENTED_POSITIVES),
        (count, false) => dataset.positives().min(count.unwrap_or(usize::MAX)),
    };
    let asked = options.negatives.map(|count| count as usize);
    let usual = asked.unwrap_or(within(positives / 2, NEGATIVES));
    let negatives = match (dataset.backgrounds(), options.augment) {
        (0, true) => usual.min(COPIES * dataset.negatives()),
        (0, false) => dataset.negatives().min(asked.unwrap_or(usize::MAX)),
        _ => usual,
    };
    [positives, negatives]
}

fn most_samples(window: Size, options: &TrainOptions, budget: usize) -> usize {
    let (set, own) = (options.feature_set(), window.area() as usize + SAMPLE_OVERHEAD);
    match options.search {
        SearchKind::Sampled => budget / (own + sampled::bytes_per_sample(set, window)),
        SearchKind::Exhaustive => exhaustive::samples_within(set, window, budget - budget / 64),
    }
}

/// OpenCV's minimum contrast, unless that would lose dim objects.
fn min_contrast(dataset: &Dataset) -> Result<f32> {
    let (window, mut integral) = (dataset.window(), Integral::default());
    let mut contrasts = memory::with_capacity(dataset.positives())?;
    for positive in &dataset.positives {
        integral.compute(positive.plain.view(), Planes { squares: true, tilted: false })?;
        let norm = inverse_norm(&integral.window(0, 0), window);
        let contrast = norm.map(|norm| 1.0 / (norm * inner_rect(window).size().area() as f32));
        // No model can accept a blank crop, so it has no say.
        contrasts.extend(contrast.filter(|&contrast| contrast > 1.0));
    }
    contrasts.sort_unstable_by(f32::total_cmp);
    let dim = contrasts.get(contrasts.len() / DIM_OUTLIERS).ok_or_else(|| {
        Error::new(ErrorKind::Training, "every positive is blank: its pixels vary by one gray level or less")
    })?;
    Ok((dim * CONTRAST_HEADROOM).floor().clamp(1.0, OPENCV_MIN_CONTRAST))
}
