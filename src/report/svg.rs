//! A figure for a paper: the classic horizontal silhouette plot beside the score by k.
//!
//! Each cluster is one outline through its quantiles, so the size does not grow with the rows.

use std::fmt::Write;

use ::svg::Document;
use ::svg::node::element::{Circle, Group, Line, Polygon, Polyline, Rectangle, Text, Title};

use super::facts;
use crate::analysis::{Clustering, Outcome};
use crate::words::{clip, thousands};

/// Okabe and Ito's colours, which stay apart for colour-blind readers, without their pale yellow.
const COLORS: [&str; 8] = [
    "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#8c7ab8", "#777777",
];
const INK: &str = "#222222";
const FAINT: &str = "#dddddd";
const ACCENT: &str = "#d55e00";
const WIDTH: f64 = 960.0;
const TOP: f64 = 50.0;
const BOTTOM: f64 = 430.0;
/// Past this, clusters are thinner than a line, and the plot shows evenly spaced ones.
const MOST_CLUSTERS: usize = 500;

pub fn render(outcome: &Outcome, chosen: &Clustering) -> Document {
    let overview = format!(
        "{} · {}",
        clip(&outcome.study.table.name, 60),
        facts::overview(&outcome.study)
    );
    let headline = facts::headline(outcome);
    let findings = facts::findings(outcome);
    let captions: Vec<&String> = [&overview, &headline]
        .into_iter()
        .chain(findings.iter().take(6))
        .collect();
    let height = BOTTOM + 66.0 + 17.0 * captions.len() as f64;
    let document = Document::new()
        .set("viewBox", (0.0, 0.0, WIDTH, height))
        .set("width", WIDTH)
        .set("height", height)
        .set("font-family", "Helvetica, Arial, sans-serif")
        .set("font-size", 12)
        .set("fill", INK)
        .add(Title::new(clip(&headline, 200)))
        .add(
            Rectangle::new()
                .set("width", "100%")
                .set("height", "100%")
                .set("fill", "white"),
        )
        .add(silhouettes(chosen))
        .add(curve(outcome, chosen));
    let caption = |at: usize, text: &str| {
        label(20.0, BOTTOM + 68.0 + 17.0 * at as f64, "start", text).set("fill", "#555555")
    };
    captions
        .into_iter()
        .enumerate()
        .fold(document, |document, (at, text)| {
            document.add(caption(at, text))
        })
}

/// A tenth of a pixel is fine enough, and keeps the file small.
fn round(place: f64) -> f64 {
    (place * 10.0).round() / 10.0
}

fn label(x: f64, y: f64, anchor: &str, text: &str) -> Text {
    Text::new(clip(text, 150))
        .set("x", round(x))
        .set("y", round(y))
        .set("text-anchor", anchor)
}

fn heading(x: f64, text: &str) -> Text {
    label(x, TOP - 24.0, "start", text)
        .set("font-size", 14)
        .set("font-weight", "bold")
}

fn rule((x1, y1): (f64, f64), (x2, y2): (f64, f64), color: &str) -> Line {
    Line::new()
        .set("x1", round(x1))
        .set("y1", round(y1))
        .set("x2", round(x2))
        .set("y2", round(y2))
        .set("stroke", color)
}

fn points(places: impl Iterator<Item = (f64, f64)>) -> String {
    places.fold(String::new(), |mut text, (x, y)| {
        _ = write!(text, "{x:.1},{y:.1} ");
        text
    })
}

fn silhouettes(clustering: &Clustering) -> Group {
    let (left, right) = (110.0, 500.0);
    let (scores, partition) = (&clustering.scores, clustering.partition());
    let first_tick = (scores.range().0.min(0.0) * 5.0).floor() as i32;
    let low = f64::from(first_tick) / 5.0;
    let x = |s: f64| left + (right - left) * (s - low) / (1.0 - low);

    let order: Vec<usize> = clustering
        .appearance
        .order
        .iter()
        .copied()
        .step_by(partition.k().div_ceil(MOST_CLUSTERS))
        .collect();
    let shown = if order.len() < partition.k() {
        format!(", {} of its clusters", order.len())
    } else {
        String::new()
    };
    let mut plot = Group::new().add(heading(
        20.0,
        &format!("Silhouette plot, {}{shown}", clustering.title()),
    ));
    for s in (first_tick..=5).map(|tick| f64::from(tick) / 5.0) {
        plot = plot
            .add(rule((x(s), TOP), (x(s), BOTTOM + 4.0), FAINT))
            .add(label(x(s), BOTTOM + 18.0, "middle", &format!("{s:.1}")));
    }
    let (count, rows) = (
        order.len() as f64,
        order
            .iter()
            .map(|&cluster| partition.sizes()[cluster])
            .sum::<usize>() as f64,
    );
    // Every cluster gets a sliver of its own, so that a tiny one stays visible.
    let (gap, sliver) = ((60.0 / count).min(8.0), (60.0 / count).min(2.0));
    let per_row = (BOTTOM - TOP - count * (gap + sliver)) / rows;
    let (mut top, mut labelled) = (TOP, f64::NEG_INFINITY);
    for cluster in order {
        let (score, size) = (&scores.clusters[cluster], partition.sizes()[cluster]);
        let height = sliver + per_row * size as f64;
        let bars = score.curve.len().min((2.0 * height).ceil() as usize);
        let bar = |at: usize| {
            let s = score.quantile(at as f64 / (bars - 1).max(1) as f64);
            [at, at + 1].map(|edge| (x(s), top + height * edge as f64 / bars as f64))
        };
        let outline = [(x(0.0), top)]
            .into_iter()
            .chain((0..bars).flat_map(bar))
            .chain([(x(0.0), top + height)]);
        plot = plot.add(Polygon::new().set("points", points(outline)).set(
            "fill",
            COLORS[clustering.appearance.colors[cluster] % COLORS.len()],
        ));
        let middle = top + height / 2.0 + 4.0;
        if middle - labelled >= 12.0 {
            let summary = format!(
                "{}{:.2} (n = {})",
                scores.mark(),
                score.mean,
                thousands(size)
            );
            plot = plot.add(label(
                left - 8.0,
                middle,
                "end",
                &clip(&clustering.cluster_names[cluster], 13),
            ));
            plot = plot.add(label(right + 8.0, middle, "start", &summary).set("font-size", 11));
            labelled = middle;
        }
        top += height + gap;
    }
    plot.add(rule((x(0.0), TOP), (x(0.0), BOTTOM), INK))
        .add(rule((left, BOTTOM), (right, BOTTOM), INK))
        .add(
            rule((x(scores.mean), TOP - 2.0), (x(scores.mean), BOTTOM), INK)
                .set("stroke-dasharray", "5 4"),
        )
        .add(label(
            x(scores.mean),
            TOP - 6.0,
            "middle",
            &format!("mean {}", scores.describe()),
        ))
        .add(label(
            left.midpoint(right),
            BOTTOM + 38.0,
            "middle",
            "Silhouette width s(i)",
        ))
}

