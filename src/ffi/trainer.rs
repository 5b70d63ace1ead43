//! The trainer handle.

use super::{
    bytes::haarboost_bytes,
    dataset::haarboost_dataset,
    exclusive::claim,
    model::haarboost_model,
    pointer::{free, json_options, output, reference, text},
    status::{Failure, guard, haarboost_status},
};
use crate::{Canceller, Dataset, Progress, Result, StopReason, TrainOptions, Trainer};
use std::{
    ffi::c_char,
    sync::{Mutex, MutexGuard},
};

/// One training run, which advances only when you call it. It keeps the images that its dataset had when it was
/// made. It serves one call at a time, from any thread; an overlapping call gets HAARBOOST_ERROR_BUSY, except
/// for haarboost_trainer_cancel(). A step that fails loses no finished step, and may be tried again.
pub struct haarboost_trainer {
    inner: Mutex<Trainer>,
    canceller: Canceller,
}

/// HAARBOOST_STOP_NONE, or why training has ended. Later versions may add reasons.
pub type haarboost_stop_reason = u32;

/// Training can go on.
pub const HAARBOOST_STOP_NONE: haarboost_stop_reason = 0;
/// All the stages or rounds that the options allow are done.
pub const HAARBOOST_STOP_STEP_LIMIT: haarboost_stop_reason = 1;
/// The false-alarm rate or training error that the options ask for is reached.
pub const HAARBOOST_STOP_TARGET_REACHED: haarboost_stop_reason = 2;
/// The model makes too few mistakes on the backgrounds to learn from. More of them would improve it.
pub const HAARBOOST_STOP_NEGATIVES_RAN_OUT: haarboost_stop_reason = 3;
/// Another step did not tell the remaining negatives from the positives.
pub const HAARBOOST_STOP_NO_PROGRESS: haarboost_stop_reason = 4;

/// How far training has come.
#[repr(C)]
pub struct haarboost_progress {
    /// Finished steps: the stages of a cascade, or the rounds of one strong classifier.
    pub steps: u32,
    /// The most steps that the options allow.
    pub step_limit: u32,
    /// Trees in the model so far.
    pub trees: u32,
    /// Not 0 once training has ended.
    pub stop: haarboost_stop_reason,
    /// The share of positives that the model so far accepts.
    pub hit_rate: f64,
    /// The share of background windows that it accepts.
    pub false_alarm_rate: f64,
    /// The share of the latest step's samples that it gets wrong.
    pub training_error: f64,
}

/// Prepares to train. `options` is a JSON object such as {"stages": 12} (docs/training.md), or NULL for the
/// defaults. An unknown key is an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn haarboost_trainer_new(
    dataset: *const haarboost_dataset,
    options: *const c_char,
    trainer: *mut *mut haarboost_trainer,
) -> haarboost_status {
    unsafe { start(dataset, options, trainer, Trainer::new) }
}

/// Goes on from a checkpoint file, to the model that an unbroken run gives. Other images or options than the
/// checkpoint's are refused, but the threads and the number of stages or rounds may change.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn haarboost_trainer_resume(
    dataset: *const haarboost_dataset,
    options: *const c_char,
    path: *const c_char,
    trainer: *mut *mut haarboost_trainer,
) -> haarboost_status {
    unsafe {
        start(dataset, options, trainer, |dataset, options| {
            Trainer::resume(dataset, options, text(path, "path")?)
        })
    }
}

/// Trains to the end, and gives you the model.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn haarboost_trainer_run(
    trainer: *mut haarboost_trainer,
    model: *mut *mut haarboost_model,
) -> haarboost_status {
    guard(|| {
        let (mut trainer, model) = unsafe { (claimed(trainer)?, output(model, "model")?) };
        model.give(haarboost_model { inner: trainer.run()? });
        Ok(())
    })
}

/// Trains one step. Call it until `progress->stop` is not 0; after that it does nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn haarboost_trainer_step(
    trainer: *mut haarboost_trainer,
    progress: *mut haarboost_progress,
) -> haarboost_status {
    guard(|| {
        let (mut trainer, progress) = unsafe { (claimed(trainer)?, output(progress, "progress")?) };
        progress.set(trainer.step()?.into());
        Ok(())
    })
}

