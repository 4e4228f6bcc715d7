//! One stretch of the rows, read line by line.

use std::ops::Range;

use super::edges::Edges;
use super::preview::{Kind, Record};
use crate::progress::Progress;
use crate::settings::{Decimal, Delimiter};
use crate::table::fault::{BadCell, Fault, Result};
use crate::table::note::Oddity;
use crate::table::number;
use crate::table::split::{self, Splitter, line_number};
use crate::table::typed::{Aside, AsideKind};

/// A piece can be the whole file, so it looks out for cancellation on the way.
const ROWS_PER_CHECK: usize = 4096;

pub struct Piece {
    /// The rows that were set aside for it, one for each line.
    pub slots: usize,
    pub starts: Vec<usize>,
    pub asides: Vec<Aside>,
    /// Which columns have a cell that is not a plain number.
    pub untidy: Vec<bool>,
    /// In the order of [`Oddity::ALL`].
    pub oddities: [Sightings; Oddity::ALL.len()],
}

#[derive(Clone, Copy, Default)]
pub struct Sightings {
    pub count: usize,
    /// Where in the text the first begins.
    pub first: Option<usize>,
}

/// What splitting a line showed.
struct Line {
    start: usize,
    next: std::result::Result<usize, BadCell>,
    cells: usize,
    has_number: bool,
    /// The first value past the table's last column.
    extra: Option<String>,
}

pub struct PieceReader<'a> {
    pub text: &'a str,
    pub delimiter: Delimiter,
    pub edges: &'a Edges,
    /// With none, only whole numbers are plain.
    pub plain_mark: Option<Decimal>,
    pub progress: &'a Progress,
}

