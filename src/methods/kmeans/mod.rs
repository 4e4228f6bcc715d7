//! k-means with optima good enough to choose k by.
//!
//! Each k is searched for on a small weighted summary of the rows, and the best few results
//! are polished on all rows. A k depends only on the data and the seed, never on another k.

mod assign;
mod breathing;
mod contenders;
mod drift;
mod order;
mod search;
mod seeding;
mod solution;
mod summary;
mod weighted;

use rayon::prelude::*;

use super::{Clusterer, Effort, Task};
use crate::error::{Result, refuse};
use crate::geometry::{Points, Real, Space};
use crate::partition::{Grouping, Partition};
use crate::progress::Progress;
use crate::random::Stream;
use order::Ordered;
use solution::Solution;
use summary::{Cells, Summary};
use weighted::WeightedPoints;

/// A summary saves too little unless there are over this many rows for each of its means.
const LEAST_ROWS_PER_MEAN: usize = 3;
/// A quick search takes so few steps that it needs this many to repay the summary.
const LEAST_ROWS_PER_MEAN_WHEN_QUICK: usize = 40;
/// Up to this k, a panel's contenders are too large a share of the centres to repay sorting the rows.
const MOST_K_UNORDERED: usize = 10;
/// Single precision will do while the inertia is this many times the rows' squared rounding,
/// which is while a cluster is a thousand times as wide as that rounding.
const LEAST_INERTIA_PER_ROUNDING: f64 = 1e6;
/// Counted for every row, since even rows that f32 holds exactly can be too close to square their distances in it.
const LEAST_SQUARED_ROUNDING: f64 = 1e-24;

pub struct KMeans;

impl Clusterer for KMeans {
    fn cluster(&self, task: Task<'_>) -> Result<Vec<Grouping>> {
        let plan = Plan::of(task);
        cluster(coordinates(task)?, task.ks, plan, task.progress)
    }

    fn recluster(&self, task: Task<'_>, known: &Partition) -> Result<Partition> {
        let space = coordinates(task)?;
        let fresh = cluster(space, &[known.k()], Plan::of(task), task.progress)?.swap_remove(0);
        let resumed = Grouping::in_space(space, resume(space, known, task.progress)?);
        let best = if fresh.inertia() < resumed.inertia() {
            fresh
        } else {
            resumed
        };
        Ok(best.partition)
    }
}

fn coordinates(task: Task<'_>) -> Result<&Space> {
    let Some(space) = task.geometry.coordinates() else {
        refuse!("k-means needs rows with coordinates");
    };
    Ok(space)
}

/// What decides a search, besides the rows and k.
#[derive(Clone, Copy)]
struct Plan {
    seed: u64,
    effort: Effort,
}

impl Plan {
    fn of(task: Task<'_>) -> Self {
        Self {
            seed: task.seed,
            effort: task.effort,
        }
    }
}

/// A fair optimum at little cost. k must be within the number of distinct rows. No progress is shown.
pub fn quick(space: &Space, k: usize, seed: u64, progress: &Progress) -> Result<Partition> {
    let plan = Plan {
        seed,
        effort: Effort::Quick,
    };
    Ok(cluster(space, &[k], plan, &progress.silent())?
        .swap_remove(0)
        .partition)
}

/// The rows in about `size` small cells, as a summary has them.
pub fn cells(space: &Space, size: usize, seed: u64, progress: &Progress) -> Result<Partition> {
    let narrow = cells_of(space, &space.narrow.points, size, seed, progress)?;
    // So few are left when f32 cannot tell most rows apart.
    if 2 * narrow.k() >= size {
        return Ok(narrow);
    }
    let wide = Points::new(space.values().to_vec(), space.dims());
    cells_of(space, &wide, size, seed, progress)
}

fn cells_of<T: Real>(
    space: &Space,
    points: &Points<T>,
    size: usize,
    seed: u64,
    progress: &Progress,
) -> Result<Partition> {
    let rows = WeightedPoints::rows(points, space.level, progress);
    let mut rng = Stream::Summary { size }.generator(seed);
    Ok(Cells::of(rows, size, &mut rng)?.partition())
}

