//! The `haar` command, run as its users run it, on generated files.
#![cfg(feature = "cli")]

mod detect;
mod eval;
mod models;
mod opencv;
mod resume;
mod support;
mod train;
