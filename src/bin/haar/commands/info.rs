//! `haar info`.

use crate::{flags::SummaryFormat, input, output};
use anyhow::Result;
use haarboost::{FeatureKind, ModelInfo};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// A model in our JSON or OpenCV's XML [default: the built-in face model]
    model: Option<PathBuf>,
    /// How to print the description
    #[arg(long, default_value = "table")]
    format: SummaryFormat,
}

pub fn run(args: &Args) -> Result<()> {
    let info = input::model(args.model.as_deref())?.info();
    match args.format {
        SummaryFormat::Table => output::print_table(&rows(&info)),
        SummaryFormat::Json => output::print_json(&info),
    }
}

fn rows(info: &ModelInfo) -> Vec<(&'static str, String)> {
    let of_which =
        |part: usize, kind: &str| if part > 0 { format!(" ({part} {kind})") } else { String::new() };
    let shape = match info.max_tree_nodes {
        1 => "stumps".into(),
        nodes => format!("of up to {nodes} nodes"),
    };
    let mut rows = vec![
        ("Window", info.window.to_string()),
        ("Stages", format!("{}{}", info.stages, of_which(info.chained_stages, "chained"))),
        ("Trees", format!("{} {shape}", info.trees)),
        ("Features", format!("{} {}{}", info.nodes, info.features, of_which(info.tilted_nodes, "tilted"))),
    ];
    rows.extend(
        (info.features == FeatureKind::Haar).then(|| ("Min. contrast", info.min_contrast.to_string())),
    );
    rows
}
