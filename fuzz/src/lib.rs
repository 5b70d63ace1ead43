//! What the fuzz targets do with whatever loads.

use haarboost::{DetectOptions, Detector, Format, Frame, Model, Rect, Size};

/// Options that start no threads.
pub fn options() -> DetectOptions {
    DetectOptions { threads: 1, ..DetectOptions::default() }
}

/// A detector for the targets whose input is not a model.
pub fn detector() -> Detector {
    Detector::new(&Model::from_bytes(include_bytes!("../../tests/data/format-1/haar.json")).unwrap())
}

/// Gray pixels with edges, texture and saturated spots.
pub fn picture(size: Size) -> Vec<u8> {
    let pixel = |x: u32, y: u32| if (x / 5 + y / 4).is_multiple_of(3) { 255 } else { (x * x + 7 * y) as u8 };
    (0..size.area() as u32).map(|index| pixel(index % size.width, index / size.width)).collect()
}

/// Detects with the model, and checks that it survives saving.
pub fn exercise(model: &Model) {
    let window = model.window();
    let size = Size::new(window.width + 12, window.height + 6);
    let pixels = picture(size);
    let frame = Frame::gray(&pixels, size.width, size.height).unwrap();
    let mut detector = Detector::new(model);
    detector.detect(&frame, &options()).unwrap();

    // The vector scan must agree with the plain evaluator, however odd the model's numbers are.
    for (x, y) in [(0, 0), (7, 2), (12, 5)] {
        let start = (y * size.width + x) as usize;
        let (stride, gray) = (size.width as usize, haarboost::PixelFormat::Gray);
        let crop = Frame::new(&pixels[start..], window.width, window.height, stride, gray).unwrap();
        let accepted = detector.score(&crop).unwrap().is_some_and(|margin| margin >= 0.0);
        let found = detector.detect(&crop, &DetectOptions { min_neighbors: 0, ..options() }).unwrap();
        assert_eq!(found.first().map(|found| found.rect), accepted.then_some(Rect::from(window)));
    }

    assert_eq!(&Model::from_bytes(&model.to_bytes(Format::Json).unwrap()).unwrap(), model);
    if let Ok(xml) = model.to_bytes(Format::OpenCvXml) {
        let mut reloaded = Detector::new(&Model::from_bytes(&xml).unwrap());
        let crop = Frame::gray(&pixels, window.width, window.height).unwrap();
        assert_eq!(reloaded.score(&crop).unwrap(), detector.score(&crop).unwrap());
    }
}
