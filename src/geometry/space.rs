//! The scaled rows, with the single-precision copy that most of the work runs on.

use fearless_simd::Level;
use ndarray::{ArcArray2, ArrayView2};
use rayon::prelude::*;

use super::Points;
use super::far::FarRows;
use super::repeats::{Repeats, count_distinct};

/// The origin need only lie among the rows, so the median of about this many will do.
const MEDIAN_SAMPLE: usize = 101;
/// Keeps the unit and its inverse finite when all rows are the same.
const LEAST_RADIUS: f64 = 1e-160;
/// Fewer are not worth handing to another thread.
const LEAST_MEDIANS_PER_TASK: usize = 256;
const LEAST_VALUES_PER_TASK: usize = 16_384;

pub struct Space {
    matrix: ArcArray2<f64>,
    pub narrow: Narrow,
    pub repeats: Option<Repeats>,
    /// The instruction set that the kernels run on.
    pub level: Level,
}

/// The rows in f32: moved to their median and scaled by a power of two to lie within 1 of it.
pub struct Narrow {
    pub points: Points<f32>,
    /// What one unit here is in the matrix's units.
    pub unit: f64,
    /// How far rounding moved each row. Results are redone in f64 where this could matter.
    pub rounding: Vec<f32>,
    pub far: FarRows,
}

impl Space {
    /// The matrix must be finite and have at least one row and one column.
    pub fn new(matrix: ArcArray2<f64>) -> Self {
        let matrix = if matrix.is_standard_layout() {
            matrix
        } else {
            matrix.as_standard_layout().to_shared()
        };
        let values = matrix.as_slice().unwrap_or_default();
        let dims = matrix.ncols();
        let (narrow, repeats) =
            rayon::join(|| Narrow::new(values, dims), || Repeats::find(values, dims));
        Self {
            matrix,
            narrow,
            repeats,
            level: Level::new(),
        }
    }

    pub fn len(&self) -> usize {
        self.matrix.nrows()
    }

    pub fn dims(&self) -> usize {
        self.matrix.ncols()
    }

    pub fn matrix(&self) -> ArrayView2<'_, f64> {
        self.matrix.view()
    }

    /// Every value, row after row.
    #[inline(always)]
    pub fn values(&self) -> &[f64] {
        self.matrix.as_slice().unwrap_or_default()
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[f64] {
        &self.values()[row * self.dims()..][..self.dims()]
    }

    /// The number of distinct rows, counted no further than `most`.
    pub fn distinct_rows(&self, most: usize) -> usize {
        count_distinct(self.values().chunks(self.dims()), most)
    }
}

impl Narrow {
    fn new(values: &[f64], dims: usize) -> Self {
        // A median, unlike a mean, stays among the rows when one of them is far out.
        let origin: Vec<f64> = (0..dims)
            .into_par_iter()
            .with_min_len(LEAST_MEDIANS_PER_TASK)
            .map(|dim| rough_median(values, dims, dim))
            .collect();
        let rows = values
            .par_chunks(dims)
            .with_min_len(1 + LEAST_VALUES_PER_TASK / dims);
        let squares: Vec<f64> = rows
            .clone()
            .map(|row| super::squared_distance(row, &origin))
            .collect();
        let radius = squares.iter().copied().fold(0.0, f64::max).sqrt();
        // Scaling by a power of two rounds nothing.
        let unit = radius.max(LEAST_RADIUS).log2().ceil().exp2();
        let shrink = 1.0 / unit;

        let mut narrowed = vec![0.0; values.len()];
        let rounding = rows
            .zip(narrowed.par_chunks_mut(dims))
            .map(|(row, narrowed)| narrow_row(row, &origin, shrink, narrowed))
            .collect();
        Self {
            points: Points::new(narrowed, dims),
            unit,
            rounding,
            far: FarRows::find(&squares, unit),
        }
    }
}

/// The median of evenly spaced values of one column.
fn rough_median(values: &[f64], dims: usize, dim: usize) -> f64 {
    let stride = dims * (values.len() / dims).div_ceil(MEDIAN_SAMPLE);
    let mut sample: Vec<f64> = values[dim..].iter().step_by(stride).copied().collect();
    let middle = sample.len() / 2;
    let (_, median, _) = sample.select_nth_unstable_by(middle, f64::total_cmp);
    *median
}

/// Writes a row in f32, and returns how far the rounding moved it.
fn narrow_row(row: &[f64], origin: &[f64], shrink: f64, narrowed: &mut [f32]) -> f32 {
    let mut moved = 0.0;
    for ((narrow, value), origin) in narrowed.iter_mut().zip(row).zip(origin) {
        let wide = (value - origin) * shrink;
        *narrow = wide as f32;
        moved += (wide - f64::from(*narrow)).powi(2);
    }
    moved.sqrt() as f32
}
