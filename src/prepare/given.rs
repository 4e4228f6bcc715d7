//! A table that is a matrix of distances, whole or as one triangle.

use std::collections::HashMap;

use ndarray::{Array2, ArrayView2};

use crate::error::{Result, refuse};
use crate::table::Table;
use crate::words::{count, quoted};

/// Cells this close, as a share of the largest, differ only by rounding in single precision.
const ROUNDING: f64 = 1e-6;
/// Two rows of two numbers are symmetric too often by chance.
const FEWEST_ROWS: usize = 3;

/// Where a table has the distances to each of its rows.
pub struct Layout {
    /// A triangle without its diagonal needs no column for its first or its last row.
    columns: Vec<Option<usize>>,
    filled: Filled,
}

#[derive(Clone, Copy, PartialEq)]
enum Filled {
    Whole,
    Lower,
    Upper,
}

impl Layout {
    /// `columns` are the table columns that could hold distances, ascending.
    pub fn of(table: &Table, columns: &[usize]) -> Result<Self> {
        match Self::fit(table, columns) {
            Some(layout) => Ok(layout),
            None => refuse!(
                "a matrix of distances has a column for each row, and {} has {} and {} of numbers",
                table.name,
                count(table.rows(), "row"),
                count(columns.len(), "column")
            ),
        }
    }

    /// The layout, if the table is plainly meant as distances. A few bad cells do not make it
    /// features: they are refused later, by name.
    pub fn recognise(table: &Table, columns: &[usize]) -> Option<Self> {
        let rows = table.rows();
        let layout = Self::fit(table, columns).filter(|_| rows >= FEWEST_ROWS)?;
        let tolerance = layout.tolerance(table);
        if (0..rows).any(|row| layout.cell(table, row, row).abs() > tolerance) {
            return None;
        }
        let mut sound = 0;
        let mut unsound = 0;
        for (row, other) in pairs(rows) {
            let one = layout.distance(table, row, other);
            let mirror = layout.distance(table, other, row);
            if one > 0.0 && (one - mirror).abs() <= tolerance {
                sound += 1;
            } else if layout.filled != Filled::Whole || one != 0.0 || mirror != 0.0 {
                unsound += 1;
            }
        }
        (sound > unsound).then_some(layout)
    }

    fn fit(table: &Table, columns: &[usize]) -> Option<Self> {
        let rows = table.rows();
        if columns.len().abs_diff(rows) > 1 {
            return None;
        }
        let present: Vec<Option<usize>> = columns.iter().copied().map(Some).collect();
        if let Some(columns) = by_name(table, columns) {
            return Some(Self::new(table, columns));
        }
        if columns.len() > rows {
            // The first column numbers the rows, under any name.
            let is_numbering = super::roles::counts_rows(table, columns[0]);
            return is_numbering.then(|| Self::new(table, present[1..].to_vec()));
        }
        if columns.len() == rows {
            return Some(Self::new(table, present));
        }
        let lower = Self::new(table, [&present[..], &[None]].concat());
        let upper = Self::new(table, [&[None], &present[..]].concat());
        if lower.filled == Filled::Lower {
            Some(lower)
        } else {
            (upper.filled == Filled::Upper).then_some(upper)
        }
    }

    fn new(table: &Table, columns: Vec<Option<usize>>) -> Self {
        let mut layout = Self {
            columns,
            filled: Filled::Whole,
        };
        // NumPy's triangles have zeros on the other side.
        let is_unfilled = |row, other| {
            let value = layout.cell(table, row, other);
            value.is_nan() || value == 0.0
        };
        let lacks_upper = pairs(table.rows()).all(|(row, other)| is_unfilled(other, row));
        let lacks_lower = pairs(table.rows()).all(|(row, other)| is_unfilled(row, other));
        if lacks_upper {
            layout.filled = Filled::Lower;
        } else if lacks_lower {
            layout.filled = Filled::Upper;
        }
        layout
    }

    /// The table columns in use.
    pub fn columns(&self) -> Vec<usize> {
        self.columns.iter().flatten().copied().collect()
    }

