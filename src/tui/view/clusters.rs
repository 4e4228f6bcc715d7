//! The Clusters view: a list of them, and a profile of the one at the cursor.

use ratatui::layout::Margin;

use super::canvas::{BOLD, Canvas, PLAIN};
use super::data::cells_of;
use crate::analysis::{Clustering, Profile, Study};
use crate::report::facts::{self, Grid};
use crate::settings::Metric;
use crate::tui::app::App;
use crate::tui::layout::{cut_left, cut_top, split_clusters};
use crate::words::{clip, count, measure, percent};

/// Beside a cross-table, the list keeps room for its figures.
const NARROWEST_LIST: u16 = 48;
/// No column of a cross-table is narrower, so this bounds how many can show.
const NARROWEST_CROSS_COLUMN: usize = 3;
/// Names are cut to these, so that the figures after them still fit.
const WIDEST_CLUSTER_NAME: usize = 20;
const WIDEST_CATEGORY_NAME: usize = 14;
/// The traits take a little over half of the profile, but leave more to rows that have text to read.
const TRAITS_PERCENT: u16 = 55;
const WIDEST_TRAITS: u16 = 62;
const WIDEST_TRAITS_BESIDE_TEXT: u16 = 38;
/// A trait's three figures, and the least that is left for its name.
const TRAIT_FIGURES_WIDTH: usize = 26;
const NARROWEST_FEATURE_NAME: usize = 8;
/// A row without a caption shows its first cells, and no more than these would fit.
const EXAMPLE_CELLS: usize = 12;

