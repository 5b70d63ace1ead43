//! Stopping a step from another thread.

use crate::{Error, ErrorKind, Result};
use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

/// Interrupts a [`Trainer`](crate::Trainer) from any thread.
#[derive(Clone, Debug)]
pub struct Canceller(Arc<AtomicBool>);

impl Canceller {
    /// Makes the running step, or else the next, fail with [`ErrorKind::Cancelled`]. The trainer keeps its
    /// finished stages, and stepping it again leads to the model that it would have made anyway.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub(super) fn new() -> Self {
        Self(Arc::default())
    }

    pub(super) fn check(&self) -> Result<()> {
        match self.0.load(Ordering::Relaxed) {
            true => Err(Error::new(ErrorKind::Cancelled, "training was cancelled")),
            false => Ok(()),
        }
    }

    pub(super) fn clear(&self) {
        self.0.store(false, Ordering::Relaxed);
    }
}
