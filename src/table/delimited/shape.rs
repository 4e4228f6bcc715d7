//! What a table's ordinary rows look like, to tell other lines from them.

use super::preview::{Kind, Preview, Record};
use crate::settings::Delimiter;

/// How many lines of titles or of remarks are looked for.
pub const MARGIN: usize = 40;
/// The first one in so many rows may be titles, a header or units, and do not count as ordinary.
const ROWS_PER_SUSPECT: usize = 4;

pub struct Shape<'a> {
    pub preview: &'a Preview,
    /// Which columns have more numbers than words.
    pub numeric: Vec<bool>,
    /// Which columns have a unit after most of their numbers.
    with_units: Vec<bool>,
    /// How many cells an ordinary row fills.
    pub filled: usize,
}

impl<'a> Shape<'a> {
    pub fn of(preview: &'a Preview) -> Self {
        let regular: Vec<&Record> = preview.regular().collect();
        let suspects = regular.len().div_ceil(ROWS_PER_SUSPECT);
        let last = regular.len().saturating_sub(1);
        let ordinary = &regular[suspects.min(last)..];

        let mut numeric = Vec::new();
        let mut with_units = Vec::new();
        for column in 0..preview.width {
            let kinds = || ordinary.iter().map(|record| record.kinds[column]);
            let numbers = kinds()
                .filter(|kind| matches!(kind, Kind::Number(_)))
                .count();
            let measures = kinds().filter(|&kind| kind == Kind::Measure).count();
            let words = kinds().filter(|&kind| kind == Kind::Text).count();
            numeric.push(numbers + measures > words);
            with_units.push(measures > numbers);
        }
        Self {
            preview,
            numeric,
            with_units,
            filled: median_filled(ordinary),
        }
    }

    pub fn has_numbers(&self) -> bool {
        self.numeric.contains(&true)
    }

    /// How many of the numeric columns hold a number in this record.
    pub fn numbers_in(&self, record: &Record) -> usize {
        self.numeric_cells(record)
            .filter(|&(column, kind)| self.is_number(column, kind))
            .count()
    }

    /// How many of the numeric columns hold a word in this record.
    pub fn words_in(&self, record: &Record) -> usize {
        self.numeric_cells(record)
            .filter(|&(column, kind)| !kind.is_absent() && !self.is_number(column, kind))
            .count()
    }

    fn numeric_cells(&self, record: &Record) -> impl Iterator<Item = (usize, Kind)> {
        let cells = record.kinds.iter().copied().enumerate();
        cells.filter(|&(column, _)| self.numeric.get(column) == Some(&true))
    }

    fn is_number(&self, column: usize, kind: Kind) -> bool {
        match kind {
            Kind::Number(_) => true,
            Kind::Measure => self.with_units[column],
            Kind::Text | Kind::Blank | Kind::Missing => false,
        }
    }

    /// Whether it fills over half as many cells as an ordinary row. An index needs no name above it.
    pub fn is_full(&self, record: &Record) -> bool {
        let is_one_short = record.cells.len() + 1 == self.preview.width && record.filled() > 1;
        let has_unnamed_index = record.kinds[0] == Kind::Blank || is_one_short;
        2 * (record.filled() + usize::from(has_unnamed_index)) > self.filled
    }

    pub fn could_be_header(&self, record: &Record) -> bool {
        let length = record.cells.len();
        let width = self.preview.width;
        // Any comment, and any title that is split at spaces, has words: only their count can tell.
        let fits = match self.preview.delimiter {
            _ if record.is_comment => length == width,
            Delimiter::Spaces => length == width || length + 1 == width,
            _ => true,
        };
        let words = self.words_in(record);
        fits && self.is_full(record) && words > 0 && words >= self.numbers_in(record)
    }

    pub fn is_data(&self, record: &Record) -> bool {
        let is_wide_enough = record.cells.len() >= self.preview.width || self.is_full(record);
        !record.is_comment
            && self.numbers_in(record) > 0
            && is_wide_enough
            && !self.could_be_header(record)
    }
}

fn median_filled(records: &[&Record]) -> usize {
    let mut filled: Vec<usize> = records.iter().map(|record| record.filled()).collect();
    filled.sort_unstable();
    filled.get(filled.len() / 2).copied().unwrap_or(1)
}
