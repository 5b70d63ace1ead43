//! The engine against plain restatements of its rules.

use super::*;
use crate::pool::Pool;
use ndarray::{Array2, ArrayView2, array};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;

const PLAIN: Rules = Rules {
    boosting: Boosting::Discrete,
    learner: Learner::Stump,
    start_weights: StartWeights::Uniform,
    weight_trim: 1.0,
    validation_share: 0.0,
    seed: 0,
};
const KINDS: [Boosting; 4] = [Boosting::Discrete, Boosting::Gentle, Boosting::Real, Boosting::Logit];

/// Samples with weights, and the slow and obvious way to split them.
struct Problem {
    x: Array2<f64>,
    positive: Vec<bool>,
    weights: Vec<f64>,
    moments: Vec<f64>,
}

impl Problem {
    fn new(x: Array2<f64>, positive: Vec<bool>, weights: Vec<f64>) -> Self {
        let total: f64 = weights.iter().sum();
        let weights = Vec::from_iter(weights.iter().map(|weight| weight / total));
        let moments =
            weights.iter().zip(&positive).map(|(&w, &positive)| if positive { w } else { -w }).collect();
        Self { x, positive, weights, moments }
    }

    /// Few distinct values and equal weights are common, so that ties are.
    fn random(rng: &mut Pcg32, samples: usize, features: usize) -> Self {
        let (values, spread) =
            ([3, 12, 10_000][rng.random_range(0..3)], [0.0, 1.0, 8.0][rng.random_range(0..3)]);
        let x = Array2::from_shape_fn((samples, features), |_| {
            f64::from(rng.random_range(-values..values)) / 7.0
        });
        let label = |s: usize| {
            if s < 2 { s == 0 } else { (x[(s, 0)] > x[(s, features - 1)]) ^ rng.random_bool(0.25) }
        };
        let positive = (0..samples).map(label).collect();
        Self::new(x, positive, (0..samples).map(|_| libm::exp(spread * rng.random::<f64>())).collect())
    }

    fn table(&self, thresholds: Thresholds) -> Table<ArrayView2<'_, f64>> {
        Table::new(self.x.view(), thresholds, usize::MAX, &Pool::default()).unwrap()
    }

    /// A booster that has these weights.
    fn booster(&self, rules: Rules) -> Booster {
        let sums = Vec::from_iter(self.moments.iter().map(|moment| -moment.signum() * moment.abs().ln()));
        Booster::new(rules, &self.positive, Some(&sums)).unwrap()
    }

    fn first_tree(&self, rules: Rules) -> Option<Tree<Split, f64>> {
        self.booster(rules).round(&mut self.table(Thresholds::Exact), |leaf| leaf).unwrap()
    }

    fn all(&self) -> Vec<u32> {
        (0..self.x.nrows() as u32).collect()
    }

    fn is_mixed(&self, node: &[u32]) -> bool {
        node.iter().any(|&s| self.positive[s as usize] != self.positive[node[0] as usize])
    }

    fn sides(&self, node: &[u32], split: Split) -> [Vec<u32>; 2] {
        let (left, right) =
            node.iter().partition(|&&s| self.x[(s as usize, split.feature)] <= split.threshold);
        [left, right]
    }

    fn total(terms: &[f64], node: &[u32]) -> f64 {
        node.iter().map(|&s| terms[s as usize]).sum()
    }

    /// A split's error or impurity, for each unit of the node's weight.
    fn loss(&self, criterion: Criterion, node: &[u32], split: Split) -> f64 {
        let sides =
            self.sides(node, split).map(|side| [&self.weights, &self.moments].map(|t| Self::total(t, &side)));
        let [[left_weight, left], [right_weight, right]] = sides;
        let bits = |p: f64| if p > 0.0 { -p * p.log2() } else { 0.0 };
        let entropy = |[w, m]: [f64; 2]| w * (bits(0.5 + 0.5 * m / w) + bits(0.5 - 0.5 * m / w));
        let loss = match criterion {
            Criterion::Error => 0.5 * (left_weight + right_weight - (left - right).abs()),
            Criterion::Squares => -left * left / left_weight - right * right / right_weight,
            Criterion::Entropy => sides.map(entropy).iter().sum(),
        };
        loss / (left_weight + right_weight)
    }

    /// Takes out the first of the splits with the least loss.
    fn take_best(&self, criterion: Criterion, node: &[u32], splits: &mut Vec<Split>) -> Option<Split> {
        let losses = Vec::from_iter(splits.iter().map(|&split| self.loss(criterion, node, split)));
        let least = losses.iter().copied().fold(f64::INFINITY, f64::min);
        losses.iter().position(|&loss| loss <= least + 1e-12).map(|index| splits.remove(index))
    }

    fn best(&self, criterion: Criterion, thresholds: Thresholds, node: &[u32], count: usize) -> Vec<Split> {
        let mut by_feature = Vec::new();
        for (feature, column) in self.x.columns().into_iter().enumerate() {
            let mut values = Vec::from_iter(node.iter().map(|&s| column[s as usize]));
            values.sort_by(f64::total_cmp);
            values.dedup();
            let (min, max) =
                (column.fold(f64::MAX, |a, &b| a.min(b)), column.fold(f64::MIN, |a, &b| a.max(b)));
            let tried: Vec<f64> = match thresholds {
                Thresholds::Exact => values.windows(2).map(|pair| (pair[0] + pair[1]) / 2.0).collect(),
                Thresholds::Grid(n) => {
                    (-1..=n as i32).map(|j| min + f64::from(j) * ((max - min) / f64::from(n))).collect()
                }
            };
            let plain_stump = criterion == Criterion::Error && count == 1;
            let divides =
                |threshold: &f64| plain_stump || (values[0]..values[values.len() - 1]).contains(threshold);
            let mut splits =
                tried.into_iter().filter(divides).map(|threshold| Split { feature, threshold }).collect();
            by_feature.extend(self.take_best(criterion, node, &mut splits));
        }
        (0..count).map_while(|_| self.take_best(criterion, node, &mut by_feature)).collect()
    }

    fn ding_li(&self, node: &[u32]) -> Option<Split> {
        let mut three = self.best(Criterion::Error, Thresholds::Exact, node, 3);
        self.take_best(Criterion::Entropy, node, &mut three).filter(|_| self.is_mixed(node))
    }
}

