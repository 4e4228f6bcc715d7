//! Changes to the settings from the keyboard. Each recomputes, and each can be undone.

use clap::ValueEnum;

use super::App;
use super::computation::{MIN_K, Recipe};
use super::selection::Selection;
use crate::prepare::{Reason, assign_roles};
use crate::settings::{Missing, SWEEP_STEP, Scale, name_of};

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
        let scale = next_choice(applied, Scale::Auto);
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
        recipe.settings.missing = next_choice(applied, Missing::Auto);
        let fate = match recipe.settings.missing {
            Missing::Nearest => "are filled from the nearest rows",
            Missing::Auto | Missing::Drop => "leave their rows out",
            Missing::Median => "are filled with medians",
        };
        self.change(recipe, format!("Missing values now {fate}."));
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
}

/// The value after this one in the option's list, going round the end and passing over `auto`.
fn next_choice<T: ValueEnum + Copy + PartialEq>(present: T, auto: T) -> T {
    let mut choices = T::value_variants().to_vec();
    choices.retain(|&choice| choice != auto);
    let at = choices.iter().position(|&choice| choice == present);
    choices[at.map_or(0, |at| (at + 1) % choices.len())]
}
