//! The boosting loop: weights, leaf values and sums.

use super::{
    Boosting, Criterion, Goal, Learner, Rules, Search, StartWeights, Tree,
    grow::{Grower, Leaf, Role, Tally},
    search::TIE,
};
use crate::{Error, ErrorKind, Result, memory};
use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

/// The least error that a Discrete vote is computed from, so that a perfect tree's is finite.
const LEAST_ERROR: f64 = 1e-16;
/// Weights never fall below this, so that none becomes zero or a slow subnormal number.
const LEAST_WEIGHT: f64 = 1e-100;
/// LogitBoost's targets grow without bound on misjudged samples, and are cut off here.
const GREATEST_TARGET: f64 = 10.0;

/// A strong classifier in training, as far as its samples show it. The caller keeps the trees.
#[derive(Debug)]
pub struct Booster {
    rules: Rules,
    rounds: u64,
    positive: Vec<bool>,
    /// The start weight of a negative and of a positive.
    priors: [f64; 2],
    sums: Vec<f64>,
    weights: Vec<f64>,
    moments: Vec<f64>,
    grower: Grower,
}

impl Booster {
    /// The most samples that it takes.
    pub const MAX_SAMPLES: usize = 1 << 30;

    /// Starts from sums of zero, or goes on from the given ones as if it had reached them itself.
    pub fn new(rules: Rules, positive: &[bool], start_sums: Option<&[f64]>) -> Result<Self> {
        rules.validate()?;
        let count = positive.len();
        if count > Self::MAX_SAMPLES {
            let limit = Self::MAX_SAMPLES;
            return Err(Error::argument(format_args!("{count} samples is past the limit of {limit}")));
        }
        let positives = positive.iter().filter(|&&positive| positive).count();
        let negatives = count - positives;
        if positives == 0 || negatives == 0 {
            return Err(Error::new(
                ErrorKind::Training,
                format_args!(
                    "training needs both classes, but has {positives} positives and {negatives} negatives"
                ),
            ));
        }
        let mut booster = Self {
            rules,
            rounds: 0,
            positive: memory::collect(positive.iter().copied())?,
            priors: match rules.start_weights {
                StartWeights::Balanced => [negatives, positives].map(|class| 0.5 / class as f64),
                StartWeights::Uniform => [1.0 / count as f64; 2],
            },
            sums: memory::filled(0.0, count)?,
            weights: memory::filled(0.0, count)?,
            moments: memory::filled(0.0, count)?,
            grower: Grower::new(count)?,
        };
        if let Some(sums) = start_sums {
            booster.sums.copy_from_slice(sums);
        }
        booster.weigh_by_sums();
        Ok(booster)
    }

    /// Each sample's sum of leaves so far.
    pub fn sums(&self) -> &[f64] {
        &self.sums
    }

    /// The share of the samples that are misjudged, where a sum of 0 or more says positive.
    pub fn error(&self) -> f64 {
        let wrong =
            self.sums.iter().zip(&self.positive).filter(|&(&sum, &positive)| (sum >= 0.0) != positive);
        wrong.count() as f64 / self.sums.len() as f64
    }

    /// Grows the next tree and adds it to the sums; `None` if no tree does better than chance.
    /// `stored` turns a leaf's value into the one that the caller will keep. An error changes nothing.
    pub fn round<T: Clone>(
        &mut self,
        search: &mut dyn Search<Test = T>,
        stored: impl Fn(f64) -> f64,
    ) -> Result<Option<Tree<T, f64>>> {
        let mut grown = None;
        if let Some(roles) = self.roles()? {
            grown = self.fit(search, Some(&roles))?;
        }
        if grown.is_none() {
            // What trimming or holding out leaves may be hopeless where the whole is not.
            grown = self.fit(search, None)?;
        }
        let Some((tree, mut leaves)) = grown else { return Ok(None) };
        leaves.iter_mut().for_each(|(_, value)| *value = stored(*value));
        let tree = tree.map(Clone::clone, |leaf| leaves[leaf].1)?;
        self.add(&leaves);
        Ok(Some(tree))
    }

    /// A tree, and its leaves with their values, if it does better than chance.
    #[expect(clippy::type_complexity, reason = "the two halves of one result")]
    fn fit<T: Clone>(
        &mut self,
        search: &mut dyn Search<Test = T>,
        roles: Option<&[Role]>,
    ) -> Result<Option<(Tree<T, usize>, Vec<(Leaf, f64)>)>> {
        let Rules { boosting, learner, .. } = self.rules;
        let criterion = match (boosting, learner) {
            (Boosting::Discrete, Learner::Cart(_)) => Criterion::Entropy,
            (Boosting::Discrete, _) => Criterion::Error,
            _ => Criterion::Squares,
        };
        let goal = Goal { criterion, weights: &self.weights, moments: &self.moments };
        let Some((tree, leaves)) = self.grower.grow(search, &goal, learner, roles)? else { return Ok(None) };
        if leaves.iter().map(|leaf| leaf.tally.moment.abs()).sum::<f64>() <= 2.0 * TIE {
            return Ok(None);
        }
        let error: f64 = leaves.iter().map(|leaf| leaf.tally.error(leaf.says_positive)).sum();
        let alpha = 0.5 * libm::log((1.0 - error) / error.max(LEAST_ERROR));
        // Half a sample of each class keeps a pure leaf's log odds finite.
        let smoothing = 0.5 / self.sums.len() as f64;
        let valued = leaves.into_iter().map(|leaf| {
            let Tally { positive, negative, moment } = leaf.tally;
            let value = match boosting {
                Boosting::Discrete => alpha * sign(leaf.says_positive),
                Boosting::Real => 0.5 * libm::log((positive + smoothing) / (negative + smoothing)),
                Boosting::Gentle | Boosting::Logit => moment / (positive + negative).max(f64::MIN_POSITIVE),
            };
            (leaf, value)
        });
        Ok(Some((tree, memory::collect(valued)?)))
    }

