//! Which line is the header, among titles, comments, size lines and units.

use std::cmp::Ordering;
use std::collections::HashSet;

use super::numbered;
use super::preview::{Kind, Record};
use super::shape::{MARGIN, Shape};
use crate::settings::{Delimiter, ReadOptions};

/// This many rows above a blank line and a header are a table, not facts about one.
const ROWS_THAT_BAR_A_RESTART: usize = 2;
/// With no blank line to go by, it takes this many to stop the search for a header further down.
const ROWS_THAT_END_THE_SEARCH: usize = 3;
/// A fact such as `Rows,150` has two cells, so in a table no wider it looks like a row.
const CELLS_IN_A_FACT: usize = 2;
/// Units, a second level of names, and the name of an index.
const MOST_SUBHEADINGS: usize = 3;
/// The rows, the columns, and perhaps the number of classes.
const MOST_CELLS_IN_A_SIZE_LINE: usize = 3;
/// A smaller number is too often the count of the lines by chance.
const FEWEST_ROWS_IN_A_SIZE_LINE: f64 = 10.0;

/// How a table begins, as places among the preview's records.
pub struct Top {
    pub header: Option<usize>,
    pub first_row: usize,
}

impl Top {
    fn headed(header: usize) -> Self {
        Self {
            header: Some(header),
            first_row: header + 1,
        }
    }

    fn bare(first_row: usize) -> Self {
        Self {
            header: None,
            first_row,
        }
    }
}

pub fn find_top(shape: &Shape<'_>, text: &str, options: &ReadOptions) -> Top {
    // --skip says where the table begins, so the only question is whether that line is a header.
    if options.skip.is_some() {
        let has_header = options
            .header
            .unwrap_or_else(|| guess_top(shape, text, 0).header == Some(0));
        return if has_header {
            Top::headed(0)
        } else {
            Top::bare(0)
        };
    }
    let guess = guess_top(shape, text, last_restart(shape));
    match (guess.header, options.header) {
        (None, Some(true)) => Top::headed(guess.first_row),
        (Some(header), Some(false)) => Top::bare(header),
        _ => guess,
    }
}

/// A header after a blank line starts the table afresh: what came before was a block of facts about it.
fn last_restart(shape: &Shape<'_>) -> usize {
    let last = shape.preview.records.len().saturating_sub(1);
    (0..MARGIN.min(last))
        .rfind(|&at| restarts(shape, at))
        .unwrap_or(0)
}

fn restarts(shape: &Shape<'_>, at: usize) -> bool {
    let records = &shape.preview.records;
    let could_be_fact =
        |record: &Record| shape.preview.width <= CELLS_IN_A_FACT && record.has_text();
    let rows_above = records[..at]
        .iter()
        .filter(|above| is_full_row(shape, above) && !could_be_fact(above));
    records[at].follows_blank
        && is_header_of_words(shape, &records[at])
        && rows_above.count() < ROWS_THAT_BAR_A_RESTART
}

fn is_full_row(shape: &Shape<'_>, record: &Record) -> bool {
    shape.is_data(record) && shape.is_full(record)
}

fn is_header_of_words(shape: &Shape<'_>, record: &Record) -> bool {
    shape.could_be_header(record) && shape.numbers_in(record) == 0
}

fn guess_top(shape: &Shape<'_>, text: &str, from: usize) -> Top {
    if !shape.has_numbers() {
        return top_of_words(shape);
    }
    let records = &shape.preview.records;
    let found = scan_to_data(shape, text, from);
    let data = found.first_row;
    if begins_with_numbered_header(shape, &found) {
        return Top::headed(data);
    }
    match found.header {
        // A comment is a header only right above the rows.
        Some(header) if records[header].is_comment && header + 1 != data => Top::bare(data),
        Some(header) => {
            let subheadings = count_subheadings(shape, &records[header + 1..data]);
            Top {
                header: Some(header),
                first_row: header + 1 + subheadings,
            }
        }
        None => {
            let last_title = records[..data].iter().rposition(is_title);
            Top::bare(last_title.map_or(0, |title| title + 1))
        }
    }
}

/// Rows with every value missing are rows all the same.
fn is_title(record: &Record) -> bool {
    record.is_comment || !record.kinds.iter().all(|kind| kind.is_absent())
}

/// With no numbers to go by, the first full line is a header unless one of its cells comes again below.
fn top_of_words(shape: &Shape<'_>) -> Top {
    let records = &shape.preview.records;
    let first = records
        .iter()
        .position(|record| !record.is_comment && shape.is_full(record))
        .unwrap_or(0);
    let mut below = records.iter().skip(first + 1);
    if below.any(|row| share_a_cell(row, &records[first])) {
        Top::bare(first)
    } else {
        Top::headed(first)
    }
}

