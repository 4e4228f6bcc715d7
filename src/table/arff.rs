//! Weka's ARFF: declared attributes, then rows that are dense or sparse.

use std::borrow::Cow;

use super::column::{Column, Declared, Texts};
use super::draft::Draft;
use super::fault::{Fault, RecordFault, Result};
use super::format::FileFormat;
use super::limits;
use crate::progress::Progress;

const QUOTES: [char; 2] = ['\'', '"'];

struct Attribute {
    name: String,
    declared: Option<Declared>,
    /// What a sparse row means by leaving it out.
    zero: String,
    cells: Texts,
}

/// The lines that are neither blank nor comments, with their numbers.
fn content(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = (1..).zip(text.lines().map(str::trim));
    lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('%'))
}

/// What follows a keyword, in either case.
fn after<'a>(keyword: &str, line: &'a str) -> Option<&'a str> {
    let (start, rest) = line.split_at_checked(keyword.len())?;
    let is_whole_word = rest.is_empty() || rest.starts_with(char::is_whitespace);
    (is_whole_word && start.eq_ignore_ascii_case(keyword)).then(|| rest.trim_start())
}

pub fn is_arff(text: &str) -> bool {
    content(text)
        .next()
        .is_some_and(|(_, line)| after("@relation", line).is_some())
}

pub fn read(text: &str, progress: &Progress) -> Result<Draft> {
    progress.begin("Reading", text.len());
    let mut lines = content(text).skip(1);
    let mut attributes = Vec::new();
    loop {
        let (line, text) = lines
            .next()
            .ok_or(Fault::Records(RecordFault::ArffWithoutData))?;
        if after("@data", text).is_some() {
            break;
        }
        let unreadable = || {
            Fault::Records(RecordFault::ArffHeader {
                line,
                text: text.to_owned(),
            })
        };
        attributes.push(attribute(text).ok_or_else(unreadable)?);
    }
    let mut rows = 0;
    for (line, text) in lines {
        rows += 1;
        add_row(&mut attributes, line, text).map_err(Fault::Records)?;
        if usize::is_power_of_two(rows) {
            limits::check_shape(rows, attributes.len())?;
        }
        progress.advance(text.len())?;
    }
    limits::check_shape(rows, attributes.len())?;
    let column = |attribute: Attribute| Column {
        declared: attribute.declared,
        ..Column::new(Some(attribute.name), Some(attribute.cells))
    };
    Ok(Draft::of_texts(
        FileFormat::Arff,
        attributes.into_iter().map(column).collect(),
        rows,
    ))
}

fn attribute(line: &str) -> Option<Attribute> {
    let (name, kind) = token(after("@attribute", line)?, |character| {
        character.is_whitespace() || character == '{'
    });
    let kind = kind.trim_start();
    let mut zero = "0".to_owned();
    let declared = if let Some(levels) = kind.strip_prefix('{') {
        zero = token(levels, |character| character == ',' || character == '}')
            .0
            .into_owned();
        Some(Declared::Category)
    } else {
        match kind
            .split(|character: char| !character.is_alphabetic())
            .next()?
            .to_lowercase()
            .as_str()
        {
            "numeric" | "real" | "integer" => None,
            "string" => Some(Declared::Strings),
            "date" => Some(Declared::Time),
            _ => return None,
        }
    };
    Some(Attribute {
        name: name.into_owned(),
        declared,
        zero,
        cells: Texts::default(),
    })
}

fn add_row(
    attributes: &mut [Attribute],
    line: usize,
    text: &str,
) -> std::result::Result<(), RecordFault> {
    let values = match text.strip_prefix('{') {
        Some(pairs) => sparse_values(attributes, line, pairs)?,
        None => dense_values(text),
    };
    if values.len() != attributes.len() {
        return Err(RecordFault::ArffRow {
            line,
            values: values.len(),
            width: attributes.len(),
        });
    }
    for (attribute, value) in attributes.iter_mut().zip(values) {
        attribute.cells.push(&value);
    }
    Ok(())
}

fn dense_values(line: &str) -> Vec<Cow<'_, str>> {
    // Commas are usual, but blanks are allowed.
    if line.contains(',') {
        values_between(line, |character| character == ',')
    } else {
        values_between(line, char::is_whitespace)
    }
}

fn values_between(mut rest: &str, separator: impl Fn(char) -> bool) -> Vec<Cow<'_, str>> {
    let mut values = Vec::new();
    while !rest.is_empty() && !rest.starts_with('%') {
        let (value, after) = token(rest, &separator);
        values.push(value);
        let after = after.trim_start();
        rest = after.strip_prefix(',').unwrap_or(after);
    }
    values
}

fn sparse_values<'a>(
    attributes: &[Attribute],
    line: usize,
    pairs: &'a str,
) -> std::result::Result<Vec<Cow<'a, str>>, RecordFault> {
    let mut values: Vec<Cow<'a, str>> = attributes
        .iter()
        .map(|attribute| attribute.zero.clone().into())
        .collect();
    let mut rest = pairs.trim_start();
    while !rest.is_empty() && !rest.starts_with('}') {
        let (place, after) = token(rest, char::is_whitespace);
        let Some(slot) = place
            .parse::<usize>()
            .ok()
            .and_then(|place| values.get_mut(place))
        else {
            return Err(RecordFault::ArffSparseValue {
                line,
                text: place.into_owned(),
            });
        };
        let (value, after) = token(after, |character| character == ',' || character == '}');
        *slot = value;
        rest = after.trim_start().trim_start_matches(',').trim_start();
    }
    Ok(values)
}

/// The first value, quoted or up to where it `ends`, and the text after it.
fn token(text: &str, ends: impl Fn(char) -> bool) -> (Cow<'_, str>, &str) {
    let text = text.trim_start();
    let Some(quote) = text.chars().next().filter(|first| QUOTES.contains(first)) else {
        let (value, rest) = text.split_at(text.find(ends).unwrap_or(text.len()));
        return (value.trim_end().into(), rest);
    };
    let mut value = String::new();
    let mut characters = text[1..].chars();
    while let Some(character) = characters.next() {
        match character {
            _ if character == quote => break,
            '\\' => value.extend(characters.next().map(unescaped)),
            _ => value.push(character),
        }
    }
    (value.into(), characters.as_str())
}

fn unescaped(letter: char) -> char {
    match letter {
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        other => other,
    }
}
