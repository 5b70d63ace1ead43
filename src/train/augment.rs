//! Varies a crop as other pictures of the same object would: in pose, sharpness, light, cover and noise.

use super::{TrainOptions, dataset::Example};
use crate::{GrayImage, Result, Size, memory};
use rand::Rng;

/// The detector's sizes are 10% apart and its windows up to two pixels, so objects are off by half of that.
const SCALE: f32 = 0.08;
const SHIFT_PIXELS: f32 = 1.0;
/// The change in the ratio of width to height.
const STRETCH: f32 = 0.06;
/// How far the middle moves against the edges, relative to the side, as when a solid object turns.
const BULGE: f32 = 0.05;
/// The least and the most that a pixel's difference from its neighbours is added to it. Negative blurs.
const BLUR: f32 = -0.5;
const SHARPEN: f32 = 1.0;
/// How much brighter one edge of the window may be lit than its middle. A dim object gets no more than its own
/// contrast, which would otherwise drown.
const SIDE_LIGHT: f32 = 0.3;
/// How far the tone curve may bend.
const TONE: f32 = 0.6;
/// The strongest noise, relative to the picture's standard deviation.
const NOISE: f32 = 0.15;
/// Past a crop's edge its last pixels repeat, but in this share of the copies some other tone lies there.
/// Otherwise a model relies on the border going on, and accepts only windows wholly within the object.
const STRANGE_SURROUNDINGS: f64 = 0.6;
/// The share of the copies that have a part hidden.
const HIDDEN: f64 = 0.15;

/// Scratch memory for varying crops.
#[derive(Debug, Default)]
pub struct Augmenter {
    /// The window with a border of one pixel, for the neighbours.
    warped: Vec<f32>,
    shaded: Vec<f32>,
}

impl Augmenter {
    /// A random copy of `crop`, of the window's size.
    pub fn vary(&mut self, crop: &Example, options: &TrainOptions, rng: &mut impl Rng) -> Result<GrayImage> {
        let window = crop.plain.size();
        memory::resize(&mut self.warped, (window.width as usize + 2) * (window.height as usize + 2), 0.0)?;
        memory::resize(&mut self.shaded, window.area() as usize, 0.0)?;
        self.warp(crop, options, rng);
        self.shade(window, rng);
        if rng.random_bool(HIDDEN) {
            self.hide_part(window, rng);
        }

        let noise = NOISE * rng.random::<f32>() * statistics(&self.shaded).1;
        let mut image = GrayImage::new(window)?;
        for (pixels, values) in image.pixels_mut().chunks_mut(8).zip(self.shaded.chunks(8)) {
            for ((pixel, value), bits) in pixels.iter_mut().zip(values).zip(rng.next_u64().to_le_bytes()) {
                // A random byte has a standard deviation of 74.
                *pixel = (value + (f32::from(bits) - 127.5) * (noise / 74.0) + 0.5) as u8;
            }
        }
        Ok(image)
    }

