//! Bilinear resizing with the exact integer arithmetic of OpenCV's `INTER_LINEAR_EXACT`.

use super::GrayView;
use crate::{
    Rect, Result, Size,
    memory::{self, Aligned},
    simd::{MAX_LANES, load, multiply_high},
};
use fearless_simd::prelude::*;

/// Scratch memory starts out with room for this many columns, so that no later tile has to allocate.
const ROOM: usize = 512;

/// Maps the positions along one axis of the result to the source.
#[derive(Clone, Copy)]
struct Axis {
    ratio: f64,
    last: f64,
}

impl Axis {
    fn new(source: u32, target: u32) -> Self {
        // Not `source / target`, which now and then rounds differently.
        Self { ratio: 1.0 / (f64::from(target) / f64::from(source)), last: f64::from(source - 1) }
    }

    /// The source position in 256ths: a pixel's index, and in the low byte the next pixel's weight.
    #[inline(always)]
    fn position(self, index: u32) -> u32 {
        let position = (self.ratio * (f64::from(index as i32) + 0.5) - 0.5).max(0.0).min(self.last);
        // Adding 2⁵² rounds to an integer, ties to even, and leaves it in the low bits.
        (position * 256.0 + (1u64 << 52) as f64).to_bits() as u32
    }
}

/// Scratch memory for resizing one part of a picture, row by row.
#[derive(Debug, Default)]
pub struct Resizer {
    positions: Vec<u32>,
    /// Where to read vectors of source bytes: equally many for each vector of results.
    fetches: Vec<u32>,
    /// For each fetch, where its bytes go among the results' pairs of neighbours.
    shuffles: Aligned<u8>,
    /// Two factors for each column, and the result.
    rows: Aligned<u16>,
}

impl Resizer {
    /// Starts on `part` of the picture that `source` would be at the size `whole`.
    #[inline(always)]
    pub fn start<'a, S: Simd>(
        &'a mut self,
        _: S,
        source: GrayView<'a>,
        whole: Size,
        part: Rect,
    ) -> Result<Rows<'a>> {
        let width = (part.width as usize).next_multiple_of(MAX_LANES);
        let resizes = whole != source.size;
        if resizes {
            self.plan(Axis::new(source.size.width, whole.width), part, width, S::u16s::LEN)?;
        }
        self.rows.grow(3 * width.max(ROOM))?;
        let (of_pair, rest) = self.rows.split_at_mut(width);
        let (of_right, rest) = rest.split_at_mut(width);
        for ((of_pair, of_right), position) in of_pair.iter_mut().zip(&mut *of_right).zip(&self.positions) {
            // A pair is left + 256·right, so the second factor takes back what the first adds too much.
            let weight = (position & 255) as u16;
            (*of_pair, *of_right) = (256 - weight, weight * 257);
        }
        Ok(Rows {
            source,
            axis: resizes.then(|| Axis::new(source.size.height, whole.height)),
            x: part.x,
            y: part.y,
            columns: Columns { fetches: &self.fetches, shuffles: &self.shuffles, of_pair, of_right },
            result: &mut rest[..width],
        })
    }

    /// Works out where `width` columns, from the part's first on, come from.
    #[inline(always)]
    fn plan(&mut self, axis: Axis, part: Rect, width: usize, lanes: usize) -> Result<()> {
        memory::restart(&mut self.positions, ROOM)?;
        memory::resize(&mut self.positions, width, 0)?;
        for (x, position) in self.positions.iter_mut().enumerate() {
            *position = axis.position((part.x + x as u32).min(part.right() - 1));
        }
        let (bytes, vectors) = (2 * lanes, self.positions.chunks_exact(lanes));
        let each = vectors.clone().map(|positions| fetches(positions).count()).max().unwrap_or(1);
        memory::restart(&mut self.fetches, ROOM)?;
        memory::resize(&mut self.fetches, vectors.len() * each, 0)?;
        self.shuffles.grow(self.fetches.len().max(ROOM) * bytes)?;
        let mut slots = self.fetches.iter_mut().zip(self.shuffles.chunks_exact_mut(bytes));
        for positions in vectors {
            let (mut needed, mut last) = (fetches(positions), 0);
            for (from, shuffle) in slots.by_ref().take(each) {
                // To fetch the same bytes again does no harm.
                last = needed.next().unwrap_or(last);
                *from = last;
                for (pair, position) in shuffle.as_chunks_mut().0.iter_mut().zip(positions) {
                    let index = (position >> 8).wrapping_sub(last);
                    *pair = [index.min(255) as u8, index.wrapping_add(1).min(255) as u8];
                }
            }
        }
        Ok(())
    }
}

