//! The colours, measures and marks that the panels share. Lengths are in pixels, and y runs down.

use std::fmt::Write;

use ::svg::Document;
use ::svg::node::element::{Line, Rectangle, Text, Title};

use crate::analysis::Clustering;
use crate::words::clip;

/// Okabe and Ito's colours, which stay apart for colour-blind readers, without their pale yellow.
/// The last four are darker than any of those.
pub const COLORS: [&str; 12] = [
    "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#8c7ab8", "#777777",
    "#7a1f4d", "#2a2470", "#6b4a12", "#14483a",
];
pub const INK: &str = "#222222";
pub const FAINT: &str = "#dddddd";

/// The upper and lower edge of what a panel plots. Its heading is above and its axis below.
pub const TOP: f64 = 50.0;
pub const BOTTOM: f64 = 430.0;
pub const PANEL_HEIGHT: f64 = BOTTOM + 66.0;
/// From a panel's left edge to its heading.
pub const MARGIN: f64 = 20.0;
pub const TICK_LENGTH: f64 = 4.0;
/// Between a plot's side and the labels beside it.
pub const LABEL_GAP: f64 = 8.0;
/// A baseline this far below a point centres the text on it.
pub const HALF_TEXT_HEIGHT: f64 = 4.0;
pub const SMALL_FONT: u32 = 11;

/// About as many characters as fit across the figure.
pub const LONGEST_LABEL: usize = 150;
/// A viewer shows the title as a tooltip, which has more room.
const LONGEST_TITLE: usize = 200;

/// The part of a label that lies at its x.
#[derive(Clone, Copy)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

/// A white page with the fonts that the panels expect.
pub fn sheet(width: f64, height: f64, title: &str) -> Document {
    let paper = Rectangle::new()
        .set("width", "100%")
        .set("height", "100%")
        .set("fill", "white");
    Document::new()
        .set("viewBox", (0.0, 0.0, width, height))
        .set("width", width)
        .set("height", height)
        .set("font-family", "Helvetica, Arial, sans-serif")
        .set("font-size", 12)
        .set("fill", INK)
        .add(Title::new(clip(title, LONGEST_TITLE)))
        .add(paper)
}

pub fn cluster_color(clustering: &Clustering, cluster: usize) -> &'static str {
    COLORS[clustering.appearance.colors[cluster] % COLORS.len()]
}

/// A tenth of a pixel is fine enough, and keeps the file small.
pub fn round(place: f64) -> f64 {
    (place * 10.0).round() / 10.0
}

pub fn label(x: f64, y: f64, anchor: Anchor, text: &str) -> Text {
    let anchor = match anchor {
        Anchor::Start => "start",
        Anchor::Middle => "middle",
        Anchor::End => "end",
    };
    Text::new(clip(text, LONGEST_LABEL))
        .set("x", round(x))
        .set("y", round(y))
        .set("text-anchor", anchor)
}

/// A white rim keeps text legible over lines and dots.
pub fn with_halo(text: Text) -> Text {
    text.set("stroke", "white")
        .set("stroke-width", 3)
        .set("stroke-linejoin", "round")
        .set("paint-order", "stroke")
}

pub fn heading(panel_left: f64, text: &str) -> Text {
    label(panel_left + MARGIN, TOP - 24.0, Anchor::Start, text)
        .set("font-size", 14)
        .set("font-weight", "bold")
}

pub fn tick_label(x: f64, text: &str) -> Text {
    label(x, BOTTOM + 18.0, Anchor::Middle, text)
}

pub fn axis_title(left: f64, right: f64, text: &str) -> Text {
    label(left.midpoint(right), BOTTOM + 38.0, Anchor::Middle, text)
}

pub fn horizontal(y: f64, from_x: f64, to_x: f64, color: &str) -> Line {
    line((from_x, y), (to_x, y), color)
}

pub fn vertical(x: f64, from_y: f64, to_y: f64, color: &str) -> Line {
    line((x, from_y), (x, to_y), color)
}

fn line((x1, y1): (f64, f64), (x2, y2): (f64, f64), color: &str) -> Line {
    Line::new()
        .set("x1", round(x1))
        .set("y1", round(y1))
        .set("x2", round(x2))
        .set("y2", round(y2))
        .set("stroke", color)
}

/// The `points` of a polygon or a polyline.
pub fn points(places: impl IntoIterator<Item = (f64, f64)>) -> String {
    let mut text = String::new();
    for (x, y) in places {
        _ = write!(text, "{x:.1},{y:.1} ");
    }
    text
}
