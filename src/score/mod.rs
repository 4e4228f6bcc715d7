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
mod pairwise;
mod precise;
mod row;
mod runs;
mod sampling;
mod scores;
mod sorted;
mod tile;

use rayon::prelude::*;

use crate::error::Result;
use crate::geometry::Space;
use crate::partition::{Grouping, Partition};
use crate::progress::Progress;
use crate::settings::Metric;
pub use row::RowScore;
pub use scores::Scores;

/// Scores clusterings of one space. Under cosine its rows must have unit length.
#[derive(Clone, Copy)]
pub struct Scorer<'a> {
    pub space: &'a Space,
    pub metric: Metric,
    pub progress: &'a Progress,
}

impl Scorer<'_> {
    /// Whether exact scores cost far less than a pass over all pairs of rows.
    pub fn is_quick(&self) -> bool {
        let few_kinds = self
            .space
            .repeats
            .as_ref()
            .is_some_and(|repeats| repeats.firsts.len() <= 10_000);
        self.metric != Metric::Euclidean || self.space.dims() == 1 || few_kinds
    }

    /// Every row's exact score.
    pub fn exact(&self, groupings: &[&Grouping]) -> Result<Vec<Scores>> {
        let Self {
            space, progress, ..
        } = *self;
        let partitions: Vec<&Partition> = groupings
            .iter()
            .map(|grouping| &grouping.partition)
            .collect();
        let rows = match self.metric {
            Metric::Euclidean if space.dims() > 1 => {
                pairwise::score(space, &partitions, None, progress)?
            }
            Metric::Euclidean | Metric::Manhattan => sorted::score(space, &partitions, progress)?,
            Metric::Sqeuclidean | Metric::Cosine => {
                let factor = if self.metric == Metric::Cosine {
                    0.5
                } else {
                    1.0
                };
                progress.begin("Scoring", groupings.len() * space.len());
                let score = |grouping: &&Grouping| {
                    centered::score(space, grouping, progress, |row| row.scaled(factor))
                };
                groupings.iter().map(score).collect::<Result<_>>()?
            }
        };
        Ok(rows
            .into_par_iter()
            .zip(partitions)
            .map(|(rows, partition)| Scores::exact(partition, rows))
            .collect())
    }

    /// The exact Euclidean scores of a few rows, ahead of the rest.
    pub fn rows(&self, partition: &Partition, rows: &[u32]) -> Result<Vec<RowScore>> {
        Ok(pairwise::score(self.space, &[partition], Some(rows), self.progress)?.swap_remove(0))
    }
}

#[cfg(test)]
mod tests;
