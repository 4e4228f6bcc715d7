//! Gaussian mixtures, whose clusters may be long and may touch.
//!
//! Each k is fitted with one covariance for all clusters and with one for each, and BIC chooses.
//! A row goes to its likeliest component.

mod basis;
mod climb;
mod gaussian;
mod pass;
mod search;

use ndarray::{Array1, Array2, Axis};
use rayon::prelude::*;

use super::{Clusterer, Task, draw_rows};
use crate::error::{Result, refuse};
use crate::geometry::{Points, Space};
use crate::partition::{Grouping, Partition};
use crate::progress::Progress;
use crate::random::Stream;
use basis::Basis;
use gaussian::{Covariance, Gaussian};
use pass::Rows;

/// The principal components come from at most this many rows.
const BASIS_ROWS: usize = 20_000;

/// A fitted mixture.
#[derive(Clone, Debug, PartialEq)]
pub struct Mixture {
    pub covariance: Covariance,
    /// In the frame's coordinates.
    pub components: Vec<Gaussian>,
}

/// Where a mixture puts a row.
#[derive(Clone, Copy)]
pub struct Placement {
    pub component: usize,
    /// The log of that component's weight times its density at the row.
    pub log_density: f64,
}

pub struct Mixtures;

impl Clusterer for Mixtures {
    fn cluster(&self, task: Task<'_>) -> Result<Vec<Grouping>> {
        if task.ks.is_empty() {
            return Ok(Vec::new());
        }
        task.progress.begin("Clustering", task.ks.iter().sum());
        let frame = Frame::of(task)?;
        task.ks
            .par_iter()
            .with_max_len(1)
            .map(|&k| {
                let partition = frame.partition(task, k, None)?;
                task.progress.advance(k)?;
                Ok(Grouping::in_space(frame.space, partition))
            })
            .collect()
    }

    fn recluster(&self, task: Task<'_>, known: &Partition) -> Result<Partition> {
        Frame::of(task)?.partition(task, known.k(), Some(known))
    }
}

/// The rows made ready for mixtures of any k.
struct Frame<'a> {
    space: &'a Space,
    /// The rows in their [`Basis`].
    points: Points<f64>,
    /// How widely the rows spread along each axis before it was scaled, as a share of the first.
    widths: Array1<f64>,
    /// Added to every covariance.
    floor: Array2<f64>,
}

impl<'a> Frame<'a> {
    fn of(task: Task<'a>) -> Result<Self> {
        let Some(space) = task.geometry.coordinates() else {
            refuse!("a mixture needs rows with coordinates");
        };
        let mut rng = Stream::Mixture { k: 0, attempt: 0 }.generator(task.seed);
        let rows = draw_rows(space.len(), BASIS_ROWS, &mut rng);
        let sample = space.matrix().select(Axis(0), &rows);
        let (basis, widths) = Basis::of(sample.view(), space.narrow.unit, task.progress)?;
        Ok(Self {
            space,
            points: basis.project(space.matrix()),
            floor: basis.rounding(sample.view()),
            widths,
        })
    }

    fn rows<'b>(&'b self, progress: &'b Progress) -> Rows<'b> {
        Rows {
            points: &self.points,
            level: self.space.level,
            progress,
        }
    }

    /// Exactly k clusters.
    fn partition(&self, task: Task<'_>, k: usize, known: Option<&Partition>) -> Result<Partition> {
        let Some(mixture) = search::fit(self, task, k, known)? else {
            refuse!(
                "no mixture of {k} Gaussians fits values of so wide a range; try --method kmeans"
            );
        };
        let mut placements = self.rows(task.progress).assign(&mixture.components)?;
        fill_empty_clusters(self.space, &mut placements, k);
        let codes = placements.iter().map(|placement| Some(placement.component));
        Ok(Partition::from_codes(codes, k))
    }
}

/// Gives each component that is likeliest for no row the worst-placed row that another can spare, with its copies.
fn fill_empty_clusters(space: &Space, placements: &mut [Placement], k: usize) {
    for empty in 0..k {
        if placements
            .iter()
            .any(|placement| placement.component == empty)
        {
            continue;
        }
        let Some(worst) = worst_spare_row(space, placements, k) else {
            return;
        };
        for (row, placement) in placements.iter_mut().enumerate() {
            if space.row(row) == space.row(worst) {
                placement.component = empty;
            }
        }
    }
}

/// The least likely row among the clusters that have more than one distinct row.
fn worst_spare_row(space: &Space, placements: &[Placement], k: usize) -> Option<usize> {
    let mut firsts = vec![None; k];
    let mut is_varied = vec![false; k];
    for (row, placement) in placements.iter().enumerate() {
        let first = *firsts[placement.component].get_or_insert(row);
        is_varied[placement.component] |= space.row(row) != space.row(first);
    }
    (0..placements.len())
        .filter(|&row| is_varied[placements[row].component])
        .min_by(|&a, &b| {
            placements[a]
                .log_density
                .total_cmp(&placements[b].log_density)
        })
}

#[cfg(test)]
mod tests;
