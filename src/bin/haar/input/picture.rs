//! Decoding picture files, upright as a viewer shows them.

use anyhow::{Context, Result, bail, ensure};
use haarboost::{Frame, PixelFormat, Rect, Size};
use image::{
    ColorType, DynamicImage, GrayImage, ImageDecoder, ImageFormat, ImageReader, Limits, RgbImage,
    buffer::ConvertBuffer, metadata::Orientation,
};
use std::{
    fs::File,
    io::{BufRead, BufReader, Cursor, Read, Seek},
    path::Path,
};
use zune_jpeg::{
    JpegDecoder, JpegScale,
    zune_core::{
        bytestream::{ZByteReaderTrait, ZCursor},
        colorspace::ColorSpace,
        options::DecoderOptions,
    },
};

pub const FORMATS: &str = "JPEG, PNG, BMP, GIF, PNM, TIFF or WebP";
pub const EXTENSIONS: &[&str] =
    &["jpg", "jpeg", "jpe", "jfif", "png", "bmp", "gif", "pbm", "pgm", "ppm", "pnm", "tif", "tiff", "webp"];
const MAX_PIXELS: u64 = 1 << 28;
const PIPE_LIMIT_MB: u64 = 1024;

trait Stream: BufRead + Seek {}
impl<T: BufRead + Seek> Stream for T {}
type Reader = ImageReader<Box<dyn Stream>>;

/// An upright gray picture.
pub struct Picture(pub GrayImage);

impl Picture {
    /// Decodes a file of any supported format, whatever its name says. Alpha is ignored, as in OpenCV.
    pub fn open(path: &Path) -> Result<Self> {
        Self::open_reduced(path, u64::MAX)
    }

    /// [`Self::open`], but smaller where that is faster, as long as `enough` pixels remain.
    pub fn open_reduced(path: &Path, enough: u64) -> Result<Self> {
        let reader = open(path)?;
        let image = match reader.format() {
            Some(ImageFormat::Jpeg) => decode_jpeg(reader, enough)?,
            _ => decode(reader)?,
        };
        let (width, height) = (image.width(), image.height());
        let (format, samples) = match image.color() {
            color if !color.has_color() => return Ok(Self(image.into_luma8())),
            ColorType::Rgba8 => (PixelFormat::Rgba, image.into_bytes()),
            _ => (PixelFormat::Rgb, image.into_rgb8().into_raw()),
        };
        // The library's conversion has OpenCV's weights; the decoder's does not.
        let stride = width as usize * format.bytes_per_pixel();
        let gray = Frame::new(&samples, width, height, stride, format)?.to_gray()?;
        drop(samples);
        Self::copy(&gray)
    }

    fn copy(gray: &haarboost::GrayImage) -> Result<Self> {
        let mut pixels = zeros(gray.pixels().len())?;
        pixels.copy_from_slice(gray.pixels());
        Ok(Self(gray_image(gray.size(), pixels)))
    }

    pub fn size(&self) -> Size {
        Size::new(self.0.width(), self.0.height())
    }

    pub fn frame(&self) -> Frame<'_> {
        Frame::gray(&self.0, self.0.width(), self.0.height()).expect("the size was checked")
    }

    /// Paints over the part inside `rect` with plain gray.
    pub fn blank(&mut self, rect: Rect) {
        let gray = GrayImage::from_pixel(rect.width, rect.height, [128].into());
        image::imageops::replace(&mut self.0, &gray, rect.x.into(), rect.y.into());
    }

    /// The part inside `rect` at another size, without aliasing.
    pub fn resampled(&self, rect: Rect, size: Size) -> Result<Self> {
        let part = self.frame().crop(rect).context("the box lies outside the picture")?;
        Self::copy(&part.resampled(size)?)
    }
}

/// The size of a picture file as it is stored, which may be on its side, from its header alone.
pub fn size(path: &Path) -> Result<Size> {
    let reader = open(path)?;
    if reader.format() == Some(ImageFormat::Jpeg) {
        return Ok(jpeg_header(reader.into_inner())?.1);
    }
    let (width, height) = reader.into_dimensions()?;
    checked(Size::new(width, height))
}

/// A picture file in colour, for drawing on.
pub fn open_in_colour(path: &Path) -> Result<RgbImage> {
    Ok(match decode(open(path)?)? {
        // The decoder's own conversion goes through floating point, and takes longer than decoding.
        DynamicImage::ImageLuma8(gray) => gray.convert(),
        image => image.into_rgb8(),
    })
}

fn open(path: &Path) -> Result<Reader> {
    let stream: Box<dyn Stream> = match path.metadata()?.is_file() {
        true => Box::new(BufReader::new(File::open(path)?)),
        false => Box::new(Cursor::new(super::read(path, PIPE_LIMIT_MB)?)),
    };
    let mut reader = ImageReader::new(stream).with_guessed_format()?;
    if !reader.format().is_some_and(|format| format.reading_enabled()) {
        bail!(if path.metadata()?.len() == 0 {
            "the file is empty".into()
        } else {
            format!("not a {FORMATS} picture")
        });
    }
    let mut limits = Limits::default();
    limits.max_alloc = Some(8 * MAX_PIXELS);
    reader.limits(limits);
    Ok(reader)
}

