//! A column of text as numbers, under the decimal mark that suits the whole of it.

use std::cmp::Ordering;
use std::collections::HashMap;

use ndarray::ArrayView1;

use super::column::Texts;
use super::number::{self, Reading};
use crate::settings::Decimal;

/// One typo must not turn a column of 1.234s into thousands, against the rest of the file. The other
/// mark has to read at least one more cell for every so many whose value it would change.
const CHANGED_CELLS_PER_GAIN: usize = 10;

/// What is known of the decimal mark before a column is looked at.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mark {
    pub decimal: Decimal,
    pub ground: Ground,
    /// The file stores some cells as numbers, which the draft holds already, with NaN for the others.
    /// The mark is for those others alone.
    pub is_beside_stored: bool,
}

/// Why that mark is expected.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ground {
    Given,
    /// Other cells of the file use it.
    Seen,
    /// Nothing tells, but files with this delimiter tend to use it.
    Usual,
}

impl Mark {
    pub fn new(decimal: Decimal, ground: Ground) -> Self {
        Self {
            decimal,
            ground,
            is_beside_stored: false,
        }
    }

    /// Whether only the delimiter speaks for decimal commas.
    pub fn is_guessed_comma(self) -> bool {
        self.decimal == Decimal::Comma && self.ground == Ground::Usual
    }
}

pub struct ColumnNumbers {
    pub values: Vec<f64>,
    /// A row that shows the difference, if the other mark would have done as well.
    pub doubtful_row: Option<usize>,
}

/// `drafted` is the column's numbers in the draft, which count only where the mark is beside stored ones.
pub fn read_column(texts: &Texts, drafted: ArrayView1<'_, f64>, mark: Mark) -> ColumnNumbers {
    if !mark.is_beside_stored {
        return read_text(texts, mark);
    }
    // As a zero, a stored cell counts as a number and favours neither mark.
    let neutral: Texts = texts
        .iter()
        .zip(drafted)
        .map(|(cell, stored)| if stored.is_nan() { cell } else { "0" })
        .collect();
    let mut read = read_text(&neutral, mark);
    for (value, &stored) in read.values.iter_mut().zip(drafted) {
        if !stored.is_nan() {
            *value = stored;
        }
    }
    read
}

fn read_text(texts: &Texts, mark: Mark) -> ColumnNumbers {
    if mark.ground == Ground::Given {
        return ColumnNumbers {
            values: read_as(texts, mark.decimal),
            doubtful_row: None,
        };
    }
    let both = BothWays::read(texts);
    let chosen = both.choose(mark);
    let doubtful_row = both.doubtful_row(mark, chosen);
    let values = match chosen {
        Decimal::Point => both.by_point,
        Decimal::Comma => both.by_comma,
    };
    ColumnNumbers {
        values,
        doubtful_row,
    }
}

/// A column under each mark, and how many of its cells each one reads.
struct BothWays<'a> {
    texts: &'a Texts,
    by_point: Vec<f64>,
    by_comma: Vec<f64>,
    points: usize,
    commas: usize,
}

impl<'a> BothWays<'a> {
    fn read(texts: &'a Texts) -> Self {
        let count = |values: &[f64]| values.iter().filter(|value| !value.is_nan()).count();
        let by_point = read_as(texts, Decimal::Point);
        let by_comma = if texts.has_either(b'.', b',') {
            read_as(texts, Decimal::Comma)
        } else {
            by_point.clone()
        };
        Self {
            texts,
            points: count(&by_point),
            commas: count(&by_comma),
            by_point,
            by_comma,
        }
    }

    /// The rows that are a number under both marks, but not the same one.
    fn ambiguous_rows(&self) -> impl Iterator<Item = usize> {
        (0..self.texts.len()).filter(|&row| (self.by_point[row] - self.by_comma[row]).abs() > 0.0)
    }

    fn choose(&self, mark: Mark) -> Decimal {
        if mark.ground == Ground::Seen {
            let gain = self.points.abs_diff(self.commas);
            if CHANGED_CELLS_PER_GAIN * gain < self.ambiguous_rows().count() {
                return mark.decimal;
            }
        }
        match self.points.cmp(&self.commas) {
            Ordering::Greater => Decimal::Point,
            Ordering::Less => Decimal::Comma,
            Ordering::Equal => self.break_tie(mark),
        }
    }

    fn break_tie(&self, mark: Mark) -> Decimal {
        if mark.ground != Ground::Usual {
            return mark.decimal;
        }
        let Some(row) = self.ambiguous_rows().next() else {
            return mark.decimal;
        };
        // Beside a bare 950, 1.250 is a thousand and more: a fraction would have lost its zero too.
        let mut pairs = self.by_point.iter().zip(&self.by_comma);
        let has_bare_number = pairs.any(|(point, comma)| point == comma && *point != 0.0);
        let has_point = self.texts.get(row).contains('.');
        if has_point == has_bare_number {
            mark.decimal
        } else {
            Decimal::Point
        }
    }

    fn doubtful_row(&self, mark: Mark, chosen: Decimal) -> Option<usize> {
        let is_mostly_numbers = 2 * self.points > self.texts.len();
        if self.points != self.commas || !is_mostly_numbers {
            return None;
        }
        let row = self.ambiguous_rows().next()?;
        // 1.234 as a fraction surprises no one, unless the delimiter suggests decimal commas.
        let is_ordinary = chosen == Decimal::Point
            && self.texts.get(row).contains('.')
            && !mark.is_guessed_comma();
        (!is_ordinary).then_some(row)
    }
}

fn read_as(texts: &Texts, mark: Decimal) -> Vec<f64> {
    let readings: Vec<Option<Reading<'_>>> =
        texts.iter().map(|cell| number::read(cell, mark)).collect();
    let unit = shared_unit(&readings);
    readings
        .into_iter()
        .map(|reading| match reading {
            Some(reading) if reading.unit.is_empty() || Some(reading.unit) == unit => reading.value,
            _ => f64::NAN,
        })
        .collect()
}

/// A unit counts only when most numbers carry it: 12 kg among grams, or 12x among plain numbers, is a stray.
fn shared_unit<'a>(readings: &[Option<Reading<'a>>]) -> Option<&'a str> {
    let mut numbers = 0;
    let mut uses: HashMap<&str, usize> = HashMap::new();
    for reading in readings.iter().flatten() {
        numbers += 1;
        if !reading.unit.is_empty() {
            *uses.entry(reading.unit).or_default() += 1;
        }
    }
    let (unit, _) = uses.into_iter().find(|&(_, uses)| 2 * uses > numbers)?;
    Some(unit)
}
