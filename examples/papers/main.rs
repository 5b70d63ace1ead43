//! Ding and Li's experiments: Discrete AdaBoost over stumps against the same over three-node trees.
//! docs/algorithms.md describes the data and the results.

mod data;
mod plot;
mod scene;

use anyhow::{Result, ensure};
use clap::{Parser, ValueEnum};
use cpu_time::ProcessTime;
use data::{Samples, Task};
use haarboost::{Dataset, Detector, FeatureSet, Learner, Model, SearchKind, TrainOptions, Trainer};
use plot::{Curve, greatest, least, mean};
use scene::Scene;
use std::{
    fs,
    path::{Path, PathBuf},
    time::Instant,
};

const ROUNDS: u32 = 300;
const SPLITS: u64 = 5;
const LEARNERS: [(&str, Learner); 2] = [("stumps", Learner::Stump), ("three-node", Learner::ThreeNode)];

/// Reruns Ding and Li's experiments, prints the results and draws them.
#[derive(Parser)]
struct Arguments {
    /// The folder that holds ar, digits and faces24.
    data: PathBuf,
    /// Which to run.
    #[arg(default_values = ["ar", "digits", "faces24", "sizes"])]
    experiments: Vec<Experiment>,
    /// Where the plots and pictures go.
    #[arg(long, default_value = "target/papers")]
    output: PathBuf,
}

#[derive(Clone, Copy, ValueEnum)]
enum Experiment {
    /// AR faces against non-faces.
    Ar,
    /// Zeros against the other digits.
    Digits,
    /// Harder faces against non-faces.
    Faces24,
    /// The digits again, with more and more training samples.
    Sizes,
    /// The time of one training of three-node trees on faces24.
    Speed,
}

fn main() -> Result<()> {
    let Arguments { data, experiments, output } = Arguments::parse();
    fs::create_dir_all(&output)?;
    println!("Test errors are in percent: the mean of {SPLITS} splits, then the best and the worst.");
    experiments.into_iter().try_for_each(|experiment| match experiment {
        Experiment::Ar => compare(&Task::ar(&data)?, &output, |_| Scene::portrait()),
        Experiment::Digits => {
            let digits = Task::digits(&data)?;
            compare(&digits, &output, Scene::serial_number)?;
            find_zeros(&digits, &output)
        }
        Experiment::Faces24 => compare(&Task::faces24(&data)?, &output, |_| Scene::portrait()),
        Experiment::Sizes => vary_training_size(&Task::digits(&data)?, &output),
        Experiment::Speed => time_training(&Task::faces24(&data)?),
    })
}

/// Trains for all the rounds, and returns the model as it was after each round that `keep` asks for.
fn train(
    task: &Task,
    samples: &Samples,
    learner: Learner,
    keep: fn(u32) -> bool,
) -> Result<Vec<(u32, Model)>> {
    let mut dataset = Dataset::new(task.window)?;
    samples.positives.iter().try_for_each(|sample| dataset.add_positive(&sample.frame()))?;
    samples.negatives.iter().try_for_each(|sample| dataset.add_negative(&sample.frame()))?;
    let options = TrainOptions {
        learner,
        features: Some(FeatureSet::Edges),
        search: SearchKind::Exhaustive,
        target_error: None,
        // The paper rejects no sample for being dim.
        min_contrast: Some(1.0),
        ..TrainOptions::classifier(ROUNDS)
    };
    let (mut trainer, mut models) = (Trainer::new(&dataset, &options)?, Vec::new());
    for round in 1..=ROUNDS {
        let progress = trainer.step()?;
        ensure!(progress.steps == round, "round {round} of {} found no tree", task.name);
        if round == ROUNDS || keep(round) {
            models.push((round, trainer.model()?));
        }
    }
    Ok(models)
}

fn test_error(model: &Model, test: &Samples) -> Result<f64> {
    let (mut detector, mut wrong) = (Detector::new(model), 0);
    for (sample, positive) in test.labelled() {
        wrong += u32::from(detector.score(&sample.frame())?.is_some_and(|margin| margin >= 0.0) != positive);
    }
    Ok(100.0 * f64::from(wrong) / test.labelled().count() as f64)
}

