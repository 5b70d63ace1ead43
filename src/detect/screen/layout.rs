//! Where the corners of a window are in the screen's memory.

use super::TILE_WIDTH;
use crate::{
    Size,
    detect::pyramid::band_rows,
    simd::{self, MAX_LANES},
};

/// One integral, modulo 2¹⁶.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Plane {
    pub tilted: bool,
    /// Low bits dropped first, so that large features fit at the price of a rounding error.
    pub shift: u32,
}

/// The planes that a program reads, in the order in which they were first needed.
#[derive(Clone, Debug, Default)]
pub struct PlaneSet(Vec<Plane>);

impl PlaneSet {
    pub fn index(&mut self, plane: Plane) -> u32 {
        self.0.iter().position(|&known| known == plane).unwrap_or_else(|| {
            self.0.push(plane);
            self.0.len() - 1
        }) as u32
    }

    pub fn planes(&self) -> &[Plane] {
        &self.0
    }
}

/// A corner's plane, row and column, packed so that a layout can replace it with an offset in place.
pub fn corner(plane: u32, x: u32, y: u32) -> u32 {
    plane << 24 | y << 12 | x
}

fn unpack(corner: u32) -> [u32; 3] {
    [corner >> 24, corner & 0xfff, corner >> 12 & 0xfff]
}

/// A tile's planes, one after another. At a step of 2 a row holds its even columns and then its odd ones,
/// so that neighbouring windows still read neighbouring numbers.
#[derive(Clone, Debug)]
pub struct Dense {
    pub planes: PlaneSet,
    pub window: Size,
    pub step: u32,
    /// The length of a row's even columns, or of the whole row at a step of 1.
    pub run: usize,
    pub plane_len: usize,
}

impl Dense {
    pub fn new(planes: PlaneSet, window: Size, step: u32) -> Self {
        let run = ((TILE_WIDTH + window.width / step) as usize).next_multiple_of(MAX_LANES);
        let rows = (band_rows(window, step) - 1) * step + window.height + 1;
        Self { planes, window, step, run, plane_len: rows as usize * run * step as usize }
    }

    pub fn stride(&self) -> usize {
        self.run * self.step as usize
    }

    /// The memory that a tile takes, with room for idle lanes and for [`Sparse::SPAN`] past any corner.
    pub fn len(&self) -> usize {
        self.planes.planes().len().max(1) * self.plane_len + Sparse::SPAN
    }

    /// Where a window starts.
    #[inline(always)]
    pub fn origin(&self, place: super::Place) -> usize {
        usize::from(place.y) * self.step as usize * self.stride() + usize::from(place.x)
    }

    /// How far a corner is from there.
    pub fn offset(&self, corner: u32) -> u32 {
        let [plane, x, y] = unpack(corner);
        let (phase, column) = split(x, self.step);
        plane * self.plane_len as u32 + (y * self.step + phase) * self.run as u32 + column
    }
}

/// A column's remainder and quotient by a step of 1 or 2.
fn split(x: u32, step: u32) -> (u32, u32) {
    (x & (step - 1), x >> (step - 1))
}

/// A batch's memory: one vector for each corner, with a lane for each window. It is filled in chunks of
/// [`Sparse::CHUNK`] corners that are neighbours in the dense layout.
#[derive(Clone, Copy, Debug)]
pub struct Sparse {
    planes: u32,
    rows: u32,
    columns: u32,
    /// Chunks in a row. The last of a run overlaps the one before, so that none holds unused corners.
    chunks: u32,
    /// The room for each corner: this CPU's lanes and no more, so that a batch stays in the fastest cache.
    pub lanes: usize,
}

/// One chunk's offset from a window's origin, and in a batch.
#[derive(Clone, Copy, Debug)]
pub struct Chunk {
    pub from: u32,
    pub to: u32,
}

impl Sparse {
    pub const CHUNK: usize = 8;
    /// A batch of more corners than this would outgrow the cache, and never repay its transposition.
    const MAX_CORNERS: u32 = 8192;

    /// Origins are 16-bit, so that in a slice this long no chunk needs a bounds check.
    pub const SPAN: usize = u16::MAX as usize + Self::CHUNK;

    pub fn new(widest: &Dense) -> Option<Self> {
        let Dense { planes, window, step, .. } = widest;
        let origins = (band_rows(*window, *step) * step) as usize * widest.stride();
        let both_runs = 2 * Self::CHUNK as u32;
        let columns = (window.width + 1).max(both_runs);
        let layout = Self {
            planes: planes.planes().len().max(1) as u32,
            rows: window.height + 1,
            columns,
            chunks: 2 * columns.div_ceil(both_runs),
            lanes: simd::lanes(),
        };
        (layout.planes * layout.rows * columns <= Self::MAX_CORNERS && origins <= u16::MAX.into())
            .then_some(layout)
    }

    pub fn len(&self) -> usize {
        self.offset(corner(self.planes, 0, 0)) as usize
    }

    pub fn offset(&self, corner: u32) -> u32 {
        let [plane, x, y] = unpack(corner);
        // An odd pitch spreads the rows over the cache's sets.
        ((plane * self.rows + y) * (self.columns | 1) + x) * self.lanes as u32
    }

    pub fn chunk_count(&self) -> usize {
        (self.planes * self.rows * self.chunks) as usize
    }

    /// The index of the chunk that holds a corner.
    pub fn chunk_of(&self, corner: u32, step: u32) -> usize {
        let [plane, x, y] = unpack(corner);
        let (phase, column) = split(x, step);
        let chunk = Self::CHUNK as u32;
        ((plane * self.rows + y) * self.chunks + column / chunk * step + phase) as usize
    }

    /// The chunk of that index.
    pub fn chunk(&self, index: usize, dense: &Dense) -> Chunk {
        let (step, chunk) = (dense.step, Self::CHUNK as u32);
        let (row, (phase, group)) = (index as u32 / self.chunks, split(index as u32 % self.chunks, step));
        let column = (group * chunk).min((self.columns - phase).div_ceil(step) - chunk);
        let first = corner(row / self.rows, column * step + phase, row % self.rows);
        Chunk { from: dense.offset(first), to: self.offset(first) }
    }
}
