//! The accuracy guarantee of the pass in f32: which of its scores can stand.
//!
//! Against plain f64, every mean silhouette is within 1e-6, and each a(i) and b(i) is within
//! 1e-5 of its own size. Arithmetic in f32 costs a small share of each distance. Rounding the
//! rows to f32 can cost any share of it, when close rows lie far from the median, so that part
//! is bounded for each row: by the triangle inequality, a mean distance is off by no more than
//! the row's own rounding plus the cluster's mean rounding.

use fearless_simd::{Simd, SimdBase, f64x8};

use super::RowScore;
use super::lanes::{LaneScores, WIDE_LANES};
use super::tile::Sums;
use crate::geometry::Space;
use crate::partition::Partition;

/// How far rounding the rows may move s(i). The rest of the 1e-6 is left for the arithmetic.
const MOST_ERROR_IN_S: f64 = 8e-7;
/// How far it may move a(i) or b(i), as a share of that value: half of the 1e-5. This needs a
/// limit of its own, because s(i) hardly depends on the smaller of the two when it is tiny.
const MOST_RELATIVE_ERROR: f64 = 5e-6;

/// Bounds what rounding can have done to the scores of one clustering.
pub struct Judge<'a> {
    space: &'a Space,
    pub partition: &'a Partition,
    /// The mean rounding of each cluster's rows. The far ones are measured unrounded.
    roundings: Vec<f64>,
    /// Whether all of a cluster's rows are the same, which makes a = 0 exact.
    uniform: Vec<bool>,
    floor: f64,
    /// What raising a distance by the floor rounds away, however small the distance.
    grid_error: f64,
}

impl<'a> Judge<'a> {
    pub fn new(space: &'a Space, partition: &'a Partition, floor: f32) -> Self {
        let mut roundings = vec![0.0; partition.k()];
        for (row, cluster) in partition.assigned() {
            if !space.narrow.far.contains(row) {
                roundings[cluster] += f64::from(space.narrow.rounding[row]);
            }
        }
        for (total, &size) in roundings.iter_mut().zip(partition.sizes()) {
            *total /= size as f64;
        }
        Self {
            space,
            partition,
            roundings,
            uniform: partition.uniform_clusters(|row| space.row(row)),
            floor: f64::from(floor),
            grid_error: f64::from(floor * f32::EPSILON / 2.0),
        }
    }

    /// The scores of the rows in one `half` of a panel, from the panel's sums for each cluster.
    #[inline(always)]
    pub fn scores<S: Simd>(
        &self,
        simd: S,
        rows: &[u32],
        sums: &[Sums],
        half: usize,
    ) -> [RowScore; WIDE_LANES] {
        let mut lanes = LaneScores::new(simd, self.partition, rows.iter().map(|&row| row as usize));
        // Any other cluster could be the true neighbor, if its rows were rounded enough.
        let mut lowest_possible_b = f64x8::splat(simd, f64::INFINITY);
        for (cluster, &size) in self.partition.sizes().iter().enumerate() {
            let means = sums[cluster].half(simd, half) / size as f64 - self.floor;
            let others = lanes.offer(cluster, means);
            lowest_possible_b = lowest_possible_b.min(others - self.roundings[cluster]);
        }
        let mut scores = lanes.finish(self.partition);
        for (lane, &row) in rows.iter().enumerate() {
            scores[lane] = self.vouch_for(row as usize, scores[lane], lowest_possible_b[lane]);
        }
        scores
    }

    /// The score in the matrix's units, or a blank if it could be too far off.
    fn vouch_for(&self, row: usize, score: RowScore, lowest_possible_b: f64) -> RowScore {
        // Its distances are off the grid.
        if self.space.narrow.far.contains(row) {
            return RowScore::BLANK;
        }

        let Some(own) = self.partition.cluster_of(row) else {
            return score;
        };
        let a = score.a().unwrap_or(0.0);
        let b = score.b();
        let row_error = f64::from(self.space.narrow.rounding[row]) + self.grid_error;
        let a_error = if self.uniform[own] {
            0.0
        } else {
            row_error + self.roundings[own]
        };
        let b_error = row_error + b - lowest_possible_b;

        let s_is_close = a_error + b_error <= MOST_ERROR_IN_S * a.max(b);
        let a_is_close = a_error <= MOST_RELATIVE_ERROR * a;
        let b_is_close = b_error <= MOST_RELATIVE_ERROR * b;
        if s_is_close && a_is_close && b_is_close {
            score.scaled(self.space.narrow.unit)
        } else {
            RowScore::BLANK
        }
    }
}
