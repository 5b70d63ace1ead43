//! The validated, immutable cascade, and its file formats.

mod cascade;
mod face;
mod info;
pub mod json;
#[cfg(test)]
mod tests;
mod validate;
mod xml;

pub use cascade::{Cascade, HaarTest, LbpTest, OPENCV_MIN_CONTRAST, Stage, Stages};
pub use info::{FeatureKind, ModelInfo};
pub use validate::{MAX_NODES, MAX_STAGES, MAX_TREE_NODES, check_min_contrast};

use crate::{Error, Result, Size, file};
use std::{path::Path, sync::Arc};

/// A file format that a model can be saved in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Our own, which holds every model.
    Json,
    /// A cascade that OpenCV loads. It holds only models whose minimum contrast is 10.
    OpenCvXml,
}

impl Format {
    /// [`Format::OpenCvXml`] for a name that ends in `.xml`, in any case, and [`Format::Json`] for any other.
    pub fn from_path(path: impl AsRef<Path>) -> Self {
        match path.as_ref().extension() {
            Some(extension) if extension.eq_ignore_ascii_case("xml") => Self::OpenCvXml,
            _ => Self::Json,
        }
    }
}

/// A trained detector. It never changes, so threads may share it, and a clone is cheap.
#[derive(Clone, Debug, PartialEq)]
pub struct Model(Arc<Cascade>);

impl Model {
    /// The one way to make a model, so that every model is valid.
    pub(crate) fn new(mut cascade: Cascade) -> Result<Self> {
        validate::check(&cascade)?;
        // The first stage has no sum to continue.
        match &mut cascade.stages {
            Stages::Haar(stages) => stages[0].chained = false,
            Stages::Lbp(stages) => stages[0].chained = false,
        }
        Ok(Self(Arc::new(cascade)))
    }

    pub(crate) fn cascade(&self) -> &Cascade {
        &self.0
    }

    /// Reads a file as [`Model::from_bytes`] does.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        file::load(path.as_ref(), Self::from_bytes)
    }

    /// Reads our JSON, or an OpenCV cascade (Haar or LBP, in the new or the old XML), told apart by content.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let text = file::text(bytes)?;
        match text.trim_ascii_start().first() {
            Some(b'<') => Self::new(xml::read(text)?),
            Some(b'{') => json::read(text),
            _ => Err(Error::model(
                "this is not a model, which starts with `<` or `{`; pass an OpenCV cascade (.xml) or a model that \
                 haarboost saved (.json), with nothing before it",
            )),
        }
    }

    /// The content of a file in that format. Reading it back gives the same boxes.
    pub fn to_bytes(&self, format: Format) -> Result<Vec<u8>> {
        match format {
            Format::Json => json::write(&self.0),
            Format::OpenCvXml => xml::write(&self.0),
        }
    }

    /// Writes [`Model::to_bytes`] to a file, atomically.
    pub fn save(&self, path: impl AsRef<Path>, format: Format) -> Result<()> {
        file::write_file(path, &self.to_bytes(format)?)
    }

    /// The size that the model was trained at, and of the smallest object that it finds.
    pub fn window(&self) -> Size {
        self.0.window
    }

    /// A Haar model finds nothing where the standard deviation of the gray levels is not above this.
    pub fn min_contrast(&self) -> f32 {
        self.0.min_contrast
    }

    /// A copy with another minimum contrast, from 1 to 127. With 10 it can be saved for OpenCV.
    pub fn with_min_contrast(&self, min_contrast: f32) -> Result<Self> {
        check_min_contrast(min_contrast)?;
        Self::new(Cascade { min_contrast, ..self.0.try_clone()? })
    }

    /// The kind of feature that it tests.
    pub fn feature_kind(&self) -> FeatureKind {
        FeatureKind::of(&self.0)
    }

    /// The number of stages that a window must pass.
    pub fn stage_count(&self) -> usize {
        match &self.0.stages {
            Stages::Haar(stages) => stages.len(),
            Stages::Lbp(stages) => stages.len(),
        }
    }

    /// Counts its parts.
    pub fn info(&self) -> ModelInfo {
        ModelInfo::of(&self.0)
    }
}
