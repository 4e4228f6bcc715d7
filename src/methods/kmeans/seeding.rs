//! Greedy k-means++ starts.

use fearless_simd::{Simd, SimdBase, dispatch};
use rand::{Rng, RngExt};

use super::fit::Data;
use crate::error::Result;
use crate::geometry::{Real, for_each_squared};

/// Each centre is the best of a few points, drawn by their squared distance to the centres so far.
pub fn greedy_centers<T: Real>(data: Data<'_, T>, k: usize, rng: &mut impl Rng) -> Result<Vec<T>> {
    let count = data.points.len();
    let padded = count.next_multiple_of(T::LANES);
    let trials = 2 + (k as f64).ln() as usize;
    let mut least = vec![T::INFINITY; padded];
    let mut outcomes = vec![T::default(); trials * padded];
    let mut odds = vec![0.0; count];
    let mut centers = Vec::with_capacity(k * data.points.dims());
    for center in 0..k {
        data.progress.check()?;
        let mut total = 0.0;
        for (point, odds) in odds.iter_mut().enumerate() {
            total += data.weight(point)
                * if center == 0 {
                    1.0
                } else {
                    least[point].into()
                };
            *odds = total;
        }
        let draw = |_| {
            let ticket = rng.random::<f64>() * total;
            odds.partition_point(|&odds| odds <= ticket).min(count - 1)
        };
        let candidates: Vec<usize> = (0..if center == 0 { 1 } else { trials })
            .map(draw)
            .collect();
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

/// Writes what `least` would become with each candidate added.
#[inline(always)]
fn try_candidates<S: Simd, T: Real>(
    simd: S,
    data: Data<'_, T>,
    candidates: &[usize],
    least: &[T],
    outcomes: &mut [T],
) {
    for (at, (panel, so_far)) in data
        .points
        .panels_from(0)
        .zip(least.chunks_exact(T::LANES))
        .enumerate()
    {
        let so_far = T::Vector::<S>::from_slice(simd, so_far);
        for_each_squared(
            simd,
            panel,
            candidates.len(),
            #[inline(always)]
            |trial| data.points.row(candidates[trial]),
            #[inline(always)]
            |trial, squared| {
                squared
                    .min(so_far)
                    .store_slice(&mut outcomes[trial * least.len() + at * T::LANES..][..T::LANES])
            },
        );
    }
}
