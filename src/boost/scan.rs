//! The exact search for the best cut along one presorted feature, for all the nodes of a tree level.
//!
//! Each sample's weight has a positive and a negative part. Along a feature both running totals only grow,
//! and every criterion is convex in them, so no cut inside a block of samples beats both of the corners
//! "the block's positive parts alone go left" and "its negative parts alone do". Blocks are summed as
//! vectors that hold two nodes' parts, and walked only when a corner beats the best cuts so far.

use super::{Criterion, Goal, Sums, search::TIE};
use crate::{Result, memory};
use fearless_simd::{f64x4, prelude::*};
use std::{f64::consts::LN_2, ops::Range};

const BLOCK: usize = 32;
/// Below every gain.
const OPEN: f64 = -1.0;
/// Above every gain.
const CLOSED: f64 = 2.0;

/// A sample's index, with the top bit set if a cut may fall just before it.
pub trait Entry: Copy + Default + Send + Sync {
    const CUT: usize;

    fn from_bits(bits: usize) -> Self;
    fn bits(self) -> usize;

    #[inline(always)]
    fn new(sample: usize, cut: bool) -> Self {
        Self::from_bits(sample | (Self::CUT * usize::from(cut)))
    }

    #[inline(always)]
    fn sample(self) -> usize {
        self.bits() & (Self::CUT - 1)
    }

    #[inline(always)]
    fn follows_cut(self) -> bool {
        self.bits() >= Self::CUT
    }
}

macro_rules! entry {
    ($($width:ty),*) => {$(
        impl Entry for $width {
            const CUT: usize = 1 << (Self::BITS - 1);

            #[inline(always)]
            fn from_bits(bits: usize) -> Self {
                bits as Self
            }

            #[inline(always)]
            fn bits(self) -> usize {
                self as usize
            }
        }
    )*};
}
entry!(u16, u32);

/// A place to split a node.
#[derive(Clone, Copy, Debug)]
pub struct Cut {
    /// With the node's weight scaled to 1.
    pub gain: f64,
    pub feature: usize,
    /// A sample with the least value that goes right.
    pub first_right: usize,
}

/// One node's best cuts so far, the best first.
#[derive(Clone, Copy, Debug)]
pub struct Leaders {
    cuts: [Cut; 3],
    count: usize,
}

impl Leaders {
    /// For an empty node, which is never walked.
    const UNBEATABLE: Self = Self { cuts: [Cut { gain: CLOSED, feature: 0, first_right: 0 }; 3], count: 1 };

    pub fn new(count: usize) -> Self {
        Self { cuts: [Cut { gain: OPEN, feature: 0, first_right: 0 }; 3], count }
    }

    pub fn cuts(&self) -> impl Iterator<Item = Cut> {
        self.cuts.into_iter().filter(|cut| cut.gain > OPEN)
    }

    /// Enters a cut behind those that are as good.
    pub fn offer(&mut self, cut: Cut) {
        let cuts = &mut self.cuts[..self.count];
        if let Some(rank) = cuts.iter().position(|leader| cut.gain > leader.gain + TIE) {
            cuts[rank..].rotate_right(1);
            cuts[rank] = cut;
        }
    }

    /// The gain that a newcomer must exceed.
    #[inline(always)]
    fn bar(&self) -> f64 {
        self.cuts[self.count - 1].gain + TIE
    }
}

/// The positive and negative parts of a sample's weight, in the lanes of its node.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
struct Parts([f64; 4]);

/// The weights of a tree level, laid out for scanning.
#[derive(Debug)]
pub struct Scanner {
    criterion: Criterion,
    /// By sample, and padded to a power of two, so that masking an entry makes it a safe index.
    parts: Vec<Parts>,
    /// Each node's moment, with its weight scaled to 1. An empty node completes the last pair.
    means: Vec<f64>,
    /// For each two nodes that are scanned together, where their samples go when sorted by pair.
    pairs: Vec<Range<usize>>,
    /// By sample, with the number of pairs for a sample in none.
    pair_of: Vec<u32>,
}

/// One thread's memory for sorting a feature's samples by pair.
#[derive(Debug, Default)]
struct ByPair<E> {
    entries: Vec<E>,
    /// Each pair's next place, and the number of cuts before its last sample.
    cursors: Vec<(usize, usize)>,
}

