//! Rows of totals and subtotals. Left in, they make a cluster of their own.

use std::ops::Range;

use ndarray::{Array2, s};

use super::column::Column;
use super::draft::Draft;
use super::note::{Note, TotalRow};

const LABELS: [&str; 22] = [
    "total",
    "totals",
    "grand total",
    "subtotal",
    "sum",
    "overall",
    "all",
    "average",
    "avg",
    "mean",
    "median",
    "std",
    "sd",
    "min",
    "max",
    "count",
    "summe",
    "gesamt",
    "totale",
    "totaal",
    "итого",
    "合计",
];
/// The labels that speak for themselves. The rest could be names, and count only beside these or when the sums agree.
const PLAIN_LABELS: usize = 10;
/// A subtotal's label is short, and in one of the first few columns of text.
const LABEL_COLUMNS: usize = 3;
const LABEL_BYTES: usize = 80;
/// Each sum is a pass over the rows, and this many columns settle the matter.
const COLUMNS_SUMMED: usize = 32;
/// A label that keeps failing to add up is an ordinary one, and each try is a pass over the rows.
const MOST_FAILURES: usize = 8;
/// A block of summaries (sum, mean, min and so on) is no longer than this.
const MOST_SUMMARY_ROWS: usize = 8;
/// A total is of at least two rows.
const FEWEST_ROWS: usize = 2;
/// With no label to go by, the sums of fewer rows agree too often by chance.
const FEWEST_ROWS_UNLABELLED: usize = 4;
/// A total may have been summed before rounding, so it may be off by this share.
const SLACK: f64 = 2e-3;
/// A sum that is not this many times each of its rows is chance.
const LEAST_GROWTH: f64 = 1.2;
/// How many of the rows that were left out a note names.
const ROWS_NAMED: usize = 4;

pub fn remove(draft: &mut Draft) {
    leave_out(draft, &subtotals(draft));
    leave_out(draft, &at_the_edges(draft));
}

/// Rows with `total` in their label that add up the rows since the last such one.
fn subtotals(draft: &Draft) -> Vec<usize> {
    let mentions_total = |&row: &usize| {
        let mut cells = draft
            .columns
            .iter()
            .filter_map(|column| column.texts.as_ref())
            .take(LABEL_COLUMNS)
            .map(|texts| texts.get(row));
        cells.any(|cell| {
            cell.len() < LABEL_BYTES && (cell.contains("otal") || cell.contains("OTAL"))
        })
    };
    let mut found = Vec::new();
    let mut first = 0;
    let mut failures = 0;
    for row in (1..draft.numbers.nrows()).filter(mentions_total) {
        let values = draft.numbers.row(row);
        let present = || {
            values
                .iter()
                .enumerate()
                .filter(|(_, value)| value.abs() > 0.0)
                .take(COLUMNS_SUMMED)
        };
        let sums = present()
            .filter(|&(at, &value)| adds_up(draft, at, first..row, value))
            .count();
        if sums > 0 && 2 * sums >= present().count() && (sums > 1 || row - first > 1) {
            found.push(row);
            first = row + 1;
        } else if failures == MOST_FAILURES {
            break;
        } else {
            failures += 1;
        }
    }
    found
}

fn at_the_edges(draft: &Draft) -> Vec<usize> {
    let rows = draft.numbers.nrows();
    let mut kept = 0..rows;
    while kept.len() > FEWEST_ROWS && rows - kept.len() <= MOST_SUMMARY_ROWS {
        // A block of summary rows is taken from its inner edge, where the sums still agree.
        let labelled = |&row: &usize| {
            label(draft, row).is_some_and(|(_, text)| LABELS.contains(&text.as_str()))
        };
        let block = kept
            .clone()
            .skip(FEWEST_ROWS)
            .rev()
            .take(MOST_SUMMARY_ROWS)
            .take_while(labelled)
            .last()
            .unwrap_or(kept.end - 1);
        if (block..kept.end).any(|row| is_total(draft, row, kept.start..block)) {
            kept.end = block;
        } else if kept.start == 0 && is_total(draft, 0, 1..kept.end) {
            kept.start = 1;
        } else {
            break;
        }
    }
    (0..kept.start).chain(kept.end..rows).collect()
}

