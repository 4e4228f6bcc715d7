//! Escapes from a local optimum by splitting the worst clusters and then dropping the least
//! useful centres: the idea of Fritzke's breathing k-means.

use rand::{Rng, RngExt};

use super::solution::{SEARCH_TOLERANCE, Solution};
use crate::error::Result;
use crate::geometry::{Real, squared_distance};

/// A backstop: breathing usually ends sooner, when its depth runs out.
const MAX_BREATHS: usize = 40;
/// The first breath adds and drops this many centres,
const BASE_DEPTH: usize = 5;
/// and one more for every so many clusters, since more of them can be misplaced.
const CLUSTERS_PER_EXTRA_DEPTH: usize = 20;
/// The extra centres need only settle enough to show which are least useful.
const EXPANDED_TOLERANCE: f64 = 100.0 * SEARCH_TOLERANCE;
/// A breath that gains less than this share of the inertia makes the next one shallower.
const LEAST_GAIN: f64 = 1e-4;
/// How far the halves of a split centre start from it, as a share of the way to a member.
/// Small, so that between them they keep the cluster's points.
const SPLIT_NUDGE: f64 = 0.05;

/// The optima met that were each better than all before.
pub fn improve<'a, T: Real>(
    start: &Solution<'a, T>,
    rng: &mut impl Rng,
) -> Result<Vec<Solution<'a, T>>> {
    let data = start.data;
    let k = start.k();
    let spare_points = data.points.len() - k;
    let mut depth = (BASE_DEPTH + k / CLUSTERS_PER_EXTRA_DEPTH)
        .min(k)
        .min(spare_points);
    let mut current = start.clone();
    let mut best = start.inertia();
    let mut improvements = Vec::new();
    for _ in 0..MAX_BREATHS {
        if depth == 0 || best <= 0.0 {
            break;
        }
        let mut expanded = Solution::new(data, split_worst(&current, depth, rng))?;
        expanded.converge(EXPANDED_TOLERANCE)?;
        current = Solution::new(data, most_useful(&expanded, k)?)?;
        current.settle(SEARCH_TOLERANCE)?;
        if current.inertia() > best * (1.0 - LEAST_GAIN) {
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
fn split_worst<T: Real>(solution: &Solution<'_, T>, count: usize, rng: &mut impl Rng) -> Vec<T> {
    let mut errors = vec![0.0; solution.k()];
    // One member of each cluster, drawn by its share of the error, gives the direction of the split.
    let mut guides = vec![0; solution.k()];
    for (point, cluster) in solution.labels().enumerate() {
        let error = solution.error(point);
        errors[cluster] += error;
        if rng.random::<f64>() * errors[cluster] <= error {
            guides[cluster] = point;
        }
    }
    let mut centers = solution.centers().to_vec();
    let dims = solution.data.points.dims();
    for cluster in ascending(&errors).into_iter().rev().take(count) {
        for (dim, &toward) in solution.data.points.row(guides[cluster]).iter().enumerate() {
            let center = centers[cluster * dims + dim];
            let nudge = (toward - center) * T::from_f64(SPLIT_NUDGE);
            centers[cluster * dims + dim] = center - nudge;
            centers.push(center + nudge);
        }
    }
    centers
}

/// The `keep` centres whose loss would cost most.
fn most_useful<T: Real>(solution: &Solution<'_, T>, keep: usize) -> Result<Vec<T>> {
    let mut dropped = Vec::new();
    let mut spared = Vec::new();
    for cluster in ascending(&utilities(solution)?) {
        if dropped.len() + keep == solution.k() {
            break;
        }
        if spared.contains(&cluster) {
            continue;
        }
        dropped.push(cluster);
        // Two close centres each look useless because of the other, so one of them must stay.
        if spared.len() < keep {
            spared.extend(closest_remaining(solution, cluster, &dropped));
        }
    }
    let kept = (0..solution.k()).filter(|cluster| !dropped.contains(cluster));
    Ok(kept
        .flat_map(|cluster| solution.center(cluster))
        .copied()
        .collect())
}

/// What the inertia would gain if each centre's points went to their runners-up.
fn utilities<T: Real>(solution: &Solution<'_, T>) -> Result<Vec<f64>> {
    let others = solution
        .nearest
        .runners_up(solution.data.unordered(), solution.centers())?;
    let mut utilities = vec![0.0; solution.k()];
    for (point, cluster) in solution.labels().enumerate() {
        let detour = others.distances[point] - solution.nearest.distances[point];
        utilities[cluster] += solution.data.weight(point) * detour.into();
    }
    Ok(utilities)
}

fn closest_remaining<T: Real>(
    solution: &Solution<'_, T>,
    cluster: usize,
    dropped: &[usize],
) -> Option<usize> {
    let center = solution.center(cluster);
    (0..solution.k())
        .filter(|other| !dropped.contains(other))
        .map(|other| (squared_distance(center, solution.center(other)), other))
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, closest)| closest)
}

/// The indices of `values`, from that of the lowest to that of the highest.
fn ascending(values: &[f64]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.sort_by(|&a, &b| values[a].total_cmp(&values[b]));
    order
}
