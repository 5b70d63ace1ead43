#![doc = include_str!("../docs/rust.md")]

mod boost;
mod detect;
mod error;
mod eval;
mod feature;
mod ffi;
mod file;
mod geometry;
mod image;
mod memory;
mod model;
mod pool;
mod simd;
mod train;

pub use boost::{BoostOptions, Boosting, Classifier, Learner, StartWeights, Thresholds};
pub use detect::{DetectOptions, Detection, Detector};
pub use error::{Error, ErrorKind, Result};
pub use eval::{Evaluation, Matches, OperatingPoint};
pub use feature::FeatureSet;
pub use file::write_file;
pub use geometry::{Rect, Size};
pub use image::{Frame, GrayImage, Orientation, PixelFormat};
pub use model::{FeatureKind, Format, Model, ModelInfo, OPENCV_MIN_CONTRAST};
pub use train::{Canceller, Dataset, Progress, SearchKind, StopReason, TrainOptions, Trainer};
