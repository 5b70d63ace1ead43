mod bad_files;
mod formats;

use super::*;
use crate::{
    Rect,
    boost::{Child, Node, Tree},
    feature::{Haar, Lbp, WeightedRect},
};
use Child::Leaf;

// Every later version must open the two files of format 1, so they never change.
const HAAR_JSON: &str = include_str!("../../../tests/data/format-1/haar.json");
const LBP_JSON: &str = include_str!("../../../tests/data/format-1/lbp.json");
const NEW_XML: &str = include_str!("../../../tests/data/opencv/new.xml");
const OLD_XML: &str = include_str!("../../../tests/data/opencv/old.xml");
const LBP_XML: &str = include_str!("../../../tests/data/opencv/lbp.xml");

fn open(file: impl AsRef<[u8]>) -> Model {
    Model::from_bytes(file.as_ref()).unwrap()
}

fn text(model: &Model, format: Format) -> String {
    String::from_utf8(model.to_bytes(format).unwrap()).unwrap()
}

fn haar_test(parts: &[([u32; 4], f32)], tilted: bool, threshold: f32) -> HaarTest {
    let mut rects = [WeightedRect::default(); 3];
    for (place, &([x, y, width, height], weight)) in rects.iter_mut().zip(parts) {
        *place = WeightedRect { rect: Rect::new(x, y, width, height), weight };
    }
    HaarTest { feature: Haar { rects, tilted }, threshold }
}

fn tree<T, const N: usize>(nodes: [(T, Child<f32>, Child<f32>); N]) -> Tree<T, f32> {
    Tree { nodes: nodes.map(|(test, left, right)| Node { test, left, right }).into() }
}

/// What the three Haar files hold.
fn haar_cascade(min_contrast: f32, chained: bool) -> Cascade {
    let all = ([0, 0, 16, 12], -1.0);
    let centre = haar_test(&[all, ([4, 3, 8, 6], 4.0)], false, 1.25);
    let diagonal = haar_test(&[all, ([0, 0, 8, 6], 2.0), ([8, 6, 8, 6], 2.0)], false, 0.125);
    let diamond = haar_test(&[([6, 0, 6, 6], -1.0), ([6, 2, 2, 2], 9.5)], true, -0.1);
    let whole = haar_test(&[([0, 0, 16, 12], 1.0)], false, 0.001);
    let edge = haar_test(&[all, ([8, 0, 8, 12], 2.0)], false, 0.2);
    let first = vec![tree([(centre, Leaf(-1.0), Leaf(0.75))])];
    let second = vec![
        tree([
            (diagonal, Child::Node(1), Leaf(-2.0)),
            (diamond, Leaf(-0.5), Child::Node(2)),
            (whole, Leaf(-3.0), Leaf(1.0)),
        ]),
        tree([(edge, Leaf(0.25), Leaf(-1.5))]),
    ];
    let stages = vec![
        Stage { trees: first, threshold: 0.5, chained: false },
        Stage { trees: second, threshold: 1.5, chained },
    ];
    Cascade { window: Size::new(16, 12), min_contrast, stages: Stages::Haar(stages) }
}

fn lbp_cascade() -> Cascade {
    let test = |cell, left_codes| LbpTest { feature: Lbp { cell }, left_codes };
    let trees = vec![tree([
        (test(Rect::new(0, 0, 4, 3), [1, 0, 0, 0, 0, 0, 0, 0]), Child::Node(1), Leaf(-1.0)),
        (test(Rect::new(3, 3, 2, 1), [0, 1, 2, u32::MAX, 4, 5, 6, 1 << 31]), Leaf(0.5), Leaf(-0.75)),
    ])];
    let stages = Stages::Lbp(vec![Stage { trees, threshold: 0.25, chained: false }]);
    Cascade { window: Size::new(12, 9), min_contrast: 10.0, stages }
}

/// A cascade whose `stages` stages each hold `trees` copies of one tree.
fn repeated(tree: Tree<HaarTest, f32>, trees: usize, stages: usize, chained: bool) -> Cascade {
    let stage = Stage { trees: vec![tree; trees], threshold: 0.0, chained };
    Cascade { window: Size::new(24, 24), min_contrast: 10.0, stages: Stages::Haar(vec![stage; stages]) }
}

fn stump() -> Tree<HaarTest, f32> {
    tree([(haar_test(&[([0, 0, 2, 2], 1.0)], false, 0.0), Leaf(-1.0), Leaf(1.0))])
}
