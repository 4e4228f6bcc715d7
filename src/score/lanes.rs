//! The scores of several rows at once, one in each vector lane.

use fearless_simd::{Select, Simd, SimdBase, f64x8};

use super::RowScore;
use crate::geometry::Real;
use crate::partition::Partition;

pub const WIDE_LANES: usize = <f64 as Real>::LANES;

/// [`RowScore::from_means`] for up to [`WIDE_LANES`] rows, without a branch for each cluster.
pub struct LaneScores<S: Simd> {
    simd: S,
    /// Clusters are held as floats, so that they share vector masks with the means.
    own: f64x8<S>,
    own_mean: f64x8<S>,
    neighbor: f64x8<S>,
    neighbor_mean: f64x8<S>,
}

impl<S: Simd> LaneScores<S> {
    #[inline(always)]
    pub fn new(simd: S, partition: &Partition, rows: impl Iterator<Item = usize>) -> Self {
        let mut own = [0.0; WIDE_LANES];
        for (own, row) in own.iter_mut().zip(rows) {
            *own = f64::from(partition.labels()[row]);
        }
        Self {
            simd,
            own: f64x8::load_array_ref(simd, &own),
            own_mean: f64x8::splat(simd, f64::NAN),
            neighbor: f64x8::splat(simd, 0.0),
            neighbor_mean: f64x8::splat(simd, f64::INFINITY),
        }
    }

    /// Takes in each row's mean distance to a cluster. Returns them with infinity for the cluster's own rows.
    #[inline(always)]
    pub fn offer(&mut self, cluster: usize, means: f64x8<S>) -> f64x8<S> {
        let cluster = f64x8::splat(self.simd, f64::from(cluster as u32));
        let is_own = self.own.simd_eq(cluster);
        self.own_mean = is_own.select(means, self.own_mean);
        let others = is_own.select(f64x8::splat(self.simd, f64::INFINITY), means);
        let is_nearer = others.simd_lt(self.neighbor_mean);
        self.neighbor = is_nearer.select(cluster, self.neighbor);
        self.neighbor_mean = is_nearer.select(others, self.neighbor_mean);
        others
    }

    #[inline(always)]
    pub fn finish(self, partition: &Partition) -> [RowScore; WIDE_LANES] {
        let mut scores = [RowScore::BLANK; WIDE_LANES];
        for (lane, score) in scores.iter_mut().enumerate() {
            let own = self.own[lane] as usize;
            let neighbor = self.neighbor[lane] as usize;
            score.offer(partition, own, neighbor, self.neighbor_mean[lane]);
            if own < partition.k() {
                score.offer(partition, own, own, self.own_mean[lane]);
            }
        }
        scores
    }
}
