//! Why a Parquet file could not be used.

use std::fmt::{self, Display, Formatter};

use crate::words::quoted;

#[derive(Debug)]
pub enum ParquetFault {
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
}

impl Display for ParquetFault {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match self {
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
        }
    }
}
