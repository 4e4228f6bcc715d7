//! The list of clusters, in the order of their numbers.

use super::canvas::Canvas;
use crate::analysis::{Clustering, Study};
use crate::report::facts;
use crate::tui::app::App;
use crate::tui::layout::cut_left;

/// Beside a cross-table, the list keeps room for its figures.
const NARROWEST_LIST: u16 = 48;
/// No column of a cross-table is narrower, so this bounds how many can show.
const NARROWEST_CROSS_COLUMN: usize = 3;

pub fn draw(app: &App, focused: bool, canvas: &mut Canvas<'_>) {
    let Some((study, clustering)) = app.shown() else {
        return canvas
            .pane("Clusters", "", focused)
            .placeholder("computing…");
    };
    let mut list_area = canvas.area;
    let shown: Vec<usize> = app.cursors.clusters.visible().collect();
    if let Some(comparison) = &clustering.comparison {
        let (left, right) = cut_left(list_area, (list_area.width / 2).max(NARROWEST_LIST));
        list_area = left;
        let most_columns = usize::from(right.width) / NARROWEST_CROSS_COLUMN;
        let grid = facts::cross_table(clustering, comparison, &shown, most_columns);
        let title = format!("Against {}", app.computation.method().title());
        let remark = format!("adjusted Rand index {:.3}", comparison.adjusted_rand);
        canvas
            .part(right)
            .pane(&title, &remark, false)
            .put_grid(1, &grid);
    }
    draw_list(
        app,
        study,
        clustering,
        &shown,
        focused,
        &mut canvas.part(list_area),
    );
}

fn draw_list(
    app: &App,
    study: &Study,
    clustering: &Clustering,
    shown: &[usize],
    focused: bool,
    canvas: &mut Canvas<'_>,
) {
    let cursor = app.cursors.clusters;
    let title = format!(
        "Clusters, {} · mean {}",
        clustering.title(),
        clustering.scores.describe()
    );
    let place = if shown.len() < clustering.k() {
        format!("{} of {}", cursor.at + 1, clustering.k())
    } else {
        String::new()
    };
    let mut list = canvas.pane(&title, &place, focused);
    let profiles = app.replies.profiles().unwrap_or_default();
    list.put_grid(
        3,
        &facts::clusters(study, clustering, profiles, app.stability(), shown),
    );
    list.put_shapes(clustering, shown);
    list.mark_cursor(cursor.line(), focused);
}
