//! A few hundred weighted means that stand for all the rows during the search.
//!
//! Unlike a sample, they carry every row's weight, so they rank optima almost as the rows
//! would, and a small far cluster gets means of its own.

use rand::{Rng, RngExt};

use super::assign::Nearest;
use super::weighted::{ClusterSums, WeightedPoints};
use crate::error::Result;
use crate::geometry::{Points, Real};
use crate::partition::Partition;

/// Sites are drawn in this many batches, each where the ones before left rows far from any.
const ROUNDS: usize = 4;

pub struct Summary<T> {
    pub points: Points<T>,
    pub weights: Vec<T>,
}

impl<T: Real> Summary<T> {
    /// Sizes come in a few steps, so that neighbouring k share one summary.
    /// Each leaves at least 16 means for a cluster.
    pub fn size_for(k: usize) -> usize {
        match k {
            ..=10 => 512,
            11..=30 => 1024,
            31..=100 => 2048,
            _ => (16 * k).next_power_of_two(),
        }
    }

    /// The mean of each of so many cells that has any rows.
    pub fn of(rows: WeightedPoints<'_, T>, cells: usize, cell_of: impl Fn(usize) -> usize) -> Self {
        let dims = rows.points.dims();
        let totals = ClusterSums::of(rows, cells, cell_of);
        let mut means = Vec::new();
        let mut weights = Vec::new();
        for (site, &mass) in totals.masses.iter().enumerate() {
            if mass > 0.0 {
                means.extend(totals.mean::<T>(site, dims));
                weights.push(T::from_f64(mass));
            }
        }
        Self {
            points: Points::new(means, dims),
            weights,
        }
    }

    /// Just these means, in this order.
    pub fn select(&self, means: &[u32]) -> Self {
        Self {
            points: self.points.select(means),
            weights: means
                .iter()
                .map(|&mean| self.weights[mean as usize])
                .collect(),
        }
    }

    /// In place of the `rows` that it stands for.
    pub fn weighted<'a>(&'a self, rows: WeightedPoints<'a, T>) -> WeightedPoints<'a, T> {
        WeightedPoints {
            points: &self.points,
            weights: Some(&self.weights),
            ..rows
        }
    }
}

/// The rows sorted by the nearest of some sites. A site may have no row.
pub struct Cells {
    labels: Vec<u32>,
    sites: usize,
}

impl Cells {
    pub fn of<T: Real>(
        rows: WeightedPoints<'_, T>,
        size: usize,
        rng: &mut impl Rng,
    ) -> Result<Self> {
        let count = rows.points.len();
        let dims = rows.points.dims();
        let per_round = (size / ROUNDS) as f64;
        // Each row's nearest site so far, and its squared distance to it.
        let mut labels = vec![0u32; count];
        let mut least = vec![T::INFINITY; count];
        let mut sites = 0;
        for round in 0..ROUNDS {
            let drawn = if round == 0 {
                draw_sites(rows.points, |_| per_round / count as f64, rng)
            } else {
                let rate = per_round / rows.total(&least);
                draw_sites(rows.points, |row| rate * least[row].into(), rng)
            };
            if drawn.is_empty() {
                break;
            }
            let nearest = Nearest::among(rows, &drawn)?;
            for (row, (label, least)) in labels.iter_mut().zip(&mut least).enumerate() {
                if nearest.distances[row] < *least {
                    *label = (sites + nearest.label(row)) as u32;
                    *least = nearest.distances[row];
                }
            }
            sites += drawn.len() / dims;
        }
        Ok(Self { labels, sites })
    }

    pub fn summary<T: Real>(&self, rows: WeightedPoints<'_, T>) -> Summary<T> {
        Summary::of(rows, self.sites, |row| self.labels[row] as usize)
    }

    pub fn partition(&self) -> Partition {
        let codes = self.labels.iter().map(|&label| Some(label as usize));
        Partition::from_codes(codes, self.sites)
    }
}

/// Walks the rows, and takes one each time their chances have added up to about 1.
fn draw_sites<T: Real>(
    rows: &Points<T>,
    chance: impl Fn(usize) -> f64,
    rng: &mut impl Rng,
) -> Vec<T> {
    let mut drawn = Vec::new();
    let mut ticket = rng.random::<f64>();
    for row in 0..rows.len() {
        ticket += chance(row);
        if ticket >= 1.0 {
            // Zero on average, but uneven, so that the draws cannot fall in step with the rows' order.
            ticket = rng.random::<f64>() - 0.5;
            drawn.extend_from_slice(rows.row(row));
        }
    }
    drawn
}
