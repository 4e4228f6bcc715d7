//! The chart of mean silhouette by k. Each method's clusterings are joined by a line, over a dashed one for its baseline.
//! Given labels and the natural groups are hollow and named.

use ::svg::Node;
use ::svg::node::element::{Circle, Group, Polyline};

use super::draw::{
    Anchor, BOTTOM, COLORS, FAINT, HALF_TEXT_HEIGHT, INK, LABEL_GAP, SMALL_FONT, TICK_LENGTH, TOP,
    axis_title, heading, horizontal, label, points, round, tick_label, vertical, with_halo,
};
use crate::analysis::{Clustering, Outcome};
use crate::settings::Method;
use crate::words::clip;

/// The scores' labels, the plot and a margin, from left to right.
pub const WIDTH: f64 = LABELS_WIDTH + PLOT_WIDTH + RIGHT_MARGIN;
const LABELS_WIDTH: f64 = 54.0;
const PLOT_WIDTH: f64 = 256.0;
const RIGHT_MARGIN: f64 = 24.0;
/// The share of the width left free at each end, which keeps the dots off the axis.
const END_SHARE: f64 = 0.05;
/// A grid line every 0.1.
const TICKS_PER_UNIT: f64 = 10.0;
/// Room for a k of three digits.
const TICK_SPACING: f64 = 22.0;
/// A longer name would run into its neighbours.
const LONGEST_NAME: usize = 12;
/// From a dot up to its name.
const NAME_RISE: f64 = 9.0;
/// From a dot down to the word that marks it.
const MARK_DROP: f64 = 18.0;
const KEY_LINE_HEIGHT: f64 = 14.0;

const BASELINE_COLOR: &str = "#777777";
const RADIUS: u32 = 3;
const CHOSEN_COLOR: &str = "#d55e00";
const CHOSEN_RADIUS: u32 = 5;

pub fn draw(outcome: &Outcome, chosen: &Clustering, panel_left: f64) -> Group {
    let clusterings = &outcome.clusterings;
    let axes = Axes::new(clusterings, panel_left);
    let others = clusterings.iter().filter(|other| *other != chosen);

    let mut chart = Group::new().add(heading(panel_left, "Mean silhouette by k"));
    add_grid(&mut chart, &axes);
    if !chosen.scores.is_defined() {
        return chart;
    }
    add_curves(&mut chart, clusterings, &axes);
    // The chosen one has first claim to a tick, and is drawn last so that nothing covers it.
    let ks = std::iter::once(chosen)
        .chain(others.clone())
        .map(|clustering| clustering.k());
    add_ticks(&mut chart, ks, &axes);
    for other in others {
        add_dot(&mut chart, other, color_of(other), RADIUS, &axes);
    }
    add_dot(&mut chart, chosen, CHOSEN_COLOR, CHOSEN_RADIUS, &axes);
    add_marks(&mut chart, outcome, &axes);
    chart
        .add(vertical(axes.left, TOP, BOTTOM, INK))
        .add(horizontal(BOTTOM, axes.left, axes.right, INK))
        .add(axis_title(axes.left, axes.right, "Number of clusters k"))
}

/// Every k across, and upwards whole ticks that take in 0 and every mean and baseline.
struct Axes {
    left: f64,
    right: f64,
    first_k: usize,
    last_k: usize,
    low_tick: i32,
    high_tick: i32,
}

impl Axes {
    fn new(clusterings: &[Clustering], panel_left: f64) -> Self {
        let ks = clusterings.iter().map(|clustering| clustering.k());
        let means = clusterings.iter().map(|clustering| clustering.scores.mean);
        let means = means.chain(clusterings.iter().filter_map(Clustering::baseline));
        let lowest = means.clone().fold(0.0, f64::min);
        let highest = means.fold(0.0, f64::max);
        let tick_above = (highest * TICKS_PER_UNIT).floor() + 1.0;
        let left = panel_left + LABELS_WIDTH;
        Self {
            left,
            right: left + PLOT_WIDTH,
            first_k: ks.clone().min().unwrap_or(0),
            last_k: ks.max().unwrap_or(0),
            low_tick: (lowest * TICKS_PER_UNIT).floor() as i32,
            // No score is above 1.
            high_tick: tick_above.min(TICKS_PER_UNIT) as i32,
        }
    }

    fn x(&self, k: usize) -> f64 {
        if self.first_k == self.last_k {
            return self.left.midpoint(self.right);
        }
        let steps = (k - self.first_k) as f64;
        let all_steps = (self.last_k - self.first_k) as f64;
        let share = END_SHARE + (1.0 - 2.0 * END_SHARE) * steps / all_steps;
        self.left + PLOT_WIDTH * share
    }

    fn y(&self, score: f64) -> f64 {
        let ticks = score * TICKS_PER_UNIT - f64::from(self.low_tick);
        let all_ticks = f64::from(self.high_tick - self.low_tick);
        BOTTOM - (BOTTOM - TOP) * ticks / all_ticks
    }
}

