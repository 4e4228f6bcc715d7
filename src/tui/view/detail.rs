//! The pane under the list of clusters, on the one at the cursor.

use ratatui::layout::Rect;

use super::canvas::{BOLD, Canvas, PLAIN};
use crate::analysis::Clustering;
use crate::tui::app::App;
use crate::tui::detail::{Block, Tone};
use crate::words::{clip, count, percent};

/// Names are cut to this, so that the figures after them still fit.
const WIDEST_CLUSTER_NAME: usize = 20;

pub fn draw(app: &App, focused: bool, canvas: &mut Canvas<'_>) {
    let title = match app.clustering().zip(app.cursor_cluster()) {
        Some((clustering, cluster)) => title(clustering, cluster),
        None => "Cluster".to_owned(),
    };
    let Some(text) = app.detail_text() else {
        return canvas.pane(&title, "", focused).placeholder("computing…");
    };
    let top = app.cursors.detail_top.min(text.overflow());
    let remark = remark(top, text.overflow() - top, focused);
    let mut pane = canvas.pane(&title, &remark, focused);
    for block in &text.blocks {
        draw_block(block, top, &mut pane);
    }
}

fn title(clustering: &Clustering, cluster: usize) -> String {
    let score = &clustering.scores.clusters[cluster];
    let (neighbor, leaning_share) = score.leans_toward;
    let name = clip(&clustering.cluster_names[cluster], WIDEST_CLUSTER_NAME);
    let neighbor = clip(&clustering.cluster_names[neighbor], WIDEST_CLUSTER_NAME);
    let size = count(clustering.partition().sizes()[cluster], "row");
    if !clustering.scores.is_defined() {
        return format!("Cluster {name} · {size}");
    }
    let mark = clustering.scores.mark();
    let negative = percent(score.negative_share);
    let leaning = percent(leaning_share);
    format!(
        "Cluster {name} · {size} · {mark}{negative} negative · {mark}{leaning} lean to {neighbor}"
    )
}

/// How many lines are cut off at each end.
fn remark(above: usize, below: usize, focused: bool) -> String {
    let mut parts = Vec::new();
    if above > 0 {
        parts.push(format!("↑ {above} more"));
    }
    if below > 0 {
        parts.push(format!("↓ {below} more"));
    }
    if !focused && !parts.is_empty() {
        parts.push("Tab to scroll".to_owned());
    }
    parts.join(" · ")
}

fn draw_block(block: &Block, top: usize, canvas: &mut Canvas<'_>) {
    let mut canvas = canvas.part(Rect {
        x: canvas.area.x + 1 + block.left as u16,
        width: block.width as u16,
        ..canvas.area
    });
    for (at, line) in (block.top..).zip(&block.lines) {
        let Some(y) = at.checked_sub(top) else {
            continue;
        };
        let mut x = 0;
        for (text, tone) in line {
            let style = match tone {
                Tone::Plain => PLAIN,
                Tone::Heading => BOLD,
                Tone::Faint => canvas.theme.faint(),
                Tone::Warning => canvas.theme.warning(),
            };
            x = canvas.put(x, y, text, style);
        }
    }
}
