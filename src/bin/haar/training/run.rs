//! One training run, from checking its files to saving its model.

use super::Examples;
use crate::{
    console::{self, counted, describe, note},
    output::{self, Claims},
};
use anyhow::{Context, Result, anyhow, ensure};
use haarboost::{
    Dataset, ErrorKind, Format, Model, OPENCV_MIN_CONTRAST, Progress, Size, TrainOptions, Trainer,
};
use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
    time::Instant,
};

/// The user pressed Ctrl-C.
#[derive(Debug, thiserror::Error)]
#[error("interrupted")]
pub struct Interrupted;

/// What to train, and where to put it.
pub struct Job {
    pub window: Size,
    pub options: TrainOptions,
    pub output: PathBuf,
    /// A checkpoint to keep. Otherwise one lies beside the output until the model is complete.
    pub checkpoint: Option<PathBuf>,
    /// Ignore what the checkpoint holds.
    pub restart: bool,
}

impl Job {
    /// Checks the options, the inputs that `find` names and the outputs, in that order, then trains.
    pub fn run(mut self, find: impl FnOnce(&mut Examples) -> Result<()>) -> Result<()> {
        let started = Instant::now();
        let format = output::model_format(&self.output)?;
        if format == Format::OpenCvXml {
            self.use_opencv_contrast()?;
        }
        self.options.validate()?;
        let (mut dataset, mut examples) = (Dataset::new(self.window)?, Examples::default());
        find(&mut examples)?;
        let checkpoint =
            self.checkpoint.clone().unwrap_or_else(|| self.output.with_added_extension("checkpoint"));
        let mut claims = Claims::new(examples.paths());
        claims.claim(&self.output)?;
        claims.claim(&checkpoint)?;
        examples.load(&mut dataset, &self.options)?;
        note(format_args!("Training a {} detector on {}", self.window, contents(&dataset)));

        let mut trainer = self.start(&dataset, &checkpoint)?;
        if trainer.is_subsampled() {
            let budget = self.options.memory_mb;
            note(format_args!(
                "Taking fewer samples to fit {budget} MB; haar train's --memory-mb allows more"
            ));
        }
        let outcome = self.train(&mut trainer, &checkpoint);
        let progress = trainer.progress();
        if progress.steps == 0 {
            outcome?;
        } else if let Err(cause) = outcome {
            let output = self.unfinished_output();
            save(&trainer.model()?, &output, format)?;
            let (output, steps) = (output.display(), counted(progress.steps as usize, self.unit()));
            let change = if self.restart { ", without --restart," } else { "" };
            note(format_args!("Saved {steps} in {output}. Run the same command again{change} to go on."));
            return Err(cause);
        }
        save(&trainer.model()?, &self.output, format)?;
        if self.checkpoint.is_none() {
            // One that stays behind only leads to the same model again.
            let _ = fs::remove_file(&checkpoint);
        }
        self.summarize(&dataset, examples.skipped(), &progress, started)
    }

    /// Where a model that was cut short goes: never over an earlier one, which may be complete.
    fn unfinished_output(&self) -> PathBuf {
        if !self.output.is_file() {
            return self.output.clone();
        }
        self.output
            .with_extension("partial")
            .with_added_extension(self.output.extension().unwrap_or_default())
    }

    /// OpenCV's format has no place for another value, which is better said now than after training.
    fn use_opencv_contrast(&mut self) -> Result<()> {
        let fixed = Some(OPENCV_MIN_CONTRAST);
        if self.options.min_contrast.is_none() {
            note("OpenCV's XML fixes the minimum contrast at 10. For dimmer objects, train a .json model.");
            self.options.min_contrast = fixed;
        }
        ensure!(
            self.options.min_contrast == fixed,
            "OpenCV's XML fixes the minimum contrast at 10: write a .json model"
        );
        Ok(())
    }

    fn start(&self, dataset: &Dataset, checkpoint: &Path) -> Result<Trainer> {
        if self.restart || !checkpoint.exists() {
            return Ok(Trainer::new(dataset, &self.options)?);
        }
        let name = checkpoint.display();
        let trainer = Trainer::resume(dataset, &self.options, checkpoint)
            .map_err(|cause| anyhow!("cannot resume: {cause}. To start afresh, delete {name}"))?;
        note(format_args!("Resuming from {name} after {} {}", self.unit(), trainer.progress().steps));
        Ok(trainer)
    }

