//! Which detections in one scene found which objects.

use crate::{Detection, Error, Rect, Result, memory};

/// The detections and objects of one scene, sorted into hits, false alarms and misses.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Matches {
    /// Detections that found an object, best score first.
    pub hits: Vec<Detection>,
    /// Detections that found none, or one that a better detection had found; best score first.
    pub false_alarms: Vec<Detection>,
    /// Objects that no detection found.
    pub misses: Vec<Rect>,
}

impl Matches {
    /// Lets each detection, best score first, claim the unclaimed object that it overlaps most, if their
    /// intersection is at least `min_overlap` of their union. The usual value is 0.5.
    pub fn new(detections: &[Detection], objects: &[Rect], min_overlap: f64) -> Result<Self> {
        if !(min_overlap > 0.0 && min_overlap <= 1.0) {
            return Err(Error::argument(format_args!(
                "the minimum overlap must be above 0 and at most 1, not {min_overlap}"
            )));
        }
        let mut ranked = memory::collect(detections.iter().enumerate())?;
        ranked.sort_unstable_by(|(i, a), (j, b)| b.score.total_cmp(&a.score).then(i.cmp(j)));
        let mut matches = Self { misses: memory::collect(objects.iter().copied())?, ..Self::default() };
        for (_, &detection) in ranked {
            let overlaps = matches.misses.iter().map(|&object| detection.rect.overlap(object)).enumerate();
            match overlaps.max_by(|a, b| a.1.total_cmp(&b.1)) {
                Some((object, overlap)) if overlap >= min_overlap => {
                    matches.misses.remove(object);
                    memory::push(&mut matches.hits, detection)?;
                }
                _ => memory::push(&mut matches.false_alarms, detection)?,
            }
        }
        Ok(matches)
    }
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    pub fn square(x: u32) -> Rect {
        Rect::new(x, 0, 30, 30)
    }

    pub fn detection(x: u32, score: f32) -> Detection {
        Detection { rect: square(x), neighbors: 1, score, level_weight: 0.0 }
    }

    #[test]
    fn an_object_is_found_once_by_the_best_detection_on_it() {
        let [weak, strong, astray] = [detection(0, 1.0), detection(10, 2.0), detection(111, 3.0)];
        let matches = Matches::new(&[weak, strong, astray], &[square(0), square(100)], 0.5).unwrap();
        let expected =
            Matches { hits: vec![strong], false_alarms: vec![astray, weak], misses: vec![square(100)] };
        assert_eq!(matches, expected);
    }

    #[test]
    fn a_detection_claims_the_object_that_it_overlaps_most() {
        let matches = Matches::new(&[detection(6, 1.0)], &[square(0), square(8)], 0.5).unwrap();
        assert_eq!(matches.misses, [square(0)]);
    }

    #[test]
    fn an_overlap_out_of_range_is_refused() {
        for min_overlap in [0.0, 50.0, f64::NAN] {
            assert!(Matches::new(&[], &[], min_overlap).is_err());
        }
    }
}
