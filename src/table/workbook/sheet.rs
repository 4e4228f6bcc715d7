//! One sheet's cells, as they are stored.

use std::collections::HashMap;

use calamine::{Data, Dimensions, ExcelDateTime};

use super::{damaged, time};
use crate::progress::Progress;
use crate::table::fault::Result;
use crate::table::{limits, number};

#[derive(Clone, PartialEq)]
enum Cell {
    Empty,
    Number(f64),
    Time(ExcelDateTime),
    IsoDate(String),
    Text(String),
}

impl From<Data> for Cell {
    fn from(value: Data) -> Self {
        match value {
            Data::Empty => Self::Empty,
            Data::Int(value) => Self::Number(value as f64),
            Data::Float(value) => Self::Number(value),
            Data::Bool(value) => Self::Text(value.to_string()),
            Data::Error(error) => Self::Text(error.to_string()),
            Data::String(text) if text.is_empty() => Self::Empty,
            Data::String(text) => Self::Text(text),
            Data::DateTime(moment) => Self::Time(moment),
            Data::DateTimeIso(text) => Self::IsoDate(text),
            Data::DurationIso(text) => {
                time::parse_iso_span(&text).map_or(Self::Text(text), Self::Time)
            }
        }
    }
}

impl Cell {
    fn text_bytes(&self) -> usize {
        match self {
            Self::Text(text) | Self::IsoDate(text) => text.len(),
            _ => 0,
        }
    }

    fn looks_numeric(&self) -> bool {
        match self {
            Self::Number(_) => true,
            Self::Text(text) => number::read_any(text).is_some(),
            _ => false,
        }
    }
}

#[derive(Default)]
pub struct Sheet {
    /// A row with nothing in it has no cells, and the others may be short.
    rows: Vec<Vec<Cell>>,
    width: usize,
    /// The first column that has a value. The table's columns are counted from it.
    margin: Option<usize>,
    text_bytes: usize,
}

impl Sheet {
    pub fn put(&mut self, place: (u32, u32), value: Data, progress: &Progress) -> Result<()> {
        let cell = Cell::from(value);
        if cell == Cell::Empty {
            return Ok(());
        }
        let row = place.0 as usize;
        let column = place.1 as usize;
        if row >= self.rows.len() || column >= self.width {
            let height = self.rows.len().max(row + 1);
            self.width = self.width.max(column + 1);
            limits::check_shape(height, self.width)?;
            limits::check_bytes(self.text_bytes)?;
            progress.check()?;
            self.rows.resize(height, Vec::new());
        }
        self.margin = Some(self.margin.unwrap_or(column).min(column));
        self.set(row, column, cell);
        Ok(())
    }

    fn set(&mut self, row: usize, column: usize, cell: Cell) {
        self.text_bytes += cell.text_bytes();
        self.rows[row].resize(self.width, Cell::Empty);
        self.rows[row][column] = cell;
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// Stored or typed as text, and counted no further than `most`.
    pub fn count_numbers(&self, most: usize) -> usize {
        let cells = self.rows.iter().flatten();
        cells.filter(|cell| cell.looks_numeric()).take(most).count()
    }

    /// Gives a merged cell's value to each of its rows, in its first column. Repeated sideways, or in rows that
    /// hold nothing else, a title or a note would look like a part of the table.
    pub fn fill_down(&mut self, area: &Dimensions) -> Result<()> {
        let top = area.start.0 as usize;
        let column = area.start.1 as usize;
        let Some(value) = self.rows.get(top).and_then(|row| row.get(column)).cloned() else {
            return Ok(());
        };
        let end = self.rows.len().min(area.end.0 as usize + 1);
        for row in top + 1..end {
            if !self.rows[row].is_empty() {
                self.set(row, column, value.clone());
                limits::check_bytes(self.text_bytes)?;
            }
        }
        Ok(())
    }

    /// Every row has all its cells, a blank row too.
    pub fn to_csv(&self) -> Result<String> {
        let margin = self.margin.unwrap_or(0);
        let with_midnight = self.columns_with_clock();
        let mut digits = zmij::Buffer::new();
        let mut csv = csv::Writer::from_writer(Vec::new());
        for row in &self.rows {
            for (column, &with_midnight) in with_midnight.iter().enumerate().skip(margin) {
                match row.get(column).unwrap_or(&Cell::Empty) {
                    Cell::Empty => csv.write_field(""),
                    Cell::Number(value) => {
                        csv.write_field(number::write(&mut digits, *value, false))
                    }
                    Cell::Time(moment) => csv.write_field(time::spell(moment, with_midnight)),
                    Cell::IsoDate(text) | Cell::Text(text) => csv.write_field(text),
                }
                .map_err(damaged)?;
            }
            csv.write_record(None::<&str>).map_err(damaged)?;
        }
        String::from_utf8(csv.into_inner().map_err(damaged)?).map_err(damaged)
    }

    /// For each column of the sheet, whether any of its dates has a time.
    fn columns_with_clock(&self) -> Vec<bool> {
        let mut columns = vec![false; self.width];
        for row in &self.rows {
            for (has_clock, cell) in columns.iter_mut().zip(row) {
                *has_clock |= matches!(cell, Cell::Time(moment) if time::is_date_and_time(moment));
            }
        }
        columns
    }

    fn column(&self, column: usize) -> impl Iterator<Item = &Cell> {
        let at = self.margin.unwrap_or(0) + column;
        self.rows.iter().filter_map(move |row| row.get(at))
    }

    /// The numbers that a column of the table stores, by their spelling in the CSV.
    pub fn stored_numbers(&self, column: usize) -> HashMap<String, f64> {
        let mut digits = zmij::Buffer::new();
        let mut numbers = HashMap::new();
        for cell in self.column(column) {
            if let Cell::Number(value) = *cell
                && value.is_finite()
            {
                numbers.insert(number::write(&mut digits, value, false).to_owned(), value);
            }
        }
        numbers
    }

    /// How many dates, times and durations a column of the table has.
    pub fn count_times(&self, column: usize) -> usize {
        self.column(column)
            .filter(|cell| matches!(cell, Cell::Time(_) | Cell::IsoDate(_)))
            .count()
    }
}
