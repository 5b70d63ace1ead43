//! `haar eval`.

use crate::{
    console::{Skipped, note},
    flags::SummaryFormat,
    input::{self, Base, Source, has_extension},
    output::{self, Claims, plot, sheet},
    search::Search,
};
use anyhow::{Result, ensure};
use haarboost::{Evaluation, Matches, OperatingPoint};
use serde::Serialize;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Args {
    /// Lists of scenes, with lines of PATH COUNT, then X Y WIDTH HEIGHT for each object
    #[arg(required = true, value_name = "INFO.DAT")]
    scenes: Vec<PathBuf>,
    /// More pictures, without the object: folders or lists
    #[arg(long, value_name = "PATH", num_args = 1..)]
    negatives: Vec<PathBuf>,
    /// The intersection over union at which a detection has found an object
    #[arg(long, value_name = "F", default_value_t = 0.5)]
    min_overlap: f64,
    /// Save the precision-recall curve
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    /// Save a contact sheet of the misses and false alarms
    #[arg(long, value_name = "FILE.svg")]
    sheet: Option<PathBuf>,
    /// How to print the figures; JSON holds the whole curve
    #[arg(long, default_value = "table")]
    format: SummaryFormat,
    #[command(flatten)]
    search: Search,
}

#[derive(Serialize)]
struct Report<'a> {
    scenes: usize,
    objects: usize,
    hits: usize,
    false_alarms: usize,
    precision: f64,
    recall: f64,
    average_precision: f64,
    best_f1: Option<OperatingPoint>,
    curve: &'a [OperatingPoint],
}

pub fn run(args: &Args) -> Result<()> {
    let (model, skipped) = (args.search.prepare()?, Skipped::default());
    // Refuses an overlap that is out of range.
    Matches::new(&[], &[], args.min_overlap)?;
    let sources = args.sources(&skipped)?;
    let lists = args.scenes.iter().chain(&args.negatives).chain(&args.search.model);
    let mut claims = Claims::new(sources.iter().map(|source| &source.path).chain(lists));
    for path in args.plot.iter().chain(&args.sheet) {
        ensure!(
            has_extension(path, &["svg"]),
            "{} will be an SVG picture: end its name in .svg",
            path.display()
        );
        claims.claim(path)?;
    }

    let (mut paths, mut scenes) = (Vec::new(), Vec::new());
    args.search.run(
        &model,
        &sources,
        &skipped,
        |_, found| found,
        |source, found| {
            paths.push(source.path.clone());
            scenes.push(Matches::new(
                &found.detections,
                &source.boxes(found.size, &skipped),
                args.min_overlap,
            )?);
            Ok(())
        },
    )?;
    let evaluation = Evaluation::new(&scenes)?;
    ensure!(evaluation.objects > 0, "the scenes hold no marked object to find");

    if let Some(path) = &args.plot {
        let name = args.search.model.as_deref().and_then(Path::file_name);
        let name = name.map_or("Built-in face model".into(), |name| name.to_string_lossy());
        save(path, &plot::precision_recall(&evaluation, &name)?)?;
    }
    if let Some(path) = &args.sheet {
        save(path, &sheet::mistakes(&paths, &scenes, args.search.threads)?)?;
    }
    let report = Report::new(scenes.len(), &evaluation);
    match args.format {
        SummaryFormat::Table => report.print_table()?,
        SummaryFormat::Json => output::print_json(&report)?,
    }
    skipped.into_result()
}

impl Args {
    fn sources(&self, skipped: &Skipped) -> Result<Vec<Source>> {
        let mut sources = Vec::new();
        for list in &self.scenes {
            let found = input::find_sources(list, Base::List, skipped)?;
            ensure!(
                found.iter().all(Source::is_annotated),
                "{} marks no objects: give a list with lines of PATH COUNT X Y WIDTH HEIGHT",
                list.display()
            );
            sources.extend(found);
        }
        let mut sources = input::join_scenes(sources);
        for path in &self.negatives {
            let scenes = sources.iter().filter(|source| source.is_annotated());
            let found = input::find_negatives(path, Base::List, scenes, skipped)?;
            sources.extend(found);
        }
        Ok(sources)
    }
}

fn save(path: &Path, svg: &str) -> Result<()> {
    haarboost::write_file(path, svg.as_bytes())?;
    note(format_args!("Drew {}", path.display()));
    Ok(())
}

impl<'a> Report<'a> {
    fn new(scenes: usize, evaluation: &'a Evaluation) -> Self {
        let all = evaluation.curve.last().copied().unwrap_or_default();
        Self {
            scenes,
            objects: evaluation.objects,
            hits: all.hits,
            false_alarms: all.false_alarms,
            precision: all.precision,
            recall: all.recall,
            average_precision: evaluation.average_precision(),
            best_f1: evaluation.best_f1(),
            curve: &evaluation.curve,
        }
    }

    fn print_table(&self) -> Result<()> {
        let percent = |share: f64| format!("{:.1}%", 100.0 * share);
        let mut rows = vec![
            ("Scenes", self.scenes.to_string()),
            ("Objects", self.objects.to_string()),
            ("Found", self.hits.to_string()),
            ("Missed", (self.objects - self.hits).to_string()),
            ("False alarms", self.false_alarms.to_string()),
            ("Precision", percent(self.precision)),
            ("Recall", percent(self.recall)),
            ("Average precision", percent(self.average_precision)),
        ];
        rows.extend(self.best_f1.filter(|best| best.hits > 0).map(|best| {
            let [f1, precision, recall] = [best.f1(), best.precision, best.recall].map(percent);
            (
                "Best F1",
                format!("{f1} with --min-score {} (precision {precision}, recall {recall})", best.min_score),
            )
        }));
        output::print_table(&rows)
    }
}
