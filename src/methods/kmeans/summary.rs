//! A few hundred weighted means that stand for all the rows during the search.
//!
//! Unlike a sample, they carry every row's weight, so they rank optima almost as the rows
//! would, and a small far cluster gets means of its own.

use rand::{Rng, RngExt};

use super::assign::Nearest;
use super::fit::{Data, Totals};
use crate::error::Result;
use crate::geometry::{Points, Real};

const ROUNDS: usize = 4;

pub struct Summary<T> {
    pub points: Points<T>,
    pub weights: Vec<T>,
}

impl<T: Real> Summary<T> {
    /// Sizes come in a few steps, so that neighbouring k share one summary.
    pub fn size_for(k: usize) -> usize {
        match k {
            ..=10 => 512,
            11..=30 => 1024,
            31..=100 => 2048,
            _ => (16 * k).next_power_of_two(),
        }
    }

    pub fn of(rows: Data<'_, T>, size: usize, rng: &mut impl Rng) -> Result<Self> {
        let (count, dims) = (rows.points.len(), rows.points.dims());
        let mut labels = vec![0u32; count];
        let mut least = vec![T::INFINITY; count];
        let mut sites = 0;
        for round in 0..ROUNDS {
            // After an even first draw, rows are drawn by their squared distance to the sites so far.
            let total = if round == 0 {
                count as f64
            } else {
                rows.total(&least)
            };
            let rate = (size / ROUNDS) as f64 / total;
            let mut ticket = rng.random::<f64>();
            let mut drawn = Vec::new();
            for (row, &distance) in least.iter().enumerate() {
                ticket += rate * if round == 0 { 1.0 } else { distance.into() };
                if ticket >= 1.0 {
                    ticket = rng.random::<f64>() - 0.5;
                    drawn.extend_from_slice(rows.points.row(row));
                }
            }
            if drawn.is_empty() {
                break;
            }
            let nearest = Nearest::among(rows, &drawn)?;
            for (row, (label, least)) in labels.iter_mut().zip(&mut least).enumerate() {
                if nearest.distances[row] < *least {
                    (*label, *least) =
                        ((sites + nearest.label(row)) as u32, nearest.distances[row]);
                }
            }
            sites += drawn.len() / dims;
        }
        let totals = Totals::of(rows, sites, |row| labels[row] as usize);
        let filled = || (0..sites).filter(|&site| totals.masses[site] > 0.0);
        Ok(Self {
            points: Points::new(
                filled().flat_map(|site| totals.mean(site, dims)).collect(),
                dims,
            ),
            weights: filled()
                .map(|site| T::from_f64(totals.masses[site]))
                .collect(),
        })
    }
}
