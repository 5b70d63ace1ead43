//! From a frame in any format and orientation to upright gray, in one pass.

use super::{Frame, GrayImage, PixelFormat};
use crate::{Result, pool::Pool, simd::transpose};
use fearless_simd::{Level, dispatch, prelude::*, u8x16};

/// Rows of the result that one thread converts at a time, and the longer side of a transposed block.
const BAND: usize = 64;
/// The shorter side of a transposed block: the lanes of a 128-bit vector.
const BLOCK: usize = 16;
/// Fewer pixels than this are converted sooner than another thread wakes.
const PIXELS_FOR_THREADS: usize = 200_000;

/// `image` must have the frame's upright size.
pub fn to_upright_gray(frame: &Frame, image: &mut GrayImage, pool: &Pool) -> Result<()> {
    let band = image.size().width as usize * BAND;
    let pool = if image.pixels().len() < PIXELS_FOR_THREADS { &Pool::default() } else { pool };
    pool.for_each(image.pixels_mut().chunks_mut(band).enumerate(), |(index, out)| {
        dispatch!(Level::new(), simd => convert_band(simd, frame, index * BAND, out));
        Ok(())
    })
}

#[inline(always)]
fn convert_band<S: Simd>(simd: S, frame: &Frame, top: usize, out: &mut [u8]) {
    let (width, height) = (frame.size().width as usize, frame.size().height as usize);
    if !frame.orientation().flips().transpose {
        for (y, out) in out.chunks_exact_mut(width).enumerate() {
            read_flipped(simd, frame, 0, top + y, out);
        }
        return;
    }
    let columns = out.len() / height;
    let mut block = [[0; BAND]; BLOCK];
    for first in (0..height).step_by(BLOCK) {
        let rows = BLOCK.min(height - first);
        for (y, row) in block[..rows].iter_mut().enumerate() {
            read_flipped(simd, frame, top, first + y, &mut row[..columns]);
        }
        for (index, out) in out.chunks_mut(BLOCK * height).enumerate() {
            let mut square = [u8x16::splat(simd, 0); BLOCK];
            for (vector, row) in square.iter_mut().zip(&block) {
                *vector = u8x16::from_slice(simd, &row[index * BLOCK..][..BLOCK]);
            }
            for (out, column) in out.chunks_exact_mut(height).zip(transpose(square)) {
                match out[first..].first_chunk_mut() {
                    Some(whole) => column.store_array(whole),
                    None => out[first..].copy_from_slice(&column.as_slice()[..rows]),
                }
            }
        }
    }
}

/// Reads gray pixels from column `x` of row `y`, both counted after the orientation's reversals.
#[inline(always)]
fn read_flipped<S: Simd>(simd: S, frame: &Frame, x: usize, y: usize, out: &mut [u8]) {
    let (flips, size, format) = (frame.orientation().flips(), frame.size(), frame.format());
    let x = if flips.columns { size.width as usize - x - out.len() } else { x };
    let y = if flips.rows { size.height as usize - 1 - y } else { y };
    let pixels = &frame.row(y)[x * format.bytes_per_pixel()..];
    simd.vectorize(
        #[inline(always)]
        || {
            const RGB: [u32; 3] = [9798, 19235, 3735];
            const BGR: [u32; 3] = [RGB[2], RGB[1], RGB[0]];
            match format {
                PixelFormat::Gray => out.copy_from_slice(&pixels[..out.len()]),
                PixelFormat::Rgb => weigh::<S, 3>(simd, pixels, RGB, out),
                PixelFormat::Bgr => weigh::<S, 3>(simd, pixels, BGR, out),
                PixelFormat::Rgba => weigh::<S, 4>(simd, pixels, RGB, out),
                PixelFormat::Bgra => weigh::<S, 4>(simd, pixels, BGR, out),
            }
            if flips.columns {
                out.reverse();
            }
        },
    );
}

