//! A figure for a paper: the classic horizontal silhouette plot beside the score by k.
//!
//! Each of the two, like the page's map, is a panel that can be drawn alone, on a [`draw::sheet`] of its `WIDTH` by [`draw::PANEL_HEIGHT`].

pub mod draw;
pub mod k_chart;
pub mod map;
pub mod silhouette_plot;

use ::svg::Document;

use super::facts;
use crate::analysis::{Clustering, Outcome};
use crate::words::{clip, visible};
use draw::{Anchor, LONGEST_LABEL, MARGIN, PANEL_HEIGHT, label};

/// More would make the caption outweigh the figure.
const MOST_CAVEATS: usize = 6;
/// Leaves room on the line for the rest of the overview.
const LONGEST_TABLE_NAME: usize = 60;
const CAPTION_LINE_HEIGHT: f64 = 17.0;
/// From the foot of the panels to the first line's baseline.
const CAPTION_DROP: f64 = 2.0;
const CAPTION_COLOR: &str = "#555555";

pub fn render(outcome: &Outcome, chosen: &Clustering) -> Document {
    let caption = caption(outcome);
    let width = silhouette_plot::WIDTH + k_chart::WIDTH;
    let height = PANEL_HEIGHT + CAPTION_LINE_HEIGHT * caption.len() as f64;
    let mut figure = draw::sheet(width, height, &facts::headline(outcome))
        .add(silhouette_plot::draw(chosen, 0.0))
        .add(k_chart::draw(outcome, chosen, silhouette_plot::WIDTH));
    for (at, line) in caption.iter().enumerate() {
        let y = PANEL_HEIGHT + CAPTION_DROP + CAPTION_LINE_HEIGHT * at as f64;
        figure = figure.add(label(MARGIN, y, Anchor::Start, line).set("fill", CAPTION_COLOR));
    }
    figure
}

fn caption(outcome: &Outcome) -> Vec<String> {
    let name = clip(&outcome.study.table.name, LONGEST_TABLE_NAME);
    let overview = format!("{name} · {}", facts::overview(&outcome.study));
    let mut sentences = vec![facts::headline(outcome)];
    sentences.extend(facts::caveats(outcome).into_iter().take(MOST_CAVEATS));
    let mut lines = vec![overview];
    for sentence in sentences {
        let sentence = visible(&sentence);
        lines.extend(
            textwrap::wrap(&sentence, LONGEST_LABEL)
                .into_iter()
                .map(String::from),
        );
    }
    lines
}

#[cfg(test)]
mod tests;
