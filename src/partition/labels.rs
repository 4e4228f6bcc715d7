//! Which cluster each row is in.

use std::collections::HashMap;
use std::hash::Hash;

use ndarray::{Array2, ArrayView2, Axis};

/// Rows in clusters that are numbered from 0: in the order of their first rows, unless reordered.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Partition {
    /// A row that is left out has the label `k`, so that it can index a spare slot.
    labels: Vec<u32>,
    sizes: Vec<usize>,
    first_rows: Vec<usize>,
}

impl Partition {
    /// From codes below `bound`; `None` leaves a row out.
    pub fn from_codes(codes: impl Iterator<Item = Option<usize>>, bound: usize) -> Self {
        const UNSEEN: u32 = u32::MAX;
        let mut numbers = vec![UNSEEN; bound];
        let mut sizes = Vec::new();
        let mut first_rows = Vec::new();
        let mut labels = Vec::with_capacity(codes.size_hint().0);
        for (row, code) in codes.enumerate() {
            let Some(code) = code else {
                labels.push(UNSEEN);
                continue;
            };
            if numbers[code] == UNSEEN {
                numbers[code] = sizes.len() as u32;
                sizes.push(0);
                first_rows.push(row);
            }
            sizes[numbers[code] as usize] += 1;
            labels.push(numbers[code]);
        }
        let left_out = sizes.len() as u32;
        for label in &mut labels {
            *label = left_out.min(*label);
        }
        Self {
            labels,
            sizes,
            first_rows,
        }
    }

    /// Rows with equal keys share a cluster; `None` leaves a row out.
    pub fn from_keys<K: Hash + Eq>(keys: impl ExactSizeIterator<Item = Option<K>>) -> Self {
        let bound = keys.len();
        let mut codes = HashMap::new();
        let mut code = |key| {
            let next = codes.len();
            *codes.entry(key).or_insert(next)
        };
        Self::from_codes(keys.map(|key| key.map(&mut code)), bound)
    }

    /// The same clusters, numbered by their places in `order`, which lists each once.
    pub fn reordered(mut self, order: &[usize]) -> Self {
        let mut numbers = vec![self.k() as u32; self.k() + 1];
        for (number, &cluster) in (0..).zip(order) {
            numbers[cluster] = number;
        }
        for label in &mut self.labels {
            *label = numbers[*label as usize];
        }
        self.sizes = order.iter().map(|&cluster| self.sizes[cluster]).collect();
        self.first_rows = order
            .iter()
            .map(|&cluster| self.first_rows[cluster])
            .collect();
        self
    }

    pub fn k(&self) -> usize {
        self.sizes.len()
    }

    pub fn labels(&self) -> &[u32] {
        &self.labels
    }

    pub fn cluster_of(&self, row: usize) -> Option<usize> {
        Some(self.labels[row] as usize).filter(|&label| label < self.k())
    }

    pub fn sizes(&self) -> &[usize] {
        &self.sizes
    }

    pub fn first_rows(&self) -> &[usize] {
        &self.first_rows
    }

    /// How many rows are in some cluster.
    pub fn covered(&self) -> usize {
        self.sizes.iter().sum()
    }

    pub fn left_out(&self) -> usize {
        self.labels.len() - self.covered()
    }

    /// Each row that is in a cluster, with that cluster.
    pub fn assigned(&self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.labels.len()).filter_map(|row| Some((row, self.cluster_of(row)?)))
    }

    /// The rows of each cluster, ascending.
    pub fn members(&self) -> Vec<Vec<u32>> {
        let mut members: Vec<Vec<u32>> = self
            .sizes
            .iter()
            .map(|&size| Vec::with_capacity(size))
            .collect();
        for (row, cluster) in self.assigned() {
            members[cluster].push(row as u32);
        }
        members
    }

    /// For each cluster, whether all its rows have the same `value`.
    pub fn uniform_clusters<V: PartialEq>(&self, value: impl Fn(usize) -> V) -> Vec<bool> {
        let mut uniform = vec![true; self.k()];
        for (row, cluster) in self.assigned() {
            uniform[cluster] = uniform[cluster] && value(row) == value(self.first_rows()[cluster]);
        }
        uniform
    }

    /// Each cluster's mean of the `dims` values that `values` gives for a row.
    pub fn means<I: IntoIterator<Item = f64>>(
        &self,
        dims: usize,
        values: impl Fn(usize) -> I,
    ) -> Array2<f64> {
        let mut sums = vec![0.0; self.k() * dims];
        for (row, cluster) in self.assigned() {
            for (sum, value) in sums[cluster * dims..][..dims].iter_mut().zip(values(row)) {
                *sum += value;
            }
        }
        Array2::from_shape_fn((self.k(), dims), |(cluster, dim)| {
            sums[cluster * dims + dim] / self.sizes[cluster] as f64
        })
    }

    /// Each cluster's mean row, summed as offsets from its first. That keeps the precision of a tight
    /// cluster far out, and the mean of copies is exactly their row.
    pub fn anchored_means(&self, rows: ArrayView2<'_, f64>) -> Array2<f64> {
        let anchors = rows.select(Axis(0), self.first_rows());
        let offsets = self.means(rows.ncols(), |row| {
            let anchor = anchors.row(self.labels[row] as usize);
            let pairs = rows.row(row).into_iter().zip(anchor);
            pairs.map(|(value, anchor)| value - anchor)
        });
        offsets + anchors
    }
}
