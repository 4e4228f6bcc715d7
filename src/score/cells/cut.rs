//! Cutting a cluster into cells of about equal scatter, so that far and sparse rows get small ones.

use rayon::prelude::*;

use crate::error::Result;
use crate::progress::Progress;

/// Cells with this share of the largest scatter are halved in one round, which threads can share.
const SHARE_OF_LARGEST: f64 = 0.4;

/// The cells of one cluster.
pub struct Cut<'a> {
    pub cells: Vec<Cell<'a>>,
    pub size: usize,
}

/// Some rows that lie close together.
pub struct Cell<'a> {
    /// Row after row.
    values: &'a mut [f32],
    pub center: Vec<f64>,
    /// The sum of the rows' squared distances from the centre.
    pub scatter: f64,
    widest_dim: usize,
}

impl<'a> Cut<'a> {
    /// The cluster's rows are laid end to end, and get shuffled as it is cut.
    pub fn whole(values: &'a mut [f32], dims: usize) -> Self {
        let cell = Cell::new(values, dims);
        Self {
            size: cell.size(),
            cells: vec![cell],
        }
    }

    /// Halves cells until there are `count`, or each holds only copies of one row.
    pub fn refine(&mut self, count: usize, progress: &Progress) -> Result<()> {
        while self.cells.len() < count {
            progress.check()?;
            self.cells.sort_by(|a, b| a.scatter.total_cmp(&b.scatter));
            let largest = self.cells[self.cells.len() - 1].scatter;
            if largest == 0.0 {
                break;
            }
            let is_small = |cell: &Cell<'_>| cell.scatter < SHARE_OF_LARGEST * largest;
            let least_kept = (2 * self.cells.len()).saturating_sub(count);
            let kept = self.cells.partition_point(is_small).max(least_kept);
            let large = self.cells.split_off(kept);
            self.cells
                .par_extend(large.into_par_iter().flat_map_iter(Cell::halves));
        }
        Ok(())
    }
}

impl<'a> Cell<'a> {
    fn new(values: &'a mut [f32], dims: usize) -> Self {
        let size = (values.len() / dims) as f64;
        let mut center = vec![0.0; dims];
        for row in values.chunks_exact(dims) {
            for (sum, &value) in center.iter_mut().zip(row) {
                *sum += f64::from(value);
            }
        }
        for sum in &mut center {
            *sum /= size;
        }
        let mut scatters = vec![0.0; dims];
        for row in values.chunks_exact(dims) {
            for ((scatter, &value), mean) in scatters.iter_mut().zip(row).zip(&center) {
                let step = f64::from(value) - mean;
                *scatter += step * step;
            }
        }
        let widest_dim = (0..dims).max_by(|&a, &b| scatters[a].total_cmp(&scatters[b]));
        Self {
            values,
            center,
            scatter: scatters.iter().sum(),
            widest_dim: widest_dim.unwrap_or(0),
        }
    }

    /// Parted at the mean of the widest dimension. The rows must not all be the same.
    fn halves(self) -> [Self; 2] {
        let middle = self.center[self.widest_dim];
        let dims = self.center.len();
        let mut end_of_lower = 0;
        for start in (0..self.values.len()).step_by(dims) {
            let is_lower = f64::from(self.values[start + self.widest_dim]) <= middle;
            // Swapping a row that is not lower does no harm, and spares a branch that cannot be predicted.
            let (passed, rest) = self.values.split_at_mut(start);
            if end_of_lower < start {
                passed[end_of_lower..][..dims].swap_with_slice(&mut rest[..dims]);
            }
            end_of_lower += dims * usize::from(is_lower);
        }
        let (lower, upper) = self.values.split_at_mut(end_of_lower);
        [Self::new(lower, dims), Self::new(upper, dims)]
    }

    pub fn rows(&self) -> std::slice::ChunksExact<'_, f32> {
        self.values.chunks_exact(self.center.len())
    }

    pub fn size(&self) -> usize {
        self.rows().len()
    }

    pub fn variance(&self) -> f64 {
        self.scatter / self.size() as f64
    }

    pub fn narrow_center(&self) -> Vec<f32> {
        self.center.iter().map(|&mean| mean as f32).collect()
    }
}
