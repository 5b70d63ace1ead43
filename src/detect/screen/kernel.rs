//! One stage's upper bound on a few vectors of windows, whichever way they are laid out.

use super::{
    block::{Block, Table},
    layout::PlaneSet,
};
use crate::{
    model::Cascade,
    simd::{apart, load, store},
};
use fearless_simd::prelude::*;
use std::ops::Range;

/// A node's test, in 16 bits.
pub trait Probe: Copy {
    /// The exact test that it stands for.
    type Test;

    /// How many low bits a plane must drop for this test to fit.
    fn shift(test: &Self::Test, cascade: &Cascade) -> u32;

    /// A probe that reads the planes unshifted where it fits, and shifted by `coarse` where not.
    /// `swapped` exchanges its left and right.
    fn new(test: &Self::Test, swapped: bool, cascade: &Cascade, coarse: u32, planes: &mut PlaneSet) -> Self;

    /// The corners that it reads: packed at first, and offsets once laid out.
    fn corners(&mut self) -> &mut [u32];

    /// Tells apart the probes that [`Self::run`] takes different branches for.
    fn kind(&self) -> u8;

    /// Applies each node's test to each block.
    fn run<S: Simd, const N: usize>(nodes: &[Node<Self>], blocks: [Block<S>; N], sink: &mut impl Sink<S>);
}

/// The most blocks that go through a stage together, sharing the work of decoding its nodes.
pub const BLOCKS: usize = 4;

/// Repeats `body` for each index below `count`, which is at most [`BLOCKS`]. The compiler would unroll a loop
/// too late to keep the blocks' sums in registers.
macro_rules! each_block {
    ($index:ident < $count:expr, $body:block) => {
        each_block!($index < $count, $body, 0 1 2 3)
    };
    ($index:ident < $count:expr, $body:block, $($number:literal)*) => {$(
        if const { $number < $count } {
            let $index = $number % $count;
            $body
        }
    )*};
}
pub(super) use each_block;

/// Takes the probes' answers. Closures would do, but could be compiled outside the CPU level's code.
pub trait Sink<S: Simd> {
    fn begin(&mut self, flow: &Flow);
    /// The lanes of one block that may go left, and those that may go right.
    fn take(&mut self, block: usize, left: S::mask16s, right: S::mask16s);
    #[inline(always)]
    fn end(&mut self, _: &Flow) {}
}

#[derive(Clone, Copy, Debug)]
pub struct Node<P> {
    pub probe: P,
    pub flow: Flow,
}

/// Where a node finds the values of its two sides, and where its own goes. A value is a gain over the
/// tree's lowest leaf, rounded up, so in a stump the right side is zero.
#[derive(Clone, Copy, Debug)]
pub struct Flow {
    pub left: Value,
    /// `None` for the value of the node just before.
    pub right: Option<Value>,
    pub result: Outlet,
}

