//! The pictures that a model is trained from.

use crate::{Error, Frame, GrayImage, Rect, Result, Size, image::GrayView, memory};
use serde::{Deserialize, Serialize};
use std::{hash::Hasher, ops::RangeInclusive, sync::Arc};
use twox_hash::XxHash64;

const WINDOW_SIDES: RangeInclusive<u32> = 6..=256;
/// Objects in windows of up to this many pixels are kept at twice the window's size, so that turning and
/// shifting them does not blur them. Larger windows have detail to spare.
const FINE_WINDOW_PIXELS: u64 = 1600;
/// An object is cut with its side over this of its surroundings on each side.
const CONTEXT: u32 = 6;

/// Examples of an object, and pictures without it. It copies what it is given, as upright gray pixels.
///
/// A clone shares those pixels. A call that fails adds nothing.
#[derive(Clone, Debug)]
pub struct Dataset {
    window: Size,
    pub(super) positives: Vec<Arc<Example>>,
    pub(super) negatives: Vec<Arc<Example>>,
    pub(super) backgrounds: Vec<Arc<Background>>,
    pub(super) fingerprint: Fingerprint,
    bytes: usize,
}

/// One crop, of the object or of something else.
#[derive(Debug)]
pub(super) struct Example {
    /// As the detector would see it.
    pub plain: GrayImage,
    /// More pixels to vary it from, if there are more, and its left, top, width and height among them.
    detail: Option<(GrayImage, [f32; 4])>,
}

#[derive(Debug)]
pub(super) struct Background {
    pub image: GrayImage,
    /// The objects in it, if it is a scene.
    pub objects: Vec<Rect>,
}

/// Tells one dataset from another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Fingerprint {
    pub positives: Digest,
    pub negatives: Digest,
    pub backgrounds: Digest,
}

/// A count of pictures, and a checksum of them in their order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Digest {
    pub count: u64,
    xxh64: u64,
}

impl Dataset {
    /// An empty dataset for a model whose window, and smallest object, has this size: 6 to 256 pixels a side.
    pub fn new(window: Size) -> Result<Self> {
        if !WINDOW_SIDES.contains(&window.width) || !WINDOW_SIDES.contains(&window.height) {
            let (least, most) = WINDOW_SIDES.into_inner();
            return Err(Error::argument(format_args!(
                "a training window must have {least} to {most} pixels a side, not {window}"
            )));
        }
        let (positives, negatives, backgrounds) = Default::default();
        Ok(Self { window, positives, negatives, backgrounds, fingerprint: Fingerprint::default(), bytes: 0 })
    }

    /// Adds a crop that the object fills. It may have any size, and is stretched to the window.
    pub fn add_positive(&mut self, crop: &Frame) -> Result<()> {
        self.add_objects(crop, &[crop.size().into()])
    }

    /// Adds a crop that is not the object. It may have any size, and is stretched to the window.
    pub fn add_negative(&mut self, crop: &Frame) -> Result<()> {
        let image = crop.to_gray()?;
        let example = Arc::new(Example::cut(image.view(), image.size().into(), self.window)?);
        memory::push(&mut self.negatives, example.clone())?;
        self.bytes += self.fingerprint.negatives.add(example.images(), &[]);
        Ok(())
    }

    /// Adds a picture without the object, no smaller than the window. Any part of it may become a negative.
    pub fn add_background(&mut self, picture: &Frame) -> Result<()> {
        self.add_scene(picture, &[])
    }

    /// Adds a picture in which `objects` marks every object, in the buffer's columns and rows. Each is cut out
    /// with its surroundings, and the rest is background. A box that overhangs the picture is clipped.
    pub fn add_scene(&mut self, scene: &Frame, objects: &[Rect]) -> Result<()> {
        let background = Background { objects: upright(scene, objects)?, image: scene.to_gray()? };
        let size = background.image.size();
        if self.window.fits_in(size) {
            self.backgrounds.try_reserve(1)?;
        } else if objects.is_empty() {
            let window = self.window;
            return Err(Error::argument(format_args!(
                "a background of {size} is smaller than the {window} window"
            )));
        }
        self.cut(background.image.view(), &background.objects)?;
        if self.window.fits_in(size) {
            self.bytes += self.fingerprint.backgrounds.add([&background.image], &background.objects);
            self.backgrounds.push(Arc::new(background));
        }
        Ok(())
    }

