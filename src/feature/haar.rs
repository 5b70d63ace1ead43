//! Haar features. The order and width of each operation here are OpenCV's, as the boxes depend on them.

use crate::{Rect, Size, image::Window};

/// One rectangle of a Haar feature. Its top-left corner, or its top corner when tilted, is at `x`, `y`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct WeightedRect {
    pub rect: Rect,
    pub weight: f32,
}

/// A weighted sum of up to three rectangles, all upright or all turned by 45°.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Haar {
    /// Unused places hold the default: an empty rectangle of weight 0.
    pub rects: [WeightedRect; 3],
    pub tilted: bool,
}

impl Haar {
    /// The feature's value on a window with the given [`inverse_norm`].
    #[inline(always)]
    pub fn value(&self, window: &Window, inverse_norm: f32) -> f32 {
        self.values(window, 1)(0, inverse_norm)
    }

    /// [`Self::value`] for any window that is less than `span` entries after `first`, given that offset.
    #[inline(always)]
    pub fn values(&self, first: &Window, span: usize) -> impl Fn(usize, f32) -> f32 {
        let [a, b, c] = self.rects;
        let two = (first.corners(a.rect, self.tilted, span), first.corners(b.rect, self.tilted, span));
        let third = if c.weight == 0.0 { None } else { Some(first.corners(c.rect, self.tilted, span)) };
        #[inline(always)]
        move |offset, inverse_norm| {
            let term = |weight: f32, sum: u32| weight * sum as i32 as f32;
            let mut value = term(a.weight, two.0.sum(offset)) + term(b.weight, two.1.sum(offset));
            if let Some(third) = third {
                value += term(c.weight, third.sum(offset));
            }
            value * inverse_norm
        }
    }
}

/// The part of a window that its contrast is measured on.
pub fn inner_rect(size: Size) -> Rect {
    Rect::new(1, 1, size.width - 2, size.height - 2)
}

/// One over the area times the standard deviation of the window's [`inner_rect`]; `None` if that is flat.
#[inline]
pub fn inverse_norm(window: &Window, size: Size) -> Option<f32> {
    let inner = inner_rect(size);
    let (sum, squares) = (f64::from(window.sum(inner)), f64::from(window.of_squares().sum(inner)));
    let spread = f64::from(inner.width * inner.height) * squares - sum * sum;
    (spread > 0.0).then(|| (1.0 / spread.sqrt()) as f32)
}

/// Whether a window with that [`inverse_norm`] has a standard deviation above `min_contrast`.
#[inline]
pub fn has_contrast(inverse_norm: f32, size: Size, min_contrast: f32) -> bool {
    let inner = inner_rect(size);
    f64::from(inner.width * inner.height) * f64::from(inverse_norm) < 1.0 / f64::from(min_contrast)
}
