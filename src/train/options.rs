//! What to train, and how.

use crate::{
    Boosting, Error, FeatureSet, Learner, Result, StartWeights, Thresholds,
    boost::Rules,
    error::within,
    model::{MAX_NODES, MAX_STAGES, MAX_TREE_NODES, OPENCV_MIN_CONTRAST, check_min_contrast},
    pool::MAX_THREADS,
};
use serde::{Deserialize, Serialize};

/// How each tree's features are found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SearchKind {
    /// Tries random features on samples drawn by weight, and improves the best step by step.
    Sampled,
    /// Tries every feature of the set on every sample, as the papers do. Hundreds of times slower.
    Exhaustive,
}

/// The settings of a training run. The defaults are meant to need no tuning.
///
/// As JSON it is an object with these fields' names. Missing ones take their defaults; unknown ones are refused.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TrainOptions {
    /// The most stages.
    pub stages: u32,
    /// The share of its positives that each stage must accept. By default it rises from 0.983 to 0.998 as fewer
    /// windows pass: the first stages decide the speed, and an object has many windows to be found in.
    pub hit_rate: Option<f64>,
    /// How far below the threshold that gives that hit rate a late stage's is put, for objects unlike the
    /// samples. The first stages get less.
    pub margin: f64,
    /// A stage is finished once it accepts no more than this share of its negatives.
    pub false_alarm_rate: f64,
    /// The most trees in a stage.
    pub max_trees: u32,
    /// Training ends once the cascade accepts no more than this share of the backgrounds' windows.
    pub target_false_alarm_rate: f64,
    /// Whether each stage goes on from the sum of the stages before it, which takes far fewer trees.
    pub chained: bool,

    /// Trains one strong classifier of this many trees, with a threshold of 0, in place of a cascade. The
    /// fields above then do not apply.
    pub rounds: Option<u32>,
    /// Ends those rounds early once the share of misjudged samples is no more than this.
    pub target_error: Option<f64>,

    /// Positive samples for each stage; by default chosen from the data.
    pub positives: Option<u32>,
    /// Negative samples for each stage; by default chosen from the data.
    pub negatives: Option<u32>,
    /// Whether each stage gets new copies of the crops, varied in pose, light, sharpness and noise.
    pub augment: bool,
    /// Whether augmentation also mirrors the positives, and mirrors and turns the backgrounds. Not for text.
    pub mirror: bool,
    /// The most that augmentation turns a positive, in degrees.
    pub max_rotation: f64,
    /// The model ignores windows whose standard deviation is not above this. By default it is OpenCV's 10,
    /// or less if the positives are dim.
    pub min_contrast: Option<f32>,

    /// How trees vote and samples are reweighted.
    pub boosting: Boosting,
    /// The kind of tree.
    pub learner: Learner,
    /// The samples' first weights.
    pub start_weights: StartWeights,
    /// Scales every leaf. Less than 1 takes more trees, which carry over better to new pictures.
    pub learning_rate: f64,
    /// Features are chosen on the heaviest samples that carry this share of the weight.
    pub weight_trim: f64,
    /// The share of the samples that each round holds out to prune its tree on; 0 does not prune.
    pub validation_share: f64,
    /// The templates to choose from. By default they are [`FeatureSet::Core`], to which the sampled search
    /// adds free pairs: two cells of one size, anywhere in the window.
    pub features: Option<FeatureSet>,
    /// How they are searched.
    pub search: SearchKind,
    /// The thresholds that the exhaustive search tries.
    pub thresholds: Thresholds,
    /// Scales how many features the sampled search tries, and how long a stage looks for negatives.
    pub effort: f64,

    /// The memory to stay within, the dataset's included, in MiB. Stages take fewer samples to meet it.
    pub memory_mb: u32,
    /// The same seed, data and options give the same model on any number of threads and any CPU.
    pub seed: u64,
    /// Threads to use, the caller's included; 0 means one for each core.
    pub threads: usize,
}

