//! Rows against the cells of every cluster that could matter to them.

use fearless_simd::{Simd, dispatch};
use rayon::prelude::*;

use super::RowEstimates;
use super::sketch::{Mean, Sketch, Way};
use crate::error::Result;
use crate::geometry::{Space, pack};
use crate::partition::{ClusterSet, Partition};
use crate::progress::Progress;
use crate::score::RowScore;
use crate::score::hulls::Hulls;
use crate::score::tile::LANES;

/// Enough rows to tell whether cells are fine enough for most.
const TRIAL_ROWS: usize = 256;
/// How far a(i) or b(i) may be off, as a share of that value. This needs a limit of its own,
/// because s(i) hardly depends on the smaller of the two when it is tiny.
const MOST_RELATIVE_ERROR: f64 = 0.05;
const ROWS_PER_TASK: usize = 16 * LANES;
/// Enough to keep the threads busy, and few enough that their estimates take little memory.
const ROWS_PER_BATCH: usize = 256 * ROWS_PER_TASK;

/// A row that has no estimate yet. They sort so that the rows of a panel have the same contenders.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pending {
    /// Its own cluster, and any that could still be its neighbor.
    pub contenders: ClusterSet,
    pub row: u32,
}

/// What these cells make of one row.
#[derive(Clone, Copy)]
enum Attempt {
    Close { score: RowScore, margin: f32 },
    TooWide { contenders: ClusterSet },
}

pub struct CellPass<'a> {
    pub space: &'a Space,
    pub partition: &'a Partition,
    pub way: Way,
    pub hulls: &'a Hulls<'a>,
    /// Whether all of a cluster's rows are the same, which makes a = 0 exact.
    pub uniform: &'a [bool],
    pub sketches: Vec<Sketch>,
}

impl CellPass<'_> {
    /// If not, going straight to twice as many cells is cheaper.
    pub fn suits_most(&self, pending: &[Pending], progress: &Progress) -> Result<bool> {
        let stride = pending.len().div_ceil(TRIAL_ROWS);
        let trial: Vec<Pending> = pending.iter().step_by(stride).copied().collect();
        let attempts = self.attempts(&trial, &progress.silent())?;
        let close = attempts
            .iter()
            .filter(|it| matches!(it, Attempt::Close { .. }));
        Ok(2 * close.count() > trial.len())
    }

    /// Moves the rows that these cells can vouch for to `estimates`, and narrows the contenders of the rest.
    pub fn settle(
        &self,
        pending: &mut Vec<Pending>,
        estimates: &mut RowEstimates,
        progress: &Progress,
    ) -> Result<()> {
        progress.begin("Estimating rows", pending.len());
        let mut kept = 0;
        for first in (0..pending.len()).step_by(ROWS_PER_BATCH) {
            let batch = first..pending.len().min(first + ROWS_PER_BATCH);
            let attempts = self.attempts(&pending[batch.clone()], progress)?;
            for (at, attempt) in batch.zip(attempts) {
                let row = pending[at].row;
                match attempt {
                    Attempt::Close { score, margin } => estimates.set(row, score, margin),
                    Attempt::TooWide { contenders } => {
                        pending[kept] = Pending { contenders, row };
                        kept += 1;
                    }
                }
            }
        }
        pending.truncate(kept);
        pending.par_sort_unstable();
        Ok(())
    }

    fn attempts(&self, pending: &[Pending], progress: &Progress) -> Result<Vec<Attempt>> {
        let unknown = Attempt::TooWide {
            contenders: ClusterSet::ALL,
        };
        let mut attempts = vec![unknown; pending.len()];
        pending.par_chunks(ROWS_PER_TASK)
            .zip(attempts.par_chunks_mut(ROWS_PER_TASK))
            .try_for_each(|(pending, attempts)| {
                for (pending, attempts) in pending.chunks(LANES).zip(attempts.chunks_mut(LANES)) {
                    dispatch!(self.space.level, simd => self.estimate_panel(simd, pending, attempts));
                }
                progress.advance(pending.len())
            })?;
        Ok(attempts)
    }

    #[inline(always)]
    fn estimate_panel<S: Simd>(&self, simd: S, pending: &[Pending], attempts: &mut [Attempt]) {
        let rows: &[u32] = &pending.iter().map(|it| it.row).collect::<Vec<_>>();
        let points = &self.space.narrow.points;
        let mut panel = vec![0.0; points.dims() * LANES];
        pack(rows.iter().map(|&row| points.row(row as usize)), &mut panel);

        let mut contenders = ClusterSet::NONE;
        for row in pending {
            contenders = contenders.union(row.contenders);
        }
        let is_relevant = self.hulls.relevant(simd, rows, &panel, self.way.stretch());
        let mut means = Vec::new();
        for (cluster, sketch) in self.sketches.iter().enumerate() {
            if is_relevant[cluster] && contenders.may_contain(cluster) {
                means.push((cluster, sketch.measure(simd, &panel)));
            }
        }
        for (lane, (&row, attempt)) in rows.iter().zip(attempts).enumerate() {
            let means = means.iter().map(|(cluster, means)| (*cluster, means[lane]));
            *attempt = self.conclude(row as usize, means);
        }
    }

    /// s(i) falls with a and rises with b, so its extremes are at the ends of their ranges.
    fn conclude(&self, row: usize, means: impl Iterator<Item = (usize, Mean)> + Clone) -> Attempt {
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

        let a = score.a().unwrap_or(0.0);
        let a_error = worst.a().unwrap_or(0.0) - a;
        let b_error = (score.b() - worst.b()).max(best.b() - score.b());
        let a_is_close = self.uniform[own] || a_error <= MOST_RELATIVE_ERROR * a;
        let b_is_close = b_error <= MOST_RELATIVE_ERROR * score.b();
        let margin = (score.s() - worst.s()).max(best.s() - score.s()) as f32;
        if a_is_close && b_is_close && margin <= RowEstimates::WIDEST_MARGIN {
            let score = score.scaled(self.space.narrow.unit);
            return Attempt::Close { score, margin };
        }
        let mut contenders = ClusterSet::NONE;
        for (cluster, mean) in means {
            if cluster == own || mean.value - mean.error - rounding <= best.b() {
                contenders.insert(cluster);
            }
        }
        Attempt::TooWide { contenders }
    }
}
