//! What was done to the data.

use maud::{Markup, html};

use super::markup::{self, bullets, cut_note, table};
use crate::analysis::Study;
use crate::prepare::Role;
use crate::report::facts::{self, Grid};
use crate::settings::Metric;

/// About one printed page.
const MOST_COLUMNS: usize = 40;

pub fn section(study: &Study) -> Markup {
    let is_feature = |at: usize| study.features.roles[at].role == Role::Feature;
    let mut columns: Vec<usize> = (0..study.table.columns.len()).collect();
    if study.metric == Metric::Precomputed {
        // There is one of these for each row, and nothing was done to them.
        columns.retain(|&at| !is_feature(at));
    }
    let all = columns.len();
    let mut things = "columns";
    if all > MOST_COLUMNS {
        // What was left out needs checking more than a thousand like features do.
        columns.sort_by_key(|&at| is_feature(at));
        columns.truncate(MOST_COLUMNS);
        things = "columns, with any that were not clustered on at the top";
    }
    let rows = columns
        .iter()
        .map(|&at| facts::column_cells(study, at).to_vec());
    let body = html! {
        (bullets(&facts::reading(study)))
        @if all > 0 { (table(&Grid::new(facts::COLUMN_HEADINGS, rows))) }
        (cut_note(columns.len(), all, things, "json"))
    };
    markup::section("What was done to the data", body)
}
