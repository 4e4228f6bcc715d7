//! Telling dates and times, whether written as numbers or as words.

use std::ops::RangeInclusive;

use super::reason::CalendarPart;
use crate::prepare::names::Words;
use crate::table::{Column, number};

/// Years of the calendar, as against an age or a duration in years.
const YEARS: RangeInclusive<f64> = 1000.0..=2200.0;
/// Counted from 0 or from 1.
const MONTHS: RangeInclusive<f64> = 0.0..=12.0;
const DAYS: RangeInclusive<f64> = 0.0..=31.0;
/// As 20240131, from 1800 to 2200.
const PACKED_DATES: RangeInclusive<f64> = 1.8e7..=2.2e7;
/// As a spreadsheet counts days, from 1927 to 2064.
const SERIAL_DATES: RangeInclusive<f64> = 1e4..=6e4;
/// Unix time from 1979 to 2128.
const EPOCH_SECONDS: RangeInclusive<f64> = 3e8..=5e9;
/// Unix time comes in seconds, milliseconds, microseconds or nanoseconds.
const TICKS_PER_SECOND: [f64; 4] = [1.0, 1e3, 1e6, 1e9];

/// The first cells are enough to tell, since a column keeps to one way of writing.
const SAMPLED_CELLS: usize = 100;
/// The rest may be notes such as `unknown`.
const LEAST_PERCENT_DATES: usize = 90;

const MONTH_NAMES: [&str; 12] = [
    "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec",
];
const LONGEST_MONTH_NAME: usize = "september".len();
const TIME_MARKS: [&str; 5] = ["t", "z", "am", "pm", "utc"];

/// What a column of numbers tells of a date, where its name and its range agree on that.
pub fn calendar_part(column: &Column, name: &Words) -> Option<CalendarPart> {
    let whole = column.tally.whole;
    let is_packed = whole && is_within(column, PACKED_DATES);
    let is_serial = name.names_a_day() && is_within(column, SERIAL_DATES);
    if whole && name.names_a_year() && is_within(column, YEARS) {
        Some(CalendarPart::Year)
    } else if whole && name.is("month") && is_within(column, MONTHS) {
        Some(CalendarPart::Month)
    } else if whole && name.is("day") && is_within(column, DAYS) {
        Some(CalendarPart::Day)
    } else if name.names_a_moment() && (is_packed || is_serial) {
        Some(CalendarPart::Date)
    } else if name.names_a_moment() && is_unix_time(column) {
        Some(CalendarPart::Timestamp)
    } else {
        None
    }
}

fn is_within(column: &Column, range: RangeInclusive<f64>) -> bool {
    range.contains(&column.tally.min) && range.contains(&column.tally.max)
}

fn is_unix_time(column: &Column) -> bool {
    let (first, last) = EPOCH_SECONDS.into_inner();
    TICKS_PER_SECOND
        .iter()
        .any(|ticks| is_within(column, first * ticks..=last * ticks))
}

pub fn are_dates<'a>(cells: impl Iterator<Item = &'a str>) -> bool {
    let sample: Vec<&str> = cells.take(SAMPLED_CELLS).collect();
    let dates = sample.iter().filter(|cell| is_date(cell)).count();
    100 * dates >= LEAST_PERCENT_DATES * sample.len()
}

/// Two or more numbers joined as in a date or a time, or one with a month's name.
fn is_date(cell: &str) -> bool {
    let lower = cell.to_lowercase();
    let numbers = runs(&lower, |character| character.is_ascii_digit());
    let words = runs(&lower, char::is_alphabetic);
    let has_month = words.iter().any(|word| is_month(word));
    let has_shape = match numbers[..] {
        [] => false,
        [_] => has_month,
        // As 12:30, 1/2024 or 2024-01, but not the range 10-20.
        [first, _] => has_month || cell.contains([':', '/']) || first.len() == "yyyy".len(),
        _ => true,
    };
    let words_fit = words
        .iter()
        .all(|word| is_month(word) || TIME_MARKS.contains(word));
    has_shape && words_fit && number::read_any(cell).is_none()
}

/// The unbroken stretches of characters that belong.
fn runs(text: &str, belongs: fn(char) -> bool) -> Vec<&str> {
    text.split(|character| !belongs(character))
        .filter(|run| !run.is_empty())
        .collect()
}

fn is_month(word: &str) -> bool {
    word.len() <= LONGEST_MONTH_NAME && MONTH_NAMES.iter().any(|month| word.starts_with(month))
}
