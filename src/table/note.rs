//! What was skipped or guessed in reading a table.

use crate::settings::Decimal;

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
    Attached {
        columns: usize,
        file: String,
    },
    InAttachment {
        file: String,
        note: Box<Note>,
    },
}

impl Note {
    /// Whether the reading could be wrong, so that the user should see it unasked.
    pub fn is_doubtful(&self) -> bool {
        match self {
            Self::TwoReadings { .. } => true,
            Self::InAttachment { note, .. } => note.is_doubtful(),
            Self::LinesSkipped { .. }
            | Self::NumbersAsNames { .. }
            | Self::OddLines { .. }
            | Self::TotalsLeftOut { .. }
            | Self::OtherSheets(_)
            | Self::Attached { .. } => false,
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
