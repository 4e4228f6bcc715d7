//! Stored values as text, with nothing added and nothing rounded.

use std::borrow::Cow;

use jiff::SignedDuration;
use jiff::civil::{DateTime, date};
use parquet::data_type::{ByteArray, Decimal, Int96};
use parquet::record::Field as Record;

use super::entries::{Entries, Values};
use super::schema::{Kind, Leaf, Period, Unit};
use crate::table::clock::{Fraction, clock};
use crate::table::number;

const EPOCH_YEAR: i16 = 1970;
const EPOCH: DateTime = date(EPOCH_YEAR, 1, 1).at(0, 0, 0, 0);
const EPOCH_JULIAN_DAY: i64 = 2_440_588;
const SECONDS_PER_DAY: i64 = 86_400;

/// Empty for an entry with no value.
pub fn value(entries: &Entries, entry: usize, kind: Kind) -> Cow<'_, str> {
    if !entries.levels.has_value(entry) {
        return "".into();
    }
    match &entries.values {
        Values::Floats(values) => float(values[entry], kind).into(),
        Values::Integers(values) => integer(values[entry], kind).into(),
        Values::Instants(values) => instant(&values[entry]).into(),
        Values::Bytes(values) => bytes(&values[entry], kind),
    }
}

/// A value inside a list or a map, where text needs quotes to show its ends.
fn item(entries: &Entries, entry: usize, kind: Kind) -> Cow<'_, str> {
    if !entries.levels.has_value(entry) {
        return "null".into();
    }
    let text = value(entries, entry, kind);
    match kind {
        Kind::Text | Kind::Bytes => serde_json::Value::from(text).to_string().into(),
        _ => text,
    }
}

/// A row's value, or its lists, such as `[[1, 2], [], null]`.
pub fn cell<'a>(entries: &'a Entries, row: usize, leaf: &Leaf) -> Cow<'a, str> {
    let levels = &entries.levels;
    let Some(&outermost) = leaf.lists.first() else {
        return value(entries, row, leaf.kind);
    };
    if levels.depths[levels.of_row(row).start] < outermost - 1 {
        return "".into();
    }
    let mut text = String::new();
    let mut open = 0;
    for entry in levels.of_row(row) {
        let depth = levels.depths[entry];
        while open > levels.repeats[entry] as usize {
            text.push(']');
            open -= 1;
        }
        if open > 0 {
            text.push_str(", ");
        }
        while leaf.lists.get(open).is_some_and(|&list| depth >= list) {
            text.push('[');
            open += 1;
        }
        match leaf.lists.get(open) {
            Some(&list) if depth == list - 1 => text.push_str("[]"),
            _ => text.push_str(&item(entries, entry, leaf.kind)),
        }
    }
    text.push_str(&"]".repeat(open));
    text.into()
}

/// A row's map, such as `{"a": 1, "b": 2}`.
pub fn map(keys: &Entries, values: &Entries, row: usize, leaves: &[Leaf; 2]) -> String {
    let [key_leaf, value_leaf] = leaves;
    let key_entries = keys.levels.items(row, key_leaf);
    if key_entries.is_empty() {
        return cell(keys, row, key_leaf).replace("[]", "{}");
    }
    let mut pairs = Vec::new();
    for (key, value) in key_entries.zip(values.levels.of_row(row)) {
        let key = item(keys, key, key_leaf.kind);
        let value = item(values, value, value_leaf.kind);
        pairs.push(format!("{key}: {value}"));
    }
    format!("{{{}}}", pairs.join(", "))
}

fn float(value: f64, kind: Kind) -> String {
    if !value.is_finite() {
        return value.to_string();
    }
    let is_single = kind == Kind::Float { is_single: true };
    number::write(&mut zmij::Buffer::new(), value, is_single).to_owned()
}

