//! Fits a Haar test into 16 bits: its cheapest shape, and bounds on everything that is rounded.

use super::{HaarProbe, Shape};
use crate::{
    Rect,
    detect::screen::{
        layout::{Plane, PlaneSet, corner},
        planes::NORM_UNIT,
    },
    feature::{Haar, inner_rect},
    model::{Cascade, HaarTest},
};

/// Weights up to this keep every error bound small. Trainers write nothing above 9.
const MAX_WEIGHT: f32 = 32.0;
/// A fitting feature leaves this much of an `i16` for its slack.
const HEADROOM: f64 = 127.0;

/// How many low bits a plane must drop for the test to fit.
pub fn shift(test: &HaarTest, cascade: &Cascade) -> u32 {
    range(&test.feature).map_or(0, |range| excess_bits(range, fixed_threshold(test, cascade)))
}

impl HaarProbe {
    pub(super) fn compile(
        test: &HaarTest,
        swapped: bool,
        cascade: &Cascade,
        coarse: u32,
        planes: &mut PlaneSet,
    ) -> Self {
        let unknown = Self {
            shape: Shape::Unknown,
            corners: [0; 16],
            weights: [0; 4],
            dropped: 0,
            upper: 0,
            lower: 0,
            sign: 0,
            slack: 0,
        };
        let (feature, sign) = (&test.feature, if swapped { -1 } else { 1 });
        let Some(range) = range(feature) else { return unknown };
        let weights = feature.rects.map(|part| sign * part.weight as i32);
        let threshold = f64::from(sign) * fixed_threshold(test, cascade);
        // The exact evaluator's relative rounding error, at the largest threshold.
        let spread = 0.02;
        let mass: f64 =
            feature.rects.iter().map(|part| pixels(feature, part.rect) * f64::from(part.weight.abs())).sum();
        // The exact evaluator adds in f32, which rounds from 2²⁴ on.
        let float_error = 8.0 * ((mass * 255.0) as u64 >> 24) as f64;

        // The probe without its shape, if it fits once `bits` are dropped with a `rounding` error.
        let fit = |bits: u32, rounding: i32| {
            let unit = 1.0 / f64::from(1 << bits);
            let slack = rounding + ceil(float_error * unit);
            let (upper, lower) = (ceil((threshold + spread) * unit), -ceil((spread - threshold) * unit));
            let largest = (range * unit + f64::from(2 * slack + 1)).max(f64::from(upper.max(-lower)));
            let (upper, lower, slack) = (upper as i16, lower as i16, slack as i16);
            let sign = if threshold < 0.0 { -1 } else { 1 };
            (largest <= i16::MAX.into()).then_some(Self { upper, lower, sign, slack, ..unknown })
        };
        let mut plane = |shift| planes.index(Plane { tilted: feature.tilted, shift });
        if let Some(probe) = fit(0, 0) {
            return probe.with_shape(feature, weights, plane(0));
        }
        let bits = excess_bits(range, threshold);
        if let Some(pieces) = pieces(feature, weights)
            && let Some(probe) = fit(bits, pieces.iter().map(|piece| piece.1.abs()).sum())
        {
            return Self { dropped: bits as u8, ..probe }.with_rects(feature, pieces, plane(0));
        }
        let probe = fit(coarse, rounding_error(feature, weights));
        probe.map_or(unknown, |probe| probe.with_shape(feature, weights, plane(coarse)))
    }

    /// Chooses the shape that takes the fewest loads.
    fn with_shape(self, feature: &Haar, weights: [i32; 3], plane: u32) -> Self {
        let (terms, count) = merged_corners(feature, weights, plane);
        let merges_to = |pattern: &[i32]| terms[..count].iter().map(|term| &term.0).eq(pattern);
        let merged = |order: &'static [usize]| order.iter().map(|&index| terms[index].1);
        let rects = feature.rects.map(|part| part.rect);
        let part = |index: usize| (rects[index], weights[index]);
        let plain = || self.with_rects(feature, [part(0), part(1), part(2), Default::default()], plane);
        if self.slack > 0 {
            plain()
        } else if merges_to(&[-2, -1, -1, 1, 1, 2]) {
            self.with(Shape::Edge, merged(&[3, 4, 1, 2, 5, 0]), [0; 4])
        } else if let [first @ (-1 | 1), weight, 0] = weights {
            let mut outer = corners(feature, rects[0], plane);
            outer.rotate_left(if first < 0 { 2 } else { 0 });
            self.with(Shape::Line, outer.into_iter().chain(corners(feature, rects[1], plane)), [weight; 4])
        } else if merges_to(&[-2, -2, -2, -2, 1, 1, 1, 1, 4]) {
            self.with(Shape::Diagonal, merged(&[4, 5, 6, 7, 0, 1, 2, 3, 8]), [1; 4])
        } else if merges_to(&[-4, -1, -1, -1, -1, 2, 2, 2, 2]) {
            self.with(Shape::Diagonal, merged(&[1, 2, 3, 4, 5, 6, 7, 8, 0]), [-1; 4])
        } else {
            plain()
        }
    }

    fn with_rects(self, feature: &Haar, rects: [(Rect, i32); 4], plane: u32) -> Self {
        let shape = match rects.map(|part| part.1) {
            [_, _, 0, 0] => Shape::TwoRects,
            [.., 0] => Shape::ThreeRects,
            _ => Shape::FourRects,
        };
        self.with(
            shape,
            rects.iter().flat_map(|part| corners(feature, part.0, plane)),
            rects.map(|part| part.1),
        )
    }

