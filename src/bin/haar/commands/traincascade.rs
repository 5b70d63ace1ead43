//! `haar traincascade`: our trainer behind opencv_traincascade's flags.

use crate::{console::note, input::Base, training::Job};
use anyhow::{Result, ensure};
use clap::{ValueEnum, value_parser};
use haarboost::{Boosting, FeatureSet, Learner, Size, TrainOptions};
use std::path::PathBuf;

/// Trains a cascade from a .vec file and a list of backgrounds, and writes DIR/cascade.xml.
#[derive(clap::Parser)]
#[command(name = "haar traincascade", rename_all = "camelCase")]
pub struct Args {
    /// The folder for cascade.xml
    #[arg(long, value_name = "DIR")]
    data: PathBuf,
    /// The positives
    #[arg(long, value_name = "FILE")]
    vec: PathBuf,
    /// A list of pictures without the object
    #[arg(long, value_name = "FILE")]
    bg: PathBuf,
    /// The samples' width
    #[arg(long, value_name = "N", default_value_t = 24)]
    w: u32,
    /// The samples' height
    #[arg(long, value_name = "N", default_value_t = 24)]
    h: u32,
    /// Positives for each stage, or as many as there are
    #[arg(long, value_name = "N", default_value_t = defaults().positives.unwrap_or_default())]
    num_pos: u32,
    /// Negatives for each stage
    #[arg(long, value_name = "N", default_value_t = defaults().negatives.unwrap_or_default())]
    num_neg: u32,
    /// The most stages to train
    #[arg(long, value_name = "N", default_value_t = defaults().stages)]
    num_stages: u32,
    /// The share of the positives that each stage must keep
    #[arg(long, value_name = "F", default_value_t = defaults().hit_rate.unwrap_or_default())]
    min_hit_rate: f64,
    /// The share of the negatives that each stage may let through
    #[arg(long, value_name = "F", default_value_t = defaults().false_alarm_rate)]
    max_false_alarm_rate: f64,
    /// Stop once the cascade lets through this share of background windows; negative for never
    #[arg(long, value_name = "F", default_value_t = -1.0)]
    acceptance_ratio_break_value: f64,
    /// The most trees in a stage
    #[arg(long, value_name = "N", default_value_t = defaults().max_trees)]
    max_weak_count: u32,
    /// The depth of each tree
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(1..))]
    max_depth: u32,
    /// Fit each tree to the heaviest samples that carry this share of the weight
    #[arg(long, value_name = "F", default_value_t = defaults().weight_trim)]
    weight_trim_rate: f64,
    /// Discrete, real, logit or gentle boosting
    #[arg(long, value_name = "KIND", default_value = "GAB", ignore_case = true)]
    bt: BoostType,
    /// The set of Haar features
    #[arg(long, value_name = "SET", default_value = "BASIC", ignore_case = true)]
    mode: Mode,
    /// Threads to use; 0 means one for each core
    #[arg(long, value_name = "N", default_value_t = 0)]
    num_threads: i32,
    /// Only HAAR
    #[arg(long, value_name = "KIND", default_value = "HAAR", hide_default_value = true)]
    feature_type: String,
    /// Only BOOST
    #[arg(long = "stageType", value_name = "KIND", value_parser = ["BOOST"], hide_possible_values = true)]
    _stage_type: Option<String>,
    /// Accepted and ignored: there is no cache
    #[arg(long = "precalcValBufSize", value_name = "MB")]
    _value_cache: Option<i64>,
    /// Accepted and ignored
    #[arg(long = "precalcIdxBufSize", value_name = "MB")]
    _index_cache: Option<i64>,
    #[arg(long, hide = true)]
    base_format_save: bool,
}

#[derive(Clone, Copy, ValueEnum)]
#[value(rename_all = "UPPER")]
enum BoostType {
    Dab,
    Rab,
    Lb,
    Gab,
}

#[derive(Clone, Copy, ValueEnum)]
#[value(rename_all = "UPPER")]
enum Mode {
    Basic,
    Core,
    All,
}

fn defaults() -> TrainOptions {
    TrainOptions::traincascade()
}

pub fn run(args: &Args) -> Result<()> {
    let kind = &args.feature_type;
    ensure!(
        kind.eq_ignore_ascii_case("HAAR"),
        "-featureType {kind} is not supported: only HAAR can be trained"
    );
    ensure!(
        !args.base_format_save,
        "-baseFormatSave is not supported: leave it out, as OpenCV has read the new format since version 2"
    );
    if args.data.join("params.xml").exists() {
        note(format_args!(
            "Not resuming from OpenCV's params.xml and stage files in {}",
            args.data.display()
        ));
    }
    let job = Job {
        window: Size::new(args.w, args.h),
        options: args.options(),
        output: args.data.join("cascade.xml"),
        checkpoint: None,
        restart: false,
    };
    job.run(|examples| {
        examples.add_positive_vec(&args.vec)?;
        examples.add_backgrounds(&args.bg, Base::WorkingFolder)
    })
}

impl Args {
    fn options(&self) -> TrainOptions {
        TrainOptions {
            positives: Some(self.num_pos),
            negatives: Some(self.num_neg),
            stages: self.num_stages,
            hit_rate: Some(self.min_hit_rate),
            false_alarm_rate: self.max_false_alarm_rate,
            target_false_alarm_rate: self.acceptance_ratio_break_value.clamp(0.0, f64::INFINITY),
            max_trees: self.max_weak_count,
            learner: if self.max_depth == 1 { Learner::Stump } else { Learner::Cart(self.max_depth) },
            // Scripts turn trimming off with 0.
            weight_trim: if self.weight_trim_rate == 0.0 { 1.0 } else { self.weight_trim_rate },
            boosting: match self.bt {
                BoostType::Dab => Boosting::Discrete,
                BoostType::Rab => Boosting::Real,
                BoostType::Lb => Boosting::Logit,
                BoostType::Gab => Boosting::Gentle,
            },
            features: Some(match self.mode {
                Mode::Basic => FeatureSet::Basic,
                Mode::Core => FeatureSet::Core,
                Mode::All => FeatureSet::All,
            }),
            threads: self.num_threads.max(0) as usize,
            ..defaults()
        }
    }
}
