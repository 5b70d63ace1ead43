//! One round of training a single strong classifier: a cascade of one stage, whose threshold is 0.

use super::{
    StopReason, crops,
    integrals::Integrals,
    job::Job,
    negatives::Mine,
    random::Purpose,
    sample::Sieve,
    search::Searcher,
    trainer::{State, Step},
};
use crate::{Result, boost::Booster, memory, model::Stage};

/// The samples, which all rounds share.
pub struct Single {
    searcher: Searcher,
    /// The positives come first.
    labels: Vec<bool>,
    /// The model rejects the others, whatever their sums.
    has_contrast: Vec<bool>,
    sums: Vec<f64>,
}

impl Single {
    /// Takes the same samples whenever it is called, and gives them the sums of the trees in `state`.
    pub fn new(job: &Job, state: &State) -> Result<Self> {
        let (all, window) = (Sieve::new(None), job.dataset.window());
        let positives = crops::positives(job, &all, 0)?.samples;
        let open = job.open_model()?;
        let negatives = Mine::default().gather(job, &all, &open, 0, 1.0)?.passed;
        let count = positives.len();
        let samples = memory::collect(positives.into_iter().chain(negatives.samples))?;
        let stages = state.stages()?;
        let sums = job.filter_map(samples.len(), |(), index| {
            let Some(stage) = stages.first() else { return Ok(Some(0.0)) };
            let alone =
                Integrals::new(&[samples[index].pixels.view()], crate::FeatureSet::All, window, || Ok(()))?;
            let leaves = stage
                .trees
                .iter()
                .map(|tree| tree.leaf(|test| alone.value(&test.feature, 0) < test.threshold));
            Ok(Some(leaves.fold(0.0, |sum, leaf| sum + f64::from(leaf))))
        })?;
        let labels = memory::collect((0..samples.len()).map(|index| index < count))?;
        let sieve = Sieve::new(Some(open.cascade()));
        let has_contrast = job.filter_map(samples.len(), |integral, index| {
            Ok(Some(sieve.sum(integral, &samples[index].pixels)?.is_some()))
        })?;
        Ok(Self { searcher: Searcher::new(job, &samples)?, labels, has_contrast, sums })
    }

    pub fn step(&mut self, job: &Job, state: &State) -> Result<Step> {
        let round = u64::from(state.progress.steps);
        // Weights that follow from the sums alone are the same after a resume, to the last bit.
        let rules = job.options.rules(job.key(Purpose::Boosting).with(round).0);
        let mut booster = Booster::new(rules, &self.labels, Some(&self.sums))?;
        let Some(tree) = self.searcher.round(job, &mut booster, job.key(Purpose::Search).with(round))? else {
            return Ok(Step::Stop(StopReason::NoProgress));
        };
        let mut trees = state.stages()?.pop().map(|stage| stage.trees).unwrap_or_default();
        memory::push(&mut trees, tree)?;
        let stage = Stage { trees, threshold: 0.0, chained: false };
        let samples = booster.sums().iter().zip(&self.has_contrast);
        let accepted =
            memory::collect(samples.map(|(&sum, &has_contrast)| has_contrast && sum >= stage.cutoff()))?;
        let (hits, false_alarms) = accepted.split_at(self.labels.partition_point(|&positive| positive));
        let progress = state.progress.after_step(1, hits, false_alarms);
        let model = Some(job.model(memory::collect([stage])?)?);
        self.sums.copy_from_slice(booster.sums());
        Ok(Step::Next(State { model, progress, mine: Mine::default() }))
    }
}