    fn with(mut self, shape: Shape, corners: impl Iterator<Item = u32>, weights: [i32; 4]) -> Self {
        self.corners.iter_mut().zip(corners).for_each(|(to, from)| *to = from);
        Self { shape, weights: weights.map(|weight| weight as u16), ..self }
    }
}

/// The feature as up to four weighted rectangles whose sums each fit in 16 bits.
fn pieces(feature: &Haar, weights: [i32; 3]) -> Option<[(Rect, i32); 4]> {
    let mut pieces = [Default::default(); 4];
    let mut free = pieces.iter_mut();
    for (part, weight) in feature.rects.iter().zip(weights).filter(|&(_, weight)| weight != 0) {
        let Rect { x, y, width, height } = part.rect;
        let columns = (257.0 / pixels(feature, Rect::new(0, 0, 1, height))) as u32;
        let mut done = 0;
        while done < width {
            let top = if feature.tilted { y + done } else { y };
            *free.next()? = (Rect::new(x + done, top, columns.min(width - done), height), weight);
            done += columns.min(width - done);
        }
    }
    Some(pieces)
}

/// How many low bits must go for a feature of that range, and its threshold, to fit.
fn excess_bits(range: f64, threshold: f64) -> u32 {
    // A threshold far outside the feature's range should not coarsen all the others.
    let largest = range.max(threshold.abs().min(4.0 * range));
    (ceil(largest / (f64::from(i16::MAX) - HEADROOM)) as u32).next_power_of_two().ilog2().min(15)
}

/// Rounds up, saturating well inside an `i32`. `f64::ceil` is a slow library call on plain x86-64.
fn ceil(value: f64) -> i32 {
    let value = value.clamp(-1e9, 1e9);
    value as i32 + i32::from(f64::from(value as i32) < value)
}

/// A rectangle's two corners that add, then its two that subtract.
fn corners(feature: &Haar, Rect { x, y, width: w, height: h }: Rect, plane: u32) -> [u32; 4] {
    let points = if feature.tilted {
        [(x, y), (x + w - h, y + w + h), (x + w, y + w), (x - h, y + h)]
    } else {
        [(x, y), (x + w, y + h), (x + w, y), (x, y + h)]
    };
    points.map(|(x, y)| corner(plane, x, y))
}

/// The distinct corners with their total weights, sorted by weight, and how many they are.
fn merged_corners(feature: &Haar, weights: [i32; 3], plane: u32) -> ([(i32, u32); 12], usize) {
    let (mut terms, mut count) = ([(0, 0); 12], 0);
    for (part, weight) in feature.rects.iter().zip(weights).filter(|&(_, weight)| weight != 0) {
        for (corner, sign) in corners(feature, part.rect, plane).into_iter().zip([1, 1, -1, -1]) {
            let index = terms[..count].iter().position(|term| term.1 == corner).unwrap_or(count);
            terms[index] = (terms[index].0 + sign * weight, corner);
            count = count.max(index + 1);
        }
    }
    terms[..count].sort_unstable_by_key(|term| term.0);
    (terms, count)
}

/// On a shifted plane each corner is less than one unit low, so the sum is off by less than this.
fn rounding_error(feature: &Haar, weights: [i32; 3]) -> i32 {
    merged_corners(feature, weights, 0).0.iter().map(|term| term.0.max(0)).sum()
}

/// The threshold as a multiple of a norm over 2¹⁶.
fn fixed_threshold(test: &HaarTest, cascade: &Cascade) -> f64 {
    f64::from(test.threshold) * inner_rect(cascade.window).size().area() as f64 * 65536.0 / NORM_UNIT
}

fn pixels(feature: &Haar, rect: Rect) -> f64 {
    rect.size().area() as f64 * if feature.tilted { 2.0 } else { 1.0 }
}

/// The largest magnitude that the feature's weighted sum can have; `None` unless its weights are small integers.
fn range(feature: &Haar) -> Option<f64> {
    let whole = |weight: f32| weight == (weight as i32) as f32 && weight.abs() <= MAX_WEIGHT;
    if !feature.rects.iter().all(|part| whole(part.weight)) {
        return None;
    }
    // Along the diagonals, a tilted rectangle is an upright one.
    let [outer, second, third] = feature.rects.map(|part| match part.rect {
        Rect { x, y, width, height } if feature.tilted => {
            Rect::new(x + y, 4096 + y - x, 2 * width, 2 * height)
        }
        upright => upright,
    });
    let inside = |inner: Rect| inner.size().area() == 0 || outer.intersection(inner) == Some(inner);
    let mut areas = feature.rects.map(|part| pixels(feature, part.rect));
    let mut weights = feature.rects.map(|part| f64::from(part.weight));
    if inside(second) && inside(third) && second.intersection(third).is_none() {
        areas[0] -= areas[1] + areas[2];
        weights = [weights[0], weights[0] + weights[1], weights[0] + weights[2]];
    }
    let mass = |sign: f64| (0..3).map(|part| areas[part] * (sign * weights[part]).max(0.0)).sum::<f64>();
    Some(255.0 * mass(1.0).max(mass(-1.0)))
}
