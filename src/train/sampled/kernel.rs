//! The best threshold of one feature on a draw.
//!
//! Nothing is sorted or counted into bins: eight thresholds at a time are compared with vectors of values, and
//! the next eight lie around the best. All sums are of integers, so every CPU gets the same.

use super::{
    draw::{Draw, GROUP},
    store::UNIT,
};
use crate::{
    Rect, Result, Size,
    boost::{Criterion, Sums},
    feature::Haar,
    memory::Aligned,
    simd::{dispatch, load, store},
};
use fearless_simd::{Level, prelude::*};

const CUTS: usize = 8;
/// A glance reads one group in so many that at least this many remain.
const GLANCE_GROUPS: usize = 6;

/// How closely a feature is looked at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Care {
    /// On a part of the draw, with one set of thresholds.
    Glance,
    /// On all of it, with two.
    Full,
    /// On all of it, with four.
    Final,
}

#[derive(Clone, Copy, Debug)]
pub struct Split {
    pub gain: f64,
    pub threshold: f32,
}

/// One thread's scratch memory. Aligned, so that two threads never write to one cache line.
#[derive(Debug, Default)]
#[repr(align(128))]
pub struct Judge {
    values: Aligned<i16>,
}

impl Judge {
    pub fn prepare(&mut self, draw: &Draw) -> Result<()> {
        self.values.grow(draw.groups.len() * GROUP)
    }

    pub fn split(
        &mut self,
        cpu: Level,
        draw: &Draw,
        haar: &Haar,
        window: Size,
        criterion: Criterion,
        care: Care,
    ) -> Split {
        let (terms, count) = terms(haar, window);
        dispatch!(cpu, simd => split(simd, draw, &terms[..count], criterion, care, &mut self.values))
    }
}

/// A feature as distinct entries of a sample with their weights, and how many they are.
fn terms(haar: &Haar, window: Size) -> ([(u32, i16); 12], usize) {
    let stride = window.width + 1;
    let (plane, right, down) =
        if haar.tilted { (stride * (window.height + 1), stride + 1, stride - 1) } else { (0, 1, stride) };
    let (mut terms, mut count) = ([(0, 0); 12], 0);
    for part in haar.rects.iter().filter(|part| part.weight != 0.0) {
        let (Rect { x, y, width, height }, weight) = (part.rect, part.weight as i16);
        let (first, across, down) = (plane + y * stride + x, width * right, height * down);
        for (offset, weight) in [(0, weight), (across, -weight), (down, -weight), (across + down, weight)] {
            let index = terms[..count].iter().position(|term| term.0 == first + offset).unwrap_or(count);
            terms[index] = (first + offset, terms[index].1 + weight);
            count = count.max(index + 1);
        }
    }
    (terms, count)
}

#[inline(always)]
fn split<S: Simd>(
    simd: S,
    draw: &Draw,
    terms: &[(u32, i16)],
    criterion: Criterion,
    care: Care,
    values: &mut [i16],
) -> Split {
    let (values, groups) = (values.as_chunks_mut::<GROUP>().0, draw.groups.len());
    let (passes, stride) = match care {
        Care::Glance => (1, (groups / GLANCE_GROUPS).max(1)),
        Care::Full => (2, 1),
        Care::Final => (4, 1),
    };
    let classes = [0..draw.negative_groups, draw.negative_groups..groups].map(|class| class.step_by(stride));
    let (mut least, mut most) = (S::i16s::splat(simd, i16::MAX), S::i16s::splat(simd, i16::MIN));
    // The groups that are read stand for their whole class.
    let (mut read, whole) = ([0.0; 2], draw.totals);
    for (class, members) in classes.iter().enumerate() {
        for group in members.clone() {
            evaluate(simd, draw.entries(group), terms, &mut values[group], (&mut least, &mut most));
            read[class] += f64::from(draw.groups[group].total);
        }
    }
    let scales = [0, 1].map(|class| whole[class] / f64::max(read[class], 1.0));
    let sums =
        |negative: f64, positive: f64| Sums { weight: positive + negative, moment: positive - negative };

    let (mut low, mut high) = (i32::from(least.reduce_min()), i32::from(most.reduce_max()) + 1);
    let mut best = (f64::MIN, 0);
    for _ in 0..passes {
        let cut = |index: usize| low + (high - low) * index as i32 / (CUTS as i32 + 1);
        let cuts: [i16; CUTS] = std::array::from_fn(|index| cut(index + 1) as i16);
        let negatives = weigh_below(simd, draw, classes[0].clone(), values, cuts);
        let positives = weigh_below(simd, draw, classes[1].clone(), values, cuts);
        let mut gains = [0.0; CUTS];
        for index in 0..CUTS {
            let left = sums(f64::from(negatives[index]) * scales[0], f64::from(positives[index]) * scales[1]);
            gains[index] = criterion.gain(left, sums(whole[0], whole[1]));
        }
        // Of equally good thresholds the middle one leaves the most room on both sides.
        let top = gains.into_iter().fold(f64::MIN, f64::max);
        let first = gains.iter().position(|&gain| gain == top).unwrap_or(0);
        let last = first + gains[first + 1..].iter().take_while(|&&gain| gain == top).count();
        if top >= best.0 {
            best = (top, cuts[(first + last) / 2]);
        }
        (low, high) = (cut(first), cut(last + 2));
    }
    // Five decimals tell all cuts apart, and keep model files short.
    Split { gain: best.0, threshold: ((f32::from(best.1) - 0.5) * (1e5 / UNIT)) as i32 as f32 / 1e5 }
}

/// Computes a feature on one group, and widens the range of the values seen.
#[inline(always)]
fn evaluate<S: Simd>(
    simd: S,
    entries: &[[i16; GROUP]],
    terms: &[(u32, i16)],
    values: &mut [i16; GROUP],
    (least, most): (&mut S::i16s, &mut S::i16s),
) {
    let lanes = S::i16s::LEN;
    for start in (0..GROUP).step_by(4 * lanes) {
        let mut sums = [S::i16s::splat(simd, 0); 4];
        for &(entry, weight) in terms {
            let row = &entries[entry as usize];
            for (index, sum) in sums.iter_mut().enumerate() {
                *sum += load::<S, S::i16s>(simd, row, start + index * lanes) * weight;
            }
        }
        for (index, sum) in sums.into_iter().enumerate() {
            (*least, *most) = (least.min(sum), most.max(sum));
            store(sum, values, start + index * lanes);
        }
    }
}

/// The weight of the samples of `groups` whose values are below each cut.
#[inline(always)]
fn weigh_below<S: Simd>(
    simd: S,
    draw: &Draw,
    groups: impl Iterator<Item = usize>,
    values: &[[i16; GROUP]],
    cuts: [i16; CUTS],
) -> [u16; CUTS] {
    let zero = S::u16s::splat(simd, 0);
    let mut below = [zero; CUTS];
    for group in groups {
        let (values, weights) = (&values[group], &draw.groups[group].weights);
        for start in (0..GROUP).step_by(S::i16s::LEN) {
            let (value, weight): (S::i16s, S::u16s) = (load(simd, values, start), load(simd, weights, start));
            for (sum, cut) in below.iter_mut().zip(cuts) {
                *sum += value.simd_lt(cut).select(weight, zero);
            }
        }
    }
    let mut totals = [0; CUTS];
    for (total, sum) in totals.iter_mut().zip(below) {
        *total = sum.reduce_sum();
    }
    totals
}
