//! The model handle.

use super::{
    bytes::haarboost_bytes,
    pointer::{free, output, reference, slice, text},
    status::{guard, haarboost_status},
};
use crate::{Error, FeatureKind, Format, Model, Result};
use std::ffi::c_char;

/// A trained cascade. It never changes, so any number of threads and detectors may share it.
pub struct haarboost_model {
    pub(super) inner: Model,
}

/// One of the HAARBOOST_FORMAT_ values: how a model is saved.
pub type haarboost_model_format = u32;

/// OpenCV XML for a path that ends in ".xml", JSON for any other. Only for saving to a file.
pub const HAARBOOST_FORMAT_FROM_PATH: haarboost_model_format = 0;
/// The library's own format, which holds every model as it is.
pub const HAARBOOST_FORMAT_JSON: haarboost_model_format = 1;
/// A cascade that OpenCV loads. A model whose minimum contrast is not OpenCV's 10 is refused, because its
/// results would change: accept that with haarboost_model_with_min_contrast().
pub const HAARBOOST_FORMAT_OPENCV_XML: haarboost_model_format = 2;

/// One of the HAARBOOST_FEATURE_ values: what a model's trees measure.
pub type haarboost_feature_kind = u32;

/// Haar features, upright or tilted.
pub const HAARBOOST_FEATURE_HAAR: haarboost_feature_kind = 0;
/// Local binary patterns.
pub const HAARBOOST_FEATURE_LBP: haarboost_feature_kind = 1;

/// Loads a model file: our JSON, or an OpenCV cascade in the new or the old XML, told apart by content.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn haarboost_model_load(
    path: *const c_char,
    model: *mut *mut haarboost_model,
) -> haarboost_status {
    guard(|| {
        let (path, model) = unsafe { (text(path, "path")?, output(model, "model")?) };
        model.give(haarboost_model { inner: Model::load(path)? });
        Ok(())
    })
}

/// Loads a model from the contents of such a file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn haarboost_model_load_bytes(
    data: *const u8,
    length: usize,
    model: *mut *mut haarboost_model,
) -> haarboost_status {
    guard(|| {
        let (data, model) = unsafe { (slice(data, length, "data")?, output(model, "model")?) };
        model.give(haarboost_model { inner: Model::from_bytes(data)? });
        Ok(())
    })
}

/// Loads the built-in model of frontal faces.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn haarboost_model_load_face(model: *mut *mut haarboost_model) -> haarboost_status {
    guard(|| {
        unsafe { output(model, "model") }?.give(haarboost_model { inner: Model::face()? });
        Ok(())
    })
}

/// Saves the model. The file is replaced in one step, so a failure leaves the old one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn haarboost_model_save(
    model: *const haarboost_model,
    path: *const c_char,
    format: haarboost_model_format,
) -> haarboost_status {
    guard(|| {
        let (model, path) = unsafe { (reference(model, "model")?, text(path, "path")?) };
        let format = match format {
            HAARBOOST_FORMAT_FROM_PATH => Format::from_path(path),
            _ => named_format(format)?,
        };
        Ok(model.inner.save(path, format)?)
    })
}

/// Saves the model to memory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn haarboost_model_save_bytes(
    model: *const haarboost_model,
    format: haarboost_model_format,
    bytes: *mut *mut haarboost_bytes,
) -> haarboost_status {
    guard(|| {
        let (model, bytes) = unsafe { (reference(model, "model")?, output(bytes, "bytes")?) };
        bytes.give(haarboost_bytes::new(model.inner.to_bytes(named_format(format)?)?)?);
        Ok(())
    })
}

/// The size that the model was trained at, which is that of the smallest object that it finds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn haarboost_model_get_window(
    model: *const haarboost_model,
    width: *mut u32,
    height: *mut u32,
) -> haarboost_status {
    guard(|| {
        let window = unsafe { reference(model, "model") }?.inner.window();
        let (width, height) = unsafe { (output(width, "width")?, output(height, "height")?) };
        width.set(window.width);
        height.set(window.height);
        Ok(())
    })
}

/// The number of stages that a window must pass.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn haarboost_model_get_stage_count(
    model: *const haarboost_model,
    count: *mut u32,
) -> haarboost_status {
    guard(|| {
        let (model, count) = unsafe { (reference(model, "model")?, output(count, "count")?) };
        count.set(model.inner.stage_count() as u32);
        Ok(())
    })
}

/// Whether the model is Haar or LBP.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn haarboost_model_get_feature_kind(
    model: *const haarboost_model,
    feature_kind: *mut haarboost_feature_kind,
) -> haarboost_status {
    guard(|| {
        let model = unsafe { reference(model, "model") }?;
        unsafe { output(feature_kind, "feature_kind") }?.set(match model.inner.feature_kind() {
            FeatureKind::Haar => HAARBOOST_FEATURE_HAAR,
            FeatureKind::Lbp => HAARBOOST_FEATURE_LBP,
        });
        Ok(())
    })
}

/// The standard deviation, in gray levels, at or below which a Haar model rejects a window as too flat.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn haarboost_model_get_min_contrast(
    model: *const haarboost_model,
    contrast: *mut f32,
) -> haarboost_status {
    guard(|| {
        let (model, contrast) = unsafe { (reference(model, "model")?, output(contrast, "contrast")?) };
        contrast.set(model.inner.min_contrast());
        Ok(())
    })
}

/// A new model that differs only in its minimum contrast.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn haarboost_model_with_min_contrast(
    model: *const haarboost_model,
    contrast: f32,
    copy: *mut *mut haarboost_model,
) -> haarboost_status {
    guard(|| {
        let (model, copy) = unsafe { (reference(model, "model")?, output(copy, "copy")?) };
        copy.give(haarboost_model { inner: model.inner.with_min_contrast(contrast)? });
        Ok(())
    })
}

/// What `haar info` shows, as a JSON object. Later versions may add keys.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn haarboost_model_describe(
    model: *const haarboost_model,
    json: *mut *mut haarboost_bytes,
) -> haarboost_status {
    guard(|| {
        let (model, json) = unsafe { (reference(model, "model")?, output(json, "json")?) };
        json.give(haarboost_bytes::json(&model.inner.info())?);
        Ok(())
    })
}

/// Frees the handle. Detectors made from it go on working.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn haarboost_model_free(model: *mut haarboost_model) {
    unsafe { free(model) }
}

fn named_format(value: haarboost_model_format) -> Result<Format> {
    match value {
        HAARBOOST_FORMAT_JSON => Ok(Format::Json),
        HAARBOOST_FORMAT_OPENCV_XML => Ok(Format::OpenCvXml),
        _ => Err(Error::argument(format_args!(
            "format is {value}, which is neither HAARBOOST_FORMAT_JSON nor HAARBOOST_FORMAT_OPENCV_XML"
        ))),
    }
}
