//! OpenCV's grouping of candidates into detections, without comparing every pair.
//!
//! Candidates come sorted by level, row and column. Similar neighbours in a row form runs, and only runs in
//! nearby rows of nearby levels are compared.

use super::{CROWD, Detection, pyramid::Level, scan::Hit, score};
use crate::{Rect, Result, Size, memory};
use std::ops::{Range, RangeInclusive};

/// Scratch memory for grouping.
#[derive(Debug, Default)]
pub struct Grouper {
    /// Each candidate's column in the picture.
    columns: Vec<i32>,
    runs: Vec<Run>,
    rows: Vec<Row>,
    layers: Vec<Layer>,
    clusters: Vec<Cluster>,
    /// The detections' indices, by strip of the picture and then by column.
    order: Vec<(u32, u32, usize)>,
}

/// Consecutive candidates of a row, each similar to the next.
#[derive(Clone, Debug)]
struct Run {
    hits: Range<usize>,
    /// An earlier run of the same cluster, or itself.
    parent: usize,
    cluster: usize,
}

#[derive(Clone, Debug)]
struct Row {
    y: i32,
    runs: Range<usize>,
}

/// The rows of one level.
#[derive(Clone, Debug)]
struct Layer {
    object: Size,
    rows: Range<usize>,
}

#[derive(Clone, Copy, Debug)]
struct Cluster {
    /// The sums of x, y, width and height.
    totals: [u64; 4],
    count: u32,
    score: f64,
    best_sum: f64,
}

/// How far the edges of similar boxes may differ, given the smaller box.
fn tolerance(object: Size) -> i32 {
    ((object.width + object.height) / 10) as i32
}

impl Grouper {
    /// Fills `out` from sorted `hits`, whose last stage needed a sum of `cutoff`. Boxes are not yet clipped.
    pub fn group(
        &mut self,
        hits: &[Hit],
        levels: &[Level],
        cutoff: f64,
        min_neighbors: u32,
        out: &mut Vec<Detection>,
    ) -> Result<()> {
        memory::restart(out, CROWD)?;
        if min_neighbors == 0 {
            let single = |hit: &Hit| Detection {
                rect: levels[hit.level as usize].rect(hit.x, hit.y),
                neighbors: 1,
                score: score::contribution(hit.sum - cutoff) as f32,
                level_weight: hit.sum,
            };
            return memory::extend(out, hits.iter().map(single));
        }
        self.find_runs(hits, levels)?;
        self.connect_layers();
        self.sum_clusters(hits, cutoff)?;
        memory::extend(
            out,
            self.clusters.iter().filter(|cluster| cluster.count > min_neighbors).map(Cluster::mean),
        )?;
        self.drop_nested(out)
    }

    fn find_runs(&mut self, hits: &[Hit], levels: &[Level]) -> Result<()> {
        memory::restart(&mut self.columns, CROWD)?;
        memory::restart(&mut self.runs, CROWD)?;
        memory::restart(&mut self.rows, CROWD)?;
        memory::restart(&mut self.layers, CROWD)?;
        for hits in hits.chunk_by(|a, b| a.level == b.level) {
            let level = &levels[hits[0].level as usize];
            let (object, first_row) = (level.object(), self.rows.len());
            for hits in hits.chunk_by(|a, b| a.y == b.y) {
                let (mut start, first_run) = (self.columns.len(), self.runs.len());
                memory::extend(&mut self.columns, hits.iter().map(|hit| level.rect(hit.x, 0).x as i32))?;
                for run in self.columns[start..].chunk_by(|a, b| b - a <= tolerance(object)) {
                    let parent = self.runs.len();
                    memory::push(&mut self.runs, Run { hits: start..start + run.len(), parent, cluster: 0 })?;
                    start += run.len();
                }
                let y = level.rect(0, hits[0].y).y as i32;
                memory::push(&mut self.rows, Row { y, runs: first_run..self.runs.len() })?;
            }
            memory::push(&mut self.layers, Layer { object, rows: first_row..self.rows.len() })?;
        }
        Ok(())
    }

    fn connect_layers(&mut self) {
        for (index, small) in self.layers.iter().enumerate() {
            let reach = tolerance(small.object);
            for large in &self.layers[index..] {
                // The offsets of a larger box that keep both its near and its far edge within reach.
                let across = -reach..=reach - (large.object.width - small.object.width) as i32;
                let down = -reach..=reach - (large.object.height - small.object.height) as i32;
                if across.is_empty() || down.is_empty() {
                    break;
                }
                let mut others = &self.rows[large.rows.clone()];
                for row in &self.rows[small.rows.clone()] {
                    let passed =
                        |other: &&Row| other.y - row.y < -reach || other.runs.start <= row.runs.start;
                    others = &others[others.iter().take_while(passed).count()..];
                    for other in others.iter().take_while(|other| other.y - row.y <= *down.end()) {
                        connect_rows(&mut self.runs, &self.columns, row, other, &across);
                    }
                }
            }
        }
    }

