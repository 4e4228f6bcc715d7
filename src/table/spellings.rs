//! `--na`: the user's own spellings of a missing value.

use super::column::{Declared, Texts};
use super::contents::Table;
use super::finish::tally_columns;
use super::number;
use crate::settings::Decimal;

#[derive(Clone, Debug, Default)]
pub struct Spellings {
    /// With `none`, codes such as -999 are numbers and NA is a label.
    pub are_literal: bool,
    words: Vec<String>,
    /// The words that are numbers, so that -999 also stands for -999.0.
    values: Vec<f64>,
}

impl Spellings {
    fn of(lists: &[String]) -> Self {
        let mut spellings = Self::default();
        for word in lists.iter().flat_map(|list| list.split(',')).map(str::trim) {
            if word == "none" {
                spellings.are_literal = true;
            } else {
                spellings.words.push(word.to_owned());
                let value = number::plain(word, Some(Decimal::Point));
                spellings.values.extend(value);
            }
        }
        spellings
    }

    /// As `--na` takes them.
    pub fn listed(&self) -> Vec<String> {
        let mut words = self.words.clone();
        words.extend(self.are_literal.then(|| "none".to_owned()));
        words
    }

    pub fn include(&self, cell: &str) -> bool {
        if self.words.is_empty() {
            return false;
        }
        let cell = cell.trim();
        let value = number::plain(cell, Some(Decimal::Point));
        self.words.iter().any(|word| word == cell)
            || value.is_some_and(|value| self.values.contains(&value))
    }

    /// Whether a cell of a column of that type names a level or a cluster, as against being a gap.
    pub fn is_label(&self, cell: &str, declared: Option<Declared>) -> bool {
        let keeps_na = self.are_literal || declared == Some(Declared::Strings);
        !cell.trim().is_empty() && !self.include(cell) && (keeps_na || !number::is_absent(cell))
    }
}

impl Table {
    /// Takes the cells that are spelled so out of the numbers. Their text stays, for an export.
    pub(super) fn with_missing(mut self, lists: &[String]) -> Self {
        self.na = Spellings::of(lists);
        if lists.is_empty() {
            return self;
        }
        for at in 0..self.numbers.ncols() {
            let rows: Vec<usize> = (0..self.rows())
                .filter(|&row| self.is_spelled_missing(row, at))
                .collect();
            if !rows.is_empty() && self.typed.is_none() && self.columns[at].texts.is_none() {
                let texts: Texts = (0..self.rows()).map(|row| self.cell(row, at)).collect();
                self.columns[at].texts = Some(texts);
            }
            for row in rows {
                self.numbers[[row, at]] = f64::NAN;
            }
        }
        tally_columns(&mut self.columns, self.numbers.view(), &self.na);
        self
    }

    fn is_spelled_missing(&self, row: usize, at: usize) -> bool {
        let column = &self.columns[at];
        let value = self.numbers[[row, at]];
        let is_same =
            |&code: &f64| code == value || (column.single_precision && code as f32 == value as f32);
        let texts = column.texts.as_ref();
        self.na.values.iter().any(is_same)
            || texts.is_some_and(|texts| self.na.include(texts.get(row)))
    }
}
