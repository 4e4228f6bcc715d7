//! Every row's Euclidean or haversine score within a margin, from cells that stand for their rows.
//!
//! Each cluster is cut into cells (`cut`), which give a row's mean distance to it, with an error
//! (`sketch`). The rows whose margin is too wide are tried on twice as many cells, of just the
//! clusters that could still be their neighbor, and the last few are scored exactly.

mod cut;

mod sketch;
mod totals;

use fearless_simd::{Simd, dispatch};
use rayon::prelude::*;

use super::hulls::Hulls;
use super::tile::LANES;
use super::{RowScore, Scorer};
use crate::error::Result;
use crate::geometry::{Form, Geometry, Norm, Space, pack};
use crate::partition::{ClusterSet, Partition};
use crate::progress::Progress;
use crate::random::Stream;
use cut::Cut;

use sketch::{Mean, Sketch, Way};

/// With fewer cells a cluster, their scatter says too little about the error.
const FIRST_CELLS: usize = 128;
/// A cell costs two distances and the exact pass half of one for each row, so smaller cells save nothing.
const LEAST_ROWS_PER_CELL: usize = 4;
/// So many rows are scored exactly in about the time that finer cells take to cut.
const FEW_ROWS: usize = 256;
/// Enough rows to tell whether cells are fine enough for most.
const TRIAL_ROWS: usize = 256;
/// How far a(i) or b(i) may be off, as a share of that value. This needs a limit of its own,
/// because s(i) hardly depends on the smaller of the two when it is tiny.
const MOST_RELATIVE_ERROR: f64 = 0.05;
const ROWS_PER_TASK: usize = 16 * LANES;

/// A score for every clustered row, and how far its s(i) may be from the exact one.
pub struct RowEstimates {
    scores: Vec<RowScore>,
    margins: Vec<f32>,
}

#[derive(Clone, Copy)]
struct Estimate {
    score: RowScore,
    margin: f32,
    /// The row's own cluster, and any that could still be its neighbor.
    contenders: ClusterSet,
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
}

impl Estimate {
    const UNKNOWN: Self = Self {
        score: RowScore::BLANK,
        margin: f32::INFINITY,
        contenders: ClusterSet::ALL,
    };

    fn is_close(&self) -> bool {
        self.margin <= RowEstimates::WIDEST_MARGIN
    }
}

impl Scorer<'_> {
    /// `None` under any other distance, or where exact scores would cost no more.
    pub fn estimate_rows(&self, partition: &Partition, seed: u64) -> Result<Option<RowEstimates>> {
        let Some((space, way)) = terrain(self.geometry) else {
            return Ok(None);
        };
        let mut estimates = vec![Estimate::UNKNOWN; space.len()];
        let pending = estimate_most(space, way, partition, seed, &mut estimates, self.progress)?;
        // Half the rows cost as much as the exact pass, which measures each pair only once.
        if 2 * pending.len() > partition.covered() {
            return Ok(None);
        }
        if !pending.is_empty() {
            for (&row, score) in pending.iter().zip(self.rows(partition, &pending)?) {
                estimates[row as usize] = Estimate {
                    score,
                    margin: 0.0,
                    ..Estimate::UNKNOWN
                };
            }
        }
        Ok(Some(RowEstimates {
            scores: estimates.iter().map(|it| it.score).collect(),
            margins: estimates.iter().map(|it| it.margin).collect(),
        }))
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
    estimates: &mut [Estimate],
    progress: &Progress,
) -> Result<Vec<u32>> {
    let hulls = &Hulls::of(space, partition);
    let members = partition.members();
    let mut cuts: Vec<Cut> = members
        .par_iter()
        .map(|rows| Cut::whole(&space.narrow.points, rows))
        .collect();
    let uniform: Vec<bool> = members.iter().map(|rows| are_copies(space, rows)).collect();
    // Cluster by cluster, so that the rows of a panel can pass over the same far clusters.
    let mut pending = members.concat();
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
            earlier: estimates,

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
        let found = pass.estimate(&pending, progress)?;
        for (&row, estimate) in pending.iter().zip(found) {
            estimates[row as usize] = estimate;
        }
        pending.retain(|&row| !estimates[row as usize].is_close());
        // So that the rows of a panel have the same contenders.
        pending.par_sort_by_cached_key(|&row| estimates[row as usize].contenders);
    }
    Ok(pending)
}

fn are_copies(space: &Space, rows: &[u32]) -> bool {
    let first = space.row(rows[0] as usize);
    rows.iter().all(|&row| space.row(row as usize) == first)
}

