//! What the training commands share: reading examples, and a run that loses no finished stage.

mod budget;
pub mod distort;
mod examples;
pub mod options;
mod reader;
mod run;

pub use examples::Examples;
pub use run::{Interrupted, Job};
