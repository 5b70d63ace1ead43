//! Judging detections against marked objects: matching boxes, then precision and recall.

mod curve;
mod matching;

pub use curve::{Evaluation, OperatingPoint};
pub use matching::Matches;
