//! The coordinates that a mixture is fitted in: the leading principal components, each of variance 1.
//! Constant, repeated and surplus columns would otherwise leave every covariance singular.

use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis};
use rayon::prelude::*;

use crate::algebra;
use crate::error::Result;
use crate::geometry::Points;
use crate::progress::Progress;

/// The work, and the rows that a covariance needs, grow with the square of this.
const MOST_DIMS: usize = 32;
/// A covariance from fewer rows than this for each dimension is mostly chance.
const ROWS_PER_DIM: usize = 5;
const LEAST_DIMS: usize = 2;
/// Any subspace that holds nearly the most variance will do.
const ITERATION_ROUNDS: usize = 4;
/// An axis with less than this share of the first one's variance is rounding.
const LEAST_STRENGTH: f64 = 1e-13;
/// No cluster is taken to have less than this share of the table's variance along any axis.
const LEAST_VARIANCE: f64 = 1e-8;
/// Values that are projected at once.
const PIECE: usize = 1 << 16;

#[derive(Clone, Debug, PartialEq)]
pub struct Basis {
    pub origin: Array1<f64>,
    /// A row less the origin, times this, gives its coordinates.
    pub axes: Array2<f64>,
}

impl Basis {
    /// Also gives the rows' standard deviation along each axis, as a share of the first.
    /// `unit` is about the rows' radius, which keeps sums of squares in range.
    pub fn of(
        rows: ArrayView2<'_, f64>,
        unit: f64,
        progress: &Progress,
    ) -> Result<(Self, Array1<f64>)> {
        let origin = rows.mean_axis(Axis(0)).unwrap_or_default();
        let centered = (&rows - &origin) / unit;
        let most = (rows.nrows() / ROWS_PER_DIM).clamp(LEAST_DIMS, MOST_DIMS);
        let found = algebra::principal_axes(centered.view(), most, ITERATION_ROUNDS, progress)?;
        // A sample of a table that is nearly all one row may have no spread at all.
        let first = found.strengths[0].max(f64::EPSILON.powi(2));
        let is_real = |&axis: &usize| axis == 0 || found.strengths[axis] > LEAST_STRENGTH * first;
        let kept: Vec<usize> = (0..found.strengths.len()).filter(is_real).collect();
        let mut variances = found.strengths.select(Axis(0), &kept);
        variances[0] = first;
        let axes = found.directions.select(Axis(1), &kept) / variances.sqrt() / unit;
        Ok((Self { origin, axes }, (variances / first).sqrt()))
    }

    pub fn project(&self, rows: ArrayView2<'_, f64>) -> Points<f64> {
        let step = PIECE.div_ceil(rows.ncols());
        let pieces: Vec<_> = rows.axis_chunks_iter(Axis(0), step).collect();
        let values = pieces
            .into_par_iter()
            .flat_map_iter(|piece| (&piece - &self.origin).dot(&self.axes))
            .collect();
        Points::new(values, self.axes.ncols())
    }

    /// The covariance that rounding alone gives these rows. Added to every cluster's, it stops one from
    /// collapsing onto a single level of a rating or a count, where its density would have no bound.
    pub fn rounding(&self, rows: ArrayView2<'_, f64>) -> Array2<f64> {
        // An even spread over one step has this standard deviation.
        let sds = rows.map_axis(Axis(0), least_step) / 12f64.sqrt();
        let spread = &self.axes * &sds.insert_axis(Axis(1));
        spread.t().dot(&spread) + LEAST_VARIANCE * Array2::<f64>::eye(self.axes.ncols())
    }
}

/// The least difference between two of a column's values, or 0 if it has only one.
fn least_step(column: ArrayView1<'_, f64>) -> f64 {
    let mut values = column.to_vec();
    values.sort_unstable_by(f64::total_cmp);
    values.dedup();
    let steps = values.windows(2).map(|pair| pair[1] - pair[0]);
    steps.reduce(f64::min).unwrap_or(0.0)
}
