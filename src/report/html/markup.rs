//! The pieces that the sections share. Text passes through `visible`, so that a control character cannot reorder it.

use ::svg::Node;
use ::svg::node::element::Group;
use maud::{Markup, PreEscaped, html};

use crate::analysis::Clustering;
use crate::report::facts::Grid;
use crate::report::svg::draw;
use crate::words::{Align, clip, thousands, visible};

/// A cell may be megabytes long. This is about three lines of a card.
const LONGEST_TEXT: usize = 160;

pub fn section(heading: &str, body: Markup) -> Markup {
    html! { section { h2 { (visible(heading)) } (body) } }
}

/// A name or a cell.
pub fn text(text: &str) -> String {
    clip(text, LONGEST_TEXT)
}

pub fn note(sentence: &str) -> Markup {
    html! { p.note { (visible(sentence)) } }
}

/// Says so if only some of the things are there.
pub fn cut_note(shown: usize, all: usize, things: &str, format: &str) -> Markup {
    html! {
        @if shown < all {
            p.note {
                "These are " (shown) " of " (thousands(all)) " " (things) "; "
                code { "--format " (format) } " has them all."
            }
        }
    }
}

pub fn bullets(sentences: &[String]) -> Markup {
    html! {
        @if !sentences.is_empty() {
            ul { @for sentence in sentences { li { (visible(sentence)) } } }
        }
    }
}

pub fn table(grid: &Grid) -> Markup {
    html! {
        div.scrolls { table {
            thead { tr {
                @for (heading, align) in &grid.columns {
                    th.left[*align == Align::Left] scope="col" { (text(heading)) }
                }
            } }
            tbody {
                @for row in &grid.rows {
                    tr {
                        @for (cell, (_, align)) in row.iter().zip(&grid.columns) {
                            td.left[*align == Align::Left] { (text(cell)) }
                        }
                    }
                }
            }
        } }
    }
}

pub fn figure(panel: Group, width: f64, title: &str) -> Markup {
    let mut sheet = draw::sheet(width, draw::PANEL_HEIGHT, title)
        .set("role", "img")
        .add(panel);
    // Inside a page the namespace is implied, and its address would look like something to fetch.
    if let Some(attributes) = sheet.get_attributes_mut() {
        attributes.remove("xmlns");
    }
    html! { figure { (PreEscaped(sheet.to_string())) } }
}

/// A cluster's name behind a dot of its colour.
pub fn cluster_name(clustering: &Clustering, cluster: usize) -> Markup {
    html! {
        span.dot style={ "background:" (draw::cluster_color(clustering, cluster)) } {}
        (text(&clustering.cluster_names[cluster]))
    }
}

/// A bar in the cluster's colour, filled to a share from 0 to 1.
pub fn bar(clustering: &Clustering, cluster: usize, share: f64) -> Markup {
    let color = draw::cluster_color(clustering, cluster);
    let style = format!("width:{:.1}%;background:{color}", 100.0 * share);
    html! { div.bar { div style=(style) {} } }
}
