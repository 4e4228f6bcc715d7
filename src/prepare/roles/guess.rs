//! A column's role, as its name and its cells suggest.

use std::collections::HashSet;

use super::reason::{Reason, Strays};
use super::{Assignment, Role, dates};
use crate::prepare::names::Words;
use crate::settings::Metric;
use crate::table::{Declared, Table, number};

/// More values than this are too many to describe clusters by.
const MOST_CATEGORIES: usize = 100;
/// Where more of the cells differ, they name the rows, whatever their stored type.
const MOST_PERCENT_DISTINCT: usize = 90;
/// Beside more values, a common `None` or `-` stands for no remark, and does not show that the words repeat.
const MOST_VALUES_WITH_PLACEHOLDER: usize = 10;
/// In so few cells a category has little chance to repeat, so one repeat is enough.
const FEW_CELLS: usize = 10;
/// In fewer rows a measurement may well run 1, 2, 3, as in a textbook's example.
const FEWEST_COUNTED_ROWS: usize = 30;
/// A counter may skip once in so many rows, as deleted rows make it do.
const ROWS_PER_SKIP: usize = 4;
/// Smaller blocks of equal numbers are more likely a sorted measurement than classes.
const FEWEST_ROWS_PER_CLASS: f64 = 15.0;
/// Classes come beside at least two features.
const FEWEST_COLUMNS_WITH_CLASS: usize = 3;

pub fn guess(table: &Table, at: usize, metric: Metric) -> Assignment {
    let column = &table.columns[at];
    let is_numeric = column.tally.is_numeric();
    let present = column.tally.numbers + column.tally.words;
    let absent = table.rows() - present;
    if present == 0 || (is_numeric && absent > present) {
        let share = absent as f64 / table.rows() as f64;
        return Role::Empty.because(Reason::MostlyMissing { share });
    }
    match column.declared {
        Some(Declared::Time) => return Role::Date.because(Reason::DatesOrTimes),
        Some(Declared::Vectors) => return Role::Ignored.because(Reason::Unpacked),
        Some(Declared::Opaque) => return Role::Ignored.because(Reason::Opaque),
        _ => {}
    }
    let name = Words::of(&column.name);
    if is_numeric {
        guess_numbers(table, at, &name, metric)
    } else {
        guess_words(table, at, &name)
    }
}

fn guess_numbers(table: &Table, at: usize, name: &Words, metric: Metric) -> Assignment {
    let column = &table.columns[at];
    if column.declared == Some(Declared::Index) {
        return Role::Id.because(Reason::DeclaredIndex);
    }
    if column.declared == Some(Declared::Category) {
        return Role::Category.because(Reason::DeclaredCategory);
    }
    // A constant still changes angles, shares of a total, and lengths on the globe.
    let constants_count =
        metric.compares_directions() || matches!(metric, Metric::Braycurtis | Metric::Haversine);
    if column.tally.min == column.tally.max && !constants_count {
        return Role::Constant.because(Reason::OneValue);
    }
    if column.tally.whole
        && let Some(assignment) = guess_codes(table, at, name)
    {
        return assignment;
    }
    match dates::calendar_part(column, name) {
        Some(part) => Role::Date.because(Reason::Calendar(part)),
        None => Role::Feature.because(Reason::Numbers(Strays::of(table, at))),
    }
}

/// Whole numbers that name rows or classes, and measure nothing.
fn guess_codes(table: &Table, at: usize, name: &Words) -> Option<Assignment> {
    let is_first = at == 0;
    let heading = table.columns[at].heading.as_ref();
    let has_blank_heading = heading.is_some_and(|heading| heading.trim().is_empty());
    if name.names_an_id() {
        Some(Role::Id.because(Reason::NumbersNamedLikeId))
    } else if name.names_an_index() || (is_first && has_blank_heading) {
        Some(Role::Id.because(Reason::RowIndex))
    } else if is_first && table.rows() >= FEWEST_COUNTED_ROWS && counts_rows(table, at) {
        Some(Role::Id.because(Reason::CountsRows))
    } else if name.names_a_class() {
        Some(Role::Category.because(Reason::NumbersNamedLikeClass))
    } else if is_unnamed_class(table, at) {
        Some(Role::Category.because(Reason::NumbersBlocks))
    } else {
        None
    }
}

