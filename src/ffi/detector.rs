//! The detector handle.

use super::{
    exclusive::claim,
    image::{frame, haarboost_image, haarboost_rect},
    model::haarboost_model,
    pointer::{free, optional, output, reference},
    status::{Failure, guard, haarboost_status},
};
use crate::{DetectOptions, Detection, Detector, Rect, Size};
use std::{
    mem::offset_of,
    sync::{Mutex, MutexGuard},
};

/// Finds a model's objects in images. It keeps its model alive, and owns its options, scratch memory and
/// results. It serves one call at a time, from any thread; an overlapping call gets HAARBOOST_ERROR_BUSY.
/// To detect on several threads at once, give each a detector of its own.
pub struct haarboost_detector {
    state: Mutex<State>,
}

struct State {
    detector: Detector,
    options: DetectOptions,
}

impl haarboost_detector {
    fn claim(&self) -> Result<MutexGuard<'_, State>, Failure> {
        let mut state = claim(self.state.try_lock())?;
        if self.state.is_poisoned() {
            // A panic may have left the scratch memory half written.
            state.detector.release_memory();
            self.state.clear_poison();
        }
        Ok(state)
    }

    /// Changes the options, unless that makes them invalid.
    fn change(&self, change: impl FnOnce(&mut DetectOptions)) -> Result<(), Failure> {
        let mut state = self.claim()?;
        let mut options = state.options;
        change(&mut options);
        options.validate()?;
        state.options = options;
        Ok(())
    }
}

/// An object that was found.
#[repr(C)]
pub struct haarboost_detection {
    /// Where it lies in the buffer.
    pub rect: haarboost_rect,
    /// How many accepted windows were merged into it: OpenCV's numDetections.
    pub neighbors: u32,
    /// The evidence for it. Higher is surer; compare scores only between detections of the same model.
    pub score: f32,
    /// The highest last-stage sum among those windows: OpenCV's levelWeights.
    pub level_weight: f64,
}

// Results are handed over where they lie.
const _: () = assert!(
    size_of::<haarboost_detection>() == size_of::<Detection>()
        && offset_of!(haarboost_detection, neighbors) == offset_of!(Detection, neighbors)
        && offset_of!(haarboost_detection, score) == offset_of!(Detection, score)
        && offset_of!(haarboost_detection, level_weight) == offset_of!(Detection, level_weight)
);

/// A detector with OpenCV's default options, which the _set_ calls change. A refused value changes nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn haarboost_detector_new(
    model: *const haarboost_model,
    detector: *mut *mut haarboost_detector,
) -> haarboost_status {
    guard(|| {
        let (model, detector) = unsafe { (reference(model, "model")?, output(detector, "detector")?) };
        let state = State { detector: Detector::new(&model.inner), options: DetectOptions::default() };
        detector.give(haarboost_detector { state: Mutex::new(state) });
        Ok(())
    })
}

/// Finds the objects in an image. The `count` results belong to the detector, and are valid until the next
/// call on it. They and their order are the same on any CPU and thread count. An image that is smaller than
/// the model's window has none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn haarboost_detector_detect(
    detector: *mut haarboost_detector,
    image: *const haarboost_image,
    detections: *mut *const haarboost_detection,
    count: *mut usize,
) -> haarboost_status {
    guard(|| {
        let (handle, frame) = unsafe { (reference(detector, "detector")?, frame(image)?) };
        let (detections, count) = unsafe { (output(detections, "detections")?, output(count, "count")?) };
        let State { detector, options } = &mut *handle.claim()?;
        let found = detector.detect(&frame, options)?;
        detections.set(found.as_ptr().cast());
        count.set(found.len());
        Ok(())
    })
}

/// Judges one crop, resized to the model's window. The margin is the sum of the last stage reached less that
/// stage's threshold: the model accepts the crop when it is 0 or more. It is -INFINITY for a crop that is too
/// flat to judge. The detector's options play no part.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn haarboost_detector_score(
    detector: *mut haarboost_detector,
    image: *const haarboost_image,
    margin: *mut f64,
) -> haarboost_status {
    guard(|| {
        let (handle, frame) = unsafe { (reference(detector, "detector")?, frame(image)?) };
        let margin = unsafe { output(margin, "margin") }?;
        margin.set(handle.claim()?.detector.score(&frame)?.unwrap_or(f64::NEG_INFINITY));
        Ok(())
    })
}

