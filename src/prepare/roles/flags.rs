//! Columns of two whole values. Z-scored, each would split the rows in two by itself.

use super::{Assignment, Reason, Role};
use crate::settings::{Metric, Scale, Settings};
use crate::table::Table;

/// In a wider table they are pixels, words or one-hot codes, and no one of them decides.
const MOST_COLUMNS: usize = 50;
/// In fewer rows a measurement may take just two values by chance.
const FEWEST_ROWS: usize = 12;
/// With this many flags for each other feature, the flags are what the table is about.
const FLAGS_PER_MEASUREMENT: usize = 2;

/// Makes categories of the flags that are switched off and, where scaling is automatic, of the rest.
pub fn set_aside(table: &Table, settings: &Settings, roles: &mut [Assignment]) {
    let mut in_use = Vec::new();
    let mut measurements = 0;
    for (at, assignment) in roles.iter_mut().enumerate() {
        match assignment.reason {
            Reason::SwitchedOff | Reason::NotChosen if is_flag(table, at) => {
                *assignment = Role::Category.because(Reason::Flag);
            }
            Reason::Numbers(_) if is_flag(table, at) => in_use.push(at),
            Reason::Numbers(_) => measurements += 1,
            _ => {}
        }
    }
    if are_categories(settings) && in_use.len() < FLAGS_PER_MEASUREMENT * measurements {
        for at in in_use {
            roles[at] = Role::Category.because(Reason::Flag);
        }
    }
}

/// Whether scaling is chosen automatically.
pub fn are_categories(settings: &Settings) -> bool {
    settings.scale == Scale::Auto
        && settings.finds_clusters()
        && !settings.metric.is_some_and(Metric::has_own_scale)
}

pub fn is_flag(table: &Table, at: usize) -> bool {
    if table.numbers.ncols() > MOST_COLUMNS || table.rows() < FEWEST_ROWS {
        return false;
    }
    let tally = table.columns[at].tally;
    if at >= table.numbers.ncols() || !tally.whole || tally.min >= tally.max {
        return false;
    }
    let is_between = |&value: &f64| tally.min < value && value < tally.max;
    !table.numbers.column(at).iter().any(is_between)
}
