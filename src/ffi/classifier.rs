//! The handle for boosting on a plain feature matrix.

use super::{
    bytes::haarboost_bytes,
    pointer::{free, json_options, output, output_slice, reference, slice, text},
    status::{guard, haarboost_status},
};
use crate::{BoostOptions, Classifier, Error, Result};
use ndarray::ArrayView2;
use std::ffi::c_char;

/// Boosted trees over your own features, with no images involved. It never changes, so any number of threads
/// may share it.
pub struct haarboost_classifier {
    inner: Classifier,
}

/// Trains on `rows` samples of `columns` features each, stored row after row. There are `rows` labels: 1 for
/// positive, and 0 or -1 for negative. `options` is a JSON object (docs/algorithms.md), or NULL for the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn haarboost_classifier_train(
    samples: *const f64,
    rows: usize,
    columns: usize,
    labels: *const i32,
    options: *const c_char,
    classifier: *mut *mut haarboost_classifier,
) -> haarboost_status {
    guard(|| {
        let (samples, labels) = unsafe { (matrix(samples, rows, columns)?, slice(labels, rows, "labels")?) };
        let (options, classifier) = unsafe { (json_options(options)?, output(classifier, "classifier")?) };
        let inner = Classifier::train(samples, labels, &BoostOptions::from_json(options)?)?;
        classifier.give(haarboost_classifier { inner });
        Ok(())
    })
}

/// Loads a file that haarboost_classifier_save() wrote.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn haarboost_classifier_load(
    path: *const c_char,
    classifier: *mut *mut haarboost_classifier,
) -> haarboost_status {
    guard(|| {
        let (path, classifier) = unsafe { (text(path, "path")?, output(classifier, "classifier")?) };
        classifier.give(haarboost_classifier { inner: Classifier::load(path)? });
        Ok(())
    })
}

/// Loads a classifier from the contents of such a file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn haarboost_classifier_load_bytes(
    data: *const u8,
    length: usize,
    classifier: *mut *mut haarboost_classifier,
) -> haarboost_status {
    guard(|| {
        let (data, classifier) = unsafe { (slice(data, length, "data")?, output(classifier, "classifier")?) };
        classifier.give(haarboost_classifier { inner: Classifier::from_bytes(data)? });
        Ok(())
    })
}

/// Saves the classifier as JSON. The file is replaced in one step, so a failure leaves the old one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn haarboost_classifier_save(
    classifier: *const haarboost_classifier,
    path: *const c_char,
) -> haarboost_status {
    guard(|| {
        let (classifier, path) = unsafe { (reference(classifier, "classifier")?, text(path, "path")?) };
        Ok(classifier.inner.save(path)?)
    })
}

/// Saves the classifier to memory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn haarboost_classifier_save_bytes(
    classifier: *const haarboost_classifier,
    bytes: *mut *mut haarboost_bytes,
) -> haarboost_status {
    guard(|| {
        let (classifier, bytes) = unsafe { (reference(classifier, "classifier")?, output(bytes, "bytes")?) };
        bytes.give(haarboost_bytes::new(classifier.inner.to_bytes()?)?);
        Ok(())
    })
}

/// Writes one margin for each of the `rows` samples. The prediction is positive where the margin is 0 or more.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn haarboost_classifier_predict(
    classifier: *const haarboost_classifier,
    samples: *const f64,
    rows: usize,
    columns: usize,
    margins: *mut f64,
) -> haarboost_status {
    guard(|| {
        let classifier = unsafe { reference(classifier, "classifier") }?;
        let (samples, margins) =
            unsafe { (matrix(samples, rows, columns)?, output_slice(margins, rows, "margins")?) };
        margins.copy_from(&classifier.inner.margins(samples)?);
        Ok(())
    })
}

/// The number of columns that it was trained on, and needs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn haarboost_classifier_get_feature_count(
    classifier: *const haarboost_classifier,
    count: *mut usize,
) -> haarboost_status {
    guard(|| {
        let (classifier, count) = unsafe { (reference(classifier, "classifier")?, output(count, "count")?) };
        count.set(classifier.inner.feature_count());
        Ok(())
    })
}

/// The training error after each of its `rounds` rounds. The array belongs to the classifier.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn haarboost_classifier_get_training_errors(
    classifier: *const haarboost_classifier,
    errors: *mut *const f64,
    rounds: *mut usize,
) -> haarboost_status {
    guard(|| {
        let each_round = unsafe { reference(classifier, "classifier") }?.inner.training_errors();
        let (errors, rounds) = unsafe { (output(errors, "errors")?, output(rounds, "rounds")?) };
        errors.set(each_round.as_ptr());
        rounds.set(each_round.len());
        Ok(())
    })
}

/// Frees the classifier.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn haarboost_classifier_free(classifier: *mut haarboost_classifier) {
    unsafe { free(classifier) }
}

unsafe fn matrix<'a>(samples: *const f64, rows: usize, columns: usize) -> Result<ArrayView2<'a, f64>> {
    let too_large = || Error::argument(format_args!("samples cannot have {rows} rows of {columns} columns"));
    let values = unsafe { slice(samples, rows.checked_mul(columns).ok_or_else(too_large)?, "samples") }?;
    ArrayView2::from_shape((rows, columns), values).map_err(|_| too_large())
}
