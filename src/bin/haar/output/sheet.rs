//! A contact sheet of a detector's mistakes, as one SVG file that holds its pictures.

use crate::{console::printable, input::picture::Picture, parallel};
use anyhow::{Context, Result};
use base64::{Engine, engine::general_purpose::STANDARD};
use haarboost::{Matches, Rect, Size};
use image::codecs::png::PngEncoder;
use quick_xml::escape::escape;
use std::{
    fmt::Write,
    path::{Path, PathBuf},
};

const TILES_PER_KIND: usize = 96;
const COLUMNS: usize = 8;
const TILE: u32 = 128;
const GAP: usize = 10;
const CELL_WIDTH: usize = TILE as usize + GAP;
const CELL_HEIGHT: usize = TILE as usize + 42;
const HEADING_HEIGHT: usize = 40;
const LABEL_LENGTH: usize = 18;

/// One mistake, and where it goes on the sheet.
struct Tile<'a> {
    path: &'a Path,
    rect: Rect,
    caption: String,
    colour: &'static str,
    corner: (usize, usize),
}

/// Shows the first misses and the false alarms of highest score. `paths` are the pictures of `scenes`.
pub fn mistakes(paths: &[PathBuf], scenes: &[Matches], threads: usize) -> Result<String> {
    let scenes = || paths.iter().map(PathBuf::as_path).zip(scenes);
    let misses = scenes().flat_map(|(path, scene)| scene.misses.iter().map(move |&rect| (path, rect, None)));
    let mut alarms: Vec<_> = scenes()
        .flat_map(|(path, scene)| {
            scene.false_alarms.iter().map(move |alarm| (path, alarm.rect, Some(alarm.score)))
        })
        .collect();
    alarms.sort_by(|a, b| b.2.partial_cmp(&a.2).unwrap_or(std::cmp::Ordering::Equal));

    let (mut body, mut tiles, mut top) = (String::new(), Vec::new(), 0);
    for (kind, colour, all) in [("Misses", "#ffb000", misses.collect()), ("False alarms", "#ff2040", alarms)]
    {
        let shown = all.len().min(TILES_PER_KIND);
        let part = if shown < all.len() { format!(" (the first {shown} are shown)") } else { String::new() };
        top += HEADING_HEIGHT;
        writeln!(
            body,
            r#"<text x="{GAP}" y="{}" font-size="18">{kind}: {}{part}</text>"#,
            top - 12,
            all.len()
        )?;
        tiles.extend(all.into_iter().take(shown).enumerate().map(|(index, (path, rect, score))| Tile {
            path,
            rect,
            caption: score.map_or(format!("{} at {},{}", rect.size(), rect.x, rect.y), |score| {
                format!("score {score:.2}")
            }),
            colour,
            corner: (GAP + index % COLUMNS * CELL_WIDTH, top + index / COLUMNS * CELL_HEIGHT),
        }));
        top += shown.div_ceil(COLUMNS) * CELL_HEIGHT;
    }

    tiles.sort_by_key(|tile| tile.path);
    let by_picture: Vec<_> = tiles.chunk_by(|a, b| a.path == b.path).collect();
    let render = |tiles: &&[Tile]| -> Result<String> {
        let picture = Picture::open(tiles[0].path).with_context(|| tiles[0].path.display().to_string())?;
        tiles.iter().map(|tile| tile.to_svg(&picture)).collect()
    };
    parallel::in_order(&by_picture, (threads, 4), || render, |_, svg| Ok(body.write_str(&svg?)?))?;
    Ok(format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{}" height="{top}" font-family="sans-serif" font-size="11">
<rect width="100%" height="100%" fill="white"/>
{body}</svg>
"#,
        GAP + COLUMNS * CELL_WIDTH
    ))
}

impl Tile<'_> {
    fn to_svg(&self, picture: &Picture) -> Result<String> {
        let Self { path, rect, caption, colour, corner: (left, top) } = self;
        let view = surroundings(*rect, picture.size());
        let scale = f64::from(TILE) / f64::from(view.width.max(view.height));
        let scaled = |length: u32| (f64::from(length) * scale).round() as u32;
        let size = Size::new(scaled(view.width).max(1), scaled(view.height).max(1));
        let mut png = Vec::new();
        picture.resampled(view, size)?.0.write_with_encoder(PngEncoder::new(&mut png))?;

        let [x, y, width, height] = [rect.x - view.x, rect.y - view.y, rect.width, rect.height].map(scaled);
        let name = printable(path.file_name().unwrap_or_default().display());
        let label = match name.char_indices().nth_back(LABEL_LENGTH) {
            Some((at, _)) if at > 0 => format!("…{}", &name[at..]),
            _ => name,
        };
        Ok(format!(
            r#"<g transform="translate({left} {top})"><title>{}: {} at {},{}</title>
<image width="{}" height="{}" href="data:image/png;base64,{}"/>
<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="none" stroke="{colour}" stroke-width="2"/>
<text y="{}">{}</text><text y="{}" fill="dimgray">{caption}</text></g>
"#,
            escape(printable(path.display())),
            rect.size(),
            rect.x,
            rect.y,
            size.width,
            size.height,
            STANDARD.encode(png),
            size.height + 14,
            escape(label),
            size.height + 28,
        ))
    }
}

/// A square around `rect`, half as large again, moved or cut to lie in a picture of `size`.
fn surroundings(rect: Rect, size: Size) -> Rect {
    let side = rect.width.max(rect.height) * 3 / 2;
    let span = |start: u32, length: u32, limit: u32| {
        let side = side.min(limit);
        (start.saturating_sub(side.saturating_sub(length) / 2).min(limit - side), side)
    };
    let ((x, width), (y, height)) =
        (span(rect.x, rect.width, size.width), span(rect.y, rect.height, size.height));
    Rect::new(x, y, width, height)
}
