//! Fitting text to a width.

use textwrap::{Options, WordSeparator, WordSplitter, WrapAlgorithm};
use unicode_width::UnicodeWidthStr;

use crate::analysis::profile::ProfileLine;
use crate::table::Table;
use crate::words::{clip, measure, percent, visible};

/// A number of this length or more is rounded, since its last digits only take room.
const WIDEST_NUMBER: usize = 11;
/// No pane shows more of a cell, which may be megabytes long.
const WIDEST_CELL: usize = 200;

/// Breaks text at spaces into lines of at most `width` cells; a longer word is cut where it is drawn.
pub fn wrap(text: &str, width: usize) -> Vec<String> {
    break_lines(text, width, false)
}

/// The same, but a longer word is broken too, so that all of the text shows.
pub fn wrap_whole(text: &str, width: usize) -> Vec<String> {
    break_lines(text, width, true)
}

fn break_lines(text: &str, width: usize, breaks_words: bool) -> Vec<String> {
    let options = Options::new(width)
        .wrap_algorithm(WrapAlgorithm::FirstFit)
        .word_separator(WordSeparator::AsciiSpace)
        .word_splitter(WordSplitter::NoHyphenation)
        .break_words(breaks_words);
    let text = visible(text);
    textwrap::wrap(&text, options)
        .into_iter()
        .map(String::from)
        .collect()
}

/// As much of the text's end as fits in `width` cells.
pub fn tail(text: &str, width: usize) -> String {
    let text = visible(text);
    let mut rest = text.chars();
    while rest.as_str().width() > width {
        rest.next();
    }
    rest.as_str().to_owned()
}

/// `0.45` as `.45` and `-0.2` as `-.2`, where a cell counts.
pub fn without_leading_zero(number: &str) -> String {
    number.replacen("0.", ".", 1)
}

/// The cells as typed, but for long numbers, which are rounded.
pub fn cells_of(table: &Table, row: usize, columns: &[usize]) -> Vec<String> {
    let mut cells = Vec::new();
    for run in columns.chunk_by(|a, b| a + 1 == *b) {
        table.for_each_cell(row, run[0]..run[0] + run.len(), |cell| {
            let column = columns[cells.len()];
            cells.push(shown_cell(table, row, column, cell.trim()));
        });
    }
    cells
}

fn shown_cell(table: &Table, row: usize, column: usize, typed: &str) -> String {
    // A whole number may be an id, every digit of which counts.
    let may_round = typed.len() >= WIDEST_NUMBER && !table.columns[column].tally.whole;
    match table.numbers.get([row, column]) {
        Some(&value) if may_round && value.is_finite() => measure(value),
        _ => clip(typed, WIDEST_CELL),
    }
}

/// A mean or a share, as the line has them.
pub fn figure(line: &ProfileLine, value: f64) -> String {
    if line.is_share && !value.is_nan() {
        percent(value)
    } else {
        measure(value)
    }
}
