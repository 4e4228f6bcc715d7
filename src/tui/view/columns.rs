//! The Columns view: how the file was read, and what was made of each column.

use super::canvas::{BOLD, Canvas, PLAIN, RISING};
use crate::analysis::Study;
use crate::prepare::Role;
use crate::report::facts::{self, Grid};
use crate::tui::app::App;
use crate::tui::layout::{inside_border, split_columns};
use crate::tui::page::reading_lines;
use crate::tui::query::{BINS, Histogram};
use crate::words::{clip, thousands};

/// Where the grid starts, after the cursor and the tick box.
const GRID_LEFT: usize = 5;
/// The histogram's place among the grid's columns.
const HISTOGRAM_AT: usize = 4;
/// Names get what the other columns leave, within limits.
const OTHER_COLUMNS_WIDTH: usize = 62;
const NARROWEST_NAME: usize = 8;
const WIDEST_NAME: usize = 28;
/// A narrower list drops its last column, the reason, which the status line gives in any case.
const WIDTH_FOR_REASONS: usize = 90;
/// In eighths of a line: one short of full, so that the lines do not run together.
const TALLEST_BIN: u64 = 7;

pub fn draw(app: &App, focused: bool, canvas: &mut Canvas<'_>) {
    let Some(study) = app.study() else {
        return canvas
            .pane("Columns", "", focused)
            .placeholder("preparing…");
    };
    let lines = reading_lines(study, canvas.area);
    let (top, bottom) = split_columns(canvas.area, lines.len(), app.arrangement.zoomed);
    draw_reading(&lines, &mut canvas.part(top));
    draw_list(app, study, focused, &mut canvas.part(bottom));
}

fn draw_reading(lines: &[String], canvas: &mut Canvas<'_>) {
    let is_cut = lines.len() > inside_border(canvas.area).height.into();
    let remark = if is_cut { "v shows the rest" } else { "" };
    let mut pane = canvas.pane("How it was read", remark, false);
    for (y, line) in lines.iter().enumerate() {
        pane.put(1, y, line, PLAIN);
    }
}

fn draw_list(app: &App, study: &Study, focused: bool, canvas: &mut Canvas<'_>) {
    let theme = canvas.theme;
    let cursor = app.cursors.columns;
    let place = format!(
        "{} of {}",
        thousands(cursor.at + 1),
        thousands(study.table.columns.len())
    );
    let mut list = canvas.pane("Columns", &place, focused);
    let lines = grid(app, study, list.width()).lines();
    list.put(GRID_LEFT, 0, &lines[0], BOLD);
    for (y, at) in (1..).zip(cursor.visible()) {
        if study.features.roles[at].role == Role::Feature {
            list.put(1, y, "[x]", theme.accent());
            list.put(GRID_LEFT, y, &lines[y], PLAIN);
        } else {
            list.put(1, y, "[ ]", theme.faint());
            list.put(GRID_LEFT, y, &lines[y], theme.faint());
        }
    }
    list.mark_cursor(cursor.line(), focused);
}

fn grid(app: &App, study: &Study, width: usize) -> Grid {
    let mut headings = facts::COLUMN_HEADINGS.to_vec();
    headings.insert(HISTOGRAM_AT, "<");
    if width < WIDTH_FOR_REASONS {
        headings.pop();
    }
    let name_width = width
        .saturating_sub(OTHER_COLUMNS_WIDTH)
        .clamp(NARROWEST_NAME, WIDEST_NAME);
    let histograms = app.replies.histograms().unwrap_or_default();
    let mut rows = Vec::new();
    for at in app.cursors.columns.visible() {
        let mut cells = facts::column_cells(study, at).to_vec();
        cells[0] = clip(&cells[0], name_width);
        let histogram = match histograms.get(at) {
            Some(bins) if study.table.columns[at].tally.is_numeric() => sparkline(bins),
            _ => " ".repeat(BINS),
        };
        cells.insert(HISTOGRAM_AT, histogram);
        rows.push(cells);
    }
    Grid::new(headings, rows.into_iter())
}

fn sparkline(bins: &Histogram) -> String {
    let most = bins.iter().copied().max().unwrap_or(0).max(1);
    let height = |count: u32| (TALLEST_BIN * u64::from(count)).div_ceil(most.into());
    bins.iter()
        .map(|&count| RISING[height(count) as usize])
        .collect()
}
