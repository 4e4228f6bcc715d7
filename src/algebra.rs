//! The arithmetic that several parts share: quantiles, and what lies between ndarray's products and nalgebra's
//! decompositions.

use nalgebra::DMatrix;
use ndarray::{Array1, Array2, ArrayView2, Axis, s};
use rand::RngExt;

use crate::error::Result;
use crate::progress::Progress;
use crate::random::Stream;

/// Up to this many columns, decomposing their covariance outright is the quicker way.
const FEW_COLUMNS: usize = 64;
/// Spare directions make the wanted ones converge much sooner.
const SPARE_DIRECTIONS: usize = 10;
/// The variances have settled when a round changes them by less than this share.
const SETTLED: f64 = 1e-12;

/// Directions at right angles, one in each column, the strongest first.
pub struct Axes {
    pub directions: Array2<f64>,
    /// Eigenvalues; for principal axes, the variance along each.
    pub strengths: Array1<f64>,
}

pub fn to_nalgebra(matrix: ArrayView2<'_, f64>) -> DMatrix<f64> {
    DMatrix::from_fn(matrix.nrows(), matrix.ncols(), |row, column| {
        matrix[[row, column]]
    })
}

pub fn from_nalgebra(matrix: &DMatrix<f64>) -> Array2<f64> {
    Array2::from_shape_fn(matrix.shape(), |place| matrix[place])
}

/// The eigenvectors of a finite symmetric matrix.
pub fn eigen(symmetric: ArrayView2<'_, f64>) -> Axes {
    let found = to_nalgebra(symmetric).symmetric_eigen();
    let mut order: Vec<usize> = (0..symmetric.nrows()).collect();
    order.sort_by(|&a, &b| found.eigenvalues[b].total_cmp(&found.eigenvalues[a]));
    Axes {
        directions: Array2::from_shape_fn(symmetric.dim(), |(row, at)| {
            found.eigenvectors[(row, order[at])]
        }),
        strengths: order.iter().map(|&at| found.eigenvalues[at]).collect(),
    }
}

/// The rows less their mean.
pub fn centered(rows: ArrayView2<'_, f64>) -> Array2<f64> {
    &rows - &rows.mean_axis(Axis(0)).unwrap_or_default()
}

/// At most `count` principal axes of centred rows. Wide rows take up to `rounds` rounds of subspace iteration: a
/// few find a subspace that holds nearly as much variance, and hundreds may be needed to part axes of like strength.
pub fn principal_axes(
    centered: ArrayView2<'_, f64>,
    count: usize,
    rounds: usize,
    progress: &Progress,
) -> Result<Axes> {
    let (rows, dims) = centered.dim();
    let within = |rows_in_basis: ArrayView2<'_, f64>| {
        eigen((rows_in_basis.t().dot(&rows_in_basis) / rows as f64).view())
    };
    let width = (count + SPARE_DIRECTIONS).min(rows);
    if dims <= FEW_COLUMNS.max(width) {
        return Ok(within(centered).first(count));
    }
    let mut generator = Stream::Projection.generator(0);
    let mut scores =
        Array2::from_shape_simple_fn((rows, width), || generator.random::<f64>() - 0.5);
    let mut captured = 0.0;
    let mut round = 0;
    loop {
        progress.check()?;
        let basis = from_nalgebra(&to_nalgebra(centered.t().dot(&scores).view()).qr().q());
        scores = centered.dot(&basis);
        let axes = within(scores.view()).first(count);
        let total = axes.strengths.sum();
        round += 1;
        if round >= rounds || total - captured <= SETTLED * total {
            return Ok(Axes {
                directions: basis.dot(&axes.directions),
                strengths: axes.strengths,
            });
        }
        captured = total;
    }
}

impl Axes {
    fn first(self, count: usize) -> Self {
        let count = count.min(self.strengths.len());
        Self {
            directions: self.directions.slice(s![.., ..count]).to_owned(),
            strengths: self.strengths.slice(s![..count]).to_owned(),
        }
    }
}

/// The value that this share of the values lie below, or 0 if there are none.
pub fn quantile<T: Copy + Default + Into<f64>>(mut values: Vec<T>, share: f64) -> T {
    let Some(last) = values.len().checked_sub(1) else {
        return T::default();
    };
    let at = last.min((values.len() as f64 * share) as usize);
    *values
        .select_nth_unstable_by(at, |&a, &b| a.into().total_cmp(&b.into()))
        .1
}

/// Of the values that are not NaN, if any is.
pub fn median(values: impl Iterator<Item = f64>) -> Option<f64> {
    let mut values: Vec<f64> = values.filter(|value| !value.is_nan()).collect();
    let count = values.len();
    if count == 0 {
        return None;
    }
    let (below, &mut upper, _) = values.select_nth_unstable_by(count / 2, f64::total_cmp);
    if count % 2 == 1 {
        return Some(upper);
    }
    let lower = below.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    Some(upper.midpoint(lower))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{assert_close, blobs};

    #[test]
    fn iteration_finds_the_axes_that_a_full_decomposition_does() {
        for rows in [12, 150] {
            let matrix = centered(blobs(rows, 80, 4, 2.0, 1).view());
            let whole = eigen((matrix.t().dot(&matrix) / rows as f64).view());
            let found = principal_axes(matrix.view(), 3, 100, &Progress::default()).unwrap();
            for axis in 0..3 {
                assert_close(found.strengths[axis], whole.strengths[axis], 1e-8);
                let cosine = found
                    .directions
                    .column(axis)
                    .dot(&whole.directions.column(axis));
                assert_close(cosine.abs(), 1.0, 1e-8);
            }
        }
    }
}