/// Half and half: test error against rounds, the times, and the first split's models on a whole picture.
fn compare(task: &Task, output: &Path, scene: impl Fn(&Samples) -> Result<Scene>) -> Result<()> {
    let features = FeatureSet::Edges.count(task.window);
    println!("\n{}: {1} training and {1} test samples, {features} features", task.name, task.half);
    let mut curves = Vec::new();
    for (name, learner) in LEARNERS {
        let (mut curve, mut training_times, mut detection_times) = (Curve::new(), Vec::new(), Vec::new());
        let mut verdict = String::new();
        for seed in 0..SPLITS {
            let [training, test] = task.split(seed, task.half, task.half)?;
            let start = ProcessTime::now();
            let models = train(task, &training, learner, |round| round % 5 == 0)?;
            training_times.push(start.elapsed().as_secs_f64());
            for (round, model) in &models {
                record(&mut curve, *round, test_error(model, &test)?);
            }

            let (scene, (_, model)) = (scene(&test)?, &models[models.len() - 1]);
            let (found, milliseconds) = scene.search(model)?;
            detection_times.push(milliseconds);
            if seed == 0 {
                verdict = scene.draw(&found, &output.join(format!("{}-{name}.png", task.name)))?;
            }
        }
        println!(
            "  {name}: training {:.1} s, detection {:.1} ms of CPU time",
            mean(&training_times),
            mean(&detection_times)
        );
        for (round, errors) in curve.iter().filter(|(round, _)| [5, 10, 100, ROUNDS].contains(round)) {
            println!("    after {round:3} rounds: {}", summary(errors));
        }
        println!("    whole picture: {verdict}");
        curves.push((name, curve));
    }
    plot::draw(&output.join(format!("{}-rounds.svg", task.name)), task.name, "rounds", &curves)
}

/// The first split again, with the negatives that a search of a whole picture calls for.
fn find_zeros(task: &Task, output: &Path) -> Result<()> {
    let [mut training, test] = task.split(0, task.half, task.half)?;
    training.negatives.extend(scene::off_centre(&training.negatives, 1000)?);
    let scene = Scene::serial_number(&test)?;
    for (name, learner) in LEARNERS {
        let (found, _) = scene.search(&train(task, &training, learner, |_| false)?[0].1)?;
        let verdict = scene.draw(&found, &output.join(format!("{}-{name}-off-centre.png", task.name)))?;
        println!("  {name}, with 1000 off-centre negatives too, on the whole picture: {verdict}");
    }
    Ok(())
}

/// Test error against the number of training samples, with 200 test samples, and with 100 for 900.
fn vary_training_size(task: &Task, output: &Path) -> Result<()> {
    println!("\n{}: by training and test samples", task.name);
    let mut curves = Vec::new();
    for (name, learner) in LEARNERS {
        let mut curve = Curve::new();
        for (size, tested) in
            [50, 100, 200, 300, 500, 800].map(|size| (size, 200)).into_iter().chain([(900, 100)])
        {
            let error = |seed| {
                let [training, test] = task.split(seed, size, tested)?;
                test_error(&train(task, &training, learner, |_| false)?[0].1, &test)
            };
            let errors = (0..SPLITS).map(error).collect::<Result<Vec<_>>>()?;
            println!("  {name}, {size:3} and {tested}: {}", summary(&errors));
            curve.extend((tested == 200).then_some((size as u32, errors)));
        }
        curves.push((name, curve));
    }
    plot::draw(&output.join(format!("{}-size.svg", task.name)), task.name, "training samples", &curves)
}

fn time_training(task: &Task) -> Result<()> {
    let [training, _] = task.split(0, task.half, task.half)?;
    let (clock, cpu) = (Instant::now(), ProcessTime::now());
    train(task, &training, Learner::ThreeNode, |_| false)?;
    println!(
        "{ROUNDS} rounds of three-node trees: {:.1?}, and {:.1?} of CPU time",
        clock.elapsed(),
        cpu.elapsed()
    );
    Ok(())
}

fn record(curve: &mut Curve, x: u32, error: f64) {
    match curve.iter_mut().find(|(other, _)| *other == x) {
        Some((_, errors)) => errors.push(error),
        None => curve.push((x, vec![error])),
    }
}

fn summary(errors: &[f64]) -> String {
    format!(
        "{:.2} ({:.1} to {:.1})   each split: {errors:.1?}",
        mean(errors),
        least(errors),
        greatest(errors)
    )
}
