//! A caller's pixels, checked once and never copied unless they need converting.

use super::{GrayImage, GrayView, Orientation, convert, orientation::Flips};
use crate::{Error, Rect, Result, Size, pool::Pool};
use ndarray::ArrayView2;

/// The layout of one pixel, as bytes in memory order. Alpha is ignored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PixelFormat {
    /// One byte of brightness. The Y plane of NV12, NV21 and I420 is this.
    Gray,
    /// Red, green, blue.
    Rgb,
    /// Blue, green, red, as in OpenCV.
    Bgr,
    /// Red, green, blue, alpha, as in Unity's `Color32`.
    Rgba,
    /// Blue, green, red, alpha.
    Bgra,
}

impl PixelFormat {
    /// The size of one pixel.
    pub const fn bytes_per_pixel(self) -> usize {
        match self {
            Self::Gray => 1,
            Self::Rgb | Self::Bgr => 3,
            Self::Rgba | Self::Bgra => 4,
        }
    }
}

/// A borrowed picture in any supported format and orientation.
#[derive(Clone, Copy, Debug)]
pub struct Frame<'a> {
    data: &'a [u8],
    size: Size,
    stride: usize,
    format: PixelFormat,
    orientation: Orientation,
}

impl<'a> Frame<'a> {
    /// The most columns, and the most rows, that a frame may have.
    pub const MAX_SIDE: u32 = 1 << 17;
    /// The most pixels that a frame may have.
    pub const MAX_PIXELS: u64 = 1 << 30;

    /// A frame whose rows start `stride` bytes apart. The last row needs no padding.
    pub fn new(data: &'a [u8], width: u32, height: u32, stride: usize, format: PixelFormat) -> Result<Self> {
        let size = Size::new(width, height);
        check_size(size)?;
        let row = width as usize * format.bytes_per_pixel();
        if stride < row {
            return Err(Error::argument(format_args!(
                "the stride of {stride} bytes is less than a row of {width} {format:?} pixels, which takes {row}"
            )));
        }
        let needed = stride as u128 * u128::from(height - 1) + row as u128;
        if (data.len() as u128) < needed {
            return Err(Error::argument(format_args!(
                "the buffer's length is {} bytes, but a {size} {format:?} frame with a stride of {stride} needs {needed}",
                data.len()
            )));
        }
        Ok(Self { data: &data[..needed as usize], size, stride, format, orientation: Orientation::default() })
    }

    /// A gray frame without padding between its rows.
    pub fn gray(data: &'a [u8], width: u32, height: u32) -> Result<Self> {
        Self::new(data, width, height, width as usize, PixelFormat::Gray)
    }

    /// A gray frame from an array of rows in standard layout.
    pub fn from_array(array: ArrayView2<'a, u8>) -> Result<Self> {
        let data = array.to_slice().ok_or_else(|| {
            Error::argument("the array's rows are not contiguous: call as_standard_layout first")
        })?;
        let side = |len| u32::try_from(len).unwrap_or(u32::MAX);
        Self::gray(data, side(array.ncols()), side(array.nrows()))
    }

    /// The same buffer, declared to lie in the given orientation.
    #[must_use]
    pub fn oriented(self, orientation: Orientation) -> Self {
        Self { orientation, ..self }
    }

    /// The buffer's own columns and rows.
    pub fn size(&self) -> Size {
        self.size
    }

    /// How the buffer lies.
    pub fn orientation(&self) -> Orientation {
        self.orientation
    }

    /// The part of the frame inside `region`, given in the buffer's columns and rows; `None` if there is none.
    pub fn crop(&self, region: Rect) -> Option<Self> {
        let region = region.intersection(self.size.into())?;
        let start = region.y as usize * self.stride + region.x as usize * self.format.bytes_per_pixel();
        Some(Self { data: &self.data[start..], size: region.size(), ..*self })
    }

    /// The upright gray picture that detection and training see.
    pub fn to_gray(&self) -> Result<GrayImage> {
        let mut image = GrayImage::EMPTY;
        self.write_gray(&mut image, &Pool::default())?;
        Ok(image)
    }

    /// [`Self::to_gray`] into memory that is already there.
    pub(crate) fn write_gray(&self, image: &mut GrayImage, pool: &Pool) -> Result<()> {
        image.reshape(self.orientation.upright_size(self.size))?;
        convert::to_upright_gray(self, image, pool)
    }

    /// The buffer itself, if it is upright gray already.
    pub(crate) fn as_gray(&self) -> Option<GrayView<'a>> {
        (self.format == PixelFormat::Gray && self.orientation.flips() == Flips::default())
            .then(|| GrayView::new(self.data, self.size, self.stride))
    }

    pub(super) fn format(&self) -> PixelFormat {
        self.format
    }

    #[inline(always)]
    pub(super) fn row(&self, y: usize) -> &'a [u8] {
        &self.data[y * self.stride..][..self.size.width as usize * self.format.bytes_per_pixel()]
    }
}

impl<'a> From<GrayView<'a>> for Frame<'a> {
    fn from(GrayView { pixels: data, size, stride }: GrayView<'a>) -> Self {
        Self { data, size, stride, format: PixelFormat::Gray, orientation: Orientation::default() }
    }
}

pub(super) fn check_size(size: Size) -> Result<()> {
    if size.area() == 0 {
        return Err(Error::argument(format_args!("the frame is empty: its size is {size}")));
    }
    if size.width.max(size.height) > Frame::MAX_SIDE || size.area() > Frame::MAX_PIXELS {
        return Err(Error::argument(format_args!(
            "a frame of {size} is past the limit of {} pixels a side and {} in all",
            Frame::MAX_SIDE,
            Frame::MAX_PIXELS
        )));
    }
    Ok(())
}
