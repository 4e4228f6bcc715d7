//! The Clusters view: a list of them, and a profile of the one at the cursor.

use ratatui::layout::Rect;

use super::canvas::{BOLD, Canvas, PLAIN};
use crate::analysis::{Clustering, Profile, Study};
use crate::report::facts::{self, Grid};
use crate::tui::app::App;
use crate::tui::layout::{cut_left, split_clusters};
use crate::words::{clip, count, measure, percent};

pub fn draw(app: &App, focused: bool, canvas: &mut Canvas<'_>) {
    let Some((study, clustering)) = app.shown() else {
        return canvas
            .pane("Clusters", "", focused)
            .placeholder("computing…");
    };
    let profiles = app.replies.profiles();
    let (top, bottom) = split_clusters(canvas.area, clustering.k(), app.arrangement.zoomed);
    let shown = &clustering.appearance.order[app.cursors.clusters.visible()];
    let list_width = if clustering.comparison.is_some() {
        (top.width / 2).max(48)
    } else {
        top.width
    };
    let (list_area, cross_area) = cut_left(top, list_width);

    let mut list = canvas.part(list_area);
    let place = if shown.len() < clustering.k() {
        format!("{} of {}", app.cursors.clusters.at + 1, clustering.k())
    } else {
        String::new()
    };
    let mut list = list.pane(
        &format!(
            "Clusters, {} · mean {}",
            clustering.title(),
            clustering.scores.describe()
        ),
        &place,
        focused,
    );
    list.put_grid(
        3,
        &facts::clusters(study, clustering, profiles.unwrap_or_default(), shown),
    );
    for (y, &cluster) in shown.iter().enumerate() {
        let color = clustering.appearance.colors[cluster];
        list.put(1, y + 1, list.theme.shape(color), list.theme.cluster(color));
    }
    list.mark_cursor(app.cursors.clusters.line(), focused);

    if let Some(comparison) = &clustering.comparison {
        let grid = facts::cross_table(
            clustering,
            comparison,
            shown,
            usize::from(cross_area.width) / 3,
        );
        let remark = format!("adjusted Rand index {:.3}", comparison.adjusted_rand);
        canvas
            .part(cross_area)
            .pane(&format!("Against {}", app.method().title()), &remark, false)
            .put_grid(1, &grid);
    }
    let Some(cluster) = app.cursor_cluster() else {
        return;
    };
    let mut bottom = canvas.part(bottom);
    let score = &clustering.scores.clusters[cluster];
    let [name, leans] =
        [cluster, score.leans_toward.0].map(|cluster| clip(&clustering.cluster_names[cluster], 20));
    let (size, mark) = (
        count(clustering.partition().sizes()[cluster], "row"),
        clustering.scores.mark(),
    );
    let title = format!(
        "Cluster {name} · {size} · {mark}{} negative · {mark}{} lean to {leans}",
        percent(score.negative_share),
        percent(score.leans_toward.1)
    );
    let mut inside = bottom.pane(&title, "", false);
    match profiles {
        None => inside.placeholder("computing…"),
        Some(profiles) => {
            let most = if facts::has_telling_text(study) {
                38
            } else {
                62
            };
            let (left, right) = cut_left(inside.area, (inside.area.width * 11 / 20).min(most));
            centre(
                study,
                &profiles[cluster],
                &mut inside.part(Rect {
                    width: left.width.saturating_sub(1),
                    ..left
                }),
            );
            examples(
                study,
                clustering,
                &profiles[cluster],
                &mut inside.part(right),
            );
        }
    }
}

/// The features that set the cluster apart, then its make-up.
fn centre(study: &Study, profile: &Profile, canvas: &mut Canvas<'_>) {
    let name = |column: usize, width: usize| clip(&study.table.columns[column].name, width);
    let make_up = profile.make_up.len().min(canvas.height() / 3);
    let row = |&(feature, sds): &(usize, f64)| {
        let all = study.features.spreads[feature].mean;
        vec![
            name(
                study.features.columns[feature],
                canvas.width().saturating_sub(26).max(8),
            ),
            measure(profile.center[feature]),
            measure(all),
            format!("{:+.1}", (sds * 10.0).round() / 10.0 + 0.0),
        ]
    };
    let grid = Grid::new(
        ["<feature", "centre", "all", "SDs"],
        profile
            .traits
            .iter()
            .take(canvas.height().saturating_sub(make_up + 1))
            .map(row),
    );
    canvas.put_grid(1, &grid);
    let first = (grid.rows.len() + 2).min(canvas.height() - make_up);
    for (y, make_up) in (first..).zip(&profile.make_up) {
        let x = canvas.put(1, y, &format!("{}: ", name(make_up.column, 14)), BOLD);
        canvas.put(x, y, &facts::make_up(&make_up.shares), PLAIN);
    }
}

fn examples(study: &Study, clustering: &Clustering, profile: &Profile, canvas: &mut Canvas<'_>) {
    let each = (canvas.height() / 2).saturating_sub(1);
    let mut y = 0;
    for (heading, points) in [
        ("most typical rows", &profile.typical),
        ("most doubtful rows", &profile.doubtful),
    ] {
        canvas.put(0, y, if points.is_empty() { "" } else { heading }, BOLD);
        y += 1;
        for &point in points.iter().take(each) {
            let (row, caption) = study.caption(point);
            let columns: Vec<usize> = (0..study.table.columns.len().min(12)).collect();
            let values = || super::rows::cells_of(&study.table, row - 1, &columns).join(" ");
            let digits = study.table.rows().to_string().len();
            let x = canvas.put(0, y, &format!("{row:>digits$} "), canvas.theme.faint());
            let s = clustering.scores.rank_key(point);
            let x = canvas.put(
                x,
                y,
                &format!("{}{s:5.2} ", clustering.scores.mark()),
                if s < 0.0 {
                    canvas.theme.warning()
                } else {
                    PLAIN
                },
            );
            canvas.put(x + 1, y, &caption.unwrap_or_else(values), PLAIN);
            y += 1;
        }
    }
}
