//! Results: printed, drawn, and written to files that harm no input.

pub mod boxes;
mod claims;
pub mod listing;
pub mod plot;
pub mod sheet;

pub use claims::Claims;

use crate::{
    console,
    input::{has_extension, picture},
};
use anyhow::{Context, Result, ensure};
use haarboost::Format;
use std::{
    io::{self, Write},
    path::Path,
};

/// The format to save a model in under this name, unless the name promises what the file would not be.
pub fn model_format(path: &Path) -> Result<Format> {
    let misleads =
        has_extension(path, &["yml", "yaml", "gz", "vec"]) || has_extension(path, picture::EXTENSIONS);
    ensure!(
        !misleads,
        "cannot write a model as {}: end its name in .json, or in .xml for OpenCV",
        path.display()
    );
    Ok(Format::from_path(path))
}

/// Whoever read standard output has closed it, as `head` does. That is no failure.
#[derive(Debug, thiserror::Error)]
#[error("standard output was closed")]
pub struct ReaderLeft;

/// Writes results to standard output.
pub fn print(text: impl AsRef<[u8]>) -> Result<()> {
    let mut out = io::stdout();
    match console::without_bars(|| out.write_all(text.as_ref()).and_then(|()| out.flush())) {
        Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Err(ReaderLeft.into()),
        result => result.context("cannot write to standard output"),
    }
}

/// Prints names and values in two columns.
pub fn print_table(rows: &[(&str, String)]) -> Result<()> {
    let width = rows.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
    print(rows.iter().map(|(name, value)| format!("{name:width$}  {value}\n")).collect::<String>())
}

pub fn print_json(value: &impl serde::Serialize) -> Result<()> {
    print(serde_json::to_string_pretty(value)? + "\n")
}