/// Whether the column goes up by one from row to row, or would if it were sorted.
pub fn counts_rows(table: &Table, at: usize) -> bool {
    let tally = table.columns[at].tally;
    if at >= table.numbers.ncols() || !tally.whole {
        return false;
    }
    let column = table.numbers.column(at);
    let values = column.iter().copied().filter(|value| !value.is_nan());
    let span = tally.max - tally.min + 1.0;
    if span == tally.numbers as f64 {
        all_differ(
            values.map(|value| (value - tally.min) as usize),
            tally.numbers,
        )
    } else {
        count_skips(values).is_some_and(|skips| skips * ROWS_PER_SKIP <= tally.numbers)
    }
}

/// Every number must be below `end`.
fn all_differ(numbers: impl Iterator<Item = usize>, end: usize) -> bool {
    let mut seen = vec![false; end];
    for number in numbers {
        if seen[number] {
            return false;
        }
        seen[number] = true;
    }
    true
}

/// How many steps are longer than one, if every step goes up.
fn count_skips(mut values: impl Iterator<Item = f64>) -> Option<usize> {
    let Some(mut previous) = values.next() else {
        return Some(0);
    };
    let mut skips = 0;
    for value in values {
        if value <= previous {
            return None;
        }
        skips += usize::from(value - previous > 1.0);
        previous = value;
    }
    Some(skips)
}

/// Headerless benchmark files often carry their classes first or last, as 1 1 … 2 2 … 3 3.
fn is_unnamed_class(table: &Table, at: usize) -> bool {
    let column = &table.columns[at];
    let width = table.numbers.ncols();
    let is_outer = at == 0 || at + 1 == width;
    if column.heading.is_some() || width < FEWEST_COLUMNS_WITH_CLASS || !is_outer {
        return false;
    }
    let first = column.tally.min;
    let classes = column.tally.max - first + 1.0;
    let most_classes = table.rows() as f64 / FEWEST_ROWS_PER_CLASS;
    if !(first == 0.0 || first == 1.0) || !(2.0..=most_classes).contains(&classes) {
        return false;
    }
    let values = table.numbers.column(at);
    let mut pairs = values.windows(2).into_iter();
    pairs.all(|pair| pair[1] == pair[0] || pair[1] == pair[0] + 1.0)
}

fn guess_words(table: &Table, at: usize, name: &Words) -> Assignment {
    let column = &table.columns[at];
    let tally = column.tally;
    let values = count_values(levels(table, at), MOST_CATEGORIES);
    let written = tally.numbers + tally.words;
    let present = if values <= MOST_VALUES_WITH_PLACEHOLDER {
        tally.with_level()
    } else {
        written
    };
    let values_repeat = values <= MOST_CATEGORIES && 2 * values <= present;

    if values > 1 && is_declared_category(table, at, name) {
        Role::Category.because(Reason::DeclaredCategory)
    } else if tally.numbers >= tally.words
        && let Some(strays) = Strays::of(table, at)
    {
        let share = tally.numbers as f64 / written as f64;
        let role = if values_repeat {
            Role::Category
        } else {
            Role::Text
        };
        role.because(Reason::TooFewNumbers { share, strays })
    } else if dates::are_dates(levels(table, at).filter(|cell| !number::is_missing(cell))) {
        Role::Date.because(Reason::DatesOrTimes)
    } else if values == 1 {
        Role::Constant.because(Reason::OneValue)
    } else if values_repeat || (present <= FEW_CELLS && values < present) {
        Role::Category.because(Reason::FewWords { values })
    } else if name.names_an_id() || name.names_an_index() {
        Role::Id.because(Reason::WordsNamedLikeId)
    } else {
        Role::Text.because(Reason::VariedWords)
    }
}

/// Files give that type to ids and to the names of their rows too, which have nothing in common to describe.
fn is_declared_category(table: &Table, at: usize, name: &Words) -> bool {
    let column = &table.columns[at];
    if column.declared != Some(Declared::Category) || name.names_an_identity() {
        return false;
    }
    let most_values = column.tally.with_level() * MOST_PERCENT_DISTINCT / 100;
    count_values(levels(table, at), most_values) <= most_values
}

/// How many different cells there are. It stops counting once they are more than `most`.
fn count_values<'a>(cells: impl Iterator<Item = &'a str>, most: usize) -> usize {
    let mut values = HashSet::new();
    for cell in cells {
        values.insert(cell);
        if values.len() > most {
            break;
        }
    }
    values.len()
}

/// The cells that a category would not take as gaps.
fn levels(table: &Table, at: usize) -> impl Iterator<Item = &str> {
    let column = &table.columns[at];
    let cells = column.texts.iter().flat_map(|texts| texts.iter());
    cells
        .filter(|cell| table.na.is_label(cell, column.declared))
        .map(str::trim)
}
