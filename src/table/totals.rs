//! Rows of totals and subtotals. Left in, they make a cluster of their own.

use std::ops::Range;

use ndarray::{Array2, s};

use super::{Note, draft::Draft};
use crate::words::{list_by, quoted};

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
            .take(3)
            .map(|texts| texts.get(row));
        cells.any(|cell| cell.len() < 80 && (cell.contains("otal") || cell.contains("OTAL")))
    };
    let (mut found, mut first) = (Vec::new(), 0);
    // A label that keeps failing to add up is an ordinary one, and each try is a pass over the rows.
    let mut failures = 0;
    for row in (1..draft.numbers.nrows()).filter(mentions_total) {
        let values = draft.numbers.row(row);
        let present = || {
            values
                .iter()
                .enumerate()
                .filter(|(_, value)| value.abs() > 0.0)
                .take(32)
        };
        let sums = present()
            .filter(|&(at, &value)| adds_up(draft, at, first..row, value))
            .count();
        if sums > 0 && 2 * sums >= present().count() && (sums > 1 || row - first > 1) {
            found.push(row);
            first = row + 1;
        } else if failures == 8 {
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
    while kept.len() > 2 && rows - kept.len() <= 8 {
        // A block of summary rows is taken from its inner edge, where the sums still agree.
        let labelled = |&row: &usize| {
            label(draft, row).is_some_and(|(_, text)| LABELS.contains(&text.as_str()))
        };
        let block = kept
            .clone()
            .skip(2)
            .rev()
            .take(8)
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
    let name = |&row: &usize| {
        let word = label(draft, row)
            .and_then(|(at, _)| Some(quoted(draft.columns[at].texts.as_ref()?.get(row).trim())));
        format!(
            "line {}{}",
            typed.line_of(row),
            word.map_or(String::new(), |word| format!(" ({word})"))
        )
    };
    let fate = if rows.len() == 1 {
        "looks like a total and was"
    } else {
        "look like totals and were"
    };
    draft.notes.push(Note::fact(format!(
        "{} {fate} left out",
        list_by(rows, 4, name)
    )));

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
    draft.typed.iter_mut().for_each(|typed| typed.keep(&kept));
}

/// With some slack, since a total may have been summed before rounding.
fn adds_up(draft: &Draft, column: usize, rows: Range<usize>, total: f64) -> bool {
    let sum: f64 = draft
        .numbers
        .slice(s![rows, column])
        .iter()
        .filter(|value| !value.is_nan())
        .sum();
    (sum - total).abs() <= 2e-3 * total.abs()
}

/// The row's first word, tidied, with its column.
fn label(draft: &Draft, row: usize) -> Option<(usize, String)> {
    let word = |(at, column): (usize, &super::Column)| {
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
    // A sum that is no larger than a row is chance. Checking that first spares most tables the sums.
    let is_large = |&(at, value): &(usize, &f64)| {
        others
            .clone()
            .map(|other| draft.numbers[[other, at]])
            .all(|other| 1.2 * other.abs() < value.abs() || other.is_nan())
    };
    let values = draft.numbers.row(row);
    let present = || {
        values
            .iter()
            .enumerate()
            .filter(|(_, value)| !value.is_nan())
            .take(32)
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
    named || (others.len() >= 4 && sums >= 2 && 2 * sums >= present().count())
}
