//! The definition of one row's silhouette.

use crate::partition::Partition;

/// How well one row sits in its cluster.
// Packed because there is one for every row at every k.
#[derive(Clone, Copy, Debug)]
#[repr(C, packed(4))]
pub struct RowScore {
    a: f64,
    b: f64,
    neighbor: u32,
}

impl RowScore {
    /// A row that no cluster has been offered to yet.
    pub(super) const BLANK: Self = Self {
        a: f64::NAN,
        b: f64::INFINITY,
        neighbor: 0,
    };

    /// A row that has no other cluster to be set against.
    pub(super) const UNDEFINED: Self = Self {
        b: f64::NAN,
        ..Self::BLANK
    };

    pub(super) fn is_blank(&self) -> bool {
        self.b().is_infinite()
    }

    /// Takes in the row's mean distance to all rows of `cluster`, itself included if that is its `own`.
    #[inline(always)]
    pub(super) fn offer(&mut self, partition: &Partition, own: usize, cluster: usize, mean: f64) {
        if cluster == own {
            let size = partition.sizes()[own] as f64;
            self.a = if size > 1.0 {
                mean * (size / (size - 1.0))
            } else {
                f64::NAN
            };
        } else if mean < self.b {
            self.b = mean;
            self.neighbor = cluster as u32;
        }
    }

    /// From the row's mean distance to each cluster.
    #[inline(always)]
    pub(super) fn from_means(
        partition: &Partition,
        row: usize,
        mean: impl Fn(usize) -> f64,
    ) -> Self {
        let own = partition.labels()[row] as usize;
        let mut score = Self::BLANK;
        for cluster in 0..partition.k() {
            score.offer(partition, own, cluster, mean(cluster));
        }
        score
    }

    pub(super) fn scaled(self, factor: f64) -> Self {
        Self {
            a: self.a * factor,
            b: self.b * factor,
            ..self
        }
    }

    pub(super) fn rooted(self) -> Self {
        Self {
            a: self.a.sqrt(),
            b: self.b.sqrt(),
            ..self
        }
    }

    /// The mean distance to the other rows of its cluster; `None` for a row that is alone.
    pub fn a(&self) -> Option<f64> {
        Some(self.a).filter(|a| !a.is_nan())
    }

    /// The lowest mean distance to the rows of one other cluster.
    pub fn b(&self) -> f64 {
        self.b
    }

    /// The cluster that gives [`b`](Self::b), counted from 0 in the order of first rows.
    pub fn neighbor(&self) -> usize {
        self.neighbor as usize
    }

    /// (b − a) / max(a, b); 0 for a row that is alone, and when a = b = 0.
    pub fn s(&self) -> f64 {
        match self.a() {
            Some(a) if a != self.b => (self.b - a) / a.max(self.b),
            _ => 0.0,
        }
    }
}
