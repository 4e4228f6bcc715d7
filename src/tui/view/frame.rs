//! The lines around the panes: title and verdict above, status and keys below.

use unicode_width::UnicodeWidthStr;

use super::canvas::{BOLD, CURSOR, Canvas, PLAIN, wrap};
use crate::progress::Status;
use crate::report::facts;
use crate::tui::app::{App, Prompt};
use crate::tui::layout::View;
use crate::words::{clip, measure, visible};

/// An s(i) nearer to 0 than this is on a border, and one past `WELL_PLACED` is clear of it.
const BORDER: f64 = 0.1;
const WELL_PLACED: f64 = 0.5;

pub fn title(app: &App, status: Option<&Status>, canvas: &mut Canvas<'_>) {
    let end = canvas.put(
        1,
        0,
        &clip(&app.input.source.name(), (canvas.width() / 3).max(12)),
        BOLD,
    );
    let overview = app.study().map_or(String::new(), |study| {
        format!(" · {}", facts::overview(study))
    });
    canvas.put(end, 0, &overview, PLAIN);
    if let Some(status) = status.filter(|_| app.is_waiting()) {
        let bar = format!("  {} ", facts::progress_bar(status));
        canvas.put_right(0, &bar, canvas.theme.accent());
    }
}

pub fn verdict(app: &App, canvas: &mut Canvas<'_>) {
    let Some(outcome) = app.outcome() else {
        let doing = if app.table.is_some() {
            "Looking for the best k…"
        } else {
            "Reading the table…"
        };
        canvas.put(1, 0, doing, canvas.theme.faint());
        return;
    };
    let (study, width) = (&outcome.study, canvas.width().saturating_sub(2));
    let warnings: Vec<String> = facts::doubts(study)
        .chain(facts::findings(outcome))
        .collect();
    let styled = |text: &str, style| wrap(text, width).into_iter().map(move |line| (line, style));
    let is_partial = app.analysis.choices().len() > outcome.clusterings.len();
    let mut lines: Vec<_> = styled(
        &format!(
            "{}{}",
            if is_partial { "So far: " } else { "" },
            facts::headline(outcome)
        ),
        BOLD,
    )
    .collect();
    lines.extend(
        styled(&warnings.join(" "), canvas.theme.warning()).filter(|_| !warnings.is_empty()),
    );
    lines.extend(styled(&facts::preparation(study), canvas.theme.faint()));
    for (y, (line, style)) in lines.iter().enumerate() {
        if y > 0 && y + 1 == canvas.height() && y + 1 < lines.len() {
            let end = canvas.put(
                1,
                y,
                &clip(&format!("{line}…"), width.saturating_sub(7)),
                *style,
            );
            canvas.put(end + 1, y, "v more", canvas.theme.accent());
        } else {
            canvas.put(1, y, line, *style);
        }
    }
}

pub fn status(app: &App, canvas: &mut Canvas<'_>) {
    let mut field = |label: &str, typed: &str, hint: &str| {
        let start = canvas.put(1, 0, label, BOLD);
        // The end of a long entry is the part being typed.
        let mut shown = visible(typed).into_owned();
        while !shown.is_empty() && start + shown.width() + 1 > canvas.width() {
            shown.remove(0);
        }
        let end = canvas.put(start, 0, &shown, PLAIN);
        let end = canvas.put(end, 0, " ", CURSOR);
        canvas.put(
            end,
            0,
            if typed.is_empty() { hint } else { "" },
            canvas.theme.faint(),
        );
    };
    match (&app.prompt, &app.message) {
        (Some(Prompt::Search(text)), _) => field("Search: ", text, ""),
        (Some(Prompt::Export { typed, suggestion }), _) => field("Save as: ", typed, suggestion),
        (Some(Prompt::Replace(destination, _)), _) => {
            let name = destination
                .path()
                .file_name()
                .unwrap_or_default()
                .to_string_lossy();
            field(
                &format!("{} exists. Replace it? (y/n) ", clip(&name, 40)),
                "",
                "",
            );
        }
        (None, Some(message)) => {
            _ = canvas.put(
                1,
                0,
                &shortened(message, canvas.width().saturating_sub(2)),
                canvas.theme.accent().bold(),
            )
        }
        (None, None) => {
            _ = canvas.put(
                1,
                0,
                &about_cursor(app, canvas.width().saturating_sub(2)).unwrap_or_default(),
                PLAIN,
            )
        }
    }
}

/// Cuts the middle out of a long message, since the cause of a failure comes after the path.
fn shortened(message: &str, width: usize) -> String {
    match message.rsplit_once(": ") {
        Some((start, cause)) if message.width() > width && cause.width() + 16 < width => {
            format!("{}: {cause}", clip(start, width - cause.width() - 2))
        }
        _ => message.to_owned(),
    }
}

