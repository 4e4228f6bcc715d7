//! One page that a manager can read from the top and a reviewer can check from the bottom.
//!
//! It has no script and fetches nothing. maud escapes all text, but for the figures, which the svg crate has escaped.

mod cards;
mod evidence;
mod markup;
mod preparation;
mod profile;

use std::io::{self, Write};

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::svg::map;
use super::{Report, command, facts};
use crate::analysis::profile::ProfileTable;
use crate::analysis::{Clustering, Outcome, Projection, Study};
use crate::error::Result;
use crate::progress::Progress;
use crate::words::{count, visible};
use markup::{bullets, figure, note, section};

const STYLE: &str = include_str!("page.css");
/// Has the browser itself hold the page to running nothing and fetching nothing.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'";
/// Nobody reads more cards than this, and given labels can have a cluster for every few rows.
const MOST_CLUSTERS: usize = 60;

pub fn write(report: &Report<'_>, out: &mut dyn Write, progress: &Progress) -> io::Result<()> {
    let projection =
        project(&report.outcome.study, report.chosen, progress).map_err(io::Error::other)?;
    writeln!(out, "{}", page(report, &projection).into_string())
}

fn project(study: &Study, chosen: &Clustering, progress: &Progress) -> Result<Projection> {
    let projection = Projection::new(study, progress)?;
    if projection.shows_little() {
        return Projection::separating(study, chosen.partition(), progress);
    }
    Ok(projection)
}

fn page(report: &Report<'_>, projection: &Projection) -> Markup {
    let outcome = report.outcome;
    let chosen = report.chosen;
    let study = &outcome.study;
    let title = format!("Clusters of {}", visible(&study.table.name));
    let listed: Vec<usize> = (0..chosen.k().min(MOST_CLUSTERS)).collect();
    let table = ProfileTable::new(study, chosen.partition());
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                title { (title) }
                style { (PreEscaped(STYLE)) }
            }
            body {
                header {
                    h1 { (title) }
                    (note(&facts::overview(study)))
                }
                (answer(outcome, chosen))
                (cards::section(study, chosen, &table, &listed))
                (profile::section(study, chosen, &table, &listed))
                (map_section(projection, chosen))
                (evidence::plot(chosen))
                (evidence::by_k(outcome, chosen))
                (evidence::stability(chosen, &listed))
                (preparation::section(study))
                (repeat(report))
            }
        }
    }
}

fn answer(outcome: &Outcome, chosen: &Clustering) -> Markup {
    html! {
        section.answer {
            p.headline { (visible(&facts::headline(outcome))) }
            (bullets(&facts::caveats(outcome)))
            @if chosen.choice != outcome.answer().choice {
                p { strong {
                    "This page describes " (chosen.title()) ", which was picked in place of "
                    (outcome.answer().title()) "."
                } }
            }
        }
        (note(
            "k is the number of clusters. s, the silhouette, says how well a row sits in its cluster: \
             near 1 it is far closer to its own than to any other, at 0 it is on a border, \
             and below 0 it is closer to another."
        ))
    }
}

fn map_section(projection: &Projection, chosen: &Clustering) -> Markup {
    let rows = count(projection.places.len(), "row");
    let mut caption = format!(
        "{rows} on a plane. Where rows crowd, one of them is drawn for all, as a larger dot."
    );
    if chosen.partition().left_out() > 0 {
        caption += " Pale grey rows are in no cluster.";
    }
    let drawing = map::draw(projection, chosen);
    let body = html! {
        (figure(drawing, map::WIDTH, "The rows on a plane, by cluster"))
        (note(&caption))
    };
    section("Where the rows lie", body)
}

fn repeat(report: &Report<'_>) -> Markup {
    let line = command::for_page(report.input, &report.outcome.study, report.chosen);
    let body = html! {
        pre { code { (line) } }
        (note(concat!(
            "This gives the same clusters from the same table. Made with silhouette ",
            env!("CARGO_PKG_VERSION"),
            "."
        )))
    };
    section("To repeat it", body)
}

#[cfg(test)]
mod tests;
