//! Scans one band, tile by tile: integrate, screen with vectors, then confirm what is left exactly.

use super::{
    exact::{self, ALL_STAGES, BATCH, Verdict},
    pyramid::{Band, band_rows},
    screen::{Program, Row, Screen, TILE_WIDTH},
};
use crate::{
    Rect, Result, Size,
    image::{GrayView, Integral, Window},
    memory,
    model::Cascade,
    simd::MAX_LANES,
};
use fearless_simd::Level;

/// A window that passed every stage.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// The index of its level.
    pub level: u32,
    /// Its position in the level's pixels.
    pub x: u32,
    pub y: u32,
    /// The last stage's sum.
    pub sum: f64,
}

impl Hit {
    /// Orders hits as OpenCV does on one thread: by level, row and column.
    pub fn key(&self) -> u64 {
        u64::from(self.level) << 48 | u64::from(self.y) << 24 | u64::from(self.x)
    }
}

/// One thread's scratch memory for scanning. It serves any model.
#[derive(Debug, Default)]
pub struct Scanner {
    integral: Integral,
    screen: Screen,
    /// One for each row of the band.
    rules: Vec<SkipRule>,
    /// The windows of a tile that the screen left, and the exact verdict on each.
    offsets: Vec<usize>,
    verdicts: Vec<Option<Verdict>>,
}

impl Scanner {
    /// Appends the band's hits, tile after tile.
    pub fn scan(
        &mut self,
        program: &Program,
        image: GrayView,
        band: &Band,
        hits: &mut Vec<Hit>,
    ) -> Result<()> {
        self.scan_with(Level::new(), program, image, band, hits)
    }

    pub(super) fn scan_with(
        &mut self,
        cpu: Level,
        program: &Program,
        image: GrayView,
        &Band { level, windows }: &Band,
        hits: &mut Vec<Hit>,
    ) -> Result<()> {
        let (cascade, step) = (program.cascade(), level.step);
        self.make_room(program)?;
        memory::resize(&mut self.rules, windows.height as usize, SkipRule::default())?;
        let tiles = windows.width.div_ceil(TILE_WIDTH).max(1);
        let tile_width = windows.width.div_ceil(tiles).next_multiple_of(MAX_LANES as u32);
        for left in (windows.x..windows.right()).step_by(tile_width as usize) {
            let tile = Rect { x: left, width: tile_width.min(windows.right() - left), ..windows };
            let pixels = Rect::new(
                tile.x * step,
                tile.y * step,
                (tile.width - 1) * step + level.window.width,
                (tile.height - 1) * step + level.window.height,
            );
            let (integral, planes) = (&mut self.integral, program.integrals());
            integral.compute_resized(cpu, image, level.size, pixels, planes)?;
            let rows = self.screen.run(cpu, program, integral, tile.size(), step)?;

            let origin = integral.window(0, 0);
            let offset = |x: u32, y: u32| (y as usize * origin.stride + x as usize) * step as usize;
            self.offsets.clear();
            for (y, row) in (0..).zip(rows) {
                memory::extend(&mut self.offsets, row.live_windows().map(|x| offset(x, y)))?;
            }
            confirm(cascade, &origin, &self.offsets, &mut self.verdicts)?;

            let mut verdicts = self.verdicts.iter();
            for ((y, row), rule) in (0..).zip(rows).zip(&mut self.rules) {
                let first_stage = |x| exact::evaluate(cascade, &origin.moved(offset(x, y)), 0..1);
                rule.enter_tile(row);
                for (x, &verdict) in row.live_windows().zip(&mut verdicts) {
                    let skipped = rule.skips(x, first_stage);
                    rule.pass(x, verdict);
                    if let Some(Verdict { passed: true, sum, .. }) = verdict
                        && !skipped
                    {
                        let (x, y) = (pixels.x + x * step, pixels.y + y * step);
                        memory::push(hits, Hit { level: level.index, x, y, sum })?;
                    }
                }
                if tile.right() < windows.right() {
                    rule.skips(tile.width, first_stage);
                }
            }
        }
        Ok(())
    }

    /// Empties its lists, and leaves room for the largest tile, so that only the first call allocates.
    fn make_room(&mut self, program: &Program) -> Result<()> {
        let window = program.cascade().window;
        let rows = band_rows(window, 1);
        memory::restart(&mut self.rules, rows as usize)?;
        memory::restart(&mut self.offsets, (TILE_WIDTH * rows) as usize)?;
        memory::restart(&mut self.verdicts, (TILE_WIDTH * rows) as usize)?;
        let pixels = Size::new(2 * TILE_WIDTH + window.width, rows + window.height);
        self.integral.make_room(pixels, program.integrals())
    }
}

fn confirm(
    cascade: &Cascade,
    origin: &Window,
    offsets: &[usize],
    verdicts: &mut Vec<Option<Verdict>>,
) -> Result<()> {
    verdicts.clear();
    offsets.chunks(BATCH).try_for_each(|offsets| {
        let batch = exact::evaluate_each::<BATCH>(cascade, origin, offsets, ALL_STAGES);
        memory::extend(verdicts, batch[..offsets.len()].iter().copied())
    })
}

/// OpenCV skips the window after one that it visits and whose first stage fails. So a window is skipped when
/// the run of such failures just left of it has odd length, which can be settled for survivors alone.
#[derive(Clone, Copy, Debug, Default)]
struct SkipRule {
    /// Windows that the screen proved to fail the first stage, as in [`Row`].
    failed: u128,
    /// The furthest window whose fate is known, and that fate.
    known: u32,
    skipped: bool,
}

impl SkipRule {
    /// The fate of the tile's first window must be the last one settled.
    fn enter_tile(&mut self, row: &Row) {
        (self.failed, self.known) = (row.failed_first, 0);
    }

    /// Settles the fate of window `x`. Calls must come from left to right.
    fn skips(&mut self, x: u32, first_stage: impl Fn(u32) -> Option<Verdict>) -> bool {
        let mut start = x;
        while start > self.known {
            let proven = (self.failed << (Row::BITS - start)).leading_ones();
            if proven == 0 && !fails_first(first_stage(start - 1)) {
                break;
            }
            start -= proven.clamp(1, start - self.known);
        }
        self.skipped = (start == self.known && self.skipped) ^ ((x - start) % 2 == 1);
        self.known = x;
        self.skipped
    }

    /// Moves past window `x`, whose fate was just settled.
    fn pass(&mut self, x: u32, verdict: Option<Verdict>) {
        (self.known, self.skipped) = (x + 1, !self.skipped && fails_first(verdict));
    }
}

fn fails_first(verdict: Option<Verdict>) -> bool {
    verdict.is_some_and(|verdict| !verdict.passed && verdict.stage == 0)
}
