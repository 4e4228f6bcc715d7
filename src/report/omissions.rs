//! What a CSV export leaves out, which the file itself has no place to say.

use crate::analysis::{Clustering, Study};
use crate::prepare::{LeftOut, Loss, MARGIN_COLUMN, Role};
use crate::score::RowEstimates;
use crate::words::{count, list, quoted, thousands, visible};

/// Enough to recognise them by, within a line or two.
const COLUMNS_NAMED: usize = 8;
const ROWS_NAMED: usize = 5;

/// A phrase each for the lines that were skipped, the cells that were not taken as typed, the rows with no results
/// and the columns that were not used. The doubts of `facts::doubts` are not among them.
pub fn csv_omissions(study: &Study, clustering: &Clustering) -> Vec<String> {
    let notes = study.table.notes.iter();
    let mut phrases: Vec<String> = notes
        .filter(|note| !note.is_doubtful())
        .map(ToString::to_string)
        .collect();
    phrases.extend(replaced_cells(study));
    phrases.extend(rows_without_results(study, clustering));
    phrases.extend(unused_columns(study));
    phrases
        .iter()
        .map(|phrase| visible(phrase).into_owned())
        .collect()
}

/// What must be said of a CSV whose rows have estimated scores.
pub fn estimates_notice() -> String {
    format!(
        "the rows' scores are estimates, with s(i) within {} (see {MARGIN_COLUMN})",
        RowEstimates::WIDEST_MARGIN
    )
}

/// The export has these cells as they were, beside scores that rest on other values.
fn replaced_cells(study: &Study) -> Vec<String> {
    let mut phrases = Vec::new();
    for loss in &study.features.losses {
        let is_fill = matches!(loss, Loss::Filled { .. } | Loss::Borrowed { .. });
        // A model's fills are among its findings.
        if matches!(loss, Loss::Coded { .. }) || (is_fill && study.placement.is_none()) {
            phrases.push(loss.to_string());
        }
    }
    phrases
}

fn rows_without_results(study: &Study, clustering: &Clustering) -> Vec<String> {
    let mut groups: Vec<(LeftOut, Vec<usize>)> = Vec::new();
    for row in 0..study.table.rows() {
        let Err(cause) = clustering.locate(&study.features, row) else {
            continue;
        };
        match groups.iter_mut().find(|(known, _)| *known == cause) {
            Some((_, rows)) => rows.push(row),
            None => groups.push((cause, vec![row])),
        }
    }
    groups
        .iter()
        .map(|(cause, rows)| no_results(*cause, rows))
        .collect()
}

fn no_results(cause: LeftOut, rows: &[usize]) -> String {
    let noun = if rows.len() == 1 { "row" } else { "rows" };
    let numbers = list(rows.iter().map(|row| thousands(row + 1)), ROWS_NAMED);
    format!(
        "no results for {} ({}): {noun} {numbers}",
        count(rows.len(), "row"),
        cause.reason()
    )
}

fn unused_columns(study: &Study) -> Option<String> {
    let mut unused = Vec::new();
    for (column, assignment) in study.table.columns.iter().zip(&study.features.roles) {
        if assignment.role != Role::Feature {
            unused.push(format!(
                "{} ({})",
                quoted(&column.name),
                assignment.role.name()
            ));
        }
    }
    (!unused.is_empty()).then(|| format!("not used as features: {}", list(unused, COLUMNS_NAMED)))
}
