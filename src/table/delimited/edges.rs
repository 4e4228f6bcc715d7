//! Where the table begins and ends: titles and the header above it, notes below it.

use std::collections::HashSet;
use std::ops::Range;

use super::sample::{Kind, Record, Sample, most_common};
use super::shape::Shape;
use super::split::{after_bom, line_at, line_number};
use crate::settings::ReadOptions;
use crate::words::{count, quoted};

pub struct Edges {
    pub header: Option<Header>,
    pub width: usize,
    /// Which columns are mostly numbers in the first rows.
    pub numeric: Vec<bool>,
    pub body: Range<usize>,
    pub notes: Vec<String>,
}

pub struct Header {
    pub names: Vec<String>,
    pub line: String,
}

impl Edges {
    pub fn find(text: &str, start: usize, sample: &Sample, options: &ReadOptions) -> Self {
        let (shape, records) = (Shape::of(sample), &sample.records);
        let start_of = |at: usize| records.get(at).map_or(text.len(), |record| record.start);
        let (header, first_row) = match (options.skip, options.header) {
            (Some(_), None) => shape
                .find_header(text, 0)
                .0
                .filter(|&at| at == 0)
                .map_or((None, 0), |_| (Some(0), 1)),
            (Some(_), Some(has)) => (has.then_some(0), usize::from(has)),
            (None, given) => match (shape.find_header(text, shape.last_restart()), given) {
                ((None, first_row), Some(true)) => (Some(first_row), first_row + 1),
                ((Some(header), _), Some(false)) => (None, header),
                (found, _) => found,
            },
        };
        let header = header.filter(|&at| at < records.len());
        let top = match header {
            Some(at) if at + 1 == first_row => records[at].end,
            _ => start_of(first_row),
        };
        let end = shape.find_end(text, top);

        let mut notes = Vec::new();
        let mut note = |range: Range<usize>, place: &str| {
            let mut lines = text[range.clone()]
                .split(['\n', '\r'])
                .filter(|line| line.contains(|it: char| it.is_alphanumeric() || it == '-'));
            if let Some(first) = lines.next() {
                let line = line_number(text, range.start + text[range].find(first).unwrap_or(0));
                notes.push(format!(
                    "{} {place} skipped, from line {line}: {}",
                    count(1 + lines.count(), "line"),
                    quoted(first.trim())
                ));
            }
        };
        note(
            after_bom(text)..start_of(header.unwrap_or(first_row)).max(start),
            "above the table",
        );
        note(
            header.map_or(top, |at| records[at].end)..top,
            "under the header",
        );
        note(end..text.len(), "below the table");
        if let Some(names) = header
            .map(|at| &records[at])
            .filter(|names| shape.is_data(names) && options.header.is_none())
        {
            let line = line_number(text, names.start);
            notes.push(format!(
                "the numbers in line {line} were taken as names; --header no reads them as data"
            ));
        }

        let rows = || {
            records
                .iter()
                .skip(first_row)
                .filter(|record| !record.is_comment && record.start < end)
        };
        let reach = most_common(rows().map(Record::reach)).unwrap_or(0);
        let header = header.map(|at| Header {
            names: names(&records[at], reach, rows()),
            line: line_at(text, records[at].start).to_owned(),
        });
        let regular = rows().filter(|row| row.cells.len() <= sample.width);
        let width = header.as_ref().map_or_else(
            || regular.map(Record::reach).max().unwrap_or(0),
            |header| header.names.len(),
        );
        Self {
            header,
            width: width.max(1),
            numeric: shape.numeric,
            body: top..end,
            notes,
        }
    }
}

/// The header's names, for rows that mostly have `reach` cells.
fn names<'a>(
    header: &Record,
    reach: usize,
    mut rows: impl Iterator<Item = &'a Record>,
) -> Vec<String> {
    let mut names = header.cells[..header.reach().max(reach).min(header.cells.len())].to_vec();
    let mut seen = HashSet::new();
    let has_row_name = |row: &'a Record| {
        !matches!(row.kinds[0], Kind::Number(value) if value.fract() != 0.0)
            && seen.insert(&row.cells[0])
    };
    // R writes no name above its row names.
    if header.reach() + 1 == reach && names.len() < reach && rows.all(has_row_name) {
        names.insert(0, String::new());
    }
    names
}
