//! The checks that let a detector trust a model: it reads only inside its window, and every tree ends.

use super::{Cascade, HaarTest, LbpTest, Stage, Stages};
use crate::{Error, Rect, Result, Size, boost::Tree};
use std::ops::RangeInclusive;

/// Contrast is measured inside a border of one pixel.
const WINDOW_SIDES: RangeInclusive<u32> = 3..=1024;
/// The squared sum of a larger window overflows OpenCV's 32 bits.
const MAX_WINDOW_PIXELS: u64 = 1 << 16;
/// No 8-bit picture has a standard deviation of 128.
const MIN_CONTRASTS: RangeInclusive<f32> = 1.0..=127.0;
pub const MAX_STAGES: usize = 10_000;
pub const MAX_TREE_NODES: usize = 255;
/// OpenCV's largest cascade has 8,468.
pub const MAX_NODES: usize = 250_000;

/// Refuses a window that no model may have.
fn check_window(window: Size) -> Result<()> {
    let sides_fit = WINDOW_SIDES.contains(&window.width) && WINDOW_SIDES.contains(&window.height);
    if sides_fit && window.area() <= MAX_WINDOW_PIXELS {
        return Ok(());
    }
    Err(Error::argument(format_args!(
        "the window is {window}, but the limits are {} to {} pixels a side and {MAX_WINDOW_PIXELS} in all",
        WINDOW_SIDES.start(),
        WINDOW_SIDES.end()
    )))
}

/// Refuses a minimum contrast that no model may have.
pub fn check_min_contrast(min_contrast: f32) -> Result<()> {
    if MIN_CONTRASTS.contains(&min_contrast) {
        return Ok(());
    }
    Err(Error::argument(format_args!(
        "the minimum contrast is {min_contrast}, but must be from {} to {}",
        MIN_CONTRASTS.start(),
        MIN_CONTRASTS.end()
    )))
}

/// Refuses more than `limit` of `things`.
#[inline]
pub fn check_count(count: usize, limit: usize, things: &str) -> Result<()> {
    if count > limit {
        return Err(Error::model(format_args!("there are more {things} than the limit of {limit}")));
    }
    Ok(())
}

pub fn check(cascade: &Cascade) -> Result<()> {
    check_window(cascade.window).and(check_min_contrast(cascade.min_contrast)).map_err(Error::model)?;
    match &cascade.stages {
        Stages::Haar(stages) => check_stages(stages, |test| check_haar(test, cascade.window)),
        Stages::Lbp(stages) => check_stages(stages, |test| check_lbp(test, cascade.window)),
    }
}

fn check_stages<T>(stages: &[Stage<T>], check_test: impl Fn(&T) -> Result<()>) -> Result<()> {
    if stages.is_empty() {
        return Err(Error::model("the model has no stages"));
    }
    check_count(stages.len(), MAX_STAGES, "stages")?;
    check_count(stages.iter().map(Stage::node_count).sum(), MAX_NODES, "nodes")?;
    for (index, stage) in stages.iter().enumerate() {
        if stage.trees.is_empty() {
            return Err(Error::model(format_args!("stage {index} has no trees")));
        }
        check_finite(stage.threshold, "threshold").map_err(|e| e.context(format_args!("stage {index}")))?;
        for (number, tree) in stage.trees.iter().enumerate() {
            check_tree(tree, &check_test).map_err(in_tree(index, number))?;
        }
    }
    Ok(())
}

/// Says which tree an error is about.
pub fn in_tree(stage: usize, tree: usize) -> impl Fn(Error) -> Error {
    move |error| error.context(format_args!("stage {stage}, tree {tree}"))
}

fn check_tree<T>(tree: &Tree<T, f32>, check_test: impl Fn(&T) -> Result<()>) -> Result<()> {
    check_count(tree.nodes.len(), MAX_TREE_NODES, "nodes in a tree")?;
    tree.check_links()?;
    tree.nodes.iter().try_for_each(|node| check_test(&node.test))?;
    tree.leaves().try_for_each(|value| check_finite(value, "leaf"))
}

fn check_haar(test: &HaarTest, window: Size) -> Result<()> {
    check_finite(test.threshold, "threshold")?;
    test.feature.rects.iter().try_for_each(|part| {
        check_finite(part.weight, "weight")?;
        let [x, y, width, height] = widened(part.rect);
        let (name, has_left_room, bottom) = match test.feature.tilted {
            true => ("tilted rectangle", x >= height, y + width + height),
            false => ("rectangle", true, y + height),
        };
        if has_left_room && x + width <= window.width.into() && bottom <= window.height.into() {
            return Ok(());
        }
        Err(outside(name, part.rect, window))
    })
}

fn check_lbp(test: &LbpTest, window: Size) -> Result<()> {
    let [x, y, width, height] = widened(test.feature.cell);
    if width == 0 || height == 0 {
        return Err(Error::model("an LBP feature has empty cells"));
    }
    if x + 3 * width > window.width.into() || y + 3 * height > window.height.into() {
        return Err(outside("3x3 grid of the cell", test.feature.cell, window));
    }
    Ok(())
}

fn widened(rect: Rect) -> [u64; 4] {
    [rect.x.into(), rect.y.into(), rect.width.into(), rect.height.into()]
}

fn outside(name: &str, Rect { x, y, width, height }: Rect, window: Size) -> Error {
    Error::model(format_args!("the {name} {x} {y} {width} {height} reaches outside the {window} window"))
}

#[inline]
fn check_finite(value: f32, name: &str) -> Result<()> {
    if value.is_finite() {
        return Ok(());
    }
    Err(Error::model(format_args!("a {name} is {value}, not a finite 32-bit number")))
}
