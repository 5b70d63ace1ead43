//! The flags for the library's training options. What is not given keeps the library's default.

use anyhow::{Result, ensure};
use clap::Arg;
use haarboost::{Boosting, FeatureSet, Learner, SearchKind, StartWeights, Thresholds, TrainOptions};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

const CASCADE: &str = "Cascade";
const CLASSIFIER: &str = "One strong classifier, in place of a cascade";
const SAMPLES: &str = "Samples";
const BOOSTING: &str = "Boosting";
const RESOURCES: &str = "Resources";

#[derive(clap::Args)]
#[command(mut_args(show_default))]
pub struct Flags {
    /// The most stages to train
    #[arg(long, value_name = "N", help_heading = CASCADE, conflicts_with = "rounds")]
    stages: Option<u32>,
    /// The share of the positives that each stage must keep [default: 0.998, and less in the first stages]
    #[arg(long, value_name = "F", help_heading = CASCADE, conflicts_with = "rounds")]
    hit_rate: Option<f64>,
    /// The share of the negatives that each stage may let through
    #[arg(long, value_name = "F", help_heading = CASCADE, conflicts_with = "rounds")]
    false_alarm_rate: Option<f64>,
    /// Stop once the cascade lets through this share of background windows
    #[arg(long, value_name = "F", help_heading = CASCADE, conflicts_with = "rounds")]
    target_false_alarm_rate: Option<f64>,
    /// The most trees in a stage
    #[arg(long, value_name = "N", help_heading = CASCADE, conflicts_with = "rounds")]
    max_trees: Option<u32>,
    /// How far below the hit rate's threshold a stage's is set, for safety
    #[arg(long, value_name = "F", help_heading = CASCADE, conflicts_with = "rounds")]
    margin: Option<f64>,
    /// Start each stage afresh, not from the sum of those before it
    #[arg(long, help_heading = CASCADE, conflicts_with = "rounds")]
    no_chain: bool,

    /// Boost for this many rounds; the defaults become the papers': discrete stumps, no augmentation
    #[arg(long, value_name = "N", help_heading = CLASSIFIER)]
    rounds: Option<u32>,
    /// Stop once the training error is this low
    #[arg(long, value_name = "F", help_heading = CLASSIFIER, requires = "rounds")]
    target_error: Option<f64>,

    /// Do not mirror the positives, as for text
    #[arg(long, help_heading = SAMPLES)]
    no_mirror: bool,
    /// Use the positives only as they are
    #[arg(long, help_heading = SAMPLES)]
    no_augment: bool,
    /// Mirror and jitter the positives even with --rounds
    #[arg(long, help_heading = SAMPLES, conflicts_with = "no_augment")]
    augment: bool,
    /// The largest turn of a jittered positive
    #[arg(long, value_name = "DEGREES", help_heading = SAMPLES, conflicts_with = "no_augment")]
    max_rotation: Option<f64>,
    /// Positives for each stage [default: chosen from the data]
    #[arg(long, value_name = "N", help_heading = SAMPLES)]
    stage_positives: Option<u32>,
    /// Negatives for each stage [default: chosen from the data]
    #[arg(long, value_name = "N", help_heading = SAMPLES)]
    stage_negatives: Option<u32>,
    /// Ignore windows whose gray levels deviate less than this [default: as the positives need; 10 for XML]
    #[arg(long, value_name = "F", help_heading = SAMPLES)]
    min_contrast: Option<f32>,

    /// discrete, gentle, real or logit
    #[arg(long, value_name = "KIND", help_heading = BOOSTING, value_parser = named::<Boosting>)]
    boosting: Option<Boosting>,
    /// stump, three-node or cart:DEPTH
    #[arg(long, value_name = "KIND", help_heading = BOOSTING, value_parser = named::<Learner>)]
    learner: Option<Learner>,
    /// The share of the samples held out to prune the trees
    #[arg(long, value_name = "F", help_heading = BOOSTING)]
    validation_share: Option<f64>,
    /// balanced or uniform
    #[arg(long, value_name = "KIND", help_heading = BOOSTING, value_parser = named::<StartWeights>)]
    start_weights: Option<StartWeights>,
    /// Fit each tree to the heaviest samples that carry this share of the weight
    #[arg(long, value_name = "F", help_heading = BOOSTING)]
    weight_trim: Option<f64>,
    /// The factor on each tree's vote
    #[arg(long, value_name = "F", help_heading = BOOSTING)]
    learning_rate: Option<f64>,
    /// edges, basic, core or all (which adds the tilted ones) [default: core, and free pairs of cells]
    #[arg(long, value_name = "SET", help_heading = BOOSTING, value_parser = named::<FeatureSet>)]
    features: Option<FeatureSet>,
    /// sampled or exhaustive
    #[arg(long, value_name = "KIND", help_heading = BOOSTING, value_parser = named::<SearchKind>)]
    search: Option<SearchKind>,
    /// Scales how many features the sampled search tries
    #[arg(long, value_name = "F", help_heading = BOOSTING)]
    effort: Option<f64>,
    /// exact or grid:STEPS, for the exhaustive search
    #[arg(long, value_name = "KIND", help_heading = BOOSTING, value_parser = named::<Thresholds>)]
    thresholds: Option<Thresholds>,

