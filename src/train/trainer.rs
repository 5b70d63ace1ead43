//! Training, a step at a time.

use super::{
    Canceller, Dataset, Progress, StopReason, TrainOptions, cascade, checkpoint, job::Job, negatives::Mine,
    single::Single,
};
use crate::{
    Error, ErrorKind, Model, Result, file, memory,
    model::{HaarTest, Stage, Stages},
};
use std::{fmt, path::Path};

/// Trains a model. It shares the dataset's pixels, and does not see what is added to the dataset later.
///
/// ```no_run
/// # fn train(crops: &[haarboost::Frame], pictures: &[haarboost::Frame]) -> haarboost::Result<()> {
/// use haarboost::{Dataset, Format, Size, TrainOptions, Trainer};
///
/// let mut dataset = Dataset::new(Size::new(24, 24))?;
/// crops.iter().try_for_each(|crop| dataset.add_positive(crop))?;
/// pictures.iter().try_for_each(|picture| dataset.add_background(picture))?;
/// let mut trainer = Trainer::new(&dataset, &TrainOptions::default())?;
/// while trainer.step()?.stop.is_none() {
///     trainer.save_checkpoint("checkpoint.json")?;
/// }
/// trainer.model()?.save("model.json", Format::Json)
/// # }
/// ```
pub struct Trainer {
    job: Job,
    state: State,
    /// Why a step found nothing to add. A resumed trainer tries that step again.
    dead_end: Option<StopReason>,
    single: Option<Single>,
}

/// All that one step hands to the next, and so all that a checkpoint holds.
#[derive(Debug, Default)]
pub(super) struct State {
    pub model: Option<Model>,
    pub progress: Progress,
    pub mine: Mine,
}

pub(super) enum Step {
    Next(State),
    Stop(StopReason),
}

impl State {
    /// A copy of the finished stages.
    pub fn stages(&self) -> Result<Vec<Stage<HaarTest>>> {
        match self.model.as_ref().map(|model| &model.cascade().stages) {
            Some(Stages::Haar(stages)) => memory::try_collect(stages.iter().map(Stage::try_clone)),
            _ => Ok(Vec::new()),
        }
    }
}

impl Trainer {
    /// Checks the options and the data. The work is done by [`Self::step`] or [`Self::run`].
    pub fn new(dataset: &Dataset, options: &TrainOptions) -> Result<Self> {
        let mut state = State::default();
        (state.progress.hit_rate, state.progress.false_alarm_rate) = (1.0, 1.0);
        Ok(Self { job: Job::new(dataset, options)?, state, dead_end: None, single: None })
    }

    /// Goes on from a checkpoint, to the very model that an unbroken run gives.
    ///
    /// Other data or options are refused by name, but `threads` and the options that only say when to end
    /// (`stages`, `rounds` and the two targets) may differ, if they allow the finished steps. A later
    /// release keeps those too.
    pub fn resume(dataset: &Dataset, options: &TrainOptions, checkpoint: impl AsRef<Path>) -> Result<Self> {
        let trainer = Self::new(dataset, options)?;
        let state = file::load(checkpoint.as_ref(), |bytes| checkpoint::read(&trainer.job, bytes))?;
        Ok(Self { state: state.unwrap_or(trainer.state), ..trainer })
    }

    /// Trains one more stage, or one more round of a single classifier. Once training has ended it does nothing.
    ///
    /// If it fails, as when it is cancelled or memory runs out, the trainer is as it was before the call.
    pub fn step(&mut self) -> Result<Progress> {
        if self.progress().stop.is_some() {
            return Ok(self.progress());
        }
        match self.next() {
            Ok(Step::Next(state)) => self.state = state,
            Ok(Step::Stop(reason)) if self.state.model.is_some() => self.dead_end = Some(reason),
            Ok(Step::Stop(_)) => {
                return Err(Error::new(
                    ErrorKind::Training,
                    "no feature tells the positives from the negatives",
                ));
            }
            Err(error) => {
                if error.kind() == ErrorKind::Cancelled {
                    self.job.canceller.clear();
                }
                return Err(error);
            }
        }
        let progress = self.progress();
        if progress.stop.is_some() {
            self.single = None;
        }
        Ok(progress)
    }

    fn next(&mut self) -> Result<Step> {
        let Self { job, state, single, .. } = self;
        job.canceller.check()?;
        match single {
            _ if job.options.rounds.is_none() => cascade::step(job, state),
            Some(single) => single.step(job, state),
            None => single.insert(Single::new(job, state)?).step(job, state),
        }
    }

    /// Steps until training ends.
    pub fn run(&mut self) -> Result<Model> {
        while self.step()?.stop.is_none() {}
        self.model()
    }

    /// What the last step returned, or the state before the first.
    pub fn progress(&self) -> Progress {
        let (options, progress) = (&self.job.options, self.state.progress);
        let step_limit = options.rounds.unwrap_or(options.stages);
        let reached = match (options.rounds, options.target_false_alarm_rate) {
            (Some(_), _) => options.target_error.is_some_and(|target| progress.training_error <= target),
            // A stage may reject all its samples, and the backgrounds still hold more.
            (None, target) => progress.step_false_alarm_rate > 0.0 && progress.false_alarm_rate <= target,
        };
        let stop = match progress.steps {
            0 => None,
            _ if reached => Some(StopReason::TargetReached),
            steps if steps >= step_limit => Some(StopReason::StepLimit),
            _ => self.dead_end,
        };
        Progress { step_limit, min_contrast: self.job.min_contrast, stop, ..progress }
    }

    /// Whether steps take fewer samples than they would with more [`TrainOptions::memory_mb`].
    pub fn is_subsampled(&self) -> bool {
        self.job.is_subsampled
    }

    /// The model of the finished steps, of which there must be one.
    pub fn model(&self) -> Result<Model> {
        self.state.model.clone().ok_or_else(|| Error::new(ErrorKind::Training, "no stage is finished yet"))
    }

    /// A handle that interrupts [`Self::step`] from any thread.
    pub fn canceller(&self) -> Canceller {
        self.job.canceller.clone()
    }

    /// Writes what [`Self::resume`] needs, atomically. It holds no pixels.
    pub fn save_checkpoint(&self, path: impl AsRef<Path>) -> Result<()> {
        file::write_file(path, &checkpoint::write(&self.job, &self.state)?)
    }
}

impl fmt::Debug for Trainer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Trainer").field("progress", &self.progress()).finish_non_exhaustive()
    }
}
