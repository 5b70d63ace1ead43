//! The trees of the old format, in which each node holds its own feature.

use super::{
    cursor::Cursor,
    feature::{Feature, read_feature},
};
use crate::{
    Result,
    boost::{Child, Node, Tree},
    memory,
    model::{HaarTest, MAX_NODES, validate::check_count},
};

/// Reads a stage's trees, and adds their nodes to `total`.
pub fn read_trees(xml: &mut Cursor, total: &mut usize) -> Result<Vec<Tree<HaarTest, f32>>> {
    let mut trees = Vec::new();
    xml.items(|xml| {
        let mut nodes = memory::with_capacity(1)?;
        xml.items(|xml| {
            *total += 1;
            check_count(*total, MAX_NODES, "nodes")?;
            memory::push(&mut nodes, read_node(xml)?)
        })?;
        if nodes.is_empty() {
            return Err(xml.error("a tree has no nodes"));
        }
        memory::push(&mut trees, Tree { nodes })
    })?;
    Ok(trees)
}

fn read_node(xml: &mut Cursor) -> Result<Node<HaarTest, f32>> {
    let (mut feature, mut threshold, mut left, mut right) = (None, None, None, None);
    while let Some(name) = xml.child()? {
        match name {
            b"feature" => match read_feature(xml)? {
                Feature::Haar(haar) => feature = Some(haar),
                Feature::Cell(_) => return Err(xml.error("the old format has only Haar features")),
            },
            b"threshold" => threshold = Some(xml.real()?),
            b"left_val" => left = Some(Child::Leaf(xml.real()?)),
            b"right_val" => right = Some(Child::Leaf(xml.real()?)),
            b"left_node" => left = Some(Child::Node(xml.natural()?)),
            b"right_node" => right = Some(Child::Node(xml.natural()?)),
            _ => xml.skip()?,
        }
    }
    Ok(Node {
        test: HaarTest {
            feature: xml.require(feature, "feature")?,
            threshold: xml.require(threshold, "threshold")?,
        },
        left: xml.require(left, "left_val> or <left_node")?,
        right: xml.require(right, "right_val> or <right_node")?,
    })
}
