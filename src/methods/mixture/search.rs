//! The search for one k's mixture: short climbs from several starts on a sample, then the best on all rows.

use ndarray::Array2;
use rand::RngExt;
use rayon::prelude::*;

use super::climb::{self, Climb, Ground};
use super::gaussian::{Covariance, Sums};
use super::pass::Rows;
use super::{Frame, Mixture, draw_rows};
use crate::error::Result;
use crate::geometry::{Points, Space};
use crate::methods::{Effort, Task, quick_kmeans};
use crate::partition::Partition;
use crate::random::Stream;

const LEAST_SAMPLE: usize = 2000;
/// A sampled cluster needs several rows for each dimension of its covariance.
const SAMPLED_ROWS_PER_CLUSTER: usize = 100;
/// Sampled rows times starts, so that small tables get more starts.
const STARTS_BUDGET: usize = 8000;
const LEAST_STARTS: usize = 4;
const MOST_STARTS: usize = 12;
/// One of each kind.
const QUICK_STARTS: usize = 2;
/// After this many steps it is fairly plain which start leads highest.
const TRIAL_STEPS: usize = 6;
const MOST_STEPS: usize = 100;
const MOST_QUICK_STEPS: usize = 20;
/// Rows times steps for the finish. A large table's sample has already come close.
const FINISH_BUDGET: usize = 200_000;

const COVARIANCES: [Covariance; 2] = [Covariance::Shared, Covariance::Full];

/// The best mixture of k components. `None` if rounding breaks every start.
pub fn fit(
    frame: &Frame<'_>,
    task: Task<'_>,
    k: usize,
    known: Option<&Partition>,
) -> Result<Option<Mixture>> {
    let all = Ground {
        rows: frame.rows(task.progress),
        floor: &frame.floor,
    };
    let size = LEAST_SAMPLE.max(SAMPLED_ROWS_PER_CLUSTER * k);
    let is_sampled = frame.points.len() > size;
    let mut rng = Stream::Mixture { k, attempt: 0 }.generator(task.seed);
    let rows = draw_rows(frame.points.len(), size, &mut rng);
    let values = rows
        .iter()
        .flat_map(|&row| frame.points.row(row))
        .copied()
        .collect();
    let points = &Points::new(values, frame.points.dims());
    let sample = Ground {
        rows: Rows { points, ..all.rows },
        ..all
    };

    let starts = starts(frame, points, task, k)?;
    let mut finalists = Vec::new();
    for covariance in COVARIANCES {
        let Some(mut leader) = lead(sample, covariance, &starts)? else {
            continue;
        };
        leader.advance(most_steps(task.effort))?;
        if is_sampled {
            // Every row has its say before the two kinds of covariance are compared.
            leader = Climb::new(all, covariance, leader.components)?;
            leader.advance(1)?;
        }
        finalists.push(leader);
    }

    // The sample may have missed a small far cluster, or a cluster altogether.
    let mut whole_starts: Vec<Partition> = known.into_iter().cloned().collect();
    if is_sampled || starts.is_empty() {
        whole_starts.push(quick_kmeans(frame.space, k, rng.random(), task.progress)?);
    }
    let steps = (FINISH_BUDGET / frame.points.len()).min(most_steps(task.effort));
    for start in &whole_starts {
        let sums = Sums::of_clusters(&frame.points, start);
        for covariance in COVARIANCES {
            finalists.extend(Climb::from_sums(all, covariance, &sums)?);
        }
    }
    let Some(mut winner) = climb::best(finalists) else {
        return Ok(None);
    };
    winner.advance(steps)?;
    Ok(Some(Mixture {
        covariance: winner.covariance,
        components: winner.components,
    }))
}

fn most_steps(effort: Effort) -> usize {
    match effort {
        Effort::Thorough => MOST_STEPS,
        Effort::Quick => MOST_QUICK_STEPS,
    }
}

/// Different k-means partitions of the sample. Every other one is of the whitened rows, where long clusters
/// that lie side by side are parted rather than cut across.
fn starts(
    frame: &Frame<'_>,
    sample: &Points<f64>,
    task: Task<'_>,
    k: usize,
) -> Result<Vec<Partition>> {
    let shape = (sample.len(), sample.dims());
    let whitened = Array2::from_shape_fn(shape, |(row, dim)| sample.row(row)[dim]);
    let plain = &whitened * &frame.widths;
    let spaces = [plain, whitened].map(|matrix| Space::new(matrix.into_shared()));
    let count = match task.effort {
        Effort::Thorough => (STARTS_BUDGET / sample.len()).clamp(LEAST_STARTS, MOST_STARTS),
        Effort::Quick => QUICK_STARTS,
    };
    let mut starts = Vec::new();
    for (attempt, space) in (1..=count).zip(spaces.iter().cycle()) {
        if space.distinct_rows(k) < k {
            continue;
        }
        let seed = Stream::Mixture { k, attempt }.generator(task.seed).random();
        let start = quick_kmeans(space, k, seed, task.progress)?;
        if !starts.contains(&start) {
            starts.push(start);
        }
    }
    Ok(starts)
}

/// The climb that is highest after a few steps.
fn lead<'a>(
    ground: Ground<'a>,
    covariance: Covariance,
    starts: &[Partition],
) -> Result<Option<Climb<'a>>> {
    let climbs = starts.par_iter().map(|start| {
        let mut climb = Climb::from_partition(ground, covariance, start)?;
        if let Some(climb) = &mut climb {
            climb.advance(TRIAL_STEPS)?;
        }
        Ok(climb)
    });
    Ok(climb::best(
        climbs.collect::<Result<Vec<_>>>()?.into_iter().flatten(),
    ))
}
