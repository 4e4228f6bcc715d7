//! Choosing a plane through points of two dimensions or more, and dropping them onto it.

use ndarray::{Array1, Array2, ArrayView1, ArrayView2, Axis, s};

use crate::algebra;
use crate::error::Result;
use crate::geometry::Space;
use crate::partition::Partition;
use crate::progress::Progress;

/// The axes are fitted on about this many values, and then applied to all.
const FITTED_CELLS: usize = 2_000_000;
/// But on no fewer rows than this, however wide they are.
const FEWEST_FITTED_ROWS: usize = 500;
/// If two components are so alike that this many rounds cannot part them, either will do.
const MOST_ROUNDS: usize = 20;
/// Centres that spread this much less across than along lie on a line.
const COLLINEAR: f64 = 1e-9;
/// Rows projected together, which bounds their copy and the wait for a cancellation.
const PIECE: usize = 1024;

pub struct Cloud<'a> {
    space: &'a Space,
    /// Evenly spaced rows.
    sample: ArrayView2<'a, f64>,
    origin: Array1<f64>,
}

/// The points on a plane.
pub struct Shadow {
    /// A row for each point, and a column for each axis.
    pub scores: Array2<f64>,
    /// Each axis's share of the variance.
    pub shares: Array1<f64>,
}

impl<'a> Cloud<'a> {
    pub fn new(space: &'a Space) -> Self {
        let matrix = space.matrix();
        let longest_stride = matrix.nrows().div_ceil(FEWEST_FITTED_ROWS);
        let stride = (matrix.len() / FITTED_CELLS).clamp(1, longest_stride);
        let sample = matrix.slice_move(s![..;stride, ..]);
        Self {
            space,
            sample,
            origin: sample.mean_axis(Axis(0)).unwrap_or_default(),
        }
    }

    /// From the origin, in a unit that keeps their squares in range.
    fn offsets(&self, rows: ArrayView2<'_, f64>) -> Array2<f64> {
        (&rows - &self.origin) / self.space.narrow.unit
    }

    /// The two directions of most variance, a column each.
    pub fn principal_plane(&self, progress: &Progress) -> Result<Array2<f64>> {
        let sample = self.offsets(self.sample);
        Ok(algebra::principal_axes(sample.view(), 2, MOST_ROUNDS, progress)?.directions)
    }

    /// The two directions of most variance between the clusters. Where their centres lie on a line, as two always do,
    /// the second is that of most variance across it.
    pub fn separating_plane(
        &self,
        partition: &Partition,
        progress: &Progress,
    ) -> Result<Array2<f64>> {
        let space = self.space;
        let centers = partition.means(space.dims(), |point| space.row(point).iter().copied());
        let centers = self.offsets(centers.view());
        let sizes: Array1<f64> = partition.sizes().iter().map(|&size| size as f64).collect();
        let mean = sizes.dot(&centers) / sizes.sum();
        let weighted = (centers - mean) * sizes.sqrt().insert_axis(Axis(1));
        let mut axes = algebra::principal_axes(weighted.view(), 2, MOST_ROUNDS, progress)?;
        if axes.strengths[1] <= COLLINEAR * axes.strengths[0] {
            let across = self.widest_across(axes.directions.column(0), progress)?;
            axes.directions.column_mut(1).assign(&across);
        }
        Ok(axes.directions)
    }

    fn widest_across(&self, line: ArrayView1<'_, f64>, progress: &Progress) -> Result<Array1<f64>> {
        let sample = self.offsets(self.sample);
        let along = sample.dot(&line).insert_axis(Axis(1));
        let rest = sample - along * line;
        let axes = algebra::principal_axes(rest.view(), 1, MOST_ROUNDS, progress)?;
        Ok(axes.directions.column(0).to_owned())
    }

    pub fn cast(&self, directions: &Array2<f64>, progress: &Progress) -> Result<Shadow> {
        // A direction's sign is arbitrary. This way, larger values tend to lie right and up.
        let directions = directions * directions.sum_axis(Axis(0)).signum();
        let matrix = self.space.matrix();
        let mut scores = Array2::zeros((matrix.nrows(), 2));
        let mut squares = 0.0;
        let mut sum = Array1::<f64>::zeros(matrix.ncols());
        let pieces = matrix.axis_chunks_iter(Axis(0), PIECE);
        for (rows, mut scores) in pieces.zip(scores.axis_chunks_iter_mut(Axis(0), PIECE)) {
            progress.check()?;
            let offsets = self.offsets(rows);
            squares += offsets.iter().map(|offset| offset * offset).sum::<f64>();
            sum += &offsets.sum_axis(Axis(0));
            scores.assign(&offsets.dot(&directions));
        }
        let rows = matrix.nrows() as f64;
        let variance = (squares / rows - sum.dot(&sum) / rows / rows).max(f64::MIN_POSITIVE);
        let shares = (scores.var_axis(Axis(0), 0.0) / variance).clamp(0.0, 1.0);
        Ok(Shadow { scores, shares })
    }
}
