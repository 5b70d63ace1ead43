//! Precision and recall over many scenes, at every score threshold.

use super::Matches;
use crate::{Result, memory};
use serde::Serialize;

/// How a detector does when detections below one score are dropped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct OperatingPoint {
    /// The least score that is kept.
    pub min_score: f32,
    /// Objects found.
    pub hits: usize,
    /// Detections that found no object.
    pub false_alarms: usize,
    /// The share of the detections that found an object.
    pub precision: f64,
    /// The share of the objects that were found.
    pub recall: f64,
}

impl OperatingPoint {
    /// The harmonic mean of precision and recall.
    pub fn f1(&self) -> f64 {
        if self.hits == 0 { 0.0 } else { 2.0 * self.precision * self.recall / (self.precision + self.recall) }
    }
}

/// A detector's accuracy on a set of scenes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Evaluation {
    /// How many objects the scenes hold.
    pub objects: usize,
    /// One point for each distinct score, best first. The last keeps every detection.
    pub curve: Vec<OperatingPoint>,
}

impl Evaluation {
    /// Ranks the detections of all scenes together. Those of equal score enter the curve at once.
    pub fn new(scenes: &[Matches]) -> Result<Self> {
        let objects = scenes.iter().map(|scene| scene.hits.len() + scene.misses.len()).sum();
        let hits = scenes.iter().flat_map(|scene| &scene.hits).map(|hit| (hit.score, true));
        let alarms = scenes.iter().flat_map(|scene| &scene.false_alarms).map(|alarm| (alarm.score, false));
        let mut ranked = memory::collect(hits.chain(alarms))?;
        ranked.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        let (mut hits, mut kept) = (0, 0);
        let curve = memory::collect(ranked.chunk_by(|a, b| a.0 == b.0).map(|tied| {
            hits += tied.iter().filter(|(_, is_hit)| *is_hit).count();
            kept += tied.len();
            OperatingPoint {
                min_score: tied[0].0,
                hits,
                false_alarms: kept - hits,
                precision: hits as f64 / kept as f64,
                recall: hits as f64 / usize::max(objects, 1) as f64,
            }
        }))?;
        Ok(Self { objects, curve })
    }

    /// The area under the curve, where the precision at each recall is the best at that recall or above.
    pub fn average_precision(&self) -> f64 {
        let (mut area, mut precision) = (0.0, 0.0f64);
        for (index, point) in self.curve.iter().enumerate().rev() {
            precision = precision.max(point.precision);
            area +=
                precision * (point.recall - self.curve[..index].last().map_or(0.0, |before| before.recall));
        }
        area
    }

    /// The point with the best balance of precision and recall, if anything was detected.
    pub fn best_f1(&self) -> Option<OperatingPoint> {
        self.curve.iter().rev().copied().max_by(|a, b| a.f1().total_cmp(&b.f1()))
    }
}

#[cfg(test)]
mod tests {
    use super::{
        super::matching::tests::{detection, square},
        *,
    };

    fn scene(hits: &[f32], false_alarms: &[f32], misses: usize) -> Matches {
        let scored = |scores: &[f32]| scores.iter().map(|&score| detection(0, score)).collect();
        Matches { hits: scored(hits), false_alarms: scored(false_alarms), misses: vec![square(0); misses] }
    }

    #[test]
    fn the_curve_ranks_scenes_together_and_takes_ties_at_once() {
        let evaluation = Evaluation::new(&[scene(&[9.0, 5.0], &[1.0], 1), scene(&[5.0], &[7.0], 0)]).unwrap();
        let points: Vec<_> = evaluation.curve.iter().map(|p| (p.min_score, p.precision, p.recall)).collect();
        assert_eq!(points, [(9.0, 1.0, 0.25), (7.0, 0.5, 0.25), (5.0, 0.75, 0.75), (1.0, 0.6, 0.75)]);
        assert_eq!(evaluation.average_precision(), 0.25 * 1.0 + 0.5 * 0.75);
        assert_eq!(evaluation.best_f1().unwrap().min_score, 5.0);
    }

    #[test]
    fn no_detections_or_no_objects_give_zero() {
        for scenes in [[scene(&[], &[], 3)], [scene(&[], &[2.0], 0)]] {
            assert_eq!(Evaluation::new(&scenes).unwrap().average_precision(), 0.0);
        }
    }
}
