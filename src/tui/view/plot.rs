//! The silhouette plot: each cluster's rows as bars, best first.

use ratatui::style::Style;
use unicode_width::UnicodeWidthStr;

use super::canvas::{BOLD, Canvas, PLAIN, RISING, eighths};
use crate::analysis::{Choice, Clustering, Outcome};
use crate::report::facts;
use crate::settings::Method;
use crate::tui::app::App;
use crate::tui::layout::{AXIS_WIDTH, View, inside_border};
use crate::tui::text::without_leading_zero;
use crate::words::clip;

/// The zero line and the clusters' labels.
const FIXED_LINES: usize = 2;
/// The axis reaches at least this high.
const LOWEST_TOP: f64 = 0.1;
/// A score that passes a tenth only by rounding does not raise the axis to the next.
const TOP_SLACK: f64 = 1e-4;
/// Places among the rows that share a column. The last is short of 1, which is the next column's first.
const MIDDLE_ROW: f64 = 0.5;
const LAST_ROW: f64 = 0.9999;
/// Leaves room in the title for the mean.
const WIDEST_NAME: usize = 20;
/// A space on either side.
const TITLE_MARGINS: usize = 2;
/// A name cut to fewer cells says nothing.
const NARROWEST_CUT_LABEL: usize = 4;

pub fn draw(app: &App, focused: bool, canvas: &mut Canvas<'_>) {
    let Some((outcome, clustering)) = app.outcome().zip(app.clustering()) else {
        let title = match app.selection.choice {
            Choice::Found(_, k) => format!("Silhouette plot, k = {k}"),
            Choice::Given(_) => "Silhouette plot".to_owned(),
        };
        return canvas.pane(&title, "", focused).placeholder("computing…");
    };
    let width = usize::from(inside_border(canvas.area).width);
    let bands = bands(clustering, width.saturating_sub(AXIS_WIDTH));
    let remark = remark(app, clustering, bands.len());
    let mut canvas = canvas.pane(&title(clustering, width), &remark, focused);
    if canvas.height() <= FIXED_LINES {
        return;
    }
    if !clustering.scores.is_defined() {
        return canvas.placeholder("too few rows or clusters to score");
    }
    let axis = ScoreAxis::new(outcome, canvas.height() - FIXED_LINES);
    axis.draw(clustering.scores.mean, &mut canvas);
    for band in &bands {
        band.draw(clustering, &axis, &mut canvas);
    }
    draw_labels(clustering, &bands, &mut canvas);
    if let Some(x) = cursor_column(app, clustering, &bands) {
        canvas.put(x, axis.above, "▲", BOLD);
    }
}

/// Where there is no room for all of it, the mean matters more than the pane's name.
fn title(clustering: &Clustering, width: usize) -> String {
    let facts = title_facts(clustering);
    let whole = format!("Silhouette plot, {facts}");
    if whole.width() + TITLE_MARGINS <= width {
        whole
    } else {
        facts
    }
}

fn title_facts(clustering: &Clustering) -> String {
    let mut title = format!("k = {}", clustering.k());
    if clustering.is_given() {
        title += &format!(" · {}", clip(&clustering.name, WIDEST_NAME));
    } else if let Some(method) = clustering.method()
        && method != Method::KMeans
    {
        title += &format!(" · {}", method.title());
    }
    format!("{title} · mean {}", clustering.scores.describe())
}

fn remark(app: &App, clustering: &Clustering, shown: usize) -> String {
    if shown < clustering.k() {
        format!("{shown} of the {} clusters fit here", clustering.k())
    } else if let Some(comparison) = &clustering.comparison {
        facts::agreement(comparison, app.computation.method())
    } else {
        app.replies.change().unwrap_or_default().to_owned()
    }
}

fn draw_labels(clustering: &Clustering, bands: &[Band], canvas: &mut Canvas<'_>) {
    let y = canvas.height() - 1;
    // Labels that touched would read as one number.
    let mut free_from = 0;
    for band in bands {
        if band.left >= free_from
            && let Some(label) = band.label(clustering)
        {
            let color = clustering.appearance.colors[band.cluster];
            free_from = 1 + canvas.put(band.left, y, &label, canvas.theme.cluster(color).bold());
        }
    }
}

/// The lines above and below zero. It covers every clustering, so it stays put from k to k.
struct ScoreAxis {
    top: f64,
    above: usize,
    below: usize,
}

impl ScoreAxis {
    fn new(outcome: &Outcome, lines: usize) -> Self {
        let mut low = 0.0;
        let mut high = LOWEST_TOP;
        for clustering in &outcome.clusterings {
            for cluster in 0..clustering.k() {
                low = clustering.curve(cluster).quantile(1.0).min(low);
                high = clustering.curve(cluster).quantile(0.0).max(high);
            }
        }
        let top = (high * 10.0 - TOP_SLACK).ceil() / 10.0;
        let to_scale = (lines as f64 * -low / (top - low)).ceil() as usize;
        // A lone deep row may run off the bottom rather than squeeze all the others.
        let at_most = lines / 3;
        let at_least = usize::from(low < 0.0 && lines > 1);
        let below = to_scale.min(at_most).max(at_least);
        Self {
            top,
            above: lines - below,
            below,
        }
    }

