//! The first records of a file under one delimiter, with what each cell looks like.

use std::collections::BTreeMap;

use crate::settings::Delimiter;
use crate::table::limits::MAX_COLUMNS;
use crate::table::number;
use crate::table::split::{self, Splitter};

/// Enough rows to outnumber any titles above them.
const MOST_RECORDS: usize = 200;
/// Wide rows are slow to look at under every delimiter, so it stops once it has both of these.
const ENOUGH_RECORDS: usize = 10;
const ENOUGH_BYTES: usize = 64 << 10;
/// Comments do not count as rows, up to this many: a file may be nothing else.
const MOST_FREE_COMMENTS: usize = 50 * MOST_RECORDS;
/// A shorter row of dashes may be a missing value.
const SHORTEST_RULE: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Blank,
    Missing,
    Number(f64),
    /// A number with a unit, which in a column without units is just text.
    Measure,
    Text,
}

impl Kind {
    fn of(cell: &str) -> Self {
        match number::read_any(cell) {
            Some(reading) if reading.unit.is_empty() => Self::Number(reading.value),
            Some(_) => Self::Measure,
            None if cell.trim().is_empty() => Self::Blank,
            None if number::is_missing(cell) => Self::Missing,
            None => Self::Text,
        }
    }

    pub fn is_absent(self) -> bool {
        matches!(self, Self::Blank | Self::Missing)
    }
}

pub struct Record {
    pub start: usize,
    pub end: usize,
    pub cells: Vec<String>,
    pub kinds: Vec<Kind>,
    /// A comment's cells are those after its `#`, since it may be the header.
    pub is_comment: bool,
    pub follows_blank: bool,
    /// Its cells stop at a fault, which reading the rows will report.
    pub is_broken: bool,
}

impl Record {
    pub fn at(text: &str, start: usize, delimiter: Delimiter) -> Self {
        let line = split::line_at(text, start);
        let is_comment = split::is_comment(line);
        let mut cells = Vec::new();
        // One cell over the limit is enough to refuse the table by.
        let keep = |cell: &str| {
            if cells.len() <= MAX_COLUMNS {
                cells.push(cell.to_owned());
            }
        };
        let splitter = Splitter::new(delimiter);
        let mut end = split::next_line(text, start);
        let mut is_broken = false;
        if is_comment {
            // A comment ends with its line, whatever quotes it has.
            _ = splitter.split(without_marker(line), 0, keep);
        } else {
            match splitter.split(text, start, keep) {
                Ok(next) => end = next,
                Err(_) => is_broken = true,
            }
        }
        Self {
            start,
            end,
            kinds: cells.iter().map(|cell| Kind::of(cell)).collect(),
            cells,
            is_comment,
            follows_blank: false,
            is_broken,
        }
    }

    pub fn filled(&self) -> usize {
        self.kinds
            .iter()
            .filter(|&&kind| kind != Kind::Blank)
            .count()
    }

    /// The number of cells up to the last that is not blank.
    pub fn reach(&self) -> usize {
        self.kinds
            .iter()
            .rposition(|&kind| kind != Kind::Blank)
            .map_or(0, |last| last + 1)
    }

    pub fn has_text(&self) -> bool {
        self.kinds.contains(&Kind::Text)
    }

    /// Nothing but blanks, or a rule such as `---|---`.
    pub fn is_blank(&self) -> bool {
        // An export puts an apostrophe before what could be a formula.
        let is_rule = |cell: &String| {
            let mut characters = cell.strip_prefix('\'').unwrap_or(cell).chars();
            characters.all(|character| "-=_:+* ".contains(character))
        };
        self.filled() == 0
            || (self.cells.iter().all(is_rule)
                && self
                    .cells
                    .iter()
                    .any(|cell| cell.trim().len() >= SHORTEST_RULE))
    }
}

/// In `# of rooms`, the sign is part of a name.
fn without_marker(comment: &str) -> &str {
    if comment.starts_with("# of ") {
        comment
    } else {
        comment.trim_start_matches(['#', ' '])
    }
}

pub struct Preview {
    pub delimiter: Delimiter,
    /// Without the blank ones.
    pub records: Vec<Record>,
    /// The most common number of cells, one counting only if nothing else occurs.
    pub width: usize,
}

impl Preview {
    pub fn new(text: &str, start: usize, delimiter: Delimiter) -> Self {
        let mut records = Vec::new();
        let mut at = start;
        let mut follows_blank = false;
        let mut rows = 0;
        while at < text.len() && !is_enough(rows, at - start) {
            let mut record = Record::at(text, at, delimiter);
            at = record.end;
            if record.is_blank() {
                follows_blank = true;
                continue;
            }
            record.follows_blank = follows_blank;
            follows_blank = false;
            if !record.is_comment || records.len() > MOST_FREE_COMMENTS {
                rows += 1;
            }
            records.push(record);
        }
        let widths = records
            .iter()
            .filter(|record| !record.is_comment)
            .map(|record| record.cells.len());
        let width = most_common(widths.filter(|&width| width > 1)).unwrap_or(1);
        Self {
            delimiter,
            records,
            width,
        }
    }

    /// The uncommented records that have the most common number of cells.
    pub fn regular(&self) -> impl Iterator<Item = &Record> {
        self.uncommented()
            .filter(|record| record.cells.len() == self.width)
    }

    pub fn uncommented(&self) -> impl Iterator<Item = &Record> + Clone {
        self.records.iter().filter(|record| !record.is_comment)
    }
}

fn is_enough(rows: usize, bytes: usize) -> bool {
    rows >= MOST_RECORDS || (rows >= ENOUGH_RECORDS && bytes >= ENOUGH_BYTES)
}

/// The larger wins a tie.
pub fn most_common(values: impl Iterator<Item = usize>) -> Option<usize> {
    let mut counts = BTreeMap::new();
    for value in values {
        *counts.entry(value).or_insert(0) += 1;
    }
    counts
        .into_iter()
        .max_by_key(|&(_, count)| count)
        .map(|(value, _)| value)
}
