//! Rows in the two layouts that the kernel reads.

use rayon::prelude::*;

use super::Real;

/// Fewer are not worth handing to another thread.
const LEAST_PANELS_PER_TASK: usize = 64;

/// Lays up to `T::LANES` rows into a panel, dimension by dimension. Spare lanes are left as they are.
pub fn pack<'a, T: Real>(rows: impl Iterator<Item = &'a [T]>, panel: &mut [T]) {
    for (lane, row) in rows.enumerate() {
        for (lanes, &value) in panel.chunks_exact_mut(T::LANES).zip(row) {
            lanes[lane] = value;
        }
    }
}

/// The same rows one after another and as panels.
pub struct Points<T> {
    rows: Vec<T>,
    panels: Vec<T>,
    dims: usize,
}

impl<T: Real> Points<T> {
    pub fn new(rows: Vec<T>, dims: usize) -> Self {
        let size = dims * T::LANES;
        let mut panels = vec![T::default(); rows.len().next_multiple_of(size)];
        panels
            .par_chunks_mut(size)
            .zip(rows.par_chunks(size))
            .with_min_len(LEAST_PANELS_PER_TASK)
            .for_each(|(panel, rows)| pack(rows.chunks(dims), panel));
        Self { rows, panels, dims }
    }

    /// Just these rows, in this order.
    pub fn select(&self, rows: &[u32]) -> Self {
        Self::new(self.gather(rows), self.dims)
    }

    /// These rows end to end.
    pub fn gather(&self, rows: &[u32]) -> Vec<T> {
        let mut values = Vec::with_capacity(rows.len() * self.dims);
        for &row in rows {
            values.extend_from_slice(self.row(row as usize));
        }
        values
    }

    pub fn len(&self) -> usize {
        self.rows.len() / self.dims
    }

    pub fn dims(&self) -> usize {
        self.dims
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[T] {
        &self.rows[row * self.dims..][..self.dims]
    }

    /// The panels that hold the rows from `first` on, a multiple of `T::LANES`.
    #[inline(always)]
    pub fn panels_from(&self, first: usize) -> std::slice::ChunksExact<'_, T> {
        self.panels[first * self.dims..].chunks_exact(self.dims * T::LANES)
    }
}