pub fn draw(app: &App, focused: bool, canvas: &mut Canvas<'_>) {
    let Some((study, clustering)) = app.shown() else {
        return canvas
            .pane("Clusters", "", focused)
            .placeholder("computing…");
    };
    let (mut list_area, profile_area) =
        split_clusters(canvas.area, clustering.k(), app.arrangement.zoomed);
    let shown = &clustering.appearance.order[app.cursors.clusters.visible()];
    if let Some(comparison) = &clustering.comparison {
        let (left, right) = cut_left(list_area, (list_area.width / 2).max(NARROWEST_LIST));
        list_area = left;
        let most_columns = usize::from(right.width) / NARROWEST_CROSS_COLUMN;
        let grid = facts::cross_table(clustering, comparison, shown, most_columns);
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
        shown,
        focused,
        &mut canvas.part(list_area),
    );
    if let Some(cluster) = app.cursor_cluster() {
        let mut part = canvas.part(profile_area);
        let mut pane = part.pane(&profile_title(clustering, cluster), "", false);
        match app.replies.profiles() {
            Some(profiles) => {
                let medoid = clustering.grouping.medoids().map(|all| all[cluster]);
                draw_profile(study, clustering, &profiles[cluster], medoid, &mut pane);
            }
            None => pane.placeholder("computing…"),
        }
    }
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

fn profile_title(clustering: &Clustering, cluster: usize) -> String {
    let score = &clustering.scores.clusters[cluster];
    let (neighbor, leaning_share) = score.leans_toward;
    let name = clip(&clustering.cluster_names[cluster], WIDEST_CLUSTER_NAME);
    let neighbor = clip(&clustering.cluster_names[neighbor], WIDEST_CLUSTER_NAME);
    let size = count(clustering.partition().sizes()[cluster], "row");
    let mark = clustering.scores.mark();
    let negative = percent(score.negative_share);
    let leaning = percent(leaning_share);
    format!(
        "Cluster {name} · {size} · {mark}{negative} negative · {mark}{leaning} lean to {neighbor}"
    )
}

fn draw_profile(
    study: &Study,
    clustering: &Clustering,
    profile: &Profile,
    medoid: Option<usize>,
    canvas: &mut Canvas<'_>,
) {
    let mut area = canvas.area;
    if let Some(point) = medoid {
        draw_medoid(study, point, canvas);
        (_, area) = cut_top(area, 1);
    }
    let canvas = &mut canvas.part(area);
    if profile.traits.is_empty() && profile.make_up.is_empty() {
        return draw_examples(
            study,
            clustering,
            profile,
            &mut canvas.part(area.inner(Margin::new(1, 0))),
        );
    }
    let widest = if facts::has_telling_text(study) {
        WIDEST_TRAITS_BESIDE_TEXT
    } else {
        WIDEST_TRAITS
    };
    let share = canvas.area.width.saturating_mul(TRAITS_PERCENT) / 100;
    let (mut left, right) = cut_left(canvas.area, share.min(widest));
    // A gap between the two.
    left.width = left.width.saturating_sub(1);
    draw_traits(study, profile, &mut canvas.part(left));
    draw_examples(study, clustering, profile, &mut canvas.part(right));
}

/// The row that the cluster gathers around: its number, its name and its features as they were read.
fn draw_medoid(study: &Study, point: usize, canvas: &mut Canvas<'_>) {
    let (number, caption) = study.caption(point);
    let mut parts = vec![format!("row {number}")];
    parts.extend(caption);
    if study.metric != Metric::Precomputed {
        let features = &study.features.columns;
        let shown = &features[..features.len().min(EXAMPLE_CELLS)];
        for (&column, cell) in shown.iter().zip(cells_of(&study.table, number - 1, shown)) {
            parts.push(format!("{} {cell}", study.table.columns[column].name));
        }
    }
    let x = canvas.put(1, 0, "medoid ", BOLD);
    canvas.put(x, 0, &parts.join(" · "), PLAIN);
}

/// The features that set the cluster apart, then its make-up in a third of the lines or all that they leave.
fn draw_traits(study: &Study, profile: &Profile, canvas: &mut Canvas<'_>) {
    let traits = &profile.traits;
    let spare_lines = canvas.height().saturating_sub(traits.len() + 1);
    let make_up_lines = profile
        .make_up
        .len()
        .min(spare_lines.max(canvas.height() / 3));
    let trait_lines = canvas.height().saturating_sub(make_up_lines + 1);
    let name_width = canvas
        .width()
        .saturating_sub(TRAIT_FIGURES_WIDTH)
        .max(NARROWEST_FEATURE_NAME);
    let mut rows = Vec::new();
    for figures in traits.iter().take(trait_lines) {
        let column = &study.table.columns[figures.column];
        // Adding 0 turns -0.0 into 0.0.
        let sds = (figures.sds * 10.0).round() / 10.0 + 0.0;
        rows.push(vec![
            clip(&column.name, name_width),
            measure(figures.mean),
            measure(figures.overall),
            format!("{sds:+.1}"),
        ]);
    }
    let mut first = 0;
    if !traits.is_empty() {
        // After the headings and, if there is room, a blank line.
        first = (rows.len() + 2).min(canvas.height() - make_up_lines);
        let grid = Grid::new(["<feature", "centre", "all", "SDs"], rows.into_iter());
        canvas.put_grid(1, &grid);
    }
    for (y, make_up) in (first..).zip(&profile.make_up) {
        let name = clip(
            &study.table.columns[make_up.column].name,
            WIDEST_CATEGORY_NAME,
        );
        let x = canvas.put(1, y, &format!("{name}: "), BOLD);
        canvas.put(x, y, &facts::make_up(&make_up.shares), PLAIN);
    }
}

fn draw_examples(
    study: &Study,
    clustering: &Clustering,
    profile: &Profile,
    canvas: &mut Canvas<'_>,
) {
    let each = (canvas.height() / 2).saturating_sub(1);
    let mut y = 0;
    for (heading, points) in [
        ("most typical rows", &profile.typical),
        ("most doubtful rows", &profile.doubtful),
    ] {
        if !points.is_empty() {
            canvas.put(0, y, heading, BOLD);
        }
        y += 1;
        for &point in points.iter().take(each) {
            draw_example(study, clustering, point, y, canvas);
            y += 1;
        }
    }
}

fn draw_example(
    study: &Study,
    clustering: &Clustering,
    point: usize,
    y: usize,
    canvas: &mut Canvas<'_>,
) {
    let (number, caption) = study.caption(point);
    let digits = study.table.rows().to_string().len();
    let x = canvas.put(0, y, &format!("{number:>digits$} "), canvas.theme.faint());

    let s = clustering.scores.rank_key(point);
    let style = if s < 0.0 {
        canvas.theme.warning()
    } else {
        PLAIN
    };
    let x = canvas.put(
        x,
        y,
        &format!("{}{s:5.2} ", clustering.scores.mark()),
        style,
    );

    let text = caption.unwrap_or_else(|| first_cells(study, number - 1));
    canvas.put(x + 1, y, &text, PLAIN);
}

fn first_cells(study: &Study, row: usize) -> String {
    let columns: Vec<usize> = (0..study.table.columns.len().min(EXAMPLE_CELLS)).collect();
    cells_of(&study.table, row, &columns).join(" ")
}
