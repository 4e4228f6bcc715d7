//! Pages of text over the panes: the help, the verdict in full, and an open row.

use super::canvas::{BOLD, Canvas, PLAIN};
use crate::tui::app::App;
use crate::tui::page::{KEYS_WIDTH, Page};

pub fn draw(app: &App, page: Page, top: usize, canvas: &mut Canvas<'_>) {
    let text = app.page_text(page);
    let top = top.min(text.overflow());
    let title = match page {
        Page::Help => "Help".to_owned(),
        Page::Verdict => "Verdict".to_owned(),
        Page::Row(row) => format!("Row {}", row + 1),
    };
    let remark = if top < text.overflow() {
        "↓ more"
    } else {
        ""
    };
    let mut canvas = canvas.pane(&title, remark, true);
    for (at, lines) in text.columns.iter().enumerate() {
        for (y, line) in lines.iter().skip(top).enumerate() {
            let is_heading = line.rest.is_empty();
            let style = if is_heading {
                BOLD
            } else {
                canvas.theme.accent()
            };
            let x = canvas.put(1 + at * KEYS_WIDTH, y, &line.lead, style);
            canvas.put(x, y, &line.rest, PLAIN);
        }
    }
}