/// The ratio of each size searched to the one before; above 1. Larger is faster and finds less. Default 1.1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn haarboost_detector_set_scale_factor(
    detector: *mut haarboost_detector,
    factor: f64,
) -> haarboost_status {
    unsafe { set(detector, |options| options.scale_factor = factor) }
}

/// Keeps an object only if more than this many windows agree on it. 0 returns every accepted window,
/// ungrouped. Default 3.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn haarboost_detector_set_min_neighbors(
    detector: *mut haarboost_detector,
    neighbors: u32,
) -> haarboost_status {
    unsafe { set(detector, |options| options.min_neighbors = neighbors) }
}

/// The smallest object to look for, measured in the upright picture. Default 0 by 0. As in OpenCV, if no
/// size searched lies between this and the largest, the one nearest to this is searched.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn haarboost_detector_set_min_size(
    detector: *mut haarboost_detector,
    width: u32,
    height: u32,
) -> haarboost_status {
    unsafe { set(detector, |options| options.min_size = Size::new(width, height)) }
}

/// The largest object to look for, measured in the upright picture. No limit if either is 0, the default.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn haarboost_detector_set_max_size(
    detector: *mut haarboost_detector,
    width: u32,
    height: u32,
) -> haarboost_status {
    unsafe { set(detector, |options| options.max_size = Size::new(width, height)) }
}

/// Searches only the part of each image inside this rectangle. Results stay in the whole buffer's columns and
/// rows. NULL, the default, searches everything.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn haarboost_detector_set_region(
    detector: *mut haarboost_detector,
    region: *const haarboost_rect,
) -> haarboost_status {
    guard(|| {
        let region = unsafe { optional(region, "region") }?.map(Rect::from);
        unsafe { reference(detector, "detector") }?.change(|options| options.region = region)
    })
}

/// How many threads search, the caller's included, so 1 starts none. 0, the default, means one for each core.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn haarboost_detector_set_threads(
    detector: *mut haarboost_detector,
    threads: u32,
) -> haarboost_status {
    unsafe { set(detector, |options| options.threads = threads as usize) }
}

/// If not 0, equalises the histogram first, as cv::equalizeHist does. Your pixels stay as they are. Default 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn haarboost_detector_set_equalize(
    detector: *mut haarboost_detector,
    enabled: i32,
) -> haarboost_status {
    unsafe { set(detector, |options| options.equalize = enabled != 0) }
}

/// If not 0, returns only the largest object, searching from large to small and stopping early. Default 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn haarboost_detector_set_largest_only(
    detector: *mut haarboost_detector,
    enabled: i32,
) -> haarboost_status {
    unsafe { set(detector, |options| options.largest_only = enabled != 0) }
}

/// Video mode: each call searches near the previous frame's objects, and the full search is spread over this
/// many frames, within which a new object is found. 0, the default, or 1 searches each frame in full.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn haarboost_detector_set_video_period(
    detector: *mut haarboost_detector,
    frames: u32,
) -> haarboost_status {
    unsafe { set(detector, |options| options.video_period = frames) }
}

/// Forgets the frames that video mode has seen, as after a cut or a change of camera. The options stay.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn haarboost_detector_reset(detector: *mut haarboost_detector) -> haarboost_status {
    guard(|| {
        unsafe { reference(detector, "detector") }?.claim()?.detector.reset();
        Ok(())
    })
}

/// Gives back the scratch memory, which has grown to fit the largest image so far, and the hold on worker
/// threads. It also resets video mode. The options stay.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn haarboost_detector_release_memory(
    detector: *mut haarboost_detector,
) -> haarboost_status {
    guard(|| {
        unsafe { reference(detector, "detector") }?.claim()?.detector.release_memory();
        Ok(())
    })
}

/// Frees the detector and its results.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn haarboost_detector_free(detector: *mut haarboost_detector) {
    unsafe { free(detector) }
}

unsafe fn set(
    detector: *mut haarboost_detector,
    change: impl FnOnce(&mut DetectOptions),
) -> haarboost_status {
    guard(|| unsafe { reference(detector, "detector") }?.change(change))
}