#[test]
fn the_table_agrees_with_brute_force_at_every_cpu_level() {
    let mut rng = Pcg32::seed_from_u64(1);
    for case in 0..360 {
        let (samples, features) =
            (rng.random_range(2..if case % 2 == 0 { 14 } else { 200 }), rng.random_range(1..7));
        let mut problem = Problem::random(&mut rng, samples, features);
        let criterion = [Criterion::Error, Criterion::Squares, Criterion::Entropy][case % 3];
        if criterion == Criterion::Squares && rng.random() {
            problem.moments.iter_mut().for_each(|moment| *moment *= rng.random_range(1.0..10.0));
        }
        let thresholds =
            if rng.random() { Thresholds::Exact } else { Thresholds::Grid(rng.random_range(2..20)) };
        let mut nodes = vec![Vec::new(); [1, 1, 2, 3, 6][case % 5]];
        for sample in problem.all() {
            let node = rng.random_range(0..nodes.len());
            nodes[node].extend(rng.random_bool(0.9).then_some(sample));
        }
        let nodes = Vec::from_iter(nodes.iter().map(Vec::as_slice).filter(|node| problem.is_mixed(node)));
        let count = if rng.random() { 1 } else { 3 };
        let expected =
            Vec::from_iter(nodes.iter().map(|node| problem.best(criterion, thresholds, node, count)));
        let goal = Goal { criterion, weights: &problem.weights, moments: &problem.moments };
        let mut table = problem.table(thresholds);
        for level in crate::simd::levels() {
            table.level = level;
            assert_eq!(table.best(&goal, &nodes, count).unwrap(), expected, "case {case}, {level:?}");
        }
    }
}

#[test]
fn a_table_of_many_slabs_or_of_wide_entries_agrees_too() {
    let mut rng = Pcg32::seed_from_u64(2);
    for (samples, features) in [(16, 90_000), (32_768, 2), (33_000, 20)] {
        let mut problem = Problem::random(&mut rng, samples, features);
        problem.x.mapv_inplace(|value| value.rem_euclid(0.5).mul_add(8.0, 0.5).floor());
        let (criterion, all) = (Criterion::Error, problem.all());
        let expected = [problem.best(criterion, Thresholds::Exact, &all, 3)];
        let goal = Goal { criterion, weights: &problem.weights, moments: &problem.moments };
        for (threads, budget) in [(1, usize::MAX), (3, 1 << 20)] {
            let pool = Pool::shared(threads).unwrap();
            let mut table = Table::new(problem.x.view(), Thresholds::Exact, budget, &pool).unwrap();
            assert_eq!(table.best(&goal, &[&all], 3).unwrap(), expected);
        }
    }
}