    fn cell(&self, table: &Table, row: usize, other: usize) -> f64 {
        self.columns[other].map_or(f64::NAN, |column| table.numbers[[row, column]])
    }

    /// The two rows in the order in which the table has their distance.
    fn stored(&self, row: usize, other: usize) -> (usize, usize) {
        match self.filled {
            Filled::Whole => (row, other),
            Filled::Lower => (row.max(other), row.min(other)),
            Filled::Upper => (row.min(other), row.max(other)),
        }
    }

    fn distance(&self, table: &Table, row: usize, other: usize) -> f64 {
        let (row, other) = self.stored(row, other);
        let value = self.cell(table, row, other);
        if row == other && value.is_nan() {
            0.0
        } else {
            value
        }
    }

    fn tolerance(&self, table: &Table) -> f64 {
        let columns = self.columns.iter().flatten();
        ROUNDING * columns.fold(0.0, |most, &at| table.columns[at].tally.max.max(most))
    }

    /// The checked distances among these table rows.
    pub fn gather(&self, table: &Table, rows: &[u32]) -> Result<Array2<f64>> {
        let row_of = |point: usize| rows[point] as usize;
        let mut matrix = Array2::from_shape_fn((rows.len(), rows.len()), |(point, other)| {
            self.distance(table, row_of(point), row_of(other))
        });
        settle_distances(&mut matrix, |point, other| {
            let (row, other) = self.stored(row_of(point), row_of(other));
            let column = self.columns[other].map_or("", |at| &table.columns[at].name);
            format!("row {}, column {}", row + 1, quoted(column))
        })?;
        Ok(matrix)
    }
}

/// Each row with each one before it.
fn pairs(rows: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..rows).flat_map(|row| (0..row).map(move |other| (row, other)))
}

/// Each row's column, if the first column's cells are the others' headings, in any order.
fn by_name(table: &Table, columns: &[usize]) -> Option<Vec<Option<usize>>> {
    let mut named = HashMap::new();
    for &at in columns.iter().filter(|&&at| at > 0) {
        named.insert(table.columns[at].heading.as_deref()?.trim(), at);
    }
    let mut found = Vec::new();
    for row in 0..table.rows() {
        found.push(Some(named.remove(table.cell(row, 0).trim())?));
    }
    Some(found)
}

/// Refuses a square matrix that is not one of distances, and evens out its rounding.
/// `cell` names a row and a column of it.
pub fn settle_distances(
    matrix: &mut Array2<f64>,
    cell: impl Fn(usize, usize) -> String,
) -> Result<()> {
    let tolerance = ROUNDING * matrix.fold(0.0, |most, value| value.max(most));
    check_cells(matrix.view(), tolerance, &cell)?;
    for (row, other) in pairs(matrix.nrows()) {
        let one = matrix[[row, other]];
        let mirror = matrix[[other, row]];
        if (one - mirror).abs() > tolerance {
            refuse!(
                "the matrix of distances is not symmetric: {} is {mirror}, but {} is {one}",
                cell(other, row),
                cell(row, other)
            );
        }
        let distance = one.midpoint(mirror).max(0.0);
        matrix[[row, other]] = distance;
        matrix[[other, row]] = distance;
    }
    matrix.diag_mut().fill(0.0);
    Ok(())
}

fn check_cells(
    matrix: ArrayView2<'_, f64>,
    tolerance: f64,
    cell: impl Fn(usize, usize) -> String,
) -> Result<()> {
    for ((row, other), &value) in matrix.indexed_iter() {
        if value.is_nan() {
            refuse!(
                "the matrix of distances has a gap: {} is missing; --exclude leaves out a row and its column",
                cell(row, other)
            );
        }
        if value < -tolerance {
            refuse!(
                "a distance cannot be negative, but {} is {value}",
                cell(row, other)
            );
        }
        if row == other && value > tolerance {
            refuse!(
                "a row is at distance 0 from itself, but {} is {value}; similarities must be made distances first",
                cell(row, other)
            );
        }
    }
    Ok(())
}
