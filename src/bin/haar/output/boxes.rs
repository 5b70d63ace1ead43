//! Copies of pictures with the detections outlined.

use super::Claims;
use crate::input::{Source, has_extension, picture};
use anyhow::{Context, Result};
use haarboost::{Detection, Rect};
use image::{Rgb, RgbImage, codecs::png::PngEncoder};
use jpeg_encoder::{ColorType, Encoder};
use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

const GREEN: Rgb<u8> = Rgb([0, 230, 64]);
const JPEG_QUALITY: u8 = 90;

/// A file in `folder` for each picture: `a.boxes.jpg` for `a.jpg`, or `a.boxes-2.jpg` if that is spoken for.
pub fn name_all<'a>(
    sources: &'a [Source],
    folder: &Path,
    claims: &mut Claims,
) -> Result<HashMap<&'a Path, PathBuf>> {
    let (mut names, mut uses) = (HashMap::new(), HashMap::new());
    for path in sources.iter().map(|source| source.path.as_path()) {
        let stem = path.file_stem().unwrap_or_default();
        let extension = if has_extension(path, &["jpg", "jpeg"]) { "jpg" } else { "png" };
        while !names.contains_key(path) {
            let count: &mut usize = uses.entry((stem, extension)).or_default();
            *count += 1;
            let mut name = stem.to_owned();
            name.push(if *count == 1 { ".boxes.".into() } else { format!(".boxes-{count}.") } + extension);
            let target = folder.join(name);
            if claims.try_claim(&target)? {
                names.insert(path, target);
            }
        }
    }
    Ok(names)
}

pub fn draw(source: &Path, detections: &[Detection], target: &Path) -> Result<()> {
    let mut image = picture::open_in_colour(source)?;
    // As thick on the screen for a large photo as for a small one.
    let thickness = 1 + image.width().max(image.height()) / 400;
    for detection in detections {
        outline(&mut image, detection.rect, thickness);
    }
    let mut bytes = Vec::new();
    if has_extension(target, &["jpg"]) {
        // The encoder of `image` takes longer than the search.
        let [width, height] = [image.width(), image.height()].map(u16::try_from);
        let (width, height) = width.ok().zip(height.ok()).context("it is too large for a JPEG")?;
        Encoder::new(&mut bytes, JPEG_QUALITY).encode(&image, width, height, ColorType::Rgb)?;
    } else {
        image.write_with_encoder(PngEncoder::new(&mut bytes))?;
    }
    Ok(haarboost::write_file(target, &bytes)?)
}

fn outline(image: &mut RgbImage, rect: Rect, thickness: u32) {
    let thickness = thickness.min(rect.width).min(rect.height);
    let sides = [
        Rect { height: thickness, ..rect },
        Rect { y: rect.bottom() - thickness, height: thickness, ..rect },
        Rect { width: thickness, ..rect },
        Rect { x: rect.right() - thickness, width: thickness, ..rect },
    ];
    let whole = Rect::new(0, 0, image.width(), image.height());
    for side in sides.into_iter().filter_map(|side| side.intersection(whole)) {
        for y in side.y..side.bottom() {
            (side.x..side.right()).for_each(|x| image.put_pixel(x, y, GREEN));
        }
    }
}
