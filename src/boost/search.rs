//! What the booster asks of a source of features, and how splits are compared.

use crate::Result;
use std::ops::{Add, AddAssign, Sub};

/// Errors and gains that differ by no more than this are equal, and the first of them wins.
pub const TIE: f64 = 1e-12;

/// Finds and applies tests on the samples, which it knows by their indices.
pub trait Search {
    /// A feature with a threshold.
    type Test: Clone;

    /// For each node, up to `count` tests on different features, the best first. The nodes are disjoint
    /// ascending lists of samples, each with both classes; `count` is at most 3.
    fn best(&mut self, goal: &Goal, nodes: &[&[u32]], count: usize) -> Result<Vec<Vec<Self::Test>>>;

    /// Sets `left[i]` for each `i` of `samples`. It may set the other entries too.
    fn sides(&mut self, test: &Self::Test, samples: &[u32], left: &mut [bool]) -> Result<()>;
}

/// What one round's tests should separate.
#[derive(Clone, Copy, Debug)]
pub struct Goal<'a> {
    pub criterion: Criterion,
    /// One for each sample. They are above 0 and sum to 1.
    pub weights: &'a [f64],
    /// Each sample's weight times its target, which has the sign of its label.
    pub moments: &'a [f64],
}

/// The total weight and moment of some samples.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sums {
    pub weight: f64,
    pub moment: f64,
}

/// A measure of how good a split is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Criterion {
    /// The weight that the stump misjudges, in its better polarity.
    Error,
    /// The squared error of each side's mean. For targets of ±1 this is Gini impurity.
    Squares,
    /// The entropy of each side's labels, in bits. Targets must be ±1.
    Entropy,
}

impl Criterion {
    /// How much better than chance it is to split `left` off `total`.
    #[inline(always)]
    pub fn gain(self, left: Sums, total: Sums) -> f64 {
        let right = total - left;
        match self {
            Self::Error => (left.moment - 0.5 * total.moment).abs(),
            _ if left.weight <= 0.0 || right.weight <= 0.0 => 0.0,
            Self::Squares => {
                let excess = left.moment - total.moment * (left.weight / total.weight);
                (excess / left.weight) * (excess / right.weight) * total.weight
            }
            Self::Entropy => total.entropy() - left.entropy() - right.entropy(),
        }
    }
}

impl Sums {
    /// The labels' entropy times their weight.
    fn entropy(self) -> f64 {
        // Unlike the system's, this logarithm is the same everywhere.
        let term = |part: f64| if part > 0.0 { -part * libm::log2(part / self.weight) } else { 0.0 };
        term(0.5 * (self.weight + self.moment)) + term(0.5 * (self.weight - self.moment))
    }
}

impl Add for Sums {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { weight: self.weight + other.weight, moment: self.moment + other.moment }
    }
}

impl AddAssign for Sums {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Sums {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { weight: self.weight - other.weight, moment: self.moment - other.moment }
    }
}
