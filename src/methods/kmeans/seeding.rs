//! Greedy k-means++ starts.

use fearless_simd::{Simd, SimdBase, dispatch};
use rand::{Rng, RngExt};

use super::weighted::WeightedPoints;
use crate::error::Result;
use crate::geometry::{Real, for_each_squared};

/// A draw passes over so many points at a time by their total, which vectors can add up.
const STRETCH: usize = 64;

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

    let mut centers = Vec::with_capacity(k * data.points.dims());
    for center in 0..k {
        data.progress.check()?;
        let candidates = if center == 0 {
            draw(1, data, &vec![T::from(1u8); count], rng)
        } else {
            draw(trials, data, &least, rng)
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

/// Draws `count` points, each in proportion to its weight times its `chance`.
fn draw<T: Real>(
    count: usize,
    data: WeightedPoints<'_, T>,
    chances: &[T],
    rng: &mut impl Rng,
) -> Vec<usize> {
    let points = data.points.len();
    let stretch = |at: usize| at * STRETCH..points.min((at + 1) * STRETCH);
    // The total before each stretch.
    let mut starts = Vec::with_capacity(points.div_ceil(STRETCH));
    let mut total = 0.0;
    for at in 0..points.div_ceil(STRETCH) {
        starts.push(total);
        total += data.total_of(stretch(at), chances);
    }
    let mut drawn = Vec::with_capacity(count);
    for _ in 0..count {
        let ticket = rng.random::<f64>() * total;
        let at = starts.partition_point(|&start| start <= ticket).max(1) - 1;
        let mut passed = starts[at];
        let mut chosen = 0;
        for point in stretch(at) {
            chosen = point;
            passed += data.weight(point) * chances[point].into();
            if passed > ticket {
                break;
            }
        }
        drawn.push(chosen);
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