fn saves_work(partition: &Partition, cells_per_cluster: usize) -> bool {
    let sizes = partition.sizes().iter();
    let cells: usize = sizes.map(|&size| size.min(cells_per_cluster)).sum();
    cells * LEAST_ROWS_PER_CELL <= partition.covered()
}

/// Measures rows against the cells of every cluster that could matter to them.
struct CellPass<'a> {
    space: &'a Space,
    partition: &'a Partition,
    way: Way,
    hulls: &'a Hulls<'a>,
    /// Whether all of a cluster's rows are the same, which makes a = 0 exact.
    uniform: &'a [bool],
    /// What coarser cells gave for each of the space's rows.
    earlier: &'a [Estimate],
    sketches: Vec<Sketch>,
}

impl CellPass<'_> {
    /// If not, going straight to twice as many cells is cheaper.
    fn suits_most(&self, rows: &[u32], progress: &Progress) -> Result<bool> {
        let stride = rows.len().div_ceil(TRIAL_ROWS);
        let trial: Vec<u32> = rows.iter().step_by(stride).copied().collect();
        let estimates = self.estimate(&trial, &progress.silent())?;
        let close = estimates.iter().filter(|it| it.is_close()).count();
        Ok(2 * close > trial.len())
    }

    fn estimate(&self, rows: &[u32], progress: &Progress) -> Result<Vec<Estimate>> {
        progress.begin("Estimating rows", rows.len());
        let mut estimates = vec![Estimate::UNKNOWN; rows.len()];
        rows.par_chunks(ROWS_PER_TASK)
            .zip(estimates.par_chunks_mut(ROWS_PER_TASK))
            .try_for_each(|(rows, estimates)| {
                for (rows, estimates) in rows.chunks(LANES).zip(estimates.chunks_mut(LANES)) {
                    dispatch!(self.space.level, simd => self.estimate_panel(simd, rows, estimates));
                }
                progress.advance(rows.len())
            })?;
        Ok(estimates)
    }

    #[inline(always)]
    fn estimate_panel<S: Simd>(&self, simd: S, rows: &[u32], estimates: &mut [Estimate]) {
        let points = &self.space.narrow.points;
        let mut panel = vec![0.0; points.dims() * LANES];
        pack(rows.iter().map(|&row| points.row(row as usize)), &mut panel);

        let mut contenders = ClusterSet::NONE;
        for &row in rows {
            contenders = contenders.union(self.earlier[row as usize].contenders);
        }
        let is_relevant = self.hulls.relevant(simd, rows, &panel, self.way.stretch());
        let mut means = Vec::new();
        for (cluster, sketch) in self.sketches.iter().enumerate() {
            if is_relevant[cluster] && contenders.may_contain(cluster) {
                means.push((cluster, sketch.measure(simd, &panel)));
            }
        }
        for (lane, (&row, estimate)) in rows.iter().zip(estimates).enumerate() {
            let means = means.iter().map(|(cluster, means)| (*cluster, means[lane]));
            *estimate = self.conclude(row as usize, means);
        }
    }

    /// s(i) falls with a and rises with b, so its extremes are at the ends of their ranges.
    fn conclude(&self, row: usize, means: impl Iterator<Item = (usize, Mean)> + Clone) -> Estimate {
        let own = self.partition.labels()[row] as usize;
        let rounding = f64::from(self.space.narrow.rounding[row]);
        let mut score = RowScore::BLANK;
        let mut worst = RowScore::BLANK;
        let mut best = RowScore::BLANK;
        for (cluster, mean) in means.clone() {
            let error = mean.error + rounding;
            let harm = if cluster == own { error } else { -error };
            score.offer(self.partition, own, cluster, mean.value.max(0.0));
            worst.offer(self.partition, own, cluster, (mean.value + harm).max(0.0));
            best.offer(self.partition, own, cluster, (mean.value - harm).max(0.0));
        }
        let mut contenders = ClusterSet::NONE;
        for (cluster, mean) in means {
            if cluster == own || mean.value - mean.error - rounding <= best.b() {
                contenders.insert(cluster);
            }
        }
        let a = score.a().unwrap_or(0.0);
        let a_error = worst.a().unwrap_or(0.0) - a;
        let b_error = (score.b() - worst.b()).max(best.b() - score.b());
        let a_is_close = self.uniform[own] || a_error <= MOST_RELATIVE_ERROR * a;
        let b_is_close = b_error <= MOST_RELATIVE_ERROR * score.b();
        if !a_is_close || !b_is_close {
            return Estimate {
                contenders,
                ..Estimate::UNKNOWN
            };
        }
        Estimate {
            score: score.scaled(self.space.narrow.unit),
            margin: (score.s() - worst.s()).max(best.s() - score.s()) as f32,
            contenders,
        }
    }
}

#[cfg(test)]
mod tests;