impl Default for TrainOptions {
    fn default() -> Self {
        Self {
            stages: 40,
            hit_rate: None,
            margin: 0.25,
            false_alarm_rate: 0.5,
            max_trees: 400,
            target_false_alarm_rate: 3e-6,
            chained: true,
            rounds: None,
            target_error: None,
            positives: None,
            negatives: None,
            augment: true,
            mirror: true,
            max_rotation: 10.0,
            min_contrast: None,
            boosting: Boosting::Gentle,
            learner: Learner::Stump,
            start_weights: StartWeights::Balanced,
            learning_rate: 1.0,
            weight_trim: 1.0,
            validation_share: 0.0,
            features: None,
            search: SearchKind::Sampled,
            thresholds: Thresholds::Exact,
            effort: 1.0,
            memory_mb: 2048,
            seed: 0,
            threads: 0,
        }
    }
}

/// The most samples of one class in a stage.
const MAX_SAMPLES: u32 = 10_000_000;

impl TrainOptions {
    /// The defaults of opencv_traincascade: plain stages, trained on the positives as they are.
    pub fn traincascade() -> Self {
        Self {
            stages: 20,
            hit_rate: Some(0.995),
            margin: 0.0,
            max_trees: 100,
            target_false_alarm_rate: 0.0,
            chained: false,
            positives: Some(2000),
            negatives: Some(1000),
            min_contrast: Some(OPENCV_MIN_CONTRAST),
            boosting: Boosting::Gentle,
            weight_trim: 0.95,
            features: Some(FeatureSet::Basic),
            ..Self::plain()
        }
    }

    /// Viola and Jones's strong classifier: `rounds` of Discrete AdaBoost over stumps, on the crops as they are.
    pub fn classifier(rounds: u32) -> Self {
        Self { rounds: Some(rounds), boosting: Boosting::Discrete, ..Self::plain() }
    }

    fn plain() -> Self {
        Self { augment: false, learner: Learner::Stump, learning_rate: 1.0, ..Self::default() }
    }

    /// Reads and validates options.
    pub fn from_json(json: &str) -> Result<Self> {
        let options: Self = serde_json::from_slice(json.as_bytes())
            .map_err(|cause| Error::argument(format_args!("the training options are not valid: {cause}")))?;
        options.validate().map(|()| options)
    }

    /// Checks everything that does not depend on the data. A trainer calls it too.
    pub fn validate(&self) -> Result<()> {
        within("stages", self.stages, 1..=MAX_STAGES as u32)?;
        within("hit_rate", self.hit_rate.unwrap_or(1.0), 0.01..=1.0)?;
        within("margin", self.margin, 0.0..=100.0)?;
        within("false_alarm_rate", self.false_alarm_rate, 0.0..=0.99)?;
        within("max_trees", self.max_trees, 1..=MAX_NODES as u32)?;
        within("target_false_alarm_rate", self.target_false_alarm_rate, 0.0..=1.0)?;
        within("rounds", self.rounds.unwrap_or(1), 1..=MAX_NODES as u32)?;
        within("target_error", self.target_error.unwrap_or(0.0), 0.0..=1.0)?;
        within("positives", self.positives.unwrap_or(1), 1..=MAX_SAMPLES)?;
        within("negatives", self.negatives.unwrap_or(1), 1..=MAX_SAMPLES)?;
        within("max_rotation", self.max_rotation, 0.0..=180.0)?;
        within("learning_rate", self.learning_rate, 0.05..=1.0)?;
        within("effort", self.effort, 0.1..=100.0)?;
        within("memory_mb", self.memory_mb, 16..=u32::MAX)?;
        within("threads", self.threads, 0..=MAX_THREADS)?;
        within("a tree's depth", self.learner.depth(), 1..=(MAX_TREE_NODES + 1).ilog2())?;
        if let Some(contrast) = self.min_contrast {
            check_min_contrast(contrast).map_err(Error::argument)?;
        }
        if self.target_error.is_some() && self.rounds.is_none() {
            return Err(Error::argument(
                "target_error ends the rounds of a single classifier: set rounds too",
            ));
        }
        if self.thresholds != Thresholds::Exact && self.search != SearchKind::Exhaustive {
            return Err(Error::argument("a grid of thresholds needs the exhaustive search"));
        }
        self.thresholds.validate()?;
        self.rules(self.seed).validate()
    }

    pub(super) fn feature_set(&self) -> FeatureSet {
        self.features.unwrap_or(FeatureSet::Core)
    }

    pub(super) fn rules(&self, seed: u64) -> Rules {
        let Self { boosting, learner, start_weights, weight_trim, validation_share, .. } = *self;
        Rules { boosting, learner, start_weights, weight_trim, validation_share, seed }
    }
}
