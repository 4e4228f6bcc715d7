//! Escapes from a local optimum by splitting the worst clusters and then dropping the least
//! useful centres: the idea of Fritzke's breathing k-means.

use rand::{Rng, RngExt};

use super::SEARCH_TOLERANCE;
use super::fit::Fit;
use crate::error::Result;
use crate::geometry::{Real, squared_distance};

const MAX_BREATHS: usize = 40;

/// The optima met that were each better than all before.
pub fn improve<'a, T: Real>(start: &Fit<'a, T>, rng: &mut impl Rng) -> Result<Vec<Fit<'a, T>>> {
    let (data, k) = (start.data, start.k());
    let mut depth = k.min(5 + k / 20).min(data.points.len() - k);
    let (mut current, mut best) = (start.clone(), start.inertia());
    let mut improvements = Vec::new();
    for _ in 0..MAX_BREATHS {
        if depth == 0 || best <= 0.0 {
            break;
        }
        let mut expanded = Fit::new(data, split_worst(&current, depth, rng))?;
        expanded.converge(100.0 * SEARCH_TOLERANCE)?;
        current = Fit::new(data, most_useful(&expanded, k)?)?;
        current.settle(SEARCH_TOLERANCE)?;
        if current.inertia() > best * (1.0 - 1e-4) {
            depth -= 1;
        }
        if current.inertia() < best {
            best = current.inertia();
            improvements.push(current.clone());
        }
    }
    Ok(improvements)
}

/// The centres, with each of the `count` worst clusters' replaced by two close together.
/// A new centre on a sampled point would keep only that point in many dimensions.
fn split_worst<T: Real>(fit: &Fit<'_, T>, count: usize, rng: &mut impl Rng) -> Vec<T> {
    let mut errors = vec![0.0; fit.k()];
    // One member of each cluster, drawn by its share of the error, gives the direction of the split.
    let mut guides = vec![0; fit.k()];
    for (point, cluster) in fit.labels().enumerate() {
        let error = fit.data.weight(point) * fit.nearest.distances[point].into();
        errors[cluster] += error;
        if rng.random::<f64>() * errors[cluster] <= error {
            guides[cluster] = point;
        }
    }
    let mut centers = fit.centers().to_vec();
    let dims = fit.data.points.dims();
    for cluster in ascending(&errors).into_iter().rev().take(count) {
        for (dim, &toward) in fit.data.points.row(guides[cluster]).iter().enumerate() {
            let center = centers[cluster * dims + dim];
            let nudge = (toward - center) * T::from_f64(0.05);
            centers[cluster * dims + dim] = center - nudge;
            centers.push(center + nudge);
        }
    }
    centers
}

/// The `keep` centres whose loss would cost most.
fn most_useful<T: Real>(fit: &Fit<'_, T>, keep: usize) -> Result<Vec<T>> {
    let others = fit.nearest.runners_up(fit.data, fit.centers())?;
    let mut utilities = vec![0.0; fit.k()];
    for (point, cluster) in fit.labels().enumerate() {
        utilities[cluster] += fit.data.weight(point)
            * (others.distances[point] - fit.nearest.distances[point]).into();
    }
    let (mut dropped, mut spared) = (Vec::new(), Vec::new());
    for cluster in ascending(&utilities) {
        if dropped.len() + keep == fit.k() || spared.contains(&cluster) {
            continue;
        }
        dropped.push(cluster);
        // Two close centres each look useless because of the other, so one of them must stay.
        let gap = |&other: &usize| squared_distance(fit.center(cluster), fit.center(other));
        let remaining = (0..fit.k())
            .filter(|other| !dropped.contains(other))
            .map(|other| (gap(&other), other));
        if spared.len() < keep {
            spared.extend(
                remaining
                    .min_by(|a, b| a.0.total_cmp(&b.0))
                    .map(|closest| closest.1),
            );
        }
    }
    let kept = (0..fit.k()).filter(|cluster| !dropped.contains(cluster));
    Ok(kept
        .flat_map(|cluster| fit.center(cluster))
        .copied()
        .collect())
}

fn ascending(values: &[f64]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.sort_by(|&a, &b| values[a].total_cmp(&values[b]));
    order
}