    fn train(&self, trainer: &mut Trainer, checkpoint: &Path) -> Result<()> {
        let canceller = trainer.canceller();
        ctrlc::set_handler(move || canceller.cancel()).context("cannot catch Ctrl-C")?;
        let (mut progress, mut has_warned) = (trainer.progress(), false);
        let bar = console::bar("Training", progress.step_limit as usize);
        while progress.stop.is_none() {
            bar.set_position(progress.steps.into());
            let before = progress.steps;
            progress = trainer.step().map_err(|cause| match cause.kind() {
                ErrorKind::Cancelled => anyhow!(Interrupted),
                _ => cause.into(),
            })?;
            // The stages are still in memory, and there may be room again by the end.
            if let (Err(cause), false) = (trainer.save_checkpoint(checkpoint), has_warned) {
                note(format_args!("haar: {cause}; training goes on"));
                has_warned = true;
            }
            if progress.steps > before {
                note(self.step_line(&progress));
            }
        }
        Ok(())
    }

    fn unit(&self) -> &'static str {
        if self.options.rounds.is_some() { "round" } else { "stage" }
    }

    fn step_line(&self, progress: &Progress) -> String {
        let &Progress { steps, step_trees, hit_rate, false_alarm_rate, training_error, .. } = progress;
        if self.options.rounds.is_some() {
            return format!("Round {steps:3}: training error {:.2}%", 100.0 * training_error);
        }
        format!(
            "Stage {steps:2}: {:>9}; so far {:6.2}% of the positives and {} pass",
            counted(step_trees as usize, "tree"),
            100.0 * hit_rate,
            share_of_windows(false_alarm_rate)
        )
    }

    fn summarize(
        &self,
        dataset: &Dataset,
        skipped: usize,
        progress: &Progress,
        started: Instant,
    ) -> Result<()> {
        let [steps, trees] = [(progress.steps, self.unit()), (progress.trees, "tree")];
        let [steps, trees] = [steps, trees].map(|(count, noun)| counted(count as usize, noun));
        let mut rows = vec![
            (
                "Model",
                format!("{} ({}, {steps}, {trees})", console::printable(self.output.display()), self.window),
            ),
            ("Examples", contents(dataset)),
            (
                "Samples",
                format!(
                    "{} positive and {} negative, in the last {}",
                    progress.positives,
                    progress.negatives,
                    self.unit()
                ),
            ),
            ("Hit rate", format!("{:.2}% of the training positives", 100.0 * progress.hit_rate)),
            ("False alarms", share_of_windows(progress.false_alarm_rate)),
            ("Min. contrast", format!("{:.1}", progress.min_contrast)),
            ("Time", format!("{:.1} s", started.elapsed().as_secs_f64())),
        ];
        rows.extend(
            (skipped > 0).then(|| ("Skipped", format!("{}, listed above", counted(skipped, "input")))),
        );
        rows.extend(progress.stop.map(|reason| ("Stopped", reason.to_string())));
        output::print_table(&rows)
    }
}

fn contents(dataset: &Dataset) -> String {
    let counts = [
        (dataset.positives(), "positive"),
        (dataset.backgrounds(), "background"),
        (dataset.negatives(), "negative crop"),
    ];
    let parts = counts.into_iter().filter(|&(count, _)| count > 0).map(|(count, noun)| counted(count, noun));
    parts.collect::<Vec<_>>().join(", ")
}

fn share_of_windows(rate: f64) -> String {
    match rate {
        0.0 => "no negative windows".into(),
        0.01.. => format!("{:.1}% of the negative windows", 100.0 * rate),
        _ => format!("1 in {:.0} negative windows", 1.0 / rate),
    }
}

/// Saves the model. If that fails, as on a full disk, it goes to the temporary folder or to standard output.
fn save(model: &Model, path: &Path, format: Format) -> Result<()> {
    let Err(cause) = model.save(path, format) else { return Ok(()) };
    let json = model.to_bytes(Format::Json)?;
    let rescue = || -> Result<PathBuf> {
        let mut file = tempfile::Builder::new().prefix("haar-model-").suffix(".json").tempfile()?;
        file.write_all(&json)?;
        file.as_file().sync_all()?;
        Ok(file.keep()?.1)
    };
    let place = rescue().map(|path| format!("the model is in {} instead", path.display())).or_else(|_| {
        output::print(&json).map(|()| "the model went to standard output instead, as JSON".to_owned())
    });
    Err(anyhow!("{cause}; {}", place.unwrap_or_else(|cause| describe(&cause))))
}
