//! Keeping the analysis in step with the settings.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::columns::names_of;
use super::every_row::ScoredRows;
use super::selection::Selection;
use super::{App, Effect};
use crate::analysis::{Choice, Outcome, Scaling, Study};
use crate::error::Error;
use crate::settings::{MAX_K, Method, Metric, Settings};
use crate::table::Table;
use crate::tui::event::News;
use crate::tui::job::{AnalysisJob, Job, Lane};
use crate::tui::layout::curve_of;

/// One cluster has no silhouette.
pub(super) const MIN_K: usize = 2;

/// All that decides the results.
#[derive(Clone, PartialEq)]
pub struct Recipe {
    pub settings: Settings,
    /// What `auto` came to. It is kept, so that scaling changes only with the features or on request.
    pub scaling: Option<Scaling>,
    /// Those of the latest study, as switched since. They are here so that an undo takes them back too.
    pub features: Vec<usize>,
}

/// What an undo goes back to.
pub(super) struct Moment {
    recipe: Recipe,
    selection: Selection,
    /// The sweep's method.
    method: Method,
}

/// The study and the outcome are always those of the present recipe, or absent.
pub struct Computation {
    pub recipe: Recipe,
    pub study: Option<Arc<Study>>,
    pub outcome: Option<Outcome>,
    pub(super) scored_rows: ScoredRows,
    pub is_running: bool,
    pub(super) is_paused: bool,
    /// Whether all that the analysis has left is to make estimates exact.
    pub(super) is_refining: bool,
    history: Vec<Moment>,
    /// What the user asked for beyond the sweep: further k, and other methods.
    pub(super) extra: BTreeSet<(Method, usize)>,
    /// The k that the arrows reached beyond those. Only the one on screen is computed, since a held key passes hundreds.
    pub(super) reached: BTreeSet<(Method, usize)>,
    /// Those of the studies so far.
    pub(super) applied_metrics: Vec<Metric>,
    /// Results that carry another number are stale.
    number: u64,
}

impl Computation {
    pub fn new(recipe: Recipe) -> Self {
        Self {
            recipe,
            study: None,
            outcome: None,
            scored_rows: ScoredRows::default(),
            is_running: false,
            is_paused: false,
            is_refining: false,
            history: Vec::new(),
            extra: BTreeSet::new(),
            reached: BTreeSet::new(),
            applied_metrics: Vec::new(),
            number: 0,
        }
    }

    /// Returns the number for a job that takes the place of any under way.
    pub(super) fn begin(&mut self) -> u64 {
        self.is_running = true;
        self.is_paused = false;
        self.number += 1;
        self.number
    }

    pub(super) fn max_k(&self) -> usize {
        self.study.as_ref().map_or(MAX_K, |study| study.max_k)
    }

    /// Until there is a study, `auto` is taken to be the default.
    pub(super) fn metric(&self) -> Metric {
        let chosen = self.recipe.settings.metric.unwrap_or_default();
        self.study.as_ref().map_or(chosen, |study| study.metric)
    }

    /// The sweep's method.
    pub fn method(&self) -> Method {
        self.recipe.settings.method_under(self.metric())
    }

    /// Asks for a method at this k and at the sweep's first. Tells whether any of that is new.
    pub(super) fn include(&mut self, method: Method, k: usize) -> bool {
        if !self.recipe.settings.finds_clusters() {
            return false;
        }
        let known = self.choices();
        let mut ks = self.recipe.settings.first_ks();
        ks.push(k);
        ks.retain(|&k| k <= self.max_k() && !known.contains(&Choice::Found(method, k)));
        self.extra.extend(ks.iter().map(|&k| (method, k)));
        !ks.is_empty()
    }

    /// Every clustering, computed, on its way or passed over. Never empty.
    pub fn choices(&self) -> Vec<Choice> {
        let settings = &self.recipe.settings;
        let mut choices: BTreeSet<Choice> = (0..settings.labels.len()).map(Choice::Given).collect();
        if let Some(outcome) = &self.outcome {
            choices.extend(outcome.clusterings.iter().map(|it| it.choice));
            choices.retain(|&choice| !outcome.is_skipped(choice));
        }
        if settings.finds_clusters() {
            let mut coming = self.extra.clone();
            coming.extend(&self.reached);
            let swept = match &self.study {
                Some(study) => study.swept_methods(),
                None => settings.swept_methods(),
            };
            for method in swept {
                coming.extend(settings.first_ks().into_iter().map(|k| (method, k)));
            }
            for (method, k) in coming {
                if k <= self.max_k() {
                    choices.insert(Choice::Found(method, k));
                }
            }
        }
        if choices.is_empty() {
            choices.insert(Choice::Found(self.method(), MIN_K));
        }
        choices.into_iter().collect()
    }

    /// Whether the groups or some k are still to come. A k that the arrows passed over is not.
    pub(super) fn is_partial(&self) -> bool {
        let Some(outcome) = &self.outcome else {
            return true;
        };
        let mut awaited = self.choices();
        awaited.retain(|&choice| self.passed_over(choice).is_none());
        let lacks_groups = outcome.study.looks_for_groups() && outcome.verdict.groups.is_none();
        awaited.len() > outcome.clusterings.len() || lacks_groups
    }

