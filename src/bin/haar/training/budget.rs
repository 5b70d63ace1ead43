//! Decides what is kept of the examples when they do not all fit in memory.

use anyhow::Result;
use haarboost::{Dataset, Frame, Rect, Size};

/// Picks an even spread of a row of items, so that their cost stays within a budget.
pub struct Spread {
    total: u128,
    budget: u128,
    seen: u128,
    kept: u128,
    pub left_out: usize,
}

impl Spread {
    /// For items that cost no more than `total` together.
    pub fn new(total: u64, budget: u64) -> Self {
        Self { total: total.into(), budget: budget.into(), seen: 0, kept: 0, left_out: 0 }
    }

    pub fn keeps_all(&self) -> bool {
        self.total <= self.budget
    }

    /// Whether to keep the next item.
    pub fn keeps(&mut self, cost: u64) -> bool {
        let cost = u128::from(cost);
        self.seen += cost;
        let is_due = (self.kept + cost) * self.total <= self.seen * self.budget;
        if is_due {
            self.kept += cost;
        } else {
            self.left_out += 1;
        }
        is_due
    }
}

/// How many pixels each picture may keep so that all fit in `budget`. The largest are cut to one common
/// area; if that would be under `least`, an even spread of the pictures is kept at that area instead.
pub fn share_out(areas: &[u64], budget: u64, least: u64) -> Vec<u64> {
    let mut sorted = areas.to_vec();
    sorted.sort_unstable();
    let mut left = budget;
    let cap = sorted.iter().enumerate().find_map(|(index, &area)| {
        let share = left / (sorted.len() - index) as u64;
        left = left.saturating_sub(area);
        (area > share).then_some(share.max(least))
    });
    let capped = areas.iter().map(|&area| area.min(cap.unwrap_or(u64::MAX)));
    let mut spread = Spread::new(capped.clone().sum(), budget);
    capped.map(|area| if spread.keeps(area) { area } else { 0 }).collect()
}

/// What a dataset keeps of a large object and its surroundings, found by giving it one.
pub fn object_bytes(window: Size) -> Result<u64> {
    let Size { width, height } = window;
    let (mut dataset, pixels) = (Dataset::new(window)?, vec![0; 16 * window.area() as usize]);
    let object = Rect::new(width, height, 2 * width, 2 * height);
    dataset.add_objects(&Frame::gray(&pixels, 4 * width, 4 * height)?, &[object])?;
    Ok(dataset.bytes() as u64)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_largest_pictures_give_way_first_and_then_some_are_left_out() {
        assert_eq!(share_out(&[900, 10, 90], 1000, 20), [900, 10, 90]);
        assert_eq!(share_out(&[900, 10, 500, 90], 400, 20), [150, 10, 150, 90]);
        assert_eq!(share_out(&[900; 6], 60, 20), [0, 20, 0, 20, 0, 20]);
        assert_eq!(share_out(&[900; 2], 0, 20), [0, 0]);
    }
}
