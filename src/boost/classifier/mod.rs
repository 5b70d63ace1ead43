//! Boosting on a plain matrix of features.

mod format;
mod options;

pub use options::BoostOptions;

use super::{Booster, Child, Columns, Split, Table, Tree};
use crate::{Error, ErrorKind, Result, memory, pool::Pool};
use ndarray::ArrayView2;
use std::fmt;

/// A sum of decision trees that tells two classes of feature vectors apart.
///
/// ```
/// use haarboost::{BoostOptions, Classifier, Learner};
/// use ndarray::array;
///
/// let samples = array![[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]];
/// let options = BoostOptions { learner: Learner::ThreeNode, ..BoostOptions::default() };
/// let classifier = Classifier::train(samples.view(), &[-1, 1, 1, -1], &options)?;
/// assert_eq!(classifier.predict(array![[0.1, 0.9], [0.8, 0.7]].view())?, [1, -1]);
/// # Ok::<(), haarboost::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Classifier {
    feature_count: usize,
    trees: Vec<Tree<Split, f64>>,
    training_errors: Vec<f64>,
}

impl Classifier {
    /// Trains on one row of finite numbers for each sample. A label is 1 for a positive sample, and −1 or 0
    /// for a negative one.
    ///
    /// It stops before `options.rounds` on reaching `options.target_error`, or when no tree does better than
    /// chance. If even the first does not, that is an error.
    pub fn train(samples: ArrayView2<f64>, labels: &[i32], options: &BoostOptions) -> Result<Self> {
        options.validate()?;
        let (rows, feature_count) = samples.dim();
        if rows == 0 || feature_count == 0 {
            return Err(Error::argument(format_args!(
                "the matrix is empty: it has {rows} samples of {feature_count} features"
            )));
        }
        if labels.len() != rows {
            return Err(Error::argument(format_args!(
                "there are {} labels for {rows} samples",
                labels.len()
            )));
        }
        if let Some((sample, label)) = labels.iter().enumerate().find(|(_, label)| !(-1..=1).contains(*label))
        {
            return Err(Error::argument(format_args!(
                "sample {sample} has the label {label}: use 1 for positives, and -1 or 0 for negatives"
            )));
        }
        check_finite(samples)?;
        let positive = memory::collect(labels.iter().map(|&label| label == 1))?;
        let mut booster = Booster::new(options.rules(), &positive, None)?;
        let mut table = Table::new(samples, options.thresholds, usize::MAX, &Pool::shared(options.threads)?)?;
        let mut classifier = Self { feature_count, trees: Vec::new(), training_errors: Vec::new() };
        for _ in 0..options.rounds {
            let Some(tree) = booster.round(&mut table, |leaf| leaf)? else { break };
            let error = booster.error();
            memory::push(&mut classifier.trees, tree)?;
            memory::push(&mut classifier.training_errors, error)?;
            if options.target_error.is_some_and(|target| error <= target) {
                break;
            }
        }
        if classifier.trees.is_empty() {
            let cause = match samples.rows().into_iter().all(|row| row == samples.row(0)) {
                true => "every feature is constant",
                false => "no feature tells the classes apart to this learner",
            };
            return Err(Error::new(
                ErrorKind::Training,
                format_args!("no tree does better than chance: {cause}"),
            ));
        }
        Ok(classifier)
    }

    /// Each row's sum of leaves. Its sign is the class, and its size the confidence.
    pub fn margins(&self, samples: ArrayView2<f64>) -> Result<Vec<f64>> {
        if samples.ncols() != self.feature_count {
            return Err(Error::argument(format_args!(
                "the samples have {} features, but the classifier was trained on {}",
                samples.ncols(),
                self.feature_count
            )));
        }
        check_finite(samples)?;
        memory::collect(samples.rows().into_iter().map(|row| {
            self.trees.iter().map(|tree| tree.leaf(|split| row[split.feature] <= split.threshold)).sum()
        }))
    }

    /// Each row's class: 1 where its margin is 0 or more, and −1 elsewhere.
    pub fn predict(&self, samples: ArrayView2<f64>) -> Result<Vec<i32>> {
        memory::collect(self.margins(samples)?.into_iter().map(|margin| if margin >= 0.0 { 1 } else { -1 }))
    }

    /// The number of columns that it was trained on.
    pub fn feature_count(&self) -> usize {
        self.feature_count
    }

    /// The number of trees.
    pub fn rounds(&self) -> usize {
        self.trees.len()
    }

    /// The share of the training samples that it misjudged after each round.
    pub fn training_errors(&self) -> &[f64] {
        &self.training_errors
    }
}

/// One line for each decision, such as `round 1: if x0 <= 1.6 then +0.35 else -0.35`.
impl fmt::Display for Classifier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let outcome = |child| match child {
            Child::Node(index) => format!("node {index}"),
            Child::Leaf(value) => format!("{value:+}"),
        };
        for (tree, round) in self.trees.iter().zip(1..) {
            for (index, node) in tree.nodes.iter().enumerate() {
                match index {
                    0 => write!(f, "round {round}")?,
                    _ => write!(f, "  node {index}")?,
                }
                let Split { feature, threshold } = node.test;
                writeln!(
                    f,
                    ": if x{feature} <= {threshold:?} then {} else {}",
                    outcome(node.left),
                    outcome(node.right)
                )?;
            }
        }
        Ok(())
    }
}

fn check_finite(samples: ArrayView2<f64>) -> Result<()> {
    match samples.indexed_iter().find(|(_, value)| !value.is_finite()) {
        Some(((sample, feature), value)) => Err(Error::argument(format_args!(
            "feature {feature} of sample {sample} is {value}: every value must be finite"
        ))),
        None => Ok(()),
    }
}

impl Columns for ArrayView2<'_, f64> {
    fn samples(&self) -> usize {
        self.nrows()
    }

    fn features(&self) -> usize {
        self.ncols()
    }

    fn column(&self, feature: usize) -> impl Fn(usize) -> f64 {
        move |sample| self[(sample, feature)]
    }
}
