//! A category's levels, and the codes that stand for them in a matrix.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::labels::Labelling;
use crate::table::Table;

/// Fitted once, and then good for the same column of any table. A level's code is its place.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Levels {
    /// Ascending. They go by value, so that 1 and 1.0 are one level.
    Numbers(Vec<f64>),
    /// In natural order.
    Words(Vec<String>),
}

impl Levels {
    pub fn of(table: &Table, column: usize) -> Self {
        if !table.columns[column].tally.is_numeric() {
            return Self::Words(Labelling::of_column(table, column).names);
        }
        let mut values = table.numbers.column(column).to_vec();
        values.retain(|value| !value.is_nan());
        values.sort_unstable_by(f64::total_cmp);
        values.dedup();
        Self::Numbers(values)
    }

    pub fn count(&self) -> usize {
        match self {
            Self::Numbers(levels) => levels.len(),
            Self::Words(levels) => levels.len(),
        }
    }

    /// Each row's code: NaN for a gap, and one past the last for a level that was not fitted.
    pub fn encode(&self, table: &Table, column: usize) -> Vec<f64> {
        match self {
            Self::Numbers(levels) => {
                let values = table.numbers.column(column);
                values.iter().map(|&value| code_of(levels, value)).collect()
            }
            Self::Words(levels) => encode_words(levels, table, column),
        }
    }
}

fn code_of(levels: &[f64], value: f64) -> f64 {
    if value.is_nan() {
        return value;
    }
    let place = levels.partition_point(|&level| level < value);
    let is_known = levels.get(place) == Some(&value);
    (if is_known { place } else { levels.len() }) as f64
}

fn encode_words(levels: &[String], table: &Table, column: usize) -> Vec<f64> {
    let places: HashMap<&String, usize> = levels.iter().zip(0..).collect();
    let found = Labelling::of_column(table, column);
    let place_of = |name| places.get(name).copied().unwrap_or(levels.len());
    let recoded: Vec<usize> = found.names.iter().map(place_of).collect();
    let mut codes = vec![f64::NAN; table.rows()];
    for (row, level) in found.partition.assigned() {
        codes[row] = recoded[level] as f64;
    }
    codes
}
