//! The list of clusters, in the order of their numbers.

use super::canvas::Canvas;
use crate::analysis::{Clustering, Study};
use crate::partition::Comparison;
use crate::report::facts;
use crate::tui::app::App;
use crate::tui::layout::{cut_left, text_width};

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
        draw_cross_table(app, clustering, comparison, &shown, &mut canvas.part(right));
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

/// As many whole columns as fit, from the one that it is scrolled to.
fn draw_cross_table(
    app: &App,
    clustering: &Clustering,
    comparison: &Comparison,
    shown: &[usize],
    canvas: &mut Canvas<'_>,
) {
    let room = text_width(canvas.area);
    let first = app.cursors.first_crossed;
    let most = (room / NARROWEST_CROSS_COLUMN).max(1);
    let mut across = first..clustering.k().min(first + most);
    let mut grid = facts::crossed(clustering, comparison, shown, across.clone());
    while across.len() > 1 && grid.width() > room {
        across.end -= 1;
        grid.remove(&(across.end + 1).to_string());
    }
    let mut title = format!("Against {}", app.computation.method().title());
    if across.len() < clustering.k() {
        title += " · h l scroll";
    }
    let remark = format!("adjusted Rand index {:.3}", comparison.adjusted_rand);
    canvas.pane(&title, &remark, false).put_grid(1, &grid);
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
