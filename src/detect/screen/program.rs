//! Compiles a model for the screen: probes for its tests, and integer bounds for its sums.

use super::{
    block::Table,
    haar::HaarProbe,
    kernel::{Flow, Node, Outlet, Probe, Stage, Value},
    layout::{Chunk, Dense, PlaneSet, Sparse},
    lbp::LbpProbe,
    sparse::Plan,
};
use crate::{
    Model, Result,
    boost::{Child, Tree},
    detect::exact,
    image::Planes,
    memory,
    model::{self, Cascade, Stages},
};

/// A model, ready to scan with. Threads share it.
#[derive(Debug)]
pub struct Program {
    model: Model,
    integrals: Planes,
    code: Compiled,
    largest_tree: usize,
    /// For a step of 1 and of 2.
    dense: [Dense; 2],
    chunks: [Vec<Chunk>; 2],
    sparse: Option<Sparse>,
}

#[derive(Debug)]
pub(super) enum Compiled {
    Haar(Code<HaarProbe>),
    Lbp(Code<LbpProbe>),
}

#[derive(Debug)]
pub(super) struct Code<P> {
    pub stages: Vec<Stage>,
    dense: [Table<P>; 2],
    plans: [Vec<Plan>; 2],
    pub sparse: Table<P>,
}

impl<P> Code<P> {
    pub fn dense(&self, step: u32) -> &Table<P> {
        &self.dense[step as usize - 1]
    }

    pub fn plans(&self, step: u32) -> &[Plan] {
        &self.plans[step as usize - 1]
    }
}

impl Program {
    pub fn new(model: &Model) -> Result<Self> {
        match &model.cascade().stages {
            Stages::Haar(stages) => Self::compile(model, stages, Compiled::Haar),
            Stages::Lbp(stages) => Self::compile(model, stages, Compiled::Lbp),
        }
    }

    fn compile<P: Probe>(
        model: &Model,
        stages: &[model::Stage<P::Test>],
        wrap: fn(Code<P>) -> Compiled,
    ) -> Result<Self> {
        let cascade = model.cascade();
        let mut compiler = Compiler::<P> {
            cascade,
            coarse: exact::tests(stages).map(|test| P::shift(test, cascade)).max().unwrap_or(0),
            planes: PlaneSet::default(),
            nodes: memory::with_capacity(exact::tests(stages).count())?,
            stages: memory::with_capacity(stages.len())?,
        };
        stages.chunk_by(|_, next| next.chained).for_each(|chain| compiler.add_chain(chain));
        let largest_tree = stages.iter().flat_map(|stage| &stage.trees).map(|tree| tree.nodes.len()).max();

        let Compiler { planes, nodes, mut stages, .. } = compiler;
        // After a stage whose tests mostly read nothing, every window would go through every later stage.
        let blind = |stage: &Stage| {
            let nodes = &nodes[stage.stumps.start..stage.trees.end];
            2 * nodes.iter().filter(|node| { node.probe }.corners().is_empty()).count() > nodes.len()
        };
        stages.truncate(stages.iter().position(blind).map_or(usize::MAX, |index| index + 1));
        let dense = [1, 2].map(|step| Dense::new(planes.clone(), cascade.window, step));
        let sparse = Sparse::new(&dense[1]);
        let chunks = |dense: &Dense| {
            memory::collect(
                sparse.iter().flat_map(|s| (0..s.chunk_count()).map(|index| s.chunk(index, dense))),
            )
        };
        let in_place = |dense: &Dense| {
            Ok::<_, crate::Error>(Table::new(memory::collect(nodes.iter().copied())?, |c| dense.offset(c)))
        };
        let code = Code {
            dense: [in_place(&dense[0])?, in_place(&dense[1])?],
            plans: [Plan::all(&stages, &nodes, sparse, 1)?, Plan::all(&stages, &nodes, sparse, 2)?],
            sparse: Table::new(nodes, |corner| sparse.map_or(0, |layout| layout.offset(corner))),
            stages,
        };
        Ok(Self {
            model: model.clone(),
            integrals: exact::planes(cascade),
            code: wrap(code),
            largest_tree: largest_tree.unwrap_or(1),
            chunks: [chunks(&dense[0])?, chunks(&dense[1])?],
            dense,
            sparse,
        })
    }

    pub fn cascade(&self) -> &Cascade {
        self.model.cascade()
    }

    /// The integrals that scanning needs.
    pub fn integrals(&self) -> Planes {
        self.integrals
    }