fn about_cursor(app: &App, width: usize) -> Option<String> {
    match app.view {
        View::Rows | View::Map => working(app, width),
        View::Columns => {
            let (study, at) = (app.study()?, app.columns.at);
            Some(format!(
                "{}: {}",
                clip(&study.table.columns[at].name, 24),
                study.features.roles[at].reason
            ))
        }
        View::Clusters => {
            Some("Many low or negative rows mean too many clusters, or too few.".to_owned())
        }
    }
}

/// The cursor row's s(i) worked out, in the longest wording that fits.
fn working(app: &App, width: usize) -> Option<String> {
    let ((study, clustering), row) = (app.shown()?, app.cursor_row());
    let (point, cluster) = match clustering.locate(&study.features, row) {
        Ok(found) => found,
        Err(left_out) => {
            return Some(format!(
                "Row {} is left out: {}.",
                row + 1,
                left_out.reason()
            ));
        }
    };
    let score = app.score_of(clustering, point)?;
    let [own, neighbor] =
        [cluster, score.neighbor()].map(|cluster| clip(&clustering.cluster_names[cluster], 16));
    let Some(a) = score.a() else {
        return Some(format!(
            "Row {} is alone in cluster {own}, so a is undefined and s = 0.",
            row + 1
        ));
    };
    let (b, s) = (score.b(), score.s());
    let (long, short) = match s {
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
    };
    let sum = format!(
        "s = (b − a) / max(a, b) = ({} − {}) / {} = {s:.3}",
        measure(b),
        measure(a),
        measure(a.max(b))
    );
    let wordings = [
        format!("Row {}: {sum}: {long}.", row + 1),
        format!("Row {}: {sum}: {short}", row + 1),
        format!("{sum}: {short}"),
    ];
    wordings
        .into_iter()
        .find(|wording| wording.width() <= width)
        .or(Some(format!("{}: {short}", sum.replace(' ', ""))))
}

pub fn keys(app: &App, canvas: &mut Canvas<'_>) {
    let tabs = [
        (View::Rows, "1 rows"),
        (View::Clusters, "2 clusters"),
        (View::Map, "3 map"),
        (View::Columns, "4 columns"),
    ];
    let (lead, rest): (&[&str], &[&str]) = match (&app.prompt, app.page, app.view) {
        (Some(Prompt::Export { .. }), ..) => (
            &[
                "Enter save",
                "Tab .csv rows, .json report, .svg figure",
                "Esc cancel",
            ],
            &[],
        ),
        (Some(Prompt::Search(_)), ..) => (&["Enter find", "Esc cancel"], &[]),
        (Some(Prompt::Replace(..)), ..) => (&["y replace", "n keep"], &[]),
        (None, Some(_), _) => (&["↑↓ scroll", "Esc close", "q quit"], &[]),
        (None, None, View::Rows) => (
            &["←→ k"],
            &[
                "s sort",
                "e export",
                "Tab pane",
                "/ search",
                "m metric",
                "c scale",
                "x leave out",
                "z zoom",
            ],
        ),
        (None, None, View::Clusters) => (
            &["←→ k"],
            &["Enter rows", "x leave out", "u undo", "e export"],
        ),
        (None, None, View::Map) => (
            &["←→ k"],
            &["↑↓ row", "s sort", "x leave out", "u undo", "e export"],
        ),
        (None, None, View::Columns) => (
            &[],
            &[
                "Space on/off",
                "Enter score",
                "i missing",
                "c scale",
                "u undo",
            ],
        ),
    };
    let theme = canvas.theme;
    let hint = |canvas: &mut Canvas<'_>, x: usize, hint: &str, is_current: bool| {
        let (key, meaning) = hint.split_at(hint.find(' ').unwrap_or(0));
        let x = canvas.put(
            x,
            0,
            key,
            if is_current {
                theme.accent().bold().reversed()
            } else {
                theme.accent().bold()
            },
        );
        canvas.put(
            x,
            0,
            meaning,
            if is_current {
                theme.accent().reversed()
            } else {
                PLAIN
            },
        ) + 2
    };
    let mut x = lead.iter().fold(1, |x, text| hint(canvas, x, text, false));
    if !rest.is_empty() {
        let last = ["? help", "q quit"];
        let room = canvas.width().saturating_sub(14);
        for (text, is_current) in tabs
            .map(|(view, tab)| (tab, view == app.view))
            .into_iter()
            .chain(rest.iter().map(|&text| (text, false)))
        {
            if x + text.width() + 2 <= room {
                x = hint(canvas, x, text, is_current);
            }
        }
        last.iter().fold(x, |x, text| hint(canvas, x, text, false));
    }
}
