//! A column read as a clustering. Labels are compared as typed, so `1.1` and `1.10` are two.

use std::collections::HashMap;

use rayon::prelude::*;

use super::Features;
use crate::error::{Result, refuse};
use crate::partition::Partition;
use crate::settings::{Decimal, Noise};
use crate::table::{Table, number};
use crate::words::{count, quoted};

/// Enough rows to be worth a thread and a list of labels of their own.
const ROWS_PER_TASK: usize = 16_384;

pub struct Labelling {
    /// Its clusters are numbered in the natural order of their names.
    pub partition: Partition,
    /// Each cluster's label.
    pub names: Vec<String>,
    /// How many rows were left out as noise.
    pub noise: usize,
}

impl Labelling {
    /// The points grouped by a column's values, however few those are.
    pub fn group(table: &Table, features: &Features, column: usize, noise: Noise) -> Self {
        let noise = (noise == Noise::Drop).then_some(features.noise_label.as_str());
        Self::of_rows(table, &features.rows, column, noise)
    }

    /// All the table's rows, grouped by a column's values.
    pub(super) fn of_column(table: &Table, column: usize) -> Self {
        let rows: Vec<u32> = (0..table.rows() as u32).collect();
        Self::of_rows(table, &rows, column, None)
    }

    fn of_rows(table: &Table, rows: &[u32], column: usize, noise: Option<&str>) -> Self {
        let cells = Cells::read(table, rows, column);
        let mut labels = vec![""; cells.codes.len()];
        for (label, &code) in &cells.codes {
            labels[code] = label;
        }
        let is_label = |cell: &str| table.na.is_label(cell, table.columns[column].declared);
        let mut is_kept: Vec<bool> = labels.iter().map(|cell| is_label(cell)).collect();
        let is_noise: Vec<bool> = labels
            .iter()
            .map(|label| noise.is_some_and(|noise| is_same_label(label, noise)))
            .collect();

        // With one other label, -1 is a class of its own, as in -1 and 1.
        let others = (0..labels.len()).filter(|&code| is_kept[code] && !is_noise[code]);
        let mut noisy = 0;
        if others.count() > 1 {
            noisy = cells.rows.iter().filter(|&&code| is_noise[code]).count();
            for (is_kept, is_noise) in is_kept.iter_mut().zip(is_noise) {
                *is_kept &= !is_noise;
            }
        }

        let codes = cells.rows.iter().map(|&code| is_kept[code].then_some(code));
        let partition = Partition::from_codes(codes, labels.len());
        let first_rows = partition.first_rows().iter();
        let names: Vec<&str> = first_rows.map(|&point| labels[cells.rows[point]]).collect();
        let order = natural_order(&names);
        Self {
            names: order.iter().map(|&at| names[at].to_owned()).collect(),
            partition: partition.reordered(&order),
            noise: noisy,
        }
    }

    /// Refuses labels that have no silhouette.
    pub fn check(&self, name: &str) -> Result<()> {
        if self.partition.k() < 2 {
            let name = quoted(name);
            let clusters = count(self.partition.k(), "cluster");
            refuse!("{name} has {clusters} among the rows used, and a silhouette needs at least 2");
        }
        Ok(())
    }
}

/// Some rows of a column, with each distinct cell held once.
#[derive(Default)]
struct Cells {
    codes: HashMap<String, usize>,
    /// Each row's code.
    rows: Vec<usize>,
}

impl Cells {
    fn read(table: &Table, rows: &[u32], column: usize) -> Self {
        let pieces = rows.par_chunks(ROWS_PER_TASK);
        let pieces: Vec<Self> = pieces
            .map(|rows| Self::read_piece(table, rows, column))
            .collect();
        let mut all = Self::default();
        for piece in pieces {
            let mut recoded = vec![0; piece.codes.len()];
            for (cell, code) in piece.codes {
                let next = all.codes.len();
                recoded[code] = *all.codes.entry(cell).or_insert(next);
            }
            all.rows
                .extend(piece.rows.iter().map(|&code| recoded[code]));
        }
        all
    }

    fn read_piece(table: &Table, rows: &[u32], column: usize) -> Self {
        let mut cells = Self::default();
        for &row in rows {
            let row = row as usize;
            match &table.columns[column].texts {
                Some(texts) => cells.push(texts.get(row)),
                None if table.numbers[[row, column]].is_nan() && !table.na.are_literal => {
                    cells.push("")
                }
                None => table.for_each_cell(row, column..column + 1, |cell| cells.push(cell)),
            }
        }
        cells
    }

    fn push(&mut self, cell: &str) {
        let cell = cell.trim();
        let next = self.codes.len();
        let code = self.codes.get(cell).copied().unwrap_or(next);
        if code == next {
            self.codes.insert(cell.to_owned(), code);
        }
        self.rows.push(code);
    }
}

/// As typed or by value, since pandas writes -1 as -1.0 in a column with gaps.
fn is_same_label(label: &str, other: &str) -> bool {
    label == other || value_of(label).is_some_and(|value| Some(value) == value_of(other))
}

fn value_of(label: &str) -> Option<f64> {
    number::plain(label, Some(Decimal::Point)).filter(|value| !value.is_nan())
}

/// By value if the names are all different numbers; else with digits read as numbers, `c9` before `c10`.
fn natural_order(names: &[&str]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..names.len()).collect();
    let values: Option<Vec<f64>> = names.iter().map(|name| value_of(name)).collect();
    if let Some(values) = values {
        order.sort_by(|&a, &b| values[a].total_cmp(&values[b]));
        if order.is_sorted_by(|&a, &b| values[a] < values[b]) {
            return order;
        }
    }
    order.sort_by(|&a, &b| alphanumeric_sort::compare_str(names[a], names[b]));
    order
}
