//! Leaving rows and clusters out.

use super::App;
use crate::tui::layout::View;
use crate::words::count;

impl App {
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
