//! The `haar` command: files, flags, progress and pictures around the library's public API.

mod commands;
mod console;
mod flags;
mod input;
mod output;
mod parallel;
mod search;
mod training;

use clap::Parser;
use commands::{convert, createsamples, detect, eval, info, train, traincascade};
use std::process::ExitCode;

/// Trains and runs Haar-feature boosted detectors.
#[derive(Parser)]
#[command(name = "haar", version, disable_help_subcommand = true, after_help = EXAMPLES)]
enum Command {
    /// Find objects in pictures
    Detect(detect::Args),
    /// Train a detector from examples
    Train(Box<train::Args>),
    /// Measure a detector's precision and recall on annotated scenes
    Eval(eval::Args),
    /// Convert a model between our JSON and OpenCV's XML
    Convert(convert::Args),
    /// Describe a model
    Info(info::Args),
    /// Train with the flags of opencv_traincascade
    Traincascade(flags::OpenCvLine),
    /// Make a .vec file with the flags of opencv_createsamples
    Createsamples(flags::OpenCvLine),
}

const EXAMPLES: &str = "Examples:
  haar detect photo.jpg --draw found
  haar train --positives cats --negatives scenery --size 24x24 --output cat.json
  haar detect photos --model cat.json --format csv";

fn main() -> ExitCode {
    let result = match Command::parse() {
        Command::Detect(args) => detect::run(&args),
        Command::Train(args) => train::run(&args),
        Command::Eval(args) => eval::run(&args),
        Command::Convert(args) => convert::run(&args),
        Command::Info(args) => info::run(&args),
        Command::Traincascade(line) => traincascade::run(&line.parse()),
        Command::Createsamples(line) => createsamples::run(&line.parse()),
    };
    match result {
        Err(error) if !error.is::<output::ReaderLeft>() => {
            console::note(format_args!("haar: {}", console::describe(&error)));
            ExitCode::from(if error.is::<training::Interrupted>() { 130 } else { 1 })
        }
        _ => ExitCode::SUCCESS,
    }
}
