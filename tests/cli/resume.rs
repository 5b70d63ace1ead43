//! Training that is killed, interrupted or short of disk loses no finished stage.
#![cfg(unix)]

use crate::support::{Folder, Run};
use std::{
    io::{BufRead, BufReader, Read},
    process::{Command, Stdio},
};

const TRAIN: &str = "train --positives pos --negatives neg --size 18x18 --stages 12 --false-alarm-rate 0.7 \
                     --stage-positives 1000 --stage-negatives 1000 --output out/model.json";

/// Starts training, and sends `signal` once the first stage is reported.
fn signalled(folder: &Folder, signal: &str) -> Run {
    let mut child = folder.command(TRAIN).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let (mut messages, mut err) = (BufReader::new(child.stderr.take().unwrap()), String::new());
    while !err.contains("Stage  1") {
        assert_ne!(messages.read_line(&mut err).unwrap(), 0, "{err}");
    }
    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill -{signal} {}", child.id())])
            .status()
            .unwrap()
            .success()
    );
    messages.read_to_string(&mut err).unwrap();
    Run { code: child.wait().unwrap().code(), out: String::new(), err }
}

fn undisturbed() -> Vec<u8> {
    let folder = Folder::with_examples();
    folder.haar(TRAIN).succeeds();
    folder.read("out/model.json")
}

#[test]
fn a_killed_run_resumes_to_the_very_same_model_and_refuses_other_inputs() {
    let folder = Folder::with_examples();
    assert_eq!(signalled(&folder, "KILL").code, None);
    assert!(!folder.has("out/model.json"));
    folder.haar(&format!("{TRAIN} --seed 9")).fails("seed");
    folder.haar(&format!("{TRAIN} --positives pos/00.png")).fails("positives");

    let resumed = folder.haar(&format!("{TRAIN} --threads 1")).succeeds().says("Resuming");
    assert!(!resumed.err.contains("Stage  1:") && !folder.has("out/model.json.checkpoint"));
    assert!(folder.read("out/model.json") == undisturbed());
}

#[test]
fn ctrl_c_saves_the_finished_stages_and_the_run_can_go_on() {
    let folder = Folder::with_examples();
    let run = signalled(&folder, "INT").says("Run the same command again");
    assert_eq!(run.code, Some(130));
    let finished = run.err.lines().filter(|line| line.starts_with("Stage")).count();
    assert_eq!(haarboost::Model::load(folder.path("out/model.json")).unwrap().stage_count(), finished);

    folder.haar(TRAIN).succeeds().says("Resuming");
    assert!(folder.read("out/model.json") == undisturbed());
}

#[test]
fn ctrl_c_spares_an_earlier_model() {
    let folder = Folder::with_examples();
    folder.write("out/model.json", "an earlier model");
    signalled(&folder, "INT").says("in out/model.partial.json");
    assert_eq!(folder.text("out/model.json"), "an earlier model");
    folder.haar("info out/model.partial.json").succeeds();
}

#[test]
fn a_named_checkpoint_is_kept_so_that_stages_can_be_added() {
    let folder = Folder::with_examples();
    let fewer = TRAIN.replace("--stages 12", "--stages 2");
    folder.haar(&format!("{fewer} --checkpoint kept --seed 9")).succeeds();
    folder.haar(&format!("{fewer} --checkpoint kept --restart")).succeeds();
    folder.haar(&format!("{TRAIN} --checkpoint kept")).succeeds().says("after stage 2");
    assert!(folder.read("out/model.json") == undisturbed());
}

#[test]
fn with_no_room_on_any_disk_the_model_is_printed() {
    let folder = Folder::with_examples();
    folder.write("out/model.json", "an earlier model");
    let with_room_for = |blocks: u32| {
        let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" {TRAIN}");
        let mut shell = Command::new("sh");
        Run::from(
            shell
                .args(["-c", &script, env!("CARGO_BIN_EXE_haar")])
                .current_dir(folder.path("."))
                .output()
                .unwrap(),
        )
    };
    assert!(!with_room_for(0).fails("cannot write out/model.json").err.contains("Training"));
    let run = with_room_for(1).fails("standard output").says("training goes on");
    assert!(run.out.as_bytes() == undisturbed());
    assert_eq!(folder.text("out/model.json"), "an earlier model");
}
