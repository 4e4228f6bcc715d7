//! The lines above the panes: the title and the verdict.

use super::canvas::{BOLD, Canvas, PLAIN};
use crate::progress::Status;
use crate::report::facts;
use crate::tui::app::App;
use crate::tui::banner::{MORE, Tone};
use crate::words::clip;

/// The file's name gets a third of the line, but no less than it takes to know it by.
const NARROWEST_NAME: usize = 12;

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
    let Some((study, banner)) = app.study().zip(app.banner()) else {
        let doing = match app.table {
            Some(_) => "Looking for clusters…",
            None => "Reading the table…",
        };
        canvas.put(1, 0, doing, canvas.theme.faint());
        return;
    };
    let text = banner.set(
        &facts::preparation(study),
        canvas.area.width,
        canvas.height(),
    );
    let mut end = 0;
    for (y, (line, tone)) in text.lines.iter().enumerate() {
        let style = match tone {
            Tone::Headline => BOLD,
            Tone::Caveat => canvas.theme.warning(),
            Tone::Aside => canvas.theme.faint(),
        };
        end = canvas.put(1, y, line, style);
    }
    if text.is_cut {
        let accent = canvas.theme.accent();
        let last = text.lines.len() - 1;
        if end + 1 + MORE.len() < canvas.width() {
            canvas.put(end + 1, last, MORE, accent);
        } else {
            canvas.put(1, last + 1, MORE, accent);
        }
    }
}
