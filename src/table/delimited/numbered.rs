//! Headers made of numbers, such as years, `0 1 2` or wavelengths.

use super::preview::{Kind, Record};

/// How a first row's number compares with the numbers under it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Fit {
    Among,
    Outside,
    /// Far outside, or whole above nothing but fractions.
    Alien,
}

/// Names run in one direction, and either follow a known pattern or do not belong in their columns.
/// `has_word` tells that a word stands among them, above a column of numbers.
pub fn are_names(record: &Record, below: &[Record], has_word: bool) -> bool {
    let (columns, names): (Vec<usize>, Vec<f64>) = (0..record.kinds.len())
        .filter_map(|column| Some((column, number_in(record, column)?)))
        .unzip();
    let steps: Vec<f64> = names.windows(2).map(|pair| pair[1] - pair[0]).collect();
    if steps.is_empty()
        || !(steps.iter().all(|&step| step > 0.0) || steps.iter().all(|&step| step < 0.0))
    {
        return false;
    }
    if columns
        .iter()
        .all(|&column| starts_a_series(record, below, column))
    {
        return false;
    }
    let fits: Vec<Fit> = columns
        .iter()
        .zip(&names)
        .map(|(&column, &name)| fit(record, below, column, name))
        .collect();
    let most_are = |least: Fit| {
        below.len() > 2 && 2 * fits.iter().filter(|&&fit| fit >= least).count() > fits.len()
    };
    let has_corner = has_word
        || (record.kinds[0] == Kind::Blank && below.iter().all(|row| row.kinds[0] != Kind::Blank));

    let is_year = |value: f64| value.fract() == 0.0 && (1800.0..2200.0).contains(&value);
    let are_years = names.iter().copied().all(is_year)
        && !below
            .iter()
            .filter_map(|row| number_in(row, columns[0]))
            .all(is_year);
    let do_count = (names[0] == 0.0 || names[0] == 1.0) && steps.iter().all(|&step| step == 1.0);
    if are_years {
        most_are(Fit::Alien) || steps.iter().all(|step| step.abs() <= 10.0)
    } else if do_count {
        let is_unlikely_by_chance =
            names.len() >= 5 || (most_are(Fit::Outside) && (names.len() >= 3 || below.len() >= 10));
        has_corner || most_are(Fit::Alien) || is_unlikely_by_chance
    } else {
        // A row of data can be far out too, but seldom in order and in every column.
        let all_are_far = fits.iter().all(|&fit| fit == Fit::Alien) && names.len() >= 3;
        most_are(Fit::Alien) && (has_corner || all_are_far || names.len() >= 8)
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
    let mut values = [record]
        .into_iter()
        .chain(below)
        .map(|row| number_in(row, column));
    let [Some(first), Some(second), Some(third)] = [(); 3].map(|()| values.next().flatten()) else {
        return false;
    };
    second - first == third - second
}

fn fit(record: &Record, below: &[Record], column: usize, name: f64) -> Fit {
    let values = below.iter().filter_map(|row| number_in(row, column));
    let (low, high) = values.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), value| {
        (low.min(value), high.max(value))
    });
    let is_typed_whole = |record: &Record| {
        record
            .cells
            .get(column)
            .is_some_and(|cell| !cell.contains(['.', ',']))
    };
    let is_far =
        name < low - (high - low) || name > high + (high - low) || (name > 0.0 && 4.0 * name < low);
    match (low..=high).contains(&name) {
        _ if is_far || (is_typed_whole(record) && !below.iter().any(is_typed_whole)) => Fit::Alien,
        true => Fit::Among,
        false => Fit::Outside,
    }
}
