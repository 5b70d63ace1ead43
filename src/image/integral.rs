//! Integral images: any rectangle's sum from four lookups. All of them wrap at 2³², which differences undo.

use super::{GrayView, Resizer, Window};
use crate::{
    Rect, Result, Size,
    memory::Aligned,
    simd::{MAX_LANES, dispatch, load, store},
};
use fearless_simd::{Level, prelude::*};

/// Which integrals are needed besides the plain one.
#[derive(Clone, Copy, Debug, Default)]
pub struct Planes {
    pub squares: bool,
    pub tilted: bool,
}

/// The integrals of one picture or tile. Entry (x, y) covers the pixels left of column x and above row y.
#[derive(Debug, Default)]
pub struct Integral {
    stride: usize,
    sums: Aligned<u32>,
    squares: Aligned<u32>,
    tilted: Aligned<u32>,
    /// The pixels of the row before, which the tilted integral needs.
    last_row: Aligned<u16>,
    resizer: Resizer,
}

/// Column 0 holds zeros and stands just before a cache line, so that the computed columns are aligned.
const MARGIN: usize = 16;
const ORIGIN: usize = MARGIN - 1;

impl Integral {
    /// Integrates a whole picture, reusing this one's memory.
    pub fn compute(&mut self, image: GrayView, planes: Planes) -> Result<()> {
        let size = image.size();
        self.compute_resized(Level::new(), image, size, size.into(), planes)
    }

    /// Integrates `part` of the picture that `source` would be at the size `whole`.
    #[inline(never)]
    pub fn compute_resized(
        &mut self,
        cpu: Level,
        source: GrayView,
        whole: Size,
        part: Rect,
        planes: Planes,
    ) -> Result<()> {
        self.make_room(part.size(), planes)?;
        dispatch!(across lanes, cpu, simd => self.integrate(simd, source, whole, part, planes))
    }

    /// Allocates what a picture of that size takes. The contents are then unspecified.
    pub fn make_room(&mut self, size: Size, planes: Planes) -> Result<()> {
        let width = (size.width as usize).next_multiple_of(MAX_LANES);
        // Vector readers may run on past the last entry.
        let len = (size.height as usize + 1) * (MARGIN + width) + 4 * MAX_LANES;
        self.sums.grow(len)?;
        self.squares.grow(if planes.squares { len } else { 0 })?;
        self.tilted.grow(if planes.tilted { len } else { 0 })?;
        self.last_row.grow(width)
    }

    #[inline(always)]
    fn integrate<S: Simd>(
        &mut self,
        simd: S,
        source: GrayView,
        whole: Size,
        part: Rect,
        planes: Planes,
    ) -> Result<()> {
        let (width, height) = ((part.width as usize).next_multiple_of(MAX_LANES), part.height as usize);
        let stride = MARGIN + width;
        self.stride = stride;
        for plane in [&mut self.sums, &mut self.squares, &mut self.tilted] {
            plane.get_mut(..stride).unwrap_or_default().fill(0);
        }
        let mut rows = self.resizer.start(simd, source, whole, part)?;
        for y in 0..height {
            let pixels = rows.next(simd);
            accumulate::<S, false>(simd, pixels, &mut self.sums[y * stride..][..2 * stride]);
            if planes.squares {
                accumulate::<S, true>(simd, pixels, &mut self.squares[y * stride..][..2 * stride]);
            }
            if planes.tilted {
                if y > 0 {
                    tilt(simd, &self.last_row, pixels, &mut self.tilted[(y - 1) * stride..][..3 * stride]);
                }
                self.last_row[..width].copy_from_slice(pixels);
            }
        }
        Ok(())
    }

    /// The integrals as seen from a window whose top-left corner is at `x`, `y`.
    #[inline(always)]
    pub fn window(&self, x: u32, y: u32) -> Window<'_> {
        let whole =
            Window { stride: self.stride, sums: &self.sums, squares: &self.squares, tilted: &self.tilted };
        whole.moved(ORIGIN + y as usize * self.stride + x as usize)
    }
}

