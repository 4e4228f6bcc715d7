//! Headers made of numbers, such as years, `0 1 2` or wavelengths.

use std::ops::Range;

use super::preview::{Kind, Record};

const YEARS: Range<f64> = 1800.0..2200.0;
/// Columns of years are at most a decade apart, as censuses are.
const LONGEST_STEP_IN_YEARS: f64 = 10.0;
/// Fewer rows do not show what range a column has.
const FEWEST_ROWS: usize = 3;
/// A row of data hardly ever counts up this far, so nothing else is asked of it.
const LONG_COUNT: usize = 5;
/// Nor does it often run in one direction for this long, while lying far from its columns.
const LONG_RUN: usize = 8;
/// Two numbers are always in some order, so it takes this many for that to mean anything.
const SHORT_RUN: usize = 3;
/// Above this many rows, a number is seldom outside their range by chance.
const MANY_ROWS: usize = 10;
/// A positive number is far from a column whose least is over this many times as large.
const FAR_RATIO: f64 = 4.0;

/// How a first row's number compares with the numbers under it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Standing {
    Among,
    Outside,
    /// Far outside, or whole above nothing but fractions.
    Alien,
}

/// Names run in one direction, and either follow a known pattern or do not belong in their columns.
/// `has_word` tells that a word stands among them, above a column of numbers.
pub fn are_names(record: &Record, below: &[Record], has_word: bool) -> bool {
    let Some(run) = Run::of(record, below) else {
        return false;
    };
    // The cell above a column of row names is a word, or is left blank.
    let has_blank_corner =
        record.kinds[0] == Kind::Blank && below.iter().all(|row| row.kinds[0] != Kind::Blank);
    let has_corner = has_word || has_blank_corner;
    let length = run.names.len();
    let most_are_alien = run.most_are(Standing::Alien);

    if run.is_of_years() {
        most_are_alien
            || run
                .steps
                .iter()
                .all(|step| step.abs() <= LONGEST_STEP_IN_YEARS)
    } else if run.is_a_count() {
        let is_enough_to_judge = length >= SHORT_RUN || below.len() >= MANY_ROWS;
        let stands_out = is_enough_to_judge && run.most_are(Standing::Outside);
        has_corner || most_are_alien || stands_out || length >= LONG_COUNT
    } else {
        // A row of data can be far out too, but seldom in order and in every column.
        let all_are_alien = length >= SHORT_RUN && run.count(Standing::Alien) == length;
        most_are_alien && (has_corner || all_are_alien || length >= LONG_RUN)
    }
}

/// A first row's numbers, which all rise or all fall.
struct Run<'a> {
    below: &'a [Record],
    first_column: usize,
    names: Vec<f64>,
    steps: Vec<f64>,
    standings: Vec<Standing>,
}

impl<'a> Run<'a> {
    fn of(record: &Record, below: &'a [Record]) -> Option<Self> {
        let (columns, names): (Vec<usize>, Vec<f64>) = (0..record.kinds.len())
            .filter_map(|column| Some((column, number_in(record, column)?)))
            .unzip();
        let steps: Vec<f64> = names.windows(2).map(|pair| pair[1] - pair[0]).collect();
        let rises = steps.iter().all(|&step| step > 0.0);
        let falls = steps.iter().all(|&step| step < 0.0);
        if steps.is_empty() || !(rises || falls) {
            return None;
        }
        if columns
            .iter()
            .all(|&column| starts_a_series(record, below, column))
        {
            return None;
        }
        let standings = columns
            .iter()
            .zip(&names)
            .map(|(&column, &name)| standing(record, below, column, name))
            .collect();
        Some(Self {
            below,
            first_column: columns[0],
            names,
            steps,
            standings,
        })
    }

    /// How many of the numbers are at least this far from their columns.
    fn count(&self, least: Standing) -> usize {
        self.standings
            .iter()
            .filter(|&&standing| standing >= least)
            .count()
    }

    fn most_are(&self, least: Standing) -> bool {
        self.below.len() >= FEWEST_ROWS && 2 * self.count(least) > self.names.len()
    }

    /// Years above more years are data.
    fn is_of_years(&self) -> bool {
        let is_year = |value: f64| value.fract() == 0.0 && YEARS.contains(&value);
        let mut under = self
            .below
            .iter()
            .filter_map(|row| number_in(row, self.first_column));
        self.names.iter().copied().all(is_year) && !under.all(is_year)
    }

    /// `0 1 2` or `1 2 3`.
    fn is_a_count(&self) -> bool {
        [0.0, 1.0].contains(&self.names[0]) && self.steps.iter().all(|&step| step == 1.0)
    }
}

fn number_in(record: &Record, column: usize) -> Option<f64> {
    if let Some(&Kind::Number(value)) = record.kinds.get(column) {
        Some(value)
    } else {
        None
    }
}

/// As in `1 2 3` over `4 5 6` over `7 8 9`.
fn starts_a_series(record: &Record, below: &[Record], column: usize) -> bool {
    let [second, third, ..] = below else {
        return false;
    };
    match [record, second, third].map(|row| number_in(row, column)) {
        [Some(first), Some(second), Some(third)] => second - first == third - second,
        _ => false,
    }
}

fn standing(record: &Record, below: &[Record], column: usize, name: f64) -> Standing {
    let values = below.iter().filter_map(|row| number_in(row, column));
    let low = values.clone().fold(f64::INFINITY, f64::min);
    let high = values.fold(f64::NEG_INFINITY, f64::max);
    let span = high - low;
    let is_far = name < low - span || name > high + span || (name > 0.0 && FAR_RATIO * name < low);
    let is_only_whole =
        is_typed_whole(record, column) && !below.iter().any(|row| is_typed_whole(row, column));
    if is_far || is_only_whole {
        Standing::Alien
    } else if (low..=high).contains(&name) {
        Standing::Among
    } else {
        Standing::Outside
    }
}

fn is_typed_whole(record: &Record, column: usize) -> bool {
    record
        .cells
        .get(column)
        .is_some_and(|cell| !cell.contains(['.', ',']))
}
