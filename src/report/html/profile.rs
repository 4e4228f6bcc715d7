//! Every column against every cluster, as a heat map with the numbers in it.

use maud::{Markup, html};

use super::markup::{self, cluster_name, cut_note, note};
use crate::analysis::profile::{ProfileLine, ProfileTable, has_telling_text};
use crate::analysis::{Clustering, Study};
use crate::report::facts::NOTABLE_SDS;
use crate::words::{clip, measure, percent};

/// Twenty categories of three levels, and about one printed page.
const MOST_LINES: usize = 60;
/// Of those, so many are kept for columns that were not clustered on, which many features would crowd out.
const KEPT_FOR_OTHERS: usize = 12;
/// An embedding's dimensions tell a reader little, so a few of them will do.
const MOST_FEATURES_BESIDE_TEXT: usize = 10;
/// As many as fit across a printed page. More go into further tables.
const CLUSTERS_ACROSS: usize = 8;
/// About two lines of the first column.
const LONGEST_NAME: usize = 48;
/// The shade deepens up to here.
const DEEPEST_SDS: f32 = 2.0;
/// Black text stays legible on this much of either colour.
const DEEPEST_OPACITY: f32 = 0.6;
/// Orange and blue stay apart for colour-blind readers.
const ABOVE_RGB: &str = "230,130,0";
const BELOW_RGB: &str = "40,130,200";

pub const UNCLUSTERED_KEY: &str = "† marks a column that was not clustered on.";

pub fn section(
    study: &Study,
    chosen: &Clustering,
    table: &ProfileTable,
    listed: &[usize],
) -> Markup {
    if table.lines.is_empty() {
        return html! {};
    }
    let lines = shown_lines(study, table);
    let mut key = format!(
        "Means and shares, the most telling first. ▲ and ▼ mark those at least {NOTABLE_SDS} \
         standard deviations above or below the overall figure."
    );
    if table.lines.iter().any(|line| !line.is_feature) {
        key = format!("{key} {UNCLUSTERED_KEY}");
    }
    let body = html! {
        (note(&key))
        @for clusters in listed.chunks(CLUSTERS_ACROSS) {
            (heat_map(study, chosen, &lines, clusters))
        }
        (cut_note(lines.len(), table.lines.len(), "lines", "profile"))
        (cut_note(listed.len(), chosen.k(), "clusters", "profile"))
    };
    markup::section("How they differ", body)
}

/// The first of the features' lines and the first of the others, in the table's order.
fn shown_lines<'a>(study: &Study, table: &'a ProfileTable) -> Vec<&'a ProfileLine> {
    let others = table.lines.iter().filter(|line| !line.is_feature).count();
    let mut room_for_features = if has_telling_text(study) {
        MOST_FEATURES_BESIDE_TEXT
    } else {
        MOST_LINES - others.min(KEPT_FOR_OTHERS)
    };
    let mut shown = Vec::new();
    for line in &table.lines {
        if line.is_feature {
            if room_for_features == 0 {
                continue;
            }
            room_for_features -= 1;
        }
        shown.push(line);
    }
    shown.truncate(MOST_LINES);
    shown
}

fn heat_map(
    study: &Study,
    chosen: &Clustering,
    lines: &[&ProfileLine],
    clusters: &[usize],
) -> Markup {
    html! {
        div.scrolls { table.profile {
            thead { tr {
                td {}
                th scope="col" { "overall" }
                @for &cluster in clusters { th scope="col" { (cluster_name(chosen, cluster)) } }
            } }
            tbody {
                @for line in lines {
                    tr {
                        th.left scope="row" { (line_name(study, line)) }
                        td { (value_text(line, line.overall)) }
                        @for &cluster in clusters { (cell(line, cluster)) }
                    }
                }
            }
        } }
    }
}

fn cell(line: &ProfileLine, cluster: usize) -> Markup {
    let sds = line.sds[cluster];
    let arrow = match sds {
        _ if sds >= NOTABLE_SDS => "▲ ",
        _ if sds <= -NOTABLE_SDS => "▼ ",
        _ => "",
    };
    html! { td style=(shade(sds)) { (arrow) (value_text(line, line.values[cluster])) } }
}

fn shade(sds: f32) -> String {
    let rgb = if sds > 0.0 { ABOVE_RGB } else { BELOW_RGB };
    let opacity = DEEPEST_OPACITY * (sds.abs() / DEEPEST_SDS).min(1.0);
    format!("background:rgba({rgb},{opacity:.2})")
}

pub fn line_name(study: &Study, line: &ProfileLine) -> String {
    let mut name = clip(&study.table.columns[line.column].name, LONGEST_NAME);
    if let Some(level) = &line.level {
        name += &format!(": {}", clip(level, LONGEST_NAME));
    }
    if !line.is_feature {
        name += "\u{a0}†";
    }
    name
}

pub fn value_text(line: &ProfileLine, value: f64) -> String {
    if line.is_share && !value.is_nan() {
        percent(value)
    } else {
        measure(value)
    }
}
