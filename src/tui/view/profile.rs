//! The Profile view: every column against every cluster, and under it a category's cross-table.

use std::ops::Range;

use ratatui::style::Style;
use unicode_width::UnicodeWidthStr;

use super::canvas::{BOLD, CURSOR, Canvas, PLAIN, window};
use crate::analysis::Clustering;
use crate::analysis::profile::{CrossTable, ProfileLine};
use crate::report::facts::NOTABLE_SDS;
use crate::tui::app::App;
use crate::tui::labels::{Labels, OUTSIDER_MARK, shorten};
use crate::tui::layout::{inside_border, list_height};
use crate::tui::text::figure;
use crate::tui::theme::Theme;
use crate::words::{Align, clip, pad, thousands};

/// A cluster is marked doubly from this many SDs off the overall figure.
const STRONG_SDS: f32 = 0.8;
const MARK_WIDTH: usize = 2;
/// Figures run from `100%` to the longest that a measure or a count can be.
const NARROWEST_FIGURE: usize = 4;
const WIDEST_FIGURE: usize = 11;
/// Labels get a third of the pane, and more if they need it and the clusters leave it.
const NARROWEST_LABEL: usize = 8;
const USUAL_LABEL: usize = 36;
const WIDEST_LABEL: usize = 64;
/// Where there is room, a column grows to this for its cluster's name.
const WIDEST_HEADING: usize = 20;

/// Where the columns go. Both panes share them, so that a cluster's counts stand under its shares.
struct Columns {
    label: usize,
    overall: usize,
    /// With its marks, and without the space before it.
    cell: usize,
    clusters: Range<usize>,
}

impl Columns {
    /// The narrowest that cut no figure in view: a number cut short would read as another.
    fn fit(app: &App, clustering: &Clustering, lines: &[ProfileLine], width: usize) -> Self {
        let k = clustering.k();
        let label = (width / 3).clamp(NARROWEST_LABEL, USUAL_LABEL);
        let count_width = match app.replies.cross_table() {
            Some(_) => thousands(clustering.partition().covered()).len(),
            None => 0,
        };
        let least = NARROWEST_FIGURE.max(count_width);
        let overalls = lines.iter().map(|it| figure(it, it.overall).width());
        let overall = overalls.fold(least, usize::max);
        // The cursor's mark, a gap after the label, and the sign that there is more to the right.
        let room = width.saturating_sub(label + overall + 3);
        let names = clustering.cluster_names.iter();
        let heading = names.map(|name| clip(name, WIDEST_HEADING).width()).max();
        let wanted = heading.unwrap_or(0).min((room / k).saturating_sub(1));
        let mut figure_width = least;
        loop {
            let cell = wanted.max(figure_width + MARK_WIDTH);
            let count = (room / (cell + 1)).clamp(1, k);
            let first = window(app.cursors.clusters.at, k, count);
            let clusters = first..first + count;
            if figure_width >= WIDEST_FIGURE || widest_figure(lines, &clusters) <= figure_width {
                let spare = room.saturating_sub(count * (cell + 1));
                return Self {
                    label: widest_label(app, lines).clamp(label, label + spare),
                    overall,
                    cell,
                    clusters,
                };
            }
            figure_width += 1;
        }
    }

    fn left_of(&self, cluster: usize) -> usize {
        self.label + self.overall + 3 + (cluster - self.clusters.start) * (self.cell + 1)
    }

    fn put_start(&self, y: usize, label: &str, all: &str, style: Style, canvas: &mut Canvas<'_>) {
        canvas.put(1, y, &clip(label, self.label), style);
        let all = pad(all, self.overall, Align::Right);
        canvas.put(self.label + 2, y, &all, style);
    }

    fn cell_text(&self, figure: &str, mark: &str) -> String {
        let figure = pad(figure, self.cell - MARK_WIDTH, Align::Right);
        format!("{figure}{mark:MARK_WIDTH$}")
    }

    fn put_headings(&self, corner: &str, app: &App, of: &Clustering, canvas: &mut Canvas<'_>) {
        self.put_start(0, corner, "all", BOLD, canvas);
        for cluster in self.clusters.clone() {
            let name = clip(&of.cluster_names[cluster], self.cell);
            let heading = if name.width() + MARK_WIDTH <= self.cell {
                self.cell_text(&name, "")
            } else {
                name
            };
            let mut style = canvas.theme.cluster(of.appearance.colors[cluster]).bold();
            if app.cursor_cluster() == Some(cluster) {
                style = style.patch(CURSOR);
            }
            canvas.put(self.left_of(cluster), 0, &heading, style);
        }
        if self.clusters.start > 0 {
            let x = self.left_of(self.clusters.start) - 1;
            canvas.put(x, 0, "‹", canvas.theme.accent());
        }
        if self.clusters.end < of.k() {
            canvas.put_right(0, "›", canvas.theme.accent());
        }
    }
}

fn widest_label(app: &App, lines: &[ProfileLine]) -> usize {
    let Some(labels) = app.labels() else {
        return 0;
    };
    let widths = lines.iter().map(|it| labels.of(it, WIDEST_LABEL).width());
    widths.max().unwrap_or(0)
}

