//! Keeping the analysis in step with the settings and the chosen k.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{App, Effect};
use crate::analysis::{Choice, Outcome, Scaling, Study};
use crate::error::Error;
use crate::settings::Method;
use crate::settings::{MAX_K, Settings};
use crate::table::Table;
use crate::tui::event::Step;
use crate::tui::job::{self, Job, Lane};
use crate::tui::layout::View;

/// All that decides the results.
#[derive(Clone, PartialEq)]
pub struct Recipe {
    pub settings: Settings,
    /// What `auto` came to. It is kept, so that scaling changes only with the features or on request.
    pub scaling: Option<Scaling>,
}

/// The study and the outcome are always those of the present recipe, or absent.
pub struct Analysis {
    pub recipe: Recipe,
    pub study: Option<Arc<Study>>,
    pub outcome: Option<Outcome>,
    pub is_running: bool,
    pub(super) is_paused: bool,
    /// Earlier recipes, for undo.
    pub(super) history: Vec<Recipe>,
    /// The features of the latest study, as switched since.
    pub(super) features: Vec<usize>,
    /// Values of k that the user stepped to beyond the sweep.
    extra: BTreeSet<usize>,
    /// Results that carry another number are stale.
    number: u64,
}

impl Analysis {
    pub fn new(recipe: Recipe) -> Self {
        Self {
            recipe,
            study: None,
            outcome: None,
            is_running: false,
            is_paused: false,
            history: Vec::new(),
            features: Vec::new(),
            extra: BTreeSet::new(),
            number: 0,
        }
    }

    fn max_k(&self) -> usize {
        self.study.as_ref().map_or(MAX_K, |study| study.max_k)
    }

    /// What the arrows step through, computed or on its way. Never empty.
    pub fn choices(&self) -> Vec<Choice> {
        let settings = &self.recipe.settings;
        let mut choices: BTreeSet<Choice> = (0..settings.labels.len()).map(Choice::Given).collect();
        choices.extend(
            self.outcome
                .iter()
                .flat_map(|outcome| &outcome.clusterings)
                .map(|clustering| clustering.choice),
        );
        if settings.finds_clusters() {
            let planned = settings.first_ks();
            choices.extend(
                planned
                    .iter()
                    .chain(&self.extra)
                    .filter(|&&k| k <= self.max_k())
                    .map(|&k| Choice::Found(Method::KMeans, k)),
            );
        }
        if choices.is_empty() {
            vec![Choice::Found(Method::KMeans, 2)]
        } else {
            choices.into_iter().collect()
        }
    }
}

impl App {
    pub(super) fn loaded(&mut self, table: Arc<Table>) {
        // One name for each labelling, so that their places are known before they are scored.
        let labels = &mut self.analysis.recipe.settings.labels;
        if let Ok(columns) = table.find_columns("--labels", labels) {
            *labels = columns
                .into_iter()
                .map(|column| table.columns[column].name.clone())
                .collect();
        }
        self.table = Some(table);
        self.resume_analysis();
    }

    /// Starts on whatever is missing, in place of any analysis under way.
    pub(super) fn resume_analysis(&mut self) {
        let (Some(table), analysis) = (&self.table, &mut self.analysis) else {
            return;
        };
        (analysis.number, analysis.is_running, analysis.is_paused) =
            (analysis.number + 1, true, false);
        let mut extra: Vec<usize> = analysis
            .extra
            .iter()
            .copied()
            .filter(|_| analysis.recipe.settings.finds_clusters())
            .collect();
        extra.sort_by_key(|&k| Choice::Found(Method::KMeans, k) != self.choice);
        self.effects
            .push(Effect::Start(Job::Analyse(Box::new(job::Analysis {
                number: analysis.number,
                table: Arc::clone(table),
                settings: analysis.recipe.settings.clone(),
                scaling: analysis.recipe.scaling.clone(),
                study: analysis.study.clone(),
                clusterings: analysis
                    .outcome
                    .as_ref()
                    .map_or(Vec::new(), |outcome| outcome.clusterings.clone()),
                extra,
            }))));
    }

    pub(super) fn pause_analysis(&mut self) {
        self.analysis.is_paused = true;
        self.effects.push(Effect::Stop(Lane::Analysis));
    }

    /// Drops every result, and starts afresh from another recipe.
    pub(super) fn restart(&mut self, recipe: Recipe) {
        let analysis = &mut self.analysis;
        (analysis.recipe, analysis.study, analysis.outcome) = (recipe, None, None);
        analysis.extra.clear();
        match self.choice {
            Choice::Found(_, k) if self.has_moved && !analysis.choices().contains(&self.choice) => {
                _ = analysis.extra.insert(k)
            }
            _ => {}
        }
        self.came_from = None;
        self.settle_choice();
        self.resume_analysis();
    }

    pub(super) fn advance(&mut self, number: u64, step: Step) {
        let analysis = &mut self.analysis;
        match step {
            _ if number != analysis.number => return,
            Step::Prepared(study) => {
                analysis.recipe.scaling = Some(study.scaling.clone());
                analysis.features.clone_from(&study.features.columns);
                analysis.study = Some(study);
            }
            Step::Improved(outcome) => analysis.outcome = Some(outcome),
            Step::Finished(Ok(()) | Err(Error::Cancelled)) => analysis.is_running = false,
            Step::Finished(Err(error)) => match analysis.history.pop() {
                Some(earlier) => {
                    self.restart(earlier);
                    self.message = Some(format!("Undone: {error}"));
                }
                None => self.effects.push(Effect::Exit(Err(error))),
            },
        }
        self.settle_choice();
    }

    /// Follows the best, or keeps to the nearest choice that still exists.
    pub(super) fn settle_choice(&mut self) {
        let choices = self.analysis.choices();
        self.choice = match self.outcome() {
            Some(outcome) if !self.has_moved => outcome.best().choice,
            _ => {
                choices[choices
                    .partition_point(|&choice| choice <= self.choice)
                    .saturating_sub(1)]
            }
        };
    }

    pub(super) fn step_k(&mut self, step: isize) {
        let choices = self.analysis.choices();
        let listed = choices
            .partition_point(|&choice| choice < self.choice)
            .checked_add_signed(step)
            .and_then(|at| choices.get(at));
        let next = match (listed, self.choice) {
            (Some(&next), _) => next,
            (None, Choice::Found(Method::KMeans, k))
                if (2..=self.analysis.max_k()).contains(&k.saturating_add_signed(step)) =>
            {
                Choice::Found(Method::KMeans, k.saturating_add_signed(step))
            }
            (None, choice) => {
                self.message = Some(match (choice, step > 0) {
                    (Choice::Found(_, k), true) if k == MAX_K => {
                        format!("{MAX_K} is the limit for k.")
                    }
                    (Choice::Found(_, k), true) => {
                        format!("There are only {k} distinct rows, so k stops here.")
                    }
                    (Choice::Found(_, _), false) => {
                        "One cluster has no silhouette, so k starts at 2.".to_owned()
                    }
                    (Choice::Given(_), true) => {
                        "That is the last labelling. K adds k-means beside it.".to_owned()
                    }
                    (Choice::Given(_), false) => "That is the first labelling.".to_owned(),
                });
                return;
            }
        };
        (self.came_from, self.choice, self.has_moved) = (Some(self.choice), next, true);
        if self.view == View::Columns {
            // Nothing else in this view shows k.
            self.message = self
                .clustering()
                .map(|clustering| format!("Now at {}.", clustering.title()));
        }
        if let (None, Choice::Found(_, k)) = (listed, next) {
            self.analysis.extra.insert(k);
            self.resume_analysis();
        }
    }
}
