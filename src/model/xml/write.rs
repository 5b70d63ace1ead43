//! Writes the new format, in the narrow dialect that OpenCV's parser accepts.

use crate::{
    Error, ErrorKind, Rect, Result, Size,
    boost::{Child, Tree},
    feature::WeightedRect,
    file::{self, Output},
    model::{Cascade, HaarTest, LbpTest, MAX_NODES, OPENCV_MIN_CONTRAST, Stage, Stages},
};
use std::{
    fmt,
    io::{self, Write},
};

/// A file that gives the same boxes in OpenCV.
pub fn write(cascade: &Cascade) -> Result<Vec<u8>> {
    if cascade.min_contrast != OPENCV_MIN_CONTRAST {
        return Err(Error::new(
            ErrorKind::Unsupported,
            format_args!(
                "the model's minimum contrast is {}, but OpenCV fixes it at {OPENCV_MIN_CONTRAST} and would \
                 find other objects; save it as JSON, or set its minimum contrast to {OPENCV_MIN_CONTRAST} to \
                 accept that",
                cascade.min_contrast
            ),
        ));
    }
    match &cascade.stages {
        Stages::Haar(stages) => write_stages(cascade.window, stages),
        Stages::Lbp(stages) => write_stages(cascade.window, stages),
    }
}

/// What differs between the kinds of feature.
trait Test {
    const FEATURE_TYPE: &str;
    const CATEGORIES: u32;
    fn write_decision(&self, out: &mut Output) -> io::Result<()>;
    fn write_feature(&self, out: &mut Output) -> io::Result<()>;
}

impl Test for HaarTest {
    const FEATURE_TYPE: &str = "HAAR";
    const CATEGORIES: u32 = 0;

    fn write_decision(&self, out: &mut Output) -> io::Result<()> {
        write!(out, " {}", Real(self.threshold))
    }

    fn write_feature(&self, out: &mut Output) -> io::Result<()> {
        write!(out, "<rects>")?;
        for &WeightedRect { rect: Rect { x, y, width, height }, weight } in self.used_rects() {
            write!(out, "<_>{x} {y} {width} {height} {}</_>", Real(weight))?;
        }
        write!(out, "</rects><tilted>{}</tilted>", u8::from(self.feature.tilted))
    }
}

impl Test for LbpTest {
    const FEATURE_TYPE: &str = "LBP";
    const CATEGORIES: u32 = 256;

    fn write_decision(&self, out: &mut Output) -> io::Result<()> {
        self.left_codes.iter().try_for_each(|word| write!(out, " {}", word.cast_signed()))
    }

    fn write_feature(&self, out: &mut Output) -> io::Result<()> {
        let Rect { x, y, width, height } = self.feature.cell;
        write!(out, "<rect>{x} {y} {width} {height}</rect>")
    }
}

/// A stage as OpenCV needs it: with the trees of every stage whose sum it continues.
struct Unchained<'a, T> {
    chain: &'a [Stage<T>],
    threshold: f32,
    /// Each node of the model has one feature, in order. This is the index of the chain's first.
    first_feature: usize,
    node_count: usize,
    tree_count: usize,
}

fn unchain<T>(stages: &[Stage<T>]) -> impl Iterator<Item = Unchained<'_, T>> {
    let (mut start, mut first_feature, mut node_count, mut tree_count) = (0, 0, 0, 0);
    stages.iter().enumerate().map(move |(index, stage)| {
        if !stage.chained {
            (start, first_feature, node_count, tree_count) = (index, first_feature + node_count, 0, 0);
        }
        node_count += stage.node_count();
        tree_count += stage.trees.len();
        Unchained {
            chain: &stages[start..=index],
            threshold: stage.threshold,
            first_feature,
            node_count,
            tree_count,
        }
    })
}