impl Scanner {
    pub fn new(goal: &Goal, nodes: &[&[u32]]) -> Result<Self> {
        let samples = goal.weights.len();
        let mut parts = memory::filled(Parts::default(), samples.next_power_of_two())?;
        let mut means = memory::filled(0.0, nodes.len().next_multiple_of(2))?;
        let mut pair_of = memory::filled(nodes.len().div_ceil(2) as u32, samples)?;
        for (index, node) in nodes.iter().enumerate() {
            let members =
                node.iter().map(|&s| (s as usize, goal.weights[s as usize], goal.moments[s as usize]));
            let total: f64 = members.clone().map(|(_, weight, _)| weight).sum();
            // Scaling the targets into ±1 changes no ranking, and leaves no part negative.
            let reach = members.clone().map(|(_, weight, moment)| moment.abs() / weight).fold(0.0, f64::max);
            for (sample, weight, moment) in members {
                let (weight, moment) = (weight / total, moment / reach / total);
                parts[sample].0.as_chunks_mut().0[index % 2] =
                    [0.5 * (weight + moment).max(0.0), 0.5 * (weight - moment).max(0.0)];
                pair_of[sample] = index as u32 / 2;
                means[index] += moment;
            }
        }
        let mut end = 0;
        let pairs = memory::collect(nodes.chunks(2).map(|pair| {
            let start = end;
            end += pair.iter().map(|node| node.len()).sum::<usize>();
            start..end
        }))?;
        Ok(Self { criterion: goal.criterion, parts, means, pairs, pair_of })
    }

    /// `leaders` after each node has been offered its best cut along each feature. A feature comes with all
    /// the samples, by rising value.
    #[inline(always)]
    pub fn scan<'a, S: Simd, E: Entry + 'a>(
        &self,
        simd: S,
        features: impl Iterator<Item = (usize, &'a [E])>,
        leaders: &[Leaders],
    ) -> Result<Vec<Leaders>> {
        let mut nodes = memory::collect(self.means.iter().enumerate().map(|(index, &mean)| {
            Progress::new(
                self.criterion,
                2 * (index % 2),
                mean,
                leaders.get(index).copied().unwrap_or(Leaders::UNBEATABLE),
            )
        }))?;
        let (several, mut by_pair) = (self.pairs.len() > 1, ByPair::default());
        for (feature, order) in features {
            let order = if several { self.sort_by_pair(order, &mut by_pair)? } else { order };
            for (places, pair) in self.pairs.iter().zip(nodes.as_chunks_mut().0) {
                self.scan_pair(simd, feature, if several { &order[places.clone()] } else { order }, pair);
            }
        }
        memory::collect(nodes.iter().take(leaders.len()).map(|node| node.leaders))
    }

    /// Gives each pair a list of its own, so that a level costs the same however many nodes it has.
    fn sort_by_pair<'a, E: Entry>(&self, order: &[E], by_pair: &'a mut ByPair<E>) -> Result<&'a [E]> {
        let ByPair { entries, cursors } = by_pair;
        let unused = self.pairs.last().map_or(0, |pair| pair.end);
        memory::resize(entries, order.len(), E::default())?;
        cursors.clear();
        memory::extend(cursors, self.pairs.iter().map(|pair| (pair.start, 0)).chain([(unused, 0)]))?;
        let (mut cuts, entries, cursors) = (0, &mut entries[..], &mut cursors[..]);
        for &entry in order {
            cuts += usize::from(entry.follows_cut());
            let (place, cuts_before) = &mut cursors[self.pair_of[entry.sample()] as usize];
            entries[*place] = E::new(entry.sample(), cuts != *cuts_before);
            (*place, *cuts_before) = (*place + 1, cuts);
        }
        Ok(entries)
    }

    #[inline(always)]
    fn scan_pair<S: Simd, E: Entry>(&self, simd: S, feature: usize, order: &[E], pair: &mut [Progress; 2]) {
        let parts = &self.parts[..];
        // Lanes 0 and 2 test the corner with the positive parts; lanes 1 and 3 its mirror image.
        let means = f64x4::load_array(simd, [pair[0].mean, -pair[0].mean, pair[1].mean, -pair[1].mean]);
        let (mut before, mut walked) = (f64x4::splat(simd, 0.0), false);
        let mut bars = corner_bars(simd, pair);
        let mut rest = order;
        while !rest.is_empty() {
            let (block, next) = match rest.split_first_chunk::<BLOCK>() {
                Some((block, next)) => (sum(simd, parts, block), next),
                None => (sum(simd, parts, rest), &[][..]),
            };
            let (after, opposite) = (before + block, before.slide_within_blocks::<1>(before));
            let (weight, moment) = (after + opposite, after - opposite);
            let promising = if self.criterion == Criterion::Error {
                (moment - means * 0.5).simd_gt(bars)
            } else {
                // The allowance keeps rounding from making an empty right side look promising.
                let excess = moment - means * weight;
                (excess * excess).simd_gt(bars * weight * (-weight + (1.0 + 1e-14)))
            };
            if promising.any_true() {
                self.walk(pair, promising.to_bitmask(), before.to_array(), rest);
                (bars, walked) = (corner_bars(simd, pair), true);
            }
            (before, rest) = (after, next);
        }
        if walked {
            pair.iter_mut().for_each(|node| node.finish(feature));
        }
    }

    /// For the nodes with a bit in `lanes`, tries each cut in the first block of `order`.
    #[cold]
    fn walk<E: Entry>(&self, pair: &mut [Progress; 2], lanes: u64, before: [f64; 4], order: &[E]) {
        let quick = if self.criterion == Criterion::Error { Criterion::Error } else { Criterion::Squares };
        for node in pair.iter_mut().filter(|node| lanes >> node.lane & 3 != 0) {
            let (lane, total) = (node.lane, Sums { weight: 1.0, moment: node.mean });
            let sums = |parts: &[f64; 4]| Sums {
                weight: parts[lane] + parts[lane + 1],
                moment: parts[lane] - parts[lane + 1],
            };
            let mut left = sums(&before);
            for (place, entry) in order.iter().enumerate().take(BLOCK) {
                if quick.gain(left, total) > node.corner_bar && entry.follows_cut() && left.weight > 0.0 {
                    let gain = self.criterion.gain(left, total);
                    if gain > node.bar {
                        if order[place..]
                            .iter()
                            .all(|entry| sums(&self.parts[entry.sample()].0).weight == 0.0)
                        {
                            node.set_bar(CLOSED);
                            break;
                        }
                        node.best = Some((gain, entry.sample()));
                        node.set_bar(gain + TIE);
                    }
                }
                left += sums(&self.parts[entry.sample()].0);
            }
        }
    }
}

