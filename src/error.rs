//! The library's one error type.

use std::{collections::TryReserveError, fmt::Display, io, ops::RangeInclusive, path::Path};

/// The result of a call that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, for programs that react to it. The message is for people.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An argument or option is out of range, or past a documented limit.
    InvalidArgument,
    /// A model or checkpoint is damaged, or is not one.
    InvalidModel,
    /// The input is valid, but asks for something that the library does not do.
    Unsupported,
    /// A file could not be read or written.
    Io,
    /// Memory or threads ran out. The object that was called stays usable.
    OutOfMemory,
    /// The call was cancelled from another thread.
    Cancelled,
    /// The training data cannot give a model.
    Training,
}

/// A failure, with a message that names its cause.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", self.message())]
pub struct Error(
    /// One pointer, so that results travel in registers. `None` is out of memory, which must not allocate.
    Option<Box<Details>>,
);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    message: String,
}

impl Error {
    /// The class of the failure.
    pub fn kind(&self) -> ErrorKind {
        self.0.as_ref().map_or(ErrorKind::OutOfMemory, |details| details.kind)
    }

    fn message(&self) -> &str {
        self.0.as_ref().map_or("out of memory", |details| &details.message)
    }

    pub(crate) fn new(kind: ErrorKind, message: impl Display) -> Self {
        Self::written(kind, &message)
    }

    /// One copy, which also tells the compiler that the code on the way here need not be fast.
    #[cold]
    #[inline(never)]
    fn written(kind: ErrorKind, message: &dyn Display) -> Self {
        Self(Some(Box::new(Details { kind, message: message.to_string() })))
    }

    pub(crate) fn argument(message: impl Display) -> Self {
        Self::new(ErrorKind::InvalidArgument, message)
    }

    pub(crate) fn model(message: impl Display) -> Self {
        Self::new(ErrorKind::InvalidModel, message)
    }

    pub(crate) fn io(action: &str, path: &Path, cause: &io::Error) -> Self {
        let kind =
            if cause.kind() == io::ErrorKind::OutOfMemory { ErrorKind::OutOfMemory } else { ErrorKind::Io };
        Self::new(kind, format_args!("cannot {action} {}: {cause}", path.display()))
    }

    /// Puts the place of the failure, such as a file's name, before the message.
    #[cold]
    pub(crate) fn context(self, place: impl Display) -> Self {
        if self.kind() == ErrorKind::OutOfMemory {
            // A longer message would need memory.
            return self;
        }
        Self::new(self.kind(), format_args!("{place}: {self}"))
    }
}

impl From<TryReserveError> for Error {
    fn from(_: TryReserveError) -> Self {
        Self(None)
    }
}

/// Refuses an option that is out of range, by name.
pub(crate) fn within<T: PartialOrd + Display>(name: &str, value: T, range: RangeInclusive<T>) -> Result<()> {
    if range.contains(&value) {
        return Ok(());
    }
    let (least, most) = range.into_inner();
    Err(Error::argument(format_args!("{name} must be from {least} to {most}, not {value}")))
}
