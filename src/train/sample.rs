//! A window of pixels, and what the stages so far make of it.

use super::job::Job;
use crate::{
    GrayImage, Result,
    detect::exact,
    image::{Integral, Planes},
    memory,
    model::Cascade,
};

#[derive(Debug)]
pub struct Sample {
    pub pixels: GrayImage,
    /// The last stage's sum.
    pub sum: f64,
}

/// Lets through what the detector would with the stages so far.
#[derive(Debug)]
pub struct Sieve<'a> {
    /// `None` lets even flat windows through.
    cascade: Option<&'a Cascade>,
    planes: Planes,
}

impl<'a> Sieve<'a> {
    pub fn new(cascade: Option<&'a Cascade>) -> Self {
        Self { cascade, planes: cascade.map(exact::planes).unwrap_or_default() }
    }

    /// The sample, if it passes.
    pub fn pass(&self, integral: &mut Integral, pixels: GrayImage) -> Result<Option<Sample>> {
        Ok(self.sum(integral, &pixels)?.map(|sum| Sample { pixels, sum }))
    }

    /// The last stage's sum, if it passes.
    pub fn sum(&self, integral: &mut Integral, pixels: &GrayImage) -> Result<Option<f64>> {
        let Some(cascade) = self.cascade else { return Ok(Some(0.0)) };
        integral.compute(pixels.view(), self.planes)?;
        let verdict = exact::evaluate(cascade, &integral.window(0, 0), exact::ALL_STAGES);
        Ok(verdict.filter(|verdict| verdict.passed).map(|verdict| verdict.sum))
    }
}

/// Samples that passed, and their share of all that were tried.
#[derive(Debug, Default)]
pub struct Passed {
    pub samples: Vec<Sample>,
    pub rate: f64,
}

impl Job {
    /// The first `wanted` samples that pass among the `supply` that `pixels` makes by index.
    pub fn sift<S: Default>(
        &self,
        sieve: &Sieve,
        wanted: usize,
        supply: usize,
        pixels: impl Fn(&mut S, usize) -> Result<GrayImage> + Sync,
    ) -> Result<Passed> {
        let (mut samples, mut tried) = (Vec::new(), 0);
        while samples.len() < wanted && tried < supply {
            let count = (wanted - samples.len()).max(tried / 16).min(supply - tried);
            let passed = self.filter_map(count, |(scratch, integral): &mut (S, Integral), index| {
                sieve.pass(integral, pixels(scratch, tried + index)?)
            })?;
            memory::extend(&mut samples, passed)?;
            tried += count;
        }
        let rate = samples.len() as f64 / tried.max(1) as f64;
        samples.truncate(wanted);
        Ok(Passed { samples, rate })
    }
}
