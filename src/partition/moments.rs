//! Where clusters lie, for rows that have coordinates.

use ndarray::Array2;

use super::labels::Partition;
use crate::geometry::Space;

/// Each cluster's centre and spread.
///
/// A centre is held as an offset from the cluster's first row, which keeps its
/// precision when a tight cluster lies far from the origin.
#[derive(Clone)]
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
        let mut variances = Vec::with_capacity(partition.k());
        for (squares, offset) in squares.chunks(dims).zip(offsets.rows()) {
            let about_anchor: f64 = squares.iter().sum();
            variances.push((about_anchor - offset.dot(&offset)).max(0.0));
        }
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
