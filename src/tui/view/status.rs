//! The line under the panes: a prompt, a message, or a word on what the cursor is on.

use unicode_width::UnicodeWidthStr;

use super::canvas::{BOLD, CURSOR, Canvas, PLAIN};
use crate::error::Error;
use crate::report::facts::{DISSOLVES, SOLID};
use crate::tui::app::{App, Message, Prompt};
use crate::tui::layout::View;
use crate::tui::text::{figure, tail};
use crate::words::{clip, count, measure, percent};

/// An s(i) nearer to 0 than this is on a border, and one past `WELL_PLACED` is clear of it.
const BORDER: f64 = 0.1;
const WELL_PLACED: f64 = 0.5;
/// Names are cut to these, so that what is said of them still fits.
const WIDEST_COLUMN_NAME: usize = 24;
const WIDEST_CLUSTER_NAME: usize = 16;

pub fn draw(app: &App, canvas: &mut Canvas<'_>) {
    let width = canvas.width().saturating_sub(2);
    if let Some(prompt) = &app.dialog.prompt {
        draw_prompt(prompt, canvas);
    } else if let Some(message) = &app.dialog.message {
        canvas.put(
            1,
            0,
            &message_text(message, width),
            canvas.theme.accent().bold(),
        );
    } else if let Some(text) = about_cursor(app, width) {
        canvas.put(1, 0, &text, PLAIN);
    }
}

fn draw_prompt(prompt: &Prompt, canvas: &mut Canvas<'_>) {
    /// Leaves room for the question at 80 columns.
    const WIDEST_NAME: usize = 40;
    match prompt {
        Prompt::Search(text) => draw_field("Search: ", text, "", canvas),
        Prompt::Export { typed, suggestion } => draw_field("Save as: ", typed, suggestion, canvas),
        Prompt::Name(prompt) => {
            let present = clip(&prompt.present, WIDEST_CLUSTER_NAME);
            let suggestion = prompt.suggestion.as_deref().unwrap_or("…");
            let label = format!("Name cluster {present}: ");
            draw_field(&label, &prompt.typed, suggestion, canvas);
        }
        Prompt::Replace(target) => {
            let name = target.destination.path().file_name().unwrap_or_default();
            let name = clip(&name.to_string_lossy(), WIDEST_NAME);
            draw_field(
                &format!("{name} exists. Replace it? (y/n) "),
                "",
                "",
                canvas,
            );
        }
    }
}

fn draw_field(label: &str, typed: &str, suggestion: &str, canvas: &mut Canvas<'_>) {
    let start = canvas.put(1, 0, label, BOLD);
    // The end of a long entry is the part being typed.
    let shown = tail(typed, canvas.width().saturating_sub(start + 1));
    let end = canvas.put(start, 0, &shown, PLAIN);
    let end = canvas.put(end, 0, " ", CURSOR);
    if typed.is_empty() {
        canvas.put(end, 0, suggestion, canvas.theme.faint());
    }
}

fn message_text(message: &Message, width: usize) -> String {
    match message {
        Message::Notice(text) => text.clone(),
        // A path can be of any length, so it gives way to the cause.
        Message::ExportFailed(Error::Write { path, cause }) => {
            let path = path.display().to_string();
            let room = width.saturating_sub(format!("cannot write : {cause}").width());
            let end = tail(&path, room.saturating_sub(1));
            let shown = if path.width() <= room {
                path
            } else {
                format!("…{end}")
            };
            format!("cannot write {shown}: {cause}")
        }
        Message::ExportFailed(error) => error.to_string(),
    }
}

fn about_cursor(app: &App, width: usize) -> Option<String> {
    match app.arrangement.view {
        View::Rows | View::Map => working(app, width),
        View::Columns => {
            let study = app.study()?;
            let at = app.cursors.columns.at;
            let name = clip(&study.table.columns[at].name, WIDEST_COLUMN_NAME);
            Some(format!("{name}: {}", study.features.roles[at].reason))
        }
        View::Clusters => Some(about_cluster(app)),
        View::Profile => about_line(app),
        View::Tree => about_branch(app),
    }
}

/// The figure where the profile's two cursors cross, in words.
fn about_line(app: &App) -> Option<String> {
    /// Room for the names that the heat map has to cut.
    const WIDEST_NAME: usize = 40;
    let clustering = app.clustering()?;
    let line = app.cursor_line()?;
    let cluster = app.cursor_cluster()?;
    Some(format!(
        "{} is {} in cluster {} ({}), and {} in all.",
        app.labels()?.of(line, WIDEST_NAME),
        figure(line, line.values[cluster]),
        clip(&clustering.cluster_names[cluster], WIDEST_NAME),
        count(clustering.partition().sizes()[cluster], "row"),
        figure(line, line.overall)
    ))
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
