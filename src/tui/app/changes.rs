//! Changes to the settings from the keyboard. Each recomputes, and each can be undone.

use super::App;
use super::analysis::Recipe;
use crate::analysis::Choice;
use crate::settings::{Metric, Missing, SWEEP_STEP, Scale, name_of};
use crate::tui::layout::View;
use crate::words::{count, quoted};

impl App {
    fn change(&mut self, message: String, edit: impl FnOnce(&mut Recipe)) {
        let mut recipe = self.analysis.recipe.clone();
        edit(&mut recipe);
        self.analysis.history.push(self.analysis.recipe.clone());
        self.restart(recipe);
        self.message = Some(message);
    }

    pub(super) fn undo(&mut self) {
        let earlier = self.analysis.history.pop();
        self.message = Some(
            if earlier.is_some() {
                "Undone."
            } else {
                "There is nothing to undo."
            }
            .to_owned(),
        );
        earlier
            .into_iter()
            .for_each(|earlier| self.restart(earlier));
    }

    pub(super) fn next_metric(&mut self) {
        let metric = next(
            [
                Metric::Euclidean,
                Metric::Sqeuclidean,
                Metric::Manhattan,
                Metric::Cosine,
            ],
            self.analysis.recipe.settings.metric,
        );
        self.change(format!("Metric: {}.", name_of(&metric)), |recipe| {
            recipe.settings.metric = metric
        });
    }

    pub(super) fn next_scale(&mut self) {
        let recipe = &self.analysis.recipe;
        let applied = recipe
            .scaling
            .as_ref()
            .map_or(recipe.settings.scale, |scaling| scaling.applied);
        let scale = next(
            [Scale::None, Scale::Zscore, Scale::Minmax, Scale::Log],
            applied,
        );
        self.change(format!("Scaling: {}.", name_of(&scale)), |recipe| {
            (recipe.settings.scale, recipe.scaling) = (scale, None)
        });
    }

    pub(super) fn next_missing(&mut self) {
        let missing = next(
            [Missing::Drop, Missing::Median],
            self.analysis.recipe.settings.missing,
        );
        let fate = if missing == Missing::Drop {
            "leave their rows out"
        } else {
            "are filled with medians"
        };
        self.change(format!("Missing values now {fate}."), |recipe| {
            recipe.settings.missing = missing
        });
    }

    pub(super) fn toggle_feature(&mut self) {
        let Some(table) = self
            .table
            .clone()
            .filter(|_| self.view == View::Columns && !self.analysis.features.is_empty())
        else {
            return;
        };
        let (at, mut features) = (self.columns.at, self.analysis.features.clone());
        let (column, name) = (&table.columns[at], quoted(&table.columns[at].name));
        let place = features.binary_search(&at);
        let obstacle = match place {
            Ok(_) => (features.len() == 1).then_some("is the last feature"),
            Err(_) if column.attached => Some("is attached, so it cannot be a feature"),
            Err(_) => (column.tally.numbers == 0)
                .then_some("has no numbers; Enter scores it as a clustering"),
        };
        if let Some(obstacle) = obstacle {
            self.message = Some(format!("{name} {obstacle}."));
            return;
        }
        match place {
            Ok(place) => _ = features.remove(place),
            Err(place) => features.insert(place, at),
        }
        let names = features
            .iter()
            .map(|&feature| table.columns[feature].name.clone())
            .collect();
        self.analysis.features = features;
        self.change(
            format!(
                "{name} is switched {}.",
                if place.is_ok() { "off" } else { "on" }
            ),
            |recipe| {
                (
                    recipe.settings.columns,
                    recipe.settings.ignore,
                    recipe.scaling,
                ) = (names, Vec::new(), None);
            },
        );
    }

    /// Scores the cursor's column as a clustering beside those there are, or stops scoring it.
    pub(super) fn toggle_labels(&mut self) {
        let Some(name) = self
            .table
            .as_ref()
            .map(|table| table.columns[self.columns.at].name.clone())
        else {
            return;
        };
        let labels = &self.analysis.recipe.settings.labels;
        let (count, place) = (labels.len(), labels.iter().position(|label| *label == name));
        if let Some(place) = place {
            return self.change(
                format!("{} is no longer scored.", quoted(&name)),
                |recipe| _ = recipe.settings.labels.remove(place),
            );
        }
        if self.analysis.features.contains(&self.columns.at) {
            self.message = Some(format!(
                "{} is a feature. Switch it off with Space to score it as a clustering.",
                quoted(&name)
            ));
            return;
        }
        let k_of = |choice| {
            if let Choice::Found(_, k) = choice {
                Some(k)
            } else {
                None
            }
        };
        let ks = self
            .analysis
            .choices()
            .into_iter()
            .filter_map(k_of)
            .collect();
        (self.choice, self.has_moved) = (Choice::Given(count), true);
        self.change(
            format!("Scoring {} as a clustering.", quoted(&name)),
            |recipe| {
                recipe.settings.labels.push(name);
                recipe.settings.ks = ks;
            },
        );
        self.show(View::Clusters);
    }

    pub(super) fn toggle_kmeans(&mut self) {
        let settings = &self.analysis.recipe.settings;
        if settings.labels.is_empty() {
            self.message = Some(
                "There are no given labels. In the columns view, Enter scores a column as one."
                    .to_owned(),
            );
        } else if settings.ks.is_empty() {
            let most = self
                .study()
                .map_or(SWEEP_STEP, |study| study.max_k.clamp(2, SWEEP_STEP));
            self.change("k-means now runs beside the labels.".to_owned(), |recipe| {
                recipe.settings.ks = (2..=most).collect()
            });
        } else {
            self.change("Only the labels are scored now.".to_owned(), |recipe| {
                recipe.settings.ks.clear()
            });
        }
    }

    pub(super) fn exclude(&mut self, whole_cluster: bool) {
        let Some((study, clustering)) = self.shown().filter(|_| self.view != View::Columns) else {
            return;
        };
        let row = self.cursor_row();
        let cluster = match (self.view, clustering.locate(&study.features, row)) {
            (View::Clusters, _) => self.cursor_cluster(),
            (_, Ok((_, cluster))) => whole_cluster.then_some(cluster),
            (_, Err(_)) => {
                self.message = Some(format!("Row {} is left out already.", row + 1));
                return;
            }
        };

        let (rows, what): (Vec<usize>, _) = match cluster {
            Some(cluster) => {
                let size = count(clustering.partition().sizes()[cluster], "row");
                let members = clustering
                    .partition()
                    .assigned()
                    .filter(|assigned| assigned.1 == cluster);
                (
                    members
                        .map(|(point, _)| study.features.rows[point] as usize)
                        .collect(),
                    format!("cluster {} ({size})", clustering.cluster_names[cluster]),
                )
            }
            None => (vec![row], format!("row {}", row + 1)),
        };
        self.change(format!("Left out {what}. u undoes it."), |recipe| {
            recipe.settings.exclude.extend(rows)
        });
    }
}

fn next<T: Copy + PartialEq, const N: usize>(cycle: [T; N], present: T) -> T {
    cycle[cycle
        .iter()
        .position(|&choice| choice == present)
        .map_or(0, |at| (at + 1) % N)]
}