fn add_grid(chart: &mut Group, axes: &Axes) {
    for tick in axes.low_tick..=axes.high_tick {
        let score = f64::from(tick) / TICKS_PER_UNIT;
        let y = axes.y(score);
        let text = format!("{score:.1}");
        chart.append(horizontal(y, axes.left, axes.right, FAINT));
        chart.append(label(
            axes.left - LABEL_GAP,
            y + HALF_TEXT_HEIGHT,
            Anchor::End,
            &text,
        ));
    }
}

/// Whether it is one of a kind, and not a point on some method's curve.
fn stands_alone(clustering: &Clustering) -> bool {
    clustering.is_given() || clustering.is_groups()
}

/// The methods that take a k come after the groups, k-means first.
fn color_of(clustering: &Clustering) -> &'static str {
    let method = clustering.method().unwrap_or(Method::KMeans);
    let place = (method as usize).saturating_sub(Method::KMeans as usize);
    COLORS[place % COLORS.len()]
}

/// Each method's curve and baseline, with a key in the lower corner.
fn add_curves(chart: &mut Group, clusterings: &[Clustering], axes: &Axes) {
    let mut key = Vec::new();
    let mut has_baseline = false;
    for run in clusterings.chunk_by(|one, next| one.method() == next.method()) {
        let Some(method) = run[0].method().filter(|_| !stands_alone(&run[0])) else {
            continue;
        };
        let color = color_of(&run[0]);
        chart.append(curve(run, |it| Some(it.scores.mean), axes).set("stroke", color));
        key.push((format!("— {}", method.title()), color));
        if run.iter().any(|it| it.baseline().is_some()) {
            has_baseline = true;
            let baseline = curve(run, Clustering::baseline, axes);
            chart.append(
                baseline
                    .set("stroke", color)
                    .set("stroke-opacity", 0.6)
                    .set("stroke-dasharray", "4 3"),
            );
        }
    }
    if has_baseline {
        key.push(("- - baseline: unclustered data".to_owned(), BASELINE_COLOR));
    }
    for (at, (text, color)) in key.iter().rev().enumerate() {
        let y = BOTTOM - LABEL_GAP - KEY_LINE_HEIGHT * at as f64;
        let entry = label(axes.right, y, Anchor::End, text);
        chart.append(entry.set("font-size", SMALL_FONT).set("fill", *color));
    }
}

fn curve(run: &[Clustering], score: impl Fn(&Clustering) -> Option<f64>, axes: &Axes) -> Polyline {
    let places = run
        .iter()
        .filter_map(|found| Some((axes.x(found.k()), axes.y(score(found)?))));
    Polyline::new()
        .set("points", points(places))
        .set("fill", "none")
        .set("stroke-width", 1.5)
}

/// A word under the answer's dot, and under the best's if that is another.
fn add_marks(chart: &mut Group, outcome: &Outcome, axes: &Axes) {
    let mut marks = vec![(outcome.answer(), "answer")];
    if outcome.best() != outcome.answer() {
        marks.push((outcome.best(), "best"));
    }
    for (clustering, word) in marks {
        let y = axes.y(clustering.scores.mean) + MARK_DROP;
        let mark = label(axes.x(clustering.k()), y, Anchor::Middle, word);
        let mark = mark.set("font-size", SMALL_FONT).set("font-weight", "bold");
        chart.append(with_halo(mark));
    }
}

/// A tick for each k that is clear of those before it.
fn add_ticks(chart: &mut Group, ks: impl Iterator<Item = usize>, axes: &Axes) {
    let mut taken: Vec<f64> = Vec::new();
    for k in ks {
        let x = axes.x(k);
        if taken.iter().all(|other| (other - x).abs() >= TICK_SPACING) {
            taken.push(x);
            chart.append(vertical(x, BOTTOM, BOTTOM + TICK_LENGTH, INK));
            chart.append(tick_label(x, &k.to_string()));
        }
    }
}

/// A dot at the mean, on a bar that spans an estimate's margin.
fn add_dot(chart: &mut Group, clustering: &Clustering, color: &str, radius: u32, axes: &Axes) {
    let scores = &clustering.scores;
    let x = axes.x(clustering.k());
    let y = axes.y(scores.mean);
    let bar_foot = axes.y(scores.mean - scores.margin);
    let bar_head = axes.y(scores.mean + scores.margin);
    chart.append(vertical(x, bar_foot, bar_head, color));

    let dot = Circle::new()
        .set("cx", round(x))
        .set("cy", round(y))
        .set("r", radius)
        .set("stroke", color);
    if stands_alone(clustering) {
        let name = clip(&clustering.name, LONGEST_NAME);
        chart.append(dot.set("fill", "white"));
        chart.append(label(x, y - NAME_RISE, Anchor::Middle, &name).set("font-size", SMALL_FONT));
    } else {
        chart.append(dot.set("fill", color));
    }
}
