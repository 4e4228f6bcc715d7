//! Bray and Curtis's distance between rows of counts: the sum of their differences over the sum of both.

use std::sync::OnceLock;

use fearless_simd::dispatch;
use ndarray::{Array2, Axis, aview_mut1, s};
use rayon::prelude::*;

use super::columns::Columns;
use super::space::Space;
use super::{Form, Geometry, embedding};

/// A table of up to so many rows, with at least so many columns, is measured once and for all. Each row would
/// else fetch the whole of it from memory, in every search and every resampling.
const MOST_TABLED_ROWS: usize = 1024;
const FEWEST_TABLED_COLUMNS: usize = 128;
/// So many rows share one fetch of each column.
const ROWS_PER_TASK: usize = 8;

pub struct BrayCurtis {
    columns: Columns,
    /// For each pair of rows, the sum of their differences, if the table is short and wide.
    differences: Option<Array2<f64>>,
    totals: Vec<f64>,
    points: OnceLock<Space>,
    roots: OnceLock<Space>,
}

impl BrayCurtis {
    /// No value may be negative.
    pub fn new(columns: Columns) -> Self {
        let is_tabled =
            columns.len() <= MOST_TABLED_ROWS && columns.dims() >= FEWEST_TABLED_COLUMNS;
        let differences = is_tabled.then(|| all_differences(&columns));
        Self::with_differences(columns, differences)
    }

    fn with_differences(columns: Columns, differences: Option<Array2<f64>>) -> Self {
        // Two rows that are all zero are then 0 apart.
        let totals = columns
            .rows()
            .sum_axis(Axis(1))
            .iter()
            .map(|total| total.max(f64::MIN_POSITIVE))
            .collect();
        Self {
            columns,
            differences,
            totals,
            points: OnceLock::new(),
            roots: OnceLock::new(),
        }
    }
}

/// Added up in the order of the columns, so that they are those of [`Columns::sum`] to the bit.
fn all_differences(columns: &Columns) -> Array2<f64> {
    let rows = columns.len();
    let mut sums = Array2::zeros((rows, rows));
    let tasks = sums
        .as_slice_mut()
        .unwrap_or_default()
        .par_chunks_mut(ROWS_PER_TASK * rows);
    tasks.enumerate().for_each(|(task, sums)| {
        dispatch!(columns.level, _simd => add_later_rows(columns, task * ROWS_PER_TASK, sums));
    });
    for row in 0..rows {
        for earlier in 0..row {
            sums[[row, earlier]] = sums[[earlier, row]];
        }
    }
    sums
}

/// `sums` has a line for each of a few rows from `first` on, which is filled from `first` on.
#[inline(always)]
fn add_later_rows(columns: &Columns, first: usize, sums: &mut [f64]) {
    for dim in 0..columns.dims() {
        let values = &columns.column(dim)[first..];
        for (own, sums) in values.iter().zip(sums.chunks_exact_mut(columns.len())) {
            for (sum, value) in sums[first..].iter_mut().zip(values) {
                *sum += (value - own).abs();
            }
        }
    }
}

impl Geometry for BrayCurtis {
    fn len(&self) -> usize {
        self.columns.len()
    }

    fn distinct_rows(&self, most: usize) -> usize {
        self.columns.distinct_rows(most)
    }

    fn coordinates(&self) -> Option<&Space> {
        None
    }

    fn points(&self) -> &Space {
        super::lazily(&self.points, || embedding::from_distances(self))
    }

    /// Square roots of counts lie to each other much as this distance has it.
    fn density_points(&self) -> &Space {
        super::lazily(&self.roots, || {
            let roots = self.columns.rows().as_standard_layout().sqrt();
            Space::new(roots.into_shared())
        })
    }

    fn is_slanted(&self) -> bool {
        false
    }

    fn distances(&self, row: usize, first: usize, out: &mut [f64]) {
        match &self.differences {
            Some(sums) => {
                let known = sums.slice(s![row, first..first + out.len()]);
                aview_mut1(out).assign(&known);
            }
            None => self.columns.sum(row, first, out, f64::abs, |sum| sum),
        }
        let own = self.totals[row];
        dispatch!(self.columns.level, _simd => {
            for (distance, total) in out.iter_mut().zip(&self.totals[first..]) {
                *distance /= own + total;
            }
        });
    }

    fn form(&self) -> Form<'_> {
        Form::Computed
    }

    fn subset(&self, rows: &[usize]) -> Box<dyn Geometry> {
        let among_them = |sums: &Array2<f64>| {
            Array2::from_shape_fn((rows.len(), rows.len()), |(a, b)| sums[[rows[a], rows[b]]])
        };
        let differences = self.differences.as_ref().map(among_them);
        Box::new(Self::with_differences(
            self.columns.subset(rows),
            differences,
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::blobs;

    #[test]
    fn a_wide_table_measured_once_gives_the_same_bits() {
        let counts = blobs(21, FEWEST_TABLED_COLUMNS, 3, 2.0, 1).abs();
        let tabled = BrayCurtis::new(Columns::new(counts.view()));
        let plain = BrayCurtis::with_differences(Columns::new(counts.view()), None);
        assert!(tabled.differences.is_some());
        let order: Vec<usize> = (0..21).map(|row| row * 5 % 21).collect();
        for row in 0..21 {
            let measure = |geometry: &BrayCurtis| {
                let mut distances = [0.0; 19];
                geometry.subset(&order).distances(row, 1, &mut distances);
                distances
            };
            assert_eq!(measure(&tabled), measure(&plain));
        }
    }
}
