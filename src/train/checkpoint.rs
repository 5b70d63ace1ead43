//! The file that training resumes from: the finished stages, and what they were trained from.

use super::{
    Progress,
    dataset::Fingerprint,
    job::Job,
    negatives::{Mine, Spot},
    trainer::State,
};
use crate::{
    Error, Result, Size, TrainOptions,
    file::{
        self,
        json::{CHECKPOINT, List},
    },
    model::{
        Stages,
        json::{Parsed, Written},
    },
};
use serde::{Deserialize, Serialize};

/// Only the release that wrote a checkpoint numbers the patches as it does.
const RELEASE: &str = env!("CARGO_PKG_VERSION");
/// The options that do not change what a step does.
const FREE: [&str; 5] = ["threads", "stages", "rounds", "target_false_alarm_rate", "target_error"];

#[derive(Serialize, Deserialize)]
struct Body<Model, Mine> {
    release: String,
    /// A JSON object, as text: a later release may have more options.
    options: String,
    window: Size,
    data: Fingerprint,
    progress: Progress,
    model: Option<Model>,
    mine: Mine,
}

#[derive(Deserialize)]
struct ParsedMine {
    next_patch: u64,
    survivors: List<Spot>,
}

pub fn write(job: &Job, state: &State) -> Result<Vec<u8>> {
    CHECKPOINT.write(&Body {
        release: RELEASE.into(),
        options: to_json(&job.options)?,
        window: job.dataset.window(),
        data: job.dataset.fingerprint,
        progress: state.progress,
        model: state.model.as_ref().map(|model| Written(model.cascade())),
        mine: &state.mine,
    })
}

/// `None` if no step was finished.
pub fn read(job: &Job, bytes: &[u8]) -> Result<Option<State>> {
    let body: Body<Parsed, ParsedMine> = CHECKPOINT.read(bytes)?;
    check_data(job, body.window, body.data)?;
    check_options(job, &body.options)?;
    let Some(model) = body.model.map(Parsed::into_model).transpose()? else { return Ok(None) };

    let (Stages::Haar(stages), true) = (&model.cascade().stages, model.window() == body.window) else {
        return Err(damaged("its model is not one that was trained here"));
    };
    let trees = stages.iter().map(|stage| stage.trees.len()).sum::<usize>();
    let steps = if job.options.rounds.is_some() { stages[0].trees.len() } else { stages.len() };
    let Progress { hit_rate, false_alarm_rate, .. } = body.progress;
    if (body.progress.steps as usize, body.progress.trees as usize) != (steps, trees)
        || ![hit_rate, false_alarm_rate].iter().all(|rate| (0.0..=1.0).contains(rate))
    {
        return Err(damaged("its progress does not match its model"));
    }
    let (name, limit) =
        job.options.rounds.map_or(("stages", job.options.stages), |rounds| ("rounds", rounds));
    if steps > limit as usize {
        return Err(differs(format_args!("{steps} finished {name}, more than {name} = {limit}")));
    }
    let survivors = if body.release == RELEASE { body.mine.survivors.into_vec()? } else { Vec::new() };
    let mine = Mine { next_patch: body.mine.next_patch, survivors };
    Ok(Some(State { model: Some(model), progress: body.progress, mine }))
}

fn to_json(options: &TrainOptions) -> Result<String> {
    String::from_utf8(file::render(|output| Ok(serde_json::to_writer(output, options)?))?)
        .map_err(Error::argument)
}

/// The names and values in what [`to_json`] wrote, where no value holds a comma.
fn members(json: &str) -> impl Iterator<Item = (&str, &str)> {
    json[1..json.len() - 1].split(',').filter_map(|member| member.strip_prefix('"')?.split_once("\":"))
}

fn damaged(cause: &str) -> Error {
    Error::model(format_args!("the checkpoint is damaged: {cause}"))
}

fn differs(what: std::fmt::Arguments) -> Error {
    Error::argument(format_args!("the checkpoint was made with {what}; resume with the same, or start anew"))
}

fn check_data(job: &Job, window: Size, then: Fingerprint) -> Result<()> {
    if window != job.dataset.window() {
        return Err(differs(format_args!("a window of {window}, not {}", job.dataset.window())));
    }
    let now = job.dataset.fingerprint;
    for (name, then, now) in [
        ("positives", then.positives, now.positives),
        ("negative crops", then.negatives, now.negatives),
        ("backgrounds", then.backgrounds, now.backgrounds),
    ] {
        if then.count != now.count {
            return Err(differs(format_args!("{} {name}, not {}", then.count, now.count)));
        } else if then != now {
            return Err(differs(format_args!("other {name}, or with these in another order")));
        }
    }
    Ok(())
}

fn check_options(job: &Job, saved: &str) -> Result<()> {
    let saved = TrainOptions::from_json(saved).map_err(|cause| damaged(&cause.to_string()))?;
    let (saved, given) = (to_json(&saved)?, to_json(&job.options)?);
    for ((name, then), (_, now)) in members(&saved).zip(members(&given)) {
        let other_kind_of_model = name == "rounds" && (then == "null") != (now == "null");
        if then != now && (other_kind_of_model || !FREE.contains(&name)) {
            return Err(differs(format_args!("{name} = {then}, not {now}")));
        }
    }
    Ok(())
}