fn share_a_cell(one: &Record, other: &Record) -> bool {
    let mut pairs = one.cells.iter().zip(&other.cells);
    pairs.any(|(one, other)| one == other && !one.is_empty())
}

/// The first line of data, and the likeliest header above it.
fn scan_to_data(shape: &Shape<'_>, text: &str, from: usize) -> Top {
    let records = &shape.preview.records;
    let mut header: Option<usize> = None;
    for (at, record) in records.iter().enumerate().skip(from) {
        if shape.could_be_header(record) {
            if header.is_none_or(|earlier| is_better_header(shape, record, &records[earlier])) {
                header = Some(at);
            }
            continue;
        }
        let is_row = shape.is_data(record) && !is_size_line(shape, text, record);
        if is_row && (header.is_some() || !header_follows(shape, at)) {
            return Top {
                header,
                first_row: at,
            };
        }
    }
    Top {
        header,
        first_row: records.len(),
    }
}

/// Whether what was taken for the first row is a header made of numbers.
fn begins_with_numbered_header(shape: &Shape<'_>, found: &Top) -> bool {
    let records = &shape.preview.records;
    let Some((first, below)) = records[found.first_row..].split_first() else {
        return false;
    };
    // A sparser line right above it may be only a title.
    let may_be_title =
        |header: usize| header + 1 == found.first_row && records[header].filled() < first.filled();
    found.header.is_none_or(may_be_title)
        && numbered::are_names(first, below, shape.words_in(first) > 0)
}

fn count_subheadings(shape: &Shape<'_>, under_header: &[Record]) -> usize {
    let lines = under_header.iter().take(MOST_SUBHEADINGS).enumerate();
    lines
        .take_while(|&(at, record)| is_subheading(shape, record, at == 0))
        .count()
}

/// Units, or the second line of a header, have words or dashes where the numbers go.
fn is_subheading(shape: &Shape<'_>, record: &Record, is_first: bool) -> bool {
    if shape.numbers_in(record) > 0 {
        false
    } else if shape.words_in(record) > 0 {
        true
    } else if is_first {
        let is_dash = |cell: &String| matches!(cell.trim(), "" | "-");
        record.cells.len() > 1 && record.cells.iter().all(is_dash)
    } else {
        // After one, pandas puts the name of its index on a line of its own.
        record.reach() == 1
    }
}

fn header_follows(shape: &Shape<'_>, at: usize) -> bool {
    if shape.preview.width <= 1 {
        return false;
    }
    let mut rows = 0;
    for record in shape.preview.records[at..].iter().take(MARGIN) {
        rows += usize::from(is_full_row(shape, record));
        if rows == ROWS_THAT_END_THE_SEARCH {
            break;
        }
        if !record.is_comment && is_header_of_words(shape, record) {
            return true;
        }
    }
    false
}

/// How much a line is like a header. Each field outranks those after it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Merit {
    is_uncommented: bool,
    fits: bool,
    names: usize,
}

fn merit(shape: &Shape<'_>, record: &Record) -> Merit {
    let cells = record.cells.iter().map(|cell| cell.trim());
    let distinct: HashSet<&str> = cells.filter(|cell| !cell.is_empty()).collect();
    let words = distinct.len().saturating_sub(shape.numbers_in(record));
    let has_unnamed_index = record.kinds[0] == Kind::Blank;
    Merit {
        is_uncommented: !record.is_comment,
        fits: record.cells.len() == shape.preview.width || record.reach() == shape.filled,
        names: words + usize::from(has_unnamed_index),
    }
}

fn is_better_header(shape: &Shape<'_>, later: &Record, earlier: &Record) -> bool {
    match merit(shape, later).cmp(&merit(shape, earlier)) {
        Ordering::Greater => true,
        Ordering::Less => false,
        // The later is a row of units, unless the earlier could be a title that happens to fit.
        Ordering::Equal => {
            let could_be_title = earlier.is_comment
                || earlier.cells[0].ends_with(':')
                || !matches!(shape.preview.delimiter, Delimiter::Byte(_));
            could_be_title && !later.cells[0].starts_with(['(', '['])
        }
    }
}

/// `1024 32`: the number of rows and of columns, perhaps without a column of labels.
fn is_size_line(shape: &Shape<'_>, text: &str, record: &Record) -> bool {
    let [Kind::Number(rows), Kind::Number(columns), ..] = record.kinds[..] else {
        return false;
    };
    let width = shape.preview.width as f64;
    let lines_below = text[record.end..]
        .split(['\n', '\r'])
        .filter(|line| !line.trim().is_empty());
    record.cells.len() <= MOST_CELLS_IN_A_SIZE_LINE
        && (columns == width || columns + 1.0 == width)
        && rows >= FEWEST_ROWS_IN_A_SIZE_LINE
        && rows == lines_below.count() as f64
}
