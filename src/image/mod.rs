//! Pixels: borrowed frames, their conversion to upright gray, resizing and integral images.

mod area;
mod convert;
mod frame;
mod gray;
mod integral;
mod orientation;
mod resize;
mod window;

pub use frame::{Frame, PixelFormat};
pub use gray::{GrayImage, GrayView};
pub use integral::{Integral, Planes};
pub use orientation::Orientation;
pub use resize::Resizer;
pub use window::{Corners, Window};
