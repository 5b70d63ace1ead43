//! `haar train`.

use crate::{
    flags,
    input::Base,
    training::{Job, options},
};
use anyhow::Result;
use haarboost::Size;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// Examples of the object: folders or lists of crops, .vec files, or info.dat lists of scenes with boxes
    #[arg(long, short, value_name = "PATH", required = true, num_args = 1..)]
    positives: Vec<PathBuf>,
    /// Pictures of any size without the object: folders or bg.txt lists. Scenes bring their own
    #[arg(long, short, value_name = "PATH", num_args = 1..)]
    negatives: Vec<PathBuf>,
    /// Negatives that are each resized to the window, not searched: folders, lists or .vec files
    #[arg(long, value_name = "PATH", num_args = 1..)]
    negative_crops: Vec<PathBuf>,
    /// The window: the object's shape, at the smallest size to find, such as 24x24 or 50x20
    #[arg(long, short, value_name = "WxH", value_parser = flags::size)]
    size: Size,
    /// The model to write: .json, or .xml for OpenCV
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// Resume from this checkpoint if it exists, and keep it [default: OUTPUT.checkpoint, removed at the end]
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// Start afresh even if there is a checkpoint
    #[arg(long)]
    restart: bool,
    #[command(flatten)]
    options: options::Flags,
}

pub fn run(args: &Args) -> Result<()> {
    let job = Job {
        window: args.size,
        options: args.options.to_options()?,
        output: args.output.clone(),
        checkpoint: args.checkpoint.clone(),
        restart: args.restart,
    };
    job.run(|examples| {
        args.positives.iter().try_for_each(|path| examples.add_positives(path))?;
        args.negatives.iter().try_for_each(|path| examples.add_backgrounds(path, Base::List))?;
        args.negative_crops.iter().try_for_each(|path| examples.add_negative_crops(path))
    })
}
