//! Greedy k-means++ starts.

use fearless_simd::{Simd, SimdBase, dispatch};
use rand::{Rng, RngExt};

use super::weighted::WeightedPoints;
use crate::error::Result;
use crate::geometry::{Real, for_each_squared};

/// Each centre is the best of a few points, drawn by their squared distance to the centres so far.
pub fn greedy_centers<T: Real>(
    data: WeightedPoints<'_, T>,
    k: usize,
    rng: &mut impl Rng,
) -> Result<Vec<T>> {
    let count = data.points.len();
    let padded = count.next_multiple_of(T::LANES);
    // The usual number for greedy k-means++.
    let trials = 2 + (k as f64).ln() as usize;
    // Each point's squared distance to the nearest centre so far.
    let mut least = vec![T::INFINITY; padded];
    let mut outcomes = vec![T::default(); trials * padded];
    let mut odds = vec![0.0; count];
    let mut centers = Vec::with_capacity(k * data.points.dims());
    for center in 0..k {
        data.progress.check()?;
        let candidates = if center == 0 {
            draw(1, |point| data.weight(point), &mut odds, rng)
        } else {
            let error = |point: usize| data.weight(point) * least[point].into();
            draw(trials, error, &mut odds, rng)
        };
        dispatch!(data.level, simd => try_candidates(simd, data, &candidates, &least, &mut outcomes));
        let totals = outcomes.chunks(padded).map(|outcome| data.total(outcome));
        let best = totals
            .take(candidates.len())
            .enumerate()
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .map_or(0, |best| best.0);
        least.copy_from_slice(&outcomes[best * padded..][..padded]);
        centers.extend_from_slice(data.points.row(candidates[best]));
    }
    Ok(centers)
}

/// Draws `count` points, each in proportion to its `chance`. `odds` is scratch space for every point.
fn draw(
    count: usize,
    chance: impl Fn(usize) -> f64,
    odds: &mut [f64],
    rng: &mut impl Rng,
) -> Vec<usize> {
    let mut total = 0.0;
    for (point, odds) in odds.iter_mut().enumerate() {
        total += chance(point);
        *odds = total;
    }
    let mut drawn = Vec::with_capacity(count);
    for _ in 0..count {
        let ticket = rng.random::<f64>() * total;
        let point = odds.partition_point(|&odds| odds <= ticket);
        drawn.push(point.min(odds.len() - 1));
    }
    drawn
}

/// Writes what `least` would become with each candidate added.
#[inline(always)]
fn try_candidates<S: Simd, T: Real>(
    simd: S,
    data: WeightedPoints<'_, T>,
    candidates: &[usize],
    least: &[T],
    outcomes: &mut [T],
) {
    let panels = data.points.panels_from(0);
    for (at, (panel, so_far)) in panels.zip(least.chunks_exact(T::LANES)).enumerate() {
        let so_far = T::Vector::<S>::from_slice(simd, so_far);
        for_each_squared(
            simd,
            panel,
            candidates.len(),
            #[inline(always)]
            |trial| data.points.row(candidates[trial]),
            #[inline(always)]
            |trial, squared| {
                let outcome = &mut outcomes[trial * least.len() + at * T::LANES..][..T::LANES];
                squared.min(so_far).store_slice(outcome);
            },
        );
    }
}
