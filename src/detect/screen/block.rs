//! The one unchecked load. Checking each corner's offset instead makes the kernel spill its registers.
//!
//! It is sound because [`Table::new`] records the largest offset of its probes, a table never changes
//! afterwards, [`Table::block`] checks that the memory reaches that far, and a block goes only to the probes
//! of the table that made it. A probe may name one of its corners as another and a number of rows, as every
//! layout spaces rows evenly. Debug builds, and so the tests, check every load.

use super::kernel::{Node, Probe};
use fearless_simd::prelude::*;

/// Every node of a program, for one layout.
#[derive(Debug)]
pub struct Table<P> {
    nodes: Vec<Node<P>>,
    /// The largest offset among them.
    reach: usize,
}

impl<P: Probe> Table<P> {
    /// Replaces each packed corner with its `offset`.
    pub fn new(mut nodes: Vec<Node<P>>, offset: impl Fn(u32) -> u32) -> Self {
        let mut reach = 0;
        for corner in nodes.iter_mut().flat_map(|node| node.probe.corners()) {
            *corner = offset(*corner);
            reach = reach.max(*corner as usize);
        }
        Self { nodes, reach }
    }

    #[inline(always)]
    pub fn nodes(&self) -> &[Node<P>] {
        &self.nodes
    }

    /// The windows whose origin is the start of `planes`, for this table's probes alone.
    #[inline(always)]
    pub fn block<'a, S: Simd>(&self, planes: &'a [u16], norms: S::i16s) -> Block<'a, S> {
        Block { planes: &planes[..self.reach + S::u16s::LEN], norms }
    }
}

/// One vector of windows.
#[derive(Clone, Copy)]
pub struct Block<'a, S: Simd> {
    planes: &'a [u16],
    pub norms: S::i16s,
}

impl<S: Simd> Block<'_, S> {
    /// `offset` must be one of [`Probe::corners`], of a probe in the table that made this block.
    #[inline(always)]
    pub fn corner(&self, offset: u32) -> S::u16s {
        self.corner_below(offset, 0)
    }

    /// The same for the sum of `offset` and `down`.
    #[inline(always)]
    #[allow(unsafe_code)]
    pub fn corner_below(&self, offset: u32, down: usize) -> S::u16s {
        let lanes = offset as usize..offset as usize + S::u16s::LEN;
        debug_assert!(down + lanes.end <= self.planes.len());
        // SAFETY: the sum is at most the table's reach, and `planes` goes one vector beyond that.
        let numbers = unsafe { self.planes.get_unchecked(down..).get_unchecked(lanes) };
        S::u16s::from_slice(self.norms.token(), numbers)
    }
}
