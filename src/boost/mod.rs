//! Trees, splits, boosting and pruning: numbers only, no pixels.
//!
//! A [`Booster`] keeps the weights and grows a tree each round. It sees features only through a [`Search`],
//! such as the presorted [`Table`], so the same engine serves matrices and images.

mod booster;
mod classifier;
mod grow;
mod rules;
mod scan;
mod search;
mod table;
#[cfg(test)]
mod tests;
mod tree;

pub use booster::Booster;
pub use classifier::{BoostOptions, Classifier};
pub use rules::{Boosting, Learner, Rules, StartWeights, Thresholds};
pub use search::{Criterion, Goal, Search, Sums};
pub use table::{Columns, Split, Table, entry_size};
pub use tree::{Child, Node, Tree};
