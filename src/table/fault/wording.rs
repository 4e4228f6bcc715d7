//! The faults that no one format owns, put into words.

use std::fmt::{self, Display, Formatter};

use super::{BadCell, Fault, stray_value};
use crate::error::Error;
use crate::table::limits::{GIB, MAX_CELL_BYTES, MAX_COLUMNS, MAX_INFLATION, MAX_ROWS};
use crate::words::{count, quoted, quoted_list, thousands};

/// After a wrong name the user has to pick from the list, so it is longer.
const CHOICES_NAMED: usize = 12;
const MIB: usize = 1 << 20;

impl Display for Fault {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Interrupted(error) => write!(out, "{error}"),
            Self::InFile { file, fault } => write!(out, "{file}: {fault}"),

            Self::Unreadable(cause) => write!(out, "cannot be read: {cause}"),
            Self::UnknownFormat => write!(
                out,
                "this is not a table that can be read: delimited text (UTF-16 needs a BOM), JSON, ARFF, Parquet, .npy, .npz or a workbook"
            ),
            Self::Foreign(format) => write!(
                out,
                "this is {}, which is not read; try: {}",
                format.name, format.remedy
            ),
            Self::Archive(fault) => fault.fmt(out),
            Self::Records(fault) => fault.fmt(out),
            Self::DecoderPanicked => write!(
                out,
                "the file is damaged, or uses a feature that cannot be read"
            ),
            Self::Misshapen(cause) => write!(out, "{cause}"),
            Self::EmptyFile { after_skip: false } => write!(out, "the file is empty"),
            Self::EmptyFile { after_skip: true } => write!(out, "the file is empty after --skip"),
            Self::NothingToTranspose => write!(
                out,
                "--transpose: there is no column of numbers to make a row of"
            ),
            Self::NoRows => write!(out, "the table is empty: it has no rows of data"),

            Self::TooManyBytes { most } => write!(
                out,
                "the data is over the size limit of {} MiB (4 GiB, or a quarter of memory)",
                thousands(most / MIB)
            ),
            Self::InflatesTooFar => write!(
                out,
                "the file inflates past the limit of {MAX_INFLATION} times its size; if it is a real table, unpack it first"
            ),
            Self::TooManyColumns(columns) => write!(
                out,
                "{} columns are over the limit of {}",
                thousands(*columns),
                thousands(MAX_COLUMNS)
            ),
            Self::TooManyRows(rows) => write!(
                out,
                "{} rows are over the limit of {}",
                thousands(*rows),
                thousands(MAX_ROWS)
            ),
            Self::TooLittleMemory {
                rows,
                columns,
                needed,
            } => write!(
                out,
                "{} rows of {} columns need about {:.1} GiB, over the limit of this machine's memory",
                thousands(*rows),
                thousands(*columns),
                *needed as f64 / GIB
            ),

            Self::BadCell { line, cell } => match cell {
                BadCell::UnclosedQuote => write!(out, "line {line} has a quote that never closes"),
                BadCell::Huge => write!(
                    out,
                    "line {line} has a cell over the limit of {} MiB",
                    MAX_CELL_BYTES / MIB
                ),
            },
            Self::ValuePastTable {
                line,
                value,
                width,
                delimiter,
            } => write!(
                out,
                "line {line} has {}; a cell with a {delimiter} in it needs quotes",
                stray_value(value, *width)
            ),
            Self::TooFewValues {
                line,
                values,
                width,
            } => write!(
                out,
                "line {line} has {} for {}; write NA for a missing one",
                count(*values, "value"),
                count(*width, "column")
            ),
            Self::SecondTable { line } => write!(
                out,
                "line {line} begins a second table; remove it, or pass --skip {} to read that one",
                line - 1
            ),

            Self::Npy(fault) => fault.fmt(out),
            Self::Parquet(fault) => fault.fmt(out),
            Self::Workbook(fault) => fault.fmt(out),
            Self::Attach(fault) => fault.fmt(out),
            Self::SheetWithoutWorkbook => {
                write!(
                    out,
                    "--sheet is for workbooks and zip archives, and this is neither"
                )
            }
            Self::UnknownSheet { wanted, known } => write!(
                out,
                "--sheet: none is named {}; there are {}",
                quoted(wanted),
                quoted_list(known, CHOICES_NAMED)
            ),
            Self::UnknownColumn {
                option,
                wanted,
                known,
            } => write!(
                out,
                "{option}: no column is named {}; there are {}",
                quoted(wanted),
                quoted_list(known, CHOICES_NAMED)
            ),
        }
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Interrupted(error) => error,
            _ if fault.is_in_data() => Self::Data(fault.to_string()),
            _ => Self::Usage(fault.to_string()),
        }
    }
}
