//! OpenCV's cascade files, in the new format (opencv_traincascade) and the old (opencv_haartraining).

mod cursor;
mod feature;
mod new_format;
mod old_format;
mod read;
mod write;

pub use read::read;
pub use write::write;
