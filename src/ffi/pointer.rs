//! Every use of a caller's pointer. `name` is the parameter's name in the header.

use super::status::guard;
use crate::{Error, Result};
use std::{
    ffi::{CStr, c_char},
    ptr::NonNull,
};

/// A place for a result, checked before the work and written only after it has succeeded.
pub(super) struct Output<T: ?Sized>(NonNull<T>);

impl<T> Output<T> {
    pub(super) fn set(self, value: T) {
        // SAFETY: `output` was promised that the place is writable.
        unsafe { self.0.write(value) }
    }
}

impl<H> Output<*mut H> {
    /// Hands a new handle to the caller, who returns it to [`free`].
    pub(super) fn give(self, handle: H) {
        self.set(Box::into_raw(Box::new(handle)));
    }
}

impl<T: Copy> Output<[T]> {
    pub(super) fn copy_from(self, items: &[T]) {
        assert_eq!(items.len(), self.0.len());
        // SAFETY: `output_slice` was promised that this many places are writable.
        unsafe { self.0.cast().copy_from(NonNull::from(items).cast::<T>(), items.len()) }
    }
}

/// # Safety
/// `pointer` is null, or writable for as long as the result lives.
pub(super) unsafe fn output<T>(pointer: *mut T, name: &str) -> Result<Output<T>> {
    checked(pointer, name).map(Output)
}

/// # Safety
/// `pointer` is null, or `length` items from it are writable for as long as the result lives.
pub(super) unsafe fn output_slice<T>(pointer: *mut T, length: usize, name: &str) -> Result<Output<[T]>> {
    checked_slice(pointer, length, name).map(Output)
}

/// # Safety
/// `pointer` is null, or readable for `'a`.
pub(super) unsafe fn reference<'a, T>(pointer: *const T, name: &str) -> Result<&'a T> {
    checked(pointer, name).map(|pointer| unsafe { pointer.as_ref() })
}

/// A [`reference()`] for which null means none.
///
/// # Safety
/// As for [`reference()`].
pub(super) unsafe fn optional<'a, T>(pointer: *const T, name: &str) -> Result<Option<&'a T>> {
    (!pointer.is_null()).then(|| unsafe { reference(pointer, name) }).transpose()
}

/// # Safety
/// `pointer` is null, or `length` items from it are readable for `'a`.
pub(super) unsafe fn slice<'a, T>(pointer: *const T, length: usize, name: &str) -> Result<&'a [T]> {
    checked_slice(pointer, length, name).map(|items| unsafe { items.as_ref() })
}

/// # Safety
/// `pointer` is null, or a NUL-terminated string that is readable for `'a`.
pub(super) unsafe fn text<'a>(pointer: *const c_char, name: &str) -> Result<&'a str> {
    let text = unsafe { CStr::from_ptr(checked(pointer, name)?.as_ptr()) };
    text.to_str().map_err(|cause| Error::argument(format_args!("{name} is not UTF-8: {cause}")))
}

/// Options as JSON, for which null means the defaults.
///
/// # Safety
/// As for [`text`].
pub(super) unsafe fn json_options<'a>(pointer: *const c_char) -> Result<&'a str> {
    if pointer.is_null() { Ok("{}") } else { unsafe { text(pointer, "options") } }
}

/// # Safety
/// `handle` is null, or came from [`Output::give`] and is never used again.
pub(super) unsafe fn free<H>(handle: *mut H) {
    if !handle.is_null() {
        guard(|| {
            drop(unsafe { Box::from_raw(handle) });
            Ok(())
        });
    }
}

fn checked<T>(pointer: *const T, name: &str) -> Result<NonNull<T>> {
    match NonNull::new(pointer.cast_mut()) {
        Some(pointer) if pointer.is_aligned() => Ok(pointer),
        Some(_) => Err(Error::argument(format_args!("{name} is not aligned to {} bytes", align_of::<T>()))),
        None => Err(Error::argument(format_args!("{name} is null"))),
    }
}

fn checked_slice<T>(pointer: *const T, length: usize, name: &str) -> Result<NonNull<[T]>> {
    if length > isize::MAX as usize / size_of::<T>() {
        return Err(Error::argument(format_args!("{name} cannot have a length of {length}")));
    }
    let start = if length == 0 { NonNull::dangling() } else { checked(pointer, name)? };
    Ok(NonNull::slice_from_raw_parts(start, length))
}