/// The starts of the vectors of bytes that hold the pixel at each position, and the one after it.
#[inline(always)]
fn fetches(positions: &[u32]) -> impl Iterator<Item = u32> {
    let bytes = 2 * positions.len() as u32;
    std::iter::successors(Some(positions[0] >> 8), move |from| {
        let next = positions.partition_point(|position| (position >> 8) + 1 < from + bytes);
        positions.get(next).map(|position| (position >> 8).max(from + bytes))
    })
}

/// The rows of a resized part, from the top.
pub struct Rows<'a> {
    source: GrayView<'a>,
    /// `None` at the source's own size.
    axis: Option<Axis>,
    x: u32,
    y: u32,
    columns: Columns<'a>,
    result: &'a mut [u16],
}

impl Rows<'_> {
    /// The next row, one pixel in each element, padded to a multiple of [`MAX_LANES`].
    #[inline(always)]
    pub fn next<S: Simd>(&mut self, simd: S) -> &[u16] {
        let (lanes, y) = (S::u16s::LEN, self.y);
        self.y += 1;
        // Bytes after a row's end get a weight of zero, so any that the buffer has will do.
        let row = |y: u32| &self.source.pixels[y as usize * self.source.stride..];
        let Some(axis) = self.axis else {
            let row = &row(y)[self.x as usize..];
            for (index, out) in self.result.chunks_exact_mut(lanes).enumerate() {
                read(simd, row, index * lanes).widen().0.store_slice(out);
            }
            return self.result;
        };
        let position = axis.position(y);
        let (above, weight) = (position >> 8, (position << 8) as u16);
        // A whole weight does not fit in 16 bits, so a row that has it all is blended with itself.
        let (upper, lower) = (row(above), row(above + u32::from(weight > 0)));
        let upper = &upper[..lower.len()];
        let each = self.columns.fetches.len() * lanes / self.result.len();
        // Most pixels belong to the mild reductions, whose loop is worth compiling apart.
        match self.columns.fetches.last() {
            Some(&last) if each == 1 && last as usize + 2 * lanes <= lower.len() => {
                self.columns.blend::<S, true>(simd, [upper, lower], weight, 1, self.result)
            }
            _ => self.columns.blend::<S, false>(simd, [upper, lower], weight, each, self.result),
        }
        self.result
    }
}

struct Columns<'a> {
    fetches: &'a [u32],
    shuffles: &'a [u8],
    of_pair: &'a [u16],
    of_right: &'a [u16],
}

impl Columns<'_> {
    /// Makes a row from two of the source, with `each` fetches a vector. The lower has `weight` in 65,536.
    /// If `MILD`, there is one fetch and it lies inside the buffer.
    #[inline(always)]
    fn blend<S: Simd, const MILD: bool>(
        &self,
        simd: S,
        rows: [&[u8]; 2],
        weight: u16,
        each: usize,
        out: &mut [u16],
    ) {
        let (lanes, bytes) = (S::u16s::LEN, S::u8s::LEN);
        let weights = [S::u16s::splat(simd, weight), S::u16s::splat(simd, weight.wrapping_neg())];
        let fetches = self.fetches.chunks_exact(each).zip(self.shuffles.chunks_exact(each * bytes));
        let factors = self.of_pair.chunks_exact(lanes).zip(self.of_right.chunks_exact(lanes));
        for ((out, (fetches, shuffles)), (of_pair, of_right)) in
            out.chunks_exact_mut(lanes).zip(fetches).zip(factors)
        {
            let mut pairs = [S::u8s::splat(simd, 0); 2];
            for (&from, shuffle) in fetches.iter().zip(shuffles.chunks_exact(bytes)) {
                let shuffle = S::u8s::from_slice(simd, shuffle);
                for (pairs, row) in pairs.iter_mut().zip(rows) {
                    *pairs |= match MILD {
                        true => load::<S, S::u8s>(simd, row, from as usize).swizzle_dyn(shuffle),
                        false => read(simd, row, from as usize).swizzle_dyn_precise(shuffle),
                    };
                }
            }
            let (of_pair, of_right) =
                (S::u16s::from_slice(simd, of_pair), S::u16s::from_slice(simd, of_right));
            let (upper, lower): (S::u16s, S::u16s) = (pairs[0].bitcast(), pairs[1].bitcast());
            // Each row resized across, to 256 times its pixels' values.
            let upper = upper * of_pair + (upper >> 8) * of_right;
            let lower = lower * of_pair + (lower >> 8) * of_right;
            // Going up from the darker row keeps their difference within 16 bits.
            let darker = upper.min(lower);
            let share = darker.simd_eq(upper).select(weights[0], weights[1]);
            ((darker + 128 + multiply_high(upper.max(lower) - darker, share)) >> 8).store_slice(out);
        }
    }
}

