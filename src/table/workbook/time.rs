//! Dates, times of day and durations as text. A workbook stores each as a number of days.

use calamine::{ExcelDateTime, ExcelDateTimeType};
use jiff::SignedDuration;

use crate::table::clock::{Fraction, clock};

const MICROS_IN_A_MILLI: f64 = 1e3;
const MICROS_IN_A_SECOND: u64 = 1_000_000;
const MICROS_IN_A_DAY: u64 = 86_400 * MICROS_IN_A_SECOND;
/// A date that was saved to 15 digits is off by up to this much.
const NOISE_MICROS: f64 = 5.0;

/// Whether it is a date with a time other than midnight.
pub fn is_date_and_time(moment: &ExcelDateTime) -> bool {
    is_date(moment) && !micros(moment.as_f64()).is_multiple_of(MICROS_IN_A_DAY)
}

/// `with_midnight` is for a date among others that have a time.
pub fn spell(moment: &ExcelDateTime, with_midnight: bool) -> String {
    if !is_date(moment) {
        return spell_span(moment.as_f64());
    }
    let micros = micros(moment.as_f64());
    let days = (micros / MICROS_IN_A_DAY) as f64;
    let time = micros % MICROS_IN_A_DAY;
    let midnight = ExcelDateTime::new(days, ExcelDateTimeType::DateTime, is_from_1904(moment));
    let (year, month, day, ..) = midnight.to_ymd_hms_milli();
    let date = format!("{year}-{month:02}-{day:02}");
    if time == 0 && !with_midnight {
        return date;
    }
    format!("{date} {}", spell_micros(time))
}

/// OpenDocument's `PT30H15M00S`, for a duration or a time of day.
pub fn parse_iso_span(text: &str) -> Option<ExcelDateTime> {
    let sign = if text.starts_with('-') { -1.0 } else { 1.0 };
    let (hours, rest) = text
        .trim_start_matches('-')
        .strip_prefix("PT")?
        .split_once('H')?;
    let (minutes, rest) = rest.split_once('M')?;
    let hours: f64 = hours.parse().ok()?;
    let minutes: f64 = minutes.parse().ok()?;
    let seconds: f64 = rest.strip_suffix('S')?.parse().ok()?;
    let days = sign * (hours + (minutes + seconds / 60.0) / 60.0) / 24.0;
    Some(ExcelDateTime::new(
        days,
        ExcelDateTimeType::TimeDelta,
        false,
    ))
}

/// A time of day is stored as less than a day.
fn is_date(moment: &ExcelDateTime) -> bool {
    !moment.is_duration() && moment.as_f64() >= 1.0
}

/// calamine shows a date's epoch only by comparison.
fn is_from_1904(moment: &ExcelDateTime) -> bool {
    *moment == ExcelDateTime::new(moment.as_f64(), ExcelDateTimeType::DateTime, true)
}

fn spell_span(days: f64) -> String {
    let sign = if days < 0.0 { "-" } else { "" };
    format!("{sign}{}", spell_micros(micros(days)))
}

fn micros(days: f64) -> u64 {
    let exact = days.abs() * MICROS_IN_A_DAY as f64;
    let whole_millis = (exact / MICROS_IN_A_MILLI).round() * MICROS_IN_A_MILLI;
    if (exact - whole_millis).abs() <= NOISE_MICROS {
        whole_millis as u64
    } else {
        exact.round() as u64
    }
}

fn spell_micros(micros: u64) -> String {
    let micros = i64::try_from(micros).unwrap_or(i64::MAX);
    clock(SignedDuration::from_micros(micros), Fraction::InThrees)
}
