//! The options of boosting on a matrix.

use crate::{
    Error, Result,
    boost::{Boosting, Learner, Rules, StartWeights, Thresholds},
    error::within,
};
use serde::{Deserialize, Serialize};

/// How a [`Classifier`](super::Classifier) is trained. The default is Viola and Jones's Discrete AdaBoost
/// over stumps.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BoostOptions {
    /// The kind of boosting. Default: Discrete.
    pub boosting: Boosting,
    /// The tree that each round grows. Default: a stump.
    pub learner: Learner,
    /// Default: balanced.
    pub start_weights: StartWeights,
    /// Default: exact.
    pub thresholds: Thresholds,
    /// The most rounds, from 1 to [`Self::MAX_ROUNDS`]. Default: 100.
    pub rounds: u32,
    /// Stop once at most this share of the samples is misjudged; `None` runs every round. Default: 0.
    pub target_error: Option<f64>,
    /// Choose each tree's tests on the heaviest samples that carry this share of the weight. Default: 1.
    pub weight_trim: f64,
    /// Hold this share of the samples out of each round's search, and prune its tree on them.
    /// Default: 0, which does not prune.
    pub validation_share: f64,
    /// Decides which samples are held out. Default: 0.
    pub seed: u64,
    /// How many threads search; the result does not depend on it. Default: 0, one for each core.
    pub threads: usize,
}

impl Default for BoostOptions {
    fn default() -> Self {
        Self {
            boosting: Boosting::Discrete,
            learner: Learner::Stump,
            start_weights: StartWeights::Balanced,
            thresholds: Thresholds::Exact,
            rounds: 100,
            target_error: Some(0.0),
            weight_trim: 1.0,
            validation_share: 0.0,
            seed: 0,
            threads: 0,
        }
    }
}

impl BoostOptions {
    /// The most rounds that may be asked for.
    pub const MAX_ROUNDS: u32 = 100_000;

    /// Reads a JSON object with the fields' names as keys. Missing keys take their defaults, and unknown
    /// ones are refused.
    pub fn from_json(json: &str) -> Result<Self> {
        let options: Self = serde_json::from_slice(json.as_bytes())
            .map_err(|cause| Error::argument(cause).context("boosting options"))?;
        options.validate()?;
        Ok(options)
    }

    /// Refuses a value that is out of range, by name.
    pub fn validate(&self) -> Result<()> {
        within("rounds", self.rounds, 1..=Self::MAX_ROUNDS)?;
        within("target_error", self.target_error.unwrap_or(0.0), 0.0..=1.0)?;
        self.thresholds.validate()?;
        self.rules().validate()
    }

    pub(super) fn rules(&self) -> Rules {
        let Self { boosting, learner, start_weights, weight_trim, validation_share, seed, .. } = *self;
        Rules { boosting, learner, start_weights, weight_trim, validation_share, seed }
    }
}
