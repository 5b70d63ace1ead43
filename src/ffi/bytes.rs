//! Bytes that the library made and the caller frees.

use super::pointer::{free, reference};
use crate::{Result, file, memory};
use serde::Serialize;
use std::ptr;

/// A saved model or a JSON text, in memory. It never changes, so any number of threads may read it.
pub struct haarboost_bytes {
    terminated: Vec<u8>,
}

impl haarboost_bytes {
    pub(super) fn new(bytes: impl Into<Vec<u8>>) -> Result<Self> {
        let mut terminated = bytes.into();
        memory::push(&mut terminated, 0)?;
        Ok(Self { terminated })
    }

    pub(super) fn json(value: &impl Serialize) -> Result<Self> {
        Self::new(file::render(|output| Ok(serde_json::to_writer(output, value)?))?)
    }
}

/// The first byte, valid until the handle is freed; NULL for NULL. A NUL follows the last byte, so this is
/// also a C string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn haarboost_bytes_data(bytes: *const haarboost_bytes) -> *const u8 {
    unsafe { reference(bytes, "bytes") }.map_or(ptr::null(), |bytes| bytes.terminated.as_ptr())
}

/// The number of bytes, without that NUL; 0 for NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn haarboost_bytes_length(bytes: *const haarboost_bytes) -> usize {
    unsafe { reference(bytes, "bytes") }.map_or(0, |bytes| bytes.terminated.len() - 1)
}

/// Frees the bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn haarboost_bytes_free(bytes: *mut haarboost_bytes) {
    unsafe { free(bytes) }
}
