//! The lines around the panes: title and verdict above, status and keys below.

use unicode_width::UnicodeWidthStr;

use super::canvas::{BOLD, CURSOR, Canvas, PLAIN};
use crate::progress::Status;
use crate::report::facts;
use crate::tui::app::{App, Message, Prompt};
use crate::tui::hints::{Footer, Hint};
use crate::tui::layout::View;
use crate::tui::text::{tail, wrap};
use crate::words::{clip, measure};

/// An s(i) nearer to 0 than this is on a border, and one past `WELL_PLACED` is clear of it.
const BORDER: f64 = 0.1;
const WELL_PLACED: f64 = 0.5;
const HINT_GAP: usize = 2;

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
    let is_partial = app.computation.choices().len() > outcome.clusterings.len();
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
    /// Enough to say what failed.
    const OPENING: usize = 15;
    match message {
        Message::Notice(text) => text.clone(),
        Message::ExportFailed(error) => {
            let text = error.to_string();
            if text.width() <= width {
                return text;
            }
            clip(&text, OPENING) + &tail(&text, width.saturating_sub(OPENING))
        }
    }
}

fn about_cursor(app: &App, width: usize) -> Option<String> {
    match app.arrangement.view {
        View::Rows | View::Map => working(app, width),
        View::Columns => {
            let (study, at) = (app.study()?, app.cursors.columns.at);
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
    let footer = match (&app.dialog.prompt, app.dialog.page) {
        (Some(prompt), _) => Footer::of_prompt(prompt),
        (None, Some(_)) => Footer::of_page(),
        (None, None) => Footer::of_view(app.arrangement.view),
    };
    let reserved: usize = footer.last.iter().map(hint_width).sum();
    // The very last hint needs no gap after it.
    let room = (canvas.width() + HINT_GAP).saturating_sub(reserved);
    let mut x = 1;
    for hint in &footer.first {
        x = draw_hint(hint, x, canvas);
    }
    for hint in &footer.optional {
        if x + hint_width(hint) <= room {
            x = draw_hint(hint, x, canvas);
        }
    }
    for hint in &footer.last {
        x = draw_hint(hint, x, canvas);
    }
}

/// With the gap that follows it.
fn hint_width(hint: &Hint) -> usize {
    hint.keys.width() + 1 + hint.meaning.width() + HINT_GAP
}

/// Returns the column for the next hint.
fn draw_hint(hint: &Hint, x: usize, canvas: &mut Canvas<'_>) -> usize {
    let mut key_style = canvas.theme.accent().bold();
    let mut meaning_style = PLAIN;
    if hint.is_current {
        key_style = key_style.reversed();
        meaning_style = canvas.theme.accent().reversed();
    }
    let x = canvas.put(x, 0, &hint.keys, key_style);
    canvas.put(x, 0, &format!(" {}", hint.meaning), meaning_style) + HINT_GAP
}
