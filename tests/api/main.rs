//! The public Rust API, as its users call it.

mod algorithms;
mod classifier;
mod frozen;
