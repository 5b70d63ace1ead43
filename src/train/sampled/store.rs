//! A stage's samples, as exact integrals and as a 16-bit copy to search on.
//!
//! The copy is divided by each sample's contrast and wraps at 2¹⁶. Differences undo the wrapping, so a
//! feature's value is a plain weighted sum of a few entries, whatever the window's size.

use crate::{
    FeatureSet, Result, Size,
    image::GrayView,
    memory,
    model::HaarTest,
    pool::Pool,
    train::{Canceller, integrals::Integrals},
};

/// What a feature value of 1 is in the copy. Values lie within ±2 on all but freak samples.
pub const UNIT: f32 = 16384.0;
/// Entries are handled this many at a time.
pub const RUN: usize = 8;
/// The samples that one thread integrates or tests at a time.
const SHELF: usize = 256;

/// The length of a sample's copy.
pub fn pitch(set: FeatureSet, window: Size) -> usize {
    Integrals::entries(set, window).next_multiple_of(RUN)
}

pub struct Store {
    shelves: Vec<(Integrals, Vec<u16>)>,
    pub pitch: usize,
}

impl Store {
    pub fn new(
        samples: &[GrayView],
        set: FeatureSet,
        window: Size,
        pool: &Pool,
        canceller: &Canceller,
    ) -> Result<Self> {
        let pitch = pitch(set, window);
        let shelves = pool.map(samples.len().div_ceil(SHELF), |shelf| {
            let samples = &samples[shelf * SHELF..samples.len().min((shelf + 1) * SHELF)];
            let exact = Integrals::new(samples, set, window, || canceller.check())?;
            let mut copies = memory::filled(0, samples.len() * pitch)?;
            for ((entries, norm), copy) in exact.iter().zip(copies.chunks_exact_mut(pitch)) {
                let scale = f64::from(norm * UNIT);
                for (out, &entry) in copy.iter_mut().zip(entries) {
                    // Adding 1.5·2⁵² rounds to an integer, and leaves it in the low bits.
                    *out = (f64::from(entry as i32) * scale + (3u64 << 51) as f64).to_bits() as u16;
                }
            }
            Ok((exact, copies))
        })?;
        Ok(Self { shelves, pitch })
    }

    #[inline(always)]
    pub fn copy(&self, sample: u32) -> &[[u16; RUN]] {
        let sample = sample as usize;
        self.shelves[sample / SHELF].1[sample % SHELF * self.pitch..][..self.pitch].as_chunks().0
    }

    /// Sets `left[i]` for each `i` of `samples`, which ascend.
    pub fn sides(&self, test: &HaarTest, samples: &[u32], left: &mut [bool], pool: &Pool) -> Result<()> {
        pool.for_each(left.chunks_mut(SHELF).zip(&self.shelves).enumerate(), |(shelf, (left, (exact, _)))| {
            let [from, to] = [shelf, shelf + 1]
                .map(|edge| samples.partition_point(|&sample| (sample as usize) < edge * SHELF));
            for place in samples[from..to].iter().map(|&sample| sample as usize % SHELF) {
                left[place] = exact.value(&test.feature, place) < test.threshold;
            }
            Ok(())
        })
    }
}
