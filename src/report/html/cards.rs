//! A card for each cluster.

use std::collections::HashSet;

use maud::{Markup, html};

use super::markup::{self, bar, cluster_name, cut_note, text};
use super::profile::{UNCLUSTERED_KEY, line_name, value_text};
use crate::analysis::profile::{ProfileLine, ProfileTable, has_telling_text};
use crate::analysis::{Clustering, Study, profiles};
use crate::report::facts::{self, Grid};
use crate::words::{count, percent};

/// As many as a reader takes in at a glance.
const MOST_LINES: usize = 5;
/// A figure nearer than this to the overall one would read as a difference, and is hardly one.
const LEAST_SDS: f32 = 0.2;
/// The columns of the table of clusters that a card gives at its foot.
const FOOT_HEADINGS: [&str; 5] = ["mean s", "", "stability", "leans to", "medoid"];

pub fn section(
    study: &Study,
    chosen: &Clustering,
    table: &ProfileTable,
    listed: &[usize],
) -> Markup {
    let profiles = profiles(study, chosen);
    let grid = facts::clusters(study, chosen, &profiles, chosen.stability(), listed);
    // Where the text is telling, the summary is the keywords already, and the features are an embedding's.
    let by_text = has_telling_text(study);
    let body = html! {
        div.cards {
            @for (&cluster, cells) in listed.iter().zip(&grid.rows) {
                article {
                    (head(chosen, cluster))
                    (summary(&grid, cells))
                    @let words = &profiles[cluster].keywords;
                    @if !by_text && !words.is_empty() {
                        p { span.label { "keywords" } (text(&words.join(", "))) }
                    }
                    (differences(study, table, cluster, by_text))
                    (foot(&grid, cells))
                }
            }
        }
        @if table.lines.iter().any(|line| !line.is_feature) { (markup::note(UNCLUSTERED_KEY)) }
        (cut_note(listed.len(), chosen.k(), "clusters", "json"))
    };
    markup::section(&format!("The {}", count(chosen.k(), "cluster")), body)
}

fn head(chosen: &Clustering, cluster: usize) -> Markup {
    let partition = chosen.partition();
    let size = partition.sizes()[cluster];
    let share = size as f64 / partition.covered() as f64;
    html! {
        h3 { (cluster_name(chosen, cluster)) }
        p.size { strong { (percent(share)) } " · " (count(size, "row")) }
        (bar(chosen, cluster, share))
    }
}

/// The last column, which has the cluster in a few words.
fn summary(grid: &Grid, cells: &[String]) -> Markup {
    html! {
        @if let (Some((heading, _)), Some(cell)) = (grid.columns.last(), cells.last()) {
            p { span.label { (heading) } (text(cell)) }
        }
    }
}

fn differences(study: &Study, table: &ProfileTable, cluster: usize, by_text: bool) -> Markup {
    let mut lines: Vec<&ProfileLine> = table.lines.iter().collect();
    lines.retain(|line| weight(line, cluster) >= LEAST_SDS);
    lines.retain(|line| !(by_text && line.is_feature));
    lines.sort_by(|a, b| weight(b, cluster).total_cmp(&weight(a, cluster)));
    // One line for a column, so that a category's levels do not fill the card.
    let mut told = HashSet::new();
    let mut shown = Vec::new();
    for line in lines {
        if shown.len() < MOST_LINES && told.insert(line.column) {
            shown.push(line);
        }
    }
    html! {
        @if !shown.is_empty() {
            table {
                thead { tr { td {} th scope="col" { "here" } th scope="col" { "overall" } } }
                tbody {
                    @for line in shown {
                        tr {
                            th.left scope="row" { (line_name(study, line)) }
                            td { strong { (value_text(line, line.values[cluster])) } }
                            td { (value_text(line, line.overall)) }
                        }
                    }
                }
            }
        }
    }
}

/// How much a line tells of a cluster. A category is told by the level that it has more of, not by one that it lacks.
fn weight(line: &ProfileLine, cluster: usize) -> f32 {
    let sds = line.sds[cluster];
    if line.level.is_some() { sds } else { sds.abs() }
}

fn foot(grid: &Grid, cells: &[String]) -> Markup {
    let mut phrases = Vec::new();
    for ((heading, _), cell) in grid.columns.iter().zip(cells) {
        if FOOT_HEADINGS.contains(&heading.as_str()) && !cell.is_empty() {
            phrases.push(format!("{heading} {}", text(cell)).trim_start().to_owned());
        }
    }
    html! { p.note { (phrases.join(" · ")) } }
}
