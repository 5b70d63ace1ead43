//! Growing one tree, level by level, and pruning it.

use super::{Child, Criterion, Goal, Learner, Node, Search, Sums, Tree, search::TIE};
use crate::{Result, memory};
use std::{borrow::Cow, ops::Range};

/// What a sample does in one round. All samples count towards the leaves' values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Tests are chosen on it.
    Fit,
    /// It is too light to be worth searching on.
    Trimmed,
    /// The tree is pruned on it.
    Validation,
}

/// The weight of each class among some samples, and their total moment.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub positive: f64,
    pub negative: f64,
    pub moment: f64,
}

impl Tally {
    fn of(goal: &Goal, samples: impl IntoIterator<Item = u32>) -> Self {
        samples.into_iter().fold(Self::default(), |tally, sample| {
            let (weight, moment) = (goal.weights[sample as usize], goal.moments[sample as usize]);
            let positive = 0.5 * (weight + weight.copysign(moment));
            Self {
                positive: tally.positive + positive,
                negative: tally.negative + (weight - positive),
                moment: tally.moment + moment,
            }
        })
    }

    /// Whether the positives outweigh the negatives; `None` on a tie.
    fn majority(self) -> Option<bool> {
        let Sums { weight, moment } = self.labels();
        (moment.abs() > TIE * weight).then_some(moment > 0.0)
    }

    /// The weight that is misjudged by calling every sample positive, or negative.
    pub fn error(self, says_positive: bool) -> f64 {
        if says_positive { self.negative } else { self.positive }
    }

    /// The sums with each sample's label as its target.
    fn labels(self) -> Sums {
        Sums { weight: self.positive + self.negative, moment: self.positive - self.negative }
    }
}

/// The samples that end in one leaf.
#[derive(Clone, Debug)]
pub struct Leaf {
    /// Their places in [`Grower::samples`].
    pub places: Range<usize>,
    pub tally: Tally,
    /// The weighted majority. A tie goes against the parent's, so that a stump has two different votes.
    pub says_positive: bool,
}

/// A node or a leaf of a tree in the making.
struct Branch<T> {
    places: Range<usize>,
    parent: usize,
    /// The test, and the index of the left branch, which the right one follows.
    split: Option<(T, usize)>,
}

/// The memory that growing reuses from round to round.
#[derive(Debug)]
pub struct Grower {
    /// All samples, arranged so that those of each branch are together.
    pub samples: Vec<u32>,
    spare: Vec<u32>,
    left: Vec<bool>,
}

impl Grower {
    pub fn new(count: usize) -> Result<Self> {
        let indices = || memory::filled(0, count);
        Ok(Self { samples: indices()?, spare: indices()?, left: memory::filled(false, count)? })
    }

    /// A tree whose leaves index the list beside it; `None` if no test divides the samples.
    /// Without `roles`, every sample is fitted.
    #[expect(clippy::type_complexity, reason = "the two halves of one result")]
    pub fn grow<T: Clone>(
        &mut self,
        search: &mut dyn Search<Test = T>,
        goal: &Goal,
        learner: Learner,
        roles: Option<&[Role]>,
    ) -> Result<Option<(Tree<T, usize>, Vec<Leaf>)>> {
        self.samples.iter_mut().zip(0..).for_each(|(sample, index)| *sample = index);
        let mut branches = vec![Branch { places: 0..self.samples.len(), parent: 0, split: None }];
        let mut level = 0..1;
        for _ in 0..learner.depth() {
            for (index, test) in self.choose_tests(search, goal, learner, roles, &branches, level.clone())? {
                let places = branches[index].places.clone();
                search.sides(&test, &self.samples[places.clone()], &mut self.left)?;
                let middle = self.partition(places.clone());
                branches[index].split = Some((test, branches.len()));
                let sides = [places.start..middle, middle..places.end];
                memory::extend(
                    &mut branches,
                    sides.map(|places| Branch { places, parent: index, split: None }),
                )?;
            }
            level = level.end..branches.len();
            if level.is_empty() {
                break;
            }
        }
        if let Some(roles) = roles.filter(|roles| roles.contains(&Role::Validation)) {
            self.prune(goal, roles, &mut branches)?;
        }
        branches[0].split.is_some().then(|| self.finish(goal, &branches)).transpose()
    }

    /// The test for each branch of a level that can have one.
    fn choose_tests<T: Clone>(
        &mut self,
        search: &mut dyn Search<Test = T>,
        goal: &Goal,
        learner: Learner,
        roles: Option<&[Role]>,
        branches: &[Branch<T>],
        level: Range<usize>,
    ) -> Result<Vec<(usize, T)>> {
        let mut mixed = Vec::new();
        for index in level {
            let samples = &self.samples[branches[index].places.clone()];
            let fitted =
                roles.map_or(Ok(Cow::Borrowed(samples)), |roles| fitted(samples, roles).map(Cow::Owned))?;
            let positive = |&sample: &u32| goal.moments[sample as usize] > 0.0;
            if fitted.iter().any(positive) && !fitted.iter().all(positive) {
                memory::push(&mut mixed, (index, fitted))?;
            }
        }
        let mut chosen = memory::with_capacity(mixed.len())?;
        if mixed.is_empty() {
            return Ok(chosen);
        }
        let nodes = memory::collect(mixed.iter().map(|(_, samples)| &**samples))?;
        let count = if learner == Learner::ThreeNode { 3 } else { 1 };
        for ((index, samples), tests) in mixed.iter().zip(search.best(goal, &nodes, count)?) {
            let test = most_informative(search, goal, samples, tests, &mut self.left)?;
            chosen.extend(test.map(|test| (*index, test)));
        }
        Ok(chosen)
    }

