//! The last stage of reading, shared by all formats: text becomes numbers, a whole column at a time.

use std::collections::{HashMap, HashSet};

use ndarray::{Array2, Axis};
use rayon::prelude::*;

use super::column::{Column, Tally, Texts};
use super::number::{self, Reading};
use super::{Note, Table, delimited::Typed, totals};
use crate::error::{Result, refuse};
use crate::progress::Progress;
use crate::settings::Decimal;
use crate::words::{list, quoted};

/// A table whose columns with `texts` have no numbers yet.
pub struct Draft {
    pub format: String,
    pub notes: Vec<Note>,
    pub columns: Vec<Column>,
    pub numbers: Array2<f64>,
    pub typed: Option<Typed>,
    pub mark: Mark,
}

/// What is known of the decimal mark before a column is looked at.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mark {
    Given(Decimal),
    /// Other cells of the file use it.
    Seen(Decimal),
    /// Nothing tells, but files with this delimiter tend to use it.
    Usual(Decimal),
}

impl Draft {
    /// From a format that stores numbers as numbers.
    pub fn binary(format: String, columns: Vec<Column>, numbers: Array2<f64>) -> Self {
        Self {
            format,
            notes: Vec::new(),
            columns,
            numbers,
            typed: None,
            mark: Mark::Seen(Decimal::Point),
        }
    }

    pub fn finish(mut self, progress: &Progress) -> Result<Table> {
        if self.numbers.is_empty() {
            refuse!("the table is empty: it has no rows of data");
        }
        name_columns(&mut self.columns);
        self.read_texts(progress)?;
        if self.typed.is_some() {
            totals::remove(&mut self);
        }
        let Self {
            format,
            notes,
            mut columns,
            numbers,
            typed,
            ..
        } = self;
        let tallies = Tally::of_numbers(numbers.view());
        columns
            .par_iter_mut()
            .zip(tallies)
            .enumerate()
            .for_each(|(at, (column, tally))| {
                column.tally = tally;
                let Some(texts) = &column.texts else { return };
                let is_word = |&row: &usize| {
                    numbers[[row, at]].is_nan() && !number::is_missing(texts.get(row))
                };
                column.tally.first_word_row = (0..texts.len()).find(is_word);
                column.tally.words = (0..texts.len()).filter(is_word).count();
            });
        Ok(Table {
            name: "the table".to_owned(),
            format,
            notes,
            columns,
            numbers: numbers.into_shared(),
            typed,
        })
    }

    fn read_texts(&mut self, progress: &Progress) -> Result<()> {
        let slots: Vec<_> = self
            .numbers
            .axis_iter_mut(Axis(1))
            .zip(&self.columns)
            .collect();
        let mark = self.mark;
        let read = slots.into_par_iter().map(|(mut numbers, column)| {
            progress.check()?;
            let Some(texts) = &column.texts else {
                return Ok(None);
            };
            let (values, doubt) = read_column(texts, mark);
            numbers
                .iter_mut()
                .zip(&values)
                .for_each(|(number, value)| *number = *value);
            Ok(doubt.map(|row| (&column.name, texts.get(row), values[row])))
        });
        let doubts: Vec<_> = read
            .collect::<Result<Vec<_>>>()?
            .into_iter()
            .flatten()
            .collect();
        if let Some(&(_, cell, value)) = doubts.first() {
            let as_point =
                number::read(cell, Decimal::Point).is_some_and(|reading| reading.value == value);
            self.notes.push(Note::doubt(format!(
                "{} can be read two ways: {} was taken as {value}; if that is wrong, pass --decimal {}",
                list(doubts.iter().map(|doubt| quoted(doubt.0)), 3),
                quoted(cell.trim()),
                if as_point { "comma" } else { "point" },
            )));
        }
        Ok(())
    }
}

