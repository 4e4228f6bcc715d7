//! The lines above the panes: the title and the verdict.

use ratatui::style::Style;

use super::canvas::{BOLD, Canvas, PLAIN};
use crate::analysis::Outcome;
use crate::progress::Status;
use crate::report::facts;
use crate::tui::app::App;
use crate::tui::text::wrap;
use crate::words::clip;

/// The file's name gets a third of the line, but no less than it takes to know it by.
const NARROWEST_NAME: usize = 12;
const MORE: &str = "v more";

pub fn title(app: &App, status: Option<&Status>, canvas: &mut Canvas<'_>) {
    let room = (canvas.width() / 3).max(NARROWEST_NAME);
    let end = canvas.put(1, 0, &clip(&app.input.source.name(), room), BOLD);
    if let Some(study) = app.study() {
        canvas.put(end, 0, &format!(" · {}", facts::overview(study)), PLAIN);
    }
    if let Some(status) = status
        && app.is_waiting()
    {
        let bar = format!("  {} ", facts::progress_bar(status));
        canvas.put_right(0, &bar, canvas.theme.accent());
    }
}

pub fn verdict(app: &App, canvas: &mut Canvas<'_>) {
    let Some(outcome) = app.outcome() else {
        let doing = match app.table {
            Some(_) => "Looking for the best k…",
            None => "Reading the table…",
        };
        canvas.put(1, 0, doing, canvas.theme.faint());
        return;
    };
    let width = canvas.width().saturating_sub(2);
    let mut lines = Vec::new();
    for (text, style) in paragraphs(app, outcome) {
        for line in wrap(&text, width) {
            lines.push((line, style));
        }
    }
    let is_cut = lines.len() > canvas.height();
    for (y, (line, style)) in lines.into_iter().enumerate() {
        // The headline keeps its whole line, even when it has the only one.
        if is_cut && y > 0 && y + 1 == canvas.height() {
            let room = width.saturating_sub(MORE.len() + 1);
            let end = canvas.put(1, y, &clip(&format!("{line}…"), room), style);
            canvas.put(end + 1, y, MORE, canvas.theme.accent());
        } else {
            canvas.put(1, y, &line, style);
        }
    }
}

/// The headline, any warnings, and what was done to the data.
fn paragraphs(app: &App, outcome: &Outcome) -> Vec<(String, Style)> {
    let study = &outcome.study;
    let is_partial = app.computation.choices().len() > outcome.clusterings.len();
    let opening = if is_partial { "So far: " } else { "" };
    let mut paragraphs = vec![(format!("{opening}{}", facts::headline(outcome)), BOLD)];

    let mut warnings: Vec<String> = facts::doubts(study).collect();
    warnings.extend(facts::findings(outcome));
    if !warnings.is_empty() {
        paragraphs.push((warnings.join(" "), app.theme.warning()));
    }
    paragraphs.push((facts::preparation(study), app.theme.faint()));
    paragraphs
}
