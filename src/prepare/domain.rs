//! The values that a metric can measure.

use std::ops::RangeInclusive;

use ndarray::ArrayView2;

use crate::error::{Result, refuse};
use crate::settings::Metric;

/// Longitudes are counted either from −180 or from 0.
pub const DEGREES: [(&str, RangeInclusive<f64>); 2] =
    [("latitude", -90.0..=90.0), ("longitude", -180.0..=360.0)];

/// Refuses rows that the metric cannot measure. `cell` names a row and a column of the matrix.
pub fn check_domain(
    metric: Metric,
    matrix: ArrayView2<'_, f64>,
    cell: impl Fn(usize, usize) -> String,
) -> Result<()> {
    match metric {
        Metric::Correlation if matrix.ncols() < 2 => {
            refuse!("a correlation between rows needs at least 2 features")
        }
        Metric::Haversine if matrix.ncols() != DEGREES.len() => {
            refuse!("haversine needs 2 columns, latitude and then longitude")
        }
        Metric::Haversine => {
            for ((row, column), value) in matrix.indexed_iter() {
                let (noun, range) = &DEGREES[column];
                if !range.contains(value) {
                    refuse!(
                        "{} is {value}, and a {noun} is from {} to {} degrees",
                        cell(row, column),
                        range.start(),
                        range.end()
                    );
                }
            }
        }
        Metric::Braycurtis => {
            if let Some(((row, column), value)) = matrix.indexed_iter().find(|(_, it)| **it < 0.0) {
                refuse!(
                    "{} is {value}, and Bray-Curtis takes no negative values",
                    cell(row, column)
                );
            }
        }
        _ => {}
    }
    Ok(())
}