/// A time past the calendar's ends, such as a database's "infinity", stays the stored count.
fn integer(value: i64, kind: Kind) -> String {
    let spelled = match kind {
        Kind::Boolean => Some((value != 0).to_string()),
        Kind::Unsigned => Some(value.cast_unsigned().to_string()),
        Kind::Decimal { precision, scale } => {
            Some(decimal(Decimal::from_i64(value, precision, scale)))
        }
        Kind::Date => day(value),
        Kind::TimeOfDay(unit) | Kind::Duration(unit) => {
            Some(clock(duration(value, unit), Fraction::Shortest))
        }
        Kind::Timestamp { unit, is_utc } => timestamp(duration(value, unit), is_utc),
        Kind::Period(length) => period(value, length),
        _ => None,
    };
    spelled.unwrap_or_else(|| value.to_string())
}

fn bytes(value: &ByteArray, kind: Kind) -> Cow<'_, str> {
    let data = value.data();
    match (kind, data.as_chunks::<4>().0) {
        (Kind::Decimal { precision, scale }, _) => {
            decimal(Decimal::from_bytes(value.clone(), precision, scale)).into()
        }
        (Kind::Uuid, [_, _, _, _]) => {
            let groups = [0..4, 4..6, 6..8, 8..10, 10..16].map(|group| hex(&data[group]));
            groups.join("-").into()
        }
        (Kind::Interval, &[months, days, millis]) => {
            let [months, days, millis] = [months, days, millis].map(u32::from_le_bytes);
            let time = clock(duration(millis.into(), Unit::Millis), Fraction::Shortest);
            format!("{months} months {days} days {time}").into()
        }
        _ => match as_text(data, kind) {
            Some(text) => text.into(),
            None => format!("0x{}", hex(data)).into(),
        },
    }
}

pub fn as_text(data: &[u8], kind: Kind) -> Option<&str> {
    let is_binary = kind != Kind::Text && data.contains(&0);
    str::from_utf8(data).ok().filter(|_| !is_binary)
}

fn hex(data: &[u8]) -> String {
    data.iter().map(|byte| format!("{byte:02x}")).collect()
}

fn decimal(value: Decimal) -> String {
    // The library ends a whole number with a point.
    let text = Record::Decimal(value).to_string();
    text.trim_end_matches('.').to_owned()
}

fn duration(count: i64, unit: Unit) -> SignedDuration {
    match unit {
        Unit::Seconds => SignedDuration::from_secs(count),
        Unit::Millis => SignedDuration::from_millis(count),
        Unit::Micros => SignedDuration::from_micros(count),
        Unit::Nanos => SignedDuration::from_nanos(count),
    }
}

fn day(days: i64) -> Option<String> {
    let since = SignedDuration::from_secs(days.checked_mul(SECONDS_PER_DAY)?);
    Some(EPOCH.checked_add(since).ok()?.date().to_string())
}

fn timestamp(since: SignedDuration, is_utc: bool) -> Option<String> {
    let moment = EPOCH.checked_add(since).ok()?;
    let zone = if is_utc { "+00:00" } else { "" };
    Some(format!("{} {}{zone}", moment.date(), moment.time()))
}

/// The old form of a timestamp: nanoseconds into a Julian day.
fn instant(value: &Int96) -> String {
    let words = value.data();
    let nanos = i64::from(words[1]) << 32 | i64::from(words[0]);
    let days = i64::from(words[2]) - EPOCH_JULIAN_DAY;
    let since = duration(days * SECONDS_PER_DAY, Unit::Seconds) + duration(nanos, Unit::Nanos);
    timestamp(since, false).unwrap_or_else(|| since.as_nanos().to_string())
}

fn period(count: i64, length: Period) -> Option<String> {
    let year = |per_year| count.div_euclid(per_year).checked_add(EPOCH_YEAR.into());
    match length {
        Period::Month => Some(format!("{}-{:02}", year(12)?, count.rem_euclid(12) + 1)),
        Period::Quarter => Some(format!("{}Q{}", year(4)?, count.rem_euclid(4) + 1)),
        Period::Year => Some(year(1)?.to_string()),
        Period::Other => None,
    }
}
