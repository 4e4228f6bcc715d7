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
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const SHORTEST_MONTH_NAME: usize = "jan".len();
/// What sizes and ratings are parts of, as in 3/16 and 7/10.
const DENOMINATORS: [&str; 10] = ["2", "3", "4", "5", "6", "8", "10", "12", "16", "32"];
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
    let are_fractions = sample.iter().filter(|cell| is_fraction(cell)).count() == dates;
    100 * dates >= LEAST_PERCENT_DATES * sample.len() && !are_fractions
}

/// Numbers joined as in a date or a time, or beside a month's name.
fn is_date(cell: &str) -> bool {
    let lower = cell.to_lowercase();
    let numbers = runs(&lower, |character| character.is_ascii_digit());
    let joints = runs(&lower, |character| !character.is_ascii_digit());
    let words = runs(&lower, char::is_alphabetic);
    let has_month = words.iter().any(|word| is_month(word));
    let has_shape = match numbers[..] {
        [] => false,
        _ if has_month || has_clock(cell) => true,
        [_] => false,
        [first, second] => is_part_of_a_date(first, second, cell.contains('/')),
        [first, second, third, ..] => {
            let leading = usize::from(!lower.starts_with(first));
            let is_evenly_joined = joints[leading].trim() == joints[leading + 1].trim();
            is_evenly_joined && is_whole_date(first, second, third)
        }
    };
    let words_fit = words
        .iter()
        .all(|word| is_month(word) || TIME_MARKS.contains(word));
    has_shape && words_fit && (has_month || number::read_any(cell).is_none())
}

/// As 12:30, but not the ratio 16:9.
fn has_clock(cell: &str) -> bool {
    cell.split_once(':').is_some_and(|(_, rest)| {
        let minutes = rest.bytes().take_while(u8::is_ascii_digit);
        minutes.count() == "mm".len()
    })
}

/// As 2024-01, 1/2024, 31/12 or 2019-2020, but not 10-20, 1000-1999 or 120/80.
fn is_part_of_a_date(first: &str, second: &str, has_slash: bool) -> bool {
    let is_month_number = |digits: &str| is_short(digits) && is_in(digits, MONTHS);
    match (year(first), year(second)) {
        (Some(first), Some(second)) => second == first + 1.0,
        // A month, a week, or the end of a season.
        (Some(_), None) => is_short(second),
        (None, Some(_)) => has_slash && is_month_number(first),
        (None, None) => {
            let are_short = is_short(first) && is_short(second);
            has_slash && are_short && (is_month_number(first) || is_month_number(second))
        }
    }
}

/// With the year at either end, but not the version 1.2.3 or a telephone's 555-123-4567.
fn is_whole_date(first: &str, second: &str, third: &str) -> bool {
    let is_long = |digits: &str| digits.len() == "yyyy".len();
    let starts_with_year = is_long(first) && is_short(third);
    let ends_with_year = is_short(first) && (is_long(third) || third.len() == "yy".len());
    is_short(second) && (starts_with_year || ends_with_year)
}

/// 3/4 may be a day too, which only the column's other cells can show.
fn is_fraction(cell: &str) -> bool {
    let Some((part, whole)) = cell.split_once('/') else {
        return false;
    };
    let is_padded = part.len() > 1 && part.starts_with('0');
    let is_proper = whole.parse().is_ok_and(|whole| is_in(part, 0.0..=whole));
    DENOMINATORS.contains(&whole) && is_proper && !is_padded && is_date(cell)
}

fn year(digits: &str) -> Option<f64> {
    digits.parse().ok().filter(|year| YEARS.contains(year))
}

fn is_short(digits: &str) -> bool {
    digits.len() <= "dd".len()
}

fn is_in(digits: &str, range: RangeInclusive<f64>) -> bool {
    digits.parse().is_ok_and(|value| range.contains(&value))
}

/// The unbroken stretches of characters that belong.
fn runs(text: &str, belongs: fn(char) -> bool) -> Vec<&str> {
    text.split(|character| !belongs(character))
        .filter(|run| !run.is_empty())
        .collect()
}

/// In full or cut short, as `sep` and `sept` are.
fn is_month(word: &str) -> bool {
    word.len() >= SHORTEST_MONTH_NAME && MONTH_NAMES.iter().any(|name| name.starts_with(word))
}

#[cfg(test)]
mod tests {
    use super::are_dates;

    #[test]
    fn dates_and_times_are_told_in_their_usual_forms() {
        for column in [
            "2024-01-31|2024/1/5|31.12.2024|1/5/24|2024. 1. 5.|9999-12-31",
            "2024-01-31T10:00:00Z|1/5 10:30|20240131 10:30|9:05 pm|130:00:01.5",
            "Sept 2024|5 March|Jan-24|05JAN2024|December 1, 2024",
            "2024-01|2024-53|1/2024|2019/20|2019-2020|12/99",
            "1/2|1/3|1/4|1/7",
            "01/02|03/04",
        ] {
            assert!(are_dates(column.split('|')), "{column}");
        }
    }

    #[test]
    fn names_bands_and_fractions_are_no_dates() {
        let names = "Market 1|Junior 2|Marker1|Decade 3|Novel 2|Ma 1";
        let bands = "10-20|1000-1999|2000-2999|5000-9999|1,000-1,999|0.5-1.0|(10.5, 20.25]";
        let others = "1/2|3/16|7/10|1 1/2|120/80|20/40|16:9|1:100|1.2.3|555-123-4567";
        for cell in [names, bands, others].join("|").split('|') {
            assert!(!are_dates([cell].into_iter()), "{cell}");
        }
    }
}
