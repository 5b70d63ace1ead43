//! The plain data of a cascade.

use crate::{
    Result, Size,
    boost::Tree,
    feature::{Haar, Lbp, WeightedRect},
    memory,
};

/// The only minimum contrast that OpenCV knows.
pub const OPENCV_MIN_CONTRAST: f32 = 10.0;

/// Stages that a window must pass, one after another, to be a candidate.
#[derive(Clone, Debug, PartialEq)]
pub struct Cascade {
    pub window: Size,
    /// A Haar cascade ignores windows whose standard deviation is not above this.
    pub min_contrast: f32,
    pub stages: Stages,
}

impl Cascade {
    /// `clone`, reporting a lack of memory.
    pub fn try_clone(&self) -> Result<Self> {
        let stages = match &self.stages {
            Stages::Haar(stages) => Stages::Haar(memory::try_collect(stages.iter().map(Stage::try_clone))?),
            Stages::Lbp(stages) => Stages::Lbp(memory::try_collect(stages.iter().map(Stage::try_clone))?),
        };
        Ok(Self { stages, ..*self })
    }
}

/// A cascade's stages, which all use one kind of feature.
#[derive(Clone, Debug, PartialEq)]
pub enum Stages {
    Haar(Vec<Stage<HaarTest>>),
    Lbp(Vec<Stage<LbpTest>>),
}

/// A sum of trees and the threshold that it must reach.
#[derive(Clone, Debug, PartialEq)]
pub struct Stage<T> {
    pub trees: Vec<Tree<T, f32>>,
    /// As OpenCV stores it; sums are compared with [`Self::cutoff`].
    pub threshold: f32,
    /// Whether the sum starts from the previous stage's instead of from zero.
    pub chained: bool,
}

impl<T> Stage<T> {
    /// The least sum that passes. OpenCV lowers each stored threshold by this much.
    #[inline]
    pub fn cutoff(&self) -> f64 {
        f64::from(self.threshold - 1e-5)
    }

    pub fn node_count(&self) -> usize {
        self.trees.iter().map(|tree| tree.nodes.len()).sum()
    }

    /// `clone`, reporting a lack of memory.
    pub fn try_clone(&self) -> Result<Self>
    where
        T: Clone,
    {
        let copy = |tree: &Tree<T, f32>| Ok(Tree { nodes: memory::collect(tree.nodes.iter().cloned())? });
        Ok(Self { trees: memory::try_collect(self.trees.iter().map(copy))?, ..*self })
    }
}

/// Goes left when the feature's value is below the threshold.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HaarTest {
    pub feature: Haar,
    pub threshold: f32,
}

/// Goes left when the feature's code is in a set.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LbpTest {
    pub feature: Lbp,
    /// Bit `code % 32` of word `code / 32` is set for each code that goes left.
    pub left_codes: [u32; 8],
}

impl HaarTest {
    /// The feature's rectangles, without the unused places at the end.
    pub(super) fn used_rects(&self) -> &[WeightedRect] {
        let rects = &self.feature.rects;
        &rects[..=rects.iter().rposition(|part| *part != WeightedRect::default()).unwrap_or(0)]
    }
}
