//! Detections as a table, CSV or JSON, printed picture by picture.

use super::print;
use crate::{console::printable, input::Source, search::Found};
use anyhow::Result;
use haarboost::{Detection, Rect, Size};
use serde::Serialize;
use std::path::Path;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    Table,
    Csv,
    Json,
}

pub struct Listing {
    format: Format,
    name_width: usize,
    is_empty: bool,
}

const COLUMNS: [&str; 7] = ["image", "x", "y", "width", "height", "score", "neighbors"];

impl Listing {
    /// Prints the heading.
    pub fn start(format: Format, sources: &[Source]) -> Result<Self> {
        let widths = sources.iter().map(|source| printable(source.path.display()).chars().count());
        let listing = Self { format, name_width: widths.fold(COLUMNS[0].len(), usize::max), is_empty: true };
        print(match format {
            Format::Table => listing.table_row(COLUMNS),
            Format::Csv => COLUMNS.join(",") + "\n",
            Format::Json => "[".into(),
        })?;
        Ok(listing)
    }

    pub fn add(&mut self, path: &Path, found: &Found) -> Result<()> {
        let is_first = std::mem::replace(&mut self.is_empty, false);
        print(match self.format {
            Format::Table => self.table_rows(path, &found.detections).into(),
            Format::Csv => csv_rows(path, &found.detections)?,
            Format::Json => format!("{}\n  {}", if is_first { "" } else { "," }, json(path, found)?).into(),
        })
    }

    pub fn finish(self) -> Result<()> {
        print(if let Format::Json = self.format { "\n]\n" } else { "" })
    }

    fn table_rows(&self, path: &Path, detections: &[Detection]) -> String {
        let name = printable(path.display());
        let row = |&Detection { rect, score, neighbors, .. }| {
            let [x, y, width, height, neighbors] =
                [rect.x, rect.y, rect.width, rect.height, neighbors].map(|number| number.to_string());
            self.table_row([&name, &x, &y, &width, &height, &format!("{score:.2}"), &neighbors])
        };
        detections.iter().map(row).collect()
    }

    fn table_row(&self, [name, x, y, width, height, score, neighbors]: [&str; 7]) -> String {
        format!(
            "{name:0$} {x:>6} {y:>6} {width:>6} {height:>6} {score:>9} {neighbors:>10}\n",
            self.name_width
        )
    }
}

fn csv_rows(path: &Path, detections: &[Detection]) -> Result<Vec<u8>> {
    // A spreadsheet would run such a name as a formula. After ./ it is text, and still the same file.
    let mut name = path.as_os_str().as_encoded_bytes().to_vec();
    if name.first().is_some_and(|first| b"=+-@".contains(first) || first.is_ascii_whitespace()) {
        name.splice(..0, *b"./");
    }
    let mut writer = csv::Writer::from_writer(Vec::new());
    for &Detection { rect, score, neighbors, .. } in detections {
        writer.write_field(&name)?;
        writer.serialize((rect.x, rect.y, rect.width, rect.height, score, neighbors))?;
    }
    Ok(writer.into_inner()?)
}

fn json(path: &Path, found: &Found) -> serde_json::Result<String> {
    #[derive(Serialize)]
    struct Picture<'a> {
        image: &'a str,
        #[serde(flatten)]
        size: Size,
        detections: Vec<Object>,
    }
    #[derive(Serialize)]
    struct Object {
        #[serde(flatten)]
        rect: Rect,
        score: f32,
        neighbors: u32,
    }
    let object = |&Detection { rect, score, neighbors, .. }| Object { rect, score, neighbors };
    let detections = found.detections.iter().map(object).collect();
    serde_json::to_string(&Picture { image: &path.to_string_lossy(), size: found.size, detections })
}
