//! Which line is the header, among titles, comments, size lines and units.

use std::collections::HashSet;

use super::numbered;
use super::sample::{Kind, Record};
use super::shape::{MARGIN, Shape};
use crate::settings::Delimiter;

impl Shape<'_> {
    /// A header after a blank line starts the table afresh: what came before was a block of facts about it.
    pub fn last_restart(&self) -> usize {
        let records = &self.sample.records;
        // With only two columns, a fact such as `Rows,150` fills the width too.
        let is_row = |above: &&Record| {
            self.is_data(above)
                && self.is_full(above)
                && (self.sample.width > 2 || !above.has_text())
        };
        let restarts = |&at: &usize| {
            let record = &records[at];
            record.follows_blank
                && self.could_be_header(record)
                && self.numbers_and_words(record).0 == 0
                && records[..at].iter().filter(is_row).count() < 2
        };
        (0..MARGIN.min(records.len().saturating_sub(1)))
            .rfind(restarts)
            .unwrap_or(0)
    }

    /// The header, if there is one, and the first row, as places in the sample.
    pub fn find_header(&self, text: &str, from: usize) -> (Option<usize>, usize) {
        let records = &self.sample.records;
        if !self.numeric.contains(&true) {
            let first = records
                .iter()
                .position(|record| !record.is_comment && self.is_full(record))
                .unwrap_or(0);
            let repeats = |row: &Record| {
                row.cells
                    .iter()
                    .zip(&records[first].cells)
                    .any(|(cell, name)| cell == name && !name.is_empty())
            };
            return if records.iter().skip(first + 1).any(repeats) {
                (None, first)
            } else {
                (Some(first), first + 1)
            };
        }
        let mut header: Option<usize> = None;
        let mut at = from;
        while let Some(record) = records.get(at) {
            if self.could_be_header(record) {
                header = Some(
                    header
                        .filter(|&earlier| !self.is_better_header(record, &records[earlier]))
                        .unwrap_or(at),
                );
            } else if self.is_data(record)
                && !self.is_size_line(text, record)
                && (header.is_some() || !self.header_follows(at))
            {
                break;
            }
            at += 1;
        }
        let is_numbered = || {
            numbered::are_names(
                &records[at],
                &records[at + 1..],
                self.numbers_and_words(&records[at]).1 > 0,
            )
        };
        let outdone =
            |header: usize| records[header].filled() < records[at].filled() && header + 1 == at;
        match header {
            _ if at < records.len() && header.is_none_or(outdone) && is_numbered() => {
                (Some(at), at + 1)
            }
            Some(header) if records[header].is_comment && header + 1 != at => (None, at),
            Some(header) => {
                // Units, or the second line of a header, have words or dashes where the numbers go.
                // After one, pandas puts the name of its index on a line of its own.
                let is_subheading =
                    |(line, record): &(usize, &Record)| match self.numbers_and_words(record) {
                        (0, 0) if *line == 0 => {
                            record.cells.len() > 1
                                && record
                                    .cells
                                    .iter()
                                    .all(|cell| ["", "-"].contains(&cell.trim()))
                        }
                        (0, 0) => record.reach() == 1,
                        (numbers, _) => numbers == 0,
                    };
                let subheadings = records[header + 1..at]
                    .iter()
                    .take(3)
                    .enumerate()
                    .take_while(is_subheading);
                (Some(header), header + 1 + subheadings.count())
            }
            None => {
                // Rows with every value missing are rows all the same.
                let is_absent = |kind: &Kind| matches!(kind, Kind::Blank | Kind::Missing);
                let is_title =
                    |above: &Record| above.is_comment || !above.kinds.iter().all(is_absent);
                (
                    None,
                    records[..at]
                        .iter()
                        .rposition(is_title)
                        .map_or(0, |title| title + 1),
                )
            }
        }
    }

    fn header_follows(&self, at: usize) -> bool {
        let mut rows = 0;
        let mut soon = self.sample.records[at..]
            .iter()
            .take(MARGIN)
            .take_while(|record| {
                rows += usize::from(self.is_data(record) && self.is_full(record));
                rows < 3
            });
        self.sample.width > 1
            && soon.any(|record| {
                !record.is_comment
                    && self.could_be_header(record)
                    && self.numbers_and_words(record).0 == 0
            })
    }

    fn is_better_header(&self, later: &Record, earlier: &Record) -> bool {
        let worth = |record: &Record| {
            let distinct = record
                .cells
                .iter()
                .map(|cell| cell.trim())
                .filter(|cell| !cell.is_empty())
                .collect::<HashSet<_>>()
                .len();
            let fits = record.cells.len() == self.sample.width || record.reach() == self.filled;
            (
                !record.is_comment,
                fits,
                distinct.saturating_sub(self.numbers_and_words(record).0)
                    + usize::from(record.kinds[0] == Kind::Blank),
            )
        };
        // Between equals the later is a row of units, unless the earlier could be a title that happens to fit.
        let could_be_title = earlier.is_comment
            || earlier.cells[0].ends_with(':')
            || !matches!(self.sample.delimiter, Delimiter::Byte(_));
        worth(later) > worth(earlier)
            || (worth(later) == worth(earlier)
                && could_be_title
                && !later.cells[0].starts_with(['(', '[']))
    }

    /// `1024 32`: the number of rows and of columns.
    fn is_size_line(&self, text: &str, record: &Record) -> bool {
        let [Kind::Number(rows), Kind::Number(columns), ..] = record.kinds[..] else {
            return false;
        };
        let width = self.sample.width as f64;
        let lines = || {
            text[record.end..]
                .split(['\n', '\r'])
                .filter(|line| !line.trim().is_empty())
                .count()
        };
        record.cells.len() <= 3
            && (columns == width || columns + 1.0 == width)
            && rows >= 10.0
            && rows == lines() as f64
    }
}