#[test]
fn three_node_trees_agree_with_brute_force() {
    let (mut rng, mut disagreements) = (Pcg32::seed_from_u64(3), 0);
    for case in 0..300 {
        let (samples, features) = (rng.random_range(4..70), rng.random_range(2..9));
        let problem = Problem::random(&mut rng, samples, features);
        let Some(tree) = problem.first_tree(Rules { learner: Learner::ThreeNode, ..PLAIN }) else { continue };
        let (root, all) = (&tree.nodes[0], problem.all());
        assert_eq!(Some(root.test), problem.ding_li(&all), "case {case}");
        disagreements +=
            usize::from(root.test != problem.best(Criterion::Error, Thresholds::Exact, &all, 1)[0]);
        let mut leaves = Vec::new();
        for (child, side) in [root.left, root.right].into_iter().zip(problem.sides(&all, root.test)) {
            match (child, problem.ding_li(&side)) {
                (Child::Node(index), Some(expected)) => {
                    let node = &tree.nodes[index as usize];
                    assert_eq!(node.test, expected, "case {case}");
                    leaves.extend([node.left, node.right].into_iter().zip(problem.sides(&side, expected)));
                }
                (_, expected) => {
                    assert_eq!(expected, None, "case {case}");
                    leaves.push((child, side));
                }
            }
        }
        for (leaf, samples) in leaves {
            let majority = Problem::total(&problem.moments, &samples);
            assert!(matches!(leaf, Child::Leaf(vote) if vote * majority > -1e-9), "case {case}");
        }
    }
    assert!(disagreements > 20, "{disagreements}");
}

#[test]
fn greatest_gain_beats_least_error_among_the_best_three_only() {
    // Ten of each class. Feature f is 1 on the first `ones[f]` of the positives and of the negatives.
    let problem = |ones: &[(usize, usize)]| {
        let one = |(s, f): (usize, usize)| if s < 10 { s < ones[f].0 } else { s - 10 < ones[f].1 };
        let x = Array2::from_shape_fn((20, ones.len()), |at| f64::from(u8::from(one(at))));
        Problem::new(x, (0..20).map(|s| s < 10).collect(), vec![1.0; 20])
    };
    let root =
        |ones, learner| problem(ones).first_tree(Rules { learner, ..PLAIN }).unwrap().nodes[0].test.feature;
    // The first errs on 4 samples and gains 0.278 bits; the second errs on 5 and gains 0.311.
    let (even, pure) = ((8, 2), (5, 0));
    let (two, four) = ([even, pure], [even, even, even, pure]);
    assert_eq!(root(&two, Learner::Stump), 0);
    assert_eq!(root(&two, Learner::ThreeNode), 1);
    assert_eq!(root(&four, Learner::ThreeNode), 0);
    assert_eq!(root(&four, Learner::Cart(2)), 3);
}

#[test]
fn pruning_removes_the_splits_that_fit_noise_and_keeps_the_true_ones() {
    // The class is "x0 and x1", with one label in ten flipped; x2 is noise.
    let mut rng = Pcg32::seed_from_u64(4);
    let x = Array2::from_shape_fn((400, 3), |(s, f)| if f < 2 { (s >> f & 1) as f64 } else { rng.random() });
    let positive = (0..400).map(|s| (s % 4 == 3) ^ rng.random_bool(0.1)).collect();
    let problem = Problem::new(x, positive, vec![1.0; 400]);
    let features = |validation_share| {
        let tree =
            problem.first_tree(Rules { learner: Learner::Cart(5), validation_share, ..PLAIN }).unwrap();
        let mut features = Vec::from_iter(tree.nodes.iter().map(|node| node.test.feature));
        features.sort_unstable();
        features
    };
    assert!(features(0.0).iter().filter(|&&feature| feature == 2).count() > 5);
    assert_eq!(features(0.4), [0, 1]);
}

#[test]
fn a_tree_without_a_depth_limit_ends_in_pure_leaves() {
    let mut rng = Pcg32::seed_from_u64(5);
    let x = Array2::from_shape_simple_fn((500, 3), || rng.random());
    let problem = Problem::new(x, (0..500).map(|_| rng.random()).collect(), vec![1.0; 500]);
    for boosting in KINDS {
        let mut booster = problem.booster(Rules { boosting, learner: Learner::Cart(u32::MAX), ..PLAIN });
        booster.round(&mut problem.table(Thresholds::Exact), |leaf| leaf).unwrap();
        assert_eq!(booster.error(), 0.0, "{boosting:?}");
    }
}

