//! The one error type. Every message is a single line that names the cause.

/// Why a table could not be read, clustered, scored or written.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The data or a file is at fault.
    #[error("{0}")]
    Data(String),
    /// An option or an argument is at fault.
    #[error("{0}")]
    Usage(String),
    /// The work was told to stop.
    #[error("stopped before the work was done")]
    Cancelled,
}

pub type Result<T> = std::result::Result<T, Error>;

/// Returns early with an [`Error::Data`] built as by `format!`.
macro_rules! refuse {
    ($($message:tt)*) => {
        return Err($crate::error::Error::Data(format!($($message)*)))
    };
}
pub(crate) use refuse;
