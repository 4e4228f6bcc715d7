//! a(i), b(i) and s(i) for many clusterings at once.
//!
//! | metric | method |
//! |---|---|
//! | squared Euclidean, cosine | `centered`: closed form from each cluster's moments |
//! | Manhattan, or any one column | `sorted`: sweeps over each sorted column |
//! | Euclidean | `pairwise` in f32, with `precise` in f64 for the rows that need it |
//!
//! Only the last grows with the square of the rows, so only it is ever estimated (`sampling`).

mod centered;
mod cluster;
mod judge;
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

use rayon::prelude::*;

use crate::error::Result;
use crate::geometry::{Form, Geometry, Norm, Space};
use crate::partition::{Grouping, Partition};
use crate::progress::Progress;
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

impl<'a> Scorer<'a> {
    /// The rows, if their scores take the Euclidean pass over all pairs.
    fn pairwise_space(&self) -> Option<&'a Space> {
        match self.geometry.form() {
            Form::Vectors(space, Norm::Euclidean) if space.dims() > 1 => Some(space),
            Form::Vectors(..) => None,
        }
    }

    /// Whether exact scores cost far less than a pass over all pairs of rows.
    pub fn is_quick(&self) -> bool {
        let Some(space) = self.pairwise_space() else {
            return true;
        };
        let repeats = space.repeats.as_ref();
        repeats.is_some_and(|repeats| repeats.firsts.len() <= FEW_KINDS)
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
            Form::Vectors(space, Norm::Euclidean) if space.dims() > 1 => {
                pairwise::score(space, &partitions, None, progress)
            }
            Form::Vectors(space, Norm::Euclidean | Norm::Manhattan) => {
                sorted::score(space, &partitions, progress)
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
        let Form::Vectors(space, _) = self.geometry.form();
        Ok(pairwise::score(space, &[partition], Some(rows), self.progress)?.swap_remove(0))
    }
}

#[cfg(test)]
mod tests;
