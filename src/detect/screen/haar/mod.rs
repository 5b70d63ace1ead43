//! A Haar test in 16 bits. Sums wrap, which is harmless when the feature's own range fits.

mod compile;

use super::{
    block::Block,
    kernel::{Node, Probe, Sink, each_block},
    layout::PlaneSet,
};
use crate::{
    model::{Cascade, HaarTest},
    simd::multiply_high,
};
use fearless_simd::prelude::*;

/// How the corners combine. `a` to `d` have a weight of one, and `w` is the first of the weights.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Shape {
    /// `a + b − c − d + 2·(e − f)`: two rectangles that share a side.
    Edge,
    /// `a + b − c − d + w·(e + f − g − h)`.
    Line,
    /// `w·(a + b + c + d − 2·(e + f + g + h) + 4·i)`: a 2×2 checkerboard.
    Diagonal,
    /// Two rectangles, each with its weight. A feature too large for 16 bits is cut into rectangles that are
    /// not, whose sums drop their low bits. Only this shape and the next two allow for a value that is off.
    TwoRects,
    ThreeRects,
    FourRects,
    /// Beyond 16 bits, as with fractional weights: either side stays possible.
    Unknown,
}

#[derive(Clone, Copy, Debug)]
pub struct HaarProbe {
    shape: Shape,
    corners: [u32; 16],
    weights: [u16; 4],
    /// The low bits that each rectangle of a cut-up feature drops.
    dropped: u8,
    /// Times a window's norm over 2¹⁶, these lie above and below its threshold.
    upper: i16,
    lower: i16,
    /// The threshold's sign: added to a norm, which is off by less than 1, it errs upwards.
    sign: i16,
    /// The most that the value can be off by.
    slack: i16,
}

impl Probe for HaarProbe {
    type Test = HaarTest;

    fn shift(test: &HaarTest, cascade: &Cascade) -> u32 {
        compile::shift(test, cascade)
    }

    fn new(test: &HaarTest, swapped: bool, cascade: &Cascade, coarse: u32, planes: &mut PlaneSet) -> Self {
        Self::compile(test, swapped, cascade, coarse, planes)
    }

    fn corners(&mut self) -> &mut [u32] {
        let count = match self.shape {
            Shape::Edge => 6,
            Shape::Line | Shape::TwoRects => 8,
            Shape::Diagonal => 9,
            Shape::ThreeRects => 12,
            Shape::FourRects => 16,
            Shape::Unknown => 0,
        };
        &mut self.corners[..count]
    }

    fn kind(&self) -> u8 {
        self.shape as u8
    }

    #[inline(always)]
    fn run<S: Simd, const N: usize>(
        mut nodes: &[Node<Self>],
        blocks: [Block<S>; N],
        sink: &mut impl Sink<S>,
    ) {
        // One loop for each shape, left only when the shape changes.
        macro_rules! while_shape {
            ($shape:expr, |$probe:ident, $block:ident| $sides:expr) => {
                while let [Node { probe: $probe, flow }, rest @ ..] = nodes
                    && $probe.shape == $shape
                {
                    sink.begin(flow);
                    each_block!(index < N, {
                        let $block = &blocks[index];
                        let (left, right) = $sides;
                        sink.take(index, left, right);
                    });
                    sink.end(flow);
                    nodes = rest;
                }
            };
        }
        let all = S::mask16s::splat(blocks[0].norms.token(), true);
        while !nodes.is_empty() {
            while_shape!(Shape::Edge, |probe, block| probe.sides(block, probe.edge(block), 0));
            while_shape!(Shape::Line, |probe, block| probe.sides(block, probe.line(block), 0));
            while_shape!(Shape::Diagonal, |probe, block| probe.sides(block, probe.diagonal(block), 0));
            while_shape!(Shape::TwoRects, |probe, block| probe.rects(block, 2));
            while_shape!(Shape::ThreeRects, |probe, block| probe.rects(block, 3));
            while_shape!(Shape::FourRects, |probe, block| probe.rects(block, 4));
            while_shape!(Shape::Unknown, |probe, _block| (all, all));
        }
    }
}

impl HaarProbe {
    /// The lanes that may go left, and those that may go right.
    #[inline(always)]
    fn sides<S: Simd>(&self, block: &Block<S>, value: S::u16s, slack: i16) -> (S::mask16s, S::mask16s) {
        let (simd, value) = (value.token(), value.bitcast::<S::i16s>());
        (
            !(value - slack)
                .simd_gt(multiply_high(block.norms + self.sign, S::i16s::splat(simd, self.upper))),
            (value + slack).simd_gt(multiply_high(block.norms - self.sign, S::i16s::splat(simd, self.lower))),
        )
    }

    #[inline(always)]
    fn edge<S: Simd>(&self, block: &Block<S>) -> S::u16s {
        self.rect(block, 0) + (block.corner(self.corners[4]) - block.corner(self.corners[5])) * 2
    }

    #[inline(always)]
    fn line<S: Simd>(&self, block: &Block<S>) -> S::u16s {
        self.rect(block, 0) + self.rect(block, 4) * self.weights[0]
    }

    #[inline(always)]
    fn diagonal<S: Simd>(&self, block: &Block<S>) -> S::u16s {
        let [outer, middles] = [self.four(block, 0), self.four(block, 4)];
        let inner = block.corner(self.corners[8]) * 2 - middles[0] - middles[1];
        (outer[0] + outer[1] + inner * 2) * self.weights[0]
    }

    #[inline(always)]
    fn rects<S: Simd>(&self, block: &Block<S>, count: usize) -> (S::mask16s, S::mask16s) {
        let mut value = S::u16s::splat(block.norms.token(), 0);
        for index in 0..count {
            value += (self.rect(block, 4 * index) >> u32::from(self.dropped)) * self.weights[index];
        }
        self.sides(block, value, self.slack)
    }

    #[inline(always)]
    fn rect<S: Simd>(&self, block: &Block<S>, first: usize) -> S::u16s {
        let [plus, minus] = self.four(block, first);
        plus - minus
    }

    /// Four corners, summed in pairs.
    #[inline(always)]
    fn four<S: Simd>(&self, block: &Block<S>, first: usize) -> [S::u16s; 2] {
        let at = &self.corners[first..];
        [block.corner(at[0]) + block.corner(at[1]), block.corner(at[2]) + block.corner(at[3])]
    }
}
