//! What preparing the table cost, as values and in words.

use std::fmt;

use crate::words::{count, list, quoted, thousands};

/// Gaps are blamed on this many features by name.
const MOST_NAMED: usize = 3;

/// Why a row has no score.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LeftOut {
    Missing,
    Excluded,
    Zero,
    Unlabelled,
}

impl LeftOut {
    pub fn reason(self) -> &'static str {
        match self {
            Self::Missing => "missing values",
            Self::Excluded => "excluded",
            Self::Zero => "all zero",
            Self::Unlabelled => "blank or noise label",
        }
    }
}

/// How many rows lack one feature.
#[derive(Clone, Debug, PartialEq)]
pub struct Gaps {
    pub feature: String,
    pub rows: usize,
}

/// Lists of gaps have the feature with most first.
#[derive(Clone, Debug, PartialEq)]
pub enum Loss {
    Dropped { rows: usize, gaps: Vec<Gaps> },
    Filled { gaps: Vec<Gaps> },
    Excluded { rows: usize },
    Zero { rows: usize },
}

impl Loss {
    /// What was lost, without the cause.
    pub fn brief(&self) -> String {
        match self {
            Self::Dropped { rows, .. } => {
                format!("{} left out for missing values", count(*rows, "row"))
            }
            Self::Filled { gaps } => {
                let cells = gaps.iter().map(|gaps| gaps.rows).sum();
                format!("{} filled with medians", count(cells, "missing value"))
            }
            Self::Excluded { rows } => format!("{} excluded", count(*rows, "row")),
            Self::Zero { rows } => format!("{} left out for being all zero", count(*rows, "row")),
        }
    }
}

impl fmt::Display for Loss {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.brief())?;
        match self {
            Self::Dropped { gaps, .. } | Self::Filled { gaps } => {
                write!(out, ", {}", list(gaps, MOST_NAMED))
            }
            Self::Excluded { .. } => Ok(()),
            Self::Zero { .. } => out.write_str(", which has no angle"),
        }
    }
}

impl fmt::Display for Gaps {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            out,
            "{} for {}",
            thousands(self.rows),
            quoted(&self.feature)
        )
    }
}
