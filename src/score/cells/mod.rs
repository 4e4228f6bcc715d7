//! Every row's Euclidean or haversine score within a margin, from cells that stand for their rows.
//!
//! Each cluster is cut into cells (`cut`), which give a row's mean distance to it, with an error
//! (`sketch`). The rows whose margin is too wide after a `pass` are tried on twice as many cells,
//! of just the clusters that could still be their neighbor, and the last few are scored exactly.

mod cut;
mod pass;
mod sketch;
mod totals;

use rayon::prelude::*;

use super::hulls::Hulls;
use super::{RowScore, Scorer};
use crate::error::Result;
use crate::geometry::{Form, Geometry, Norm, Space};
use crate::partition::{ClusterSet, Partition};
use crate::progress::Progress;
use crate::random::Stream;
use cut::Cut;
use pass::{CellPass, Pending};
use sketch::{Sketch, Way};

/// With fewer cells a cluster, their scatter says too little about the error.
const FIRST_CELLS: usize = 128;
/// A cell costs two distances and the exact pass half of one for each row, so smaller cells save nothing.
const LEAST_ROWS_PER_CELL: usize = 4;
/// So many rows are scored exactly in about the time that finer cells take to cut.
const FEW_ROWS: usize = 256;

/// A score for every clustered row, and how far its s(i) may be from the exact one.
pub struct RowEstimates {
    scores: Vec<RowScore>,
    margins: Vec<f32>,
}

impl RowEstimates {
    /// No row's margin is wider.
    pub const WIDEST_MARGIN: f32 = 0.005;

    /// Whether there can be any under this distance.
    pub fn exist_for(geometry: &dyn Geometry) -> bool {
        terrain(geometry).is_some()
    }

    /// The row must be in a cluster.
    pub fn score(&self, row: usize) -> RowScore {
        self.scores[row]
    }

    /// 0 for a row that was scored exactly.
    pub fn margin(&self, row: usize) -> f32 {
        self.margins[row]
    }

    fn set(&mut self, row: u32, score: RowScore, margin: f32) {
        self.scores[row as usize] = score;
        self.margins[row as usize] = margin;
    }
}

impl Scorer<'_> {
    /// `None` under any other distance, or where exact scores would cost no more.
    pub fn estimate_rows(&self, partition: &Partition, seed: u64) -> Result<Option<RowEstimates>> {
        let Some((space, way)) = terrain(self.geometry) else {
            return Ok(None);
        };
        let mut estimates = RowEstimates {
            scores: vec![RowScore::BLANK; space.len()],
            margins: vec![f32::INFINITY; space.len()],
        };
        let pending = estimate_most(space, way, partition, seed, &mut estimates, self.progress)?;
        // Half the rows cost as much as the exact pass, which measures each pair only once.
        if 2 * pending.len() > partition.covered() {
            return Ok(None);
        }
        if !pending.is_empty() {
            for (&row, score) in pending.iter().zip(self.rows(partition, &pending)?) {
                estimates.set(row, score, 0.0);
            }
        }
        Ok(Some(estimates))
    }
}

/// The points to cut into cells, and how distances run between them.
fn terrain(geometry: &dyn Geometry) -> Option<(&Space, Way)> {
    match geometry.form() {
        Form::Vectors(space, Norm::Euclidean) => Some((space, Way::Straight)),
        Form::Globe(space) => {
            let unit = space.narrow.unit;
            Some((space, Way::OverGlobe { unit }))
        }
        _ => None,
    }
}

/// Fills in the rows that cells can vouch for, and returns the others.
fn estimate_most(
    space: &Space,
    way: Way,
    partition: &Partition,
    seed: u64,
    estimates: &mut RowEstimates,
    progress: &Progress,
) -> Result<Vec<u32>> {
    let hulls = &Hulls::of(space, partition);
    let members = partition.members();
    let mut values: Vec<Vec<f32>> = members
        .par_iter()
        .map(|rows| space.narrow.points.gather(rows))
        .collect();
    let mut cuts: Vec<Cut<'_>> = values
        .par_iter_mut()
        .map(|values| Cut::whole(values, space.dims()))
        .collect();
    let uniform = partition.uniform_clusters(|row| space.row(row));
    // Cluster by cluster, so that the rows of a panel can pass over the same far clusters.
    let mut pending = Vec::with_capacity(partition.covered());
    for row in members.into_iter().flatten() {
        let contenders = ClusterSet::ALL;
        pending.push(Pending { contenders, row });
    }
    let mut rng = Stream::Witnesses.generator(seed);
    let mut cells = FIRST_CELLS;
    while pending.len() > FEW_ROWS && saves_work(partition, cells) {
        cuts.par_iter_mut()
            .try_for_each(|cut| cut.refine(cells, progress))?;
        let pass = CellPass {
            space,
            partition,
            way,
            hulls,
            uniform: &uniform,
            sketches: cuts
                .iter()
                .zip(&hulls.roundings)
                .map(|(cut, &rounding)| Sketch::new(cut, way, rounding, &mut rng))
                .collect(),
        };
        // The first cells are cheap, and rule out most clusters as neighbors.
        let narrows_field = cells == FIRST_CELLS && partition.k() > 2;
        cells *= 2;
        let may_skip = saves_work(partition, cells) && !narrows_field;
        if may_skip && !pass.suits_most(&pending, progress)? {
            continue;
        }
        pass.settle(&mut pending, estimates, progress)?;
    }
    Ok(pending.iter().map(|it| it.row).collect())
}

fn saves_work(partition: &Partition, cells_per_cluster: usize) -> bool {
    let sizes = partition.sizes().iter();
    let cells: usize = sizes.map(|&size| size.min(cells_per_cluster)).sum();
    cells * LEAST_ROWS_PER_CELL <= partition.covered()
}

#[cfg(test)]
mod tests;