    /// Like [`Self::add_scene`], but drops the rest of the picture: for when not every object is marked.
    pub fn add_objects(&mut self, scene: &Frame, objects: &[Rect]) -> Result<()> {
        self.cut(scene.to_gray()?.view(), &upright(scene, objects)?)
    }

    /// The size that samples are brought to.
    pub fn window(&self) -> Size {
        self.window
    }

    /// How many objects it has.
    pub fn positives(&self) -> usize {
        self.positives.len()
    }

    /// How many negative crops it has.
    pub fn negatives(&self) -> usize {
        self.negatives.len()
    }

    /// How many backgrounds and scenes it has.
    pub fn backgrounds(&self) -> usize {
        self.backgrounds.len()
    }

    /// The memory that its pixels take.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub(super) fn try_clone(&self) -> Result<Self> {
        Ok(Self {
            positives: memory::collect(self.positives.iter().cloned())?,
            negatives: memory::collect(self.negatives.iter().cloned())?,
            backgrounds: memory::collect(self.backgrounds.iter().cloned())?,
            ..*self
        })
    }

    fn cut(&mut self, scene: GrayView, objects: &[Rect]) -> Result<()> {
        let cuts = memory::try_collect(objects.iter().map(|&rect| Example::cut(scene, rect, self.window)))?;
        self.positives.try_reserve(cuts.len())?;
        for positive in cuts {
            self.bytes += self.fingerprint.positives.add(positive.images(), &[]);
            self.positives.push(Arc::new(positive));
        }
        Ok(())
    }
}

/// Where boxes of a buffer lie in its upright picture.
fn upright(frame: &Frame, objects: &[Rect]) -> Result<Vec<Rect>> {
    let size = frame.size();
    memory::try_collect(objects.iter().map(|&rect| match rect.intersection(size.into()) {
        Some(inside) => Ok(frame.orientation().to_upright(inside, size)),
        None => Err(Error::argument(format_args!(
            "the box of {} at {}, {} covers no pixel of the {size} picture",
            rect.size(),
            rect.x,
            rect.y
        ))),
    }))
}

impl Example {
    fn cut(scene: GrayView, object: Rect, window: Size) -> Result<Self> {
        let plain = scene.crop(object).resized(window, window.into())?;
        let fineness = if window.area() <= FINE_WINDOW_PIXELS { 2 } else { 1 };
        let axis = |start: u32, length: u32, end: u32, window: u32| {
            let context = length.div_ceil(CONTEXT);
            let from = start.saturating_sub(context);
            let around = (start + length + context).min(end) - from;
            let kept = (around * length.min(fineness * window)).div_ceil(length);
            let scale = kept as f32 / around as f32;
            (from, around, kept, (start - from) as f32 * scale, length as f32 * scale)
        };
        let (x, width, columns, left, across) =
            axis(object.x, object.width, scene.size().width, window.width);
        let (y, height, rows, top, down) = axis(object.y, object.height, scene.size().height, window.height);
        let (around, size) = (Rect::new(x, y, width, height), Size::new(columns, rows));
        if around == object && size == window {
            return Ok(Self { plain, detail: None });
        }
        let detail = scene.crop(around).resized(size, size.into())?;
        Ok(Self { plain, detail: Some((detail, [left, top, across, down])) })
    }

    fn images(&self) -> impl Iterator<Item = &GrayImage> {
        self.detail.iter().map(|(image, _)| image).chain([&self.plain])
    }

    /// The finest pixels that it has, and the object's left, top, width and height among them.
    pub fn source(&self) -> (&GrayImage, [f32; 4]) {
        let Size { width, height } = self.plain.size();
        match &self.detail {
            Some((image, object)) => (image, *object),
            None => (&self.plain, [0.0, 0.0, width as f32, height as f32]),
        }
    }
}

impl Digest {
    /// Counts one more item, and returns the bytes of its pixels.
    fn add<'a>(&mut self, images: impl IntoIterator<Item = &'a GrayImage>, objects: &[Rect]) -> usize {
        let (mut hasher, mut bytes) = (XxHash64::with_seed(self.xxh64), 0);
        for image in images {
            hasher.write(&image.size().width.to_le_bytes());
            hasher.write(image.pixels());
            bytes += image.pixels().len();
        }
        for &Rect { x, y, width, height } in objects {
            hasher.write([x, y, width, height].map(u32::to_le_bytes).as_flattened());
        }
        *self = Self { count: self.count + 1, xxh64: hasher.finish() };
        bytes
    }
}
