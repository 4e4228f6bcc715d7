//! Squared Euclidean scores in O(nkd): the mean squared distance from a row to a cluster is
//! its squared distance to the centre plus the cluster's variance.

use std::ops::Range;

use fearless_simd::{Simd, SimdBase, SimdMask, dispatch, f64x8};
use ndarray::Array2;
use rayon::prelude::*;

use super::RowScore;
use super::lanes::{LaneScores, WIDE_LANES};
use crate::error::Result;
use crate::geometry::{Space, for_each_squared, pack};
use crate::partition::{Grouping, Moments, Partition};
use crate::progress::Progress;

/// Enough to repay a task's scratch space, and a whole number of panels.
const ROWS_PER_TASK: usize = 256;
/// In a mean squared distance under this share of a centre's squared length, that centre's rounding would show.
const LEAST_SHARE_OF_CENTER: f64 = 1e-14;

/// `finish` of every row's score.
pub fn score<R: Clone + Send>(
    space: &Space,
    grouping: &Grouping,
    progress: &Progress,
    finish: impl Fn(RowScore) -> R + Sync,
) -> Result<Vec<R>> {
    let partition = &grouping.partition;
    let clusters = ClusterCenters::new(grouping.moments_in(space));
    let mut scores = vec![finish(RowScore::BLANK); space.len()];
    scores
        .par_chunks_mut(ROWS_PER_TASK)
        .enumerate()
        .try_for_each(|(task, scores)| {
            score_rows(
                space,
                partition,
                &clusters,
                task * ROWS_PER_TASK,
                scores,
                &finish,
            );
            progress.advance(scores.len())
        })?;
    Ok(scores)
}

/// Fills `scores`, which are those of the rows from `first_row` on.
fn score_rows<R>(
    space: &Space,
    partition: &Partition,
    clusters: &ClusterCenters<'_>,
    first_row: usize,
    scores: &mut [R],
    finish: impl Fn(RowScore) -> R,
) {
    let mut panel = vec![0.0; space.dims() * WIDE_LANES];
    for (at, scores) in scores.chunks_mut(WIDE_LANES).enumerate() {
        let first = first_row + at * WIDE_LANES;
        let rows = first..first + scores.len();
        pack(rows.clone().map(|row| space.row(row)), &mut panel);
        let found = dispatch!(space.level, simd => score_panel(simd, space, partition, clusters, rows, &panel));
        for (score, found) in scores.iter_mut().zip(found) {
            *score = finish(found);
        }
    }
}

#[inline(always)]
fn score_panel<S: Simd>(
    simd: S,
    space: &Space,
    partition: &Partition,
    clusters: &ClusterCenters<'_>,
    rows: Range<usize>,
    panel: &[f64],
) -> [RowScore; WIDE_LANES] {
    let centers = clusters.centers.as_slice().unwrap_or_default();
    let dims = space.dims();
    let mut lanes = LaneScores::new(simd, partition, rows.clone());
    for_each_squared(
        simd,
        panel,
        partition.k(),
        #[inline(always)]
        |cluster| &centers[cluster * dims..],
        #[inline(always)]
        |cluster, to_center| {
            let mut means = to_center + clusters.moments.variances[cluster];
            if !means.simd_ge(clusters.floors[cluster]).all_true() {
                let mended = clusters.mend(space, rows.clone(), cluster, means.to_array());
                means = f64x8::load_array_ref(simd, &mended);
            }
            lanes.offer(cluster, means);
        },
    );
    lanes.finish(partition)
}

struct ClusterCenters<'a> {
    moments: &'a Moments,
    centers: Array2<f64>,
    /// For each cluster, the least mean that its rounded centre can be trusted with.
    floors: Vec<f64>,
}

impl<'a> ClusterCenters<'a> {
    fn new(moments: &'a Moments) -> Self {
        let centers = moments.centers();
        let floors = centers
            .rows()
            .into_iter()
            .map(|center| LEAST_SHARE_OF_CENTER * center.dot(&center))
            .collect();
        Self {
            moments,
            centers,
            floors,
        }
    }

    /// The mean squared distances from some rows to a cluster, with those under its floor worked out again.
    #[cold]
    fn mend(
        &self,
        space: &Space,
        rows: Range<usize>,
        cluster: usize,
        mut means: [f64; WIDE_LANES],
    ) -> [f64; WIDE_LANES] {
        for (mean, row) in means.iter_mut().zip(rows) {
            let is_trusted = *mean >= self.floors[cluster];
            if !is_trusted {
                *mean = self.careful_mean(space.row(row), cluster);
            }
        }
        means
    }

    /// By way of the cluster's anchor, so that the centre is never rounded.
    fn careful_mean(&self, row: &[f64], cluster: usize) -> f64 {
        let to_center: f64 = row
            .iter()
            .zip(self.moments.anchors.row(cluster))
            .zip(self.moments.offsets.row(cluster))
            .map(|((value, anchor), offset)| ((value - anchor) - offset).powi(2))
            .sum();
        to_center + self.moments.variances[cluster]
    }
}
