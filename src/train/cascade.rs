//! One step of training a cascade: gather samples, boost trees until enough negatives fail, set the threshold.

use super::{
    StopReason, crops,
    job::Job,
    negatives::Mined,
    random::Purpose,
    sample::{Sample, Sieve},
    search::Searcher,
    trainer::{State, Step},
};
use crate::{
    Error, ErrorKind, Result,
    boost::Booster,
    memory,
    model::{HaarTest, Stage},
};

/// The negatives have run out when a stage finds fewer than one in this many of those that it wants.
const SCARCE: usize = 10;
/// The share of its positives that a stage may lose by default, and what the first may lose besides.
const LOSS: f64 = 0.002;
const EARLY_LOSS: f64 = 0.015;
/// That allowance fades, and the margin grows, by these powers of the share of windows that reach the stage.
const EARLY_FADE: f64 = 0.35;
const MARGIN_GROWTH: f64 = 0.15;
/// A chained stage weighs its samples by this share of their sums so far,
const CARRIED_SHARE: f64 = 0.6;
/// and this share of the negatives, the hardest, all start with one weight.
const CAPPED_NEGATIVES: f64 = 0.1;

pub fn step(job: &Job, state: &State) -> Result<Step> {
    let (model, before) = (state.model.as_ref(), state.progress);
    let so_far = model.cloned().map_or_else(|| job.open_model(), Ok)?;
    let sieve = Sieve::new(Some(so_far.cascade()));
    let positives = crops::positives(job, &sieve, before.steps)?;
    let Mined { passed: negatives, mut mine } =
        state.mine.gather(job, &sieve, &so_far, before.steps, before.false_alarm_rate)?;
    let (count, found) = (positives.samples.len(), negatives.samples.len());
    if model.is_none() && count.min(found) == 0 {
        let class =
            if count == 0 { "positive" } else { "negative, and no window clear of the marked objects," };
        let contrast = job.min_contrast;
        return Err(Error::new(
            ErrorKind::Training,
            format_args!("no {class} has a standard deviation above the minimum contrast of {contrast}"),
        ));
    }
    if model.is_some() && found * SCARCE < job.negatives {
        return Ok(Step::Stop(StopReason::NegativesRanOut));
    }
    if count == 0 {
        return Ok(Step::Stop(StopReason::NoProgress));
    }

    let samples = memory::collect(positives.samples.into_iter().chain(negatives.samples))?;
    let (stage, passes) = boost(job, samples, count, before.steps, negatives.rate)?;
    let (hits, false_alarms) = passes.split_at(count);
    let mut progress = before.after_step(stage.trees.len(), hits, false_alarms);
    if progress.step_false_alarm_rate == 1.0 && (model.is_some() || stage.trees.is_empty()) {
        return Ok(Step::Stop(StopReason::NoProgress));
    }
    progress.hit_rate *= positives.rate;
    progress.false_alarm_rate *= negatives.rate;
    let mut survives = false_alarms.iter();
    mine.survivors.retain(|_| survives.next() == Some(&true));

    let mut stages = state.stages()?;
    memory::push(&mut stages, stage)?;
    Ok(Step::Next(State { model: Some(job.model(stages)?), progress, mine }))
}

/// A stage, and which samples pass it. The first `positives` of them are the positive ones, and the share
/// `alive` of all windows reaches the stage.
fn boost(
    job: &Job,
    samples: Vec<Sample>,
    positives: usize,
    step: u32,
    alive: f64,
) -> Result<(Stage<HaarTest>, Vec<bool>)> {
    let options = &job.options;
    let labels = memory::collect((0..samples.len()).map(|index| index < positives))?;
    let carried =
        memory::collect(samples.iter().map(|sample| if options.chained { sample.sum } else { 0.0 }))?;
    let start = tempered(&carried, positives)?;
    let rules = options.rules(job.key(Purpose::Boosting).with(step.into()).0);
    let mut booster = Booster::new(rules, &labels, Some(&start))?;
    let mut searcher = Searcher::new(job, &samples)?;
    drop(samples);

    let loss = options.hit_rate.map_or(LOSS + EARLY_LOSS * libm::pow(alive, EARLY_FADE), |rate| 1.0 - rate);
    let margin = options.margin * (1.0 - libm::pow(alive, MARGIN_GROWTH));
    let may_lose = (loss * positives as f64) as usize;
    let may_pass = (options.false_alarm_rate * (labels.len() - positives) as f64) as usize;
    let mut stage = Stage { trees: Vec::new(), threshold: f32::MIN, chained: options.chained };
    let (mut hits, mut passes) = (memory::filled(0.0, positives)?, memory::filled(true, labels.len())?);
    let key = job.key(Purpose::Search).with(step.into());
    for round in 0..options.max_trees {
        let Some(tree) = searcher.round(job, &mut booster, key.with(round.into()))? else { break };
        memory::push(&mut stage.trees, tree)?;
        // The sums as the detector will have them.
        let sums = booster
            .sums()
            .iter()
            .zip(&start)
            .zip(&carried)
            .map(|((sum, start), carried)| sum - start + carried);
        hits.iter_mut().zip(sums.clone()).for_each(|(hit, sum)| *hit = sum);
        stage.threshold = at_most(*hits.select_nth_unstable_by(may_lose, f64::total_cmp).1 - margin);
        let cutoff = stage.cutoff();
        passes.iter_mut().zip(sums).for_each(|(passes, sum)| *passes = sum >= cutoff);
        if passes[positives..].iter().filter(|&&passes| passes).count() <= may_pass {
            break;
        }
    }
    Ok((stage, passes))
}

/// The sums that boosting starts from. Taken as they are, a few samples would carry nearly all the weight,
/// and above all any real objects in the backgrounds.
fn tempered(carried: &[f64], positives: usize) -> Result<Vec<f64>> {
    let mut sums = memory::collect(carried.iter().map(|sum| sum * CARRIED_SHARE))?;
    let negatives = &mut sums[positives..];
    let place = ((1.0 - CAPPED_NEGATIVES) * (negatives.len() - 1) as f64) as usize;
    let cap = *memory::collect(negatives.iter().copied())?.select_nth_unstable_by(place, f64::total_cmp).1;
    negatives.iter_mut().for_each(|sum| *sum = sum.min(cap));
    let offset = balance(sums.split_at(positives));
    sums.iter_mut().for_each(|sum| *sum += offset);
    Ok(sums)
}

/// What to add to all sums for both classes to weigh the same, so that no tree is spent on shifting them.
fn balance((positives, negatives): (&[f64], &[f64])) -> f64 {
    let log_weight = |sums: &[f64], sign: f64| {
        let top = sums.iter().map(|sum| sign * sum).fold(f64::MIN, f64::max);
        top + libm::log(sums.iter().map(|sum| libm::exp(sign * sum - top)).sum::<f64>() / sums.len() as f64)
    };
    0.5 * (log_weight(positives, -1.0) - log_weight(negatives, 1.0))
}

/// The greatest `f32` that is not above `value`.
fn at_most(value: f64) -> f32 {
    let nearest = value as f32;
    if f64::from(nearest) > value { nearest.next_down() } else { nearest }
}
