//! OpenCV's files of positive samples.
#![no_main]

#[path = "../../src/bin/haar/input/vec.rs"]
mod vec;

use haarboost::Frame;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for (width, height) in [(1, 1), (3, 3), (16, 12)] {
        let area = (width * height) as usize;
        let Ok(samples) = vec::parse(bytes, area) else { continue };
        let pixels: Vec<u8> = samples.iter().flatten().collect();
        let encoded = vec::encode(&pixels, area);
        let again = vec::parse(&encoded, area).unwrap();
        assert!(again.declared == samples.count() && again.iter().eq(samples.iter()));

        // The samples lie one below the other.
        let frame = Frame::gray(&pixels, width, height * samples.count() as u32).unwrap();
        haarboost_fuzz::detector().detect(&frame, &haarboost_fuzz::options()).unwrap();
    }
});
