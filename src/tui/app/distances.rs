//! Changes to how rows are compared: the metric, principal components and log scales.

use clap::ValueEnum;

use super::App;
use super::columns::names_of;
use super::computation::Recipe;
use crate::settings::{Method, Metric, Scale, name_of};
use crate::table::Table;
use crate::tui::layout::View;
use crate::words::{count, quoted};

/// What `p` steps through, for as far as they are fewer than the features.
const COMPONENT_COUNTS: [usize; 6] = [2, 3, 5, 10, 20, 50];
pub(super) const GIVEN_DISTANCES: &str =
    "The table holds the distances themselves, so it has no features. m reads it as features.";

impl Recipe {
    /// Drops whatever cannot work under this metric. A method gives way to the metric's usual one.
    pub(super) fn suit(&mut self, metric: Metric) {
        let mut methods: Vec<Method> = Vec::new();
        for mut method in std::mem::take(&mut self.settings.methods) {
            if !method.works_under(metric) {
                method = metric.usual_method();
            }
            if !methods.contains(&method) {
                methods.push(method);
            }
        }
        self.settings.methods = methods;
        if !takes_components(metric) {
            self.settings.pca = None;
        }
    }

    /// The features that hold numbers.
    fn measured(&self, table: &Table) -> Vec<usize> {
        let mut measured = self.features.clone();
        measured.retain(|&column| table.columns[column].tally.is_numeric());
        measured
    }
}

fn takes_components(metric: Metric) -> bool {
    metric.has_coordinates() && metric != Metric::Haversine
}

/// Whether a scaling that was chosen under another such metric suits this one too.
fn shares_scaling(metric: Metric) -> bool {
    takes_components(metric) && metric != Metric::Correlation
}

impl App {
    pub(super) fn next_metric(&mut self) {
        let present = self.computation.metric();
        let all = Metric::value_variants();
        let at = all.iter().position(|&it| it == present).unwrap_or(0);
        let mut others = all[at + 1..].iter().chain(&all[..at]).copied();
        let Some(metric) = others.find(|&metric| self.can_measure_by(metric)) else {
            let name = name_of(&present);
            return self.say(format!("Only {name} can compare rows by these features."));
        };
        let mut recipe = self.recipe_without_flags();
        recipe.settings.metric = Some(metric);
        recipe.suit(metric);
        if !shares_scaling(present) || !shares_scaling(metric) {
            recipe.scaling = None;
        }
        if present == Metric::Gower
            && !recipe.settings.columns.is_empty()
            && let Some(table) = &self.table
        {
            recipe.settings.columns = names_of(table, &recipe.measured(table));
        }
        let method = self.method();
        let mut message = format!("Metric: {}.", name_of(&metric));
        if !method.works_under(metric) {
            let usual = metric.usual_method().title();
            message += &format!(" It has no means, so {usual} replaces {}.", method.title());
        }
        self.change(recipe, message);
    }

    fn can_measure_by(&self, metric: Metric) -> bool {
        let recipe = &self.computation.recipe;
        let Some(table) = self.table.as_ref().filter(|_| !recipe.features.is_empty()) else {
            return shares_scaling(metric);
        };
        let measured = recipe.measured(table);
        let has_applied = self.computation.applied_metrics.contains(&metric);
        match metric {
            Metric::Gower => true,
            Metric::Euclidean | Metric::Sqeuclidean | Metric::Manhattan => !measured.is_empty(),
            // With fewer features, rows could only agree or be opposite.
            Metric::Cosine => measured.len() >= 2,
            Metric::Correlation => measured.len() >= 3,
            Metric::Braycurtis => {
                let is_centred = matches!(recipe.settings.scale, Scale::Zscore | Scale::Log);
                let has_negative = measured.iter().any(|&it| table.columns[it].tally.min < 0.0);
                !measured.is_empty() && !is_centred && !has_negative
            }
            // These are for a kind of table, which was recognised or named if this is one.
            Metric::Haversine => has_applied && measured.len() == 2,
            Metric::Precomputed => has_applied && measured.len() == table.rows(),
        }
    }

    pub(super) fn next_components(&mut self) {
        let metric = self.computation.metric();
        if !takes_components(metric) {
            let name = name_of(&metric);
            return self.say(format!("There are no principal components under {name}."));
        }
        let mut recipe = self.recipe();
        let present = recipe.settings.pca;
        let rows = self.table.as_ref().map_or(0, |table| table.rows());
        let dimensions = recipe.features.len().min(rows);
        let mut counts = COMPONENT_COUNTS.into_iter();
        recipe.settings.pca = counts.find(|&it| Some(it) > present && it < dimensions);
        match (recipe.settings.pca, present) {
            (Some(kept), _) => self.change(recipe, format!("PCA: the first {kept} components.")),
            (None, Some(_)) => self.change(recipe, "PCA is off."),
            (None, None) => self.say("There are too few features for PCA to reduce."),
        }
    }

    /// In Columns it switches the cursor's column, and elsewhere all the long-tailed ones.
    pub(super) fn toggle_log(&mut self) {
        let Some(study) = self.study().cloned() else {
            return self.say("The features are still being prepared.");
        };
        if study.metric == Metric::Precomputed {
            return self.say(GIVEN_DISTANCES);
        }
        let mut recipe = self.recipe();
        let mut logged = study.logged();
        let message = if self.arrangement.view == View::Columns {
            let at = self.cursors.columns.at;
            let name = quoted(&study.table.columns[at].name);
            match logged.binary_search(&at) {
                Ok(place) => {
                    logged.remove(place);
                    format!("{name} is off the log scale.")
                }
                Err(_) if !recipe.measured(&study.table).contains(&at) => {
                    return self.say(format!("{name} is not a numeric feature."));
                }
                Err(place) => {
                    logged.insert(place, at);
                    format!("{name} is on a log scale.")
                }
            }
        } else if !logged.is_empty() {
            let columns = count(std::mem::take(&mut logged).len(), "column");
            format!("Took {columns} off the log scale.")
        } else if recipe.settings.log.is_empty() {
            return self.say("No column is on a log scale. In the columns view, L puts one there.");
        } else {
            recipe.settings.log.clear();
            recipe.scaling = None;
            return self.change(recipe, "Long-tailed columns go on a log scale again.");
        };
        recipe.settings.log = names_of(&study.table, &logged);
        if logged.is_empty() {
            recipe.settings.log.push("none".to_owned());
        }
        self.change(recipe, message);
    }
}
