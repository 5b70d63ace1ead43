//! Reads the sums of rectangles out of integral images.

use crate::{Rect, simd::load};
use fearless_simd::prelude::*;

/// Integrals from one corner on: entry (x, y) is at `y * stride + x`. Those not computed hold anything.
#[derive(Clone, Copy, Debug)]
pub struct Window<'a> {
    pub stride: usize,
    pub sums: &'a [u32],
    pub squares: &'a [u32],
    pub tilted: &'a [u32],
}

impl<'a> Window<'a> {
    /// The window that starts `offset` entries further on.
    #[inline(always)]
    pub fn moved(&self, offset: usize) -> Self {
        let from = |plane| <[u32]>::get(plane, offset..).unwrap_or_default();
        Self {
            stride: self.stride,
            sums: from(self.sums),
            squares: from(self.squares),
            tilted: from(self.tilted),
        }
    }

    /// The sum of a rectangle's pixels.
    #[inline(always)]
    pub fn sum(&self, rect: Rect) -> u32 {
        self.corners(rect, false, 1).sum(0)
    }

    /// The same window in the picture of the pixels' squares.
    #[inline(always)]
    pub fn of_squares(&self) -> Self {
        Self { sums: self.squares, ..*self }
    }

    /// A rectangle's corners in `span` windows, from this one on. A tilted rectangle hangs from `x`, `y`, its
    /// width running down to the right and its height down to the left.
    #[inline(always)]
    pub fn corners(&self, rect: Rect, tilted: bool, span: usize) -> Corners<'a> {
        let (plane, across, down) = if tilted {
            (self.tilted, self.stride + 1, self.stride - 1)
        } else {
            (self.sums, 1, self.stride)
        };
        let first = rect.y as usize * self.stride + rect.x as usize;
        let (across, down) = (rect.width as usize * across, rect.height as usize * down);
        let plane = &plane[first..first + across + down + span];
        let from = |at: usize| &plane[at..][..span];
        Corners([from(0), from(across), from(down), from(across + down)])
    }
}

/// One rectangle in many windows. Its slices are equally long, so that one bounds check serves them all.
#[derive(Clone, Copy, Debug)]
pub struct Corners<'a>([&'a [u32]; 4]);

impl Corners<'_> {
    /// The sum of its pixels in the window that is `offset` entries after the first.
    #[inline(always)]
    pub fn sum(&self, offset: usize) -> u32 {
        let [a, b, c, d] = self.0;
        a[offset].wrapping_add(d[offset]).wrapping_sub(b[offset]).wrapping_sub(c[offset])
    }

    /// [`Self::sum`] for a vector of windows, from `offset` on.
    #[inline(always)]
    pub fn sums<S: Simd>(&self, simd: S, offset: usize) -> S::u32s {
        let [a, b, c, d] = self.0;
        let diagonal = load::<S, S::u32s>(simd, a, offset) + load::<S, S::u32s>(simd, d, offset);
        diagonal - load::<S, S::u32s>(simd, b, offset) - load::<S, S::u32s>(simd, c, offset)
    }

    /// The same rectangle in only `span` of the windows, from `offset` on.
    #[inline(always)]
    pub fn part(&self, offset: usize, span: usize) -> Self {
        let [a, b, c, d] = self.0;
        Self([&a[offset..][..span], &b[offset..][..span], &c[offset..][..span], &d[offset..][..span]])
    }
}
