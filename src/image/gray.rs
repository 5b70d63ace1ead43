//! Upright 8-bit gray pictures, owned and borrowed.

use super::{Frame, Resizer};
use crate::{Rect, Result, Size, memory};

/// An upright gray picture that owns its pixels, row after row without padding.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GrayImage {
    pixels: Vec<u8>,
    size: Size,
}

impl GrayImage {
    /// Memory to write a picture into. Users never see one without pixels.
    pub(crate) const EMPTY: Self = Self { pixels: Vec::new(), size: Size::new(0, 0) };

    /// A black picture.
    pub(crate) fn new(size: Size) -> Result<Self> {
        let mut image = Self::EMPTY;
        image.reshape(size)?;
        Ok(image)
    }

    /// Changes the size, keeping the memory. The contents are then unspecified.
    pub(crate) fn reshape(&mut self, size: Size) -> Result<()> {
        memory::resize(&mut self.pixels, size.area() as usize, 0)?;
        self.size = size;
        Ok(())
    }

    /// Its width and height.
    pub fn size(&self) -> Size {
        self.size
    }

    /// Its pixels.
    pub fn pixels(&self) -> &[u8] {
        &self.pixels
    }

    pub(crate) fn pixels_mut(&mut self) -> &mut [u8] {
        &mut self.pixels
    }

    /// The picture as input for detection or training.
    pub fn frame(&self) -> Frame<'_> {
        self.view().into()
    }

    /// A copy at another size, by the bilinear interpolation that detection uses.
    pub fn resized(&self, size: Size) -> Result<GrayImage> {
        super::frame::check_size(size)?;
        self.view().resized(size, size.into())
    }

    pub(crate) fn view(&self) -> GrayView<'_> {
        GrayView::new(&self.pixels, self.size, self.size.width as usize)
    }

    /// Spreads the histogram over 0 to 255, exactly as OpenCV's `equalizeHist` does.
    pub(crate) fn equalize(&mut self) {
        // Four tables, so that equal neighbours do not wait for each other's increments.
        let mut tables = [[0u32; 256]; 4];
        for pixels in self.pixels.chunks(4) {
            for (table, &pixel) in tables.iter_mut().zip(pixels) {
                table[usize::from(pixel)] += 1;
            }
        }
        let counts: [u32; 256] = std::array::from_fn(|value| tables.iter().map(|table| table[value]).sum());
        let Some(darkest) = counts.iter().position(|&count| count > 0) else { return };
        let brighter = self.pixels.len() as u32 - counts[darkest];
        if brighter == 0 {
            return;
        }
        let (mut lookup, mut below) = ([0u8; 256], 0);
        for value in darkest + 1..256 {
            below += counts[value];
            lookup[value] = (below as f32 * (255.0 / brighter as f32)).round_ties_even() as u8;
        }
        self.pixels.iter_mut().for_each(|pixel| *pixel = lookup[usize::from(*pixel)]);
    }
}

/// A borrowed upright gray picture.
#[derive(Clone, Copy, Debug)]
pub struct GrayView<'a> {
    pub(super) pixels: &'a [u8],
    pub(super) size: Size,
    pub(super) stride: usize,
}

impl<'a> GrayView<'a> {
    /// `pixels` must hold every row.
    pub fn new(pixels: &'a [u8], size: Size, stride: usize) -> Self {
        Self { pixels, size, stride }
    }

    pub fn size(&self) -> Size {
        self.size
    }

    #[inline(always)]
    pub fn row(&self, y: u32) -> &'a [u8] {
        &self.pixels[y as usize * self.stride..][..self.size.width as usize]
    }

    /// `part` must lie inside the picture.
    pub fn crop(&self, part: Rect) -> Self {
        Self::new(&self.pixels[part.y as usize * self.stride + part.x as usize..], part.size(), self.stride)
    }

    /// One part of the picture as it would be at the size `whole`.
    pub fn resized(&self, whole: Size, part: Rect) -> Result<GrayImage> {
        let mut image = GrayImage::new(part.size())?;
        let mut resizer = Resizer::default();
        crate::simd::dispatch!(across lanes, fearless_simd::Level::new(), simd => {
            let mut rows = resizer.start(simd, *self, whole, part)?;
            for out in image.pixels.chunks_exact_mut(part.width as usize) {
                out.iter_mut().zip(rows.next(simd)).for_each(|(out, &pixel)| *out = pixel as u8);
            }
            Result::<()>::Ok(())
        })?;
        Ok(image)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equalising_spreads_the_values_and_leaves_a_flat_picture_alone() {
        let equalized = |pixels: &[u8]| {
            let mut image = Frame::gray(pixels, pixels.len() as u32, 1).unwrap().to_gray().unwrap();
            image.equalize();
            image.pixels
        };
        assert_eq!(equalized(&[50, 50, 51, 60, 60, 61]), [0, 0, 64, 191, 191, 255]);
        assert_eq!(equalized(&[9; 5]), [9; 5]);
    }
}
