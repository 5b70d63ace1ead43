//! The binary decision tree that every weak classifier is.

use crate::{Error, Result, memory};
use serde::{Deserialize, Serialize};

/// A tree whose nodes apply tests of type `T` and whose leaves hold values of type `L`.
#[derive(Clone, Debug, PartialEq)]
pub struct Tree<T, L> {
    /// The root comes first, and every node before its children.
    pub nodes: Vec<Node<T, L>>,
}

/// One decision.
#[derive(Clone, Debug, PartialEq)]
pub struct Node<T, L> {
    pub test: T,
    pub left: Child<L>,
    pub right: Child<L>,
}

/// Where a decision leads.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Child<L> {
    Node(u32),
    Leaf(L),
}

impl<T, L: Copy> Tree<T, L> {
    /// The leaf that a sample reaches.
    #[inline]
    pub fn leaf(&self, mut goes_left: impl FnMut(&T) -> bool) -> L {
        let mut node = &self.nodes[0];
        loop {
            match *std::hint::select_unpredictable(goes_left(&node.test), &node.left, &node.right) {
                Child::Node(next) => node = &self.nodes[next as usize],
                Child::Leaf(value) => return value,
            }
        }
    }

    /// The values of all leaves.
    pub fn leaves(&self) -> impl Iterator<Item = L> {
        self.nodes.iter().flat_map(|node| [node.left, node.right]).filter_map(|child| match child {
            Child::Node(_) => None,
            Child::Leaf(value) => Some(value),
        })
    }

    /// A tree of the same shape, with other tests and leaves.
    pub fn map<U, M>(
        &self,
        mut test: impl FnMut(&T) -> U,
        mut leaf: impl FnMut(L) -> M,
    ) -> Result<Tree<U, M>> {
        let mut child = |child| match child {
            Child::Node(index) => Child::Node(index),
            Child::Leaf(value) => Child::Leaf(leaf(value)),
        };
        let node = |node: &Node<T, L>| Node {
            test: test(&node.test),
            left: child(node.left),
            right: child(node.right),
        };
        Ok(Tree { nodes: memory::collect(self.nodes.iter().map(node))? })
    }

    /// Refuses nodes that do not form one tree in the stated order, as those from a file may not.
    pub fn check_links(&self) -> Result<()> {
        let count = self.nodes.len();
        if count == 0 {
            return Err(Error::model("the tree has no nodes"));
        }
        let mut reached = memory::filled(false, count)?;
        for (index, node) in self.nodes.iter().enumerate() {
            if index > 0 && !reached[index] {
                return Err(Error::model(format_args!("no earlier node leads to node {index}")));
            }
            for child in [node.left, node.right] {
                let Child::Node(next) = child else { continue };
                if !(index + 1..count).contains(&(next as usize)) {
                    return Err(Error::model(format_args!(
                        "node {index} leads to node {next}, which is not a later node of the tree"
                    )));
                }
                if std::mem::replace(&mut reached[next as usize], true) {
                    return Err(Error::model(format_args!("node {next} is reached twice")));
                }
            }
        }
        Ok(())
    }
}
