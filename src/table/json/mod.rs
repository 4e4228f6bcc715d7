//! JSON Lines, and a JSON array of records. A record is an object or an array.

mod records;

use std::borrow::Cow;
use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::draft::Draft;
use super::fault::{Fault, RecordFault, Result};
use super::format::FileFormat;
use super::limits;
use crate::progress::Progress;
use records::Records;

/// Enough to be worth a thread, and few enough to stop soon when told to.
const RECORDS_PER_PIECE: usize = 2048;
/// A title or a comment takes no more lines than this.
const LEADING_LINES: usize = 5;
/// Python writes these, though JSON has no such words.
const NON_FINITE: [&str; 3] = ["NaN", "-Infinity", "Infinity"];

/// A header may start with a bracket too, as in `[mm],[kg]`.
pub fn is_json(text: &str) -> bool {
    let text = text.trim_start();
    let Some(rest) = text.strip_prefix(['{', '[']) else {
        // Records under a comment are better refused as JSON than cut at their commas.
        return lines(text)
            .take(LEADING_LINES)
            .any(|line| line.starts_with("{\"") && is_whole(line));
    };
    let opens_record = if text.starts_with('{') {
        &['"'][..]
    } else {
        &['{', '[']
    };
    rest.trim_start().starts_with(opens_record) || is_whole(lines(text).next().unwrap_or(text))
}

/// Under any line ends.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.split('\r'))
}

fn is_whole(text: &str) -> bool {
    serde_json::from_str::<IgnoredAny>(text).is_ok()
}

pub fn read(text: &str, progress: &Progress) -> Result<Draft> {
    let text = &*without_non_finite(text);
    let lines: Vec<&str> = lines(text).collect();
    let mut filled = lines.iter().filter(|line| !line.trim().is_empty());
    let is_lines = filled.next().is_some_and(|first| {
        let opens_document = first.trim_start().starts_with(['{', '[']) && !is_whole(first);
        filled.next().is_some() && !opens_document
    });
    if is_lines {
        let fault = |at: usize, cause| RecordFault::JsonLine {
            line: at + 1,
            cause,
        };
        return gather(&lines, FileFormat::JsonLines, fault, progress);
    }
    let records: Vec<&str> = array_of_records(text)?
        .into_iter()
        .map(RawValue::get)
        .collect();
    let fault = |at: usize, cause| RecordFault::Json(format!("in record {}, {cause}", at + 1));
    gather(&records, FileFormat::Json, fault, progress)
}

/// The whole text, or the only such array in an object that wraps it.
fn array_of_records(text: &str) -> Result<Vec<&RawValue>> {
    let invalid = |error: serde_json::Error| Fault::Records(RecordFault::Json(error.to_string()));
    if text.trim_start().starts_with('[') {
        return serde_json::from_str(text).map_err(invalid);
    }
    let members: BTreeMap<String, &RawValue> = serde_json::from_str(text).map_err(invalid)?;
    let is_objects = |value: &str| {
        value
            .strip_prefix('[')
            .is_some_and(|rest| rest.trim_start().starts_with('{'))
    };
    let arrays: Vec<&str> = members
        .values()
        .map(|value| value.get())
        .filter(|value| is_objects(value))
        .collect();
    match arrays[..] {
        [only] => serde_json::from_str(only).map_err(invalid),
        _ => Err(Fault::Records(RecordFault::JsonWithoutRecords)),
    }
}

/// `fault` is told the place of a record that cannot be read, and why.
fn gather(
    texts: &[&str],
    format: FileFormat,
    fault: impl Fn(usize, String) -> RecordFault + Sync,
    progress: &Progress,
) -> Result<Draft> {
    progress.begin("Reading", texts.len());
    let read_piece = |(piece, texts): (usize, &[&str])| {
        let mut records = Records::default();
        for (at, text) in (piece * RECORDS_PER_PIECE..).zip(texts) {
            if !text.trim().is_empty() {
                records
                    .push(text)
                    .map_err(|error| Fault::Records(fault(at, error.to_string())))?;
                limits::check_shape(records.rows(), records.width())?;
            }
        }
        progress.advance(texts.len())?;
        Ok(records)
    };
    let pieces: Vec<Result<Records>> = texts
        .par_chunks(RECORDS_PER_PIECE)
        .enumerate()
        .map(read_piece)
        .collect();
    let mut all = Records::default();
    for piece in pieces {
        all.append(piece?);
        limits::check_shape(all.rows(), all.width())?;
    }
    let rows = all.rows();
    Ok(Draft::of_texts(format, all.into_columns(), rows))
}

/// The text with `null` for each of Python's bare words.
fn without_non_finite(text: &str) -> Cow<'_, str> {
    if !NON_FINITE.iter().any(|word| text.contains(word)) {
        return text.into();
    }
    let mut mended = String::with_capacity(text.len());
    let mut rest = text;
    let mut is_in_string = false;
    let mut is_escaped = false;
    while let Some(character) = rest.chars().next() {
        if !is_in_string
            && let Some(after) = NON_FINITE.iter().find_map(|word| rest.strip_prefix(word))
        {
            mended.push_str("null");
            rest = after;
            continue;
        }
        is_in_string ^= character == '"' && !is_escaped;
        is_escaped = character == '\\' && !is_escaped;
        mended.push(character);
        rest = &rest[character.len_utf8()..];
    }
    mended.into()
}
