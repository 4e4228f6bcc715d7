//! Drawing. Nothing here changes the app or does work that grows with the rows.

mod canvas;
mod chart;
mod clusters;
mod columns;
mod frame;
mod map;
mod pages;
mod plot;
mod rows;

use ratatui::buffer::Buffer;

use super::app::App;
use super::layout::Pane;
use crate::progress::Status;
use crate::words;
use canvas::Canvas;

pub fn draw(app: &App, status: Option<&Status>, buffer: &mut Buffer) {
    let layout = app.layout();
    let mut screen = Canvas::new(buffer, app.theme);
    frame::title(app, status, &mut screen.part(layout.title));
    frame::verdict(app, &mut screen.part(layout.verdict));
    frame::status(app, &mut screen.part(layout.status));
    frame::keys(app, &mut screen.part(layout.keys));
    if let Some((page, top)) = app.dialog.page {
        pages::draw(app, page, top, &mut screen.part(layout.body));
    }
    for &(pane, area) in layout.panes.iter().filter(|_| app.dialog.page.is_none()) {
        let draw = match pane {
            Pane::Chart => chart::draw,
            Pane::Plot => plot::draw,
            Pane::Data => rows::draw_data,
            Pane::Scores => rows::draw_scores,
            Pane::Clusters => clusters::draw,
            Pane::Map => map::draw,
            Pane::Columns => columns::draw,
        };
        draw(app, app.arrangement.focus == pane, &mut screen.part(area));
    }
    if app.theme.ascii {
        // A wide character's second cell holds a space, so one stand-in keeps the columns in line.
        for cell in buffer
            .content
            .iter_mut()
            .filter(|cell| !cell.symbol().is_ascii())
        {
            cell.set_char(words::ascii(cell.symbol()).chars().next().unwrap_or('?'));
        }
    }
}
