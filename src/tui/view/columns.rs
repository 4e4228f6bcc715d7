//! The Columns view: how the file was read, and what was made of each column.

use super::canvas::{BOLD, Canvas, PLAIN, RISING};
use crate::prepare::Role;
use crate::report::facts::{self, Grid};
use crate::tui::app::App;
use crate::tui::layout::split_columns;
use crate::tui::page::reading_lines;
use crate::tui::query::BINS;
use crate::words::{clip, thousands};

pub fn draw(app: &App, focused: bool, canvas: &mut Canvas<'_>) {
    let Some(study) = app.study() else {
        return canvas
            .pane("Columns", "", focused)
            .placeholder("preparing…");
    };
    let lines = reading_lines(study, canvas.area);
    let (top, bottom) = split_columns(canvas.area, lines.len(), app.arrangement.zoomed);
    let mut top = canvas.part(top);
    let remark = if lines.len() + 2 > top.height() {
        "v shows the rest"
    } else {
        ""
    };
    let mut top = top.pane("How it was read", remark, false);
    lines
        .iter()
        .enumerate()
        .for_each(|(y, line)| _ = top.put(1, y, line, PLAIN));

    let mut bottom = canvas.part(bottom);
    let place = format!(
        "{} of {}",
        thousands(app.cursors.columns.at + 1),
        thousands(study.table.columns.len())
    );
    let mut list = bottom.pane("Columns", &place, focused);
    let histograms = app.replies.histograms();
    let row = |at: usize| {
        let mut cells = facts::column_cells(study, at).to_vec();
        cells[0] = clip(&cells[0], (list.width().saturating_sub(62)).clamp(8, 28));
        let bins = histograms
            .and_then(|histograms| histograms.get(at))
            .filter(|_| study.table.columns[at].tally.is_numeric());
        cells.insert(4, bins.map_or(" ".repeat(BINS), sparkline));
        cells
    };
    let mut headings = facts::COLUMN_HEADINGS.to_vec();
    headings.insert(4, "<");
    // The status line gives the cursor's reason in any case.
    headings.truncate(if list.width() < 90 { 7 } else { 8 });
    let lines = Grid::new(headings, app.cursors.columns.visible().map(row)).lines();
    list.put(5, 0, &lines[0], BOLD);
    for ((y, at), line) in (1..).zip(app.cursors.columns.visible()).zip(&lines[1..]) {
        let is_feature = study.features.roles[at].role == Role::Feature;
        list.put(
            1,
            y,
            if is_feature { "[x]" } else { "[ ]" },
            if is_feature {
                list.theme.accent()
            } else {
                list.theme.faint()
            },
        );
        list.put(
            5,
            y,
            line,
            if is_feature {
                PLAIN
            } else {
                list.theme.faint()
            },
        );
    }
    list.mark_cursor(app.cursors.columns.line(), focused);
}

fn sparkline(bins: &[u32; BINS]) -> String {
    let most = bins.iter().copied().max().unwrap_or(0).max(1);
    // Seven eighths at most, so that the lines do not run together.
    bins.iter()
        .map(|&count| RISING[(7 * u64::from(count)).div_ceil(most.into()) as usize])
        .collect()
}
