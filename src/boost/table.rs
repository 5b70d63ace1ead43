//! The exhaustive search: every threshold of every feature, from a table sorted once.

use super::{
    Criterion, Goal, Search, Thresholds,
    scan::{Cut, Entry, Leaders, Scanner},
    search::TIE,
};
use crate::{Result, memory, pool::Pool, simd::dispatch};
use fearless_simd::Level;
use std::{collections::HashMap, iter::Zip, ops::Range, slice::ChunksExact};

/// Features are handed to threads in slabs of about this many values.
const SLAB: usize = 1 << 18;
/// The most slabs that are searched before their leaders are merged.
const WAVE: usize = 64;

/// Every feature's value on every sample. They must be finite.
pub trait Columns: Sync {
    fn samples(&self) -> usize;
    fn features(&self) -> usize;
    /// One feature's value, by sample.
    fn column(&self, feature: usize) -> impl Fn(usize) -> f64;

    /// Asked every few milliseconds; an error abandons the work.
    fn proceed(&self) -> Result<()> {
        Ok(())
    }
}

/// Goes left when the feature's value is at most the threshold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Split {
    pub feature: usize,
    pub threshold: f64,
}

/// For each slab that memory allows, each feature's samples by rising value.
enum Slabs {
    Narrow(Vec<Vec<u16>>),
    Wide(Vec<Vec<u32>>),
}

/// Columns, ready to be searched. Of equal splits, the first feature and then the lowest threshold wins.
pub struct Table<C> {
    columns: C,
    thresholds: Thresholds,
    slabs: Slabs,
    /// The grids of the features chosen so far.
    grids: HashMap<usize, Option<Grid>>,
    pool: Pool,
    pub(super) level: Level,
}

/// The bytes that a table takes for each value.
pub fn entry_size(samples: usize) -> usize {
    if samples <= u16::CUT { size_of::<u16>() } else { size_of::<u32>() }
}

impl<C: Columns> Table<C> {
    /// Keeps as many sorted features as fit in `budget` bytes. The others are sorted anew for each search.
    pub fn new(columns: C, thresholds: Thresholds, budget: usize, pool: &Pool) -> Result<Self> {
        thresholds.validate()?;
        let (slabs, level) = (Slabs::Narrow(Vec::new()), Level::new());
        let mut table = Self { columns, thresholds, slabs, grids: HashMap::new(), pool: pool.clone(), level };
        let size = entry_size(table.columns.samples());
        let features = budget / size / table.columns.samples().max(1);
        let kept =
            (0..table.slab_count()).take_while(|&slab| table.features_of(slab).end <= features).count();
        table.slabs = if size == size_of::<u16>() {
            Slabs::Narrow(pool.map(kept, |slab| table.sort(slab))?)
        } else {
            Slabs::Wide(pool.map(kept, |slab| table.sort(slab))?)
        };
        Ok(table)
    }

    pub fn columns(&self) -> &C {
        &self.columns
    }

    fn slab_width(&self) -> usize {
        SLAB.div_ceil(self.columns.samples().max(1))
    }

    fn slab_count(&self) -> usize {
        self.columns.features().div_ceil(self.slab_width())
    }

    fn features_of(&self, slab: usize) -> Range<usize> {
        slab * self.slab_width()..self.columns.features().min((slab + 1) * self.slab_width())
    }

    fn sort<E: Entry>(&self, slab: usize) -> Result<Vec<E>> {
        self.columns.proceed()?;
        let (samples, features) = (self.columns.samples(), self.features_of(slab));
        let mut entries = memory::with_capacity(samples * features.len())?;
        let (mut values, mut keys) = (memory::with_capacity(samples)?, memory::with_capacity(samples)?);
        for feature in features {
            values.clear();
            values.extend((0..samples).map(self.columns.column(feature)));
            let order = rising(&values, &mut keys);
            let grid = Grid::over(&values, self.thresholds);
            // For a grid: the least threshold that the previous value does not exceed.
            let mut below = f64::NEG_INFINITY;
            entries.extend(order.map(|sample| {
                let cut = values[sample] > below;
                if cut {
                    below = grid.map_or(values[sample], |grid| grid.at_or_above(values[sample]));
                }
                E::new(sample, cut)
            }));
        }
        Ok(entries)
    }

    /// Searches the slabs in waves, so that later ones start from good leaders and skip most of their work,
    /// yet nothing depends on which thread finishes first.
    fn leaders<E: Entry>(&self, slabs: &[Vec<E>], scanner: &Scanner, leaders: &mut [Leaders]) -> Result<()> {
        let mut start = 0;
        while start < self.slab_count() {
            let wave = start..self.slab_count().min(start + start.clamp(2, WAVE));
            let results = self.pool.map(wave.len(), |index| {
                self.columns.proceed()?;
                let slab = start + index;
                let unkept = if slab < slabs.len() { Vec::new() } else { self.sort(slab)? };
                let orders = slabs.get(slab).unwrap_or(&unkept).chunks_exact(self.columns.samples());
                scan(self.level, scanner, self.features_of(slab).zip(orders), leaders)
            })?;
            let first_new = self.features_of(start).start;
            for result in results {
                for (leaders, found) in leaders.iter_mut().zip(result) {
                    found.cuts().filter(|cut| cut.feature >= first_new).for_each(|cut| leaders.offer(cut));
                }
            }
            start = wave.end;
        }
        Ok(())
    }

