//! The caller's pixels, and rectangles in them.

use super::{
    pointer::{output, reference, slice},
    status::{guard, haarboost_status},
};
use crate::{Error, Frame, Orientation, PixelFormat, Rect, Result, Size};

/// One of the HAARBOOST_PIXEL_ values: a pixel's bytes in memory order. Alpha is ignored.
pub type haarboost_pixel_format = u32;

/// One byte of brightness. The Y plane of NV12, NV21 and I420 is this.
pub const HAARBOOST_PIXEL_GRAY: haarboost_pixel_format = 1;
/// Red, green, blue.
pub const HAARBOOST_PIXEL_RGB: haarboost_pixel_format = 2;
/// Blue, green, red, as in OpenCV.
pub const HAARBOOST_PIXEL_BGR: haarboost_pixel_format = 3;
/// Red, green, blue, alpha, as in Unity's Color32.
pub const HAARBOOST_PIXEL_RGBA: haarboost_pixel_format = 4;
/// Blue, green, red, alpha.
pub const HAARBOOST_PIXEL_BGRA: haarboost_pixel_format = 5;

/// The steps that make a buffer upright, joined with `|` and taken in this order: HAARBOOST_BOTTOM_UP, at most
/// one HAARBOOST_ROTATE_ value, HAARBOOST_MIRROR.
pub type haarboost_orientation = u32;

/// The buffer is upright as it is.
pub const HAARBOOST_UPRIGHT: haarboost_orientation = 0;
/// Turn the picture 90 degrees clockwise.
pub const HAARBOOST_ROTATE_90: haarboost_orientation = 1;
/// Turn the picture 180 degrees.
pub const HAARBOOST_ROTATE_180: haarboost_orientation = 2;
/// Turn the picture 270 degrees clockwise.
pub const HAARBOOST_ROTATE_270: haarboost_orientation = 3;
/// Before turning, reverse the rows: the first in memory is the bottom one.
pub const HAARBOOST_BOTTOM_UP: haarboost_orientation = 4;
/// After turning, swap left and right.
pub const HAARBOOST_MIRROR: haarboost_orientation = 8;

/// Your pixels, as they lie in memory. The library only reads them, and only during a call.
#[repr(C)]
pub struct haarboost_image {
    /// The first byte of the first row in memory. Any alignment will do.
    pub data: *const u8,
    /// The bytes that may be read from `data`. The last row needs no padding.
    pub length: usize,
    /// Pixels in a row of the buffer.
    pub width: u32,
    /// Rows in the buffer.
    pub height: u32,
    /// Bytes from the start of one row to the start of the next.
    pub stride: usize,
    /// The layout of a pixel.
    pub format: haarboost_pixel_format,
    /// What makes the buffer upright.
    pub orientation: haarboost_orientation,
}

/// A rectangle in a buffer's own columns and rows, row 0 first in memory, whatever its orientation.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct haarboost_rect {
    /// First column.
    pub x: u32,
    /// First row.
    pub y: u32,
    /// Columns.
    pub width: u32,
    /// Rows.
    pub height: u32,
}

impl From<&haarboost_rect> for Rect {
    fn from(rect: &haarboost_rect) -> Self {
        Self::new(rect.x, rect.y, rect.width, rect.height)
    }
}

impl From<Rect> for haarboost_rect {
    fn from(Rect { x, y, width, height }: Rect) -> Self {
        Self { x, y, width, height }
    }
}

/// Where a rectangle of a `width` by `height` buffer lies in the upright picture, as you would draw it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn haarboost_rect_to_upright(
    rect: *const haarboost_rect,
    width: u32,
    height: u32,
    orientation: haarboost_orientation,
    upright: *mut haarboost_rect,
) -> haarboost_status {
    guard(|| {
        let (rect, upright) = unsafe { (reference(rect, "rect")?.into(), output(upright, "upright")?) };
        upright.set(steps(orientation)?.to_upright(rect, Size::new(width, height)).into());
        Ok(())
    })
}

/// The reverse: where a rectangle of the upright picture lies in a `width` by `height` buffer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn haarboost_rect_to_buffer(
    upright: *const haarboost_rect,
    width: u32,
    height: u32,
    orientation: haarboost_orientation,
    rect: *mut haarboost_rect,
) -> haarboost_status {
    guard(|| {
        let (upright, rect) = unsafe { (reference(upright, "upright")?.into(), output(rect, "rect")?) };
        rect.set(steps(orientation)?.to_buffer(upright, Size::new(width, height)).into());
        Ok(())
    })
}

/// # Safety
/// `image` is null or readable, and so is its `data` for `length` bytes, for `'a`.
pub(super) unsafe fn frame<'a>(image: *const haarboost_image) -> Result<Frame<'a>> {
    let image = unsafe { reference(image, "image") }?;
    let data = unsafe { slice(image.data, image.length, "image.data") }?;
    let frame = Frame::new(data, image.width, image.height, image.stride, pixel_format(image.format)?)?;
    Ok(frame.oriented(steps(image.orientation)?))
}

fn pixel_format(value: haarboost_pixel_format) -> Result<PixelFormat> {
    match value {
        HAARBOOST_PIXEL_GRAY => Ok(PixelFormat::Gray),
        HAARBOOST_PIXEL_RGB => Ok(PixelFormat::Rgb),
        HAARBOOST_PIXEL_BGR => Ok(PixelFormat::Bgr),
        HAARBOOST_PIXEL_RGBA => Ok(PixelFormat::Rgba),
        HAARBOOST_PIXEL_BGRA => Ok(PixelFormat::Bgra),
        _ => {
            Err(Error::argument(format_args!("image.format is {value}, which is no HAARBOOST_PIXEL_ value")))
        }
    }
}

fn steps(value: haarboost_orientation) -> Result<Orientation> {
    let quarter_turns = match value & !(HAARBOOST_BOTTOM_UP | HAARBOOST_MIRROR) {
        HAARBOOST_UPRIGHT => 0,
        HAARBOOST_ROTATE_90 => 1,
        HAARBOOST_ROTATE_180 => 2,
        HAARBOOST_ROTATE_270 => 3,
        _ => {
            return Err(Error::argument(format_args!(
                "orientation is {value}: join HAARBOOST_BOTTOM_UP, a HAARBOOST_ROTATE_ value and HAARBOOST_MIRROR"
            )));
        }
    };
    Ok(Orientation {
        bottom_up: value & HAARBOOST_BOTTOM_UP != 0,
        quarter_turns,
        mirrored: value & HAARBOOST_MIRROR != 0,
    })
}
