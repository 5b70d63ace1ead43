//! Training on drawn pictures: a letter F among random boxes.

mod learning;
mod repeating;

use super::{Dataset, TrainOptions, Trainer, random::Key};
use crate::{DetectOptions, Detector, GrayImage, Model, Rect, Size};
use rand::Rng;

const WINDOW: Size = Size::new(16, 16);
/// The left, top, right and bottom of a letter's bars, in eighths.
const SPOTTED_F: &[[u32; 4]] = &[[1, 1, 3, 7], [1, 1, 7, 2], [1, 4, 6, 5], [5, 6, 6, 7]];
const F: &[[u32; 4]] = SPOTTED_F.split_at(3).0;

/// Draws pictures whose gray levels lie within `contrast` of the middle.
struct Painter {
    rng: rand_pcg::Pcg64Mcg,
    contrast: i32,
    mirrored: bool,
    bars: &'static [[u32; 4]],
}

impl Painter {
    fn new(seed: u64) -> Self {
        Self { rng: Key(seed).rng(), contrast: 100, mirrored: false, bars: F }
    }

    /// Noisy clutter, with the letter in each of `objects`.
    fn picture(&mut self, size: Size, objects: &[Rect]) -> GrayImage {
        let Self { rng, contrast, mirrored, bars } = self;
        let mut tones = vec![0; size.area() as usize];
        let mut fill = |rect: Rect, tone| {
            let Some(rect) = rect.intersection(size.into()) else { return };
            for row in rect.y..rect.bottom() {
                tones[(row * size.width + rect.x) as usize..][..rect.width as usize].fill(tone);
            }
        };
        for _ in 0..size.area() / 40 {
            let [x, y, width, height] = [size.width, size.height, 16, 16].map(|end| rng.random_range(0..end));
            fill(Rect::new(x, y, width + 1, height + 1), rng.random_range(-80..=80));
        }
        for object in objects {
            fill(*object, rng.random_range(30..=80));
            for &[left, top, right, bottom] in *bars {
                let [left, right] = if *mirrored { [8 - right, 8 - left] } else { [left, right] };
                let [left, right] = [left, right].map(|eighths| object.x + object.width * eighths / 8);
                let [top, bottom] = [top, bottom].map(|eighths| object.y + object.height * eighths / 8);
                fill(Rect::new(left, top, right - left, bottom - top), rng.random_range(-80..=-30));
            }
        }
        let mut image = GrayImage::new(size).unwrap();
        for (pixel, tone) in image.pixels_mut().iter_mut().zip(tones) {
            *pixel = (128 + (tone + rng.random_range(-20..=20)) * *contrast / 100) as u8;
        }
        image
    }

    /// Crops of the letter, and four backgrounds.
    fn dataset(&mut self, window: Size, positives: usize) -> Dataset {
        let mut dataset = Dataset::new(window).unwrap();
        let crop = Size::new(window.width.next_multiple_of(8), window.height.next_multiple_of(8));
        for _ in 0..positives {
            dataset.add_positive(&self.picture(crop, &[crop.into()]).frame()).unwrap();
        }
        for _ in 0..4 {
            let size = Size::new(window.width + 200, window.height + 150);
            dataset.add_background(&self.picture(size, &[]).frame()).unwrap();
        }
        dataset
    }

    /// A picture with four letters, somewhat larger than the window.
    fn scene(&mut self, window: Size) -> (GrayImage, [Rect; 4]) {
        let Size { width, height } = window;
        let objects = [0, 1, 2, 3].map(|index| {
            let (x, y) = (width / 2 + index % 2 * 3 * width, height / 2 + index / 2 * 3 * height);
            Rect::new(x, y, width * (12 + 2 * index) / 8, height * (12 + 2 * index) / 8)
        });
        (self.picture(Size::new(6 * width, 6 * height), &objects), objects)
    }

    /// The share of the letters in ten new scenes that are among their scene's four best detections.
    fn recall(&mut self, model: &Model) -> f64 {
        let (mut detector, mut hits) = (Detector::new(model), 0);
        for _ in 0..10 {
            let (scene, objects) = self.scene(model.window());
            let mut found = detector.detect(&scene.frame(), &DetectOptions::default()).unwrap().to_vec();
            found.sort_by(|a, b| b.score.total_cmp(&a.score));
            let best = &found[..found.len().min(4)];
            hits +=
                objects.iter().filter(|&&object| best.iter().any(|d| d.rect.overlap(object) > 0.5)).count();
        }
        hits as f64 / 40.0
    }

    #[track_caller]
    fn assert_found_by(&mut self, model: &Model) {
        let recall = self.recall(model);
        assert!(recall >= 0.85, "a recall of {recall} for {:?}", model.info());
    }
}

/// The defaults, with few samples and stages.
fn quick() -> TrainOptions {
    TrainOptions {
        positives: Some(600),
        negatives: Some(400),
        stages: 12,
        threads: 1,
        ..TrainOptions::default()
    }
}

fn train(dataset: &Dataset, options: &TrainOptions) -> Model {
    Trainer::new(dataset, options).unwrap().run().unwrap()
}
