//! The one error type. Every message is a single line that names the cause.

use std::path::PathBuf;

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
    /// A report could not be saved.
    #[error("cannot write {}: {cause}", path.display())]
    Write {
        /// Where it was to go.
        path: PathBuf,
        /// What stood in the way.
        cause: String,
    },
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
