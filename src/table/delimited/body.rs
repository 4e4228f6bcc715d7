//! The rows, read in parallel pieces.
//!
//! Plain numbers go straight into the matrix. A column with anything else in it has its text
//! collected in a second pass, to be judged as a whole.

use std::ops::Range;

use memchr::memchr_iter;
use ndarray::Array2;
use rayon::prelude::*;

use super::edges::Edges;
use super::sample::{Kind, Record};
use super::split::{self, Fault, Splitter, line_number};
use crate::error::{Error, Result, refuse};
use crate::progress::Progress;
use crate::settings::{Decimal, Delimiter};
use crate::table::column::{Column, Texts};
use crate::table::draft::Mark;
use crate::table::{limits, number};
use crate::words::{count, quoted};

const PIECE_BYTES: usize = 1 << 18;

pub struct Body {
    pub columns: Vec<Column>,
    pub numbers: Array2<f64>,
    pub starts: Vec<usize>,
    pub notes: Vec<String>,
}

pub fn read(
    text: &str,
    delimiter: Delimiter,
    edges: &Edges,
    mark: Mark,
    progress: &Progress,
) -> Result<Body> {
    let plain_mark = match mark {
        Mark::Usual(Decimal::Comma) => None,
        Mark::Given(mark) | Mark::Seen(mark) | Mark::Usual(mark) => Some(mark),
    };
    let reader = Reader {
        text,
        delimiter,
        edges,
        plain_mark,
        progress,
    };
    let (mut values, pieces) = match reader.read_pieces(cut(text, edges.body.clone())) {
        // A stray quote can mislead the cuts, so only a reading in one piece can blame the file.
        Err(Error::Data(_)) => reader.read_pieces(vec![edges.body.clone()])?,
        other => other?,
    };

    let width = edges.width;
    let mut starts = Vec::with_capacity(pieces.iter().map(|piece| piece.starts.len()).sum());
    let mut first_slot = 0;
    for piece in &pieces {
        if first_slot != starts.len() {
            values.copy_within(
                first_slot * width..(first_slot + piece.starts.len()) * width,
                starts.len() * width,
            );
        }
        starts.extend(&piece.starts);
        first_slot += piece.slots;
    }
    values.truncate(starts.len() * width);
    values.shrink_to_fit();

    let untidy: Vec<bool> = (0..width)
        .map(|column| pieces.iter().any(|piece| piece.untidy[column]))
        .collect();
    let heading = |column: usize| {
        edges
            .header
            .as_ref()
            .map(|header| header.names.get(column).cloned().unwrap_or_default())
    };
    let texts = reader
        .collect_texts(&pieces, &untidy)?
        .into_iter()
        .zip(&untidy);
    let columns = texts
        .enumerate()
        .map(|(at, (texts, &untidy))| Column::new(heading(at), untidy.then_some(texts)))
        .collect();
    let numbers = Array2::from_shape_vec((starts.len(), width), values)
        .map_err(|error| Error::Data(error.to_string()))?;
    Ok(Body {
        columns,
        numbers,
        starts,
        notes: notes(text, &pieces),
    })
}

/// Pieces that end at line ends with an even number of quotes before them.
fn cut(text: &str, body: Range<usize>) -> Vec<Range<usize>> {
    let quotes = |range: Range<usize>| memchr_iter(b'"', &text.as_bytes()[range]).count();
    let mut pieces = Vec::new();
    let mut start = body.start;
    while start < body.end {
        let mut end = split::next_line(text, body.end.min(start + PIECE_BYTES)).min(body.end);
        let mut seen = quotes(start..end);
        while seen % 2 == 1 && end < body.end {
            let next = split::next_line(text, end).min(body.end);
            (seen, end) = (seen + quotes(end..next), next);
        }
        pieces.push(start..end);
        start = end;
    }
    pieces
}

/// Lines that are not ordinary rows.
#[derive(Clone, Copy, PartialEq)]
enum Oddity {
    Blank,
    Comment,
    Header,
    Short,
}

struct Piece {
    /// The rows that were set aside for it, one for each line.
    slots: usize,
    starts: Vec<usize>,
    untidy: Vec<bool>,
    /// How many of each oddity, and where the first is.
    oddities: [(usize, usize); 4],
}

