//! The confidence of a detection.

/// What one candidate adds to its detection's score, given by how much its last stage's sum passed.
/// The square ranks a few sure windows, as a small object has, above the many doubtful ones of a texture.
pub fn contribution(margin: f64) -> f64 {
    (1.0 + margin) * (1.0 + margin)
}
