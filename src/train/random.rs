//! Random numbers that depend on what they are for, never on the thread that asks.

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

/// What a key is used for.
#[derive(Clone, Copy)]
pub enum Purpose {
    Positives,
    Crops,
    Patches,
    Search,
    Boosting,
}

/// Names one stream of random numbers, and through [`Key::with`] any number of others.
#[derive(Clone, Copy, Debug)]
pub struct Key(pub u64);

impl Key {
    pub fn new(seed: u64, purpose: Purpose) -> Self {
        Self(0).with(seed).with(purpose as u64)
    }

    /// The key of one part of this one's work, by SplitMix64's mixing function.
    pub fn with(self, part: u64) -> Self {
        let mut bits = self.0.wrapping_add(part.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
        bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        Self(bits ^ bits >> 31)
    }

    pub fn rng(self) -> Pcg64Mcg {
        Pcg64Mcg::seed_from_u64(self.0)
    }
}

/// The golden ratio's fraction, whose multiples modulo 1 spread more evenly than any other number's.
pub const GOLDEN: f64 = 0.618_033_988_749_894_9;

/// An order of `0..count` in which any run is spread evenly over the whole. It repeats after `count`.
#[derive(Clone, Copy, Debug)]
pub struct Tour {
    count: u64,
    start: u64,
    stride: u64,
}

impl Tour {
    pub fn new(count: u64, key: Key) -> Self {
        let count = count.max(1);
        let mut stride = (count as f64 * GOLDEN) as u64;
        while !coprime(stride, count) {
            stride += 1;
        }
        Self { count, start: key.rng().random_range(0..count), stride }
    }

    pub fn at(&self, index: u64) -> u64 {
        ((u128::from(index) * u128::from(self.stride) + u128::from(self.start)) % u128::from(self.count))
            as u64
    }
}

fn coprime(a: u64, b: u64) -> bool {
    if b == 0 { a == 1 } else { coprime(b, a % b) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tour_visits_everything_once() {
        for count in 1..200 {
            let tour = Tour::new(count, Key(count));
            let mut visited: Vec<_> = (0..count).map(|index| tour.at(index)).collect();
            visited.sort_unstable();
            assert!(visited.into_iter().eq(0..count));
        }
    }
}