    /// The memory budget, in megabytes
    #[arg(long, value_name = "N", help_heading = RESOURCES)]
    memory_mb: Option<u32>,
    /// Threads to use; 0 means one for each core
    #[arg(long, value_name = "N", help_heading = RESOURCES)]
    threads: Option<usize>,
    /// The same seed, examples and options give the same model
    #[arg(long, value_name = "N", help_heading = RESOURCES)]
    seed: Option<u64>,
}

impl Flags {
    pub fn to_options(&self) -> Result<TrainOptions> {
        let base = self.rounds.map_or_else(TrainOptions::default, TrainOptions::classifier);
        let augment = self.augment || base.augment && !self.no_augment;
        ensure!(augment || self.max_rotation.is_none(), "with --rounds, --max-rotation needs --augment");
        Ok(TrainOptions {
            stages: self.stages.unwrap_or(base.stages),
            hit_rate: self.hit_rate.or(base.hit_rate),
            false_alarm_rate: self.false_alarm_rate.unwrap_or(base.false_alarm_rate),
            target_false_alarm_rate: self.target_false_alarm_rate.unwrap_or(base.target_false_alarm_rate),
            max_trees: self.max_trees.unwrap_or(base.max_trees),
            margin: self.margin.unwrap_or(base.margin),
            chained: base.chained && !self.no_chain,
            rounds: self.rounds,
            target_error: self.target_error.or(base.target_error),
            mirror: base.mirror && !self.no_mirror,
            augment,
            max_rotation: self.max_rotation.unwrap_or(base.max_rotation),
            positives: self.stage_positives.or(base.positives),
            negatives: self.stage_negatives.or(base.negatives),
            min_contrast: self.min_contrast.or(base.min_contrast),
            boosting: self.boosting.unwrap_or(base.boosting),
            learner: self.learner.unwrap_or(base.learner),
            validation_share: self.validation_share.unwrap_or(base.validation_share),
            start_weights: self.start_weights.unwrap_or(base.start_weights),
            weight_trim: self.weight_trim.unwrap_or(base.weight_trim),
            learning_rate: self.learning_rate.unwrap_or(base.learning_rate),
            features: self.features.or(base.features),
            search: self.search.unwrap_or(base.search),
            effort: self.effort.unwrap_or(base.effort),
            thresholds: self.thresholds.unwrap_or(base.thresholds),
            memory_mb: self.memory_mb.unwrap_or(base.memory_mb),
            threads: self.threads.unwrap_or(base.threads),
            seed: self.seed.unwrap_or(base.seed),
        })
    }
}

/// Reads `name` or `name:NUMBER` by the names that the library's JSON options use.
fn named<T: DeserializeOwned>(text: &str) -> Result<T, &'static str> {
    let text = text.to_lowercase().replace('-', "_");
    let value = match text.split_once(':') {
        Some((name, number)) => json!({ name: number.parse::<u32>().ok() }),
        None => json!(text),
    };
    serde_json::from_value(value).map_err(|_| "not one of its choices")
}

/// Adds the library's default to the help of a flag that is named after an option.
fn show_default(flag: Arg) -> Arg {
    let default = match &json!(TrainOptions::default())[flag.get_id().as_str()] {
        Value::Number(number) => number.to_string(),
        Value::String(name) => name.replace('_', "-"),
        Value::Object(named) => named.iter().map(|(name, number)| format!("{name}:{number}")).collect(),
        _ => return flag,
    };
    let help = format!("{} [default: {default}]", flag.get_help().cloned().unwrap_or_default());
    flag.help(help)
}
