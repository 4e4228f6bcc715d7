//! The silhouette plot: each cluster's rows as bars, best first.

use ratatui::style::Style;
use unicode_width::UnicodeWidthStr;

use super::canvas::{BOLD, Canvas, PLAIN, RISING};
use crate::analysis::{Choice, Clustering, Outcome};
use crate::report::facts;
use crate::tui::app::App;
use crate::tui::layout::{AXIS_WIDTH, View};
use crate::words::clip;

pub fn draw(app: &App, focused: bool, canvas: &mut Canvas<'_>) {
    let Some((outcome, clustering)) = app.outcome().zip(app.clustering()) else {
        let k = if let Choice::Found(_, k) = app.selection.choice {
            format!(", k = {k}")
        } else {
            String::new()
        };
        return canvas
            .pane(&format!("Silhouette plot{k}"), "", focused)
            .placeholder("computing…");
    };
    let bands = bands(clustering, canvas.width().saturating_sub(2 + AXIS_WIDTH));
    let source = if clustering.is_given() {
        format!(" · {}", clip(&clustering.name, 20))
    } else {
        String::new()
    };
    let title = format!(
        "Silhouette plot, k = {}{source} · mean {}",
        clustering.k(),
        clustering.scores.describe()
    );
    let remark = match &clustering.comparison {
        _ if bands.len() < clustering.k() => format!(
            "{} of the {} clusters fit here",
            bands.len(),
            clustering.k()
        ),
        Some(comparison) => facts::agreement(comparison),
        None => app.replies.change().unwrap_or_default().to_owned(),
    };
    let mut canvas = canvas.pane(&title, &remark, focused);
    if canvas.height() < 3 {
        return;
    }
    let axis = ScoreAxis::new(outcome, canvas.height() - 2);
    axis.draw(clustering.scores.mean, &mut canvas);
    let mut free_from = 0;
    for band in &bands {
        band.draw(clustering, &axis, &mut canvas);
        // Labels that touched would read as one number.
        if let Some(label) = band.label(clustering).filter(|_| band.left >= free_from) {
            let style = canvas
                .theme
                .cluster(clustering.appearance.colors[band.cluster])
                .bold();
            free_from = 1 + canvas.put(band.left, canvas.height() - 1, &label, style);
        }
    }
    if let Some(x) = cursor_column(app, clustering, &bands) {
        canvas.put(x, axis.above, "▲", BOLD);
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
        let ranges = outcome
            .clusterings
            .iter()
            .map(|clustering| clustering.scores.range());
        let (low, high) = ranges.fold((0.0, 0.1), |(low, high), range| {
            (range.0.min(low), range.1.max(high))
        });
        let top = (high * 10.0 - 1e-4).ceil() / 10.0;
        // A lone deep row may run off the bottom rather than squeeze all the others.
        let below = ((lines as f64 * -low / (top - low)).ceil() as usize)
            .min(lines / 3)
            .max(usize::from(low < 0.0 && lines > 1));
        Self {
            top,
            above: lines - below,
            below,
        }
    }

    fn draw(&self, mean: f64, canvas: &mut Canvas<'_>) {
        let (faint, width) = (
            canvas.theme.faint(),
            canvas.width().saturating_sub(AXIS_WIDTH),
        );
        canvas.put(0, 0, &format!("{:.1}", self.top), faint);
        canvas.put(0, self.above, &format!("  0 {}", "─".repeat(width)), faint);
        if self.below > 0 {
            let bottom = (self.top * self.below as f64 / self.above as f64).min(1.0);
            canvas.put(
                0,
                self.above + self.below,
                &format!("{:.1}", -bottom).replacen("0.", ".", 1),
                faint,
            );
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
        let eighths = ((-s / self.top * 8.0 * self.above as f64).round() as usize).max(1);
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
    let shown: Vec<usize> = clustering
        .appearance
        .order
        .iter()
        .copied()
        .step_by(clustering.k().div_ceil(room.max(1)))
        .collect();
    let sizes = clustering.partition().sizes();
    let gap = usize::from(2 * shown.len() <= room + 1);
    let rows: usize = shown.iter().map(|&cluster| sizes[cluster]).sum();
    let columns = room.saturating_sub(gap * (shown.len() - 1));
    let (mut left, mut rows_before) = (AXIS_WIDTH, 0);
    let band = |cluster: usize| {
        let edge = |rows_before: usize| {
            (columns.saturating_sub(shown.len()) * rows_before + rows / 2) / rows
        };
        let width = match columns / rows {
            each @ 2.. => each * sizes[cluster],
            _ => 1 + edge(rows_before + sizes[cluster]) - edge(rows_before),
        };
        rows_before += sizes[cluster];
        left += width + gap;
        Band {
            cluster,
            left: left - width - gap,
            width,
        }
    };
    shown.iter().copied().map(band).collect()
}

impl Band {
    fn draw(&self, clustering: &Clustering, axis: &ScoreAxis, canvas: &mut Canvas<'_>) {
        let score = &clustering.scores.clusters[self.cluster];
        let style = canvas
            .theme
            .cluster(clustering.appearance.colors[self.cluster]);
        for column in 0..self.width {
            let quantile =
                |within: f64| score.quantile((column as f64 + within) / self.width as f64);
            canvas.bar(
                self.left + column,
                axis.above - 1,
                axis.above,
                quantile(0.5) / axis.top,
                style,
            );
            // The worst of the column's rows, so that a negative tail is never averaged away.
            if quantile(0.9999) < 0.0 {
                axis.hang(self.left + column, quantile(0.9999), style, canvas);
            }
        }
    }

    /// As much of its name and score as fits under it.
    fn label(&self, clustering: &Clustering) -> Option<String> {
        let score = &clustering.scores.clusters[self.cluster];
        let (name, weak) = (
            &clustering.cluster_names[self.cluster],
            if score.weak { "!" } else { "" },
        );
        let mean = format!("{}{:.2}{weak}", clustering.scores.mark(), score.mean);
        let labels = [
            format!("{name}: {mean}"),
            format!("{name}:{}", mean.replacen("0.", ".", 1)),
            format!("{name}{weak}"),
            name.clone(),
            clip(name, self.width),
        ];
        labels
            .into_iter()
            .find(|label| label.width() <= self.width && (self.width > 3 || !label.ends_with('…')))
    }
}

fn cursor_column(app: &App, clustering: &Clustering, bands: &[Band]) -> Option<usize> {
    let band_of = |cluster| bands.iter().find(|band| band.cluster == cluster);
    if app.arrangement.view == View::Clusters {
        return band_of(app.cursor_cluster()?).map(|band| band.left + band.width / 2);
    }
    let (point, cluster) = clustering
        .locate(&app.study()?.features, app.cursor_row())
        .ok()?;
    let (s, curve) = (
        app.score_of(clustering, point)?.s() as f32,
        &clustering.scores.clusters[cluster].curve,
    );
    let rank = curve
        .partition_point(|&other| other > s)
        .min(curve.len() - 1);
    band_of(cluster).map(|band| band.left + (2 * rank + 1) * band.width / (2 * curve.len()))
}
