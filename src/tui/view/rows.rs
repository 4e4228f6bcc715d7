//! The data table and the a/b/s table, which share one cursor and one order.

use unicode_width::UnicodeWidthStr;

use super::canvas::{BOLD, Canvas, PLAIN};
use crate::prepare::Role;
use crate::report::facts;
use crate::table::Table;
use crate::tui::app::App;
use crate::tui::layout::Pane;
use crate::tui::query::Sort;
use crate::words::{Align, clip, measure, pad, thousands};

const WIDEST_NUMBER: usize = 11;
const WIDEST_HEADING: usize = 18;

pub fn draw_data(app: &App, focused: bool, canvas: &mut Canvas<'_>) {
    let Some(table) = &app.table else {
        return canvas.pane("Data", "", focused).placeholder("reading…");
    };
    let mark = app
        .clustering()
        .map_or("", |clustering| clustering.scores.mark());
    let title = match app.sorting.sort {
        Sort::Input => "Data".to_owned(),
        _ if app.replies.is_sorting() || app.clustering().is_none() => "Data, sorting…".to_owned(),
        Sort::Cluster => format!("Data, {mark}by cluster"),
        Sort::Worst => format!("Data, {mark}worst first"),
    };
    let place = format!(
        "{} of {}",
        thousands(app.cursors.rows.at + 1),
        thousands(table.rows())
    );
    let mut canvas = canvas.pane(&title, &place, focused);
    let (theme, rows): (_, Vec<usize>) = (
        canvas.theme,
        app.cursors
            .rows
            .visible()
            .map(|place| app.sorting.row_at(place))
            .collect(),
    );

    let number_width = table.rows().to_string().len().max(3);
    canvas.put(1, 0, &pad("row", number_width, Align::Right), theme.faint());
    for (y, row) in rows.iter().enumerate() {
        canvas.put(
            1,
            y + 1,
            &pad(&(row + 1).to_string(), number_width, Align::Right),
            theme.faint(),
        );
    }
    // Attached columns come first: they are what tells the rows of a matrix apart.
    let own = table.numbers.ncols();
    let columns: Vec<usize> = (own..table.columns.len())
        .chain(0..own)
        .skip(app.cursors.first_column)
        .take(canvas.width() / 2 + 1)
        .collect();
    let cells: Vec<Vec<String>> = rows
        .iter()
        .map(|&row| cells_of(table, row, &columns))
        .collect();
    let mut x = number_width + 2;
    for (at, &column) in columns.iter().enumerate() {
        let (name, is_numeric) = (
            &table.columns[column].name,
            table.columns[column].tally.is_numeric(),
        );
        let widest = cells
            .iter()
            .map(|row| row[at].width())
            .max()
            .unwrap_or(0)
            .min((canvas.width() * 2 / 3).max(WIDEST_HEADING));
        let wanted = widest.max(clip(name, WIDEST_HEADING).width());
        let room = canvas.width().saturating_sub(x + 1);
        // A number cut short would read as another number.
        if at > 0 && room < wanted && (room < 6 || (is_numeric && room < widest)) {
            canvas.put_right(0, "›", theme.accent());
            break;
        }
        let (width, align) = (
            wanted.min(room),
            if is_numeric {
                Align::Right
            } else {
                Align::Left
            },
        );
        let is_feature = app
            .study()
            .is_some_and(|study| study.features.roles[column].role == Role::Feature);
        canvas.put(
            x,
            0,
            &pad(name, width, align),
            if is_feature { BOLD } else { theme.faint() },
        );
        cells
            .iter()
            .enumerate()
            .for_each(|(y, row)| _ = canvas.put(x, y + 1, &pad(&row[at], width, align), PLAIN));
        x += width + if canvas.width() > 60 { 2 } else { 1 };
    }
    canvas.put(
        0,
        0,
        if app.cursors.first_column > 0 {
            "‹"
        } else {
            ""
        },
        theme.accent(),
    );
    mark_cursor(app, &mut canvas);
}

/// The cells as typed, but for long numbers, which are rounded.
pub fn cells_of(table: &Table, row: usize, columns: &[usize]) -> Vec<String> {
    let mut cells = Vec::new();
    for run in columns.chunk_by(|a, b| a + 1 == *b) {
        table.for_each_cell(row, run[0]..run[0] + run.len(), |cell| {
            let column = columns[cells.len()];
            let value = table
                .numbers
                .get([row, column])
                .filter(|value| value.is_finite() && !table.columns[column].tally.whole);
            cells.push(
                value
                    .filter(|_| cell.trim().len() >= WIDEST_NUMBER)
                    .map_or_else(|| clip(cell.trim(), 200), |&value| measure(value)),
            );
        });
    }
    cells
}

fn mark_cursor(app: &App, canvas: &mut Canvas<'_>) {
    canvas.mark_cursor(
        app.cursors.rows.line(),
        matches!(app.arrangement.focus, Pane::Data | Pane::Scores),
    );
}

pub fn draw_scores(app: &App, focused: bool, canvas: &mut Canvas<'_>) {
    const WIDTHS: [usize; 5] = [8, 8, 8, 7, 9];
    let Some((study, clustering)) = app.shown() else {
        return canvas.pane("Scores", "", focused).placeholder("computing…");
    };
    let mut canvas = canvas.pane(&format!("Scores, {}", clustering.title()), "", focused);
    let theme = canvas.theme;
    let color = |cluster: usize| theme.cluster(clustering.appearance.colors[cluster]);
    let put_cells = |canvas: &mut Canvas<'_>, y: usize, cells: &[&str], styles: [_; 5]| {
        let put = |x, ((cell, width), style): ((&&str, usize), _)| {
            canvas.put(
                x,
                y,
                &pad(&clip(cell, width.max(9) - 1), width, Align::Right),
                style,
            )
        };
        cells.iter().zip(WIDTHS).zip(styles).fold(1, put)
    };
    put_cells(&mut canvas, 0, &facts::SCORE_HEADINGS, [BOLD; 5]);
    for (y, place) in (1..).zip(app.cursors.rows.visible()) {
        match clustering
            .locate(&study.features, app.sorting.row_at(place))
            .map(|(point, cluster)| (cluster, app.score_of(clustering, point)))
        {
            Err(left_out) => {
                _ = canvas.put(
                    2,
                    y,
                    &format!("left out: {}", left_out.reason()),
                    theme.faint(),
                )
            }
            Ok((cluster, None)) => {
                _ = put_cells(
                    &mut canvas,
                    y,
                    &[&clustering.cluster_names[cluster], "…", "…", "…"],
                    [color(cluster), PLAIN, PLAIN, PLAIN, PLAIN],
                )
            }
            Ok((cluster, Some(score))) => {
                let cells = facts::score_cells(clustering, cluster, score);
                let s_style = if score.s() < 0.0 {
                    theme.warning().bold()
                } else {
                    PLAIN
                };
                let end = put_cells(
                    &mut canvas,
                    y,
                    &cells.each_ref().map(String::as_str),
                    [
                        color(cluster).bold(),
                        PLAIN,
                        PLAIN,
                        s_style,
                        color(score.neighbor()),
                    ],
                );
                let room = canvas.width().saturating_sub(end + 3);
                let length = (score.s().abs() * room as f64).round() as usize;
                canvas.put(
                    end + 2,
                    y,
                    &if score.s() < 0.0 {
                        "×".repeat(length.max(1).min(room))
                    } else {
                        "▄".repeat(length)
                    },
                    color(cluster),
                );
            }
        }
    }
    mark_cursor(app, &mut canvas);
}
