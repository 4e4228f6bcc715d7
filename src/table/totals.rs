//! Rows of totals at the top or bottom of a table. Left in, they make a cluster of their own.

use std::ops::Range;

use ndarray::s;

use super::{Note, draft::Draft};
use crate::words::quoted;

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
    let mut kept = 0..draft.numbers.nrows();
    while kept.len() > 2 {
        // A block of summary rows is taken from its inner edge, where the sums still agree.
        let labelled = |&row: &usize| label(draft, row).is_some_and(|(_, text)| LABELS.contains(&text.as_str()));
        let block = kept.clone().skip(2).rev().take(8).take_while(labelled).last().unwrap_or(kept.end - 1);
        let bottom = (block..kept.end).any(|row| is_total(draft, row, kept.start..block));
        let removed = match bottom {
            true => block..std::mem::replace(&mut kept.end, block),
            false if kept.start == 0 && is_total(draft, 0, 1..kept.end) => std::mem::replace(&mut kept.start, 1)..1,
            false => break,
        };
        for row in removed {
            let line = draft.typed.as_ref().map_or(0, |typed| typed.line_of(row));
            let name =
                label(draft, row).and_then(|(at, _)| Some(quoted(draft.columns[at].texts.as_ref()?.get(row).trim())));
            let name = name.map_or(String::new(), |name| format!(" ({name})"));
            draft.notes.push(Note::fact(format!("line {line}{name} sums up the other rows and was left out")));
        }
        if draft.numbers.nrows() - kept.len() > 8 {
            break;
        }
    }
    if kept.len() < draft.numbers.nrows() {
        draft.numbers.slice_collapse(s![kept.clone(), ..]);
        for texts in draft.columns.iter_mut().filter_map(|column| column.texts.as_mut()) {
            *texts = kept.clone().map(|row| texts.get(row)).collect();
        }
        draft.typed.iter_mut().for_each(|typed| typed.keep(kept.clone()));
    }
}

/// The row's first word, tidied, with its column.
fn label(draft: &Draft, row: usize) -> Option<(usize, String)> {
    let word = |(at, column): (usize, &super::Column)| {
        let text = column.texts.as_ref()?.get(row).trim_matches(|character: char| !character.is_alphanumeric());
        (draft.numbers[[row, at]].is_nan() && !text.is_empty()).then(|| (at, text.to_lowercase()))
    };
    draft.columns.iter().enumerate().find_map(word)
}

fn is_total(draft: &Draft, row: usize, others: Range<usize>) -> bool {
    let label = label(draft, row);
    let agrees = |&(at, &value): &(usize, &f64)| {
        let column = draft.numbers.slice(s![others.clone(), at]);
        let (sum, largest) = column
            .iter()
            .filter(|value| !value.is_nan())
            .fold((0.0, 0.0f64), |(sum, top), value| (sum + value, top.max(value.abs())));
        // A total may have been summed before rounding. One that is no larger than a row is chance.
        (sum - value).abs() <= 2e-3 * value.abs() && value.abs() > 1.2 * largest
    };
    // A row that is no larger than the first rows cannot be a total, which spares most tables the sums.
    let large = |&(at, value): &(usize, &f64)| {
        others
            .clone()
            .take(1000)
            .map(|other| draft.numbers[[other, at]].abs())
            .all(|other| other < value.abs() || other.is_nan())
    };
    let values = draft.numbers.row(row);
    let present = || values.iter().enumerate().filter(|(_, value)| !value.is_nan()).take(32);
    let sums = present().filter(large).filter(agrees).count();

    let named = label.is_some_and(|(at, text)| {
        let Some(texts) = &draft.columns[at].texts else { return false };
        let unique = || others.clone().all(|other| texts.get(other) != texts.get(row));
        let hinted = text.split_whitespace().any(|word| LABELS.contains(&word));
        (hinted && sums > 0) || (LABELS[..PLAIN_LABELS].contains(&text.as_str()) && text != "all" && unique())
    });
    named || (others.len() >= 4 && sums >= 2 && 2 * sums >= present().count())
}
