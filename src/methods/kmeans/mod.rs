//! k-means with optima good enough to choose k by.
//!
//! Each k is searched for on a small weighted summary of the rows, and the best few results
//! are polished on all rows. A k depends only on the data and the seed, never on another k.

mod assign;
mod breathing;
mod drift;
mod search;
mod seeding;
mod solution;
mod summary;
mod weighted;

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::{Clusterer, Task};
use crate::error::{Result, refuse};
use crate::geometry::{Points, Real, Space};
use crate::partition::{Grouping, Partition};
use crate::progress::Progress;
use crate::random::Stream;
use solution::Solution;
use summary::Summary;
use weighted::WeightedPoints;

/// A summary saves too little unless there are over this many rows for each of its means.
const LEAST_ROWS_PER_MEAN: usize = 3;
/// Single precision will do while the inertia is this many times the rows' squared rounding,
/// which is while a cluster is a thousand times as wide as that rounding.
const LEAST_INERTIA_PER_ROUNDING: f64 = 1e6;
/// Counted for every row, since even rows that f32 holds exactly can be too close to square their distances in it.
const LEAST_SQUARED_ROUNDING: f64 = 1e-24;

pub struct KMeans;

impl Clusterer for KMeans {
    fn cluster(&self, task: Task<'_>) -> Result<Vec<Grouping>> {
        let Some(space) = task.geometry.coordinates() else {
            refuse!("k-means needs rows with coordinates");
        };
        cluster(space, task.ks, task.seed, task.progress)
    }
}

/// One clustering for each k, all of which must be within the number of distinct rows.
fn cluster(space: &Space, ks: &[usize], seed: u64, progress: &Progress) -> Result<Vec<Grouping>> {
    progress.begin("Clustering", ks.iter().sum());
    let mut groupings = cluster_points(space, &space.narrow.points, ks, seed, progress)?;

    let doubtful = too_fine_for_f32(space, &groupings);
    if !doubtful.is_empty() {
        let wide = Points::new(space.values().to_vec(), space.dims());
        let ks: Vec<usize> = doubtful.iter().map(|&at| ks[at]).collect();
        let redone = cluster_points(space, &wide, &ks, seed, progress)?;
        for (at, grouping) in doubtful.into_iter().zip(redone) {
            groupings[at] = grouping;
        }
    }
    Ok(groupings)
}

/// Which groupings have clusters about as small as f32's rounding, so that it cannot tell their rows apart.
fn too_fine_for_f32(space: &Space, groupings: &[Grouping]) -> Vec<usize> {
    let narrow = &space.narrow;
    let rounding: f64 = narrow
        .rounding
        .iter()
        .map(|&moved| f64::from(moved).powi(2) + LEAST_SQUARED_ROUNDING)
        .sum();
    let is_too_fine =
        |inertia: f64| inertia / narrow.unit / narrow.unit < LEAST_INERTIA_PER_ROUNDING * rounding;
    (0..groupings.len())
        .filter(|&at| groupings[at].inertia().is_some_and(is_too_fine))
        .collect()
}

fn cluster_points<T: Real>(
    space: &Space,
    points: &Points<T>,
    ks: &[usize],
    seed: u64,
    progress: &Progress,
) -> Result<Vec<Grouping>> {
    let rows = WeightedPoints {
        points,
        weights: None,
        level: space.level,
        progress,
    };
    let summaries = summarise(rows, ks, seed)?;
    ks.par_iter()
        .with_max_len(1)
        .map(|&k| {
            let summary = summaries.get(&Summary::<T>::size_for(k));
            let best = best_solution(rows, summary, k, seed)?;
            progress.advance(k)?;
            let partition = Partition::from_codes(best.labels().map(Some), k);
            Ok(Grouping::in_space(space, partition))
        })
        .collect()
}

/// The summaries that `ks` call for, by size. A small table gets none.
fn summarise<T: Real>(
    rows: WeightedPoints<'_, T>,
    ks: &[usize],
    seed: u64,
) -> Result<BTreeMap<usize, Summary<T>>> {
    let mut summaries = BTreeMap::new();
    for &k in ks {
        let size = Summary::<T>::size_for(k);
        if rows.points.len() > LEAST_ROWS_PER_MEAN * size && !summaries.contains_key(&size) {
            let mut rng = Stream::Summary { size }.generator(seed);
            summaries.insert(size, Summary::of(rows, size, &mut rng)?);
        }
    }
    Ok(summaries)
}

fn best_solution<'a, T: Real>(
    rows: WeightedPoints<'a, T>,
    summary: Option<&Summary<T>>,
    k: usize,
    seed: u64,
) -> Result<Solution<'a, T>> {
    match summary {
        Some(summary) if summary.points.len() >= k => {
            let means = WeightedPoints {
                points: &summary.points,
                weights: Some(&summary.weights),
                ..rows
            };
            let optima = search::find_optima(means, k, seed)?;
            search::polish(rows, &optima)
        }
        _ => Ok(search::find_optima(rows, k, seed)?.swap_remove(0)),
    }
}

#[cfg(test)]
mod tests;
