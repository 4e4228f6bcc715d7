//! Scores under any distance, from each row's distances to all the others.

mod ordered;
#[cfg(test)]
mod tests;

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use super::{RowScore, blanks};
use crate::error::Result;
use crate::geometry::{Form, Geometry};
use crate::partition::Partition;
use crate::progress::Progress;
use crate::score::lanes::WIDE_LANES;

/// Up to here, putting the rows in order saves next to nothing.
const FEW_ROWS: usize = 1000;
/// A screenful of rows does not repay an ordered copy of them all. Every sample is larger.
const FEW_TARGETS: usize = 128;
/// Their distances to so many rows stay in the nearest cache.
const STRETCH: usize = 512;

type Lanes = [f64; WIDE_LANES];

/// For each partition, the score of each target.
pub fn score(
    geometry: &dyn Geometry,
    partitions: &[&Partition],
    targets: &[u32],
    progress: &Progress,
) -> Result<Vec<Vec<RowScore>>> {
    let is_small = geometry.len() <= FEW_ROWS || targets.len() <= FEW_TARGETS;
    if is_small || !matches!(geometry.form(), Form::Globe(_) | Form::Computed) {
        return in_input_order(geometry, partitions, targets, progress);
    }
    let mut scores = ordered::score(geometry, partitions, targets, progress)?;
    blanks::fill(partitions, targets, &mut scores, |partitions, rows| {
        in_input_order(geometry, partitions, rows, progress)
    })?;
    Ok(scores)
}

/// Rounds no distance, and takes an addition for each clustering at every pair.
fn in_input_order(
    geometry: &dyn Geometry,
    partitions: &[&Partition],
    targets: &[u32],
    progress: &Progress,
) -> Result<Vec<Vec<RowScore>>> {
    progress.begin("Scoring", targets.len());
    let mut scores = vec![vec![RowScore::BLANK; targets.len()]; partitions.len()];
    let mut tasks: Vec<Vec<&mut [RowScore]>> =
        targets.chunks(WIDE_LANES).map(|_| Vec::new()).collect();
    for scores in &mut scores {
        for (task, scores) in tasks.iter_mut().zip(scores.chunks_mut(WIDE_LANES)) {
            task.push(scores);
        }
    }
    tasks
        .into_par_iter()
        .zip(targets.par_chunks(WIDE_LANES))
        .try_for_each(|(scores, rows)| {
            let sums = sums(geometry, partitions, rows, progress)?;
            for ((scores, sums), partition) in scores.into_iter().zip(sums).zip(partitions) {
                for (lane, (score, &row)) in scores.iter_mut().zip(rows).enumerate() {
                    let mean =
                        |cluster: usize| sums[cluster][lane] / partition.sizes()[cluster] as f64;
                    *score = RowScore::from_means(partition, row as usize, mean);
                }
            }
            progress.advance(rows.len())
        })?;
    Ok(scores)
}

/// For each partition, the total distance from each of a few rows to each cluster.
fn sums(
    geometry: &dyn Geometry,
    partitions: &[&Partition],
    rows: &[u32],
    progress: &Progress,
) -> Result<Vec<Vec<Lanes>>> {
    // The spare slot is for the rows that are in no cluster.
    let mut sums: Vec<Vec<Lanes>> = partitions
        .iter()
        .map(|partition| vec![[0.0; WIDE_LANES]; partition.k() + 1])
        .collect();
    let mut distances = [[0.0; STRETCH]; WIDE_LANES];
    let level = Level::new();
    for first in (0..geometry.len()).step_by(STRETCH) {
        progress.check()?;
        let count = STRETCH.min(geometry.len() - first);
        for (&row, distances) in rows.iter().zip(&mut distances) {
            geometry.distances(row as usize, first, &mut distances[..count]);
        }
        let labels: Vec<&[u32]> = partitions
            .iter()
            .map(|partition| &partition.labels()[first..first + count])
            .collect();
        dispatch!(level, _simd => add_stretch(&distances, count, &labels, &mut sums));
    }
    Ok(sums)
}

#[inline(always)]
fn add_stretch(
    distances: &[[f64; STRETCH]; WIDE_LANES],
    count: usize,
    labels: &[&[u32]],
    sums: &mut [Vec<Lanes>],
) {
    for at in 0..count.min(STRETCH) {
        let lanes: Lanes = std::array::from_fn(|lane| distances[lane][at]);
        // Partitions innermost, so that additions to one sum do not wait on each other.
        for (labels, sums) in labels.iter().zip(&mut *sums) {
            let sum = &mut sums[labels[at] as usize];
            *sum = std::array::from_fn(|lane| sum[lane] + lanes[lane]);
        }
    }
}
