//! The built-in model of frontal faces, which `benches/training/face-model` trains.

use super::Model;
use crate::{Error, Result, memory};
use miniz_oxide::inflate::decompress_slice_iter_to_slice;
use once_cell::race::OnceBox;

/// As `gzip -n` writes it: ten bytes of header, the deflated JSON, its checksum and its length.
const FILE: &[u8] = include_bytes!("face.json.gz");
const DEFLATED: &[u8] = FILE.split_at(10).1;
const LENGTH: u32 = u32::from_le_bytes(*FILE.last_chunk().unwrap());

impl Model {
    /// The built-in model of upright, frontal faces of 20×20 pixels and more. It is parsed on first use.
    pub fn face() -> Result<Self> {
        // It has no lock, which a forked child could inherit while it is held.
        static FACE: OnceBox<Model> = OnceBox::new();
        FACE.get_or_try_init(|| parse().map(Box::new)).cloned()
    }
}

fn parse() -> Result<Model> {
    let mut json = memory::filled(0, LENGTH as usize)?;
    decompress_slice_iter_to_slice(&mut json, std::iter::once(DEFLATED), false, true)
        .map_err(|cause| Error::model(format_args!("the built-in model is damaged: {cause:?}")))?;
    Model::from_bytes(&json)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Format, Size};

    #[test]
    fn the_face_model_is_small_and_can_be_saved_for_opencv() {
        let model = Model::face().unwrap();
        assert_eq!(model.window(), Size::new(20, 20));
        assert!(model.to_bytes(Format::Json).unwrap().len() < 400_000);
        model.to_bytes(Format::OpenCvXml).unwrap();
    }
}
