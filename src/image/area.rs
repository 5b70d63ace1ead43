//! Shrinking by averaging, for samples and thumbnails. Detection's bilinear resize would alias them.

use super::{Frame, GrayImage, GrayView, frame::check_size};
use crate::{Result, Size, memory};

impl Frame<'_> {
    /// The upright gray picture at another size, as opencv_createsamples makes it: each pixel is the mean
    /// of the area that it covers, or is interpolated if either side grows.
    pub fn resampled(&self, size: Size) -> Result<GrayImage> {
        check_size(size)?;
        let resample = |view: GrayView| {
            if size.fits_in(view.size()) { shrink(view, size) } else { view.resized(size, size.into()) }
        };
        self.as_gray().map_or_else(|| resample(self.to_gray()?.view()), resample)
    }
}

fn shrink(source: GrayView, size: Size) -> Result<GrayImage> {
    let whole = source.size();
    let columns = memory::collect((0..size.width).map(|x| covered(x, size.width, whole.width)))?;
    let mut sums = memory::filled(0u32, whole.width as usize)?;
    let mut image = GrayImage::new(size)?;
    let scale = 1.0 / whole.area() as f64;
    for (y, out) in image.pixels_mut().chunks_exact_mut(size.width as usize).enumerate() {
        sums.fill(0);
        for (row, weight) in covered(y as u32, size.height, whole.height) {
            sums.iter_mut().zip(source.row(row)).for_each(|(sum, &pixel)| *sum += weight * u32::from(pixel));
        }
        for (out, columns) in out.iter_mut().zip(&columns) {
            let weighted = |(x, weight): (u32, u32)| u64::from(sums[x as usize]) * u64::from(weight);
            *out = (columns.clone().map(weighted).sum::<u64>() as f64 * scale + 0.5) as u8;
        }
    }
    Ok(image)
}

/// The source pixels under target pixel `index`, with weights that add up to `source`.
fn covered(index: u32, target: u32, source: u32) -> impl Iterator<Item = (u32, u32)> + Clone {
    let [index, target, source] = [index, target, source].map(u64::from);
    let (start, end) = (index * source, (index + 1) * source);
    (start / target..end.div_ceil(target))
        .map(move |at| (at as u32, (end.min((at + 1) * target) - start.max(at * target)) as u32))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pixel_is_the_mean_of_what_it_covers() {
        let frame = Frame::gray(&[0, 90, 30, 60, 150, 90], 3, 2).unwrap();
        let resampled = |width, height| frame.resampled(Size::new(width, height)).unwrap();
        assert_eq!(resampled(2, 1).pixels(), [60, 80]);
        assert_eq!(resampled(3, 2), frame.to_gray().unwrap());
        assert_eq!(resampled(5, 1), frame.to_gray().unwrap().resized(Size::new(5, 1)).unwrap());
    }
}
