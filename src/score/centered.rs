//! Squared Euclidean scores in O(nkd): the mean squared distance from a row to a cluster is
//! its squared distance to the centre plus the cluster's variance.

use fearless_simd::{Simd, SimdBase, dispatch};
use ndarray::Array2;
use rayon::prelude::*;

use super::RowScore;
use crate::error::Result;
use crate::geometry::{Real, Space, for_each_squared, pack};
use crate::partition::{Grouping, Moments, Partition};
use crate::progress::Progress;

const LANES: usize = <f64 as Real>::LANES;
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
    let centers = clusters.centers.as_slice().unwrap_or_default();
    let mut panel = vec![0.0; space.dims() * LANES];
    let mut squares = vec![[0.0; LANES]; partition.k()];
    for (at, scores) in scores.chunks_mut(LANES).enumerate() {
        let first = first_row + at * LANES;
        let rows = first..first + scores.len();
        pack(rows.map(|row| space.row(row)), &mut panel);
        dispatch!(space.level, simd => to_centers(simd, &panel, centers, &mut squares));
        for (lane, score) in scores.iter_mut().enumerate() {
            let row = first + lane;
            let mean = |cluster: usize| clusters.mean(space, row, cluster, squares[cluster][lane]);
            *score = finish(RowScore::from_means(partition, row, mean));
        }
    }
}

#[inline(always)]
fn to_centers<S: Simd>(simd: S, panel: &[f64], centers: &[f64], squares: &mut [[f64; LANES]]) {
    let dims = panel.len() / LANES;
    for_each_squared(
        simd,
        panel,
        squares.len(),
        #[inline(always)]
        |cluster| &centers[cluster * dims..],
        #[inline(always)]
        |cluster, squared| squared.store_array(&mut squares[cluster]),
    );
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

    /// A row's mean squared distance to a cluster, given its squared distance to the centre.
    #[inline(always)]
    fn mean(&self, space: &Space, row: usize, cluster: usize, to_center: f64) -> f64 {
        let mean = to_center + self.moments.variances[cluster];
        if mean >= self.floors[cluster] {
            mean
        } else {
            self.careful_mean(space.row(row), cluster)
        }
    }

    /// The same, by way of the cluster's anchor, so that the centre is never rounded.
    #[cold]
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
