//! OpenCV's cascades, in both formats.
#![no_main]

use haarboost::Model;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(model) = Model::from_bytes(bytes) {
        haarboost_fuzz::exercise(&model);
    }
});
