//! Formats, notes and faults, put into words.

use std::fmt::{self, Display, Formatter};

use super::fault::{BadCell, Fault};
use super::format::FileFormat;
use super::limits::{MAX_CELL_BYTES, MAX_COLUMNS, MAX_INFLATION, MAX_ROWS};
use super::note::{Note, Oddity, Place, TotalRow};
use crate::error::Error;
use crate::settings::{Decimal, Delimiter};
use crate::words::{clip, count, list, list_by, quoted, thousands};

/// A note names only a few columns or sheets, so that it fits a line or two.
const DOUBTFUL_COLUMNS_NAMED: usize = 3;
const OTHER_SHEETS_NAMED: usize = 5;
/// After a wrong name the user has to pick from the list, so it is longer.
const CHOICES_NAMED: usize = 12;
/// These quote an array's header, which can be of any length.
const DESCRIPTOR_WIDTH: usize = 60;
const NPY_CAUSE_WIDTH: usize = 120;

const MIB: usize = 1 << 20;
const GIB: usize = 1 << 30;

impl Display for FileFormat {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Delimited {
                delimiter,
                has_decimal_commas,
                has_header,
            } => {
                match delimiter {
                    Delimiter::Byte(_) => write!(out, "{delimiter}-separated text")?,
                    Delimiter::Tabs => write!(out, "text aligned with tabs")?,
                    Delimiter::Spaces | Delimiter::Gaps => write!(out, "text aligned with spaces")?,
                    Delimiter::Lines => write!(out, "one column of text")?,
                }
                if *has_decimal_commas {
                    write!(out, ", decimal commas")?;
                }
                if !has_header {
                    write!(out, ", no header")?;
                }
                Ok(())
            }
            Self::Npy { element } => write!(out, "NumPy array of {element}"),
            Self::Parquet => write!(out, "Parquet"),
            Self::Workbook { sheet } => write!(out, "Excel sheet {}", quoted(sheet)),
            Self::Gzipped(format) => write!(out, "{format}, gzipped"),
        }
    }
}

impl Display for Note {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::LinesSkipped {
                place,
                lines,
                line,
                text,
            } => {
                let lines = count(*lines, "line");
                let place = match place {
                    Place::AboveTable => "above the table",
                    Place::UnderHeader => "under the header",
                    Place::BelowTable => "below the table",
                };
                write!(
                    out,
                    "{lines} {place} skipped, from line {line}: {}",
                    quoted(text)
                )
            }
            Self::NumbersAsNames { line } => write!(
                out,
                "the numbers in line {line} were taken as names; --header no reads them as data"
            ),
            Self::OddLines {
                oddity,
                lines,
                first_line,
            } => {
                let (noun, fate) = match oddity {
                    Oddity::Blank => ("blank row", "skipped"),
                    Oddity::Comment => ("comment", "skipped"),
                    Oddity::Header => ("repeated header", "skipped"),
                    Oddity::Short => ("short row", "filled out with missing values"),
                };
                write!(
                    out,
                    "{} {fate}, from line {first_line}",
                    count(*lines, noun)
                )
            }
            Self::TotalsLeftOut { rows, first } => {
                let lines = list_by(0..*rows, first.len(), |at| first[at].to_string());
                match rows {
                    1 => write!(out, "{lines} looks like a total and was left out"),
                    _ => write!(out, "{lines} look like totals and were left out"),
                }
            }
            Self::TwoReadings {
                columns,
                cell,
                value,
                other,
            } => {
                let columns = quoted_list(columns, DOUBTFUL_COLUMNS_NAMED);
                let cell = quoted(cell);
                let other = match other {
                    Decimal::Point => "point",
                    Decimal::Comma => "comma",
                };
                write!(
                    out,
                    "{columns} can be read two ways: {cell} was taken as {value}; if that is wrong, pass --decimal {other}"
                )
            }
            Self::OtherSheets(sheets) => {
                let sheets = quoted_list(sheets, OTHER_SHEETS_NAMED);
                write!(out, "the workbook also has {sheets}; --sheet picks another")
            }
            Self::Attached { columns, file } => {
                write!(out, "{} attached from {file}", count(*columns, "column"))
            }
            Self::InAttachment { file, note } => write!(out, "{file}: {note}"),
        }
    }
}

impl Display for TotalRow {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match &self.label {
            Some(label) => write!(out, "line {} ({})", self.line, quoted(label)),
            None => write!(out, "line {}", self.line),
        }
    }
}

impl Display for Fault {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Interrupted(error) => write!(out, "{error}"),
            Self::InFile { file, fault } => write!(out, "{file}: {fault}"),

            Self::Unreadable(cause) => write!(out, "cannot be read: {cause}"),
            Self::UnknownFormat => write!(
                out,
                "this is not a table that can be read: delimited text (UTF-16 needs a BOM), gzip, Parquet, .npy or .xlsx"
            ),
            Self::DecoderPanicked => write!(
                out,
                "the file is damaged, or uses a feature that cannot be read"
            ),
            Self::Misshapen(cause) => write!(out, "{cause}"),
            Self::EmptyFile { after_skip: false } => write!(out, "the file is empty"),
            Self::EmptyFile { after_skip: true } => write!(out, "the file is empty after --skip"),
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
                *needed as f64 / GIB as f64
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

            Self::NpyDamaged(cause) => write!(
                out,
                "the .npy file is damaged: {}",
                clip(cause, NPY_CAUSE_WIDTH)
            ),
            Self::NpyCutShort => write!(
                out,
                "the array is cut short or damaged: its size does not match its shape"
            ),
            Self::NpyDimensions(dimensions) => write!(
                out,
                "the array has {dimensions} dimensions, and a table needs 1 or 2"
            ),
            Self::NpyNotNumeric { descriptor } => write!(
                out,
                "the array holds {}, and only numeric arrays can be read",
                clip(descriptor, DESCRIPTOR_WIDTH)
            ),

            Self::ParquetDamaged(cause) => {
                write!(out, "the Parquet file is cut short or damaged: {cause}")
            }
            Self::ParquetRowsMissing { column, rows } => write!(
                out,
                "the Parquet file is damaged: {} does not have {rows} rows",
                quoted(column)
            ),
            Self::RaggedLists {
                column,
                row,
                length,
                width,
            } => write!(
                out,
                "the lists in {} differ in length: row {row} has {length}, not {width}",
                quoted(column)
            ),

            Self::WorkbookDamaged(cause) => write!(
                out,
                "this is a zip archive but not a readable .xlsx workbook: {cause}"
            ),
            Self::NoVisibleSheet => write!(out, "the workbook is empty: it has no visible sheet"),
            Self::ValueBesideTable {
                sheet,
                row,
                value,
                width,
            } => write!(
                out,
                "in sheet {}, row {row} has {}; clear the cells beside the table",
                quoted(sheet),
                stray_value(value, *width)
            ),

            Self::AttachedRowsDiffer {
                rows,
                header_explains_it,
                table,
                table_rows,
            } => {
                write!(out, "it has {}", count(*rows, "row"))?;
                if *header_explains_it {
                    write!(out, " (its first line was taken as a header)")?;
                }
                write!(out, ", but {table} has {}", count(*table_rows, "row"))
            }

            Self::SheetWithoutWorkbook => {
                write!(out, "--sheet is for .xlsx files, and this is not one")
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

fn stray_value(value: &str, width: usize) -> String {
    format!(
        "a value, {}, past the table's {}",
        quoted(value),
        count(width, "column")
    )
}

fn quoted_list(names: &[String], most: usize) -> String {
    list(names.iter().map(|name| quoted(name)), most)
}