/// The column's numbers under the mark that reads most of them, and a row that shows it if both do.
fn read_column(texts: &Texts, mark: Mark) -> (Vec<f64>, Option<usize>) {
    let count = |values: &[f64]| values.iter().filter(|value| !value.is_nan()).count();
    if let Mark::Given(mark) = mark {
        return (read_as(texts, mark), None);
    }
    let (point, comma) = (
        read_as(texts, Decimal::Point),
        read_as(texts, Decimal::Comma),
    );
    let differs = |&row: &usize| (point[row] - comma[row]).abs() > 0.0;
    let (points, commas) = (count(&point), count(&comma));
    let example = (0..texts.len()).find(differs).filter(|_| points == commas);
    let chosen = match (mark, example) {
        // One typo must not turn a column of 1.234s into thousands, against the rest of the file.
        (Mark::Seen(mark), _)
            if 10 * points.abs_diff(commas) < (0..texts.len()).filter(differs).count() =>
        {
            mark
        }
        _ if points > commas => Decimal::Point,
        _ if points < commas => Decimal::Comma,
        (Mark::Usual(usual), Some(row)) => {
            // Beside a bare 950, 1.250 is a thousand and more: a fraction would have lost its zero too.
            let beside_bare =
                (0..texts.len()).any(|row| point[row] == comma[row] && point[row] != 0.0);
            if texts.get(row).contains('.') == beside_bare {
                usual
            } else {
                Decimal::Point
            }
        }
        (Mark::Given(mark) | Mark::Seen(mark) | Mark::Usual(mark), _) => mark,
    };
    let doubt = example.filter(|&row| {
        let ordinary = chosen == Decimal::Point
            && texts.get(row).contains('.')
            && mark != Mark::Usual(Decimal::Comma);
        !ordinary && 2 * points > texts.len()
    });
    (
        if chosen == Decimal::Point {
            point
        } else {
            comma
        },
        doubt,
    )
}

fn read_as(texts: &Texts, mark: Decimal) -> Vec<f64> {
    let readings: Vec<Option<Reading<'_>>> =
        texts.iter().map(|cell| number::read(cell, mark)).collect();
    let mut units: HashMap<&str, usize> = HashMap::new();
    readings
        .iter()
        .flatten()
        .filter(|reading| !reading.unit.is_empty())
        .for_each(|reading| *units.entry(reading.unit).or_default() += 1);
    // A unit counts only when most numbers carry it: 12 kg among grams, or 12x among plain numbers, is a stray.
    let numbers = readings.iter().flatten().count();
    let shared = units
        .into_iter()
        .find(|&(_, count)| 2 * count > numbers)
        .map_or("", |(unit, _)| unit);
    let value = |reading: Option<Reading<'_>>| {
        reading
            .filter(|it| it.unit.is_empty() || it.unit == shared)
            .map(|it| it.value)
    };
    readings
        .into_iter()
        .map(|reading| value(reading).unwrap_or(f64::NAN))
        .collect()
}

/// Gives a name to each column that has none: its heading, `col3` for lack of one, `x_2` for a repeat.
pub fn name_columns(columns: &mut [Column]) {
    let tidy = |column: &Column| {
        column
            .heading
            .as_deref()
            .unwrap_or("")
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
    };
    let reserved: HashSet<String> = columns.iter().map(tidy).collect();
    let mut taken: HashSet<String> = columns.iter().map(|column| column.name.clone()).collect();
    let mut repeats: HashMap<String, usize> = HashMap::new();
    for (at, column) in columns
        .iter_mut()
        .enumerate()
        .filter(|(_, column)| column.name.is_empty())
    {
        let own = tidy(column);
        let stem = if own.is_empty() {
            format!("col{}", at + 1)
        } else {
            own.clone()
        };
        column.name.clone_from(&stem);
        while taken.contains(&column.name)
            || (column.name != own && reserved.contains(&column.name))
        {
            let repeat = repeats.entry(stem.clone()).or_insert(1);
            *repeat += 1;
            column.name = format!("{stem}_{repeat}");
        }
        taken.insert(column.name.clone());
    }
}
