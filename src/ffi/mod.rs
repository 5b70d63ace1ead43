//! The C ABI: one file for each handle, and no logic.
//!
//! The doc comments here become `include/haarboost.h`, in the order of the modules below.
//!
//! # Safety
//!
//! Every exported function has the same contract, which the header states: a pointer is null or valid for
//! its type and length during the call, and a handle came from this library and has not been freed. The
//! `unsafe` blocks in the handles' files only pass that promise on to [`pointer`].

#![allow(unsafe_code, non_camel_case_types)]

mod status;

mod bytes;
mod image;

mod model;

mod detector;

mod dataset;
mod trainer;

mod classifier;

mod exclusive;
#[cfg(windows)]
mod pin;
mod pointer;

use std::ffi::c_char;

/// The version of this header. It rises when calls are added, so a program needs a library whose
/// haarboost_abi_version() is at least this.
pub const HAARBOOST_ABI_VERSION: u32 = 1;

/// The HAARBOOST_ABI_VERSION that the library was built with.
#[unsafe(no_mangle)]
pub extern "C" fn haarboost_abi_version() -> u32 {
    HAARBOOST_ABI_VERSION
}

/// The library's release, such as "1.2.3". Do not free it.
#[unsafe(no_mangle)]
pub extern "C" fn haarboost_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_committed_header_is_current() {
        let generated = include_str!(concat!(env!("OUT_DIR"), "/haarboost.h"));
        let committed = include_str!("../../include/haarboost.h");
        assert!(generated.lines().eq(committed.lines()), "run: cp {}/haarboost.h include/", env!("OUT_DIR"));
    }
}
