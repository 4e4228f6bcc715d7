//! Column statistics, and the range of values that distances can be worked out for.

use ndarray::{ArrayView2, Axis};
use rayon::prelude::*;

use crate::error::{Result, refuse};

/// Squares of values up to this size, and sums of those, still fit in an f64.
const LARGEST: f64 = 1e151;
/// Squares of values down to this size keep their precision.
const SMALLEST: f64 = 1e-151;
/// Rows are summed in this many fixed pieces, so that the number of threads changes no bit.
const PIECES: usize = 64;
/// A shorter piece is not worth a thread.
const SHORTEST_PIECE: usize = 256;

#[derive(Clone, Copy, Debug)]
pub struct Spread {
    pub mean: f64,
    /// The population standard deviation.
    pub sd: f64,
    pub min: f64,
    pub max: f64,
}

/// A column's ends, and the sum of its values less its first.
#[derive(Clone, Copy)]
struct Extent {
    sum: f64,
    min: f64,
    max: f64,
}

impl Extent {
    const EMPTY: Self = Self {
        sum: 0.0,
        min: f64::INFINITY,
        max: f64::NEG_INFINITY,
    };

    fn join(self, other: Self) -> Self {
        // Comparisons, since `f64::min` is slower for its care of NaN.
        Self {
            sum: self.sum + other.sum,
            min: if other.min < self.min {
                other.min
            } else {
                self.min
            },
            max: if other.max > self.max {
                other.max
            } else {
                self.max
            },
        }
    }
}

impl Spread {
    pub fn of_columns(matrix: ArrayView2<'_, f64>) -> Vec<Self> {
        let share = 1.0 / matrix.nrows() as f64;
        let firsts = matrix.row(0).to_vec();
        let extent = |column: usize, value: f64| Extent {
            sum: value - firsts[column],
            min: value,
            max: value,
        };
        let extents = fold_columns(matrix, Extent::EMPTY, extent, Extent::join);
        let mut spreads = Vec::new();
        for (first, Extent { sum, min, max }) in firsts.iter().zip(extents) {
            spreads.push(Self {
                mean: first + sum * share,
                sd: 0.0,
                min,
                max,
            });
        }

        // In units of the range, so that neither huge nor tiny values leave f64 when squared.
        let shrinks: Vec<f64> = spreads
            .iter()
            .map(|spread| 1.0 / spread.range().max(f64::MIN_POSITIVE))
            .collect();
        let square =
            |column: usize, value: f64| ((value - spreads[column].mean) * shrinks[column]).powi(2);
        let squares = fold_columns(matrix, 0.0, square, |a, b| a + b);
        for (spread, sum) in spreads.iter_mut().zip(squares) {
            spread.sd = (sum * share).sqrt() * spread.range();
        }
        spreads
    }

    pub fn range(&self) -> f64 {
        self.max - self.min
    }
}

fn fold_columns<A: Copy + Send + Sync>(
    matrix: ArrayView2<'_, f64>,
    zero: A,
    map: impl Fn(usize, f64) -> A + Sync,
    combine: impl Fn(A, A) -> A + Sync,
) -> Vec<A> {
    let fold_piece = |rows: ArrayView2<'_, f64>| {
        let mut totals = vec![zero; matrix.ncols()];
        for row in rows.rows() {
            for (column, (total, &value)) in totals.iter_mut().zip(row).enumerate() {
                *total = combine(*total, map(column, value));
            }
        }
        totals
    };
    let length = matrix.nrows().div_ceil(PIECES).max(SHORTEST_PIECE);
    let pieces: Vec<_> = matrix.axis_chunks_iter(Axis(0), length).collect();
    let parts: Vec<Vec<A>> = pieces.into_par_iter().map(fold_piece).collect();
    let mut totals = vec![zero; matrix.ncols()];
    for part in parts {
        for (total, value) in totals.iter_mut().zip(part) {
            *total = combine(*total, value);
        }
    }
    totals
}

/// Refuses values whose distances cannot be worked out in f64.
pub fn check_range(spreads: &[Spread], name: impl Fn(usize) -> String) -> Result<()> {
    let is_within = |spread: &Spread| spread.min >= -LARGEST && spread.max <= LARGEST;
    if let Some(at) = spreads.iter().position(|spread| !is_within(spread)) {
        refuse!("{} has values beyond the limit of ±{LARGEST:e}", name(at));
    }
    let is_minute = |spread: &Spread| spread.max.abs().max(spread.min.abs()) < SMALLEST;
    if spreads.iter().all(is_minute) && spreads.iter().any(|spread| spread.range() > 0.0) {
        refuse!("every value is below the limit of {SMALLEST:e}");
    }
    Ok(())
}
