//! A classifier's file, which docs/algorithms.md describes.

use super::Classifier;
use crate::{
    Error, Result,
    boost::{Child, Node, Split, Tree},
    file::{
        self,
        json::{CLASSIFIER, List},
    },
    memory,
};
use serde::{Deserialize, Serialize};
use std::path::Path;

#[derive(Serialize, Deserialize)]
struct Fields<E, T> {
    features: usize,
    training_errors: E,
    trees: T,
}

/// Feature, threshold, left and right.
type NodeFields = (usize, f64, Child<f64>, Child<f64>);

impl Classifier {
    /// Reads a file that [`Self::save`] wrote.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        file::load(path.as_ref(), Self::from_bytes)
    }

    /// Writes it as JSON, atomically.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        file::write_file(path, &self.to_bytes()?)
    }

    /// Reads what [`Self::to_bytes`] gave.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let Fields { features, training_errors, trees }: Fields<List<f64>, List<List<NodeFields>>> =
            CLASSIFIER.read(bytes)?;
        let node =
            |(feature, threshold, left, right)| Ok(Node { test: Split { feature, threshold }, left, right });
        let trees = trees.try_map(|nodes| Ok(Tree { nodes: nodes.try_map(node)? }))?;
        let training_errors = training_errors.into_vec()?;
        if trees.is_empty() || trees.len() != training_errors.len() {
            return Err(Error::model(format_args!(
                "the classifier has {} trees and {} training errors, and needs one of each for every round",
                trees.len(),
                training_errors.len()
            )));
        }
        for (tree, round) in trees.iter().zip(1..) {
            check(tree, features).map_err(|error| error.context(format_args!("round {round}")))?;
        }
        Ok(Self { feature_count: features, trees, training_errors })
    }

    /// The content of its file.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let fields = |&Node { test: Split { feature, threshold }, left, right }: &_| -> NodeFields {
            (feature, threshold, left, right)
        };
        let trees = memory::try_collect(
            self.trees.iter().map(|tree| memory::collect(tree.nodes.iter().map(fields))),
        )?;
        CLASSIFIER.write(&Fields {
            features: self.feature_count,
            training_errors: &self.training_errors,
            trees,
        })
    }
}

fn check(tree: &Tree<Split, f64>, features: usize) -> Result<()> {
    if let Some(feature) =
        tree.nodes.iter().map(|node| node.test.feature).find(|&feature| feature >= features)
    {
        return Err(Error::model(format_args!("a node tests feature {feature}, but there are {features}")));
    }
    tree.check_links()
}