    /// Clusters come out in the order of their first candidates, as a root is its cluster's first run.
    fn sum_clusters(&mut self, hits: &[Hit], cutoff: f64) -> Result<()> {
        memory::restart(&mut self.clusters, CROWD)?;
        for layer in &self.layers {
            for row in &self.rows[layer.rows.clone()] {
                for run in row.runs.clone() {
                    let root = root(&mut self.runs, run);
                    if root == run {
                        self.runs[run].cluster = self.clusters.len();
                        let empty = Cluster { totals: [0; 4], count: 0, score: 0.0, best_sum: f64::MIN };
                        memory::push(&mut self.clusters, empty)?;
                    }
                    let cluster = &mut self.clusters[self.runs[root].cluster];
                    for hit in self.runs[run].hits.clone() {
                        let Size { width, height } = layer.object;
                        cluster.add(
                            [self.columns[hit] as u32, row.y as u32, width, height],
                            hits[hit].sum,
                            cutoff,
                        );
                    }
                }
            }
        }
        Ok(())
    }

    /// Drops each detection that lies within a better-supported one.
    fn drop_nested(&mut self, detections: &mut Vec<Detection>) -> Result<()> {
        let strip = detections.iter().map(|found| found.rect.height).min().unwrap_or(1).max(1);
        memory::restart(&mut self.order, CROWD)?;
        let keys =
            detections.iter().enumerate().map(|(index, found)| (found.rect.y / strip, found.rect.x, index));
        memory::extend(&mut self.order, keys)?;
        self.order.sort_unstable();
        for outer in 0..detections.len() {
            let Detection { rect, neighbors: support, .. } = detections[outer];
            let [dx, dy] =
                [rect.width, rect.height].map(|side| (0.2 * f64::from(side)).round_ties_even() as u32);
            let (left, top) = (rect.x.saturating_sub(dx), rect.y.saturating_sub(dy));
            let (right, bottom) = (rect.right() + dx, rect.bottom() + dy);
            for row in top / strip..=bottom.saturating_sub(strip) / strip {
                let first = self.order.partition_point(|&(strip, x, _)| (strip, x) < (row, left));
                for &(_, _, inner) in
                    self.order[first..].iter().take_while(|key| (key.0, key.1) < (row, right))
                {
                    let Detection { rect, neighbors, .. } = detections[inner];
                    let within = rect.y >= top && rect.right() <= right && rect.bottom() <= bottom;
                    if inner != outer && within && (neighbors < 3 || support > neighbors.max(3)) {
                        // Only marked, as a dropped detection still drops others.
                        detections[inner].level_weight = f64::NAN;
                    }
                }
            }
        }
        detections.retain(|found| !found.level_weight.is_nan());
        Ok(())
    }
}

/// Joins the runs of two rows that have candidates whose columns differ by one of `offsets`.
fn connect_rows(runs: &mut [Run], columns: &[i32], row: &Row, other: &Row, offsets: &RangeInclusive<i32>) {
    let mut first = other.runs.start;
    for a in row.runs.clone() {
        let ours = &columns[runs[a].hits.clone()];
        let (from, to) = (ours[0] + offsets.start(), ours[ours.len() - 1] + offsets.end());
        while first < other.runs.end && columns[runs[first].hits.end - 1] < from {
            first += 1;
        }
        for b in first..other.runs.end {
            let theirs = &columns[runs[b].hits.clone()];
            if theirs[0] > to {
                break;
            }
            let roots = (root(runs, a), root(runs, b));
            if roots.0 != roots.1 && any_pair(ours, theirs, offsets) {
                runs[roots.0.max(roots.1)].parent = roots.0.min(roots.1);
            }
        }
    }
}

fn any_pair(mut ours: &[i32], mut theirs: &[i32], offsets: &RangeInclusive<i32>) -> bool {
    while let ([a, our_rest @ ..], [b, their_rest @ ..]) = (ours, theirs) {
        match b - a {
            offset if offset < *offsets.start() => theirs = their_rest,
            offset if offset > *offsets.end() => ours = our_rest,
            _ => return true,
        }
    }
    false
}

fn root(runs: &mut [Run], mut run: usize) -> usize {
    while runs[run].parent != run {
        runs[run].parent = runs[runs[run].parent].parent;
        run = runs[run].parent;
    }
    run
}

impl Cluster {
    fn add(&mut self, rect: [u32; 4], sum: f64, cutoff: f64) {
        self.totals.iter_mut().zip(rect).for_each(|(total, part)| *total += u64::from(part));
        self.count += 1;
        self.score += score::contribution(sum - cutoff);
        self.best_sum = self.best_sum.max(sum);
    }

    fn mean(&self) -> Detection {
        // OpenCV multiplies by the reciprocal, which rounds differently from dividing.
        let share = 1.0 / self.count as f32;
        let [x, y, width, height] = self.totals.map(|total| (total as f32 * share).round_ties_even() as u32);
        Detection {
            rect: Rect::new(x, y, width, height),
            neighbors: self.count,
            score: self.score as f32,
            level_weight: self.best_sum,
        }
    }
}
