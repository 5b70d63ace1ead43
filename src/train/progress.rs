//! How far training has come, and why it ended.

use serde::{Deserialize, Serialize};
use std::fmt;

/// The state of a training run after a step. A step is a stage of a cascade, or a round of a single classifier.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Progress {
    /// The steps that are finished.
    pub steps: u32,
    /// The most steps that the options allow.
    pub step_limit: u32,
    /// The trees in the model.
    pub trees: u32,
    /// The share of the positives, or of their varied copies, that the model accepts.
    pub hit_rate: f64,
    /// The share of the backgrounds' windows that the model accepts; without backgrounds, of the negative crops.
    pub false_alarm_rate: f64,
    /// The positive samples that the last step trained on.
    pub positives: u32,
    /// The negative samples that it trained on.
    pub negatives: u32,
    /// The trees that it added.
    pub step_trees: u32,
    /// The share of its positives that it accepts.
    pub step_hit_rate: f64,
    /// The share of its negatives that it accepts.
    pub step_false_alarm_rate: f64,
    /// The share of its samples that it misjudges.
    pub training_error: f64,
    /// The model's minimum contrast.
    pub min_contrast: f32,
    /// Why training has ended, if it has.
    pub stop: Option<StopReason>,
}

/// Why training ended. Each leaves a usable model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StopReason {
    /// It has as many stages or rounds as were asked for.
    StepLimit,
    /// The false-alarm rate, or a single classifier's error, has come down to its target.
    TargetReached,
    /// Too few negatives pass the stages so far to train another on.
    NegativesRanOut,
    /// No feature tells the remaining negatives from the positives.
    NoProgress,
}

impl fmt::Display for StopReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::StepLimit => "all the stages or rounds that were asked for are trained",
            Self::TargetReached => "the target rate of errors is reached",
            Self::NegativesRanOut => {
                "the negatives ran out: the model rejects nearly all of them; if it has false alarms \
                 elsewhere, add backgrounds like those pictures"
            }
            Self::NoProgress => {
                "no feature tells the remaining negatives from the positives; check that the backgrounds do \
                 not show the object"
            }
        })
    }
}

impl Progress {
    /// After a step that added `trees`, given which of its positives and of its negatives it accepts.
    /// The overall rates are those of the step.
    pub(super) fn after_step(self, trees: usize, positives: &[bool], negatives: &[bool]) -> Self {
        let [hits, false_alarms] =
            [positives, negatives].map(|class| class.iter().filter(|&&accepted| accepted).count());
        let (hit_rate, false_alarm_rate) =
            (hits as f64 / positives.len() as f64, false_alarms as f64 / negatives.len() as f64);
        Self {
            steps: self.steps + 1,
            trees: self.trees + trees as u32,
            hit_rate,
            false_alarm_rate,
            positives: positives.len() as u32,
            negatives: negatives.len() as u32,
            step_trees: trees as u32,
            step_hit_rate: hit_rate,
            step_false_alarm_rate: false_alarm_rate,
            training_error: (positives.len() - hits + false_alarms) as f64
                / (positives.len() + negatives.len()) as f64,
            ..self
        }
    }
}
