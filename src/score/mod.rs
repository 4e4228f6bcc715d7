//! a(i), b(i) and s(i) for many clusterings at once.
//!
//! | metric | method |
//! |---|---|
//! | squared Euclidean, cosine | `centered`: closed form from each cluster's moments |
//! | Manhattan, Gower, or any one column | `sorted`: sweeps over each sorted column |
//! | Euclidean, many rows in two or three columns | `tree`: distant rows act in groups |
//! | other Euclidean | `pairwise` in f32, with `precise` in f64 for the rows that need it |
//! | any other | `general`: every pair in f64 |
//!
//! Only the last two grow with the square of the rows, so only they are ever estimated (`sampling`, `cells`).

mod blanks;
mod cells;
mod centered;
mod cluster;
mod curve;
mod general;
mod hulls;
mod judge;
mod lanes;
mod mean;
mod pairwise;
mod precise;
mod proxy;
mod row;
mod runs;
mod sampling;
mod scores;
mod sorted;
mod tile;
mod tree;

use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;

use crate::error::Result;
use crate::geometry::{Form, Geometry, Norm};
use crate::partition::{Grouping, Partition};
use crate::progress::Progress;
pub use cells::RowEstimates;
pub use curve::Curve;
pub use row::RowScore;
pub use scores::Scores;

/// A pass over the pairs of this many distinct rows takes well under a second.
const FEW_KINDS: usize = 10_000;

/// Scores clusterings of one geometry.
#[derive(Clone, Copy)]
pub struct Scorer<'a> {
    pub geometry: &'a dyn Geometry,
    pub progress: &'a Progress,
}

impl Scorer<'_> {
    /// Whether exact scores cost far less than working out the distance of every pair of rows.
    pub fn is_quick(&self) -> bool {
        match self.geometry.form() {
            Form::Vectors(space, Norm::Euclidean) if space.dims() > 1 => {
                let repeats = space.repeats.as_ref();
                repeats.is_some_and(|repeats| repeats.firsts.len() <= FEW_KINDS)
            }
            Form::Vectors(..) | Form::Gower(_) | Form::Stored => true,
            Form::Globe(_) | Form::Computed => false,
        }
    }

    /// Whether every row's exact score is cheap for one clustering, if not for a whole sweep.
    pub fn has_quick_rows(&self) -> bool {
        match self.geometry.form() {
            Form::Vectors(space, Norm::Euclidean) if tree::suits(space) => true,
            _ => self.is_quick(),
        }
    }

    /// Every row's exact score.
    pub fn exact(&self, groupings: &[&Grouping]) -> Result<Vec<Scores>> {
        let rows = self.every_row(groupings)?;
        let pairs = rows.into_par_iter().zip(groupings);
        Ok(pairs
            .map(|(rows, grouping)| Scores::exact(&grouping.partition, rows))
            .collect())
    }

    fn every_row(&self, groupings: &[&Grouping]) -> Result<Vec<Vec<RowScore>>> {
        let progress = self.progress;
        let partitions: Vec<&Partition> = groupings
            .iter()
            .map(|grouping| &grouping.partition)
            .collect();
        match self.geometry.form() {
            Form::Vectors(space, Norm::Euclidean) if tree::suits(space) && !self.is_quick() => {
                tree::score(space, &partitions, progress)
            }
            Form::Vectors(space, Norm::Euclidean) if space.dims() > 1 => {
                pairwise::score(space, &partitions, None, progress)
            }
            Form::Vectors(space, Norm::Euclidean | Norm::Manhattan) => {
                let terms = sorted::Terms {
                    numbers: space.matrix(),
                    categories: Vec::new(),
                    factor: 1.0,
                    level: space.level,
                };
                sorted::score(&terms, &partitions, progress)
            }
            Form::Gower(gower) => {
                let terms = sorted::Terms {
                    numbers: gower.number_rows(),
                    categories: gower.categories().collect(),
                    factor: 1.0 / gower.columns.dims() as f64,
                    level: gower.columns.level,
                };
                sorted::score(&terms, &partitions, progress)
            }
            Form::Globe(_) | Form::Computed | Form::Stored => {
                let every_row: Vec<u32> = (0..self.geometry.len() as u32).collect();
                self.some_rows(&partitions, &every_row)
            }
            Form::Vectors(space, Norm::Squared { factor }) => {
                progress.begin("Scoring", groupings.len() * space.len());
                let mut scores = Vec::new();
                for grouping in groupings {
                    scores.push(centered::score(space, grouping, progress, |row| {
                        row.scaled(factor)
                    })?);
                }
                Ok(scores)
            }
        }
    }

    /// The exact scores of a few rows, ahead of the rest.
    pub fn rows(&self, partition: &Partition, rows: &[u32]) -> Result<Vec<RowScore>> {
        Ok(self.some_rows(&[partition], rows)?.swap_remove(0))
    }

    fn some_rows(&self, partitions: &[&Partition], rows: &[u32]) -> Result<Vec<Vec<RowScore>>> {
        match self.geometry.form() {
            Form::Vectors(space, Norm::Euclidean) => {
                pairwise::score(space, partitions, Some(rows), self.progress)
            }
            _ => general::score(self.geometry, partitions, rows, self.progress),
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests;