/// Makes the running _step or _run call, or else the next one, return HAARBOOST_ERROR_CANCELLED within about a
/// second. Later calls go on training. Any thread may call this at any time, until the trainer is freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn haarboost_trainer_cancel(trainer: *mut haarboost_trainer) -> haarboost_status {
    guard(|| {
        unsafe { reference(trainer, "trainer") }?.canceller.cancel();
        Ok(())
    })
}

/// The progress so far, without taking a step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn haarboost_trainer_get_progress(
    trainer: *const haarboost_trainer,
    progress: *mut haarboost_progress,
) -> haarboost_status {
    guard(|| {
        let (trainer, progress) = unsafe { (claimed(trainer)?, output(progress, "progress")?) };
        progress.set(trainer.progress().into());
        Ok(())
    })
}

/// The progress in full, with the latest step's own counts and rates, as a JSON object. Later versions may add keys.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn haarboost_trainer_describe(
    trainer: *const haarboost_trainer,
    json: *mut *mut haarboost_bytes,
) -> haarboost_status {
    guard(|| {
        let (trainer, json) = unsafe { (claimed(trainer)?, output(json, "json")?) };
        json.give(haarboost_bytes::json(&trainer.progress())?);
        Ok(())
    })
}

/// Gives you a model of the finished steps. Before the first it fails with HAARBOOST_ERROR_TRAINING.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn haarboost_trainer_make_model(
    trainer: *const haarboost_trainer,
    model: *mut *mut haarboost_model,
) -> haarboost_status {
    guard(|| {
        let (trainer, model) = unsafe { (claimed(trainer)?, output(model, "model")?) };
        model.give(haarboost_model { inner: trainer.model()? });
        Ok(())
    })
}

/// Saves the finished steps for haarboost_trainer_resume(). The file is replaced in one step, so a failure leaves
/// the old one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn haarboost_trainer_save_checkpoint(
    trainer: *const haarboost_trainer,
    path: *const c_char,
) -> haarboost_status {
    guard(|| {
        let (trainer, path) = unsafe { (claimed(trainer)?, text(path, "path")?) };
        Ok(trainer.save_checkpoint(path)?)
    })
}

/// Frees the trainer. To end a run on another thread, cancel it and wait for that call to return first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn haarboost_trainer_free(trainer: *mut haarboost_trainer) {
    unsafe { free(trainer) }
}

unsafe fn claimed<'a>(trainer: *const haarboost_trainer) -> Result<MutexGuard<'a, Trainer>, Failure> {
    claim(unsafe { reference(trainer, "trainer") }?.inner.try_lock())
}

unsafe fn start(
    dataset: *const haarboost_dataset,
    options: *const c_char,
    trainer: *mut *mut haarboost_trainer,
    how: impl FnOnce(&Dataset, &TrainOptions) -> Result<Trainer>,
) -> haarboost_status {
    guard(|| {
        let (dataset, options, trainer) =
            unsafe { (reference(dataset, "dataset")?, json_options(options)?, output(trainer, "trainer")?) };
        let inner = how(&*claim(dataset.inner.try_read())?, &TrainOptions::from_json(options)?)?;
        trainer.give(haarboost_trainer { canceller: inner.canceller(), inner: Mutex::new(inner) });
        Ok(())
    })
}

impl From<Progress> for haarboost_progress {
    fn from(progress: Progress) -> Self {
        let Progress { steps, step_limit, trees, hit_rate, false_alarm_rate, training_error, .. } = progress;
        let stop = match progress.stop {
            None => HAARBOOST_STOP_NONE,
            Some(StopReason::StepLimit) => HAARBOOST_STOP_STEP_LIMIT,
            Some(StopReason::TargetReached) => HAARBOOST_STOP_TARGET_REACHED,
            Some(StopReason::NegativesRanOut) => HAARBOOST_STOP_NEGATIVES_RAN_OUT,
            Some(StopReason::NoProgress) => HAARBOOST_STOP_NO_PROGRESS,
        };
        Self { steps, step_limit, trees, stop, hit_rate, false_alarm_rate, training_error }
    }
}
