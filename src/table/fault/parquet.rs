//! Why a Parquet file, or a folder of them, could not be used.

use std::fmt::{self, Display, Formatter};

use crate::words::quoted;

#[derive(Debug)]
pub enum ParquetFault {
    Damaged(String),
    RowsMissing {
        column: String,
        rows: usize,
    },
    NoParts,
    NotAPart(String),
    PartsDiffer {
        first: String,
        other: String,
        column: String,
    },
    DeltaTable,
}

impl Display for ParquetFault {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Damaged(cause) => {
                write!(out, "the Parquet file is cut short or damaged: {cause}")
            }
            Self::RowsMissing { column, rows } => write!(
                out,
                "the Parquet file is damaged: {} does not have {rows} rows",
                quoted(column)
            ),
            Self::NoParts => write!(out, "it is a directory with no Parquet part files"),
            Self::NotAPart(name) => write!(
                out,
                "a directory is read as the parts of one Parquet table, but {} is not a Parquet file",
                quoted(name)
            ),
            Self::PartsDiffer {
                first,
                other,
                column,
            } => write!(
                out,
                "the parts {} and {} differ in the name, type or place of a column, {}",
                quoted(first),
                quoted(other),
                quoted(column)
            ),
            Self::DeltaTable => write!(
                out,
                "it is a Delta table, whose parts may hold deleted rows; save it as plain Parquet"
            ),
        }
    }
}
