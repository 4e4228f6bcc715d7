//! Column statistics, and the scalings built on them.

use ndarray::{ArcArray2, ArrayView2, Axis};
use rayon::prelude::*;

use crate::error::{Result, refuse};
use crate::settings::Scale;

/// Squares of values up to this size, and sums of those, still fit in an f64.
const LARGEST: f64 = 1e151;

#[derive(Clone, Copy, Debug)]
pub struct Spread {
    pub mean: f64,
    /// The population standard deviation.
    pub sd: f64,
    pub min: f64,
    pub max: f64,
}

impl Spread {
    pub fn of_columns(matrix: ArrayView2<'_, f64>) -> Vec<Self> {
        let share = 1.0 / matrix.nrows() as f64;
        let first = matrix.row(0).to_vec();
        let firsts = fold_columns(
            matrix,
            (0.0, f64::INFINITY, f64::NEG_INFINITY),
            |column, value| (value - first[column], value, value),
            |a, b| {
                (
                    a.0 + b.0,
                    if b.1 < a.1 { b.1 } else { a.1 },
                    if b.2 > a.2 { b.2 } else { a.2 },
                )
            },
        );
        let spread = |(first, (sum, min, max)): (&f64, (f64, f64, f64))| Self {
            mean: first + sum * share,
            sd: 0.0,
            min,
            max,
        };
        let mut spreads: Vec<Self> = first.iter().zip(firsts).map(spread).collect();
        // In units of the range, so that neither huge nor tiny values leave the range of f64 when squared.
        let shrinks: Vec<f64> = spreads
            .iter()
            .map(|spread| 1.0 / (spread.max - spread.min).max(f64::MIN_POSITIVE))
            .collect();
        let squares = fold_columns(
            matrix,
            0.0,
            |column, value| ((value - spreads[column].mean) * shrinks[column]).powi(2),
            |a, b| a + b,
        );
        spreads
            .iter_mut()
            .zip(squares)
            .for_each(|(spread, sum)| spread.sd = (sum * share).sqrt() * (spread.max - spread.min));
        spreads
    }
}

/// Fixed pieces, combined in order, give the same result on any number of threads.
fn fold_columns<A: Copy + Send + Sync>(
    matrix: ArrayView2<'_, f64>,
    zero: A,
    map: impl Fn(usize, f64) -> A + Sync,
    combine: impl Fn(A, A) -> A + Sync,
) -> Vec<A> {
    let fold = |rows: ArrayView2<'_, f64>| {
        let mut totals = vec![zero; matrix.ncols()];
        for row in rows.rows() {
            totals
                .iter_mut()
                .zip(row)
                .enumerate()
                .for_each(|(column, (total, &value))| *total = combine(*total, map(column, value)));
        }
        totals
    };
    let pieces: Vec<_> = matrix
        .axis_chunks_iter(Axis(0), matrix.nrows().div_ceil(64).max(256))
        .collect();
    let parts: Vec<Vec<A>> = pieces.into_par_iter().map(fold).collect();
    (0..matrix.ncols())
        .map(|column| {
            parts
                .iter()
                .fold(zero, |total, part| combine(total, part[column]))
        })
        .collect()
}

/// Refuses values whose distances cannot be worked out in f64.
pub fn check_range(spreads: &[Spread], name: impl Fn(usize) -> String) -> Result<()> {
    if let Some(at) = spreads
        .iter()
        .position(|spread| !(spread.min >= -LARGEST && spread.max <= LARGEST))
    {
        refuse!("{} has values beyond the limit of ±1e150", name(at));
    }
    if spreads
        .iter()
        .all(|spread| spread.max.abs().max(spread.min.abs()) < 1.0 / LARGEST)
        && spreads.iter().any(|spread| spread.max > spread.min)
    {
        refuse!("every value is below the limit of 1e-150");
    }
    Ok(())
}

/// A column with one value becomes zeros.
pub fn rescale(matrix: &mut ArcArray2<f64>, spreads: &[Spread], scale: Scale) {
    let shift_and_divide = |matrix: &mut ArcArray2<f64>, steps: Vec<(f64, f64)>| {
        for_each_row(matrix, |row| {
            for (value, &(origin, width)) in row.iter_mut().zip(&steps) {
                *value = if width > 0.0 {
                    (*value - origin) / width
                } else {
                    0.0
                };
            }
        });
    };
    match scale {
        Scale::Auto | Scale::None => {}
        Scale::Zscore => shift_and_divide(
            matrix,
            spreads
                .iter()
                .map(|spread| (spread.mean, spread.sd))
                .collect(),
        ),
        Scale::Minmax => shift_and_divide(
            matrix,
            spreads
                .iter()
                .map(|spread| (spread.min, spread.max - spread.min))
                .collect(),
        ),
        Scale::Log => {
            for_each_row(matrix, |row| {
                row.iter_mut()
                    .for_each(|value| *value = value.abs().ln_1p().copysign(*value))
            });
            let spreads = Spread::of_columns(matrix.view());
            rescale(matrix, &spreads, Scale::Zscore);
        }
    }
}

/// No row may be all zero.
pub fn to_unit_length(matrix: &mut ArcArray2<f64>) {
    for_each_row(matrix, |row| {
        // Dividing by the largest first keeps the squares in range, and gives rows in one direction the same bits.
        let largest = row.iter().fold(0.0, |largest: f64, value| {
            if value.abs() > largest {
                value.abs()
            } else {
                largest
            }
        });
        row.iter_mut().for_each(|value| *value /= largest);
        let view = ndarray::aview1(row);
        let shrink = 1.0 / view.dot(&view).sqrt();
        row.iter_mut().for_each(|value| *value *= shrink);
    });
}

fn for_each_row(matrix: &mut ArcArray2<f64>, change: impl Fn(&mut [f64]) + Sync + Send) {
    let dims = matrix.ncols();
    matrix
        .as_slice_mut()
        .unwrap_or_default()
        .par_chunks_mut(dims)
        .with_min_len(1 + 4096 / dims)
        .for_each(change);
}