fn notes(text: &str, pieces: &[Piece]) -> Vec<String> {
    let kinds = [
        (Oddity::Blank, "blank row", "skipped"),
        (Oddity::Comment, "comment", "skipped"),
        (Oddity::Header, "repeated header", "skipped"),
        (Oddity::Short, "short row", "filled out with missing values"),
    ];
    let note = |(kind, noun, fate): (Oddity, &str, &str)| {
        let found = || {
            pieces
                .iter()
                .map(|piece| piece.oddities[kind as usize])
                .filter(|found| found.0 > 0)
        };
        let line = line_number(text, found().next()?.1);
        Some(format!(
            "{} {fate}, from line {line}",
            count(found().map(|found| found.0).sum(), noun)
        ))
    };
    kinds.into_iter().filter_map(note).collect()
}

struct Reader<'a> {
    text: &'a str,
    delimiter: Delimiter,
    edges: &'a Edges,
    plain_mark: Option<Decimal>,
    progress: &'a Progress,
}

impl Reader<'_> {
    fn read_pieces(&self, ranges: Vec<Range<usize>>) -> Result<(Vec<f64>, Vec<Piece>)> {
        self.progress.begin("Reading", self.edges.body.len());
        let lines = |range: &Range<usize>| {
            let text = &self.text[range.clone()];
            split::count_line_ends(text) + usize::from(!text.ends_with(['\n', '\r']))
        };
        let slots: Vec<usize> = ranges.par_iter().map(lines).collect();
        limits::check_shape(slots.iter().sum(), self.edges.width)?;
        let mut values = vec![0.0; slots.iter().sum::<usize>() * self.edges.width];
        let mut rest = values.as_mut_slice();
        let shares: Vec<_> = slots
            .iter()
            .filter_map(|slots| rest.split_off_mut(..slots * self.edges.width))
            .collect();
        let pieces = ranges
            .into_par_iter()
            .zip(shares)
            .map(|(range, values)| self.read_piece(range, values));
        let pieces = pieces.collect::<Result<_>>()?;
        Ok((values, pieces))
    }

    fn read_piece(&self, range: Range<usize>, values: &mut [f64]) -> Result<Piece> {
        let (text, width) = (&self.text[..range.end], self.edges.width);
        let slots = values.len() / width;
        let mut piece = Piece {
            slots,
            starts: Vec::with_capacity(slots),
            untidy: vec![false; width],
            oddities: [(0, 0); 4],
        };
        let mut at = range.start;
        while at < range.end {
            let row = &mut values[piece.starts.len() * width..][..width];
            let (mut cells, mut has_number, mut extra) = (0, false, None);
            let next = Splitter::new(self.delimiter).split(text, at, |cell| {
                if cells >= width {
                    extra = extra
                        .take()
                        .or_else(|| (!cell.trim().is_empty()).then(|| quoted(cell)));
                } else if !piece.untidy[cells] {
                    match number::plain(cell, self.plain_mark) {
                        // Long ids keep their text, since as numbers two of them can be the same.
                        Some(value)
                            if value.abs() < number::EXACT_WHOLE
                                || value.is_nan()
                                || cell.contains(['e', 'E']) =>
                        {
                            row[cells] = value;
                            has_number |= !value.is_nan();
                        }
                        _ => piece.untidy[cells] = true,
                    }
                }
                cells += 1;
            });
            let oddity = self
                .skipped(at, has_number, cells)
                .or((cells < width).then_some(Oddity::Short));
            if let Some(oddity) = oddity {
                let (seen, first) = &mut piece.oddities[oddity as usize];
                (*seen, *first) = (*seen + 1, if *seen == 0 { at } else { *first });
            }
            if oddity.is_some_and(|oddity| oddity != Oddity::Short) {
                at = split::next_line(text, at);
                continue;
            }
            if !has_number {
                self.check_for_second_table(at)?;
            }
            let next = self.check(at, next, cells, extra)?;
            row[cells.min(width)..].fill(f64::NAN);
            piece.starts.push(std::mem::replace(&mut at, next));
            if piece.starts.len().is_multiple_of(4096) {
                self.progress.check()?;
            }
        }
        self.progress.advance(range.len())?;
        Ok(piece)
    }

    /// Why the line at `at` is not a row, if it is not.
    #[inline]
    fn skipped(&self, at: usize, has_number: bool, cells: usize) -> Option<Oddity> {
        let (rest, line) = (&self.text[at..], || split::line_at(self.text, at));
        let header = self
            .edges
            .header
            .as_ref()
            .filter(|_| self.edges.width > 1 || !has_number);
        if header.is_some_and(|header| {
            rest.starts_with(&header.line)
                && line() == header.line
                && header.line.contains(char::is_alphabetic)
        }) {
            Some(Oddity::Header)
        } else if rest.starts_with('#')
            && (cells != self.edges.width || !has_number)
            && (split::is_comment(line()) || cells == 1 && self.edges.width > 1)
        {
            Some(Oddity::Comment)
        } else if has_number
            || line().contains(char::is_alphanumeric)
            || (self.edges.width == 1 && line() == "\"\"")
        {
            None
        } else {
            let record = Record::at(self.text, at, self.delimiter);
            (record.is_blank()
                && !record.is_broken
                && record.end == split::next_line(self.text, at))
            .then_some(Oddity::Blank)
        }
    }

    #[inline]
    fn check(
        &self,
        at: usize,
        next: std::result::Result<usize, Fault>,
        cells: usize,
        extra: Option<String>,
    ) -> Result<usize> {
        let width = self.edges.width;
        let fault = match (next, extra) {
            (Err(Fault::UnclosedQuote), _) => "has a quote that never closes".to_owned(),
            (Err(Fault::HugeCell), _) => format!(
                "has a cell over the limit of {} MiB",
                limits::MAX_CELL_BYTES >> 20
            ),
            (_, Some(extra)) => {
                let (columns, delimiter) = (count(width, "column"), self.delimiter);
                format!(
                    "has a value, {extra}, past the table's {columns}; a cell with a {delimiter} in it needs quotes"
                )
            }
            // Without delimiters of their own, there is no telling which cells are missing.
            _ if cells < width
                && matches!(
                    self.delimiter,
                    Delimiter::Spaces | Delimiter::Gaps | Delimiter::Tabs
                ) =>
            {
                format!(
                    "has {} for {}; write NA for a missing one",
                    count(cells, "value"),
                    count(width, "column")
                )
            }
            (Ok(next), None) => return Ok(next),
        };
        Err(Error::Data(format!(
            "line {} {fault}",
            line_number(self.text, at)
        )))
    }

    /// After a blank line, words where the numbers go begin another table, whose rows must not join these.
    fn check_for_second_table(&self, at: usize) -> Result<()> {
        if split::follows_blank(&self.text[self.edges.body.start..at]) {
            let record = Record::at(self.text, at, self.delimiter);
            let mut kinds = record
                .kinds
                .iter()
                .zip(&self.edges.numeric)
                .filter(|(_, numeric)| **numeric)
                .map(|(kind, _)| *kind);
            let is_wordy = kinds.clone().any(|kind| kind == Kind::Text)
                && kinds.all(|kind| matches!(kind, Kind::Text | Kind::Blank));
            if is_wordy && record.filled() > 1 {
                let line = line_number(self.text, at);
                refuse!(
                    "line {line} begins a second table; remove it, or pass --skip {} to read that one",
                    line - 1
                );
            }
        }
        Ok(())
    }

    fn collect_texts(&self, pieces: &[Piece], untidy: &[bool]) -> Result<Vec<Texts>> {
        let blank = || untidy.iter().map(|_| Texts::default()).collect::<Vec<_>>();
        let collect = |starts: &[usize]| {
            self.progress.check()?;
            let mut columns = blank();
            for &start in starts {
                let mut slots = columns.iter_mut().zip(untidy);
                let mut keep = |cell: &str| {
                    slots
                        .next()
                        .filter(|slot| *slot.1)
                        .map(|slot| slot.0.push(cell))
                };
                _ = Splitter::new(self.delimiter).split(self.text, start, |cell| _ = keep(cell));
                slots
                    .filter(|slot| *slot.1)
                    .for_each(|slot| slot.0.push(""));
            }
            Ok(columns)
        };
        let mut columns = blank();
        if untidy.contains(&true) {
            // In batches, so that the text is never held twice over.
            for batch in pieces.chunks(64) {
                for part in batch
                    .par_iter()
                    .map(|piece| collect(&piece.starts))
                    .collect::<Result<Vec<_>>>()?
                {
                    columns
                        .iter_mut()
                        .zip(&part)
                        .for_each(|(column, part)| column.append(part));
                }
            }
        }
        Ok(columns)
    }
}
