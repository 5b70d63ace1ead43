//! The dataset handle.

use super::{
    exclusive::claim,
    image::{frame, haarboost_image, haarboost_rect},
    pointer::{free, output, reference, slice},
    status::{guard, haarboost_status},
};
use crate::{Dataset, Frame, Rect, Result, Size, memory};
use std::sync::RwLock;

/// The images to train on. It copies what it is given, and a failed call adds nothing. Any number of threads
/// may make trainers from it at once, but a call that overlaps an _add_ call gets HAARBOOST_ERROR_BUSY.
pub struct haarboost_dataset {
    pub(super) inner: RwLock<Dataset>,
}

/// An empty dataset for a model whose window is `width` by `height`, such as 24 by 24.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn haarboost_dataset_new(
    width: u32,
    height: u32,
    dataset: *mut *mut haarboost_dataset,
) -> haarboost_status {
    guard(|| {
        let dataset = unsafe { output(dataset, "dataset") }?;
        dataset.give(haarboost_dataset { inner: RwLock::new(Dataset::new(Size::new(width, height))?) });
        Ok(())
    })
}

/// Adds a crop of the object. It may have any size, and is resized to the window.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn haarboost_dataset_add_positive(
    dataset: *mut haarboost_dataset,
    image: *const haarboost_image,
) -> haarboost_status {
    unsafe { add(dataset, image, Dataset::add_positive) }
}

/// Adds a crop that is not the object. It may have any size, and is resized to the window.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn haarboost_dataset_add_negative(
    dataset: *mut haarboost_dataset,
    image: *const haarboost_image,
) -> haarboost_status {
    unsafe { add(dataset, image, Dataset::add_negative) }
}

/// Adds a whole picture without the object, no smaller than the window. Training searches it for mistakes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn haarboost_dataset_add_background(
    dataset: *mut haarboost_dataset,
    image: *const haarboost_image,
) -> haarboost_status {
    unsafe { add(dataset, image, Dataset::add_background) }
}

/// Adds a picture with a box on every object in it. The boxes become positives, and the rest background.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn haarboost_dataset_add_scene(
    dataset: *mut haarboost_dataset,
    image: *const haarboost_image,
    boxes: *const haarboost_rect,
    count: usize,
) -> haarboost_status {
    unsafe { add(dataset, image, |dataset, frame| dataset.add_scene(frame, &rects(boxes, count)?)) }
}

/// Adds only the boxes of a picture, as positives: for a picture in which some objects have no box.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn haarboost_dataset_add_objects(
    dataset: *mut haarboost_dataset,
    image: *const haarboost_image,
    boxes: *const haarboost_rect,
    count: usize,
) -> haarboost_status {
    unsafe { add(dataset, image, |dataset, frame| dataset.add_objects(frame, &rects(boxes, count)?)) }
}

/// How much it holds. A scene counts as a background, and each of its boxes as a positive.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn haarboost_dataset_get_counts(
    dataset: *const haarboost_dataset,
    positives: *mut usize,
    negatives: *mut usize,
    backgrounds: *mut usize,
) -> haarboost_status {
    guard(|| {
        let dataset = claim(unsafe { reference(dataset, "dataset") }?.inner.try_read())?;
        let (positives, negatives, backgrounds) = unsafe {
            (
                output(positives, "positives")?,
                output(negatives, "negatives")?,
                output(backgrounds, "backgrounds")?,
            )
        };
        positives.set(dataset.positives());
        negatives.set(dataset.negatives());
        backgrounds.set(dataset.backgrounds());
        Ok(())
    })
}

/// Frees the handle. Trainers made from it go on working.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn haarboost_dataset_free(dataset: *mut haarboost_dataset) {
    unsafe { free(dataset) }
}

unsafe fn add(
    dataset: *mut haarboost_dataset,
    image: *const haarboost_image,
    how: impl FnOnce(&mut Dataset, &Frame) -> Result<()>,
) -> haarboost_status {
    guard(|| {
        let (dataset, frame) = unsafe { (reference(dataset, "dataset")?, frame(image)?) };
        Ok(how(&mut *claim(dataset.inner.try_write())?, &frame)?)
    })
}

unsafe fn rects(boxes: *const haarboost_rect, count: usize) -> Result<Vec<Rect>> {
    memory::collect(unsafe { slice(boxes, count, "boxes") }?.iter().map(Rect::from))
}
