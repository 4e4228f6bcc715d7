//! Why a table could not be read. Each kind of fault is worded once, in this folder.

mod archive;
mod attach;
mod npy;
mod parquet;
mod records;
mod wording;
mod workbook;

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::foreign::Foreign;
use crate::error::Error;
pub use archive::ArchiveFault;
pub use attach::AttachFault;
pub use npy::NpyFault;
pub use parquet::ParquetFault;
pub use records::RecordFault;
pub use workbook::WorkbookFault;

use crate::settings::Delimiter;

pub type Result<T> = std::result::Result<T, Fault>;

/// A variant with a bare `String` holds a library's own account of what went wrong.
#[derive(Debug)]
pub enum Fault {
    /// `Progress` stopped the work.
    Interrupted(Error),
    InFile {
        file: String,
        fault: Box<Fault>,
    },

    Unreadable(std::io::Error),
    UnknownFormat,
    Foreign(Foreign),
    DecoderPanicked,
    Misshapen(ndarray::ShapeError),
    EmptyFile {
        after_skip: bool,
    },
    NoRows,
    NothingToTranspose,

    TooManyBytes {
        most: usize,
    },
    InflatesTooFar,
    TooManyColumns(usize),
    TooManyRows(usize),
    TooLittleMemory {
        rows: usize,
        columns: usize,
        needed: usize,
    },

    BadCell {
        line: usize,
        cell: BadCell,
    },
    ValuePastTable {
        line: usize,
        value: String,
        width: usize,
        delimiter: Delimiter,
    },
    TooFewValues {
        line: usize,
        values: usize,
        width: usize,
    },
    SecondTable {
        line: usize,
    },

    Archive(ArchiveFault),
    Records(RecordFault),
    Npy(NpyFault),
    Parquet(ParquetFault),
    Workbook(WorkbookFault),
    Attach(AttachFault),
    SheetWithoutWorkbook,
    UnknownSheet {
        wanted: String,
        known: Vec<String>,
    },
    UnknownColumn {
        option: String,
        wanted: String,
        known: Vec<String>,
    },
}

/// Why a record cannot be split into cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BadCell {
    UnclosedQuote,
    Huge,
}

impl Fault {
    /// Whether the file is to blame, and not an option or an interruption.
    pub fn is_in_data(&self) -> bool {
        !matches!(
            self,
            Self::Interrupted(_)
                | Self::SheetWithoutWorkbook
                | Self::UnknownSheet { .. }
                | Self::UnknownColumn { .. }
        )
    }

    /// Adds the file's name to a complaint about its content.
    pub fn in_file(self, file: String) -> Self {
        if !self.is_in_data() {
            return self;
        }
        Self::InFile {
            file,
            fault: Box::new(self),
        }
    }
}

/// Some decoding libraries panic on damaged files.
pub fn guarded<T>(read: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(read)).unwrap_or(Err(Fault::DecoderPanicked))
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Interrupted(error)
    }
}

fn stray_value(value: &str, width: usize) -> String {
    format!(
        "a value, {}, past the table's {}",
        crate::words::quoted(value),
        crate::words::count(width, "column")
    )
}
