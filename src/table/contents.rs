//! A table that has been read: its columns and its cells.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use ndarray::ArcArray2;

use super::column::Column;
use super::fault::Fault;
use super::note::Note;
use super::number;
use super::spellings::Spellings;
use super::typed::{Aside, AsideKind, Typed};
use crate::error::Result;

pub struct Table {
    pub name: String,
    /// What kind of file it was, in a few words.
    pub format: String,
    /// Every line that was skipped and every choice that was made in reading.
    pub notes: Vec<Note>,
    pub columns: Vec<Column>,
    /// Each cell of the columns that are not attached, as a number or NaN.
    pub numbers: ArcArray2<f64>,
    pub na: Spellings,
    /// The file's own text, which holds the cells of plainly numeric columns as they were typed.
    pub(super) typed: Option<Typed>,
}

impl Table {
    /// Whether it is text whose first line was taken as data.
    pub fn could_have_header(&self) -> bool {
        self.typed.is_some() && self.columns[0].heading.is_none()
    }

    pub fn rows(&self) -> usize {
        self.numbers.nrows()
    }

    /// Calls `each` with the cells of some columns of a row, as they were typed.
    pub fn for_each_cell(&self, row: usize, columns: Range<usize>, mut each: impl FnMut(&str)) {
        let mut next = columns.start;
        if let Some(typed) = &self.typed {
            let end = columns.end.min(typed.width());
            let mut at = 0;
            typed.split(row, |cell| {
                if (columns.start..end).contains(&at) {
                    each(cell);
                    next += 1;
                }
                at += 1;
            });
        }
        let mut digits = zmij::Buffer::new();
        for at in next..columns.end {
            let column = &self.columns[at];
            each(match &column.texts {
                Some(texts) => texts.get(row),
                None if self.numbers[[row, at]].is_nan() => "",
                None => number::write(
                    &mut digits,
                    self.numbers[[row, at]],
                    column.single_precision,
                ),
            });
        }
    }

    /// The cells of each line that is no row, between `row` and the row before: totals, blank lines,
    /// comments and repeated headers. `rows()` gives those at the end. They may stop short of the last column.
    pub fn lines_before(&self, row: usize) -> Vec<Vec<String>> {
        let Some(typed) = &self.typed else {
            return Vec::new();
        };
        let cells = |&aside: &Aside| match aside.kind {
            AsideKind::Header => self.headings(typed.width()),
            _ => typed.cells_of(aside),
        };
        typed.asides_before(row).iter().map(cells).collect()
    }

    fn headings(&self, width: usize) -> Vec<String> {
        let own = self.columns[..width].iter();
        own.map(|column| column.heading.clone().unwrap_or_default())
            .collect()
    }

    pub fn cell(&self, row: usize, column: usize) -> String {
        if let Some(texts) = &self.columns[column].texts {
            return texts.get(row).to_owned();
        }
        let mut text = String::new();
        self.for_each_cell(row, column..column + 1, |cell| text.push_str(cell));
        text
    }

    /// The columns that some `option` names. An exact name wins over splitting at commas.
    pub fn find_columns(&self, option: &str, names: &[String]) -> Result<Vec<usize>> {
        if names.is_empty() {
            return Ok(Vec::new());
        }
        let all_names = self.columns.iter().map(|column| column.name.as_str());
        let places: HashMap<&str, usize> = all_names.zip(0..).collect();
        let mut found = Vec::new();
        let mut seen = HashSet::new();
        for name in names {
            let parts = if places.contains_key(name.trim()) {
                vec![name.as_str()]
            } else {
                name.split(',').collect()
            };
            for part in parts {
                let Some(&place) = places.get(part.trim()) else {
                    return Err(self.unknown_column(option, part).into());
                };
                if seen.insert(place) {
                    found.push(place);
                }
            }
        }
        Ok(found)
    }

    fn unknown_column(&self, option: &str, wanted: &str) -> Fault {
        Fault::UnknownColumn {
            option: option.to_owned(),
            wanted: wanted.to_owned(),
            known: self
                .columns
                .iter()
                .map(|column| column.name.clone())
                .collect(),
        }
    }
}
