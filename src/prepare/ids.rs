//! Whether the ids tell the rows apart. Where they do not, the rows may be visits or orders of
//! the things to cluster.

use std::collections::HashMap;
use std::hash::Hash;

use super::names::Words;
use super::roles::{Assignment, Role};
use crate::table::{Table, number};

/// A few doubled entries do not change what a row is: one row in this many must share its id.
const ROWS_PER_REPEAT: usize = 10;

/// The id column with most repeats, and how many of `rows` share an id with another.
pub fn repeated(table: &Table, roles: &[Assignment], rows: &[u32]) -> Option<(usize, usize)> {
    let mut worst = None;
    let mut most = 0;
    for (at, assignment) in roles.iter().enumerate() {
        let column = &table.columns[at];
        let may_name_rows = matches!(assignment.role, Role::Id | Role::Category);
        if !may_name_rows || !Words::of(&column.name).names_an_identity() {
            continue;
        }
        let sharing = rows_sharing(table, at, rows);
        // With an id of its own for each row, the other ids only describe it.
        if sharing * ROWS_PER_REPEAT < rows.len() {
            return None;
        }
        if sharing > most {
            most = sharing;
            worst = Some((at, sharing));
        }
    }
    worst
}

fn rows_sharing(table: &Table, at: usize, rows: &[u32]) -> usize {
    let rows = rows.iter().map(|&row| row as usize);
    if let Some(texts) = &table.columns[at].texts {
        let cells = rows.map(|row| texts.get(row).trim());
        return count_sharing(cells.filter(|cell| !number::is_absent(cell)), texts.len());
    }
    let values = rows.map(|row| table.numbers[[row, at]]);
    let present = values.filter(|value| !value.is_nan());
    if present.clone().is_sorted_by(|a, b| a < b) {
        return 0;
    }
    count_sharing(present.map(f64::to_bits), table.rows())
}

fn count_sharing<T: Hash + Eq>(ids: impl Iterator<Item = T>, most: usize) -> usize {
    let mut counts: HashMap<T, usize> = HashMap::with_capacity(most);
    for id in ids {
        *counts.entry(id).or_default() += 1;
    }
    counts.into_values().filter(|&rows| rows > 1).sum()
}
