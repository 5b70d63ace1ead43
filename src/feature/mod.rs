//! Haar and LBP features: their geometry, and their exact values on a window.

mod haar;
mod lbp;
mod set;

pub use haar::{Haar, WeightedRect, has_contrast, inner_rect, inverse_norm};
pub use lbp::Lbp;
pub use set::{FeatureSet, Shape};
