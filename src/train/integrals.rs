//! Many samples' integral images, from which the detector's own arithmetic gives each feature's value.

use crate::{
    FeatureSet, Result, Size,
    feature::{Haar, inverse_norm},
    image::{GrayView, Integral, Planes, Window},
    memory,
};

#[derive(Debug)]
pub struct Integrals {
    stride: usize,
    /// The entries of one integral, and of one sample: its upright integral, then any tilted one.
    area: usize,
    pitch: usize,
    entries: Vec<u32>,
    /// Each sample's [`inverse_norm`]. A flat sample has 0, and so have all its features.
    norms: Vec<f32>,
}

impl Integrals {
    /// `proceed` is asked before each sample, and its error abandons the work.
    pub fn new(
        samples: &[GrayView],
        set: FeatureSet,
        window: Size,
        proceed: impl Fn() -> Result<()>,
    ) -> Result<Self> {
        let (stride, rows) = (window.width as usize + 1, window.height as usize + 1);
        let (pitch, planes) =
            (Self::entries(set, window), Planes { squares: true, tilted: set == FeatureSet::All });
        let mut entries = memory::with_capacity(samples.len().saturating_mul(pitch))?;
        let (mut norms, mut integral) = (memory::with_capacity(samples.len())?, Integral::default());
        for &sample in samples {
            proceed()?;
            integral.compute(sample, planes)?;
            let whole = integral.window(0, 0);
            norms.push(inverse_norm(&whole, window).unwrap_or(0.0));
            for plane in [whole.sums].into_iter().chain(planes.tilted.then_some(whole.tilted)) {
                plane
                    .chunks(whole.stride)
                    .take(rows)
                    .for_each(|row| entries.extend_from_slice(&row[..stride]));
            }
        }
        Ok(Self { stride, area: stride * rows, pitch, entries, norms })
    }

    /// How many entries a sample has.
    pub fn entries(set: FeatureSet, window: Size) -> usize {
        let planes = if set == FeatureSet::All { 2 } else { 1 };
        planes * (window.width as usize + 1) * (window.height as usize + 1)
    }

    pub fn bytes_per_sample(set: FeatureSet, window: Size) -> usize {
        Self::entries(set, window) * size_of::<u32>() + size_of::<f32>()
    }

    pub fn len(&self) -> usize {
        self.norms.len()
    }

    /// Each sample's entries and inverse norm.
    pub fn iter(&self) -> impl Iterator<Item = (&[u32], f32)> {
        self.entries.chunks_exact(self.pitch).zip(self.norms.iter().copied())
    }

    /// A feature's value on one sample.
    #[inline(always)]
    pub fn value(&self, feature: &Haar, sample: usize) -> f32 {
        let sums = &self.entries[sample * self.pitch..];
        let window = Window { stride: self.stride, sums, squares: &[], tilted: &sums[self.area..] };
        feature.value(&window, self.norms[sample])
    }
}