/// The local optimum below a partition.
fn resume(space: &Space, known: &Partition, progress: &Progress) -> Result<Partition> {
    let points = &space.narrow.points;
    let rows = WeightedPoints::rows(points, space.level, progress);
    let means = known.means(space.dims(), |row| {
        points.row(row).iter().map(|&value| f64::from(value))
    });
    let mut solution = Solution::new(rows, means.iter().map(|&mean| mean as f32).collect())?;
    search::descend_roughly(&mut solution)?;
    Ok(Partition::from_codes(
        solution.labels().map(Some),
        known.k(),
    ))
}

/// One clustering for each k, all of which must be within the number of distinct rows.
fn cluster(space: &Space, ks: &[usize], plan: Plan, progress: &Progress) -> Result<Vec<Grouping>> {
    progress.begin("Clustering", ks.iter().sum());
    let mut groupings = cluster_points(space, &space.narrow.points, ks, plan, progress)?;

    let doubtful = too_fine_for_f32(space, &groupings);
    if !doubtful.is_empty() {
        let wide = Points::new(space.values().to_vec(), space.dims());
        let ks: Vec<usize> = doubtful.iter().map(|&at| ks[at]).collect();
        let redone = cluster_points(space, &wide, &ks, plan, progress)?;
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
    plan: Plan,
    progress: &Progress,
) -> Result<Vec<Grouping>> {
    let rows = WeightedPoints::rows(points, space.level, progress);
    let mut groupings = Vec::with_capacity(ks.len());
    for ks in ks.chunk_by(|&a, &b| Summary::<T>::size_for(a) == Summary::<T>::size_for(b)) {
        let groundwork = Groundwork::for_k(rows, ks[0], plan)?;
        let found = ks.par_iter().with_max_len(1).map(|&k| {
            let partition = groundwork.best_partition(rows, k, plan)?;
            progress.advance(k)?;
            Ok(Grouping::in_space(space, partition))
        });
        groupings.extend(found.collect::<Result<Vec<_>>>()?);
    }
    Ok(groupings)
}

/// What all the k that call for one size of summary share.
enum Groundwork<T> {
    /// A small table is searched as it is.
    None,
    Summary(Summary<T>),
    Ordered(Ordered<T>),
}

impl<T: Real> Groundwork<T> {
    fn for_k(rows: WeightedPoints<'_, T>, k: usize, plan: Plan) -> Result<Self> {
        let least_rows_per_mean = match plan.effort {
            Effort::Thorough => LEAST_ROWS_PER_MEAN,
            Effort::Quick => LEAST_ROWS_PER_MEAN_WHEN_QUICK,
        };
        let size = Summary::<T>::size_for(k);
        if rows.points.len() <= least_rows_per_mean * size {
            return Ok(Self::None);
        }
        let mut rng = Stream::Summary { size }.generator(plan.seed);
        let cells = Cells::of(rows, size, &mut rng)?;
        if plan.effort == Effort::Thorough && size > Summary::<T>::size_for(MOST_K_UNORDERED) {
            return Ordered::new(rows, &cells.partition(), plan.seed).map(Self::Ordered);
        }
        Ok(Self::Summary(cells.summary(rows)))
    }

    fn best_partition(
        &self,
        rows: WeightedPoints<'_, T>,
        k: usize,
        plan: Plan,
    ) -> Result<Partition> {
        let summary = match self {
            Self::None => None,
            Self::Summary(summary) => Some(summary),
            Self::Ordered(ordered) => {
                let best = best_solution(ordered.weighted(rows), Some(&ordered.summary), k, plan)?;
                return Ok(ordered.restore(&search::confirm(best)?));
            }
        };
        let best = best_solution(rows, summary, k, plan)?;
        Ok(Partition::from_codes(best.labels().map(Some), k))
    }
}

fn best_solution<'a, T: Real>(
    rows: WeightedPoints<'a, T>,
    summary: Option<&Summary<T>>,
    k: usize,
    plan: Plan,
) -> Result<Solution<'a, T>> {
    let find_optima = match plan.effort {
        Effort::Thorough => search::find_optima,
        Effort::Quick => search::glance,
    };
    match summary {
        Some(summary) if summary.points.len() >= k => {
            let optima = find_optima(summary.weighted(rows), k, plan.seed)?;
            search::polish(rows, &optima)
        }
        _ => Ok(find_optima(rows, k, plan.seed)?.swap_remove(0)),
    }
}

#[cfg(test)]
mod tests;
