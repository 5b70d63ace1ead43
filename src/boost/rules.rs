//! The choices that make up a boosting algorithm.

use crate::{Error, Result};
use serde::{Deserialize, Serialize};

/// How trees vote, and how samples are reweighted after each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Boosting {
    /// AdaBoost as Viola and Jones use it: each leaf votes for its weighted majority, with one weight a tree.
    Discrete,
    /// Each leaf holds the weighted mean of its labels.
    Gentle,
    /// Each leaf holds half the log odds of its weights.
    Real,
    /// Each leaf is a Newton step on the logistic loss.
    Logit,
}

/// The kind of tree that each round grows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Learner {
    /// One decision, that of least weighted error.
    Stump,
    /// Ding and Li's root with two children. Each node is, of the three stumps of least error, the one of
    /// greatest information gain.
    ThreeNode,
    /// A tree split until its leaves are pure or it has this depth: by information gain under
    /// [`Boosting::Discrete`], and by least squares otherwise.
    Cart(u32),
}

/// The samples' weights before the first round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StartWeights {
    /// Each class has half of the weight.
    Balanced,
    /// All samples weigh the same.
    Uniform,
}

/// The thresholds that an exhaustive search tries on each feature.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Thresholds {
    /// Midway between every two neighbouring values.
    Exact,
    /// This many equal steps from the least value to the greatest, and one step below.
    Grid(u32),
}

impl Thresholds {
    const MAX_STEPS: u32 = 65_536;

    pub(crate) fn validate(self) -> Result<()> {
        match self {
            Self::Exact | Self::Grid(2..=Self::MAX_STEPS) => Ok(()),
            Self::Grid(steps) => Err(Error::argument(format_args!(
                "a threshold grid must have 2 to {} steps, not {steps}",
                Self::MAX_STEPS
            ))),
        }
    }
}

/// Everything that a booster needs besides its samples.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rules {
    pub boosting: Boosting,
    pub learner: Learner,
    pub start_weights: StartWeights,
    /// Tests are chosen on the heaviest samples that carry this share of the weight.
    pub weight_trim: f64,
    /// The share of the samples that each round holds out to prune its tree on; 0 does not prune.
    pub validation_share: f64,
    /// Decides which samples those are.
    pub seed: u64,
}

impl Rules {
    pub fn validate(&self) -> Result<()> {
        let Self { learner, weight_trim, validation_share, .. } = *self;
        if learner == Learner::Cart(0) {
            return Err(Error::argument("a tree's depth must be at least 1"));
        }
        if !(weight_trim > 0.0 && weight_trim <= 1.0) {
            return Err(Error::argument(format_args!(
                "weight_trim must be above 0 and at most 1, not {weight_trim}"
            )));
        }
        if !(0.0..1.0).contains(&validation_share) {
            return Err(Error::argument(format_args!(
                "validation_share must be at least 0 and below 1, not {validation_share}"
            )));
        }
        if validation_share > 0.0 && learner.depth() == 1 {
            return Err(Error::argument(
                "validation_share is for pruning trees, and a stump has nothing to prune: choose a deeper learner",
            ));
        }
        Ok(())
    }
}

impl Learner {
    /// The most decisions that a sample meets in one tree.
    pub fn depth(self) -> u32 {
        match self {
            Self::Stump => 1,
            Self::ThreeNode => 2,
            Self::Cart(depth) => depth,
        }
    }
}
