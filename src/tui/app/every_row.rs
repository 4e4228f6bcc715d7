//! A score for every row of the clustering on screen, long before the exact pass over a large table ends.

use std::collections::VecDeque;
use std::sync::Arc;

use super::App;
use crate::analysis::{Choice, Clustering, Outcome};
use crate::tui::job::{Job, RowsJob};

/// Enough to go back and forth between two k. Each takes 24 bytes a row.
const MOST_KEPT: usize = 2;

/// Of the present study.
#[derive(Default)]
pub struct ScoredRows {
    /// The clusterings whose rows were scored last, the latest first.
    latest: VecDeque<Clustering>,
    /// The one whose rows are being scored, in place of the analysis.
    pub(super) under_way: Option<Choice>,
}

impl ScoredRows {
    fn find(&self, choice: Choice) -> Option<&Clustering> {
        self.latest.iter().find(|scored| scored.choice == choice)
    }

    pub(super) fn keep(&mut self, scored: Clustering) {
        self.latest.push_front(scored);
        self.latest.truncate(MOST_KEPT);
    }

    /// Gives the outcome's clusterings these rows, and no others.
    pub(super) fn apply(&mut self, outcome: &mut Outcome) {
        let is_exact = |choice| outcome.find(choice).is_some_and(|it| it.scores.is_exact());
        self.latest.retain(|scored| !is_exact(scored.choice));
        for clustering in &mut outcome.clusterings {
            clustering.take_rows_from(self.find(clustering.choice));
        }
    }
}

impl App {
    /// The clustering on screen, if its rows should be scored now. The sweep comes first, since it may move the screen.
    fn lacking_rows(&self) -> Option<&Clustering> {
        let (study, clustering) = self.shown()?;
        let computation = &self.computation;
        let is_untried = computation.scored_rows.find(clustering.choice).is_none();
        (computation.is_refining && is_untried && clustering.awaits_rows(study))
            .then_some(clustering)
    }

    /// Starts on the rows on screen, or goes back to the exact pass once no rows are lacking.
    pub(super) fn score_rows_on_screen(&mut self) {
        let lacking = self.lacking_rows();
        let choice = lacking.map(|clustering| clustering.choice);
        if self.computation.is_paused || choice == self.computation.scored_rows.under_way {
            return;
        }
        let Some((clustering, study)) = lacking.cloned().zip(self.study().map(Arc::clone)) else {
            return self.resume_analysis();
        };
        let number = self.computation.begin();
        self.computation.scored_rows.under_way = choice;
        self.start(Job::ScoreRows(RowsJob {
            number,
            study,
            clustering,
        }));
    }
}
