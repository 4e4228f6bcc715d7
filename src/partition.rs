//! Which cluster each row is in, and where those clusters lie.

use std::collections::HashMap;
use std::hash::Hash;

use ndarray::Array2;

use crate::geometry::Space;

/// Rows in clusters that are numbered from 0 in the order of their first rows.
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
        let (mut sizes, mut first_rows) = (Vec::new(), Vec::new());
        let number = |(row, code): (usize, Option<usize>)| {
            let Some(code) = code else { return UNSEEN };
            if numbers[code] == UNSEEN {
                numbers[code] = sizes.len() as u32;
                sizes.push(0);
                first_rows.push(row);
            }
            sizes[numbers[code] as usize] += 1;
            numbers[code]
        };
        let mut labels: Vec<u32> = codes.enumerate().map(number).collect();
        labels
            .iter_mut()
            .for_each(|label| *label = (*label).min(sizes.len() as u32));
        Self {
            labels,
            sizes,
            first_rows,
        }
    }

    /// Rows with equal keys share a cluster; `None` leaves a row out.
    pub fn from_keys<K: Hash + Eq>(keys: impl ExactSizeIterator<Item = Option<K>>) -> Self {
        let (bound, mut codes) = (keys.len(), HashMap::new());
        let mut code = |key| {
            let next = codes.len();
            *codes.entry(key).or_insert(next)
        };
        Self::from_codes(keys.map(|key| key.map(&mut code)), bound)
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
        self.assigned()
            .for_each(|(row, cluster)| members[cluster].push(row as u32));
        members
    }
}

/// Each cluster's centre and spread.
///
/// A centre is held as an offset from the cluster's first row, which keeps its
/// precision when a tight cluster lies far from the origin.
pub struct Moments {
    pub anchors: Array2<f64>,
    pub offsets: Array2<f64>,
    /// The mean squared distance to the centre.
    pub variances: Vec<f64>,
}

impl Moments {
    pub fn of(space: &Space, partition: &Partition) -> Self {
        let dims = space.dims();
        let shares: Vec<f64> = partition
            .sizes()
            .iter()
            .map(|&size| 1.0 / size as f64)
            .collect();
        let mut sums = vec![0.0; partition.k() * dims];
        let mut squares = vec![0.0; partition.k() * dims];
        for (row, cluster) in partition.assigned() {
            let anchor = space.row(partition.first_rows()[cluster]);
            let slots = sums[cluster * dims..]
                .iter_mut()
                .zip(&mut squares[cluster * dims..]);
            for ((sum, square), (value, anchor)) in slots.zip(space.row(row).iter().zip(anchor)) {
                let step = value - anchor;
                *sum += step;
                // Divided first: the squares of the largest values would overflow as a sum.
                *square += step * shares[cluster] * step;
            }
        }
        let shape = (partition.k(), dims);
        let offsets = Array2::from_shape_fn(shape, |(cluster, dim)| {
            sums[cluster * dims + dim] * shares[cluster]
        });
        let variances = (squares.chunks(dims).zip(offsets.rows()))
            .map(|(squares, offset)| (squares.iter().sum::<f64>() - offset.dot(&offset)).max(0.0))
            .collect();
        let anchors = Array2::from_shape_fn(shape, |(cluster, dim)| {
            space.row(partition.first_rows()[cluster])[dim]
        });
        Self {
            anchors,
            offsets,
            variances,
        }
    }

    pub fn centers(&self) -> Array2<f64> {
        &self.anchors + &self.offsets
    }

    /// The sum of squared distances from each row to its centre.
    pub fn inertia(&self, partition: &Partition) -> f64 {
        let total: f64 = self
            .variances
            .iter()
            .zip(partition.sizes())
            .map(|(variance, &size)| variance * size as f64)
            .sum();
        total.min(f64::MAX)
    }
}

/// A partition with its moments: what k-means returns and what scoring takes.
pub struct Grouping {
    pub partition: Partition,
    pub moments: Moments,
}

impl Grouping {
    pub fn new(space: &Space, partition: Partition) -> Self {
        Self {
            moments: Moments::of(space, &partition),
            partition,
        }
    }

    pub fn inertia(&self) -> f64 {
        self.moments.inertia(&self.partition)
    }
}
