//! Lists of pictures, with and without boxes.
#![no_main]

#[path = "../../src/bin/haar/input/lists.rs"]
mod lists;

use haarboost::{DetectOptions, Frame, Rect, Size};
use lists::Boxes;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let entries = lists::parse(bytes);
    assert!(entries.is_sorted_by(|earlier, later| earlier.line < later.line));
    let first_box = entries.iter().find_map(|entry| match &entry.boxes {
        Boxes::Stated(boxes) => boxes.first(),
        _ => None,
    });
    if let Some(numbers) = first_box {
        let [x, y, width, height] = numbers.map(|number| number as u32);
        let options =
            DetectOptions { region: Some(Rect::new(x, y, width, height)), ..haarboost_fuzz::options() };
        let pixels = haarboost_fuzz::picture(Size::new(24, 20));
        // An empty region may be refused.
        let _ = haarboost_fuzz::detector().detect(&Frame::gray(&pixels, 24, 20).unwrap(), &options);
    }
});
