//! Windows' counterpart of `-z nodelete`.

use crate::pool;
use std::{ffi::c_void, ptr};

const PIN: u32 = 1;
const FROM_ADDRESS: u32 = 4;

/// cbindgen:ignore
#[allow(unused_doc_comments)]
#[link(name = "kernel32")]
unsafe extern "system" {
    fn GetModuleHandleExW(flags: u32, address: *const c_void, module: *mut *mut c_void) -> i32;
}

/// Keeps this code loaded for good, so that workers need not be joined. A plugin's global handles are freed
/// under the loader's lock, which a thread needs in order to end.
pub(super) fn stay_loaded() {
    let mut module = ptr::null_mut();
    // SAFETY: with these flags the address only names a module, and `module` is writable.
    if unsafe { GetModuleHandleExW(PIN | FROM_ADDRESS, stay_loaded as *const c_void, &mut module) } != 0 {
        pool::stop_joining();
    }
}
