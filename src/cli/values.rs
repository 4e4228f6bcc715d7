//! The flags' values that have a syntax of their own. An error is the phrase that clap shows after the flag.

use std::ops::RangeInclusive;

use clap::ValueEnum;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};

use crate::settings::{Delimiter, MAX_K, RowList};
use crate::table::MAX_ROWS;
use crate::words::quoted;

/// `..=` comes first, since `..` would match a part of it.
const RANGE_JOINTS: [&str; 3] = ["..=", "..", "-"];

/// Ascending and without repeats.
#[derive(Clone, Debug, PartialEq)]
pub struct Ks(pub Vec<usize>);

/// `None` is `auto`.
pub fn auto_or<T>() -> impl TypedValueParser<Value = Option<T>>
where
    T: ValueEnum + Send + Sync + 'static,
{
    let named = T::value_variants()
        .iter()
        .filter_map(ValueEnum::to_possible_value);
    let choices = [PossibleValue::new("auto")].into_iter().chain(named);
    PossibleValuesParser::new(choices).map(|name| T::from_str(&name, false).ok())
}

pub fn yes_or_no() -> impl TypedValueParser<Value = bool> {
    PossibleValuesParser::new(["yes", "no"]).map(|answer| answer == "yes")
}

pub fn parse_ks(text: &str) -> Result<Ks, String> {
    let ranges = parse_ranges(text, MAX_K + 1)?;
    let mut ks: Vec<usize> = ranges.into_iter().flatten().collect();
    ks.sort_unstable();
    ks.dedup();
    if ks.first().is_none_or(|&k| k < 2) {
        return Err("k must be at least 2, since one cluster has no silhouette".to_owned());
    }
    Ok(Ks(ks))
}

/// A list, or `@FILE` for the list in a file.
pub fn parse_rows(text: &str) -> Result<RowList, String> {
    let mut rows = RowList::default();
    let list = match text.strip_prefix('@') {
        Some(path) => {
            rows.files.push(path.into());
            std::fs::read_to_string(path).map_err(|error| error.to_string())?
        }
        None => text.to_owned(),
    };
    for range in parse_ranges(&list, MAX_ROWS + 1)? {
        if *range.start() == 0 {
            return Err("rows are counted from 1".to_owned());
        }
        rows.ranges.push(range.start() - 1..=range.end() - 1);
    }
    Ok(rows)
}

/// Values and inclusive ranges. Those past `cap` become `cap`, so that a huge range costs nothing.
fn parse_ranges(text: &str, cap: usize) -> Result<Vec<RangeInclusive<usize>>, String> {
    let parts = text.split([',', '\n']).map(str::trim);
    let mut ranges = Vec::new();
    for part in parts.filter(|part| !part.is_empty()) {
        let (first, last) = parse_range(part)?;
        ranges.push(first.min(cap)..=last.min(cap));
    }
    Ok(ranges)
}

/// The first and the last number, which are the same for a single value.
fn parse_range(text: &str) -> Result<(usize, usize), String> {
    let parse_end = |end: &str| {
        end.trim().parse::<usize>().map_err(|_| {
            format!(
                "{} is not a whole number or a range such as 2..10",
                quoted(text)
            )
        })
    };
    let ends = RANGE_JOINTS.iter().find_map(|joint| text.split_once(joint));
    let (first, last) = ends.unwrap_or((text, text));
    let first = parse_end(first)?;
    let last = parse_end(last)?;
    if first > last {
        return Err(format!("the range {text} runs backwards"));
    }
    Ok((first, last))
}

pub fn parse_delimiter(text: &str) -> Result<Delimiter, String> {
    if let Some(&(_, delimiter)) = Delimiter::NAMED.iter().find(|(name, _)| *name == text) {
        return Ok(delimiter);
    }
    match text.as_bytes() {
        b" " | b"spaces" | b"whitespace" => Ok(Delimiter::Spaces),
        br"\t" => Ok(Delimiter::Byte(b'\t')),
        &[byte] if !b"\"\r\n".contains(&byte) => Ok(Delimiter::Byte(byte)),
        _ => Err(
            "give one ASCII character, or comma, semicolon, tab, pipe, space, tabs, gaps or none"
                .to_owned(),
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_are_listed_once_and_no_further_than_the_table() {
        let rows = |text: &str| parse_rows(text).unwrap().rows(5);
        assert_eq!(rows("4,1-2,2-4,3"), [0, 1, 2, 3]);
        assert_eq!(rows("4-900000000,70"), [3, 4, 5]);
        assert_eq!(rows("2,70"), [1, 69]);
    }

    #[test]
    fn k_takes_ranges_values_and_lists() {
        for text in ["2..4", "2-4", "2..=4", "4, 2,3,3"] {
            assert_eq!(parse_ks(text), Ok(Ks(vec![2, 3, 4])), "{text}");
        }
        assert_eq!(parse_ks("999..99999999999"), Ok(Ks(vec![999, 1000, 1001])));
        for text in ["1", "", "5..2", "two", "2..", "-3"] {
            assert!(parse_ks(text).is_err(), "{text}");
        }
    }
}
