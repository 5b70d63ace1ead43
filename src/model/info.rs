//! A summary of a model.

use super::{Cascade, Stage, Stages};
use crate::Size;
use serde::Serialize;
use std::fmt;

/// The kind of feature that all of a model's nodes test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum FeatureKind {
    /// Weighted sums of rectangles.
    Haar,
    /// Local binary patterns.
    Lbp,
}

impl fmt::Display for FeatureKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Haar => "Haar",
            Self::Lbp => "LBP",
        })
    }
}

/// What a model is made of.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ModelInfo {
    /// The size of the smallest object that it finds.
    pub window: Size,
    /// The kind of its features.
    pub features: FeatureKind,
    /// See [`Model::min_contrast`](super::Model::min_contrast).
    pub min_contrast: f32,
    /// Its stages.
    pub stages: usize,
    /// The stages that continue the sum of the one before.
    pub chained_stages: usize,
    /// The trees of all stages.
    pub trees: usize,
    /// The nodes of all trees.
    pub nodes: usize,
    /// The nodes whose feature is turned by 45°.
    pub tilted_nodes: usize,
    /// The nodes of its largest tree: 1 if all are stumps.
    pub max_tree_nodes: usize,
}

impl ModelInfo {
    pub(super) fn of(cascade: &Cascade) -> Self {
        match &cascade.stages {
            Stages::Haar(stages) => Self::count(cascade, stages, |test| test.feature.tilted),
            Stages::Lbp(stages) => Self::count(cascade, stages, |_| false),
        }
    }

    fn count<T>(cascade: &Cascade, stages: &[Stage<T>], is_tilted: fn(&T) -> bool) -> Self {
        let trees = || stages.iter().flat_map(|stage| &stage.trees);
        Self {
            window: cascade.window,
            features: FeatureKind::of(cascade),
            min_contrast: cascade.min_contrast,
            stages: stages.len(),
            chained_stages: stages.iter().filter(|stage| stage.chained).count(),
            trees: trees().count(),
            nodes: stages.iter().map(Stage::node_count).sum(),
            tilted_nodes: trees().flat_map(|tree| &tree.nodes).filter(|node| is_tilted(&node.test)).count(),
            max_tree_nodes: trees().map(|tree| tree.nodes.len()).max().unwrap_or(0),
        }
    }
}

impl FeatureKind {
    pub(super) fn of(cascade: &Cascade) -> Self {
        match cascade.stages {
            Stages::Haar(_) => Self::Haar,
            Stages::Lbp(_) => Self::Lbp,
        }
    }
}