impl PieceReader<'_> {
    /// Puts the plain numbers into `values`, row after row.
    pub fn read(&self, range: Range<usize>, values: &mut [f64]) -> Result<Piece> {
        let text = &self.text[..range.end];
        let width = self.edges.width;
        let slots = values.len() / width;
        let mut piece = Piece {
            slots,
            starts: Vec::with_capacity(slots),
            asides: Vec::new(),
            untidy: vec![false; width],
            oddities: Default::default(),
        };
        let mut at = range.start;
        while at < range.end {
            let row = &mut values[piece.starts.len() * width..][..width];
            let line = self.read_line(text, at, row, &mut piece.untidy);
            if let Some((oddity, kind)) = self.reason_to_skip(&line) {
                piece.asides.push(Aside { start: at, kind });
                piece.count(oddity, at);
                at = split::next_line(text, at);
                continue;
            }
            if !line.has_number && self.begins_second_table(at) {
                return Err(Fault::SecondTable {
                    line: line_number(text, at),
                });
            }
            if line.cells < width {
                piece.count(Oddity::Short, at);
                row[line.cells..].fill(f64::NAN);
            }
            piece.starts.push(at);
            at = self.accept(line)?;
            if piece.starts.len().is_multiple_of(ROWS_PER_CHECK) {
                self.progress.check()?;
            }
        }
        self.progress.advance(range.len())?;
        Ok(piece)
    }

    #[inline(always)]
    fn read_line(&self, text: &str, start: usize, row: &mut [f64], untidy: &mut [bool]) -> Line {
        let mut cells = 0;
        let mut has_number = false;
        let mut extra = None;
        let next = Splitter::new(self.delimiter).split(text, start, |cell| {
            if cells >= row.len() {
                if extra.is_none() && !cell.trim().is_empty() {
                    extra = Some(cell.to_owned());
                }
            } else if !untidy[cells] {
                match number::plain(cell, self.plain_mark) {
                    Some(value) if !is_long_id(cell, value) => {
                        row[cells] = value;
                        has_number |= !value.is_nan();
                    }
                    _ => untidy[cells] = true,
                }
            }
            cells += 1;
        });
        Line {
            start,
            next,
            cells,
            has_number,
            extra,
        }
    }

    #[inline]
    fn reason_to_skip(&self, line: &Line) -> Option<(Oddity, AsideKind)> {
        if self.repeats_header(line) {
            Some((Oddity::Header, AsideKind::Header))
        } else if self.is_comment(line) {
            Some((Oddity::Comment, AsideKind::Comment))
        } else if !line.has_number && self.is_blank(line.start) {
            Some((Oddity::Blank, AsideKind::Blank))
        } else {
            None
        }
    }

    #[inline]
    fn repeats_header(&self, line: &Line) -> bool {
        let Some(header) = &self.edges.header else {
            return false;
        };
        let is_lone_number = self.edges.width == 1 && line.has_number;
        if is_lone_number || self.text.as_bytes().get(line.start) != header.line.as_bytes().first()
        {
            return false;
        }
        let typed = split::line_at(self.text, line.start);
        // In an export, it has empty cells under the names that were added.
        let names = typed.trim_end_matches(',');
        let begins_header = names.len() < typed.len()
            && header
                .line
                .strip_prefix(names)
                .is_some_and(|rest| rest.starts_with(','));
        (typed == header.line || begins_header) && names.contains(char::is_alphabetic)
    }

    #[inline]
    fn is_comment(&self, line: &Line) -> bool {
        let is_whole = line.cells == self.edges.width;
        let rest = &self.text[line.start..];
        if (is_whole && line.has_number) || !(rest.starts_with('#') || rest.starts_with("\"#")) {
            return false;
        }
        let typed = split::line_at(self.text, line.start);
        let is_marked = split::is_comment(typed.trim_start_matches('"'));
        if !is_marked && line.cells > 1 && !typed.ends_with(',') {
            return false;
        }
        let Some(cells) = split::cells(typed, self.delimiter) else {
            // A quote that opens the line begins a cell of several lines.
            return typed.starts_with('#');
        };
        let others = &cells[1..];
        if is_whole && others.iter().any(|cell| number::read_any(cell).is_some()) {
            return false;
        }
        let stands_alone = self.edges.width > 1 && others.iter().all(String::is_empty);
        is_marked || (stands_alone && !number::is_missing(&cells[0]))
    }

    fn is_blank(&self, start: usize) -> bool {
        let line = split::line_at(self.text, start);
        // This is how a table of one column writes a missing value.
        let is_empty_cell = self.edges.width == 1 && line == "\"\"";
        if is_empty_cell || line.contains(char::is_alphanumeric) {
            return false;
        }
        let record = Record::at(self.text, start, self.delimiter);
        let is_one_line = record.end == split::next_line(self.text, start);
        record.is_blank() && !record.is_broken && is_one_line
    }

    /// Where the next line begins, if this one is a sound row.
    #[inline]
    fn accept(&self, line: Line) -> Result<usize> {
        let width = self.edges.width;
        let number = || line_number(self.text, line.start);
        let next = line.next.map_err(|cell| Fault::BadCell {
            line: number(),
            cell,
        })?;
        if let Some(value) = line.extra {
            return Err(Fault::ValuePastTable {
                line: number(),
                value,
                width,
                delimiter: self.delimiter,
            });
        }
        // Without delimiters of their own, there is no telling which cells are missing.
        let is_aligned = matches!(
            self.delimiter,
            Delimiter::Spaces | Delimiter::Gaps | Delimiter::Tabs
        );
        if line.cells < width && is_aligned {
            return Err(Fault::TooFewValues {
                line: number(),
                values: line.cells,
                width,
            });
        }
        Ok(next)
    }

    /// After a blank line, words where the numbers go begin another table, whose rows must not join these.
    fn begins_second_table(&self, start: usize) -> bool {
        if !split::follows_blank(&self.text[self.edges.body.start..start]) {
            return false;
        }
        let record = Record::at(self.text, start, self.delimiter);
        let mut has_word = false;
        for (kind, &is_numeric) in record.kinds.iter().zip(&self.edges.numeric) {
            match kind {
                _ if !is_numeric => {}
                Kind::Blank => {}
                Kind::Text => has_word = true,
                Kind::Number(_) | Kind::Measure | Kind::Missing => return false,
            }
        }
        has_word && record.filled() > 1
    }
}

impl Piece {
    fn count(&mut self, oddity: Oddity, start: usize) {
        let sightings = &mut self.oddities[oddity as usize];
        sightings.count += 1;
        sightings.first.get_or_insert(start);
    }
}

/// Long ids keep their text, since as numbers two of them can be the same.
#[inline(always)]
fn is_long_id(cell: &str, value: f64) -> bool {
    value.abs() >= number::EXACT_WHOLE && !cell.contains(['e', 'E'])
}
