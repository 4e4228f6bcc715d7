//! The points that k-means works on, and their totals by cluster.

use std::ops::Range;

use fearless_simd::Level;

use crate::geometry::{Points, Real};
use crate::progress::Progress;

/// Sums kept side by side, so that the compiler can use vectors.
const SEPARATE_SUMS: usize = 8;

/// The points to cluster, each standing for one row or for `weights` rows.
#[derive(Clone, Copy)]
pub struct WeightedPoints<'a, T> {
    pub points: &'a Points<T>,
    pub weights: Option<&'a [T]>,
    /// Whether near points lie side by side.
    pub is_ordered: bool,
    pub level: Level,
    pub progress: &'a Progress,
}

impl<'a, T: Real> WeightedPoints<'a, T> {
    /// Points that stand for one row each.
    pub fn rows(points: &'a Points<T>, level: Level, progress: &'a Progress) -> Self {
        Self {
            points,
            weights: None,
            is_ordered: false,
            level,
            progress,
        }
    }

    /// The same points, to be measured against every centre.
    pub fn unordered(self) -> Self {
        Self {
            is_ordered: false,
            ..self
        }
    }

    pub fn weight(&self, point: usize) -> f64 {
        self.weights.map_or(1.0, |weights| weights[point].into())
    }

    /// The weighted sum of one value for each point.
    pub fn total(&self, values: &[T]) -> f64 {
        self.total_of(0..self.points.len(), values)
    }

    /// The part of that sum that comes from these points.
    pub fn total_of(&self, points: Range<usize>, values: &[T]) -> f64 {
        let (chunks, rest) = values[points.clone()].as_chunks::<SEPARATE_SUMS>();
        let mut sums = [0.0f64; SEPARATE_SUMS];
        if let Some(weights) = self.weights {
            let (weight_chunks, weight_rest) = weights[points].as_chunks::<SEPARATE_SUMS>();
            for (values, weights) in chunks.iter().zip(weight_chunks) {
                add_weighted(&mut sums, values, weights);
            }
            add_weighted(&mut sums, rest, weight_rest);
        } else {
            let ones = &[T::from(1u8); SEPARATE_SUMS];
            for values in chunks {
                add_weighted(&mut sums, values, ones);
            }
            add_weighted(&mut sums, rest, ones);
        }
        sums.iter().sum()
    }
}

#[inline(always)]
fn add_weighted<T: Real>(sums: &mut [f64; SEPARATE_SUMS], values: &[T], weights: &[T]) {
    for ((sum, &value), &weight) in sums.iter_mut().zip(values).zip(weights) {
        *sum += (value * weight).into();
    }
}

/// The running sum and weight of each cluster's points.
#[derive(Clone)]
pub struct ClusterSums {
    sums: Vec<f64>,
    pub masses: Vec<f64>,
}

impl ClusterSums {
    pub fn of<T: Real>(
        data: WeightedPoints<'_, T>,
        k: usize,
        label: impl Fn(usize) -> usize,
    ) -> Self {
        let mut totals = Self {
            sums: vec![0.0; k * data.points.dims()],
            masses: vec![0.0; k],
        };
        for point in 0..data.points.len() {
            totals.add(label(point), data.points.row(point), data.weight(point));
        }
        totals
    }

    pub fn add<T: Real>(&mut self, cluster: usize, row: &[T], weight: f64) {
        self.masses[cluster] += weight;
        for (sum, &value) in self.sums[cluster * row.len()..].iter_mut().zip(row) {
            *sum += weight * value.into();
        }
    }

    /// Wipes the rounding that points leave behind when they are taken out of a cluster.
    pub fn clear_sum(&mut self, cluster: usize, dims: usize) {
        self.sums[cluster * dims..][..dims].fill(0.0);
    }

    pub fn mean<T: Real>(&self, cluster: usize, dims: usize) -> impl Iterator<Item = T> {
        let share = 1.0 / self.masses[cluster];
        self.sums[cluster * dims..][..dims]
            .iter()
            .map(move |sum| T::from_f64(sum * share))
    }
}