fn curve(outcome: &Outcome, chosen: &Clustering) -> Group {
    let (left, right) = (680.0, WIDTH - 24.0);
    let all = &outcome.clusterings;
    let tenths = || all.iter().map(|clustering| clustering.scores.mean * 10.0);
    let (low, high) = (
        tenths().fold(0.0, f64::min).floor() as i32,
        tenths().fold(0.0, f64::max).floor().min(9.0) as i32 + 1,
    );
    let y = |s: f64| BOTTOM - (BOTTOM - TOP) * (s * 10.0 - f64::from(low)) / f64::from(high - low);
    let (first, last) = all.iter().fold((usize::MAX, 0), |(first, last), it| {
        (first.min(it.k()), last.max(it.k()))
    });
    let x = |k: usize| {
        left + (right - left)
            * if last > first {
                0.05 + 0.9 * (k - first) as f64 / (last - first) as f64
            } else {
                0.5
            }
    };

    let mut chart = Group::new().add(heading(left - 34.0, "Mean silhouette by k"));
    for s in (low..=high).map(|tick| f64::from(tick) / 10.0) {
        chart = chart
            .add(rule((left, y(s)), (right, y(s)), FAINT))
            .add(label(left - 8.0, y(s) + 4.0, "end", &format!("{s:.1}")));
    }
    let line = points(
        all.iter()
            .filter(|it| !it.is_given())
            .map(|it| (x(it.k()), y(it.scores.mean))),
    );
    chart = chart.add(
        Polyline::new()
            .set("points", line)
            .set("fill", "none")
            .set("stroke", COLORS[0])
            .set("stroke-width", 1.5),
    );
    // The chosen one has first claim to a tick, and is drawn last so that nothing covers it.
    let others = || all.iter().filter(|other| *other != chosen);
    let mut ticks: Vec<f64> = Vec::new();
    for clustering in [chosen].into_iter().chain(others()) {
        let x = x(clustering.k());
        if ticks.iter().all(|tick| (tick - x).abs() >= 22.0) {
            ticks.push(x);
            chart = chart
                .add(rule((x, BOTTOM), (x, BOTTOM + 4.0), INK))
                .add(label(
                    x,
                    BOTTOM + 18.0,
                    "middle",
                    &clustering.k().to_string(),
                ));
        }
    }
    for clustering in others().chain([chosen]) {
        let (x, mean, margin) = (
            x(clustering.k()),
            clustering.scores.mean,
            clustering.scores.margin,
        );
        let color = if clustering == chosen {
            ACCENT
        } else {
            COLORS[0]
        };
        let dot = Circle::new()
            .set("cx", round(x))
            .set("cy", round(y(mean)))
            .set("r", if clustering == chosen { 5 } else { 3 });
        chart = chart.add(rule((x, y(mean - margin)), (x, y(mean + margin)), color));
        chart = chart.add(dot.set("stroke", color).set(
            "fill",
            if clustering.is_given() {
                "white"
            } else {
                color
            },
        ));
        if clustering.is_given() {
            chart = chart.add(
                label(x, y(mean) - 9.0, "middle", &clip(&clustering.name, 12)).set("font-size", 11),
            );
        }
    }
    chart
        .add(rule((left, TOP), (left, BOTTOM), INK))
        .add(rule((left, BOTTOM), (right, BOTTOM), INK))
        .add(label(
            left.midpoint(right),
            BOTTOM + 38.0,
            "middle",
            "Number of clusters k",
        ))
}
