//! A score for every row of a large table, long before the exact pass would give it.

use std::sync::Arc;

use super::clustering::Clustering;
use super::study::Study;
use super::sweep::EXACT_UP_TO;
use crate::error::Result;
use crate::partition::Partition;
use crate::progress::Progress;
use crate::score::{Curve, RowEstimates, RowScore, Scores};

/// A score for each row of a clustering whose means still rest on a sample.
pub(super) enum EveryRow {
    Exact(Arc<Scores>),
    Estimated {
        rows: RowEstimates,
        curves: Vec<Curve>,
    },
}

/// The rows' scores, from the best source that there is so far.
impl Clustering {
    pub fn has_every_row(&self) -> bool {
        self.scores.is_exact() || self.evidence.every_row.is_some()
    }

    /// Whether some rows lack a score, and there may be a much quicker way to it than the exact pass.
    pub fn awaits_rows(&self, study: &Study) -> bool {
        let is_large = study.geometry.len() > EXACT_UP_TO;
        let may_estimate = RowEstimates::exist_for(&*study.geometry);
        !self.has_every_row() && is_large && may_estimate && self.scores.is_defined()
    }

    /// Every row's score within a margin, unless the exact ones are known or would not take long.
    pub fn estimate_rows(
        &self,
        study: &Study,
        progress: &Progress,
    ) -> Result<Option<RowEstimates>> {
        let scorer = study.scorer(progress);
        if !self.awaits_rows(study) || scorer.has_quick_rows() {
            return Ok(None);
        }
        scorer.estimate_rows(self.partition(), study.settings.seed)
    }

    /// The same with a score for every row, unless only the exact pass can give that.
    pub fn with_every_row(&self, study: &Study, progress: &Progress) -> Result<Self> {
        let mut scored = self.clone();
        if !self.awaits_rows(study) {
            return Ok(scored);
        }
        let scorer = study.scorer(progress);
        let every_row = if scorer.has_quick_rows() {
            EveryRow::Exact(Arc::new(scorer.exact(&[&self.grouping])?.swap_remove(0)))
        } else if let Some(rows) = self.estimate_rows(study, progress)? {
            let curves = curves(self.partition(), &rows);
            EveryRow::Estimated { rows, curves }
        } else {
            return Ok(scored);
        };
        Arc::make_mut(&mut scored.evidence).every_row = Some(Arc::new(every_row));
        Ok(scored)
    }

    /// Takes the rows' scores of `twin`, the same clustering at another stage, or with none lets its own go.
    pub fn take_rows_from(&mut self, twin: Option<&Self>) {
        let every_row = twin.and_then(|twin| twin.evidence.every_row.clone());
        Arc::make_mut(&mut self.evidence).every_row = every_row;
    }

    pub fn exact_rows(&self) -> Option<&Arc<Scores>> {
        match self.evidence.every_row.as_deref() {
            _ if self.scores.is_exact() => Some(&self.scores),
            Some(EveryRow::Exact(scores)) => Some(scores),
            _ => None,
        }
    }

    /// `None` once the exact ones are known.
    pub fn row_estimates(&self) -> Option<&RowEstimates> {
        match self.evidence.every_row.as_deref() {
            Some(EveryRow::Estimated { rows, .. }) if !self.scores.is_exact() => Some(rows),
            _ => None,
        }
    }

    /// Exact, unless there are [`Self::row_estimates`]. The point must be in a cluster.
    pub fn row_score(&self, point: usize) -> Option<RowScore> {
        match self.row_estimates() {
            Some(estimates) => Some(estimates.score(point)),
            None => self.exact_rows().unwrap_or(&self.scores).row(point),
        }
    }

    /// A value to order rows by: s(i), or the closest that is known of it.
    pub fn rank_key(&self, point: usize) -> f32 {
        match self.row_estimates() {
            Some(estimates) => estimates.score(point).s() as f32,
            None => self.exact_rows().unwrap_or(&self.scores).rank_key(point),
        }
    }

    /// What goes before anything drawn from [`Self::rank_key`]: `≈` unless that is exact.
    pub fn rank_mark(&self) -> &'static str {
        self.exact_rows().unwrap_or(&self.scores).mark()
    }

    pub fn curve(&self, cluster: usize) -> &Curve {
        match self.evidence.every_row.as_deref() {
            Some(EveryRow::Estimated { curves, .. }) if !self.scores.is_exact() => &curves[cluster],
            _ => &self.exact_rows().unwrap_or(&self.scores).clusters[cluster].curve,
        }
    }
}

fn curves(partition: &Partition, rows: &RowEstimates) -> Vec<Curve> {
    let mut scores = vec![Vec::new(); partition.k()];
    for (point, cluster) in partition.assigned() {
        scores[cluster].push(rows.score(point).s() as f32);
    }
    scores.into_iter().map(Curve::of).collect()
}
