//! The vector screen. It proves that windows fail, in 16-bit lanes, and never that they pass: each stage's
//! sum is replaced by an upper bound. What it cannot reject goes to the exact evaluator, so the results are
//! the same on every CPU.
//!
//! While many windows live, lanes are neighbours in a row and a corner is one load (`dense`). Once few are
//! left, their integrals are transposed so that any windows can share a vector (`sparse`).

mod block;
mod dense;
mod haar;
mod kernel;
mod layout;
mod lbp;
mod planes;
mod program;
mod sparse;

pub use program::Program;

use crate::{
    Result, Size,
    detect::pyramid::band_rows,
    image::Integral,
    memory::{self, Aligned},
    simd::{MAX_LANES, MIN_LANES, dispatch},
};
use fearless_simd::{Level, prelude::*};
use kernel::Probe;
use program::{Code, Compiled};

/// The most windows in a row of a tile.
pub const TILE_WIDTH: u32 = Row::BITS;
/// The distance between rows in the arrays that hold one number for each window.
const PITCH: usize = TILE_WIDTH as usize + MAX_LANES;

/// One row of a tile, with a bit for each window.
#[derive(Clone, Copy, Debug, Default)]
pub struct Row {
    /// Not yet rejected.
    live: u128,
    /// Certain to have enough contrast and to fail the first stage.
    pub failed_first: u128,
}

impl Row {
    pub const BITS: u32 = u128::BITS;

    /// The columns of the windows that may pass, from the left.
    #[inline(always)]
    pub fn live_windows(&self) -> impl Iterator<Item = u32> + use<> {
        let mut left = self.live;
        std::iter::from_fn(move || {
            let x = (left != 0).then(|| left.trailing_zeros())?;
            left &= left - 1;
            Some(x)
        })
    }
}

/// A window's place in its tile.
#[derive(Clone, Copy, Debug, Default)]
struct Place {
    x: u16,
    y: u16,
}

impl Place {
    /// Its index in an array of [`PITCH`].
    #[inline(always)]
    fn index(self) -> usize {
        usize::from(self.y) * PITCH + usize::from(self.x)
    }
}

/// The state of one tile as it goes through the stages.
#[derive(Debug, Default)]
pub struct Screen {
    rows: Vec<Row>,
    /// The integrals in 16 bits, as [`layout::Dense`] lays them out.
    planes: Aligned<u16>,
    /// Each window's standard deviation, in units of [`planes::NORM_UNIT`].
    norms: Aligned<i16>,
    /// By how much each window passed its last stage, for a chained stage to go on from.
    carries: Aligned<u16>,
    /// The live windows, while they are screened in place,
    strips: Vec<dense::Strip>,
    /// and while they are screened in batches.
    places: Vec<Place>,
    /// The values of a tree's nodes.
    slots: Aligned<u16>,
    batch: sparse::Batch,
}

impl Screen {
    /// Screens a tile of `grid` windows, `step` pixels apart, whose pixels `integral` covers.
    pub fn run(
        &mut self,
        cpu: Level,
        program: &Program,
        integral: &Integral,
        grid: Size,
        step: u32,
    ) -> Result<&[Row]> {
        let layout = program.dense_layout(step);
        self.make_room(program)?;
        let all = u128::MAX >> (Row::BITS - grid.width);
        self.rows.resize(grid.height as usize, Row { live: all, failed_first: all });

        dispatch!(cpu, simd => planes::narrow(simd, integral, layout, grid, &mut self.planes));
        match program.code() {
            Compiled::Haar(code) => {
                let cascade = program.cascade();
                let (rows, norms) = (&mut self.rows, &mut self.norms);
                dispatch!(cpu, simd => match step {
                    1 => planes::norms::<_, 1>(simd, integral, cascade, grid.width, rows, norms),
                    _ => planes::norms::<_, 2>(simd, integral, cascade, grid.width, rows, norms),
                });
                dispatch!(cpu, simd => self.stages(simd, program, code, step));
            }
            Compiled::Lbp(code) => {
                fearless_simd::dispatch!(cpu, simd => self.stages(simd, program, code, step))
            }
        }
        Ok(&self.rows)
    }

    /// Empties its lists, and leaves room for the largest tile, so that only the first call allocates.
    fn make_room(&mut self, program: &Program) -> Result<()> {
        let rows = band_rows(program.cascade().window, 1) as usize;
        self.planes.grow(program.dense_layout(1).len().max(program.dense_layout(2).len()))?;
        self.norms.grow(rows * PITCH)?;
        self.carries.grow(rows * PITCH)?;
        self.slots.grow(program.largest_tree() * kernel::BLOCKS * MAX_LANES)?;
        memory::restart(&mut self.rows, rows)?;
        memory::restart(&mut self.strips, rows * TILE_WIDTH as usize / MIN_LANES)?;
        memory::restart(&mut self.places, rows * TILE_WIDTH as usize)?;
        self.batch.prepare(program.sparse_layout())
    }

    #[inline(always)]
    fn stages<S: Simd, P: Probe>(&mut self, simd: S, program: &Program, code: &Code<P>, step: u32) {
        let (layout, table) = (program.dense_layout(step), code.dense(step));
        let mut next = 0;
        self.cover::<S>();
        while next < code.stages.len() && !self.strips.is_empty() {
            let windows = if next == 0 { 0 } else { self.tighten::<S>() };
            if next > 0 && code.plans(step)[next].pays(windows, self.strips.len(), S::u16s::LEN) {
                self.update_rows();
                next = self.run_sparse(simd, program, code, step, next);
                self.cover::<S>();
                continue;
            }
            self.run_dense(simd, layout, table, &code.stages[next]);
            next += 1;
            if next == 1 {
                self.update_rows();
                self.rows.iter_mut().for_each(|row| row.failed_first &= !row.live);
            }
        }
        self.update_rows();
    }
}
