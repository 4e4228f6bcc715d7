//! The table as it was read. It shares its cursor and its order with the scores.

use unicode_width::UnicodeWidthStr;

use super::canvas::{BOLD, Canvas, PLAIN};
use crate::prepare::Role;
use crate::table::Table;
use crate::tui::app::App;
use crate::tui::layout::Pane;
use crate::tui::query::Sort;
use crate::tui::text::cells_of;
use crate::words::{Align, clip, pad, thousands};

/// A long heading may not push the other columns out of view.
const WIDEST_HEADING: usize = 18;
/// Text cut shorter than this says nothing.
const NARROWEST_COLUMN: usize = 6;
/// A pane wider than this can spare a second space between columns.
const CRAMPED: usize = 60;
const ROW_HEADING: &str = "row";

pub fn draw(app: &App, focused: bool, canvas: &mut Canvas<'_>) {
    let Some(table) = &app.table else {
        return canvas.pane("Data", "", focused).placeholder("reading…");
    };
    let cursor = app.cursors.rows;
    let place = format!(
        "{} of {}",
        thousands(cursor.at + 1),
        thousands(table.rows())
    );
    let mut canvas = canvas.pane(&title(app), &place, focused);
    let rows: Vec<usize> = cursor.visible().map(|at| app.sorting.row_at(at)).collect();
    let left = draw_row_numbers(table, &rows, &mut canvas);
    draw_columns(app, table, &rows, left, &mut canvas);
    if app.cursors.first_column > 0 {
        canvas.put(0, 0, "‹", canvas.theme.accent());
    }
    mark_row_cursor(app, &mut canvas);
}

fn title(app: &App) -> String {
    let mark = app.clustering().map_or("", |it| it.rank_mark());
    let is_sorting = app.replies.is_sorting() || app.clustering().is_none();
    match app.sorting.sort {
        Sort::Input => "Data".to_owned(),
        _ if is_sorting => "Data, sorting…".to_owned(),
        Sort::Cluster => format!("Data, {mark}by cluster"),
        Sort::Worst => format!("Data, {mark}worst first"),
    }
}

/// Returns where the first column goes.
fn draw_row_numbers(table: &Table, rows: &[usize], canvas: &mut Canvas<'_>) -> usize {
    let width = table.rows().to_string().len().max(ROW_HEADING.len());
    let faint = canvas.theme.faint();
    canvas.put(1, 0, &pad(ROW_HEADING, width, Align::Right), faint);
    for (y, row) in (1..).zip(rows) {
        canvas.put(1, y, &format!("{:>width$}", row + 1), faint);
    }
    width + 2
}

fn draw_columns(app: &App, table: &Table, rows: &[usize], mut x: usize, canvas: &mut Canvas<'_>) {
    // Attached columns come first: they are what tells the rows of a matrix apart.
    let own = table.numbers.ncols();
    let most_that_fit = canvas.width() / 2 + 1;
    let columns: Vec<usize> = (own..table.columns.len())
        .chain(0..own)
        .skip(app.cursors.first_column)
        .take(most_that_fit)
        .collect();
    let cells: Vec<Vec<String>> = rows
        .iter()
        .map(|&row| cells_of(table, row, &columns))
        .collect();
    let gap = if canvas.width() > CRAMPED { 2 } else { 1 };
    let widest_allowed = (canvas.width() * 2 / 3).max(WIDEST_HEADING);

    for (at, &column) in columns.iter().enumerate() {
        let name = &table.columns[column].name;
        let is_numeric = table.columns[column].tally.is_numeric();
        let widest_cell = cells.iter().map(|row| row[at].width()).max().unwrap_or(0);
        let needed = widest_cell.min(widest_allowed);
        let wanted = needed.max(clip(name, WIDEST_HEADING).width());
        let room = canvas.width().saturating_sub(x + 1);
        // A number cut short would read as another number.
        let can_be_cut = room >= NARROWEST_COLUMN && (!is_numeric || room >= needed);
        if at > 0 && room < wanted && !can_be_cut {
            canvas.put_right(0, "›", canvas.theme.accent());
            break;
        }
        let width = wanted.min(room);
        let align = if is_numeric {
            Align::Right
        } else {
            Align::Left
        };
        let is_feature = app
            .study()
            .is_some_and(|study| study.features.roles[column].role == Role::Feature);
        let style = if is_feature {
            BOLD
        } else {
            canvas.theme.faint()
        };
        canvas.put(x, 0, &pad(name, width, align), style);
        for (y, row) in (1..).zip(&cells) {
            canvas.put(x, y, &pad(&row[at], width, align), PLAIN);
        }
        x += width + gap;
    }
}

pub fn mark_row_cursor(app: &App, canvas: &mut Canvas<'_>) {
    let focused = matches!(app.arrangement.focus, Pane::Data | Pane::Scores);
    canvas.mark_cursor(app.cursors.rows.line(), focused);
}
