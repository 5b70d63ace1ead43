//! The samples of a stage that come from crops.
//!
//! With augmentation each step gets new copies, so that no stage can learn them by heart. Without, each gets
//! the same crops, and others in place of those that are lost.

use super::{
    augment::Augmenter,
    dataset::Example,
    job::{COPIES, Job},
    random::{Key, Purpose, Tour},
    sample::{Passed, Sieve},
};
use crate::Result;
use std::sync::Arc;

pub fn positives(job: &Job, sieve: &Sieve, step: u32) -> Result<Passed> {
    let key = job.key(Purpose::Positives).with(if job.options.augment { step.into() } else { 0 });
    draw(job, sieve, &job.dataset.positives, key, job.positives)
}

/// Up to `wanted` negatives. They are varied as the positives are, or a look-alike would pass a pixel further on.
pub fn negatives(job: &Job, sieve: &Sieve, step: u32, wanted: usize) -> Result<Passed> {
    let (crops, key) = (&job.dataset.negatives, job.key(Purpose::Crops));
    match job.options.augment {
        true => draw(job, sieve, crops, key.with(step.into()), wanted.min(COPIES * crops.len())),
        false => draw(job, sieve, crops, key, wanted),
    }
}

fn draw(job: &Job, sieve: &Sieve, crops: &[Arc<Example>], key: Key, wanted: usize) -> Result<Passed> {
    let (options, tour) = (&job.options, Tour::new(crops.len() as u64, key));
    let supply = if options.augment { 4 * wanted } else { crops.len() };
    job.sift(sieve, wanted, supply, |augmenter: &mut Augmenter, index| {
        let crop = &crops[tour.at(index as u64) as usize];
        match options.augment {
            true => augmenter.vary(crop, options, &mut key.with(index as u64).rng()),
            false => crop.plain.frame().to_gray(),
        }
    })
}
