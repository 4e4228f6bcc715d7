//! The search for one k's best optimum: many starts and breathing, then trials on all rows.

use rayon::prelude::*;

use super::solution::{SEARCH_TOLERANCE, Solution};
use super::weighted::WeightedPoints;
use super::{breathing, seeding};
use crate::error::Result;
use crate::geometry::Real;
use crate::random::Stream;

/// Multiply-adds that one step of all the starts together may cost. Where a start is dear there
/// are many clusters or many dimensions, and breathing gains more than restarts.
const STARTS_BUDGET: usize = 8_000_000;
/// What comparing a point with a centre costs besides the distance, in dimensions.
const COMPARISON_COST: usize = 8;
const LEAST_STARTS: usize = 3;
const MOST_STARTS: usize = 16;
/// Breathing is dearer than a start, so the best start gets it, and one more for every so many.
const STARTS_PER_BREATHER: usize = 4;
/// Inertias within this share of each other are one optimum, seen through f32's rounding.
const SAME_OPTIMUM: f64 = 1e-6;

/// The second start saves most of the first one's mishaps.
const QUICK_STARTS: usize = 2;
/// The steps after this only shift borders that lie in dense rows.
const QUICK_TOLERANCE: f64 = 5e-4;
/// A row holds its own centre near it, and so stalls Lloyd's iteration, unless its cluster has this many rows
/// more than dimensions.
const SPARE_ROWS_FOR_LLOYD: usize = 30;

/// The winner is finished more finely than the search needs, since its labels are the result.
const POLISH_TOLERANCE: f64 = 1e-6;
/// A trial need only show which optimum is better.
const TRIAL_TOLERANCE: f64 = 10.0 * POLISH_TOLERANCE;
/// Rows times trials that one k may spend on choosing among optima.
const MOST_ROWS_TRIED: usize = 1_000_000;
const LEAST_TRIALS: usize = 2;
const MOST_TRIALS: usize = 12;
/// How far the summary can misjudge two optima, as a share of the distance between them. Found by trial.
const MISJUDGEMENT: f64 = 0.05;
/// Among more clusters than this, its errors on one and another begin to cancel.
const FEW_CLUSTERS: f64 = 10.0;
/// That distance counts up to this many times the inertia that the summary hides: one that hides
/// nothing cannot misjudge.
const MOST_DISTANCE_PER_HIDDEN: f64 = 2.0;
/// The share of the inertia that an optimum must stand to gain, to be worth passes over all rows.
const LEAST_HOPED_GAIN: f64 = 1.5e-3;

/// Local optima from several starts, best first.
pub fn find_optima<T: Real>(
    data: WeightedPoints<'_, T>,
    k: usize,
    seed: u64,
) -> Result<Vec<Solution<'_, T>>> {
    let step_cost = data.points.len() * k * (data.points.dims() + COMPARISON_COST);
    let starts = (STARTS_BUDGET / step_cost).clamp(LEAST_STARTS, MOST_STARTS);
    let generator = |attempt: usize| Stream::KMeans { k, attempt }.generator(seed);

    let mut optima = (0..starts)
        .into_par_iter()
        .map(|start| descend(data, k, &mut generator(start)))
        .collect::<Result<Vec<_>>>()?;
    rank(&mut optima);

    let improved = optima
        .par_iter()
        .take(starts / STARTS_PER_BREATHER + 1)
        .enumerate()
        .map(|(at, optimum)| breathing::improve(optimum, &mut generator(starts + at)))
        .collect::<Result<Vec<_>>>()?;
    optima.extend(improved.into_iter().flatten());
    rank(&mut optima);
    Ok(optima)
}