/// OpenCV's conversion to gray: the first three of each pixel's `N` bytes, with weights in units of 2⁻¹⁵.
#[inline(always)]
fn weigh<S: Simd, const N: usize>(simd: S, mut pixels: &[u8], weights: [u32; 3], mut out: &mut [u8]) {
    let (bytes, lanes) = (S::u8s::LEN, S::u32s::LEN);
    let spread = S::u8s::from_fn(simd, |byte| (byte / 4 * N + byte % 4) as u8);
    let outer: S::i16s = S::u32s::splat(simd, weights[0] | weights[2] << 16).bitcast();
    let middle: S::i16s = S::u32s::splat(simd, weights[1]).bitcast();
    while out.len() >= bytes && pixels.len() >= 3 * lanes * N + bytes {
        let mut gray = [S::u32s::splat(simd, 0); 4];
        for (index, gray) in gray.iter_mut().enumerate() {
            let raw = S::u8s::from_slice(simd, &pixels[index * lanes * N..][..bytes]);
            let pairs: S::u16s = (if N == 4 { raw } else { raw.swizzle_dyn(spread) }).bitcast();
            let sum = (pairs & 255).bitcast::<S::i16s>().pairwise_dot_product(outer)
                + (pairs >> 8).bitcast::<S::i16s>().pairwise_dot_product(middle);
            *gray = ((sum + (1 << 14)) >> 15).bitcast();
        }
        gray[0]
            .relaxed_narrow(gray[1])
            .relaxed_narrow(gray[2].relaxed_narrow(gray[3]))
            .store_slice(&mut out[..bytes]);
        (pixels, out) = (&pixels[bytes * N..], &mut out[bytes..]);
    }
    for (out, pixel) in out.iter_mut().zip(pixels.as_chunks::<N>().0) {
        let sum: u32 = weights.iter().zip(pixel).map(|(weight, &channel)| weight * u32::from(channel)).sum();
        *out = ((sum + (1 << 14)) >> 15) as u8;
    }
}

#[cfg(test)]
mod tests {
    use crate::{Frame, Orientation, PixelFormat, Rect, Size};
    use rand::{RngCore, SeedableRng};

    /// The documented steps, one at a time, on a grid of buffer coordinates.
    fn upright_grid(size: Size, orientation: Orientation) -> Vec<Vec<(u32, u32)>> {
        let mut grid: Vec<Vec<_>> =
            (0..size.height).map(|y| (0..size.width).map(|x| (x, y)).collect()).collect();
        if orientation.bottom_up {
            grid.reverse();
        }
        for _ in 0..orientation.quarter_turns {
            grid = (0..grid[0].len()).map(|x| grid.iter().rev().map(|row| row[x]).collect()).collect();
        }
        if orientation.mirrored {
            grid.iter_mut().for_each(|row| row.reverse());
        }
        grid
    }

    #[test]
    fn every_format_and_orientation_gives_the_upright_gray_picture() {
        use PixelFormat::*;
        for (format, size) in [Gray, Rgb, Bgr, Rgba, Bgra]
            .into_iter()
            .flat_map(|f| [(f, Size::new(150, 83)), (f, Size::new(1, 2))])
        {
            let stride = size.width as usize * format.bytes_per_pixel() + 5;
            let mut data = vec![0; stride * size.height as usize - 5];
            rand_pcg::Pcg32::seed_from_u64(1).fill_bytes(&mut data);
            let gray = |(x, y): (u32, u32)| {
                let byte =
                    |i| u32::from(data[y as usize * stride + x as usize * format.bytes_per_pixel() + i]);
                let [r, g, b] = match format {
                    Gray => [0, 0, 0],
                    Rgb | Rgba => [0, 1, 2],
                    Bgr | Bgra => [2, 1, 0],
                };
                ((9798 * byte(r) + 19235 * byte(g) + 3735 * byte(b) + 16384) >> 15) as u8
            };
            for bits in 0..16 {
                let orientation = Orientation {
                    bottom_up: bits & 4 != 0,
                    quarter_turns: bits & 3,
                    mirrored: bits & 8 != 0,
                };
                let grid = upright_grid(size, orientation);
                let frame = Frame::new(&data, size.width, size.height, stride, format).unwrap();
                let image = frame.oriented(orientation).to_gray().unwrap();
                assert_eq!(image.size(), Size::new(grid[0].len() as u32, grid.len() as u32));
                assert!(
                    image.pixels().iter().copied().eq(grid.concat().into_iter().map(gray)),
                    "{orientation:?}"
                );

                let (corner, (x, y)) = (Rect::new(0, 0, 1, 1), grid[0][0]);
                assert_eq!(orientation.to_buffer(corner, size), Rect::new(x, y, 1, 1));
                assert_eq!(orientation.to_upright(Rect::new(x, y, 1, 1), size), corner);
            }
        }
    }
}
