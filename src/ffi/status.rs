//! How errors and panics become a status and a message.

use crate::{Error, ErrorKind, pool};
use std::{
    any::Any,
    cell::{Cell, RefCell},
    ffi::c_char,
    fmt,
    io::Write,
    panic::{self, AssertUnwindSafe},
    sync::atomic::{AtomicBool, Ordering},
};

/// HAARBOOST_OK, or one of the HAARBOOST_ERROR_ values.
pub type haarboost_status = i32;

/// The call succeeded.
pub const HAARBOOST_OK: haarboost_status = 0;
/// An argument or option is null, out of range, or past a documented limit.
pub const HAARBOOST_ERROR_INVALID_ARGUMENT: haarboost_status = 1;
/// A model or checkpoint is damaged, or is not one.
pub const HAARBOOST_ERROR_INVALID_MODEL: haarboost_status = 2;
/// The input is valid, but asks for something that the library does not do.
pub const HAARBOOST_ERROR_UNSUPPORTED: haarboost_status = 3;
/// A file could not be read or written.
pub const HAARBOOST_ERROR_IO: haarboost_status = 4;
/// Memory or threads ran out. The handle stays usable.
pub const HAARBOOST_ERROR_OUT_OF_MEMORY: haarboost_status = 5;
/// Another thread is inside a call on this handle. Nothing was done.
pub const HAARBOOST_ERROR_BUSY: haarboost_status = 6;
/// haarboost_trainer_cancel() stopped the call.
pub const HAARBOOST_ERROR_CANCELLED: haarboost_status = 7;
/// The training data cannot give a model.
pub const HAARBOOST_ERROR_TRAINING: haarboost_status = 8;
/// A bug in the library. Please report the message.
pub const HAARBOOST_ERROR_INTERNAL: haarboost_status = 9;

/// Why this thread's latest failed call failed, or "" if none has. Never null. It is valid on this thread,
/// until the next failure there.
#[unsafe(no_mangle)]
pub extern "C" fn haarboost_last_error() -> *const c_char {
    MESSAGE.with(|message| message.as_ptr().cast_const().cast())
}

thread_local! {
    // An array needs no memory when there is none, and no destructor, which could run after `dlclose`.
    static MESSAGE: RefCell<[u8; 2048]> = const { RefCell::new([0; 2048]) };
    static IN_CALL: Cell<bool> = const { Cell::new(false) };
}

/// Why the body of an exported function failed.
pub(super) enum Failure {
    Library(Error),
    Busy,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Library(error)
    }
}

/// Runs the body of an exported function.
pub(super) fn guard(body: impl FnOnce() -> Result<(), Failure>) -> haarboost_status {
    IN_CALL.set(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| {
        prepare_once();
        body()
    }));
    IN_CALL.set(false);
    report(outcome)
}

fn report(outcome: Result<Result<(), Failure>, Box<dyn Any + Send>>) -> haarboost_status {
    match outcome {
        Ok(Ok(())) => HAARBOOST_OK,
        Ok(Err(Failure::Library(error))) => fail(status_of(error.kind()), &error),
        Ok(Err(Failure::Busy)) => fail(
            HAARBOOST_ERROR_BUSY,
            &"the handle is busy with another thread's call: give each thread its own",
        ),
        Err(panic) => {
            let text = panic.downcast_ref().map(String::as_str).or(panic.downcast_ref().copied());
            fail(
                HAARBOOST_ERROR_INTERNAL,
                &format_args!("a bug in haarboost: {}", text.unwrap_or("it panicked")),
            )
        }
    }
}

fn status_of(kind: ErrorKind) -> haarboost_status {
    match kind {
        ErrorKind::InvalidArgument => HAARBOOST_ERROR_INVALID_ARGUMENT,
        ErrorKind::InvalidModel => HAARBOOST_ERROR_INVALID_MODEL,
        ErrorKind::Unsupported => HAARBOOST_ERROR_UNSUPPORTED,
        ErrorKind::Io => HAARBOOST_ERROR_IO,
        ErrorKind::OutOfMemory => HAARBOOST_ERROR_OUT_OF_MEMORY,
        ErrorKind::Cancelled => HAARBOOST_ERROR_CANCELLED,
        ErrorKind::Training => HAARBOOST_ERROR_TRAINING,
    }
}

fn fail(status: haarboost_status, message: &dyn fmt::Display) -> haarboost_status {
    MESSAGE.with_borrow_mut(|buffer| {
        let [text @ .., _terminator] = buffer;
        text.fill(0);
        // A message that does not fit is cut, at the end of a character.
        let _ = write!(&mut text[..], "{message}");
        if let Err(cut) = str::from_utf8(text) {
            text[cut.valid_up_to()] = 0;
        }
    });
    status
}

fn prepare_once() {
    // Not a `Once`: a child forked during it would wait for ever.
    static PREPARED: AtomicBool = AtomicBool::new(false);
    if !PREPARED.load(Ordering::Relaxed) && !PREPARED.swap(true, Ordering::Relaxed) {
        silence_our_panics();
        #[cfg(windows)]
        super::pin::stay_loaded();
    }
}

/// Keeps our panics off the host's standard error. A Rust host that shares our `std` still sees its own.
fn silence_our_panics() {
    let hosts_hook = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if !IN_CALL.get() && !pool::on_worker() {
            hosts_hook(panic);
        }
    }));
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::ffi::CStr;

    fn last_error() -> String {
        MESSAGE.with_borrow(|text| CStr::from_bytes_until_nul(text).unwrap().to_str().unwrap().to_owned())
    }

    #[test]
    fn a_long_message_is_cut_between_characters() {
        fail(HAARBOOST_ERROR_IO, &"é".repeat(5000));
        assert_eq!(last_error(), "é".repeat(1023));
        fail(HAARBOOST_ERROR_IO, &"short");
        assert_eq!(last_error(), "short");
    }

    #[test]
    fn a_panic_keeps_its_text() {
        for panic in [Box::new("oops") as Box<dyn Any + Send>, Box::new(String::from("oops"))] {
            assert_eq!(report(Err(panic)), HAARBOOST_ERROR_INTERNAL);
            assert_eq!(last_error(), "a bug in haarboost: oops");
        }
    }
}
