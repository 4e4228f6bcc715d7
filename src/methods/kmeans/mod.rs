//! k-means with optima good enough to choose k by.
//!
//! Each k is searched for on a small weighted summary of the rows, and the best few results
//! are polished on all rows. A k depends only on the data and the seed, never on another k.

mod assign;
mod breathing;
mod fit;
mod seeding;
mod summary;

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::{Clusterer, Task};
use crate::error::{Result, refuse};
use crate::geometry::{Points, Real, Space};
use crate::partition::{Grouping, Partition};
use crate::progress::Progress;
use crate::random::Stream;
use fit::{Data, Fit};
use summary::Summary;

/// Lloyd's iteration stops when a step gains less than this share of the inertia.
const SEARCH_TOLERANCE: f64 = 1e-5;
const POLISH_TOLERANCE: f64 = 1e-6;
/// Rows times trials that one k may spend on choosing among optima.
const MOST_ROWS_TRIED: usize = 1_000_000;
/// How far the summary can misjudge two optima, as a share of the distance between them. Found by trial.
const MISJUDGEMENT: f64 = 0.05;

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

    // Single precision cannot tell rows apart when the clusters are about as small as its rounding.
    let narrow = &space.narrow;
    let rounding: f64 = narrow
        .rounding
        .iter()
        .map(|&moved| f64::from(moved).powi(2) + 1e-24)
        .sum();
    let too_fine = |grouping: &Grouping| {
        grouping
            .inertia()
            .is_some_and(|inertia| inertia / narrow.unit / narrow.unit < 1e6 * rounding)
    };
    let doubtful: Vec<usize> = (0..ks.len())
        .filter(|&at| too_fine(&groupings[at]))
        .collect();
    if !doubtful.is_empty() {
        let wide = Points::new(space.values().to_vec(), space.dims());
        let ks: Vec<usize> = doubtful.iter().map(|&at| ks[at]).collect();
        for (at, grouping) in doubtful
            .into_iter()
            .zip(cluster_points(space, &wide, &ks, seed, progress)?)
        {
            groupings[at] = grouping;
        }
    }
    Ok(groupings)
}

fn cluster_points<T: Real>(
    space: &Space,
    points: &Points<T>,
    ks: &[usize],
    seed: u64,
    progress: &Progress,
) -> Result<Vec<Grouping>> {
    let rows = Data {
        points,
        weights: None,
        level: space.level,
        progress,
    };
    let mut summaries = BTreeMap::new();
    for size in ks.iter().map(|&k| Summary::<T>::size_for(k)) {
        if points.len() > 3 * size && !summaries.contains_key(&size) {
            summaries.insert(
                size,
                Summary::of(rows, size, &mut Stream::Summary { size }.generator(seed))?,
            );
        }
    }
    let cluster_at = |&k: &usize| {
        let fit = match summaries
            .get(&Summary::<T>::size_for(k))
            .filter(|summary| summary.points.len() >= k)
        {
            Some(summary) => {
                let data = Data {
                    points: &summary.points,
                    weights: Some(&summary.weights),
                    ..rows
                };
                polish(rows, &search(data, k, seed)?)?
            }
            None => search(rows, k, seed)?.swap_remove(0),
        };
        progress.advance(k)?;
        Ok(Grouping::in_space(
            space,
            Partition::from_codes(fit.labels().map(Some), k),
        ))
    };
    ks.par_iter().with_max_len(1).map(cluster_at).collect()
}

/// Local optima from several starts, best first.
fn search<T: Real>(data: Data<'_, T>, k: usize, seed: u64) -> Result<Vec<Fit<'_, T>>> {
    // Where a start is dear there are many clusters or many dimensions, and breathing gains more than restarts.
    let cost = data.points.len() * k * (data.points.dims() + 8);
    let starts = (8_000_000 / cost).clamp(3, 16);
    let start = |start: usize| {
        let mut fit = Fit::new(
            data,
            seeding::greedy_centers(
                data,
                k,
                &mut Stream::KMeans { k, attempt: start }.generator(seed),
            )?,
        )?;
        fit.settle(SEARCH_TOLERANCE)?;
        Ok(fit)
    };
    let mut fits = (0..starts)
        .into_par_iter()
        .map(start)
        .collect::<Result<Vec<_>>>()?;
    rank(&mut fits);

    let breathe = |(at, fit)| {
        breathing::improve(
            fit,
            &mut Stream::KMeans {
                k,
                attempt: starts + at,
            }
            .generator(seed),
        )
    };
    let improved = fits
        .par_iter()
        .take(starts / 4 + 1)
        .enumerate()
        .map(breathe)
        .collect::<Result<Vec<_>>>()?;
    fits.extend(improved.into_iter().flatten());
    rank(&mut fits);
    Ok(fits)
}

/// Sorts best first and keeps one copy of each optimum.
fn rank<T: Real>(fits: &mut Vec<Fit<'_, T>>) {
    fits.sort_by(|a, b| a.inertia().total_cmp(&b.inertia()));
    fits.dedup_by(|next, kept| next.inertia() <= kept.inertia() * (1.0 + 1e-6));
}

/// Tries on all rows each of the summary's optima that could turn out best, and finishes the winner.
///
/// The further two optima's centres are from each other, and the more of the inertia the summary
/// hides, the more it can misjudge which is better.
fn polish<'a, T: Real>(rows: Data<'a, T>, found: &[Fit<'_, T>]) -> Result<Fit<'a, T>> {
    let trial = |finalist: &Fit<'_, T>| {
        let mut fit = Fit::new(rows, finalist.centers().to_vec())?;
        fit.converge(10.0 * POLISH_TOLERANCE).map(|()| fit)
    };
    let mut winner = trial(&found[0])?;
    let mut tried = vec![&found[0]];
    // What the rows' inertia has beyond the summary's.
    let mut remainder = winner.inertia() - found[0].inertia();
    let most_trials = (MOST_ROWS_TRIED / rows.points.len()).clamp(2, 12);
    for finalist in &found[1..] {
        if tried.len() == most_trials {
            break;
        }
        let apart = tried
            .iter()
            .map(|other| finalist.distance_to(other))
            .fold(f64::INFINITY, f64::min);
        let hope = finalist.inertia() + remainder - MISJUDGEMENT * apart.min(2.0 * remainder);
        if hope < winner.inertia() * (1.0 - 1.5e-3) {
            let fit = trial(finalist)?;
            remainder = remainder.min(fit.inertia() - finalist.inertia());
            winner = if fit.inertia() < winner.inertia() {
                fit
            } else {
                winner
            };
            tried.push(finalist);
        }
    }
    winner.settle(POLISH_TOLERANCE)?;
    Ok(winner)
}

#[cfg(test)]
mod tests;