    /// Mirrors, turns, scales, shifts and bulges.
    fn warp(&mut self, crop: &Example, options: &TrainOptions, rng: &mut impl Rng) {
        let (source, [left, top, across, down]) = crop.source();
        let window = crop.plain.size();
        let (width, height) = (window.width as f32, window.height as f32);
        let (sin, cos) = libm::sincosf(mostly_small(rng, options.max_rotation.to_radians() as f32));
        let (scale, stretch) = (1.0 + mostly_small(rng, SCALE), mostly_small(rng, STRETCH / 2.0));
        let mirror = if options.mirror && rng.random() { -1.0 } else { 1.0 };
        let [shift_x, shift_y] = [(); 2].map(|()| rng.random_range(-SHIFT_PIXELS..=SHIFT_PIXELS));
        let [bulge_x, bulge_y] = [width, height].map(|side| side * mostly_small(rng, BULGE));
        let zoom_x = across / width * scale * (1.0 + stretch) * mirror;
        let zoom_y = down / height * scale * (1.0 - stretch);
        let (middle_x, middle_y) = (left + 0.5 * across - 0.5, top + 0.5 * down - 0.5);

        let (pixels, stride) = (source.pixels(), source.size().width as usize);
        let strange = rng.random_bool(STRANGE_SURROUNDINGS);
        let tones = [(); 4].map(|()| f32::from(pixels[rng.random_range(0..pixels.len() as u32) as usize]));
        // The two nearest pixels, the second one's share, and how far outside the source the position is.
        let split = |position: f32, side: u32| {
            let inside = position.max(0.0).min(side as f32 - 1.0);
            let index = inside as u32;
            (index as usize, (index + 1).min(side - 1) as usize, inside - index as f32, position - inside)
        };
        for (row, values) in (0..).zip(self.warped.chunks_exact_mut(window.width as usize + 2)) {
            let v = row as f32 - 0.5 * (height + 1.0) + shift_y;
            for (column, value) in (0..).zip(values) {
                let u = column as f32 - 0.5 * (width + 1.0) + shift_x;
                let (a, b) = (u * (2.0 / width), v * (2.0 / height));
                let depth = (1.0 - a * a) * (1.0 - 0.5 * b * b) - 0.4;
                let (u, v) = (u + bulge_x * depth, v + bulge_y * depth);
                let (x0, x1, right, past_x) =
                    split(middle_x + (cos * u - sin * v) * zoom_x, source.size().width);
                let (y0, y1, below, past_y) =
                    split(middle_y + (sin * u + cos * v) * zoom_y, source.size().height);
                let along =
                    |y: usize| blend(pixels[y * stride + x0].into(), pixels[y * stride + x1].into(), right);
                *value = blend(along(y0), along(y1), below);
                if strange {
                    for (past, tones) in [past_x, past_y].into_iter().zip(tones.chunks(2)) {
                        *value = blend(*value, tones[usize::from(past > 0.0)], past.abs().min(1.0));
                    }
                }
            }
        }
    }

    /// Blurs or sharpens, lights from one side, and bends the tone curve.
    fn shade(&mut self, window: Size, rng: &mut impl Rng) {
        let (width, stride) = (window.width as usize, window.width as usize + 2);
        let sharpen = rng.random_range(BLUR..=SHARPEN);
        let (mean, deviation) = statistics(&self.warped);
        let side_light = SIDE_LIGHT.min(deviation / (mean + 1.0));
        let [slope_x, slope_y] =
            [window.width, window.height].map(|side| mostly_small(rng, side_light) * 2.0 / side as f32);
        let bend = mostly_small(rng, TONE);
        for (y, out) in self.shaded.chunks_exact_mut(width).enumerate() {
            let light =
                1.0 + slope_y * (y as f32 - 0.5 * window.height as f32) - slope_x * 0.5 * width as f32;
            let [above, left, here, right, below] = [1, stride, stride + 1, stride + 2, 2 * stride + 1]
                .map(|offset| &self.warped[y * stride + offset..][..width]);
            for x in 0..width {
                let detail = here[x] - 0.25 * (above[x] + left[x] + right[x] + below[x]);
                let lit =
                    ((here[x] + sharpen * detail) * (light + slope_x * x as i32 as f32)).clamp(0.0, 255.0);
                out[x] = lit + bend * lit * (1.0 - lit * (1.0 / 255.0));
            }
        }
    }

    /// Paints a rectangle of up to half of each side in one of the picture's own tones.
    fn hide_part(&mut self, window: Size, rng: &mut impl Rng) {
        let [columns, rows] = [window.width, window.height].map(|side| {
            let length = rng.random_range(2..=side / 2);
            let start = rng.random_range(0..=side - length);
            start as usize..(start + length) as usize
        });
        let tone = self.shaded[rng.random_range(0..window.area() as u32) as usize];
        rows.for_each(|row| self.shaded[row * window.width as usize..][columns.clone()].fill(tone));
    }
}

/// A number within `limit` of 0, and more often near 0.
fn mostly_small(rng: &mut impl Rng, limit: f32) -> f32 {
    limit * (rng.random::<f32>() - rng.random::<f32>())
}

fn blend(from: f32, to: f32, share: f32) -> f32 {
    from + (to - from) * share
}

/// The mean and the standard deviation, from every seventh value.
fn statistics(values: &[f32]) -> (f32, f32) {
    let some = values.iter().step_by(7);
    let mean = some.clone().sum::<f32>() / some.len() as f32;
    let squares: f32 = some.clone().map(|value| (value - mean) * (value - mean)).sum();
    (mean, (squares / some.len() as f32).sqrt())
}
