//! The trees of the new format, which are rows of numbers that point into a table of features.

use super::{
    cursor::{Cursor, whole},
    feature::{Feature, read_feature},
};
use crate::{
    Error, Result,
    boost::{Child, Node, Tree},
    feature::Lbp,
    memory,
    model::{
        HaarTest, LbpTest, MAX_NODES, MAX_TREE_NODES, Stage,
        validate::{check_count, in_tree},
    },
};
use std::{mem, ops::Range};

/// Numbers in a node: two children, a feature's index, and a threshold or eight masks.
const HAAR_NODE: usize = 4;
const LBP_NODE: usize = 11;

/// What was read so far. Trees are built last, as their features follow them in the file.
#[derive(Default)]
pub struct Tables {
    numbers: Vec<f64>,
    trees: Vec<Rows>,
    /// Each stage's range of `trees`, and its threshold.
    stages: Vec<(Range<usize>, f32)>,
    features: Vec<Feature>,
    node_count: usize,
}

/// One tree's ranges of `numbers`.
struct Rows {
    nodes: Range<usize>,
    leaves: Range<usize>,
}

impl Tables {
    pub fn stage_count(&self) -> usize {
        self.stages.len()
    }

    pub fn read_tree(&mut self, xml: &mut Cursor) -> Result<()> {
        let (mut nodes, mut leaves) = (None, None);
        while let Some(name) = xml.child()? {
            match name {
                b"internalNodes" if nodes.is_none() => {
                    nodes = Some(self.read_row(xml, MAX_TREE_NODES * LBP_NODE)?)
                }
                b"leafValues" if leaves.is_none() => leaves = Some(self.read_row(xml, MAX_TREE_NODES + 1)?),
                _ => xml.skip()?,
            }
        }
        let rows =
            Rows { nodes: xml.require(nodes, "internalNodes")?, leaves: xml.require(leaves, "leafValues")? };
        let count = rows.leaves.len().saturating_sub(1);
        if count == 0 || ![count * HAAR_NODE, count * LBP_NODE].contains(&rows.nodes.len()) {
            return Err(xml.error(format_args!(
                "{} numbers in <internalNodes> and {} in <leafValues> do not make a tree",
                rows.nodes.len(),
                rows.leaves.len()
            )));
        }
        self.node_count += count;
        check_count(self.node_count, MAX_NODES, "nodes")?;
        memory::push(&mut self.trees, rows)
    }

    fn read_row(&mut self, xml: &mut Cursor, longest: usize) -> Result<Range<usize>> {
        let start = self.numbers.len();
        xml.numbers(|number| match self.numbers.len() - start < longest {
            true => memory::push(&mut self.numbers, number),
            false => check_count(usize::MAX, MAX_TREE_NODES, "nodes in a tree"),
        })?;
        Ok(start..self.numbers.len())
    }

    /// Makes a stage of the trees that were read since the last one.
    pub fn end_stage(&mut self, threshold: f32) -> Result<()> {
        let start = self.stages.last().map_or(0, |(trees, _)| trees.end);
        memory::push(&mut self.stages, (start..self.trees.len(), threshold))
    }

    pub fn read_features(&mut self, xml: &mut Cursor) -> Result<()> {
        self.features = memory::with_capacity(self.node_count)?;
        xml.items(|xml| {
            memory::push(&mut self.features, read_feature(xml)?)?;
            check_count(self.features.len(), MAX_NODES, "features")
        })
    }

    pub fn haar_stages(&self) -> Result<Vec<Stage<HaarTest>>> {
        self.build(|feature, numbers| match (feature, numbers) {
            (Feature::Haar(feature), &[threshold]) => Ok(HaarTest { feature, threshold: threshold as f32 }),
            _ => Err(Error::model("a Haar cascade has an LBP node or feature")),
        })
    }

    pub fn lbp_stages(&self) -> Result<Vec<Stage<LbpTest>>> {
        self.build(|feature, numbers| {
            let (Feature::Cell(cell), 8) = (feature, numbers.len()) else {
                return Err(Error::model("an LBP cascade has a Haar node or feature"));
            };
            let mut left_codes = [0; 8];
            for (word, &mask) in left_codes.iter_mut().zip(numbers) {
                *word = whole(mask)
                    .or_else(|| whole(mask).map(i32::cast_unsigned))
                    .ok_or_else(|| Error::model(format_args!("{mask:?} is not a 32-bit mask")))?;
            }
            Ok(LbpTest { feature: Lbp { cell }, left_codes })
        })
    }

    fn build<T: PartialEq>(&self, test: impl Fn(Feature, &[f64]) -> Result<T>) -> Result<Vec<Stage<T>>> {
        let mut stages =
            memory::try_collect(self.stages.iter().enumerate().map(|(index, (range, threshold))| {
                let trees = self.trees[range.clone()].iter().enumerate();
                let trees =
                    trees.map(|(number, rows)| self.tree(rows, &test).map_err(in_tree(index, number)));
                Ok(Stage { trees: memory::try_collect(trees)?, threshold: *threshold, chained: false })
            }))?;
        restore_chains(&mut stages);
        Ok(stages)
    }

    fn tree<T>(&self, rows: &Rows, test: impl Fn(Feature, &[f64]) -> Result<T>) -> Result<Tree<T, f32>> {
        let (numbers, leaves) = (&self.numbers[rows.nodes.clone()], &self.numbers[rows.leaves.clone()]);
        let mut reached = [false; MAX_TREE_NODES + 1];
        let mut child = |number: f64| {
            if let Some(node @ 1..) = whole(number) {
                return Ok(Child::Node(node));
            }
            match whole::<usize>(-number).filter(|&leaf| leaf < leaves.len()) {
                Some(leaf) if !mem::replace(&mut reached[leaf], true) => Ok(Child::Leaf(leaves[leaf] as f32)),
                Some(leaf) => Err(Error::model(format_args!("leaf {leaf} is reached twice"))),
                None => {
                    Err(Error::model(format_args!("the child {number:?} is no node or leaf of the tree")))
                }
            }
        };
        let nodes = numbers.chunks_exact(numbers.len() / (leaves.len() - 1)).map(|node| {
            // OpenCV does not look at the children in a cascade of stumps.
            let (left, right) =
                if self.node_count == self.trees.len() { (0.0, -1.0) } else { (node[0], node[1]) };
            let Some(&feature) = whole(node[2]).and_then(|index: usize| self.features.get(index)) else {
                return Err(Error::model(format_args!(
                    "feature {} is not among the {} in <features>",
                    node[2],
                    self.features.len()
                )));
            };
            Ok(Node { test: test(feature, &node[3..])?, left: child(left)?, right: child(right)? })
        });
        Ok(Tree { nodes: memory::try_collect(nodes)? })
    }
}

/// Undoes the export's repetition: a stage that starts with all trees of the one before continues its sum.
fn restore_chains<T: PartialEq>(stages: &mut [Stage<T>]) {
    for index in (1..stages.len()).rev() {
        let (earlier, later) = stages.split_at_mut(index);
        let (repeated, stage) = (&earlier[index - 1].trees, &mut later[0]);
        if stage.trees.len() > repeated.len() && stage.trees.starts_with(repeated) {
            stage.trees.drain(..repeated.len());
            stage.chained = true;
        }
    }
}