    pub(super) fn code(&self) -> &Compiled {
        &self.code
    }

    pub(super) fn largest_tree(&self) -> usize {
        self.largest_tree
    }

    pub(super) fn dense_layout(&self, step: u32) -> &Dense {
        &self.dense[step as usize - 1]
    }

    pub(super) fn chunks(&self, step: u32) -> &[Chunk] {
        &self.chunks[step as usize - 1]
    }

    pub(super) fn sparse_layout(&self) -> Option<Sparse> {
        self.sparse
    }
}

/// Its lists have room for the whole model from the start.
struct Compiler<'a, P> {
    cascade: &'a Cascade,
    coarse: u32,
    planes: PlaneSet,
    nodes: Vec<Node<P>>,
    stages: Vec<Stage>,
}

/// A tree's lowest and highest leaf.
fn extremes<T>(tree: &Tree<T, f32>) -> (f64, f64) {
    let (low, high) =
        tree.leaves().fold((f32::MAX, f32::MIN), |(low, high), leaf| (low.min(leaf), high.max(leaf)));
    (low.into(), high.into())
}

impl<P: Probe> Compiler<'_, P> {
    /// Adds stages that share one running sum. Each tree's lowest leaf is taken out of that sum exactly,
    /// leaving gains that are never negative.
    fn add_chain(&mut self, chain: &[model::Stage<P::Test>]) {
        let spread =
            |stage: &model::Stage<_>| stage.trees.iter().map(extremes).map(|(low, high)| high - low).sum();
        let widest: f64 = chain.iter().map(spread).fold(1e-30, f64::max);
        // Half of the 16 bits is left for the carry. A power of two keeps round leaves exact.
        let scale = f64::from_bits((32767.0 / widest).to_bits() & 0xfff << 52);
        let (mut floor, mut magnitude, mut count, mut reached) = (0.0, 0.0, 0.0, 0.0);
        for (index, stage) in chain.iter().enumerate() {
            let start = self.nodes.len();
            stage
                .trees
                .iter()
                .filter(|tree| tree.nodes.len() == 1)
                .for_each(|tree| self.add_tree(tree, scale));
            let middle = self.nodes.len();
            // Stumps of one shape in a row keep the kernel's branches predictable.
            self.nodes[start..].sort_unstable_by_key(|node| node.probe.kind());
            stage
                .trees
                .iter()
                .filter(|tree| tree.nodes.len() > 1)
                .for_each(|tree| self.add_tree(tree, scale));

            for (low, high) in stage.trees.iter().map(extremes) {
                (floor, magnitude, count) = (floor + low, magnitude + high.max(-low), count + 1.0);
            }
            let float_error = (magnitude + stage.cutoff().abs()) * (count + 2.0) * 2.0 * f64::EPSILON;
            let goal = ((stage.cutoff() - floor - float_error) * scale).ceil();
            // Past what 16 bits can say, ask for less, and carry on from what was asked.
            let need = (goal - reached).min(u16::MAX.into());
            reached += need;
            self.stages.push(Stage {
                stumps: start..middle,
                trees: middle..self.nodes.len(),
                need: need as u16,
                head_start: -need as u16,
                takes_carry: index > 0,
                gives_carry: index + 1 < chain.len(),
            });
        }
    }

    fn add_tree(&mut self, tree: &Tree<P::Test, f32>, scale: f64) {
        let (lowest, _) = extremes(tree);
        let value = |child| match child {
            Child::Leaf(leaf) => {
                Value { number: ((f64::from(leaf) - lowest) * scale).ceil() as u16, is_slot: false }
            }
            Child::Node(index) => Value { number: index as u16, is_slot: true },
        };
        for (slot, node) in tree.nodes.iter().enumerate().rev() {
            // The node just compiled is still in registers, and is always read as the right side.
            let last = Child::Node(slot as u32 + 1);
            let swapped = match tree.nodes.len() {
                1 => value(node.right).number > value(node.left).number,
                _ => node.left == last,
            };
            let (left, right) = if swapped { (node.right, node.left) } else { (node.left, node.right) };
            if right == last
                && let Some(child) = self.nodes.last_mut()
            {
                child.flow.result = Outlet::NextNode;
            }
            let result = if slot == 0 { Outlet::Sum } else { Outlet::Slot(slot as u8) };
            let flow = Flow { left: value(left), right: (right != last).then(|| value(right)), result };
            let probe = P::new(&node.test, swapped, self.cascade, self.coarse, &mut self.planes);
            self.nodes.push(Node { probe, flow });
        }
    }
}
