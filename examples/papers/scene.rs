//! Whole pictures for the models to search.

use crate::data::{Samples, gray};
use anyhow::{Context, Result};
use cpu_time::ProcessTime;
use haarboost::{DetectOptions, Detection, Detector, GrayImage, Model, Rect, Size};
use image::{Rgb, RgbImage, imageops};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use std::path::Path;

/// The side of a digit in a line.
const DIGIT: u32 = 36;

/// A picture, and where its objects are.
pub struct Scene {
    picture: GrayImage,
    objects: Vec<Rect>,
}

impl Scene {
    /// The sample photo, with one face.
    pub fn portrait() -> Result<Self> {
        let photo = gray(&image::load_from_memory(include_bytes!("../astronaut.jpg"))?.into_luma8())?;
        let picture = photo.frame().resampled(Size::new(256, 256))?;
        Ok(Self { picture, objects: vec![Rect::new(88, 34, 48, 48)] })
    }

    /// A serial number made of test digits, three of them zeros.
    pub fn serial_number(test: &Samples) -> Result<Self> {
        const ZEROS: [usize; 3] = [1, 4, 8];
        let digit = |place| &if ZEROS.contains(&place) { &test.positives } else { &test.negatives }[place];
        Ok(Self { picture: line(&Vec::from_iter((0..9).map(digit)))?, objects: ZEROS.map(cell).to_vec() })
    }

    /// The model's detections, the surest first, and the milliseconds that a search takes.
    /// It skips flat windows, as OpenCV does.
    pub fn search(&self, model: &Model) -> Result<(Vec<Detection>, f64)> {
        const REPEATS: u32 = 10;
        let options = DetectOptions { threads: 1, ..DetectOptions::default() };
        let (mut detector, frame) = (Detector::new(&model.with_min_contrast(10.0)?), self.picture.frame());
        let mut found = detector.detect(&frame, &options)?.to_vec();
        found.sort_by(|a, b| b.score.total_cmp(&a.score));
        let start = ProcessTime::now();
        (0..REPEATS).try_for_each(|_| detector.detect(&frame, &options).map(drop))?;
        Ok((found, 1e3 * (start.elapsed() / REPEATS).as_secs_f64()))
    }

    /// Draws as many of the surest detections as there are objects in green, and the rest in red.
    /// Returns a sentence on how they fared.
    pub fn draw(&self, found: &[Detection], file: &Path) -> Result<String> {
        let mut picture: RgbImage = image::DynamicImage::from(luma(&self.picture)?).into_rgb8();
        for (rank, Detection { rect, .. }) in found.iter().enumerate().rev() {
            let colour = Rgb(if rank < self.objects.len() { [0, 255, 0] } else { [255, 60, 60] });
            let rows = (rect.x..rect.right()).flat_map(|x| [(x, rect.y), (x, rect.bottom() - 1)]);
            let columns = (rect.y..rect.bottom()).flat_map(|y| [(rect.x, y), (rect.right() - 1, y)]);
            for (x, y) in rows.chain(columns) {
                picture.get_pixel_mut_checked(x, y).into_iter().for_each(|pixel| *pixel = colour);
            }
        }
        picture.save(file)?;
        let rank = |&object: &Rect| {
            let covers = |found: &Detection| {
                let shared = found.rect.intersection(object).map_or(0, |shared| shared.size().area());
                3 * shared >= found.rect.size().area() + object.size().area()
            };
            found.iter().position(covers).map_or("missed".to_owned(), |index| (index + 1).to_string())
        };
        let ranks = Vec::from_iter(self.objects.iter().map(rank)).join(", ");
        Ok(format!("{} boxes; the objects' ranks: {ranks}", found.len()))
    }
}

/// Windows from anywhere in a line of these digits: the gaps and halves that a search meets, and crops lack.
pub fn off_centre(digits: &[GrayImage], count: usize) -> Result<Vec<GrayImage>> {
    let (line, mut rng) = (line(&Vec::from_iter(digits))?, Pcg32::seed_from_u64(0));
    let Size { width, height } = line.size();
    let window = |_| {
        let side = rng.random_range(DIGIT / 2..=height);
        let (x, y) = (rng.random_range(0..=width - side), rng.random_range(0..=height - side));
        Ok(line.frame().crop(Rect::new(x, y, side, side)).context("an empty window")?.to_gray()?)
    };
    (0..count).map(window).collect()
}

/// Digits side by side on black.
fn line(digits: &[&GrayImage]) -> Result<GrayImage> {
    let mut picture = image::GrayImage::new(cell(digits.len()).x + DIGIT / 2, 2 * DIGIT);
    for (place, digit) in digits.iter().enumerate() {
        let cell = cell(place);
        imageops::replace(&mut picture, &luma(&digit.resized(cell.size())?)?, cell.x.into(), cell.y.into());
    }
    gray(&picture)
}

fn cell(place: usize) -> Rect {
    Rect::new(DIGIT / 2 + DIGIT * place as u32, DIGIT / 2, DIGIT, DIGIT)
}

fn luma(picture: &GrayImage) -> Result<image::GrayImage> {
    let Size { width, height } = picture.size();
    image::GrayImage::from_raw(width, height, picture.pixels().to_vec()).context("a picture lacks pixels")
}
