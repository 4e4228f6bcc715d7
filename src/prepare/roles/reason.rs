//! Why a column has its role, and the words for that.

use std::fmt;

use crate::table::Table;
use crate::words::{count, percent, quoted};

#[derive(Clone, Debug, PartialEq)]
pub enum Reason {
    Numbers(Option<Strays>),
    MostlyMissing {
        share: f64,
    },
    OneValue,
    DeclaredIndex,
    DeclaredCategory,
    NumbersNamedLikeId,
    NumbersNamedLikeClass,
    Flag,
    RowIndex,
    CountsRows,
    NumbersBlocks,
    Calendar(CalendarPart),
    TooFewNumbers {
        share: f64,
        strays: Strays,
    },
    DatesOrTimes,
    FewWords {
        values: usize,
    },
    WordsNamedLikeId,
    VariedWords,
    Unpacked,
    Opaque,
    EarlierResult,
    Labels,
    Attached,
    Chosen(Option<Strays>),
    NotChosen,
    Levels,
    Degrees,
    Distances,
    NotInMetric,
    SwitchedOff,
    InModel(Option<Strays>),
    NotInModel,
    /// A feature for want of any other, against the reason that had kept it out.
    LastResort(Box<Reason>),
}

/// What a column of numbers tells of a date.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CalendarPart {
    Year,
    Month,
    Day,
    Date,
    Timestamp,
}

/// The words in a column of numbers.
#[derive(Clone, Debug, PartialEq)]
pub struct Strays {
    pub cells: usize,
    /// Counted from 0.
    pub first_row: usize,
    pub first_cell: String,
}

impl Strays {
    pub fn of(table: &Table, at: usize) -> Option<Self> {
        let tally = table.columns[at].tally;
        let first_row = tally.first_word_row?;
        Some(Self {
            cells: tally.words,
            first_row,
            first_cell: table.cell(first_row, at).trim().to_owned(),
        })
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Numbers(None) => write!(out, "numbers"),
            Self::Numbers(Some(strays)) => write!(out, "numbers; {strays}"),
            Self::MostlyMissing { share } => {
                write!(out, "{} of its cells are missing", percent(*share))
            }
            Self::OneValue => write!(out, "it has only one value"),
            Self::DeclaredIndex => write!(out, "the file marks it as its index"),
            Self::DeclaredCategory => write!(out, "the file marks it as a category"),
            Self::NumbersNamedLikeId => write!(out, "whole numbers, named like an id"),
            Self::NumbersNamedLikeClass => write!(out, "whole numbers, named like a class"),
            Self::Flag => write!(
                out,
                "a flag of two values, which would split the rows by itself"
            ),
            Self::RowIndex => write!(out, "it is a row index"),
            Self::CountsRows => write!(out, "it comes first and counts the rows"),
            Self::NumbersBlocks => {
                write!(out, "an unnamed outer column that numbers blocks of rows")
            }
            Self::Calendar(part) => write!(out, "its name and its values say {part}"),
            Self::TooFewNumbers { share, strays } => write!(
                out,
                "only {} of its cells are numbers; row {} has {}",
                percent(*share),
                strays.first_row + 1,
                quoted(&strays.first_cell)
            ),
            Self::DatesOrTimes => write!(out, "dates or times"),
            Self::FewWords { values } => write!(out, "words with {}", count(*values, "value")),
            Self::WordsNamedLikeId => write!(out, "named like an id"),
            Self::VariedWords => write!(out, "words that mostly differ"),
            Self::Unpacked => write!(out, "vectors, whose parts are columns of their own"),
            Self::Opaque => write!(out, "its type cannot be a feature"),
            Self::EarlierResult => write!(out, "a result from an earlier export"),
            Self::Labels => write!(out, "scored as a clustering"),
            Self::Attached => write!(out, "attached"),
            Self::Chosen(None) => write!(out, "chosen"),
            Self::Chosen(Some(strays)) => write!(out, "chosen; {strays}"),
            Self::NotChosen => write!(out, "not among the chosen columns"),
            Self::Levels => write!(out, "a category, in which two rows match or differ"),
            Self::Degrees => write!(out, "degrees on the globe"),
            Self::Distances => write!(out, "the distances to one row"),
            Self::NotInMetric => write!(out, "the metric has no place for it"),
            Self::SwitchedOff => write!(out, "switched off"),
            Self::InModel(None) => write!(out, "in the model"),
            Self::InModel(Some(strays)) => write!(out, "in the model; {strays}"),
            Self::NotInModel => write!(out, "not in the model"),
            Self::LastResort(against) => write!(out, "there is no other, though {against}"),
        }
    }
}

impl fmt::Display for CalendarPart {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Year => "year",
            Self::Month => "month",
            Self::Day => "day",
            Self::Date => "date",
            Self::Timestamp => "timestamp",
        })
    }
}

impl fmt::Display for Strays {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let which = if self.cells > 1 { "the first " } else { "" };
        write!(
            out,
            "{} taken as missing, {which}{} in row {}",
            count(self.cells, "stray cell"),
            quoted(&self.first_cell),
            self.first_row + 1
        )
    }
}
