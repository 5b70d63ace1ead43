//! `haar convert`.

use crate::output::{self, Claims};
use anyhow::{Result, anyhow};
use haarboost::{ErrorKind, Model, OPENCV_MIN_CONTRAST};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// A model in our JSON or OpenCV's XML
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// The file to write: .json, or .xml for OpenCV
    #[arg(value_name = "OUT")]
    output: PathBuf,
    /// Change the model's minimum contrast; OpenCV's XML holds only 10
    #[arg(long, value_name = "F")]
    min_contrast: Option<f32>,
}

pub fn run(args: &Args) -> Result<()> {
    let format = output::model_format(&args.output)?;
    let mut model = Model::load(&args.input)?;
    if let Some(min_contrast) = args.min_contrast {
        model = model.with_min_contrast(min_contrast)?;
    }
    Claims::new([&args.input]).claim(&args.output)?;
    model.save(&args.output, format).map_err(|cause| match cause.kind() {
        ErrorKind::Unsupported if model.min_contrast() != OPENCV_MIN_CONTRAST => {
            anyhow!("{cause} (--min-contrast {OPENCV_MIN_CONTRAST})")
        }
        _ => cause.into(),
    })
}