    /// Adds the leaves of the tree just grown to the sums, and reweights the samples.
    fn add(&mut self, leaves: &[(Leaf, f64)]) {
        self.rounds += 1;
        let mut total = 0.0;
        for &(ref leaf, value) in leaves {
            let factors = [libm::exp(value), libm::exp(-value)];
            total += leaf.tally.negative * factors[0] + leaf.tally.positive * factors[1];
            for sample in self.grower.samples[leaf.places.clone()].iter().map(|&sample| sample as usize) {
                self.sums[sample] += value;
                self.weights[sample] *= factors[usize::from(self.positive[sample])];
            }
        }
        match self.rules.boosting {
            Boosting::Logit => self.weigh_by_sums(),
            _ => self.normalize(total),
        }
    }

    /// Sets the weights that the sums call for. Until they are normalised, the moments hold the targets.
    fn weigh_by_sums(&mut self) {
        let logit = self.rules.boosting == Boosting::Logit;
        let margins = self.sums.iter().zip(&self.positive).map(|(sum, &positive)| sum * sign(positive));
        // Measured from the heaviest sample, so that no weight overflows and not all of them vanish.
        let least = margins.clone().map(|m| if logit { m.abs() } else { m }).fold(f64::INFINITY, f64::min);
        let heaviest = if logit { libm::exp(-least) } else { 1.0 };
        let mut total = 0.0;
        for (sample, margin) in margins.enumerate() {
            let (weight, target) = if logit {
                // p·(1 − p) and 1/p, where p is the probability given to the true class.
                let relative = libm::exp(least - margin.abs());
                let odds = relative * heaviest;
                let target = 1.0 + if margin >= 0.0 { odds } else { 1.0 / odds };
                (relative / ((1.0 + odds) * (1.0 + odds)), target.min(GREATEST_TARGET))
            } else {
                (libm::exp(least - margin), 1.0)
            };
            let positive = self.positive[sample];
            self.weights[sample] = weight * self.priors[usize::from(positive)];
            self.moments[sample] = target * sign(positive);
            total += self.weights[sample];
        }
        self.normalize(total);
    }

    fn normalize(&mut self, total: f64) {
        let (scale, logit) = (1.0 / total, self.rules.boosting == Boosting::Logit);
        for (weight, moment) in self.weights.iter_mut().zip(&mut self.moments) {
            *weight = (*weight * scale).max(LEAST_WEIGHT);
            *moment = if logit { *weight * *moment } else { weight.copysign(*moment) };
        }
    }

    /// Each sample's role in the next round; `None` if all are fitted.
    fn roles(&self) -> Result<Option<Vec<Role>>> {
        let Rules { weight_trim, validation_share, seed, .. } = self.rules;
        if weight_trim == 1.0 && validation_share == 0.0 {
            return Ok(None);
        }
        let lightest = if weight_trim < 1.0 { lightest_kept(&self.weights, weight_trim)? } else { 0.0 };
        let role = |&weight: &f64| if weight >= lightest { Role::Fit } else { Role::Trimmed };
        let mut roles = memory::with_capacity(self.weights.len())?;
        roles.extend(self.weights.iter().map(role));
        if validation_share > 0.0 {
            let mut rng = Pcg64Mcg::seed_from_u64(seed ^ self.rounds.rotate_left(32));
            roles
                .iter_mut()
                .filter(|_| rng.random_bool(validation_share))
                .for_each(|role| *role = Role::Validation);
        }
        Ok(Some(roles))
    }
}

fn sign(positive: bool) -> f64 {
    f64::from(2 * i8::from(positive) - 1)
}

/// A weight such that the samples at least as heavy carry `share` of the total. To need no sorting it is
/// rounded down to its first four binary digits after the leading one.
fn lightest_kept(weights: &[f64], share: f64) -> Result<f64> {
    const SHIFT: u32 = f64::MANTISSA_DIGITS - 5;
    const OCTAVES: usize = 64;
    let top = 1f64.to_bits() >> SHIFT;
    let mut classes = memory::filled(0.0, 16 * OCTAVES)?;
    for &weight in weights {
        classes[(top.saturating_sub(weight.to_bits() >> SHIFT) as usize).min(16 * OCTAVES - 1)] += weight;
    }
    let mut carried = 0.0;
    let last = classes.iter().position(|class| {
        carried += class;
        carried >= share
    });
    Ok(last.map_or(0.0, |class| f64::from_bits((top - class as u64) << SHIFT)))
}
