//! An LBP test in 16 bits: exact for cells of up to 128 pixels, and for larger ones unless two are near equal.

use super::{
    block::Block,
    kernel::{Node, Probe, Sink, each_block, only},
    layout::{Plane, PlaneSet, corner},
};
use crate::{
    Rect,
    feature::Lbp,
    model::{Cascade, LbpTest},
};
use fearless_simd::{prelude::*, u8x16};

/// On a shifted plane a cell's sum is off by less than 2, so cells this far apart compare correctly.
const MARGIN: u16 = 4;

#[derive(Clone, Copy, Debug)]
pub struct LbpProbe {
    /// The grid's corners, row by row.
    corners: [u32; 16],
    /// A bit for each code that goes left.
    left_codes: [[u8; 16]; 2],
    shifted: bool,
}

impl Probe for LbpProbe {
    type Test = LbpTest;

    fn shift(test: &LbpTest, _: &Cascade) -> u32 {
        let largest = 255 * test.feature.cell.size().area();
        if largest <= i16::MAX as u64 { 0 } else { largest.div_ceil(32_000).next_power_of_two().ilog2() }
    }

    fn new(test: &LbpTest, swapped: bool, cascade: &Cascade, coarse: u32, planes: &mut PlaneSet) -> Self {
        let (Rect { x, y, width, height }, shifted) = (test.feature.cell, Self::shift(test, cascade) > 0);
        let plane = planes.index(Plane { tilted: false, shift: if shifted { coarse } else { 0 } });
        let corners =
            std::array::from_fn(|i| corner(plane, x + i as u32 % 4 * width, y + i as u32 / 4 * height));
        let byte = |i: usize| test.left_codes[i / 4].to_le_bytes()[i % 4] ^ if swapped { 0xff } else { 0 };
        Self { corners, left_codes: [0, 16].map(|half| std::array::from_fn(|i| byte(half + i))), shifted }
    }

    fn corners(&mut self) -> &mut [u32] {
        &mut self.corners
    }

    fn kind(&self) -> u8 {
        self.shifted.into()
    }

    #[inline(always)]
    fn run<S: Simd, const N: usize>(nodes: &[Node<Self>], blocks: [Block<S>; N], sink: &mut impl Sink<S>) {
        for Node { probe, flow } in nodes {
            sink.begin(flow);
            if probe.shifted {
                each_block!(index < N, {
                    let (left, unsure) = probe.roughly(&blocks[index]);
                    sink.take(index, left | unsure, !left | unsure);
                });
            } else {
                each_block!(index < N, {
                    let left = probe.exactly(&blocks[index]);
                    sink.take(index, left, !left);
                });
            }
            sink.end(flow);
        }
    }
}

impl LbpProbe {
    /// The lanes that go left.
    #[inline(always)]
    fn exactly<S: Simd>(&self, block: &Block<S>) -> S::mask16s {
        let (simd, cells) = (block.norms.token(), self.cells(block));
        let mut bits = [S::mask16s::splat(simd, false); 8];
        for (bit, (x, y)) in bits.iter_mut().zip(Lbp::RING) {
            *bit = !cells[1][1].bitcast::<S::i16s>().simd_gt(cells[y][x].bitcast::<S::i16s>());
        }
        self.look_up(simd, bits)
    }

    /// The lanes that seem to go left, and those that are too close to call.
    #[inline(always)]
    fn roughly<S: Simd>(&self, block: &Block<S>) -> (S::mask16s, S::mask16s) {
        let (simd, cells) = (block.norms.token(), self.cells(block));
        let (mut bits, mut nearest) = ([S::mask16s::splat(simd, false); 8], S::u16s::splat(simd, u16::MAX));
        for (bit, (x, y)) in bits.iter_mut().zip(Lbp::RING) {
            let difference: S::i16s = (cells[y][x] - cells[1][1]).bitcast();
            *bit = difference.simd_gt(0);
            nearest = nearest.min(difference.unsigned_abs());
        }
        (self.look_up(simd, bits), nearest.simd_lt(MARGIN))
    }

    #[inline(always)]
    fn cells<S: Simd>(&self, block: &Block<S>) -> [[S::u16s; 3]; 3] {
        let mut strips = [[S::u16s::splat(block.norms.token(), 0); 3]; 4];
        // Every layout spaces rows evenly, and five offsets stay in registers where sixteen would not.
        let [a, b, c, d, below, ..] = self.corners;
        for (row, strip) in (0..).zip(&mut strips) {
            let down = row * (below - a) as usize;
            let (a, b) = (block.corner_below(a, down), block.corner_below(b, down));
            let (c, d) = (block.corner_below(c, down), block.corner_below(d, down));
            *strip = [b - a, c - b, d - c];
        }
        let mut cells = [strips[1], strips[2], strips[3]];
        for (cells, above) in cells.iter_mut().zip(strips) {
            *cells = [cells[0] - above[0], cells[1] - above[1], cells[2] - above[2]];
        }
        cells
    }

    /// The code's high five bits choose a byte of the set, by two shuffles, and its low three a bit of that.
    #[inline(always)]
    fn look_up<S: Simd>(&self, simd: S, bits: [S::mask16s; 8]) -> S::mask16s {
        let zero = S::u16s::splat(simd, 0);
        let mut index = zero;
        for bit in 0..4 {
            index += only::<S>(bits[3 + bit], S::u16s::splat(simd, 1 << bit));
        }
        let mut bytes = [zero; 2];
        for (byte, codes) in bytes.iter_mut().zip(self.left_codes) {
            let codes = S::u8s::block_splat(u8x16::load_array(simd, codes));
            *byte = codes.swizzle_dyn_within_blocks(index.bitcast::<S::u8s>()).bitcast();
        }
        let mut byte = bits[7].select(bytes[1], bytes[0]);
        for (&set, shift) in bits.iter().zip([1, 2, 4]) {
            byte = set.select(byte >> shift, byte);
        }
        (byte & 1).simd_eq(1)
    }
}
