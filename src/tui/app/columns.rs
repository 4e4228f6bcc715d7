//! Changing what a column is used for: as a feature, or as given labels.

use super::App;
use super::distances::GIVEN_DISTANCES;
use super::selection::Selection;
use crate::analysis::Choice;
use crate::prepare::Role;
use crate::settings::{Method, Metric};
use crate::table::Table;
use crate::tui::layout::View;
use crate::words::quoted;

/// As the settings hold columns.
pub(super) fn names_of(table: &Table, columns: &[usize]) -> Vec<String> {
    columns
        .iter()
        .map(|&at| table.columns[at].name.clone())
        .collect()
}

impl App {
    pub(super) fn toggle_feature(&mut self) {
        let Some(table) = self.table.clone() else {
            return;
        };
        let mut recipe = self.recipe();
        let features = &mut recipe.features;
        if self.arrangement.view != View::Columns || features.is_empty() {
            return;
        }
        if self.computation.metric() == Metric::Precomputed {
            return self.say(GIVEN_DISTANCES);
        }
        let at = self.cursors.columns.at;
        let column = &table.columns[at];
        let has_numbers = column.tally.numbers > 0;
        let role = self.study().map(|study| study.features.roles[at].role);
        let may_be_category = matches!(
            role,
            None | Some(Role::Category | Role::Ignored | Role::Feature)
        );
        let needs_gower = !has_numbers && self.computation.metric() != Metric::Gower;
        let name = quoted(&column.name);
        let state = match features.binary_search(&at) {
            Ok(_) if features.len() == 1 => {
                return self.say(format!("{name} is the last feature."));
            }
            Err(_) if column.attached => {
                return self.say(format!("{name} is attached, so it cannot be a feature."));
            }
            Err(_) if recipe.settings.labels.contains(&column.name) && !has_numbers => {
                return self.say(format!(
                    "{name} is scored as a clustering. Enter stops that."
                ));
            }
            Err(_) if !has_numbers && !may_be_category => {
                return self.say(format!(
                    "{name} has no numbers and is no category; Enter scores it as a clustering."
                ));
            }
            Ok(place) => {
                features.remove(place);
                "off"
            }
            Err(place) => {
                features.insert(place, at);
                if needs_gower {
                    "on, as a category, so the metric is Gower"
                } else {
                    "on"
                }
            }
        };
        recipe.settings.columns = names_of(&table, features);
        recipe.settings.ignore.clear();
        if needs_gower {
            // Left to `auto`, the metric changes back when the last category goes.
            recipe.settings.metric = None;
            recipe.suit(Metric::Gower);
        }
        if recipe.settings.pca >= Some(recipe.features.len()) {
            recipe.settings.pca = None;
        }
        // Only a feature can be logged.
        if let Ok(mut logged) = table.find_columns("--log", &recipe.settings.log)
            && logged.contains(&at)
        {
            logged.retain(|&other| other != at);
            recipe.settings.log = names_of(&table, &logged);
        }
        recipe.scaling = None;
        self.change(recipe, format!("{name} is switched {state}."));
    }

    /// Scores the cursor's column as a clustering beside those there are, or stops scoring it.
    pub(super) fn toggle_labels(&mut self) {
        let Some(table) = &self.table else {
            return;
        };
        let at = self.cursors.columns.at;
        let column = table.columns[at].name.clone();
        let name = quoted(&column);
        let mut recipe = self.recipe();
        let labels = &mut recipe.settings.labels;
        if let Some(place) = labels.iter().position(|label| *label == column) {
            labels.remove(place);
            return self.change(recipe, format!("{name} is no longer scored."));
        }
        if recipe.features.contains(&at) {
            return self.say(format!(
                "{name} is a feature. Switch it off with Space to score it as a clustering."
            ));
        }
        let selection = Selection {
            choice: Choice::Given(labels.len()),
            has_moved: true,
            ..self.selection
        };
        labels.push(column);
        // With labels, a method runs only at the k that are listed.
        recipe.settings.ks.clear();
        for choice in self.computation.choices() {
            if let Choice::Found(method, k) = choice
                && method != Method::Groups
            {
                recipe.settings.ks.push(k);
            }
        }
        recipe.settings.ks.sort_unstable();
        recipe.settings.ks.dedup();
        self.change_and_select(
            recipe,
            selection,
            format!("Scoring {name} as a clustering."),
        );
        self.arrangement.show(View::Clusters);
    }
}
