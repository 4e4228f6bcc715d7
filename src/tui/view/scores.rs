//! Each row's cluster, a(i), b(i), s(i) and neighbor, line for line with the data.

use ratatui::style::Style;

use super::canvas::{BOLD, Canvas, PLAIN};
use super::data::mark_row_cursor;
use crate::analysis::Clustering;
use crate::report::facts;
use crate::score::{RowEstimates, RowScore};
use crate::tui::app::App;
use crate::tui::text::without_leading_zero;
use crate::words::{Align, clip, pad};

const WIDTHS: [usize; 5] = [8, 8, 8, 7, 9];
const A_COLUMN: usize = 1;
const S_COLUMN: usize = 3;
/// A longer name would touch the cell before it.
const WIDEST_CELL: usize = 8;

pub fn draw(app: &App, focused: bool, canvas: &mut Canvas<'_>) {
    let Some((study, clustering)) = app.shown() else {
        return canvas.pane("Scores", "", focused).placeholder("computing…");
    };
    let remark = match clustering.row_estimates() {
        Some(_) => format!("≈ estimates, s(i) within {}", RowEstimates::WIDEST_MARGIN),
        None => String::new(),
    };
    let mut canvas = canvas.pane(&format!("Scores, {}", clustering.title()), &remark, focused);
    let mut headings = facts::SCORE_HEADINGS.map(str::to_owned);
    if clustering.row_estimates().is_some() {
        for heading in &mut headings[A_COLUMN..=S_COLUMN] {
            heading.insert(0, '≈');
        }
    }
    put_cells(0, &headings, &[BOLD; WIDTHS.len()], &mut canvas);
    for (y, place) in (1..).zip(app.cursors.rows.visible()) {
        match clustering.locate(&study.features, app.sorting.row_at(place)) {
            Ok((point, cluster)) => {
                let score = app.score_of(clustering, point);
                draw_row(y, clustering, cluster, score, &mut canvas);
            }
            Err(left_out) => {
                let text = format!("left out: {}", left_out.reason());
                canvas.put(2, y, &text, canvas.theme.faint());
            }
        }
    }
    mark_row_cursor(app, &mut canvas);
}

fn draw_row(
    y: usize,
    clustering: &Clustering,
    cluster: usize,
    score: Option<RowScore>,
    canvas: &mut Canvas<'_>,
) {
    let theme = canvas.theme;
    let colors = &clustering.appearance.colors;
    let own = theme.cluster(colors[cluster]);
    let Some(score) = score else {
        let cells = [clustering.cluster_names[cluster].as_str(), "…", "…", "…"];
        put_cells(y, &cells, &[own, PLAIN, PLAIN, PLAIN], canvas);
        return;
    };
    let s_style = if score.s() < 0.0 {
        theme.warning().bold()
    } else {
        PLAIN
    };
    let neighbor = theme.cluster(colors[score.neighbor()]);
    let mut cells = facts::score_cells(clustering, cluster, score);
    if clustering.row_estimates().is_some() {
        cells[S_COLUMN] = format!("≈{}", without_leading_zero(&cells[S_COLUMN]));
    }
    let end = put_cells(
        y,
        &cells,
        &[own.bold(), PLAIN, PLAIN, s_style, neighbor],
        canvas,
    );
    let left = end + 2;
    let room = canvas.width().saturating_sub(left + 1);
    canvas.put(left, y, &score_bar(score.s(), room), own);
}

/// A negative score always shows, however small.
fn score_bar(s: f64, room: usize) -> String {
    let length = (s.abs() * room as f64).round() as usize;
    if s < 0.0 {
        "×".repeat(length.max(1).min(room))
    } else {
        "▄".repeat(length)
    }
}

/// Returns the column after the last cell.
fn put_cells(
    y: usize,
    cells: &[impl AsRef<str>],
    styles: &[Style],
    canvas: &mut Canvas<'_>,
) -> usize {
    let mut x = 1;
    for (at, cell) in cells.iter().enumerate() {
        let text = pad(&clip(cell.as_ref(), WIDEST_CELL), WIDTHS[at], Align::Right);
        x = canvas.put(x, y, &text, styles[at]);
    }
    x
}