/// `rows` is ascending.
fn leave_out(draft: &mut Draft, rows: &[usize]) {
    let Some(typed) = draft.typed.as_ref().filter(|_| !rows.is_empty()) else {
        return;
    };
    let first = rows
        .iter()
        .take(ROWS_NAMED)
        .map(|&row| TotalRow {
            line: typed.line_of(row),
            label: label_as_typed(draft, row),
        })
        .collect();
    draft.notes.push(Note::TotalsLeftOut {
        rows: rows.len(),
        first,
    });

    let kept: Vec<usize> = (0..draft.numbers.nrows())
        .filter(|row| rows.binary_search(row).is_err())
        .collect();
    draft.numbers = Array2::from_shape_fn((kept.len(), draft.columns.len()), |(row, at)| {
        draft.numbers[[kept[row], at]]
    });
    for texts in draft
        .columns
        .iter_mut()
        .filter_map(|column| column.texts.as_mut())
    {
        *texts = kept.iter().map(|&row| texts.get(row)).collect();
    }
    if let Some(typed) = &mut draft.typed {
        typed.keep(&kept);
    }
}

fn label_as_typed(draft: &Draft, row: usize) -> Option<String> {
    let (column, _) = label(draft, row)?;
    let texts = draft.columns[column].texts.as_ref()?;
    Some(texts.get(row).trim().to_owned())
}

fn adds_up(draft: &Draft, column: usize, rows: Range<usize>, total: f64) -> bool {
    let sum: f64 = draft
        .numbers
        .slice(s![rows, column])
        .iter()
        .filter(|value| !value.is_nan())
        .sum();
    (sum - total).abs() <= SLACK * total.abs()
}

/// The row's first word, tidied, with its column.
fn label(draft: &Draft, row: usize) -> Option<(usize, String)> {
    let word = |(at, column): (usize, &Column)| {
        let text = column
            .texts
            .as_ref()?
            .get(row)
            .trim_matches(|character: char| !character.is_alphanumeric());
        (draft.numbers[[row, at]].is_nan() && !text.is_empty()).then(|| (at, text.to_lowercase()))
    };
    draft.columns.iter().enumerate().find_map(word)
}

fn is_total(draft: &Draft, row: usize, others: Range<usize>) -> bool {
    let label = label(draft, row);
    // Checking the size first spares most tables the sums.
    let is_large = |&(at, value): &(usize, &f64)| {
        others
            .clone()
            .map(|other| draft.numbers[[other, at]])
            .all(|other| LEAST_GROWTH * other.abs() < value.abs() || other.is_nan())
    };
    let values = draft.numbers.row(row);
    let present = || {
        values
            .iter()
            .enumerate()
            .filter(|(_, value)| !value.is_nan())
            .take(COLUMNS_SUMMED)
    };
    let sums = present()
        .filter(is_large)
        .filter(|&(at, &value)| adds_up(draft, at, others.clone(), value))
        .count();

    let named = label.is_some_and(|(at, text)| {
        let Some(texts) = &draft.columns[at].texts else {
            return false;
        };
        let unique = || {
            others
                .clone()
                .all(|other| texts.get(other) != texts.get(row))
        };
        let hinted = text.split_whitespace().any(|word| LABELS.contains(&word));
        (hinted && sums > 0)
            || (LABELS[..PLAIN_LABELS].contains(&text.as_str()) && text != "all" && unique())
    });
    named || (others.len() >= FEWEST_ROWS_UNLABELLED && sums >= 2 && 2 * sums >= present().count())
}
