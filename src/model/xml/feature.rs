//! A feature, as both formats write it.

use super::cursor::Cursor;
use crate::{
    Rect, Result,
    feature::{Haar, WeightedRect},
};

/// A feature of either kind.
#[derive(Clone, Copy)]
pub enum Feature {
    Haar(Haar),
    Cell(Rect),
}

pub fn read_feature(xml: &mut Cursor) -> Result<Feature> {
    let (mut haar, mut count, mut cell) = (Haar::default(), 0, None);
    while let Some(name) = xml.child()? {
        match name {
            b"rects" => xml.items(|xml| {
                let [x, y, width, height, weight] = xml.array()?;
                let place =
                    haar.rects.get_mut(count).ok_or_else(|| xml.error("a feature has over 3 rectangles"))?;
                *place = WeightedRect { rect: to_rect(xml, [x, y, width, height])?, weight: weight as f32 };
                count += 1;
                Ok(())
            })?,
            b"tilted" => haar.tilted = xml.natural()? != 0,
            b"rect" => cell = Some(xml.array().and_then(|numbers| to_rect(xml, numbers))?),
            _ => xml.skip()?,
        }
    }
    match cell {
        _ if count > 0 => Ok(Feature::Haar(haar)),
        Some(cell) => Ok(Feature::Cell(cell)),
        None => Err(xml.error("a feature has no rectangle")),
    }
}

#[inline]
fn to_rect(xml: &Cursor, [x, y, width, height]: [f64; 4]) -> Result<Rect> {
    Ok(Rect::new(xml.to_natural(x)?, xml.to_natural(y)?, xml.to_natural(width)?, xml.to_natural(height)?))
}
