//! What was skipped or guessed in reading a table.

use std::fmt::{self, Display, Formatter};

use super::attach_note::AttachNote;
use crate::settings::Decimal;
use crate::words::{count, list_by, quoted, quoted_list};

/// A note names only a few columns or sheets, so that it fits a line or two.
const DOUBTFUL_COLUMNS_NAMED: usize = 3;
const OTHER_SHEETS_NAMED: usize = 5;

#[derive(Clone, Debug, PartialEq)]
pub enum Note {
    /// Titles, units or remarks. `line` and `text` are those of the first.
    LinesSkipped {
        place: Place,
        lines: usize,
        line: usize,
        text: String,
    },
    NumbersAsNames {
        line: usize,
    },
    OddLines {
        oddity: Oddity,
        lines: usize,
        first_line: usize,
    },
    /// Finding a row's line takes a pass over the text, so only the `first` few are given.
    TotalsLeftOut {
        rows: usize,
        first: Vec<TotalRow>,
    },
    /// Either decimal mark reads these columns. `cell` was taken as `value`, which `other` would change.
    TwoReadings {
        columns: Vec<String>,
        cell: String,
        value: f64,
        other: Decimal,
    },
    OtherSheets(Vec<String>),
    OtherArrays(Vec<String>),
    /// A column of vectors whose `row`, counted from 1, does not hold `width` numbers.
    BrokenVectors {
        column: String,
        row: usize,
        width: usize,
    },
    /// `names` is the column whose cells became the headings, and `dropped` the other columns of words.
    Transposed {
        names: Option<String>,
        dropped: Vec<String>,
    },
    /// The rows have names, and far fewer of them than there are columns.
    MayBeTransposed {
        rows: usize,
        columns: usize,
    },
    /// A triangle without its diagonal has no line for one of its rows.
    RowAdded {
        row: usize,
    },
    Attach(AttachNote),
    /// The text was decoded from this encoding, which was guessed.
    CodePage(&'static str),
    InAttachment {
        file: String,
        note: Box<Note>,
    },
}

impl Note {
    /// Whether the reading could be wrong, so that the user should see it unasked.
    pub fn is_doubtful(&self) -> bool {
        match self {
            Self::TwoReadings { .. } | Self::OtherArrays(_) | Self::BrokenVectors { .. } => true,
            Self::Attach(note) => note.is_doubtful(),
            Self::InAttachment { note, .. } => note.is_doubtful(),
            Self::LinesSkipped { .. }
            | Self::NumbersAsNames { .. }
            | Self::OddLines { .. }
            | Self::TotalsLeftOut { .. }
            | Self::OtherSheets(_)
            | Self::Transposed { .. }
            | Self::MayBeTransposed { .. }
            | Self::RowAdded { .. }
            | Self::CodePage(_) => false,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    AboveTable,
    UnderHeader,
    BelowTable,
}

/// A line among the rows that is not an ordinary row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Oddity {
    Blank,
    Comment,
    Header,
    Short,
}

impl Oddity {
    pub const ALL: [Self; 4] = [Self::Blank, Self::Comment, Self::Header, Self::Short];
}

#[derive(Clone, Debug, PartialEq)]
pub struct TotalRow {
    pub line: usize,
    pub label: Option<String>,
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
            Self::BrokenVectors { column, row, width } => write!(
                out,
                "the vectors in {} were not used: row {row} is not {}, or was cut short with `...`",
                quoted(column),
                count(*width, "number")
            ),
            Self::OtherArrays(names) => write!(
                out,
                "the largest array was read; --sheet picks another of {}",
                quoted_list(names, OTHER_SHEETS_NAMED)
            ),
            Self::Transposed { names, dropped } => {
                write!(out, "transposed, so that each column is a row")?;
                if let Some(names) = names {
                    write!(out, ", and {} names the features", quoted(names))?;
                }
                if !dropped.is_empty() {
                    let dropped = quoted_list(dropped, DOUBTFUL_COLUMNS_NAMED);
                    write!(out, "; left out for holding no numbers: {dropped}")?;
                }
                Ok(())
            }
            Self::MayBeTransposed { rows, columns } => write!(
                out,
                "{} and {} of numbers; if the columns are the things to cluster, pass --transpose",
                count(*rows, "named row"),
                count(*columns, "column")
            ),
            Self::RowAdded { row } => write!(
                out,
                "row {row} was added, since a triangle without its diagonal has no line for it"
            ),
            Self::Attach(note) => note.fmt(out),
            Self::CodePage(name) => write!(out, "the text is not UTF-8, and was decoded as {name}"),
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
