//! Some of a node's samples, drawn by weight and laid out so that one vector holds one entry of many.

use super::store::{RUN, Store};
use crate::{
    Result,
    boost::Goal,
    memory::{self, Aligned},
    pool::Pool,
    simd::{dispatch, gather, store},
    train::Canceller,
};
use fearless_simd::{Level, prelude::*};
use rand::Rng;

/// The samples in a group: four of the widest vectors.
pub const GROUP: usize = 128;
/// The weights are whole numbers that add up to about this, so that no 16-bit sum of them overflows.
const TOTAL_WEIGHT: f64 = 32768.0;

/// Samples of one class. Spare places repeat the first sample, with a weight of 0.
#[derive(Clone, Debug)]
pub struct Group {
    pub weights: [u16; GROUP],
    pub total: u16,
    samples: [u32; GROUP],
    filled: usize,
}

#[derive(Debug, Default)]
pub struct Draw {
    /// Those of the negatives, then those of the positives.
    pub groups: Vec<Group>,
    pub negative_groups: usize,
    /// The weight of the negatives and of the positives.
    pub totals: [f64; 2],
    /// By group, then entry, then sample.
    table: Aligned<i16>,
    pitch: usize,
}

impl Draw {
    /// Takes up to about `count` of `node`: each heavy sample with its own weight, and of the light ones a
    /// share in proportion to theirs, which then stand for the others.
    pub fn choose(&mut self, goal: &Goal, node: &[u32], count: usize, rng: &mut impl Rng) -> Result<()> {
        let moments = node.iter().map(|&sample| goal.moments[sample as usize]);
        // A node that is small enough is taken whole.
        let count = if node.len() <= count { TOTAL_WEIGHT } else { count as f64 };
        let per_weight = count / moments.clone().map(f64::abs).sum::<f64>();
        let (unit, mut owed) = ((TOTAL_WEIGHT / count).floor(), rng.random::<f64>());
        let mut classes: [Vec<Group>; 2] = Default::default();
        for (&sample, moment) in node.iter().zip(moments) {
            let share = moment.abs() * per_weight;
            owed += share.min(1.0);
            if owed < 1.0 {
                continue;
            }
            owed -= 1.0;
            let groups = &mut classes[usize::from(moment > 0.0)];
            if groups.last().is_none_or(|group| group.filled == GROUP) {
                memory::push(
                    groups,
                    Group { weights: [0; GROUP], total: 0, samples: [sample; GROUP], filled: 0 },
                )?;
            }
            if let Some(group) = groups.last_mut() {
                let weight = (share.max(1.0) * unit + 0.5) as u16;
                (group.samples[group.filled], group.weights[group.filled]) = (sample, weight);
                (group.filled, group.total) = (group.filled + 1, group.total + weight);
            }
        }
        self.negative_groups = classes[0].len();
        self.totals =
            classes.each_ref().map(|groups| groups.iter().map(|group| f64::from(group.total)).sum());
        self.groups.clear();
        memory::extend(&mut self.groups, classes.into_iter().flatten())
    }

    /// Fills the table for the samples that were chosen.
    pub fn gather(&mut self, cpu: Level, samples: &Store, pool: &Pool, canceller: &Canceller) -> Result<()> {
        self.pitch = samples.pitch * GROUP;
        if self.table.len() < self.groups.len() * self.pitch {
            self.table.grow((self.groups.len() + 2) * self.pitch)?;
        }
        pool.for_each(self.groups.iter().zip(self.table.chunks_exact_mut(self.pitch)), |(group, table)| {
            dispatch!(cpu, simd => fill(simd, samples, group, table));
            canceller.check()
        })
    }

    /// One group's part of the table.
    #[inline(always)]
    pub fn entries(&self, group: usize) -> &[[i16; GROUP]] {
        self.table[group * self.pitch..][..self.pitch].as_chunks().0
    }
}

/// Writes a group's table from start to end. Another core may still hold the old one, and only a steady run of
/// writes hides the wait for it.
#[inline(always)]
fn fill<S: Simd>(simd: S, samples: &Store, group: &Group, table: &mut [i16]) {
    let copies = group.samples.map(|sample| samples.copy(sample));
    for (run, out) in table.chunks_exact_mut(RUN * GROUP).enumerate() {
        for first in (0..GROUP).step_by(S::u16s::LEN) {
            let entries = gather(
                simd,
                #[inline(always)]
                |lane| &copies[first + lane][run],
            );
            for (entry, vector) in entries.into_iter().enumerate() {
                store(vector.bitcast::<S::i16s>(), out, entry * GROUP + first);
            }
        }
    }
}
