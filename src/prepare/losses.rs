//! What preparing the table cost, as values and in words.

use std::fmt;

use crate::words::{count, list, percent, quoted, thousands};

/// Gaps are blamed on this many features by name.
const MOST_NAMED: usize = 3;

/// Why a row has no score.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LeftOut {
    Missing,
    Excluded,
    Zero,
    Flat,
    Unlabelled,
}

impl LeftOut {
    pub fn reason(self) -> &'static str {
        match self {
            Self::Missing => "missing values",
            Self::Excluded => "excluded",
            Self::Zero => "all zero",
            Self::Flat => "all one value",
            Self::Unlabelled => "blank or noise label",
        }
    }
}

/// How many rows lack one feature.
#[derive(Clone, Debug, PartialEq)]
pub struct FeatureGaps {
    pub feature: String,
    pub rows: usize,
}

/// Lists of gaps have the feature with most first.
#[derive(Clone, Debug, PartialEq)]
pub enum Loss {
    Dropped {
        rows: usize,
        gaps: Vec<FeatureGaps>,
    },
    Filled {
        gaps: Vec<FeatureGaps>,
    },
    /// `spared` is the share of the rows that dropping would have cost, where that is the reason.
    Borrowed {
        gaps: Vec<FeatureGaps>,
        spared: Option<f64>,
    },
    /// Rows with too little left to fill the rest from.
    Sparse {
        rows: usize,
    },
    Coded {
        codes: Vec<f64>,
        gaps: Vec<FeatureGaps>,
    },
    /// Cells with a level that a model does not know.
    Unseen {
        cells: Vec<FeatureGaps>,
    },
    Excluded {
        rows: usize,
    },
    Zero {
        rows: usize,
    },
    /// Under correlation, rows with one value throughout.
    Flat {
        rows: usize,
    },
    /// Under Bray-Curtis, rows that are all zero.
    Empty {
        rows: usize,
    },
}

impl Loss {
    /// What was lost, without the cause.
    pub fn brief(&self) -> String {
        match self {
            Self::Dropped { rows, .. } => {
                format!("{} left out for missing values", count(*rows, "row"))
            }
            Self::Filled { gaps } => {
                format!(
                    "{} filled with medians",
                    count(cells(gaps), "missing value")
                )
            }
            Self::Borrowed { gaps, .. } => {
                format!(
                    "{} filled from the nearest rows",
                    count(cells(gaps), "missing value")
                )
            }
            Self::Sparse { rows } => {
                format!("{} left out for lacking most features", count(*rows, "row"))
            }
            Self::Coded { codes, gaps } => {
                format!(
                    "{} taken as missing in {}",
                    list(codes, MOST_NAMED),
                    count(cells(gaps), "cell")
                )
            }
            Self::Unseen { cells: unseen } => {
                format!(
                    "{} with a level that is new to the model",
                    count(cells(unseen), "cell")
                )
            }
            Self::Excluded { rows } => format!("{} excluded", count(*rows, "row")),
            Self::Flat { rows } => {
                format!("{} left out for being all one value", count(*rows, "row"))
            }
            Self::Zero { rows } | Self::Empty { rows } => {
                format!("{} left out for being all zero", count(*rows, "row"))
            }
        }
    }
}

fn cells(gaps: &[FeatureGaps]) -> usize {
    gaps.iter().map(|gaps| gaps.rows).sum()
}

impl fmt::Display for Loss {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.brief())?;
        match self {
            Self::Dropped { gaps, .. } | Self::Filled { gaps } => {
                write!(out, ", {}", list(gaps, MOST_NAMED))
            }
            Self::Borrowed { gaps, spared } => {
                write!(out, ", {}", list(gaps, MOST_NAMED))?;
                match spared {
                    Some(share) => write!(out, ", since {} of the rows have gaps", percent(*share)),
                    None => Ok(()),
                }
            }
            Self::Coded { gaps, .. } => write!(
                out,
                ", {}, being far outside the rest; --na none keeps such codes",
                list(gaps, MOST_NAMED)
            ),
            Self::Unseen { cells } => write!(out, ", {}", list(cells, MOST_NAMED)),
            Self::Excluded { .. } | Self::Sparse { .. } => Ok(()),
            Self::Flat { .. } => out.write_str(", which has no correlation"),
            Self::Empty { .. } => out.write_str(", which has no composition"),
            Self::Zero { .. } => out.write_str(", which has no angle"),
        }
    }
}

impl fmt::Display for FeatureGaps {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            out,
            "{} for {}",
            thousands(self.rows),
            quoted(&self.feature)
        )
    }
}
