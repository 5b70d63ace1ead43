//! `haar detect`.

use crate::{
    console::{Skipped, counted, describe, note},
    input::{self, Source},
    output::{
        Claims, boxes,
        listing::{Format, Listing},
    },
    search::{Found, Search},
};
use anyhow::Result;
use std::{collections::HashMap, path::PathBuf};

#[derive(clap::Args)]
pub struct Args {
    /// Pictures, or folders of them
    #[arg(required = true, value_name = "IMAGE")]
    images: Vec<PathBuf>,
    /// How to print the detections
    #[arg(long, default_value = "table")]
    format: Format,
    /// Save each picture in this folder, with its detections outlined
    #[arg(long, value_name = "DIR")]
    draw: Option<PathBuf>,
    #[command(flatten)]
    search: Search,
}

pub fn run(args: &Args) -> Result<()> {
    let (model, skipped) = (args.search.prepare()?, Skipped::default());
    let mut sources = Vec::new();
    for path in &args.images {
        match input::find_pictures(path, &skipped) {
            Ok(found) => sources.extend(found),
            Err(cause) => skipped.report(describe(&cause)),
        }
    }
    let drawings = match &args.draw {
        Some(folder) => {
            let mut claims = Claims::new(sources.iter().map(|source| &source.path).chain(&args.search.model));
            boxes::name_all(&sources, folder, &mut claims)?
        }
        None => HashMap::new(),
    };
    let draw = |source: &Source, found: Found| {
        let target = drawings.get(source.path.as_path());
        (target.map(|target| boxes::draw(&source.path, &found.detections, target).map(|()| target)), found)
    };

    let mut listing = Listing::start(args.format, &sources)?;
    let (mut objects, mut pictures, mut drawn) = (0, 0, Vec::new());
    args.search.run(&model, &sources, &skipped, draw, |source, (drawing, found)| {
        objects += found.detections.len();
        pictures += 1;
        drawn.extend(
            drawing.and_then(|drawing| skipped.unless_failed(format_args!("drawing {source}"), drawing)),
        );
        listing.add(&source.path, &found)
    })?;
    listing.finish()?;

    if let (Format::Table, 1..) = (args.format, pictures) {
        note(format_args!("Found {} in {}", counted(objects, "object"), counted(pictures, "picture")));
    }
    match (drawn.as_slice(), &args.draw) {
        ([one], _) => note(format_args!("Drew {}", one.display())),
        ([_, ..], Some(folder)) => {
            note(format_args!("Drew {} pictures in {}", drawn.len(), folder.display()))
        }
        _ => {}
    }
    skipped.into_result()
}