fn checked(size: Size) -> Result<Size> {
    ensure!(size.area() > 0, "the picture is empty: its size is {size}");
    ensure!(
        size.area() <= MAX_PIXELS && size.width.max(size.height) <= Frame::MAX_SIDE,
        "a picture of {size} is past the limit of {} pixels a side and {MAX_PIXELS} in all",
        Frame::MAX_SIDE
    );
    Ok(size)
}

fn decode(reader: Reader) -> Result<DynamicImage> {
    let mut decoder = reader.into_decoder()?;
    let (width, height) = decoder.dimensions();
    checked(Size::new(width, height))?;
    // The decoder's own allocation would abort if it failed, so try one like it first.
    Vec::<u8>::new().try_reserve_exact(usize::try_from(decoder.total_bytes())?).context("out of memory")?;
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let mut image = DynamicImage::from_decoder(decoder)?;
    image.apply_orientation(orientation);
    // An opaque alpha would count as the brightest sample.
    let mut image = match image {
        DynamicImage::ImageLumaA16(_) => image.into_luma16().into(),
        DynamicImage::ImageRgba16(_) => image.into_rgb16().into(),
        _ => image,
    };
    match &mut image {
        DynamicImage::ImageLuma16(samples) => fill_range(samples),
        DynamicImage::ImageRgb16(samples) => fill_range(samples),
        _ => {}
    }
    Ok(image)
}

/// Cameras save 8, 10, 12 or 14 bits in 16-bit files, whose top bytes are then too dark to hold any object.
fn fill_range(samples: &mut [u16]) {
    let brightest = samples.iter().copied().max().unwrap_or(0);
    if let Some(white) =
        [8, 10, 12, 14].map(|bits| (1 << bits) - 1).into_iter().find(|&white| brightest <= white)
    {
        let factor = f32::from(u16::MAX) / f32::from(white);
        samples.iter_mut().for_each(|sample| *sample = (f32::from(*sample) * factor) as u16);
    }
}

fn jpeg_header<T: ZByteReaderTrait>(stream: T) -> Result<(JpegDecoder<T>, Size)> {
    let options = DecoderOptions::default()
        .jpeg_set_out_colorspace(ColorSpace::Luma)
        .set_max_width(usize::MAX)
        .set_max_height(usize::MAX);
    let mut decoder = JpegDecoder::new_with_options(stream, options);
    decoder.decode_headers().context("damaged or unsupported JPEG")?;
    let (width, height) = decoder.dimensions().unwrap_or_default();
    Ok((decoder, checked(Size::new(width as u32, height as u32))?))
}

/// Nearly every JPEG stores its brightness apart from its colour, which then need not be decoded.
fn decode_jpeg(reader: Reader, enough: u64) -> Result<DynamicImage> {
    // The decoder takes a few bytes at a time, which is faster from memory.
    let mut bytes = Vec::new();
    reader.into_inner().read_to_end(&mut bytes)?;
    let (mut decoder, size) = jpeg_header(ZCursor::new(bytes.as_slice()))?;
    if !matches!(decoder.input_colorspace(), Some(ColorSpace::Luma | ColorSpace::YCbCr)) {
        return decode(ImageReader::with_format(Box::new(Cursor::new(bytes)), ImageFormat::Jpeg));
    }
    let mut scales = [(JpegScale::Eighth, 64), (JpegScale::Quarter, 16), (JpegScale::Half, 4)].into_iter();
    if let Some((scale, _)) = scales.find(|&(_, fewer)| size.area() / fewer >= enough) {
        decoder.set_options(decoder.options().jpeg_set_scale(scale));
    }
    let (width, height) = decoder.output_dimensions().unwrap_or_default();
    let size = Size::new(width as u32, height as u32);
    let mut pixels = zeros(size.area() as usize)?;
    // Otherwise the missing part of a cut-off file would pass for gray. Strict mode refuses sound photos too.
    decoder.set_incremental_mode(true);
    decoder.decode_into(&mut pixels).context("damaged or cut-off JPEG")?;
    let mut image = DynamicImage::from(gray_image(size, pixels));
    if let Some(orientation) = decoder.exif().and_then(|exif| Orientation::from_exif_chunk(exif)) {
        image.apply_orientation(orientation);
    }
    Ok(image)
}

fn zeros(len: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(len).context("out of memory")?;
    bytes.resize(len, 0);
    Ok(bytes)
}

fn gray_image(size: Size, pixels: Vec<u8>) -> GrayImage {
    GrayImage::from_raw(size.width, size.height, pixels).expect("one byte for each pixel")
}