    /// The method and k of a choice that the arrows reached, if it has no result yet.
    pub(super) fn passed_over(&self, choice: Choice) -> Option<(Method, usize)> {
        let Choice::Found(method, k) = choice else {
            return None;
        };
        let result = self.outcome.as_ref().and_then(|it| it.find(choice));
        (result.is_none() && self.reached.contains(&(method, k))).then_some((method, k))
    }

    /// The job that computes whatever is missing, with `urgent` ahead of the other extra k.
    fn job(&self, table: Arc<Table>, urgent: Choice) -> AnalysisJob {
        let settings = &self.recipe.settings;
        let mut extra = Vec::new();
        if settings.finds_clusters() {
            extra.extend(&self.extra);
            extra.extend(self.passed_over(urgent));
        }
        extra.sort_by_key(|&(method, k)| {
            let is_other_method = Some(method) != curve_of(urgent);
            (is_other_method, Choice::Found(method, k) != urgent)
        });
        let done = self.outcome.as_ref().map(|it| it.clusterings.clone());
        AnalysisJob {
            number: self.number,
            table,
            settings: settings.clone(),
            scaling: self.recipe.scaling.clone(),
            study: self.study.clone(),
            clusterings: done.unwrap_or_default(),
            extra,
        }
    }
}

impl App {
    pub(super) fn loaded(&mut self, table: Arc<Table>) {
        // One name for each labelling, so that their places are known before they are scored.
        let labels = &mut self.computation.recipe.settings.labels;
        if let Ok(columns) = table.find_columns("--labels", labels) {
            *labels = names_of(&table, &columns);
        }
        let excluded = self.input.exclude.rows(table.rows());
        let computation = &mut self.computation;
        // Keys may have made changes while the table was read.
        let earlier = computation.history.iter_mut().map(|it| &mut it.recipe);
        for recipe in earlier.chain([&mut computation.recipe]) {
            recipe.settings.exclude.extend(&excluded);
        }
        self.table = Some(table);
        self.resume_analysis();
    }

    /// Starts on whatever is missing, in place of any analysis under way.
    pub(super) fn resume_analysis(&mut self) {
        let Some(table) = self.table.clone() else {
            return;
        };
        self.computation.begin();
        self.computation.is_refining = false;
        self.computation.scored_rows.under_way = None;
        let job = self.computation.job(table, self.selection.choice);
        self.start(Job::Analyse(Box::new(job)));
    }

    pub(super) fn pause_analysis(&mut self) {
        self.computation.is_paused = true;
        self.effects.push(Effect::Stop(Lane::Analysis));
    }

    /// Goes on to another recipe and selection, in a way that can be undone.
    pub(super) fn go_on(&mut self, recipe: Recipe, selection: Selection) {
        let method = self.computation.method();
        self.computation.history.push(Moment {
            recipe: self.recipe(),
            selection: self.selection,
            method,
        });
        self.restart(Moment {
            recipe,
            selection,
            method,
        });
    }

    /// Tells whether there was a change to go back on.
    pub(super) fn go_back(&mut self) -> bool {
        let Some(earlier) = self.computation.history.pop() else {
            return false;
        };
        self.restart(earlier);
        true
    }

    /// Drops every result, and starts afresh.
    fn restart(&mut self, moment: Moment) {
        self.selection = moment.selection;
        self.replies.forget_raster();
        let computation = &mut self.computation;
        computation.recipe = moment.recipe;
        computation.study = None;
        computation.outcome = None;
        computation.scored_rows = ScoredRows::default();
        computation.extra.clear();
        computation.reached.clear();
        self.carry_over(moment.method);
        self.selection.came_from = None;
        self.settle_choice();
        self.resume_analysis();
    }

    pub(super) fn advance(&mut self, number: u64, news: News) {
        let computation = &mut self.computation;
        if number != computation.number {
            return;
        }
        match news {
            News::Prepared(study) => {
                computation.recipe.scaling = Some(study.scaling.clone());
                computation
                    .recipe
                    .features
                    .clone_from(&study.features.columns);
                if !computation.applied_metrics.contains(&study.metric) {
                    computation.applied_metrics.push(study.metric);
                }
                let presumed_sweep = computation.method();
                let is_new = computation.study.replace(study).is_none();
                if is_new && self.carry_over(presumed_sweep) {
                    self.resume_analysis();
                }
            }
            News::Improved(mut outcome) => {
                self.names.apply(&mut outcome);
                computation.scored_rows.apply(&mut outcome);
                computation.outcome = Some(outcome);
            }
            News::Refining => computation.is_refining = true,
            News::RowsScored(scored) => {
                computation.scored_rows.keep(scored);
                if let Some(outcome) = &mut computation.outcome {
                    computation.scored_rows.apply(outcome);
                }
            }
            News::Finished(Ok(()) | Err(Error::Cancelled)) => computation.is_running = false,
            News::Finished(Err(error)) => self.analysis_failed(error),
        }
        self.settle_choice();
    }

    /// Undoes the change that led to the failure. With none to undo, there is nothing to explore.
    fn analysis_failed(&mut self, error: Error) {
        if self.go_back() {
            self.say(format!("Undone: {error}"));
        } else {
            self.effects.push(Effect::Exit(Err(error)));
        }
    }
}