#[test]
fn each_kind_of_boosting_follows_its_formulas() {
    let problem = Problem::random(&mut Pcg32::seed_from_u64(6), 90, 5);
    let labels = Vec::from_iter(problem.moments.iter().map(|moment| moment.signum()));
    let class_size = |y: f64| labels.iter().filter(|&&label| label == y).count() as f64;
    for boosting in KINDS {
        let rules = Rules { boosting, start_weights: StartWeights::Balanced, ..PLAIN };
        let (mut booster, mut table) =
            (Booster::new(rules, &problem.positive, None).unwrap(), problem.table(Thresholds::Exact));
        for _ in 0..25 {
            let (weights, targets): (Vec<_>, Vec<_>) = (labels.iter().zip(booster.sums()))
                .map(|(&y, &sum)| {
                    let p = 1.0 / (1.0 + (-y * sum).exp());
                    match boosting {
                        Boosting::Logit => (p * (1.0 - p) / class_size(y), (1.0 / p).min(10.0)),
                        _ => ((-y * sum).exp() / class_size(y), 1.0),
                    }
                })
                .unzip();
            let mut now = Problem::new(problem.x.clone(), problem.positive.clone(), weights);
            now.moments.iter_mut().zip(targets).for_each(|(moment, target)| *moment *= target);

            let stump = booster.round(&mut table, |leaf| leaf).unwrap().unwrap();
            let criterion =
                if boosting == Boosting::Discrete { Criterion::Error } else { Criterion::Squares };
            assert_eq!(stump.nodes[0].test, now.best(criterion, Thresholds::Exact, &now.all(), 1)[0]);
            let sides = now.sides(&now.all(), stump.nodes[0].test);
            let sums =
                sides.map(|side| [&now.weights, &now.moments].map(|terms| Problem::total(terms, &side)));
            let error: f64 = sums.iter().map(|[w, m]| (w - m.abs()) / 2.0).sum();
            for (leaf, [w, m]) in stump.leaves().zip(sums) {
                let expected = match boosting {
                    Boosting::Discrete => 0.5 * ((1.0 - error) / error).ln() * m.signum(),
                    Boosting::Real => 0.5 * ((w + m + 1.0 / 90.0) / (w - m + 1.0 / 90.0)).ln(),
                    Boosting::Gentle | Boosting::Logit => m / w,
                };
                assert!((leaf - expected).abs() < 1e-9, "{boosting:?}: {leaf} is not {expected}");
            }
        }
    }
}

#[test]
fn a_chained_booster_goes_on_from_the_stored_leaves() {
    let problem = Problem::random(&mut Pcg32::seed_from_u64(7), 150, 6);
    let (mut table, coarse) = (problem.table(Thresholds::Exact), |leaf: f64| (leaf * 256.0).round() / 256.0);
    for boosting in KINDS {
        let rules = Rules { boosting, learner: Learner::ThreeNode, weight_trim: 0.9, ..PLAIN };
        let mut booster = Booster::new(rules, &problem.positive, None).unwrap();
        let trees = [(); 8].map(|()| booster.round(&mut table, coarse).unwrap().unwrap());
        for (row, &sum) in problem.x.rows().into_iter().zip(booster.sums()) {
            let leaves = trees.iter().map(|tree| tree.leaf(|split| row[split.feature] <= split.threshold));
            assert_eq!((sum, coarse(sum)), (leaves.sum(), sum));
        }
        let mut chained = Booster::new(rules, &problem.positive, Some(booster.sums())).unwrap();
        assert_eq!(chained.round(&mut table, coarse).unwrap(), booster.round(&mut table, coarse).unwrap());
    }
}

#[test]
fn huge_start_sums_leave_the_weights_finite() {
    let problem = Problem::new(array![[0.0], [1.0], [2.0]], vec![false, true, true], vec![1.0; 3]);
    for (boosting, sums) in
        KINDS.into_iter().flat_map(|kind| [(kind, [-900.0, 800.0, 2e3]), (kind, [900.0, -900.0, 2e3])])
    {
        let mut booster = Booster::new(Rules { boosting, ..PLAIN }, &problem.positive, Some(&sums)).unwrap();
        let stump = booster.round(&mut problem.table(Thresholds::Exact), |leaf| leaf).unwrap().unwrap();
        assert!(stump.leaves().all(f64::is_finite), "{boosting:?}");
    }
}

#[test]
fn trimming_searches_the_heavy_samples_and_falls_back_on_all() {
    // Both features part the two heavy samples; only the second parts the light ones too.
    let x = array![[0.0, 0.0], [1.0, 1.0], [1.0, 0.0], [0.0, 1.0]];
    let problem = Problem::new(x, vec![false, true, false, true], vec![60.0, 36.0, 2.0, 2.0]);
    let root =
        |weight_trim| problem.first_tree(Rules { weight_trim, ..PLAIN }).unwrap().nodes[0].test.feature;
    assert_eq!([1.0, 0.97, 0.95, 0.5].map(root), [1, 1, 0, 1]);
}
