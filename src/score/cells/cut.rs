//! Cutting a cluster into cells of about equal scatter, so that far and sparse rows get small ones.

use rayon::prelude::*;

use crate::error::Result;
use crate::geometry::Points;
use crate::progress::Progress;

/// Cells with this share of the largest scatter are halved in one round, which threads can share.
const SHARE_OF_LARGEST: f64 = 0.4;

/// The cells of one cluster.
pub struct Cut {
    pub cells: Vec<Cell>,

    pub size: usize,
}

/// Some rows that lie close together.
pub struct Cell {
    /// Row after row.
    values: Vec<f32>,
    pub center: Vec<f64>,
    /// The sum of the rows' squared distances from the centre.
    pub scatter: f64,
    widest_dim: usize,
}

impl Cut {
    pub fn whole(points: &Points<f32>, rows: &[u32]) -> Self {
        let mut values = Vec::with_capacity(rows.len() * points.dims());
        for &row in rows {
            values.extend_from_slice(points.row(row as usize));
        }
        let cell = Cell::new(values, points.dims());
        Self {
            size: rows.len(),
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
            let is_small = |cell: &Cell| cell.scatter < SHARE_OF_LARGEST * largest;
            let least_kept = (2 * self.cells.len()).saturating_sub(count);
            let kept = self.cells.partition_point(is_small).max(least_kept);
            let large = self.cells.split_off(kept);
            self.cells
                .par_extend(large.into_par_iter().flat_map_iter(Cell::halves));
        }
        Ok(())
    }
}

impl Cell {
    fn new(values: Vec<f32>, dims: usize) -> Self {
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
        let side = |row: &[f32]| usize::from(f64::from(row[self.widest_dim]) > middle);
        let dims = self.center.len();
        let above: usize = self.rows().map(side).sum();
        let mut halves = [self.size() - above, above].map(|rows| Vec::with_capacity(rows * dims));
        for row in self.rows() {
            halves[side(row)].extend_from_slice(row);
        }
        halves.map(|values| Self::new(values, dims))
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
