//! The first records of a file under one delimiter, with what each cell looks like.

use std::collections::BTreeMap;

use crate::settings::Delimiter;
use crate::table::limits::MAX_COLUMNS;
use crate::table::number;
use crate::table::split::{self, Splitter};

const MOST_RECORDS: usize = 200;
const ENOUGH_RECORDS: usize = 10;
const ENOUGH_BYTES: usize = 64 << 10;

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
        let skipped = if is_comment && !line.starts_with("# of ") {
            line.len() - line.trim_start_matches(['#', ' ']).len()
        } else {
            0
        };
        let mut cells = Vec::new();
        let keep = |cell: &str| cells.extend((cells.len() <= MAX_COLUMNS).then(|| cell.to_owned()));
        let within = if is_comment {
            &text[..start + line.len()]
        } else {
            text
        };
        let end = Splitter::new(delimiter)
            .split(within, start + skipped, keep)
            .ok()
            .filter(|_| !is_comment);
        let kind = |cell: &String| match number::read_any(cell) {
            Some(reading) if reading.unit.is_empty() => Kind::Number(reading.value),
            Some(_) => Kind::Measure,
            None if cell.trim().is_empty() => Kind::Blank,
            None if number::is_missing(cell) => Kind::Missing,
            None => Kind::Text,
        };
        let is_broken = end.is_none() && !is_comment;
        let end = end.unwrap_or_else(|| split::next_line(text, start));
        Self {
            start,
            end,
            kinds: cells.iter().map(kind).collect(),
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
        let is_rule = |cell: &String| cell.chars().all(|character| "-=_:+* ".contains(character));
        self.filled() == 0
            || (self.cells.iter().all(is_rule)
                && self.cells.iter().any(|cell| cell.trim().len() > 2))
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
        let (mut records, mut at, mut follows_blank) = (Vec::new(), start, false);
        let mut rows = 0;
        while at < text.len()
            && rows < MOST_RECORDS
            && (rows < ENOUGH_RECORDS || at - start < ENOUGH_BYTES)
        {
            let record = Record {
                follows_blank,
                ..Record::at(text, at, delimiter)
            };
            (at, follows_blank) = (record.end, record.is_blank());
            if !follows_blank {
                rows += usize::from(!record.is_comment || records.len() > 50 * MOST_RECORDS);
                records.push(record);
            }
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

/// The larger wins a tie.
pub fn most_common(values: impl Iterator<Item = usize>) -> Option<usize> {
    let mut counts = BTreeMap::new();
    values.for_each(|value| *counts.entry(value).or_insert(0) += 1);
    counts
        .into_iter()
        .max_by_key(|&(_, count)| count)
        .map(|(value, _)| value)
}
