//! A score for every row of the clustering on screen, long before the exact pass over a large table ends.

use std::collections::VecDeque;

use super::App;
use crate::analysis::{Clustering, Outcome};
use crate::tui::query::{ByAddress, Query, RowsOf};

/// Enough to go back and forth between neighbouring k. Each takes 28 bytes a row.
const MOST_KEPT: usize = 3;

/// The clusterings of the present study whose rows were scored last, the latest first.
#[derive(Default)]
pub struct ScoredRows {
    latest: VecDeque<Clustering>,
}

impl ScoredRows {
    /// Gives the outcome's clusterings these rows, and no others.
    pub(super) fn apply(&mut self, outcome: &mut Outcome) {
        let is_exact = |choice| outcome.find(choice).is_some_and(|it| it.scores.is_exact());
        self.latest.retain(|scored| !is_exact(scored.choice));
        for clustering in &mut outcome.clusterings {
            let choice = clustering.choice;
            clustering.take_rows_from(self.latest.iter().find(|it| it.choice == choice));
        }
    }
}

impl App {
    /// It waits for the sweep, which may yet move the screen to another k, and for an export that needs the cores.
    pub(super) fn every_row_query(&self) -> Option<Query> {
        let (study, clustering) = self.shown()?;
        let may_start = !self.computation.is_partial() && !self.computation.is_paused;
        (may_start && clustering.awaits_rows(study)).then(|| {
            Query::EveryRow(RowsOf {
                study: ByAddress::of(study),
                clustering: clustering.clone(),
            })
        })
    }

    pub(super) fn keep_rows(&mut self, scored: Clustering) {
        let computation = &mut self.computation;
        if let Some(outcome) = &mut computation.outcome
            && scored.has_every_row()
        {
            let latest = &mut computation.scored_rows.latest;
            latest.push_front(scored);
            latest.truncate(MOST_KEPT);
            computation.scored_rows.apply(outcome);
        }
    }
}