#[derive(Clone, Copy, Debug)]
pub struct Value {
    /// A leaf's gain, or a slot.
    pub number: u16,
    pub is_slot: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Outlet {
    Sum,
    NextNode,
    Slot(u8),
}

#[derive(Clone, Debug)]
pub struct Stage {
    pub stumps: Range<usize>,
    /// The nodes of the larger trees, children first.
    pub trees: Range<usize>,
    /// What the gains must add up to, and what they start with if that is less than nothing.
    pub need: u16,
    pub head_start: u16,
    /// Whether it goes on from the last stage's carry, and whether the next goes on from its own.
    pub takes_carry: bool,
    pub gives_carry: bool,
}

impl Stage {
    /// The lanes that may pass. `sums` come in as the last stage's carries and leave as this one's.
    #[inline(always)]
    pub fn run<S: Simd, P: Probe, const N: usize>(
        &self,
        table: &Table<P>,
        blocks: &[Block<S>; N],
        slots: &mut [u16],
        sums: &mut [S::u16s; N],
    ) -> [u64; N] {
        let simd = sums[0].token();
        let zero = S::u16s::splat(simd, 0);
        for sum in sums.iter_mut() {
            *sum = (if self.takes_carry { *sum } else { zero }).saturating_add(self.head_start);
        }
        if !self.stumps.is_empty() {
            let nodes = &table.nodes()[self.stumps.clone()];
            apart!(simd, {
                let mut stumps = Stumps::<S, N> { sums: *sums, gain: zero };
                P::run(nodes, *blocks, &mut stumps);
                *sums = stumps.sums;
            });
        }
        if !self.trees.is_empty() {
            let nodes = &table.nodes()[self.trees.clone()];
            apart!(simd, {
                let mut trees = Trees::<S, N> { sums: *sums, left: [zero; N], right: [zero; N], slots };
                P::run(nodes, *blocks, &mut trees);
                *sums = trees.sums;
            });
        }
        let mut passed = [0; N];
        for (sum, passed) in sums.iter_mut().zip(&mut passed) {
            *passed = sum.simd_ge(self.need).to_bitmask();
            if self.gives_carry {
                // A sum that has saturated bounds nothing any more, and has to stay that way.
                *sum = sum.simd_eq(u16::MAX).select(*sum, *sum - self.need);
            }
        }
        passed
    }
}

struct Stumps<S: Simd, const N: usize> {
    sums: [S::u16s; N],
    gain: S::u16s,
}

impl<S: Simd, const N: usize> Sink<S> for Stumps<S, N> {
    #[inline(always)]
    fn begin(&mut self, flow: &Flow) {
        self.gain = S::u16s::splat(self.gain.token(), flow.left.number);
    }

    #[inline(always)]
    fn take(&mut self, block: usize, left: S::mask16s, _: S::mask16s) {
        self.sums[block] = self.sums[block].saturating_add(only::<S>(left, self.gain));
    }
}

/// A node's value is the larger of the sides that remain possible. It is left in `right`.
struct Trees<'a, S: Simd, const N: usize> {
    sums: [S::u16s; N],
    left: [S::u16s; N],
    right: [S::u16s; N],
    slots: &'a mut [u16],
}

impl<S: Simd, const N: usize> Trees<'_, S, N> {
    #[inline(always)]
    fn read(&self, Value { number, is_slot }: Value) -> [S::u16s; N] {
        let simd = self.sums[0].token();
        let mut values = [S::u16s::splat(simd, number); N];
        if is_slot {
            let slot = &self.slots[usize::from(number) * N * S::u16s::LEN..][..N * S::u16s::LEN];
            for (block, value) in values.iter_mut().enumerate() {
                *value = load(simd, slot, block * S::u16s::LEN);
            }
        }
        values
    }
}

impl<S: Simd, const N: usize> Sink<S> for Trees<'_, S, N> {
    #[inline(always)]
    fn begin(&mut self, flow: &Flow) {
        self.left = self.read(flow.left);
        if let Some(right) = flow.right {
            self.right = self.read(right);
        }
    }

    #[inline(always)]
    fn take(&mut self, block: usize, left: S::mask16s, right: S::mask16s) {
        self.right[block] = only::<S>(left, self.left[block]).max(only::<S>(right, self.right[block]));
    }

    #[inline(always)]
    fn end(&mut self, flow: &Flow) {
        match flow.result {
            Outlet::NextNode => {}
            Outlet::Sum => {
                for block in 0..N {
                    self.sums[block] = self.sums[block].saturating_add(self.right[block]);
                }
            }
            Outlet::Slot(slot) => {
                let slot = &mut self.slots[usize::from(slot) * N * S::u16s::LEN..][..N * S::u16s::LEN];
                for block in 0..N {
                    store(self.right[block], slot, block * S::u16s::LEN);
                }
            }
        }
    }
}

/// `values` in the chosen lanes, and zero in the others.
#[inline(always)]
pub fn only<S: Simd>(lanes: S::mask16s, values: S::u16s) -> S::u16s {
    lanes.select(values, S::u16s::splat(values.token(), 0))
}
