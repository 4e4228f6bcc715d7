//! Squared Euclidean scores in O(nkd): the mean squared distance from a row to a cluster is
//! its squared distance to the centre plus the cluster's variance.

use fearless_simd::{Simd, SimdBase, dispatch};
use rayon::prelude::*;

use super::RowScore;
use crate::error::Result;
use crate::geometry::{Real, Space, for_each_squared, pack};
use crate::partition::{Grouping, Moments};
use crate::progress::Progress;

const LANES: usize = <f64 as Real>::LANES;
const ROWS_PER_TASK: usize = 256;

/// `finish` of every row's score.
pub fn score<R: Clone + Send>(
    space: &Space,
    grouping: &Grouping,
    progress: &Progress,
    finish: impl Fn(RowScore) -> R + Sync,
) -> Result<Vec<R>> {
    let partition = &grouping.partition;
    let moments = grouping.moments_in(space);
    let centers = moments.centers();
    // Below this, the rounding of a centre would show in the distance to it.
    let floors: Vec<f64> = centers
        .rows()
        .into_iter()
        .map(|center| 1e-14 * center.dot(&center))
        .collect();
    let centers = centers.as_slice().unwrap_or_default();

    let mut scores = vec![finish(RowScore::BLANK); space.len()];
    scores
        .par_chunks_mut(ROWS_PER_TASK)
        .enumerate()
        .try_for_each(|(task, scores)| {
            let mut panel = vec![0.0; space.dims() * LANES];
            let mut squares = vec![[0.0; LANES]; partition.k()];
            for (at, scores) in scores.chunks_mut(LANES).enumerate() {
                let first = task * ROWS_PER_TASK + at * LANES;
                pack(
                    (first..first + scores.len()).map(|row| space.row(row)),
                    &mut panel,
                );
                dispatch!(space.level, simd => to_centers(simd, &panel, centers, &mut squares));
                for (lane, score) in scores.iter_mut().enumerate() {
                    *score = finish(RowScore::from_means(partition, first + lane, |cluster| {
                        let mean = squares[cluster][lane] + moments.variances[cluster];
                        if mean >= floors[cluster] {
                            mean
                        } else {
                            careful_mean(space.row(first + lane), moments, cluster)
                        }
                    }));
                }
            }
            progress.advance(scores.len())
        })?;
    Ok(scores)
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

#[cold]
fn careful_mean(row: &[f64], moments: &Moments, cluster: usize) -> f64 {
    let parts = row
        .iter()
        .zip(moments.anchors.row(cluster))
        .zip(moments.offsets.row(cluster));
    parts
        .map(|((value, anchor), offset)| ((value - anchor) - offset).powi(2))
        .sum::<f64>()
        + moments.variances[cluster]
}
