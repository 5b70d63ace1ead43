//! Screening in batches: scattered survivors are transposed, so that no lane idles and every load is aligned.

use super::{
    Place, Screen,
    kernel::{Node, Probe, Stage},
    layout::{Chunk, Dense, Sparse},
    program::{Code, Program},
};
use crate::{
    Result,
    memory::{self, Aligned},
    simd::{MAX_LANES, apart, gather, store},
};
use fearless_simd::prelude::*;

/// A batch goes through about this many loads before its survivors are packed anew.
const ROUND_LOADS: usize = 1500;
/// The costs, in unaligned loads, of an aligned load and of transposing one chunk of a batch.
const ALIGNED_COST: f32 = 0.7;
const CHUNK_COST: f32 = 56.0;

/// What batching from one stage on involves, at one step.
#[derive(Debug, Default)]
pub struct Plan {
    /// A bit for each chunk that the stage reads.
    reads: Vec<u64>,
    /// The stage after the round that starts here.
    end: usize,
    /// The round's expected cost for each block left in place, and for each batch.
    per_block: f32,
    per_batch: f32,
}

impl Plan {
    /// A plan for each stage. `nodes` still hold packed corners.
    pub fn all<P: Probe>(
        stages: &[Stage],
        nodes: &[Node<P>],
        layout: Option<Sparse>,
        step: u32,
    ) -> Result<Vec<Self>> {
        let mut plans = memory::collect(stages.iter().map(|_| Self::default()))?;
        let Some(layout) = layout else { return Ok(plans) };
        let words = layout.chunk_count().div_ceil(64);
        // The loads before each stage.
        let mut loads = memory::filled(0, stages.len() + 1)?;
        for (index, (stage, plan)) in stages.iter().zip(&mut plans).enumerate() {
            plan.reads = memory::filled(0, words)?;
            loads[index + 1] = loads[index] + 1;
            for mut node in nodes[stage.stumps.start..stage.trees.end].iter().copied() {
                for &corner in &*node.probe.corners() {
                    let chunk = layout.chunk_of(corner, step);
                    plan.reads[chunk / 64] |= 1 << (chunk % 64);
                    loads[index + 1] += 1;
                }
            }
        }
        let mut read = memory::filled(0u64, words)?;
        for first in 1..stages.len() {
            read.fill(0);
            let (mut end, mut costs) = (first, [0.0; 2]);
            while end < stages.len().min(first + 64)
                && loads[end] - loads[first] < ROUND_LOADS.max(loads[first])
            {
                // Cascades thin windows out roughly in proportion to the work already spent on them.
                let alive = loads[first] as f32 / loads[end] as f32;
                let (work, mut chunks) = ((loads[end + 1] - loads[end]) as f32, 0);
                for (read, wanted) in read.iter_mut().zip(&plans[end].reads) {
                    chunks += (wanted & !*read).count_ones();
                    *read |= wanted;
                }
                costs[0] += work * alive;
                costs[1] += work * ALIGNED_COST + chunks as f32 * CHUNK_COST;
                end += 1;
            }
            let plan = &mut plans[first];
            (plan.end, [plan.per_block, plan.per_batch]) = (end, costs);
        }
        Ok(plans)
    }

    /// Whether batching `windows` should be faster than leaving them in their `blocks`.
    #[inline(always)]
    pub fn pays(&self, windows: usize, blocks: usize, lanes: usize) -> bool {
        windows.div_ceil(lanes) as f32 * self.per_batch < blocks as f32 * self.per_block
    }
}

/// The transposed corners of one vector of windows.
#[derive(Debug, Default)]
pub struct Batch {
    corners: Aligned<u16>,
    /// A bit for each chunk that is there.
    present: Vec<u64>,
    lanes: usize,
}

impl Batch {
    pub fn prepare(&mut self, layout: Option<Sparse>) -> Result<()> {
        let Some(layout) = layout else { return Ok(()) };
        self.lanes = layout.lanes;
        self.corners.grow(layout.len())?;
        memory::resize(&mut self.present, layout.chunk_count().div_ceil(64), 0)
    }

    /// Transposes those of the `wanted` chunks that are missing, for the windows at `origins`.
    #[inline(always)]
    fn fetch<S: Simd>(
        &mut self,
        simd: S,
        planes: &[u16],
        origins: &[u16; MAX_LANES],
        wanted: &[u64],
        chunks: &[Chunk],
        layout: &Dense,
    ) {
        let (pitch, corners) = (layout.step as usize * self.lanes, &mut *self.corners);
        for (word, (wanted, present)) in wanted.iter().zip(&mut self.present).enumerate() {
            let mut missing = wanted & !*present;
            *present |= wanted;
            while missing != 0 {
                let Chunk { from, to } = chunks[word * 64 + missing.trailing_zeros() as usize];
                missing &= missing - 1;
                let source = &planes[from as usize..][..Sparse::SPAN];
                let out = &mut corners[to as usize..][..7 * pitch + S::u16s::LEN];
                let corners = gather(
                    simd,
                    #[inline(always)]
                    |lane| &source[origins[lane].into()..][..8],
                );
                for (index, &corner) in corners.iter().enumerate() {
                    store(corner, out, index * pitch);
                }
            }
        }
    }
}

impl Screen {
    /// Runs the live windows through a round of stages from `first` on, and returns the stage after it.
    #[inline(always)]
    pub(super) fn run_sparse<S: Simd, P: Probe>(
        &mut self,
        simd: S,
        program: &Program,
        code: &Code<P>,
        step: u32,
        first: usize,
    ) -> usize {
        let (lanes, layout, plans) = (S::u16s::LEN, program.dense_layout(step), code.plans(step));
        self.places.clear();
        for (y, row) in (0..).zip(&self.rows) {
            self.places.extend(row.live_windows().map(|x| Place { x: x as u16, y }));
        }
        // A lone batch has nothing to gain from being packed again.
        let end = if self.places.len() <= lanes { plans.len() } else { plans[first].end };
        for places in self.places.chunks(lanes) {
            let (mut origins, mut norms) = ([0; MAX_LANES], S::i16s::splat(simd, 0));
            let mut sums = [S::u16s::splat(simd, 0)];
            for (lane, &place) in places.iter().enumerate() {
                (origins[lane], norms[lane]) = (layout.origin(place) as u16, self.norms[place.index()]);
                sums[0][lane] = self.carries[place.index()];
            }

            let mut live = u64::MAX >> (64 - places.len());
            self.batch.present.fill(0);
            for (stage, plan) in code.stages[first..end].iter().zip(&plans[first..]) {
                apart!(simd, {
                    self.batch.fetch(simd, &self.planes, &origins, &plan.reads, program.chunks(step), layout)
                });
                let block = code.sparse.block::<S>(&self.batch.corners, norms);
                live &= stage.run(&code.sparse, &[block], &mut self.slots, &mut sums)[0];
                if live == 0 {
                    break;
                }
            }
            for (lane, &place) in places.iter().enumerate() {
                self.rows[usize::from(place.y)].live &= !(u128::from(!live >> lane & 1) << place.x);
                self.carries[place.index()] = sums[0][lane];
            }
        }
        end
    }
}
