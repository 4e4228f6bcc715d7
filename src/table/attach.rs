//! More columns for the same rows, from a second file.

use super::column::{Column, Texts};
use super::{Note, Table, bytes, draft, number};
use crate::error::{Result, refuse};
use crate::progress::Progress;
use crate::settings::{ReadOptions, Source};
use crate::words::count;

pub fn attach(table: &mut Table, source: &Source, progress: &Progress) -> Result<()> {
    let (name, bytes) = (source.name(), bytes::load(source, progress)?);
    let lines = match name.to_lowercase().ends_with(".txt") {
        true => one_text_a_line(bytes.clone(), table.rows())?,
        false => None,
    };
    let mut columns = match lines {
        Some(texts) => vec![Column::new(Some("text".to_owned()), Some(texts))],
        None => {
            let other = Table::parse(bytes, &ReadOptions::default(), progress)?;
            if other.rows() != table.rows() {
                let has_header = other.columns.iter().all(|column| column.heading.is_some());
                let hint = if has_header && other.rows() + 1 == table.rows() {
                    " (its first line was taken as a header)"
                } else {
                    ""
                };
                refuse!(
                    "it has {}{hint}, but {} has {}",
                    count(other.rows(), "row"),
                    table.name,
                    count(table.rows(), "row")
                );
            }
            table.notes.extend(other.notes.iter().map(|note| Note {
                text: format!("{name}: {}", note.text),
                ..*note
            }));
            as_texts(other)
        }
    };
    columns.iter_mut().for_each(|column| column.attached = true);
    table.notes.push(Note::fact(format!(
        "{} attached from {name}",
        count(columns.len(), "column")
    )));
    table.columns.extend(columns);
    draft::name_columns(&mut table.columns);
    Ok(())
}

/// Plain lines have no header and no quoting: commas and quotes in them are part of the text.
fn one_text_a_line(bytes: Vec<u8>, rows: usize) -> Result<Option<Texts>> {
    let text = bytes::decode(bytes)?;
    let text = text.trim_start_matches('\u{feff}');
    let is_prose = text.lines().any(|line| {
        !number::is_missing(line)
            && line.contains(char::is_alphabetic)
            && number::read_any(line).is_none()
    });
    let is_table = text.lines().all(|line| line.contains('\t'));
    let lines = [text, text.trim_end()]
        .into_iter()
        .map(str::lines)
        .find(|lines| lines.clone().count() == rows);
    // A word above a column of numbers is its header, and such a file is one row short.
    let is_headed = text
        .lines()
        .skip(1)
        .all(|line| number::read_any(line).is_some());
    Ok(lines
        .filter(|_| is_prose && !is_table && !is_headed)
        .map(Iterator::collect))
}

fn as_texts(table: Table) -> Vec<Column> {
    let mut texts: Vec<Texts> = table.columns.iter().map(|_| Texts::default()).collect();
    for row in 0..table.rows() {
        let mut columns = texts.iter_mut();
        table.for_each_cell(row, 0..table.columns.len(), |cell| {
            columns
                .next()
                .into_iter()
                .for_each(|texts| texts.push(cell))
        });
    }
    // A bare column of numbers beside a matrix is most often its labels, and `col385` would be hard to guess.
    let lone = (texts.len() == 1).then(|| "attached".to_owned());
    let as_text = |(column, texts): (Column, Texts)| Column {
        name: String::new(),
        heading: column.heading.or(lone.clone()),
        texts: Some(texts),
        ..column
    };
    table.columns.into_iter().zip(texts).map(as_text).collect()
}
