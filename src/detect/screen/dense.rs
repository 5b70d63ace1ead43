//! Screening in place: a vector's lanes are neighbouring windows of a row.

use super::{
    Place, Row, Screen,
    block::Table,
    kernel::{BLOCKS, Probe, Stage},
    layout::Dense,
};
use crate::simd::{load, store};
use fearless_simd::prelude::*;
use std::hint::select_unpredictable;

/// One vector's worth of a row.
#[derive(Clone, Copy, Debug, Default)]
pub struct Strip {
    /// Its first window: the row in the upper 16 bits, and the column in the lower.
    first: u32,
    /// A bit for each window that has not been rejected.
    live: u32,
}

impl Strip {
    #[inline(always)]
    fn place(self) -> Place {
        Place { x: self.first as u16, y: (self.first >> 16) as u16 }
    }
}

impl Screen {
    /// Cuts the rows' live windows into strips.
    #[inline(always)]
    pub(super) fn cover<S: Simd>(&mut self) {
        let (lanes, mut count) = (S::u16s::LEN, 0);
        self.strips.resize(self.rows.len() * Row::BITS as usize / lanes, Strip::default());
        let strips = &mut self.strips[..];
        for (y, row) in (0..).zip(&self.rows) {
            for x in (0..Row::BITS).step_by(lanes) {
                let live = (row.live >> x) as u32 & every_lane::<S>();
                strips[count] = Strip { first: y << 16 | x, live };
                count += usize::from(live != 0);
            }
        }
        self.strips.truncate(count);
    }

    /// Makes the rows say what the strips do.
    #[inline(always)]
    pub(super) fn update_rows(&mut self) {
        let rows = &mut self.rows[..];
        rows.iter_mut().for_each(|row| row.live = 0);
        for strip in &self.strips {
            let Place { x, y } = strip.place();
            rows[usize::from(y)].live |= u128::from(strip.live) << (u32::from(x) % Row::BITS);
        }
    }

    /// Lays as few strips as possible over the live windows, each starting on one, and counts those windows.
    /// It has no branch to mispredict.
    #[inline(always)]
    pub(super) fn tighten<S: Simd>(&mut self) -> usize {
        let (strips, lanes) = (&mut self.strips[..], u64::from(every_lane::<S>()));
        let (mut open, mut count, mut windows) = (Strip { first: 1 << 31, live: 0 }, 0usize, 0);
        for index in 0..strips.len() {
            let Strip { first, live } = strips[index];
            // The open strip takes the windows that it reaches, and any others start the next.
            let gap = first.wrapping_sub(open.first).min(S::u16s::LEN as u32);
            let rest = live & !(lanes >> gap) as u32;
            open.live |= (live ^ rest).wrapping_shl(gap);
            strips[count.saturating_sub(1)] = open;
            let skipped = rest.trailing_zeros();
            let next = Strip { first: first + skipped, live: rest.wrapping_shr(skipped) };
            open = select_unpredictable(rest != 0, next, open);
            (count, windows) = (count + usize::from(rest != 0), windows + live.count_ones());
        }
        self.strips.truncate(count);
        self.strips.last_mut().into_iter().for_each(|last| *last = open);
        windows as usize
    }

    /// Runs one stage on the strips.
    #[inline(always)]
    pub(super) fn run_dense<S: Simd, P: Probe>(
        &mut self,
        simd: S,
        layout: &Dense,
        table: &Table<P>,
        stage: &Stage,
    ) {
        let mut tile = Tile {
            planes: &self.planes,
            row_pitch: layout.origin(Place { x: 0, y: 1 }),
            norms: &self.norms,
            carries: &mut self.carries,
            slots: &mut self.slots,
        };
        let (groups, rest) = self.strips.as_chunks_mut::<BLOCKS>();
        for group in groups {
            tile.run(simd, table, stage, group);
        }
        for strip in rest {
            tile.run(simd, table, stage, std::array::from_mut(strip));
        }
    }
}

#[inline(always)]
fn every_lane<S: Simd>() -> u32 {
    u32::MAX >> (u32::BITS as usize - S::u16s::LEN)
}

/// What a stage reads and writes, borrowed once for all strips.
struct Tile<'a> {
    planes: &'a [u16],
    row_pitch: usize,
    norms: &'a [i16],
    carries: &'a mut [u16],
    slots: &'a mut [u16],
}

impl Tile<'_> {
    #[inline(always)]
    fn run<S: Simd, P: Probe, const N: usize>(
        &mut self,
        simd: S,
        table: &Table<P>,
        stage: &Stage,
        strips: &mut [Strip; N],
    ) {
        let mut blocks = [table.block::<S>(self.planes, S::i16s::splat(simd, 0)); N];
        let mut sums = [S::u16s::splat(simd, 0); N];
        for (index, strip) in strips.iter().enumerate() {
            let first = strip.place();
            let origin = usize::from(first.y) * self.row_pitch + usize::from(first.x);
            blocks[index] = table.block(&self.planes[origin..], load(simd, self.norms, first.index()));
            if stage.takes_carry {
                sums[index] = load(simd, self.carries, first.index());
            }
        }
        let passed = stage.run(table, &blocks, self.slots, &mut sums);
        for (index, strip) in strips.iter_mut().enumerate() {
            strip.live &= passed[index] as u32;
            if stage.gives_carry {
                store(sums[index], self.carries, strip.place().index());
            }
        }
    }
}
