//! Turns a tile's 32-bit integrals into the screen's 16-bit planes and norms.

use super::{PITCH, Row, layout::Dense};
use crate::{
    Size,
    feature::inner_rect,
    image::{Corners, Integral},
    model::Cascade,
    simd::load,
};
use fearless_simd::prelude::*;

/// A norm is a window's standard deviation times this. The largest, 127.5, just fits in an `i16`.
pub const NORM_UNIT: f64 = 256.0;
/// A norm is less than this far from its true value.
pub const NORM_ERROR: f64 = 0.6;

#[inline(always)]
pub fn narrow<S: Simd>(simd: S, integral: &Integral, layout: &Dense, grid: Size, out: &mut [u16]) {
    let (lanes, step, source) = (S::u16s::LEN, layout.step as usize, integral.window(0, 0));
    let columns = (grid.width as usize - 1) * step + layout.window.width as usize + 1;
    let rows = (grid.height as usize - 1) * step + layout.window.height as usize + 1;
    let vectors = columns.div_ceil(lanes * step);
    for (plane, out) in layout.planes.planes().iter().zip(out.chunks_mut(layout.plane_len)) {
        let wide = if plane.tilted { source.tilted } else { source.sums };
        for (y, out) in out.chunks_exact_mut(layout.stride()).take(rows).enumerate() {
            let wide = wide[y * source.stride..][..vectors * lanes * step].chunks_exact(lanes * step);
            let (even, odd) = out.split_at_mut(layout.run);
            if step == 1 {
                for (wide, out) in wide.zip(even.chunks_exact_mut(lanes)) {
                    shifted(simd, wide, plane.shift).store_slice(out);
                }
                continue;
            }
            for (wide, (even, odd)) in wide.zip(even.chunks_exact_mut(lanes).zip(odd.chunks_exact_mut(lanes)))
            {
                let both =
                    shifted(simd, wide, plane.shift).deinterleave(shifted(simd, &wide[lanes..], plane.shift));
                both.0.store_slice(even);
                both.1.store_slice(odd);
            }
        }
    }
}

#[inline(always)]
fn shifted<S: Simd>(simd: S, wide: &[u32], shift: u32) -> S::u16s {
    let (low, high): (S::u32s, S::u32s) = (load(simd, wide, 0), load(simd, wide, S::u32s::LEN));
    (low >> shift).narrow(high >> shift)
}

/// Fills in the norms, drops the windows that are certainly too flat, and keeps those that may be out of
/// [`Row::failed_first`].
#[inline(always)]
pub fn norms<S: Simd, const STEP: usize>(
    simd: S,
    integral: &Integral,
    cascade: &Cascade,
    columns: u32,
    rows: &mut [Row],
    out: &mut [i16],
) {
    let (lanes, inner) = (S::i16s::LEN, inner_rect(cascade.window));
    let least = f64::from(cascade.min_contrast) * NORM_UNIT;
    let (flat, sharp) = ((least - NORM_ERROR).floor() as i16, (least + NORM_ERROR).ceil() as i16);
    let (area, vectors) = (inner.size().area() as i32, (columns as usize).div_ceil(lanes));
    for (y, out) in (0..).zip(out.chunks_exact_mut(PITCH).take(rows.len())) {
        let (window, span) = (integral.window(0, y * STEP as u32), vectors * lanes * STEP);
        let (sums, squares) =
            (window.corners(inner, false, span), window.of_squares().corners(inner, false, span));
        for (index, out) in out.chunks_exact_mut(lanes).take(vectors).enumerate() {
            let (sums, squares) =
                (boxes::<S, STEP>(simd, sums, index), boxes::<S, STEP>(simd, squares, index));
            let low = deviation::<S>(sums[0], squares[0], area);
            low.saturating_narrow(deviation::<S>(sums[1], squares[1], area)).store_slice(out);
        }
    }
    for (row, norms) in rows.iter_mut().zip(out.chunks_exact(PITCH)) {
        let (mut maybe, mut certainly) = (0, 0);
        for x in (0..Row::BITS as usize).step_by(lanes) {
            let norms: S::i16s = load(simd, norms, x);
            maybe |= u128::from(norms.simd_gt(flat).to_bitmask()) << x;
            certainly |= u128::from(norms.simd_gt(sharp).to_bitmask()) << x;
        }
        row.live &= maybe;
        row.failed_first &= certainly;
    }
}

/// A rectangle's sums in the `index`th strip of a row's windows.
#[inline(always)]
fn boxes<S: Simd, const STEP: usize>(simd: S, corners: Corners, index: usize) -> [S::i32s; 2] {
    let (lanes, mut sums) = (S::u32s::LEN, [S::i32s::splat(simd, 0); 4]);
    let strip = corners.part(index * 2 * lanes * STEP, 2 * lanes * STEP);
    for (index, sum) in sums.iter_mut().enumerate().take(2 * STEP) {
        *sum = strip.sums(simd, index * lanes).bitcast();
    }
    if STEP == 1 { [sums[0], sums[1]] } else { [sums[0].unzip_low(sums[1]), sums[2].unzip_low(sums[3])] }
}

#[inline(always)]
fn deviation<S: Simd>(sums: S::i32s, squares: S::i32s, area: i32) -> S::i32s {
    let per_pixel = 1.0 / area as f32;
    // Centring on a whole number near the mean is exact, and leaves floats nothing large to cancel.
    let mean: S::i32s = (sums.to_float::<S::f32s>() * per_pixel).to_int();
    let rest = sums - mean * area;
    let squares = (squares - mean * (sums + rest)).to_float::<S::f32s>() * per_pixel;
    let rest = rest.to_float::<S::f32s>() * per_pixel;
    ((squares - rest * rest).abs().sqrt() * NORM_UNIT as f32 + 0.5).to_int()
}
