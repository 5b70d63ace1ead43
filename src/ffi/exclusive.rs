//! What happens when calls on one handle overlap.

use super::status::Failure;
use std::sync::{TryLockError, TryLockResult};

/// Refuses a second caller rather than block: waiting could stall a frame loop, or a forked child for ever.
pub(super) fn claim<Guard>(attempt: TryLockResult<Guard>) -> Result<Guard, Failure> {
    match attempt {
        Ok(state) => Ok(state),
        // The panic was reported to the call that met it, and safe code leaves nothing unsound behind.
        Err(TryLockError::Poisoned(state)) => Ok(state.into_inner()),
        Err(TryLockError::WouldBlock) => Err(Failure::Busy),
    }
}