    fn draw(&self, mean: f64, canvas: &mut Canvas<'_>) {
        let faint = canvas.theme.faint();
        let width = canvas.width().saturating_sub(AXIS_WIDTH);
        canvas.put(0, 0, &format!("{:.1}", self.top), faint);
        canvas.put(0, self.above, &format!("  0 {}", "─".repeat(width)), faint);
        if self.below > 0 {
            let bottom = (self.top * self.below as f64 / self.above as f64).min(1.0);
            let label = without_leading_zero(&format!("{:.1}", -bottom));
            canvas.put(0, self.above + self.below, &label, faint);
        }
        let lines = (mean.abs() / self.top * self.above as f64).ceil() as usize;
        let y = if mean >= 0.0 {
            self.above.saturating_sub(lines)
        } else {
            self.above + lines.min(self.below)
        };
        canvas.put(0, y, &format!("avg {}", "┄".repeat(width)), PLAIN);
    }

    /// A bar that hangs from the zero line.
    fn hang(&self, x: usize, s: f64, style: Style, canvas: &mut Canvas<'_>) {
        let eighths = eighths(-s / self.top, self.above).max(1);
        for step in 0..eighths.div_ceil(8).min(self.below) {
            // Blocks that hang come in few sizes, so the others are standing ones in reverse.
            let (symbol, style) = match eighths - 8 * step {
                9.. if step + 1 == self.below => ("▼", style),
                8.. => ("█", style),
                1 => ("▔", style),
                part if part == 4 || canvas.theme.ascii => ("▀", style),
                part => (RISING[8 - part], style.reversed()),
            };
            canvas.put(x, self.above + 1 + step, symbol, style);
        }
    }
}

/// The columns that one cluster has.
struct Band {
    cluster: usize,
    left: usize,
    width: usize,
}

/// Every cluster gets a column however small it is, and the rest are shared by size.
fn bands(clustering: &Clustering, room: usize) -> Vec<Band> {
    let stride = clustering.k().div_ceil(room.max(1));
    let shown: Vec<usize> = clustering
        .appearance
        .order
        .iter()
        .copied()
        .step_by(stride)
        .collect();
    let sizes = clustering.partition().sizes();
    let rows: usize = shown.iter().map(|&cluster| sizes[cluster]).sum();
    let gap = usize::from(2 * shown.len() <= room + 1);
    let columns = room.saturating_sub(gap * (shown.len() - 1));
    let columns_per_row = columns / rows;
    let spare = columns.saturating_sub(shown.len());
    // Rounding the running total, and not each share, makes the widths add up.
    let spare_for = |first_rows: usize| (spare * first_rows + rows / 2) / rows;

    let mut bands = Vec::new();
    let mut left = AXIS_WIDTH;
    let mut rows_before = 0;
    for cluster in shown {
        let size = sizes[cluster];
        let width = if columns_per_row > 1 {
            // With so few rows each can be seen, so all are equally broad.
            columns_per_row * size
        } else {
            1 + spare_for(rows_before + size) - spare_for(rows_before)
        };
        bands.push(Band {
            cluster,
            left,
            width,
        });
        rows_before += size;
        left += width + gap;
    }
    bands
}

impl Band {
    fn draw(&self, clustering: &Clustering, axis: &ScoreAxis, canvas: &mut Canvas<'_>) {
        let curve = clustering.curve(self.cluster);
        let color = clustering.appearance.colors[self.cluster];
        let style = canvas.theme.cluster(color);
        for column in 0..self.width {
            let x = self.left + column;
            let middle = curve.quantile((column as f64 + MIDDLE_ROW) / self.width as f64);
            canvas.bar(x, axis.above - 1, axis.above, middle / axis.top, style);
            // The worst of the column's rows, so that a negative tail is never averaged away.
            let worst = curve.quantile((column as f64 + LAST_ROW) / self.width as f64);
            if worst < 0.0 {
                axis.hang(x, worst, style, canvas);
            }
        }
    }

    /// As much of its name and score as fits under it.
    fn label(&self, clustering: &Clustering) -> Option<String> {
        let score = &clustering.scores.clusters[self.cluster];
        let name = &clustering.cluster_names[self.cluster];
        let weak = if facts::looks_weak(clustering, self.cluster) {
            "!"
        } else {
            ""
        };
        let mean = format!("{}{:.2}{weak}", clustering.scores.mark(), score.mean);
        let mut labels = vec![
            format!("{name}: {mean}"),
            format!("{name}:{}", without_leading_zero(&mean)),
            format!("{name}{weak}"),
            name.clone(),
            clip(name, self.width),
        ];
        if self.width < NARROWEST_CUT_LABEL {
            labels.retain(|label| !label.ends_with('…'));
        }
        labels.into_iter().find(|label| label.width() <= self.width)
    }
}

fn cursor_column(app: &App, clustering: &Clustering, bands: &[Band]) -> Option<usize> {
    let band_of = |cluster| bands.iter().find(|band| band.cluster == cluster);
    if app.arrangement.view == View::Clusters {
        let band = band_of(app.cursor_cluster()?)?;
        return Some(band.left + band.width / 2);
    }
    let (point, cluster) = clustering
        .locate(&app.study()?.features, app.cursor_row())
        .ok()?;
    let band = band_of(cluster)?;
    let s = app.score_of(clustering, point)?.s() as f32;
    let curve = clustering.curve(cluster).points();
    let rank = curve
        .partition_point(|&other| other > s)
        .min(curve.len() - 1);
    // The middle of that rank's part of the band.
    Some(band.left + (2 * rank + 1) * band.width / (2 * curve.len()))
}
