//! What a table's ordinary rows look like, to tell other lines from them.

use super::sample::{Kind, Record, Sample};
use crate::settings::Delimiter;

/// How many lines of titles or of notes are looked for.
pub const MARGIN: usize = 40;

pub struct Shape<'a> {
    pub sample: &'a Sample,
    pub numeric: Vec<bool>,
    with_units: Vec<bool>,
    /// How many cells an ordinary row fills.
    pub filled: usize,
}

impl<'a> Shape<'a> {
    pub fn of(sample: &'a Sample) -> Self {
        let regular: Vec<&Record> = sample
            .uncommented()
            .filter(|record| record.cells.len() == sample.width)
            .collect();
        let inner = &regular[regular
            .len()
            .div_ceil(4)
            .min(regular.len().saturating_sub(1))..];
        let tally = |column: usize, wanted: fn(Kind) -> bool| {
            inner
                .iter()
                .filter(|record| wanted(record.kinds[column]))
                .count()
        };
        let (mut numeric, mut with_units) = (Vec::new(), Vec::new());
        for column in 0..sample.width {
            let (numbers, measures) = (
                tally(column, |kind| matches!(kind, Kind::Number(_))),
                tally(column, |kind| kind == Kind::Measure),
            );
            numeric.push(numbers + measures > tally(column, |kind| kind == Kind::Text));
            with_units.push(measures > numbers);
        }
        let mut filled: Vec<usize> = inner.iter().map(|record| record.filled()).collect();
        filled.sort_unstable();
        Self {
            sample,
            numeric,
            with_units,
            filled: filled.get(filled.len() / 2).copied().unwrap_or(1),
        }
    }

    /// How many of the numeric columns hold a number in this record, and how many a word.
    pub fn numbers_and_words(&self, record: &Record) -> (usize, usize) {
        let (mut numbers, mut words) = (0, 0);
        for (column, kind) in record
            .kinds
            .iter()
            .enumerate()
            .filter(|(column, _)| self.numeric.get(*column) == Some(&true))
        {
            match kind {
                Kind::Number(_) => numbers += 1,
                Kind::Measure if self.with_units[column] => numbers += 1,
                Kind::Measure | Kind::Text => words += 1,
                Kind::Blank | Kind::Missing => {}
            }
        }
        (numbers, words)
    }

    pub fn is_full(&self, record: &Record) -> bool {
        let unnamed_index = record.kinds[0] == Kind::Blank
            || (record.cells.len() + 1 == self.sample.width && record.filled() > 1);
        2 * (record.filled() + usize::from(unnamed_index)) > self.filled
    }

    pub fn could_be_header(&self, record: &Record) -> bool {
        let (numbers, words) = self.numbers_and_words(record);
        let (length, width) = (record.cells.len(), self.sample.width);
        let fits = match self.sample.delimiter {
            _ if record.is_comment => length == width,
            Delimiter::Spaces => length == width || length + 1 == width,
            _ => true,
        };
        fits && self.is_full(record) && words > 0 && words >= numbers
    }

    pub fn is_data(&self, record: &Record) -> bool {
        let wide_enough = record.cells.len() >= self.sample.width || self.is_full(record);
        !record.is_comment
            && self.numbers_and_words(record).0 > 0
            && wide_enough
            && !self.could_be_header(record)
    }
}