#[inline(always)]
fn sum<S: Simd, E: Entry>(simd: S, parts: &[Parts], block: &[E]) -> f64x4<S> {
    assert!(!parts.is_empty());
    let (fours, rest) = block.as_chunks::<4>();
    let mut sums = [f64x4::splat(simd, 0.0); 4];
    for four in fours {
        for lane in 0..4 {
            sums[lane] += f64x4::load_array_ref(simd, &parts[four[lane].bits() & (parts.len() - 1)].0);
        }
    }
    for entry in rest {
        sums[0] += f64x4::load_array_ref(simd, &parts[entry.sample()].0);
    }
    (sums[0] + sums[1]) + (sums[2] + sums[3])
}

#[inline(always)]
fn corner_bars<S: Simd>(simd: S, [first, second]: &[Progress; 2]) -> f64x4<S> {
    f64x4::load_array(simd, [first.corner_bar, first.corner_bar, second.corner_bar, second.corner_bar])
}

/// How far one node's search has come.
struct Progress {
    criterion: Criterion,
    /// The first of its two lanes.
    lane: usize,
    mean: f64,
    leaders: Leaders,
    /// The gain that a cut must exceed.
    bar: f64,
    /// The same for corners, which never take logarithms.
    corner_bar: f64,
    /// The best gain along the present feature, and the first sample right of its cut.
    best: Option<(f64, usize)>,
}

impl Progress {
    fn new(criterion: Criterion, lane: usize, mean: f64, leaders: Leaders) -> Self {
        let bar = leaders.bar();
        let mut node = Self { criterion, lane, mean, leaders, bar, corner_bar: bar, best: None };
        node.set_bar(bar);
        node
    }

    fn set_bar(&mut self, bar: f64) {
        self.bar = bar;
        self.corner_bar = match self.criterion {
            // Information gain in nats is at most χ², which is the squares' gain over the labels' variance.
            Criterion::Entropy if bar > 0.0 => bar * LN_2 * (1.0 - self.mean * self.mean),
            _ => bar,
        };
    }

    fn finish(&mut self, feature: usize) {
        if let Some((gain, first_right)) = self.best.take() {
            self.leaders.offer(Cut { gain, feature, first_right });
        }
        self.set_bar(self.leaders.bar());
    }
}
