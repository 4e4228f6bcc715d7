//! One column: its name, its text if it has any, and a tally of what it holds.

use ndarray::{ArrayView2, Axis};
use rayon::prelude::*;

/// Enough pieces to keep every thread busy, each with enough rows to be worth its own tallies.
const MOST_PIECES: usize = 64;
const FEWEST_ROWS_IN_A_PIECE: usize = 64;
/// Up to a tenth of a numeric column may be stray words.
const NUMBERS_PER_STRAY: usize = 9;

pub struct Column {
    /// Trimmed, never empty, and unique in the table.
    pub name: String,
    /// As the file had it; `None` if the file has no header.
    pub heading: Option<String>,
    pub attached: bool,
    /// Unpacked from another column's cells, so not one of the file's own.
    pub derived: bool,
    pub declared: Option<Declared>,
    /// Kept unless every cell is a plain number or missing.
    pub texts: Option<Texts>,
    pub single_precision: bool,
    pub tally: Tally,
}

/// What the file itself says that a column is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Declared {
    Index,
    Category,
    /// Stored as strings, so that only an empty cell is absent and `NA` can be a label.
    Strings,
    /// Dates, times or durations: never numbers.
    Time,
    /// Each cell is a vector, whose parts are in derived columns.
    Vectors,
    /// Of a type that cannot be a feature: its cells are only text.
    Opaque,
}

impl Declared {
    pub fn allows_numbers(self) -> bool {
        !matches!(self, Self::Time | Self::Vectors | Self::Opaque)
    }
}

impl Column {
    pub fn new(heading: Option<String>, texts: Option<Texts>) -> Self {
        Self {
            name: String::new(),
            heading,
            attached: false,
            derived: false,
            declared: None,
            texts,
            single_precision: false,
            tally: Tally::EMPTY,
        }
    }

    /// Whether it is meant as numbers, but has too many strays to be used.
    pub fn is_spoiled(&self) -> bool {
        let is_mostly_numbers = self.tally.numbers > self.tally.words;
        is_mostly_numbers && !self.tally.is_numeric() && self.declared != Some(Declared::Category)
    }
}

/// Many short strings in one allocation.
#[derive(Default)]
pub struct Texts {
    text: String,
    ends: Vec<usize>,
}

impl Texts {
    pub fn push(&mut self, cell: &str) {
        self.text.push_str(cell);
        self.ends.push(self.text.len());
    }

    pub fn append(&mut self, other: &Self) {
        self.ends
            .extend(other.ends.iter().map(|end| self.text.len() + end));
        self.text.push_str(&other.text);
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn bytes(&self) -> usize {
        self.text.len()
    }

    /// Whether any cell has one of two ASCII characters.
    pub fn has_either(&self, one: u8, other: u8) -> bool {
        memchr::memchr2(one, other, self.text.as_bytes()).is_some()
    }

    #[inline]
    pub fn get(&self, row: usize) -> &str {
        let start = row.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.text[start..self.ends[row]]
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        (0..self.len()).map(|row| self.get(row))
    }
}

impl<S: AsRef<str>> FromIterator<S> for Texts {
    fn from_iter<I: IntoIterator<Item = S>>(cells: I) -> Self {
        let mut texts = Self::default();
        for cell in cells {
            texts.push(cell.as_ref());
        }
        texts
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Tally {
    pub numbers: usize,
    /// Cells that are neither numbers nor missing.
    pub words: usize,
    /// Cells such as `None` and `-`: missing among numbers, but levels of a category.
    pub placeholders: usize,
    pub first_word_row: Option<usize>,
    pub min: f64,
    pub max: f64,
    pub whole: bool,
}

impl Tally {
    const EMPTY: Self = Self {
        numbers: 0,
        words: 0,
        placeholders: 0,
        first_word_row: None,
        min: f64::INFINITY,
        max: f64::NEG_INFINITY,
        whole: true,
    };

    /// The numbers of every column, from one pass over the rows.
    pub fn of_numbers(numbers: ArrayView2<'_, f64>) -> Vec<Self> {
        let piece_rows = numbers
            .nrows()
            .div_ceil(MOST_PIECES)
            .max(FEWEST_ROWS_IN_A_PIECE);
        let pieces: Vec<_> = numbers.axis_chunks_iter(Axis(0), piece_rows).collect();
        pieces
            .into_par_iter()
            .map(Self::of_piece)
            .reduce(|| vec![Self::EMPTY; numbers.ncols()], Self::merge)
    }

    fn of_piece(rows: ArrayView2<'_, f64>) -> Vec<Self> {
        let mut tallies = vec![Self::EMPTY; rows.ncols()];
        for row in rows.rows() {
            for (tally, &value) in tallies.iter_mut().zip(row) {
                if value.is_nan() {
                    continue;
                }
                tally.numbers += 1;
                tally.min = if value < tally.min { value } else { tally.min };
                tally.max = if value > tally.max { value } else { tally.max };
                tally.whole = tally.whole && value.fract() == 0.0;
            }
        }
        tallies
    }

    fn merge(mut tallies: Vec<Self>, others: Vec<Self>) -> Vec<Self> {
        for (tally, other) in tallies.iter_mut().zip(others) {
            tally.numbers += other.numbers;
            tally.min = tally.min.min(other.min);
            tally.max = tally.max.max(other.max);
            tally.whole &= other.whole;
        }
        tallies
    }

    /// How many cells have a level, where the column is taken as a category.
    pub fn with_level(&self) -> usize {
        if self.is_numeric() {
            self.numbers
        } else {
            self.numbers + self.words + self.placeholders
        }
    }

    /// Nine-tenths of the cells that are present are numbers or, in a short column, all but one.
    pub fn is_numeric(&self) -> bool {
        self.numbers > self.words
            && (self.numbers >= NUMBERS_PER_STRAY * self.words || self.words == 1)
    }
}