fn widest_figure(lines: &[ProfileLine], clusters: &Range<usize>) -> usize {
    let mut widest = 0;
    for line in lines {
        for &value in &line.values[clusters.clone()] {
            widest = widest.max(figure(line, value).width());
        }
    }
    widest
}

pub fn draw(app: &App, focused: bool, canvas: &mut Canvas<'_>) {
    let Some((clustering, labels)) = app.clustering().zip(app.labels()) else {
        return canvas
            .pane("Profile", "", focused)
            .placeholder("computing…");
    };
    let table = labels.profile;
    let title = format!("Profile, {}", clustering.title());
    if table.lines.is_empty() {
        return canvas
            .pane(&title, "", focused)
            .placeholder("No column describes these clusters.");
    }
    let cursor = app.cursors.profile;
    let lines = &table.lines[cursor.visible()];
    let width = inside_border(canvas.area).width.into();
    let columns = Columns::fit(app, clustering, lines, width);
    let (heat_area, cross_area) = app.split_profile();

    let remark = format!(
        "{} of {} · ↑↓ {NOTABLE_SDS} SD from all, doubled {STRONG_SDS} · {OUTSIDER_MARK} not clustered on",
        thousands(cursor.at + 1),
        thousands(table.lines.len())
    );
    let mut part = canvas.part(heat_area);
    let mut pane = part.pane(
        &title,
        &remark,
        focused && !app.arrangement.is_in_cross_table,
    );
    columns.put_headings("column", app, clustering, &mut pane);
    for (y, line) in (1..).zip(lines) {
        draw_line(&labels, line, &columns, y, &mut pane);
    }
    pane.mark_cursor(cursor.line(), false);

    if let Some((cross, line)) = app.replies.cross_table().zip(app.cursor_line()) {
        let name = clip(&labels.table.columns[line.column].name, WIDEST_HEADING);
        draw_cross_table(
            app,
            clustering,
            cross,
            &name,
            &columns,
            &mut canvas.part(cross_area),
        );
    }
}

/// It shows the levels around that of the cursor's line.
fn draw_cross_table(
    app: &App,
    clustering: &Clustering,
    cross: &CrossTable,
    name: &str,
    columns: &Columns,
    canvas: &mut Canvas<'_>,
) {
    let focused = app.arrangement.is_in_cross_table;
    let title = format!(
        "{name} against {} · adjusted Rand index {:.3}",
        clustering.title(),
        cross.adjusted_rand
    );
    let all = cross.levels.len();
    let room = list_height(canvas.area).min(all);
    let level = app.cursor_line().and_then(|line| line.level.as_ref());
    let at = cross.levels.iter().position(|other| Some(other) == level);
    let first = window(at.unwrap_or(0), all, room);
    let mut remark = String::new();
    if room < all {
        remark = format!(
            "levels {} to {} of {}",
            first + 1,
            first + room,
            thousands(all)
        );
        if !focused {
            remark += " · Tab to scroll";
        }
    }
    let mut pane = canvas.pane(&title, &remark, focused);
    columns.put_headings("rows", app, clustering, &mut pane);
    for (y, level) in (1..).zip(first..first + room) {
        draw_level(cross, level, columns, y, &mut pane);
    }
    if let Some(at) = at.filter(|_| room > 0) {
        pane.mark_cursor(at - first + 1, false);
    }
}

fn draw_line(
    labels: &Labels<'_>,
    line: &ProfileLine,
    columns: &Columns,
    y: usize,
    canvas: &mut Canvas<'_>,
) {
    let label = labels.of(line, columns.label);
    columns.put_start(y, &label, &figure(line, line.overall), PLAIN, canvas);
    for cluster in columns.clusters.clone() {
        let (mark, style) = heat(line.sds[cluster], canvas.theme);
        let text = columns.cell_text(&figure(line, line.values[cluster]), mark);
        canvas.put(columns.left_of(cluster), y, &text, style);
    }
}

/// The mark says all that the colour does.
fn heat(sds: f32, theme: Theme) -> (&'static str, Style) {
    match sds {
        STRONG_SDS.. => ("↑↑", theme.warning().reversed()),
        NOTABLE_SDS.. => ("↑", theme.warning()),
        _ if sds <= -STRONG_SDS => ("↓↓", theme.accent().reversed()),
        _ if sds <= -NOTABLE_SDS => ("↓", theme.accent()),
        _ => ("", PLAIN),
    }
}

fn draw_level(
    cross: &CrossTable,
    level: usize,
    columns: &Columns,
    y: usize,
    canvas: &mut Canvas<'_>,
) {
    let counts = &cross.counts[level];
    let all = thousands(counts.iter().sum());
    let peers = cross.levels.iter().map(String::as_str);
    let label = shorten(&cross.levels[level], peers, columns.label);
    columns.put_start(y, &label, &all, PLAIN, canvas);
    for cluster in columns.clusters.clone() {
        let count = match counts[cluster] {
            0 => "·".to_owned(),
            rows => thousands(rows),
        };
        let text = columns.cell_text(&count, "");
        canvas.put(columns.left_of(cluster), y, &text, PLAIN);
    }
}
