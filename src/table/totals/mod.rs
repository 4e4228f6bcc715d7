//! Rows of totals and subtotals. Left in, they make a cluster of their own.
//!
//! A label only says what to check: a row is left out when its numbers bear that out.

mod evidence;

use std::ops::Range;

use ndarray::Array2;

use super::column::Column;
use super::draft::Draft;
use super::note::{Note, TotalRow};
use evidence::{Evidence, Statistic};

/// A subtotal's label is short, and in one of the first few columns of text.
const LABEL_COLUMNS: usize = 3;
const LABEL_BYTES: usize = 80;
/// A label that keeps failing to add up is an ordinary one, and each try is a pass over the rows.
const MOST_FAILURES: usize = 8;
/// A block of summaries (sum, mean, min and so on) is no longer than this.
const MOST_SUMMARY_ROWS: usize = 8;
/// A total is of at least two rows.
const FEWEST_ROWS: usize = 2;
/// How many of the rows that were left out a note names.
const ROWS_NAMED: usize = 4;

pub fn remove(draft: &mut Draft) {
    leave_out(draft, &subtotals(draft));
    leave_out(draft, &at_the_edges(draft));
}

/// What a word in a label may stand for.
fn meanings(word: &str) -> &'static [Statistic] {
    match word {
        "total" | "totals" | "overall" | "all" | "gesamt" | "totale" | "totaal" | "итого" => {
            &[Statistic::Sum, Statistic::Mean]
        }
        "subtotal" | "sum" | "summe" | "合计" => &[Statistic::Sum],
        "average" | "avg" | "mean" => &[Statistic::Mean],
        "median" => &[Statistic::Median],
        "std" | "sd" => &[Statistic::Deviation],
        "min" => &[Statistic::Least],
        "max" => &[Statistic::Greatest],
        "count" => &[Statistic::Count],
        _ => &[],
    }
}

/// Rows with `total` in their label that add up the rows since the last such one.
fn subtotals(draft: &Draft) -> Vec<usize> {
    let mut found = Vec::new();
    let mut first = 0;
    let mut failures = 0;
    for row in (1..draft.numbers.nrows()).filter(|&row| mentions_total(draft, row)) {
        if Evidence::new(&draft.numbers, row, first..row).bears_out(Statistic::Sum) {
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

fn mentions_total(draft: &Draft, row: usize) -> bool {
    let texts = draft
        .columns
        .iter()
        .filter_map(|column| column.texts.as_ref());
    let mut cells = texts.take(LABEL_COLUMNS).map(|texts| texts.get(row));
    cells.any(|cell| cell.len() < LABEL_BYTES && (cell.contains("otal") || cell.contains("OTAL")))
}

/// A total in the first row, and a block of summaries in the last few.
fn at_the_edges(draft: &Draft) -> Vec<usize> {
    let rows = draft.numbers.nrows();
    // The block may begin under a first row that is itself a total.
    for first in [0, 1] {
        let earliest = (first + FEWEST_ROWS).max(rows.saturating_sub(MOST_SUMMARY_ROWS));
        for end in earliest..=rows {
            let found = summaries_around(draft, first..end);
            if !found.is_empty() {
                return found;
            }
        }
    }
    Vec::new()
}

/// The rows outside `data` that summarise it, if those next to it do.
fn summaries_around(draft: &Draft, data: Range<usize>) -> Vec<usize> {
    let rows = draft.numbers.nrows();
    let statistic = |row: usize| statistic_in(draft, row, data.clone());
    let mut neighbors = (0..data.start).chain((data.end..rows).take(1));
    if !neighbors.all(|row| statistic(row).is_some()) {
        return Vec::new();
    }
    let mut found = Vec::new();
    // A row of maxima alone may be the largest row, and named Max.
    let mut has_sum_or_mean = false;
    for row in (0..data.start).chain(data.end..rows) {
        if let Some(statistic) = statistic(row) {
            has_sum_or_mean |= matches!(statistic, Statistic::Sum | Statistic::Mean);
            found.push(row);
        } else if !is_labelled_or_empty(draft, row) {
            // Ordinary rows follow, so this is not the table's end.
            return Vec::new();
        }
    }
    if has_sum_or_mean { found } else { Vec::new() }
}

fn is_labelled_or_empty(draft: &Draft, row: usize) -> bool {
    label(draft, row).is_some_and(|(_, text)| named_in(&text).next().is_some())
        || draft.numbers.row(row).iter().all(|value| value.is_nan())
}

fn named_in(label: &str) -> impl Iterator<Item = Statistic> {
    label.split_whitespace().flat_map(meanings).copied()
}

/// Which statistic of the `others` the row holds, if any.
fn statistic_in(draft: &Draft, row: usize, others: Range<usize>) -> Option<Statistic> {
    let evidence = Evidence::new(&draft.numbers, row, others.clone());
    if evidence.shows_a_total() {
        return Some(Statistic::Sum);
    }
    let (column, label) = label(draft, row)?;
    let statistic = named_in(&label).find(|&statistic| evidence.bears_out(statistic))?;
    // A label that other rows have too is a category, whose rows may well be average.
    let texts = draft.columns[column].texts.as_ref()?;
    let is_category = others
        .into_iter()
        .any(|other| texts.get(other) == texts.get(row));
    (statistic == Statistic::Sum || !is_category).then_some(statistic)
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
        typed.set_totals_aside(rows);
    }
}

fn label_as_typed(draft: &Draft, row: usize) -> Option<String> {
    let (column, _) = label(draft, row)?;
    let texts = draft.columns[column].texts.as_ref()?;
    Some(texts.get(row).trim().to_owned())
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
