//! The silhouette plot of one clustering.
//!
//! Each cluster is one outline through its quantiles, so the size does not grow with the rows.

use ::svg::Node;
use ::svg::node::element::{Group, Polygon};

use super::draw::{
    Anchor, BOTTOM, FAINT, HALF_TEXT_HEIGHT, INK, LABEL_GAP, SMALL_FONT, TICK_LENGTH, TOP,
    axis_title, cluster_color, heading, horizontal, label, points, tick_label, vertical,
};
use crate::analysis::Clustering;
use crate::words::{clip, thousands};

/// The clusters' names, the plot and the clusters' summaries, from left to right.
pub const WIDTH: f64 = NAMES_WIDTH + PLOT_WIDTH + SUMMARIES_WIDTH;
const NAMES_WIDTH: f64 = 140.0;
const PLOT_WIDTH: f64 = 360.0;
const SUMMARIES_WIDTH: f64 = 126.0;
/// As many characters as fit in `NAMES_WIDTH`.
const LONGEST_NAME: usize = 19;
/// Closer labels would overlap.
const LABEL_SPACING: f64 = 12.0;
/// A tick every 0.2.
const TICKS_PER_UNIT: i32 = 5;

/// Past this, clusters are thinner than a line, and the plot shows evenly spaced ones.
const MOST_CLUSTERS: usize = 500;
const WIDEST_GAP: f64 = 8.0;
/// Every cluster gets a sliver besides its rows' share, so that a tiny one stays visible.
const THICKEST_SLIVER: f64 = 2.0;
/// The most height that all gaps may take from the rows, and likewise all slivers.
const SPARE_HEIGHT: f64 = 60.0;
/// Finer steps would not show, even on a dense screen.
const BARS_PER_PIXEL: f64 = 2.0;

pub fn draw(clustering: &Clustering, panel_left: f64) -> Group {
    let axis = WidthScale::new(clustering, panel_left);
    let bands = bands(clustering);
    let mut title = format!("Silhouette plot, {}", clustering.title());
    if bands.len() < clustering.k() {
        title += &format!(", {} of its clusters", bands.len());
    }

    let mut plot = Group::new().add(heading(panel_left, &title));
    add_grid(&mut plot, &axis);
    let mut last_baseline = f64::NEG_INFINITY;
    for band in &bands {
        plot.append(outline(clustering, band, &axis));
        if band.baseline() - last_baseline >= LABEL_SPACING {
            add_labels(&mut plot, clustering, band, &axis);
            last_baseline = band.baseline();
        }
    }
    plot.append(vertical(axis.x(0.0), TOP, BOTTOM, INK));
    plot.append(horizontal(BOTTOM, axis.left, axis.right, INK));
    add_mean(&mut plot, clustering, &axis);
    plot.add(axis_title(axis.left, axis.right, "Silhouette width s(i)"))
}

/// Runs from the tick below the lowest score, or from 0, up to 1.
struct WidthScale {
    left: f64,
    right: f64,
    first_tick: i32,
}

impl WidthScale {
    fn new(clustering: &Clustering, panel_left: f64) -> Self {
        let lowest = clustering.scores.lowest();
        let left = panel_left + NAMES_WIDTH;
        Self {
            left,
            right: left + PLOT_WIDTH,
            first_tick: (lowest.min(0.0) * f64::from(TICKS_PER_UNIT)).floor() as i32,
        }
    }

    fn x(&self, score: f64) -> f64 {
        let low = score_at(self.first_tick);
        self.left + PLOT_WIDTH * (score - low) / (1.0 - low)
    }
}

fn score_at(tick: i32) -> f64 {
    f64::from(tick) / f64::from(TICKS_PER_UNIT)
}

/// The strip of the plot that one cluster has.
struct Band {
    cluster: usize,
    top: f64,
    height: f64,
}

impl Band {
    fn baseline(&self) -> f64 {
        self.top + self.height / 2.0 + HALF_TEXT_HEIGHT
    }
}

fn bands(clustering: &Clustering) -> Vec<Band> {
    let sizes = clustering.partition().sizes();
    let stride = clustering.k().div_ceil(MOST_CLUSTERS);
    let shown = clustering.appearance.order.iter().step_by(stride);
    let count = shown.len() as f64;
    let rows: usize = shown.clone().map(|&cluster| sizes[cluster]).sum();
    let gap = (SPARE_HEIGHT / count).min(WIDEST_GAP);
    let sliver = (SPARE_HEIGHT / count).min(THICKEST_SLIVER);
    let row_height = (BOTTOM - TOP - count * (gap + sliver)) / rows as f64;

    let mut bands = Vec::new();
    let mut top = TOP;
    for &cluster in shown {
        let height = sliver + row_height * sizes[cluster] as f64;
        bands.push(Band {
            cluster,
            top,
            height,
        });
        top += height + gap;
    }
    bands
}

fn add_grid(plot: &mut Group, axis: &WidthScale) {
    for tick in axis.first_tick..=TICKS_PER_UNIT {
        let score = score_at(tick);
        plot.append(vertical(axis.x(score), TOP, BOTTOM + TICK_LENGTH, FAINT));
        plot.append(tick_label(axis.x(score), &format!("{score:.1}")));
    }
}

fn outline(clustering: &Clustering, band: &Band, axis: &WidthScale) -> Polygon {
    let scores = &clustering.scores.clusters[band.cluster];
    let most_bars = (BARS_PER_PIXEL * band.height).ceil() as usize;
    let bars = scores.curve.points().len().min(most_bars);
    let top_of = |bar: usize| band.top + band.height * bar as f64 / bars as f64;

    let mut corners = vec![(axis.x(0.0), band.top)];
    for bar in 0..bars {
        let share = bar as f64 / (bars - 1).max(1) as f64;
        let x = axis.x(scores.curve.quantile(share));
        corners.push((x, top_of(bar)));
        corners.push((x, top_of(bar + 1)));
    }
    corners.push((axis.x(0.0), band.top + band.height));
    Polygon::new()
        .set("points", points(corners))
        .set("fill", cluster_color(clustering, band.cluster))
}

fn add_labels(plot: &mut Group, clustering: &Clustering, band: &Band, axis: &WidthScale) {
    let name = clip(&clustering.cluster_names[band.cluster], LONGEST_NAME);
    let mean = clustering.scores.clusters[band.cluster].mean;
    let size = thousands(clustering.partition().sizes()[band.cluster]);
    let summary = if clustering.scores.is_defined() {
        format!("{}{mean:.2} (n = {size})", clustering.scores.mark())
    } else {
        format!("n = {size}")
    };
    let y = band.baseline();
    plot.append(label(axis.left - LABEL_GAP, y, Anchor::End, &name));
    plot.append(
        label(axis.right + LABEL_GAP, y, Anchor::Start, &summary).set("font-size", SMALL_FONT),
    );
}

fn add_mean(plot: &mut Group, clustering: &Clustering, axis: &WidthScale) {
    if !clustering.scores.is_defined() {
        return;
    }
    let x = axis.x(clustering.scores.mean);
    let text = format!("mean {}", clustering.scores.describe());
    plot.append(vertical(x, TOP - 2.0, BOTTOM, INK).set("stroke-dasharray", "5 4"));
    plot.append(label(x, TOP - 6.0, Anchor::Middle, &text));
}
