//! The plain evaluator. It alone decides which windows are candidates.

use crate::{
    boost::{Child, Node, Tree},
    feature::{has_contrast, inverse_norm},
    image::{Planes, Window},
    model::{Cascade, HaarTest, LbpTest, Stage, Stages},
};
use std::{hint::select_unpredictable, ops::Range};

/// How far a window got.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Verdict {
    /// Whether it passed every stage that was asked for.
    pub passed: bool,
    /// The last stage that was evaluated.
    pub stage: usize,
    /// That stage's sum.
    pub sum: f64,
}

/// The integrals that evaluating `cascade` reads.
pub fn planes(cascade: &Cascade) -> Planes {
    match &cascade.stages {
        Stages::Haar(stages) => {
            Planes { squares: true, tilted: tests(stages).any(|test| test.feature.tilted) }
        }
        Stages::Lbp(_) => Planes::default(),
    }
}

/// The test of every node.
pub fn tests<T>(stages: &[Stage<T>]) -> impl Iterator<Item = &T> {
    stages.iter().flat_map(|stage| &stage.trees).flat_map(|tree| &tree.nodes).map(|node| &node.test)
}

/// The least sum that passes each stage.
pub fn cutoffs(cascade: &Cascade) -> impl Iterator<Item = f64> {
    (0..).map_while(|index| match &cascade.stages {
        Stages::Haar(stages) => stages.get(index).map(Stage::cutoff),
        Stages::Lbp(stages) => stages.get(index).map(Stage::cutoff),
    })
}

/// Every stage, for [`evaluate`].
pub const ALL_STAGES: Range<usize> = 0..usize::MAX;

/// The most windows that [`evaluate_each`] takes.
pub const BATCH: usize = 32;

/// Runs a window through `range` of the stages, which must not start inside a chain; `None` if it is too flat.
pub fn evaluate(cascade: &Cascade, window: &Window, range: Range<usize>) -> Option<Verdict> {
    evaluate_each::<1>(cascade, window, &[0], range)[0]
}

/// [`evaluate`] for up to `N` windows, each `origin` moved by an offset. Together they read the model once.
pub fn evaluate_each<const N: usize>(
    cascade: &Cascade,
    origin: &Window,
    offsets: &[usize],
    range: Range<usize>,
) -> [Option<Verdict>; N] {
    let (size, span) = (cascade.window, offsets.iter().max().map_or(0, |last| last + 1));
    match &cascade.stages {
        Stages::Haar(stages) => {
            let norm = |offset| {
                inverse_norm(&origin.moved(offset), size)
                    .filter(|&norm| has_contrast(norm, size, cascade.min_contrast))
            };
            run(
                stages,
                range,
                offsets,
                norm,
                #[inline(always)]
                |test: &HaarTest| {
                    let (value, threshold) = (test.feature.values(origin, span), test.threshold);
                    #[inline(always)]
                    move |trial: &Trial| value(trial.offset, trial.norm) < threshold
                },
            )
        }
        Stages::Lbp(stages) => run(
            stages,
            range,
            offsets,
            |_| Some(1.0),
            #[inline(always)]
            |test: &LbpTest| {
                #[inline(always)]
                |trial: &Trial| test.goes_left(test.feature.code(&origin.moved(trial.offset)))
            },
        ),
    }
}

/// A window that has passed every stage so far.
#[derive(Clone, Copy, Default)]
struct Trial {
    index: usize,
    offset: usize,
    norm: f32,
    sum: f64,
    /// The node that it has reached in the tree at hand.
    node: u32,
}

/// `prepare` turns a test into the function that says whether a window goes left.
#[inline(always)]
fn run<'a, T, F: Fn(&Trial) -> bool, const N: usize>(
    stages: &'a [Stage<T>],
    range: Range<usize>,
    offsets: &[usize],
    norm: impl Fn(usize) -> Option<f32>,
    prepare: impl Fn(&'a T) -> F,
) -> [Option<Verdict>; N] {
    let (mut verdicts, mut trials, mut live) = ([None; N], [Trial::default(); N], 0);
    for (index, &offset) in offsets.iter().enumerate() {
        if let Some(norm) = norm(offset) {
            trials[live] = Trial { index, offset, norm, sum: 0.0, node: 0 };
            live += 1;
        }
    }
    for (index, stage) in stages.iter().enumerate().take(range.end).skip(range.start) {
        if live == 0 {
            break;
        }
        for tree in &stage.trees {
            add_leaves(tree, &mut trials[..live], &prepare);
        }
        let carries = stages.get(index + 1).is_some_and(|next| next.chained);
        for tried in 0..std::mem::take(&mut live) {
            let Trial { sum, .. } = trials[tried];
            let passed = sum >= stage.cutoff();
            verdicts[trials[tried].index] = Some(Verdict { passed, stage: index, sum });
            trials[live] = Trial { sum: if carries { sum } else { 0.0 }, ..trials[tried] };
            live += usize::from(passed);
        }
    }
    verdicts
}

/// Adds to each window's sum the leaf that it reaches, without a branch that depends on the window.
#[inline(always)]
fn add_leaves<'a, T, F: Fn(&Trial) -> bool>(
    tree: &'a Tree<T, f32>,
    trials: &mut [Trial],
    prepare: &impl Fn(&'a T) -> F,
) {
    if let [Node { ref test, left: Child::Leaf(left), right: Child::Leaf(right) }] = tree.nodes[..] {
        let (goes_left, leaves) = (prepare(test), [right, left].map(f64::from));
        return trials.iter_mut().for_each(|trial| trial.sum += leaves[usize::from(goes_left(trial))]);
    }
    const DONE: u32 = u32::MAX;
    let step = |child| match child {
        Child::Node(index) => (index, 0.0),
        Child::Leaf(leaf) => (DONE, f64::from(leaf)),
    };
    let mut at = 0;
    while let Some(node) = tree.nodes.get(at as usize) {
        let (goes_left, steps) =
            (prepare(&node.test), [step(node.right), step(node.left), (0, 0.0), (0, 0.0)]);
        let mut next = DONE;
        for trial in trials.iter_mut() {
            let here = at == 0 || trial.node == at;
            let (to, leaf) = steps[usize::from(goes_left(trial)) + 2 * usize::from(!here)];
            (trial.node, trial.sum) = (select_unpredictable(here, to, trial.node), trial.sum + leaf);
            next = next.min(trial.node);
        }
        at = next;
    }
}

impl LbpTest {
    #[inline(always)]
    pub(super) fn goes_left(&self, code: u8) -> bool {
        self.left_codes[usize::from(code / 32)] >> (code % 32) & 1 == 1
    }
}