/// The vector that starts at `row[from]`, with zeros past the buffer's end.
#[inline(always)]
fn read<S: Simd>(simd: S, row: &[u8], from: usize) -> S::u8s {
    match row.get(from..from + S::u8s::LEN) {
        Some(whole) => S::u8s::from_slice(simd, whole),
        None => load(simd, &padded(row.get(from..).unwrap_or_default()), 0),
    }
}

#[cold]
fn padded(end: &[u8]) -> [u8; 2 * MAX_LANES] {
    let mut bytes = [0; 2 * MAX_LANES];
    bytes[..end.len()].copy_from_slice(end);
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::{Rng, RngCore, SeedableRng};

    fn plain_tap(source: u32, target: u32, index: u32) -> (usize, usize, u32) {
        let position = 1.0 / (f64::from(target) / f64::from(source)) * (f64::from(index) + 0.5) - 0.5;
        let (floor, last) = (position.floor(), source as usize - 1);
        match floor {
            ..0.0 => (0, 0, 0),
            _ if floor as usize >= last => (last, last, 0),
            _ => (floor as usize, floor as usize + 1, ((position - floor) * 256.0).round_ties_even() as u32),
        }
    }

    #[test]
    fn matches_a_result_from_opencv() {
        let pixels = [0, 10, 200, 255, 30, 90, 7, 64, 128, 250, 1, 2, 3, 4, 5];
        let size = Size::new(3, 2);
        let resized = GrayView::new(&pixels, Size::new(5, 3), 5).resized(size, size.into()).unwrap();
        assert_eq!(resized.pixels(), [18, 166, 131, 17, 18, 56]);
    }

    #[test]
    fn matches_the_plain_formula_at_every_ratio_and_cpu_level() {
        let mut rng = rand_pcg::Pcg32::seed_from_u64(2);
        let mut resizer = Resizer::default();
        for case in 0..200 {
            let size = Size::new(rng.random_range(1..[70, 4000][case % 2]), rng.random_range(1..12));
            let whole = Size::new(rng.random_range(1..[150, 40, 900][case % 3]), rng.random_range(1..12));
            let whole = if case % 7 == 0 { size } else { whole };
            let (x, y) = (rng.random_range(0..whole.width), rng.random_range(0..whole.height));
            let part = Rect::new(x, y, whole.width - x, whole.height - y);
            let mut pixels = vec![0; size.area() as usize];
            rng.fill_bytes(&mut pixels);
            let source = GrayView::new(&pixels, size, size.width as usize);
            let plain = |x, y| {
                let (left, right, cx) = plain_tap(size.width, whole.width, x);
                let (above, below, cy) = plain_tap(size.height, whole.height, y);
                let blend = |row: &[u8]| (256 - cx) * u32::from(row[left]) + cx * u32::from(row[right]);
                ((256 - cy) * blend(source.row(above as u32)) + cy * blend(source.row(below as u32)) + 32768)
                    >> 16
            };
            for level in crate::simd::levels() {
                fearless_simd::dispatch!(level, simd => {
                    let mut rows = resizer.start(simd, source, whole, part).unwrap();
                    for y in y..whole.height {
                        let row = rows.next(simd);
                        assert!((x..whole.width).zip(row).all(|(x, &pixel)| u32::from(pixel) == plain(x, y)));
                    }
                });
            }
        }
    }
}
