//! Drawing. Nothing here changes the app or does work that grows with the rows.

mod canvas;
mod chart;
mod clusters;
mod columns;
mod commentary;
mod data;
mod detail;
mod footer;
mod header;
mod k_table;
mod map;
mod pages;
mod plot;
mod profile;
mod scores;
mod status;
mod tree;

use ratatui::buffer::Buffer;

use super::app::App;
use super::layout::Pane;
use crate::progress::Status;
use crate::words;
use canvas::Canvas;

pub fn draw(app: &App, status: Option<&Status>, buffer: &mut Buffer) {
    let layout = app.layout();
    let mut screen = Canvas::new(buffer, app.theme);
    header::title(app, status, &mut screen.part(layout.title));
    header::verdict(app, &mut screen.part(layout.verdict));
    status::draw(app, &mut screen.part(layout.status));
    footer::draw(app, &mut screen.part(layout.keys));
    if let Some((page, top)) = app.dialog.page {
        pages::draw(app, page, top, &mut screen.part(layout.body));
    } else {
        for (pane, area) in layout.panes {
            draw_pane(app, pane, &mut screen.part(area));
        }
    }
    if app.theme.ascii {
        make_ascii(buffer);
    }
}

fn draw_pane(app: &App, pane: Pane, canvas: &mut Canvas<'_>) {
    let draw = match pane {
        Pane::Chart => chart::draw,
        Pane::Plot => plot::draw,
        Pane::Data => data::draw,
        Pane::Scores => scores::draw,
        Pane::Clusters => clusters::draw,
        Pane::Detail => detail::draw,
        Pane::Profile => profile::draw,
        Pane::Map => map::draw,
        Pane::Tree => tree::draw,
        Pane::Columns => columns::draw,
    };
    draw(app, app.arrangement.focus == pane, canvas);
}

/// A wide character's second cell holds a space, so one stand-in keeps the columns in line.
fn make_ascii(buffer: &mut Buffer) {
    for cell in &mut buffer.content {
        if !cell.symbol().is_ascii() {
            let stand_in = words::ascii(cell.symbol()).chars().next();
            cell.set_char(stand_in.unwrap_or('?'));
        }
    }
}