    /// Moves the samples that go left to the front of `places`, in order, and returns where the rest start.
    fn partition(&mut self, places: Range<usize>) -> usize {
        let (samples, mut lefts, mut rights) = (&mut self.samples[places.clone()], 0, 0);
        for place in 0..samples.len() {
            // Written to both sides and counted on one, as a branch here would be mispredicted.
            let sample = samples[place];
            let left = self.left[sample as usize];
            (samples[lefts], self.spare[rights]) = (sample, sample);
            lefts += usize::from(left);
            rights += usize::from(!left);
        }
        samples[lefts..].copy_from_slice(&self.spare[..rights]);
        places.start + lefts
    }

    /// Reduced-error pruning: from the bottom up, a split goes unless it lowers the validation error.
    /// The root stays, as a tree needs a test.
    fn prune<T>(&self, goal: &Goal, roles: &[Role], branches: &mut [Branch<T>]) -> Result<()> {
        let mut errors = memory::filled(0.0, branches.len())?;
        for (index, branch) in branches.iter_mut().enumerate().skip(1).rev() {
            let tally = |held_out| {
                let samples = self.samples[branch.places.clone()].iter().copied();
                Tally::of(goal, samples.filter(|&s| (roles[s as usize] == Role::Validation) == held_out))
            };
            let as_leaf = tally(true).error(tally(false).majority().unwrap_or(true));
            let as_node = branch.split.as_ref().map_or(as_leaf, |&(_, left)| errors[left] + errors[left + 1]);
            if as_node >= as_leaf * (1.0 - TIE) {
                branch.split = None;
            }
            errors[index] = as_node.min(as_leaf);
        }
        Ok(())
    }

    /// The branches that the root still reaches, as a tree.
    fn finish<T: Clone>(&self, goal: &Goal, branches: &[Branch<T>]) -> Result<(Tree<T, usize>, Vec<Leaf>)> {
        let tally = |branch: &Branch<T>| Tally::of(goal, self.samples[branch.places.clone()].iter().copied());
        let (mut nodes, mut leaves) = (Vec::new(), Vec::new());
        let mut queue = vec![&branches[0]];
        while let Some(Branch { split: Some((test, left)), .. }) = queue.get(nodes.len()) {
            let mut child = |index: usize| -> Result<_> {
                let branch = &branches[index];
                if branch.split.is_some() {
                    memory::push(&mut queue, branch)?;
                    return Ok(Child::Node(queue.len() as u32 - 1));
                }
                let own = tally(branch);
                let against_parent = || tally(&branches[branch.parent]).majority() == Some(false);
                let says_positive = own.majority().unwrap_or_else(against_parent);
                memory::push(&mut leaves, Leaf { places: branch.places.clone(), tally: own, says_positive })?;
                Ok(Child::Leaf(leaves.len() - 1))
            };
            let node = Node { test: test.clone(), left: child(*left)?, right: child(left + 1)? };
            memory::push(&mut nodes, node)?;
        }
        Ok((Tree { nodes }, leaves))
    }
}

/// Those of `samples` that tests are chosen on.
fn fitted(samples: &[u32], roles: &[Role]) -> Result<Vec<u32>> {
    let (mut kept, mut count) = (memory::filled(0, samples.len())?, 0);
    for &sample in samples {
        kept[count] = sample;
        count += usize::from(roles[sample as usize] == Role::Fit);
    }
    kept.truncate(count);
    Ok(kept)
}

/// The first of `tests` with the greatest information gain, where classes are measured by weight.
fn most_informative<T: Clone>(
    search: &mut dyn Search<Test = T>,
    goal: &Goal,
    samples: &[u32],
    mut tests: Vec<T>,
    left: &mut [bool],
) -> Result<Option<T>> {
    if tests.len() < 2 {
        return Ok(tests.pop());
    }
    let total = Tally::of(goal, samples.iter().copied()).labels();
    let (mut best, mut best_gain) = (None, f64::NEG_INFINITY);
    for test in tests {
        search.sides(&test, samples, left)?;
        let side = samples.iter().map(|&sample| sample as usize).fold(Sums::default(), |side, sample| {
            let weight = goal.weights[sample] * f64::from(u8::from(left[sample]));
            side + Sums { weight, moment: weight.copysign(goal.moments[sample]) }
        });
        let gain = Criterion::Entropy.gain(side, total) / total.weight;
        if gain > best_gain + TIE {
            (best, best_gain) = (Some(test), gain);
        }
    }
    Ok(best)
}
