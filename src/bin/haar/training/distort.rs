//! Samples made from one picture of a flat object, seen from random directions.

use crate::input::picture::Picture;
use anyhow::{Result, ensure};
use haarboost::{Rect, Size};
use image::GrayImage;
use rand::Rng;

/// How far the eye is from the object, in units of the object's longer side.
const EYE_DISTANCE: f64 = 3.0;
/// Each pixel is the mean of a square of this many points a side.
const OVERSAMPLING: u32 = 3;

#[derive(Clone, Copy)]
pub enum Inversion {
    Never,
    Always,
    Random,
}

/// The limits of the random changes.
pub struct Distortion {
    /// About the horizontal axis, the vertical axis and the line of sight, in radians.
    pub max_angles: [f64; 3],
    pub max_brightness: u8,
    pub inversion: Inversion,
}

/// An object without its background, scaled to fit the samples.
pub struct Cutout {
    /// Brightness times opacity, so that the background does not bleed in at the edges.
    brightness: GrayImage,
    opacity: GrayImage,
    background: u8,
    sample: Size,
}

impl Cutout {
    /// Pixels within `tolerance` of `background` become transparent.
    pub fn new(picture: &Picture, background: u8, tolerance: i32, sample: Size) -> Result<Self> {
        let is_object = |pixel: u8| i32::from(pixel.abs_diff(background)) > tolerance;
        ensure!(
            picture.0.iter().any(|&pixel| is_object(pixel)),
            "the whole picture is transparent: all of it is within -bgthresh {tolerance} of -bgcolor {background}"
        );
        let whole = picture.size();
        let fit = |sample: u32, whole: u32| f64::from(sample * OVERSAMPLING) / f64::from(whole);
        let scale = fit(sample.width, whole.width).min(fit(sample.height, whole.height));
        let [width, height] =
            [whole.width, whole.height].map(|side| (f64::from(side) * scale).round().max(1.0) as u32);
        let plane = |value: fn(u8) -> u8| {
            let mut plane = Picture(picture.0.clone());
            plane.0.iter_mut().for_each(|pixel| *pixel = if is_object(*pixel) { value(*pixel) } else { 0 });
            plane.resampled(whole.into(), Size::new(width, height)).map(|plane| plane.0)
        };
        Ok(Self { brightness: plane(|pixel| pixel)?, opacity: plane(|_| u8::MAX)?, background, sample })
    }

    /// The pixels of one sample, over a random part of `scenery` or else the plain background.
    pub fn sample(
        &self,
        limits: &Distortion,
        scenery: Option<&Picture>,
        random: &mut impl Rng,
    ) -> Result<Vec<u8>> {
        let mut within = |limit: f64| limit * random.random_range(-1.0..=1.0);
        // The two tilts share one allowance, or together they would often leave only a sliver.
        let ([x, y, z], share) = (limits.max_angles, within(1.0));
        let left = if x == 0.0 { 1.0 } else { 1.0 - share.abs() };
        let axes = turned_axes([x * share, within(y * left), within(z)]);
        let offset = within(limits.max_brightness.into()).round();
        let is_inverted = match limits.inversion {
            Inversion::Never => false,
            Inversion::Always => true,
            Inversion::Random => random.random(),
        };
        let Size { width, height } = self.sample;
        let mut canvas = match scenery {
            Some(scenery) => {
                scenery.resampled(random_part(scenery.size(), self.sample, random), self.sample)?.0
            }
            None => GrayImage::from_pixel(width, height, [self.background].into()),
        };
        for (x, y, pixel) in canvas.enumerate_pixels_mut() {
            let (mut brightness, mut opacity) = (0.0, 0.0);
            for point in 0..OVERSAMPLING.pow(2) {
                let from_centre = |pixel: u32, part: u32, side: u32| {
                    f64::from(pixel * OVERSAMPLING + part) + 0.5 - f64::from(side * OVERSAMPLING) / 2.0
                };
                let seen = [
                    from_centre(x, point % OVERSAMPLING, width),
                    from_centre(y, point / OVERSAMPLING, height),
                ];
                if let Some((column, row)) = self.pixel_behind(seen, axes) {
                    brightness += f64::from(self.brightness[(column, row)][0]);
                    opacity += f64::from(self.opacity[(column, row)][0]) / 255.0;
                }
            }
            if opacity > 0.0 {
                let level = (brightness / opacity + offset).clamp(0.0, 255.0);
                let level = if is_inverted { 255.0 - level } else { level };
                let behind = f64::from(pixel[0]);
                pixel[0] =
                    (behind + (level - behind) * opacity / f64::from(OVERSAMPLING.pow(2))).round() as u8;
            }
        }
        Ok(canvas.into_raw())
    }

    /// The object's pixel on the ray from the eye through `seen`, when its rows and columns run along `axes`.
    fn pixel_behind(&self, seen: [f64; 2], axes: [[f64; 3]; 2]) -> Option<(u32, u32)> {
        let [width, height] = [self.opacity.width(), self.opacity.height()].map(f64::from);
        let distance = EYE_DISTANCE * width.max(height);
        // The point u·axes[0] + v·axes[1] appears at (x, y) / (1 + z / distance): two equations for u and v.
        let [[a, b], [c, d]] = [0, 1].map(|i| axes.map(|axis| axis[i] - seen[i] * axis[2] / distance));
        let determinant = a * d - b * c;
        let u = (seen[0] * d - b * seen[1]) / determinant + width / 2.0;
        let v = (a * seen[1] - seen[0] * c) / determinant + height / 2.0;
        ((0.0..width).contains(&u) && (0.0..height).contains(&v)).then_some((u as u32, v as u32))
    }
}

/// Where the x and y axes point after turning about x, then y, then z.
fn turned_axes(angles: [f64; 3]) -> [[f64; 3]; 2] {
    let [(sx, cx), (sy, cy), (sz, cz)] = angles.map(f64::sin_cos);
    [[cy * cz, cy * sz, -sy], [sx * sy * cz - cx * sz, sx * sy * sz + cx * cz, sx * cy]]
}

/// A part of a picture with the shape of `sample`, and from that size up to the largest that fits.
fn random_part(picture: Size, sample: Size, random: &mut impl Rng) -> Rect {
    let room = |picture: u32, sample: u32| f64::from(picture) / f64::from(sample);
    let largest = room(picture.width, sample.width).min(room(picture.height, sample.height));
    let scale = largest.powf(random.random()).min(largest);
    let [width, height] = [sample.width, sample.height].map(|side| ((f64::from(side) * scale) as u32).max(1));
    let (x, y) =
        (random.random_range(0..=picture.width - width), random.random_range(0..=picture.height - height));
    Rect::new(x, y, width, height)
}
