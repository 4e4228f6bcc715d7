//! Rows laid out column by column, for distances that add up one term for each.

use fearless_simd::{Level, dispatch};
use ndarray::{Array2, ArrayView2, Axis};

use super::repeats::count_distinct;

/// So many sums stay in the nearest cache while every column is added to them.
const STRETCH: usize = 512;

pub struct Columns {
    /// One row here for each column.
    values: Array2<f64>,
    pub level: Level,
}

impl Columns {
    pub fn new(rows: ArrayView2<'_, f64>) -> Self {
        let mut values = Array2::zeros((rows.ncols(), rows.nrows()));
        for (rows, mut stretch) in rows
            .axis_chunks_iter(Axis(0), STRETCH)
            .zip(values.axis_chunks_iter_mut(Axis(1), STRETCH))
        {
            stretch.assign(&rows.t());
        }
        Self {
            values,
            level: Level::new(),
        }
    }

    pub fn len(&self) -> usize {
        self.values.ncols()
    }

    pub fn dims(&self) -> usize {
        self.values.nrows()
    }

    pub fn rows(&self) -> ArrayView2<'_, f64> {
        self.values.t()
    }

    pub fn column(&self, dim: usize) -> &[f64] {
        self.values.row(dim).to_slice().unwrap_or_default()
    }

    pub fn column_mut(&mut self, dim: usize) -> &mut [f64] {
        self.values.row_mut(dim).into_slice().unwrap_or_default()
    }

    pub fn subset(&self, rows: &[usize]) -> Self {
        let values = Array2::from_shape_fn((self.dims(), rows.len()), |(dim, at)| {
            self.values[[dim, rows[at]]]
        });
        Self {
            values,
            level: self.level,
        }
    }

    /// The number of distinct rows, counted no further than `most`.
    pub fn distinct_rows(&self, most: usize) -> usize {
        count_distinct(self.rows().rows(), most)
    }

    /// For each row from `first` on, `finish` of the sum of `term` of its differences from `row`.
    #[inline(always)]
    pub fn sum(
        &self,
        row: usize,
        first: usize,
        out: &mut [f64],
        term: impl Fn(f64) -> f64,
        finish: impl Fn(f64) -> f64,
    ) {
        dispatch!(self.level, _simd => self.sum_stretches(row, first, out, &term, &finish));
    }

    #[inline(always)]
    fn sum_stretches(
        &self,
        row: usize,
        first: usize,
        out: &mut [f64],
        term: impl Fn(f64) -> f64,
        finish: impl Fn(f64) -> f64,
    ) {
        let values = self.values.as_slice().unwrap_or_default();
        for (at, sums) in out.chunks_mut(STRETCH).enumerate() {
            let from = first + at * STRETCH;
            sums.fill(0.0);
            for column in values.chunks_exact(self.len()) {
                let own = column[row];
                for (sum, value) in sums.iter_mut().zip(&column[from..]) {
                    *sum += term(value - own);
                }
            }
            for sum in sums {
                *sum = finish(*sum);
            }
        }
    }
}
