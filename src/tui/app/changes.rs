//! Changes to the settings from the keyboard. Each recomputes, and each can be undone.

use clap::ValueEnum;

use super::App;
use super::computation::{MIN_K, Recipe};
use super::distances::GIVEN_DISTANCES;
use super::selection::Selection;
use crate::analysis::Choice;
use crate::prepare::{Reason, Role, assign_roles};
use crate::settings::{Method, Metric, Missing, SWEEP_STEP, Scale, name_of};
use crate::tui::layout::View;
use crate::words::{count, quoted};

impl App {
    /// A copy of the present recipe, to edit and hand to `change`.
    pub(super) fn recipe(&self) -> Recipe {
        self.computation.recipe.clone()
    }

    /// The same, for a change that would otherwise bring the flags back in as features.
    pub(super) fn recipe_without_flags(&self) -> Recipe {
        let mut recipe = self.recipe();
        let Some(table) = &self.table else {
            return recipe;
        };
        let settings = &mut recipe.settings;
        let roles = assign_roles(table, settings).unwrap_or_default();
        for (column, assignment) in table.columns.iter().zip(roles) {
            if assignment.reason == Reason::Flag && !settings.ignore.contains(&column.name) {
                settings.ignore.push(column.name.clone());
            }
        }
        recipe
    }

    pub(super) fn change(&mut self, recipe: Recipe, message: impl Into<String>) {
        self.change_and_select(recipe, self.selection, message.into());
    }

    pub(super) fn change_and_select(
        &mut self,
        mut recipe: Recipe,
        selection: Selection,
        message: String,
    ) {
        // Given names are for the first answer: another may have other clusters, or more.
        recipe.settings.names.clear();
        self.go_on(recipe, selection);
        self.say(message);
    }

    pub(super) fn undo(&mut self) {
        if self.go_back() {
            self.say("Undone.");
        } else {
            self.say("There is nothing to undo.");
        }
    }

    pub(super) fn next_scale(&mut self) {
        let mut recipe = self.recipe_without_flags();
        let applied = match recipe.scaling.take() {
            Some(scaling) if !scaling.long_tailed.is_empty() => {
                recipe.settings.scale = scaling.applied;
                let scale = name_of(&scaling.applied);
                return self.change(recipe, format!("Scaling: {scale}, without logs."));
            }
            Some(scaling) => scaling.applied,
            None => recipe.settings.scale,
        };
        let mut scale = next_variant(applied);
        if scale == Scale::Auto {
            scale = next_variant(scale);
        }
        recipe.settings.scale = scale;
        self.change(recipe, format!("Scaling: {}.", name_of(&scale)));
    }

    pub(super) fn next_missing(&mut self) {
        let mut recipe = self.recipe();
        let applied = match (recipe.settings.missing, &self.computation.study) {
            (Missing::Auto, Some(study)) => study.applied_missing(),
            (Missing::Auto, None) => Missing::Drop,
            (chosen, _) => chosen,
        };
        recipe.settings.missing = match next_variant(applied) {
            Missing::Auto => next_variant(Missing::Auto),
            next => next,
        };
        let fate = match recipe.settings.missing {
            Missing::Nearest => "are filled from the nearest rows",
            Missing::Auto | Missing::Drop => "leave their rows out",
            Missing::Median => "are filled with medians",
        };
        self.change(recipe, format!("Missing values now {fate}."));
    }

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
        let names = features
            .iter()
            .map(|&it| table.columns[it].name.clone())
            .collect();
        recipe.settings.columns = names;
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
        if let Ok(logged) = table.find_columns("--log", &recipe.settings.log)
            && logged.contains(&at)
        {
            let others = logged.into_iter().filter(|&other| other != at);
            recipe.settings.log = others
                .map(|other| table.columns[other].name.clone())
                .collect();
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

    /// Runs the method beside given labels, or stops running it.
    pub(super) fn toggle_method(&mut self) {
        let mut recipe = self.recipe_without_flags();
        if recipe.settings.labels.is_empty() {
            self.say(
                "There are no given labels. In the columns view, Enter scores a column as one.",
            );
        } else if recipe.settings.ks.is_empty() {
            let most = self.computation.max_k().clamp(MIN_K, SWEEP_STEP);
            recipe.settings.ks = (MIN_K..=most).collect();
            let method = self.computation.method().title();
            self.change(recipe, format!("{method} now runs beside the labels."));
        } else {
            recipe.settings.ks.clear();
            self.change(recipe, "Only the labels are scored now.");
        }
    }

    /// Leaves out what the cursor is on: a cluster in the list of them, else a row.
    pub(super) fn exclude_at_cursor(&mut self) {
        if matches!(self.arrangement.view, View::Clusters | View::Profile) {
            self.exclude_cursor_cluster();
        } else if self.cluster_to_exclude_from().is_some() {
            let row = self.cursor_row();
            self.exclude(vec![row], &format!("row {}", row + 1));
        }
    }

    pub(super) fn exclude_cursor_cluster(&mut self) {
        let Some(cluster) = self.cluster_to_exclude_from() else {
            return;
        };
        let Some((study, clustering)) = self.shown() else {
            return;
        };
        let rows: Vec<usize> = clustering
            .partition()
            .assigned()
            .filter(|&(_, other)| other == cluster)
            .map(|(point, _)| study.features.rows[point] as usize)
            .collect();
        let what = format!(
            "cluster {} ({})",
            clustering.cluster_names[cluster],
            count(rows.len(), "row")
        );
        self.exclude(rows, &what);
    }

    /// The cluster under the cursor. Of a row that is in none, it tells the user so.
    fn cluster_to_exclude_from(&mut self) -> Option<usize> {
        let (study, clustering) = self.shown()?;
        match self.arrangement.view {
            View::Columns | View::Tree => None,
            View::Clusters | View::Profile => self.cursor_cluster(),
            View::Rows | View::Map => {
                let row = self.cursor_row();
                let Ok((_, cluster)) = clustering.locate(&study.features, row) else {
                    self.say(format!("Row {} is left out already.", row + 1));
                    return None;
                };
                Some(cluster)
            }
        }
    }

    fn exclude(&mut self, rows: Vec<usize>, what: &str) {
        let mut recipe = self.recipe();
        recipe.settings.exclude.extend(rows);
        self.change(recipe, format!("Left out {what}. u undoes it."));
    }
}

/// The value after this one in the option's list, going round the end.
fn next_variant<T: ValueEnum + Copy + PartialEq>(present: T) -> T {
    let variants = T::value_variants();
    let at = variants.iter().position(|&variant| variant == present);
    variants[at.map_or(0, |at| (at + 1) % variants.len())]
}