fn write_stages<T: Test>(window: Size, stages: &[Stage<T>]) -> Result<Vec<u8>> {
    let nodes: u64 = unchain(stages).map(|stage| stage.node_count as u64).sum();
    if nodes > MAX_NODES as u64 {
        return Err(Error::new(
            ErrorKind::Unsupported,
            format_args!(
                "OpenCV needs each chained stage to repeat the earlier trees, which makes {nodes} nodes, more \
                 than the limit of {MAX_NODES}; save the model as JSON, or train it without chaining"
            ),
        ));
    }
    file::render(|out| {
        write_header(out, window, stages)?;
        writeln!(out, "  <stages>")?;
        unchain(stages).try_for_each(|stage| write_stage(out, &stage))?;
        writeln!(out, "  </stages>\n  <features>")?;
        for node in stages.iter().flat_map(|stage| &stage.trees).flat_map(|tree| &tree.nodes) {
            write!(out, "    <_>")?;
            node.test.write_feature(out)?;
            writeln!(out, "</_>")?;
        }
        writeln!(out, "  </features>\n</cascade>\n</opencv_storage>")
    })
}

fn write_header<T: Test>(out: &mut Output, window: Size, stages: &[Stage<T>]) -> io::Result<()> {
    let (Size { width, height }, feature_type, categories) = (window, T::FEATURE_TYPE, T::CATEGORIES);
    let (count, most_trees) =
        (stages.len(), unchain(stages).fold(0, |most, stage| stage.tree_count.max(most)));
    writeln!(
        out,
        r#"<?xml version="1.0"?>
<opencv_storage>
<cascade type_id="opencv-cascade-classifier">
  <stageType>BOOST</stageType>
  <featureType>{feature_type}</featureType>
  <height>{height}</height>
  <width>{width}</width>
  <stageParams><maxWeakCount>{most_trees}</maxWeakCount></stageParams>
  <featureParams><maxCatCount>{categories}</maxCatCount></featureParams>
  <stageNum>{count}</stageNum>"#
    )
}

fn write_stage<T: Test>(out: &mut Output, stage: &Unchained<T>) -> io::Result<()> {
    writeln!(out, "    <_>\n      <maxWeakCount>{}</maxWeakCount>", stage.tree_count)?;
    writeln!(
        out,
        "      <stageThreshold>{}</stageThreshold>\n      <weakClassifiers>",
        Real(stage.threshold)
    )?;
    let mut feature = stage.first_feature;
    for tree in stage.chain.iter().flat_map(|link| &link.trees) {
        write_tree(out, tree, feature)?;
        feature += tree.nodes.len();
    }
    writeln!(out, "      </weakClassifiers></_>")
}

fn write_tree<T: Test>(out: &mut Output, tree: &Tree<T, f32>, first_feature: usize) -> io::Result<()> {
    let mut leaves = 0;
    let mut number = |child| match child {
        Child::Node(node) => i64::from(node),
        Child::Leaf(_) => {
            leaves += 1;
            1 - leaves
        }
    };
    write!(out, "        <_><internalNodes>")?;
    for (index, node) in tree.nodes.iter().enumerate() {
        let gap = if index == 0 { "" } else { "\n          " };
        write!(out, "{gap}{} {} {}", number(node.left), number(node.right), first_feature + index)?;
        node.test.write_decision(out)?;
    }
    write!(out, "</internalNodes><leafValues>")?;
    for (index, leaf) in tree.leaves().enumerate() {
        let gap = match index {
            0 => "",
            // OpenCV reads a file in lines of limited length.
            _ if index % 8 == 0 => "\n          ",
            _ => " ",
        };
        write!(out, "{gap}{}", Real(leaf))?;
    }
    writeln!(out, "</leafValues></_>")
}

/// A number that keeps its bits when it is parsed as 64 bits and then narrowed; the shortest form may not.
struct Real(f32);

impl fmt::Display for Real {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            small if small.fract() == 0.0 && small.abs() < 1e6 => write!(f, "{small}."),
            other => write!(f, "{other:.8e}"),
        }
    }
}
