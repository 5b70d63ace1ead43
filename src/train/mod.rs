//! Trains detectors: samples, augmentation, feature search, mining and stages.
//!
//! A [`Trainer`] adds one stage a step. It draws `crops` (varied by `augment`) and `negatives` (mined
//! from `patch`es of the backgrounds) that pass the stages so far, and `cascade` boosts trees on them with the
//! `sampled` or the `exhaustive` search. Every random choice is keyed by the seed and by what it is for, so
//! neither threads nor a resumed checkpoint change the model.

mod augment;
mod cancel;
mod cascade;
mod checkpoint;
mod crops;
mod dataset;
mod exhaustive;
mod integrals;
mod job;
mod negatives;
mod options;
mod patch;
mod progress;
mod random;
mod sample;
mod sampled;
mod search;
mod single;
#[cfg(test)]
mod tests;
mod trainer;

pub use cancel::Canceller;
pub use dataset::Dataset;
pub use options::{SearchKind, TrainOptions};
pub use progress::{Progress, StopReason};
pub use trainer::Trainer;
