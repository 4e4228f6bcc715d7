//! A sentence on what the cursor is on.

use unicode_width::UnicodeWidthStr;

use crate::report::facts::{DISSOLVES, SOLID};
use crate::tui::app::App;
use crate::tui::layout::View;
use crate::tui::text::figure;
use crate::words::{clip, count, measure, percent};

/// An s(i) nearer to 0 than this is on a border, and one past `WELL_PLACED` is clear of it.
const BORDER: f64 = 0.1;
const WELL_PLACED: f64 = 0.5;
/// Names are cut to these, so that what is said of them still fits.
const WIDEST_NAME: usize = 24;
pub const WIDEST_CLUSTER_NAME: usize = 16;

pub fn about_cursor(app: &App, width: usize) -> Option<String> {
    match app.arrangement.view {
        View::Rows | View::Map => working(app, width),
        View::Columns => {
            let study = app.study()?;
            let at = app.cursors.columns.at;
            let name = clip(&study.table.columns[at].name, WIDEST_NAME);
            Some(format!("{name}: {}", study.features.roles[at].reason))
        }
        View::Clusters => Some(about_cluster(app)),
        View::Profile => about_line(app, width),
        View::Tree => about_branch(app),
    }
}

/// The figure where the profile's two cursors cross, in words.
fn about_line(app: &App, width: usize) -> Option<String> {
    let clustering = app.clustering()?;
    let line = app.cursor_line()?;
    let cluster = app.cursor_cluster()?;
    let figures = format!(
        " is {} in cluster {} ({}), and {} in all.",
        figure(line, line.values[cluster]),
        clip(&clustering.cluster_names[cluster], WIDEST_NAME),
        count(clustering.partition().sizes()[cluster], "row"),
        figure(line, line.overall)
    );
    // The label gives way, since a figure cut short would read as another.
    let room = width.saturating_sub(figures.width());
    Some(app.labels()?.of(line, room) + &figures)
}

/// Where the rows of the cursor's branch came from, at the k on screen or where it starts.
fn about_branch(app: &App) -> Option<String> {
    /// More would not fit the line.
    const MOST_SOURCES: usize = 3;
    let flows = &app.replies.splits()?.flows;
    let branch = flows.branches.get(app.cursors.branches.at)?;
    let last = branch.start + branch.stages.len() - 1;
    let level = app.tree_level().unwrap_or(1).clamp(branch.start, last);
    let stage = branch.at(level)?;
    let what = format!(
        "Cluster {} of k = {} has {}",
        app.name_in_tree(flows.ks[level], stage.cluster),
        flows.ks[level],
        count(stage.rows, "row")
    );
    if level <= 1 {
        return Some(format!("{what}."));
    }
    let earlier = flows.ks[level - 1];
    let mut shares = Vec::new();
    for source in stage.sources.iter().take(MOST_SOURCES) {
        let share = percent(source.rows as f64 / stage.rows as f64);
        let name = app.name_in_tree(earlier, source.first);
        shares.push(format!("{share} in {name}"));
    }
    Some(format!("{what}; k = {earlier} had {}.", shares.join(", ")))
}

/// What the stability of the cursor's cluster means.
fn about_cluster(app: &App) -> String {
    if let Some((stability, cluster)) = app.stability().zip(app.cursor_cluster()) {
        format!(
            "Stability {:.2} when resampled: under {DISSOLVES} it dissolves, over {SOLID} it is solid.",
            stability[cluster]
        )
    } else if app.replies.is_resampling() {
        "Resampling the rows to find each cluster's stability…".to_owned()
    } else {
        "Many low or negative rows mean too many clusters, or too few.".to_owned()
    }
}

/// The cursor row's s(i) worked out, in the longest wording that fits.
fn working(app: &App, width: usize) -> Option<String> {
    let (study, clustering) = app.shown()?;
    let row = format!("Row {}", app.cursor_row() + 1);
    let (point, cluster) = match clustering.locate(&study.features, app.cursor_row()) {
        Ok(found) => found,
        Err(left_out) => return Some(format!("{row} is left out: {}.", left_out.reason())),
    };
    let score = app.score_of(clustering, point)?;
    let own = clip(&clustering.cluster_names[cluster], WIDEST_CLUSTER_NAME);
    let neighbor = clip(
        &clustering.cluster_names[score.neighbor()],
        WIDEST_CLUSTER_NAME,
    );
    let Some(a) = score.a() else {
        return Some(format!(
            "{row} is alone in cluster {own}, so a is undefined and s = 0."
        ));
    };
    let b = score.b();
    let s = score.s();
    let equals = match clustering.row_estimates() {
        Some(_) => '≈',
        None => '=',
    };
    let sum = format!(
        "s = (b − a) / max(a, b) {equals} ({} − {}) / {} {equals} {s:.3}",
        measure(b),
        measure(a),
        measure(a.max(b))
    );
    let (long, short) = placement(s, &own, &neighbor);
    let wordings = [
        format!("{row}: {sum}: {long}."),
        format!("{row}: {sum}: {short}"),
        format!("{sum}: {short}"),
    ];
    let fitting = wordings.into_iter().find(|it| it.width() <= width);
    Some(fitting.unwrap_or_else(|| format!("{}: {short}", sum.replace(' ', ""))))
}

/// What an s(i) means, at length and in brief.
fn placement(s: f64, own: &str, neighbor: &str) -> (String, String) {
    match s {
        ..0.0 => (
            format!("it would fit cluster {neighbor} better than {own}"),
            format!("fits {neighbor} better"),
        ),
        ..BORDER => (
            format!("on the border between clusters {own} and {neighbor}"),
            "on a border".to_owned(),
        ),
        ..WELL_PLACED => (
            format!("nearer to its own cluster {own} than to {neighbor}"),
            "fairly placed".to_owned(),
        ),
        _ => (
            format!("well placed in cluster {own}"),
            "well placed".to_owned(),
        ),
    }
}