/// Rough optima from very few starts, best first.
pub fn glance<T: Real>(
    data: WeightedPoints<'_, T>,
    k: usize,
    seed: u64,
) -> Result<Vec<Solution<'_, T>>> {
    let mut optima = Vec::with_capacity(QUICK_STARTS);
    for attempt in 0..QUICK_STARTS {
        let mut rng = Stream::KMeans { k, attempt }.generator(seed);
        let mut solution = Solution::new(data, seeding::greedy_centers(data, k, &mut rng)?)?;
        descend_roughly(&mut solution)?;
        optima.push(solution);
    }
    rank(&mut optima);
    Ok(optima)
}

/// Goes most of the way to a local optimum, with single moves only where they matter.
pub fn descend_roughly<T: Real>(solution: &mut Solution<'_, T>) -> Result<()> {
    let points = solution.data.points;
    if points.len() / solution.k() < points.dims() + SPARE_ROWS_FOR_LLOYD {
        solution.settle(QUICK_TOLERANCE)
    } else {
        solution.converge(QUICK_TOLERANCE)
    }
}

/// The local optimum below one random start.
fn descend<'a, T: Real>(
    data: WeightedPoints<'a, T>,
    k: usize,
    rng: &mut impl rand::Rng,
) -> Result<Solution<'a, T>> {
    let centers = seeding::greedy_centers(data, k, rng)?;
    let mut solution = Solution::new(data, centers)?;
    solution.settle(SEARCH_TOLERANCE)?;
    Ok(solution)
}

/// Sorts best first and keeps one copy of each optimum.
fn rank<T: Real>(optima: &mut Vec<Solution<'_, T>>) {
    optima.sort_by(|a, b| a.inertia().total_cmp(&b.inertia()));
    optima.dedup_by(|next, kept| next.inertia() <= kept.inertia() * (1.0 + SAME_OPTIMUM));
}

/// Tries on all rows each of the summary's optima that could turn out best, and finishes the winner.
///
/// The further two optima's centres are from each other, and the more of the inertia the summary
/// hides, the more it can misjudge which is better.
pub fn polish<'a, T: Real>(
    rows: WeightedPoints<'a, T>,
    optima: &[Solution<'_, T>],
) -> Result<Solution<'a, T>> {
    let most_trials = (MOST_ROWS_TRIED / rows.points.len()).clamp(LEAST_TRIALS, MOST_TRIALS);
    let mut winner = try_on(rows, &optima[0])?;
    let misjudgement = MISJUDGEMENT * (FEW_CLUSTERS / winner.k() as f64).sqrt().min(1.0);
    let mut tried = vec![&optima[0]];
    // What the rows' inertia has beyond the summary's.
    let mut hidden = winner.inertia() - optima[0].inertia();
    for finalist in &optima[1..] {
        if tried.len() == most_trials {
            break;
        }
        let apart = tried
            .iter()
            .map(|other| finalist.distance_to(other))
            .fold(f64::INFINITY, f64::min);
        let doubt = misjudgement * apart.min(MOST_DISTANCE_PER_HIDDEN * hidden);
        let best_case = finalist.inertia() + hidden - doubt;
        if best_case < winner.inertia() * (1.0 - LEAST_HOPED_GAIN) {
            let challenger = try_on(rows, finalist)?;
            hidden = hidden.min(challenger.inertia() - finalist.inertia());
            if challenger.inertia() < winner.inertia() {
                winner = challenger;
            }
            tried.push(finalist);
        }
    }
    winner.settle(POLISH_TOLERANCE)?;
    Ok(winner)
}

/// Finishes a solution on ordered points against all centres, so that every point has its nearest.
pub fn confirm<T: Real>(mut solution: Solution<'_, T>) -> Result<Solution<'_, T>> {
    solution.data = solution.data.unordered();
    solution.converge(POLISH_TOLERANCE)?;
    Ok(solution)
}

fn try_on<'a, T: Real>(
    rows: WeightedPoints<'a, T>,
    optimum: &Solution<'_, T>,
) -> Result<Solution<'a, T>> {
    let mut solution = Solution::new(rows, optimum.centers().to_vec())?;
    solution.converge(TRIAL_TOLERANCE)?;
    Ok(solution)
}