/// Fills the second of two `rows` from the first and a row of pixels, or of their squares.
#[inline(always)]
fn accumulate<S: Simd, const SQUARES: bool>(simd: S, pixels: &[u16], rows: &mut [u32]) {
    let (lanes, zero) = (S::u32s::LEN, S::u32s::splat(simd, 0));
    let (above, out) = rows.split_at_mut(rows.len() / 2);
    out[ORIGIN] = 0;
    let rows = above[MARGIN..].chunks_exact(2 * lanes).zip(out[MARGIN..].chunks_exact_mut(2 * lanes));
    let last_lane = S::u8s::from_fn(simd, |byte| (4 * (lanes - 1) + byte % 4) as u8);
    let mut carry = zero;
    for (pixels, (above, out)) in pixels.chunks_exact(2 * lanes).zip(rows) {
        let pixels = S::u16s::from_slice(simd, pixels);
        // Summing pairs first halves the slow part, the prefix across lanes.
        let pairs: S::u32s = (if SQUARES { pixels * pixels } else { pixels }).bitcast();
        let second = pairs >> 16;
        let mut prefix = (pairs & 0xffff) + second;
        prefix += prefix.shift_elements_right::<1>(0);
        prefix += prefix.shift_elements_right::<2>(0);
        prefix += prefix.shift_elements_right::<4>(0);
        prefix += prefix.shift_elements_right::<8>(0);
        prefix += carry;
        carry = prefix.swizzle_dyn(last_lane);
        let (low, high) = (prefix - second).interleave(prefix);
        store(low + load::<S, S::u32s>(simd, above, 0), out, 0);
        store(high + load::<S, S::u32s>(simd, above, lanes), out, lanes);
    }
}

/// Fills the last of three `rows` of the tilted integral, so that each smallest tilted rectangle, which is a
/// pixel and the one above it, gets its sum. Larger ones are made of those, so what the first two rows and the
/// outer columns hold cancels out.
#[inline(always)]
fn tilt<S: Simd>(simd: S, upper: &[u16], lower: &[u16], rows: &mut [u32]) {
    let (lanes, stride) = (S::u32s::LEN, rows.len() / 3);
    let (known, out) = rows.split_at_mut(2 * stride + 1);
    let (top, middle) = (&known[MARGIN..], &known[stride + MARGIN - 1..]);
    let out = out[MARGIN - 1..].chunks_exact_mut(2 * lanes);
    for (index, (out, lower)) in out.zip(lower.chunks_exact(2 * lanes)).enumerate() {
        let x = index * 2 * lanes;
        let (top, middle) = (&top[x..][..2 * lanes], &middle[x..][..2 * lanes + 2]);
        let (low, high) = (load::<S, S::u16s>(simd, upper, x) + S::u16s::from_slice(simd, lower)).widen();
        for (x, pixels) in [(0, low), (lanes, high)] {
            let sides = load::<S, S::u32s>(simd, middle, x) + load::<S, S::u32s>(simd, middle, x + 2);
            store(pixels + sides - load::<S, S::u32s>(simd, top, x), out, x);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::{Rng, RngCore, SeedableRng};

    #[test]
    fn sums_match_counting_pixel_by_pixel_at_every_cpu_level() {
        let mut rng = rand_pcg::Pcg32::seed_from_u64(3);
        let mut integral = Integral::default();
        for (level, width) in crate::simd::levels().into_iter().flat_map(|l| [(l, 75), (l, 64), (l, 7)]) {
            let size = Size::new(width, 30);
            let mut pixels = vec![0; size.area() as usize];
            rng.fill_bytes(&mut pixels);
            let image = GrayView::new(&pixels, size, width as usize);
            let planes = Planes { squares: true, tilted: true };
            integral.compute_resized(level, image, size, size.into(), planes).unwrap();
            let total = |power, inside: &dyn Fn(i64, i64) -> bool| -> u32 {
                let chosen =
                    (0..).zip(&pixels).filter(|(i, _)| inside(i % i64::from(width), i / i64::from(width)));
                chosen.map(|(_, &pixel)| u32::from(pixel).pow(power)).sum()
            };
            let triangle = |x: u32, y: u32| total(1, &|u, v| (u - i64::from(x) + 1).abs() < i64::from(y) - v);
            let window = integral.window(0, 0);
            for _ in 0..300 {
                let (w, h) = (rng.random_range(1..4), rng.random_range(1..5));
                let (x, y) = (rng.random_range(h..=width - w), rng.random_range(0..=30 - w - h));
                let rect = Rect::new(x, y, w, h);
                let inside = |u, v| (x..x + w).contains(&(u as u32)) && (y..y + h).contains(&(v as u32));
                assert_eq!(
                    (window.sum(rect), window.of_squares().sum(rect)),
                    (total(1, &inside), total(2, &inside))
                );
                let tilted = triangle(x, y) + triangle(x + w - h, y + w + h)
                    - triangle(x - h, y + h)
                    - triangle(x + w, y + w);
                assert_eq!(window.corners(rect, true, 1).sum(0), tilted, "{rect:?} of {size}");
            }
        }
    }
}
