//! The column that says which row of one file is which row of the other.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use rayon::prelude::*;

use crate::table::column::{Column, Declared, Texts};
use crate::table::contents::Table;

/// Each takes a pass over both files, and two wide tables may share hundreds of measurements.
const MOST_COLUMNS_TRIED: usize = 8;

pub enum Search {
    Found(Key),
    /// `differing` names a shared column that is nearly a key, and disagrees row by row.
    NoKey {
        differing: Option<String>,
    },
}

pub struct Key {
    pub name: String,
    /// Its place in the attached file.
    pub column: usize,
    /// For each of the table's rows, the attached row with the same key.
    pub partners: Vec<Option<usize>>,
    pub matches: usize,
    /// How many attached rows match nothing.
    pub extra: usize,
    /// Then it may be in step with another such column by chance.
    counts_rows: bool,
}

/// What a column holds, the likeliest key first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Content {
    Words,
    WholeNumbers,
    Measurements,
}

/// A column of both files, by its place in each.
struct Pair {
    own: usize,
    other: usize,
    content: Content,
}

pub fn search(table: &Table, other: &Table) -> Search {
    let mut keys = Vec::new();
    let mut differing = None;
    for pair in shared_columns(table, other) {
        let own_cells = cells(table, pair.own);
        let other_cells = cells(other, pair.other);
        let name = &table.columns[pair.own].name;
        let counts_rows = counts_rows(&other_cells);
        // Programs number the rows that they write, whichever rows those are.
        let is_made_up = counts_rows && is_index(&other.columns[pair.other]);
        let can_join = other.columns.len() > 1 && !is_made_up;
        let partners = partners(&own_cells, &other_cells).unwrap_or_default();
        let matches = partners.iter().flatten().count();
        // Measurements that match only in part were rounded differently.
        let fewest_matches = match pair.content {
            Content::Measurements => table.rows().min(other.rows()),
            Content::Words | Content::WholeNumbers => 1,
        };
        if can_join && matches >= fewest_matches {
            keys.push(Key {
                name: name.clone(),
                column: pair.other,
                partners,
                matches,
                extra: other.rows() - matches,
                counts_rows,
            });
        } else if is_mostly_distinct(&other_cells) && own_cells.iter().ne(other_cells.iter()) {
            differing.get_or_insert_with(|| name.clone());
        }
    }
    let best = keys
        .into_iter()
        .min_by_key(|key| (key.counts_rows, Reverse(key.matches)));
    best.map_or(Search::NoKey { differing }, Search::Found)
}

fn shared_columns(table: &Table, other: &Table) -> Vec<Pair> {
    let mut places = HashMap::new();
    for (at, column) in table.columns.iter().enumerate() {
        if column.heading.is_some() {
            places.insert(column.name.as_str(), at);
        }
    }
    let own_index = table.columns.iter().position(is_index);
    let mut pairs = Vec::new();
    for (at, column) in other.columns.iter().enumerate() {
        let namesake = places.get(column.name.as_str()).copied();
        let own = namesake.or(own_index.filter(|_| is_index(column)));
        if let Some(own) = own.filter(|_| column.heading.is_some()) {
            pairs.push(Pair {
                own,
                other: at,
                content: content(column),
            });
        }
    }
    pairs.sort_by_key(|pair| pair.content);
    pairs.truncate(MOST_COLUMNS_TRIED);
    pairs
}

/// The row names of pandas or R.
fn is_index(column: &Column) -> bool {
    let heading = column.heading.as_deref().map(str::trim);
    heading == Some("") || column.declared == Some(Declared::Index)
}

fn content(column: &Column) -> Content {
    if !column.tally.is_numeric() {
        Content::Words
    } else if column.tally.whole {
        Content::WholeNumbers
    } else {
        Content::Measurements
    }
}

fn cells(table: &Table, column: usize) -> Texts {
    let mut cells = Texts::default();
    for row in 0..table.rows() {
        cells.push(table.cell(row, column).trim());
    }
    cells
}

/// Whether the cells count up from 0 or from 1.
fn counts_rows(cells: &Texts) -> bool {
    let counts_from = |first: usize| {
        let mut numbered = cells.iter().zip(first..);
        numbered.all(|(cell, number)| cell.parse() == Ok(number))
    };
    counts_from(0) || counts_from(1)
}

fn is_mostly_distinct(cells: &Texts) -> bool {
    let distinct: HashSet<&str> = cells.iter().collect();
    2 * distinct.len() > cells.len()
}

/// `None` if a key repeats in either file. A blank cell matches nothing.
fn partners(own: &Texts, other: &Texts) -> Option<Vec<Option<usize>>> {
    let other_rows = rows_by_key(other)?;
    let partners: Vec<Option<usize>> = (0..own.len())
        .into_par_iter()
        .map(|row| other_rows.get(own.get(row)).copied())
        .collect();
    // A key that repeats either takes its partner twice or is twice among those without one.
    let mut is_taken = vec![false; other.len()];
    let mut unmatched = HashSet::new();
    for (key, partner) in own.iter().zip(&partners) {
        let is_repeat = match *partner {
            Some(row) => std::mem::replace(&mut is_taken[row], true),
            None => !key.is_empty() && !unmatched.insert(key),
        };
        if is_repeat {
            return None;
        }
    }
    Some(partners)
}

fn rows_by_key(keys: &Texts) -> Option<HashMap<&str, usize>> {
    let mut rows = HashMap::with_capacity(keys.len());
    for (row, key) in keys.iter().enumerate() {
        if key.is_empty() {
            continue;
        }
        let earlier = rows.insert(key, row);
        if earlier.is_some() {
            return None;
        }
    }
    Some(rows)
}
