//! What the reader of each format makes.

use ndarray::Array2;

use super::column::Column;
use super::format::FileFormat;
use super::mark::{Ground, Mark};
use super::note::Note;
use super::typed::Typed;
use crate::settings::Decimal;

/// A table whose columns have no names yet, and no numbers where they have `texts`.
pub struct Draft {
    pub format: FileFormat,
    pub notes: Vec<Note>,
    pub columns: Vec<Column>,
    pub numbers: Array2<f64>,
    pub typed: Option<Typed>,
    pub mark: Mark,
}

impl Draft {
    /// From columns that all have `texts`, with so many rows, whose numbers have decimal points.
    pub fn of_texts(format: FileFormat, columns: Vec<Column>, rows: usize) -> Self {
        let numbers = Array2::zeros((rows, columns.len()));
        Self::binary(format, columns, numbers)
    }

    /// From a format that stores numbers as numbers.
    pub fn binary(format: FileFormat, columns: Vec<Column>, numbers: Array2<f64>) -> Self {
        Self {
            format,
            notes: Vec::new(),
            columns,
            numbers,
            typed: None,
            mark: Mark::new(Decimal::Point, Ground::Seen),
        }
    }
}
