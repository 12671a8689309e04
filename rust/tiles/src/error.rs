use std::fmt::Display;
use std::io;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    Temporary,
    /// The server turned the request down, which is also how some say that they have no such zoom.
    Refused,
    /// An archive was replaced while it was being read.
    Changed,
    TooLarge,
    Permanent,
}

/// Its text holds no part of a URL but the host, so it is safe to log.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct TileError {
    pub(crate) cause: Cause,
    message: String,
}

impl TileError {
    /// Whether asking again later may succeed.
    pub fn is_temporary(&self) -> bool {
        !matches!(self.cause, Cause::TooLarge | Cause::Permanent)
    }

    pub(crate) fn new(cause: Cause, message: impl Display) -> Self {
        Self { cause, message: message.to_string() }
    }

    pub(crate) fn temporary(message: impl Display) -> Self {
        Self::new(Cause::Temporary, message)
    }

    pub(crate) fn permanent(message: impl Display) -> Self {
        Self::new(Cause::Permanent, message)
    }

    pub(crate) fn too_large(limit: usize) -> Self {
        Self::new(Cause::TooLarge, format_args!("it is larger than the limit of {} MiB", limit >> 20))
    }

    pub(crate) fn changed() -> Self {
        Self::new(Cause::Changed, "the archive changed while it was being read")
    }

    pub(crate) fn about(self, subject: impl Display) -> Self {
        Self { message: format!("{subject}: {}", self.message), ..self }
    }
}

impl From<io::Error> for TileError {
    fn from(error: io::Error) -> Self {
        error.downcast().unwrap_or_else(Self::temporary)
    }
}