    fn grid(&mut self, feature: usize) -> Result<Option<Grid>> {
        if self.thresholds == Thresholds::Exact {
            return Ok(None);
        }
        if let Some(&grid) = self.grids.get(&feature) {
            return Ok(grid);
        }
        let values = memory::collect((0..self.columns.samples()).map(self.columns.column(feature)))?;
        self.grids.try_reserve(1)?;
        Ok(*self.grids.entry(feature).or_insert(Grid::over(&values, self.thresholds)))
    }

    /// The threshold that makes a cut of a node.
    fn split(&mut self, cut: Cut, node: &[u32]) -> Result<Split> {
        let grid = self.grid(cut.feature)?;
        let value = self.columns.column(cut.feature);
        let (first_right, mut below, mut above) = (value(cut.first_right), f64::MIN, f64::MAX);
        for value in node.iter().map(|&sample| value(sample as usize)) {
            if value < first_right { below = below.max(value) } else { above = above.min(value) }
        }
        let threshold = match grid {
            Some(grid) => grid.at_or_above(below),
            None => below.midpoint(above).min(above.next_down()),
        };
        Ok(Split { feature: cut.feature, threshold })
    }
}

impl<C: Columns> Search for Table<C> {
    type Test = Split;

    fn best(&mut self, goal: &Goal, nodes: &[&[u32]], count: usize) -> Result<Vec<Vec<Split>>> {
        let scanner = Scanner::new(goal, nodes)?;
        let mut leaders = memory::filled(Leaders::new(count), nodes.len())?;
        match &self.slabs {
            Slabs::Narrow(slabs) => self.leaders(slabs, &scanner, &mut leaders)?,
            Slabs::Wide(slabs) => self.leaders(slabs, &scanner, &mut leaders)?,
        }
        let mut best = memory::with_capacity(nodes.len())?;
        for (&node, leaders) in nodes.iter().zip(leaders) {
            // A grid's very first stump lies below all values, and so says the same of every sample.
            if goal.criterion == Criterion::Error
                && count == 1
                && let Some(grid) = self.grid(0)?
            {
                let total = |terms: &[f64]| node.iter().map(|&sample| terms[sample as usize]).sum::<f64>();
                let gain = 0.5 * total(goal.moments).abs() / total(goal.weights);
                if leaders.cuts().all(|cut| cut.gain <= gain + TIE) {
                    best.push(vec![Split { feature: 0, threshold: grid.threshold(-1) }]);
                    continue;
                }
            }
            best.push(leaders.cuts().map(|cut| self.split(cut, node)).collect::<Result<_>>()?);
        }
        Ok(best)
    }

    fn sides(&mut self, split: &Split, samples: &[u32], left: &mut [bool]) -> Result<()> {
        let value = self.columns.column(split.feature);
        samples.iter().for_each(|&sample| left[sample as usize] = value(sample as usize) <= split.threshold);
        Ok(())
    }
}

/// Stands outside [`Table`] so that the kernels are not compiled again for each kind of columns.
#[inline(never)]
fn scan<E: Entry>(
    level: Level,
    scanner: &Scanner,
    features: Zip<Range<usize>, ChunksExact<E>>,
    leaders: &[Leaders],
) -> Result<Vec<Leaders>> {
    dispatch!(level, simd => scanner.scan(simd, features, leaders))
}

/// The indices of `values` in rising order. `keys` must have room for them.
fn rising<'a>(values: &[f64], keys: &'a mut Vec<u64>) -> impl Iterator<Item = usize> + use<'a> {
    // Plain integers sort fastest, so the index replaces each value's last bits, and a second step
    // settles the values that differ only there.
    let low = values.len().next_power_of_two() as u64 - 1;
    let ordered = |value: f64| value.to_bits() ^ ((value.to_bits() as i64 >> 63) as u64 | 1 << 63);
    keys.clear();
    keys.extend(values.iter().zip(0..).map(|(&value, index)| ordered(value) & !low | index));
    keys.sort_unstable();
    for run in keys.chunk_by_mut(|a, b| a ^ b <= low).filter(|run| run.len() > 1) {
        for key in &mut *run {
            *key = ordered(values[(*key & low) as usize]) << 32 | *key & low;
        }
        run.sort_unstable();
    }
    keys.iter().map(move |key| (key & low) as usize)
}

/// Thresholds in equal steps over one feature's values.
#[derive(Clone, Copy)]
struct Grid {
    least: f64,
    step: f64,
    steps: i32,
}

impl Grid {
    fn over(values: &[f64], thresholds: Thresholds) -> Option<Self> {
        let Thresholds::Grid(steps) = thresholds else { return None };
        let least = values.iter().copied().fold(f64::MAX, f64::min);
        let greatest = values.iter().copied().fold(f64::MIN, f64::max);
        let (range, count) = (greatest - least, f64::from(steps));
        let step = if range.is_finite() { range / count } else { greatest / count - least / count };
        Some(Self { least, step, steps: steps as i32 })
    }

    fn threshold(self, index: i32) -> f64 {
        (self.least + f64::from(index) * self.step).clamp(f64::MIN, f64::MAX)
    }

    /// The first threshold that sends `value` left; infinity if there is none.
    fn at_or_above(self, value: f64) -> f64 {
        let (mut low, mut high) = (-1, self.steps + 1);
        while low < high {
            let middle = low + (high - low) / 2;
            if self.threshold(middle) < value { low = middle + 1 } else { high = middle }
        }
        if low > self.steps { f64::INFINITY } else { self.threshold(low) }
    }
}
