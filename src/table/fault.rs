//! Why a table could not be read.

use crate::error::Error;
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
    DecoderPanicked,
    Misshapen(ndarray::ShapeError),
    EmptyFile {
        after_skip: bool,
    },
    NoRows,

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

    NpyDamaged(String),
    NpyCutShort,
    NpyDimensions(usize),
    NpyNotNumeric {
        descriptor: String,
    },

    ParquetDamaged(String),
    ParquetRowsMissing {
        column: String,
        rows: usize,
    },
    /// `row` counts from 1.
    RaggedLists {
        column: String,
        row: usize,
        length: usize,
        width: usize,
    },

    WorkbookDamaged(String),
    NoVisibleSheet,
    ValueBesideTable {
        sheet: String,
        row: usize,
        value: String,
        width: usize,
    },

    AttachedRowsDiffer {
        rows: usize,
        header_explains_it: bool,
        table: String,
        table_rows: usize,
    },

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
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Interrupted(error)
    }
}
