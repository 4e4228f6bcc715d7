//! More columns for the same rows, from a second file.

use crate::progress::Progress;
use crate::settings::{ReadOptions, Source};
use crate::table::attach_note::AttachNote;
use crate::table::column::{Column, Texts};
use crate::table::contents::Table;
use crate::table::fault::{AttachFault, Fault, Result};
use crate::table::names::name_columns;
use crate::table::note::Note;
use crate::table::parse::parse;
use crate::table::{bytes, number};

pub fn attach(table: &mut Table, source: &Source, progress: &Progress) -> Result<()> {
    let file = source.name();
    let bytes = bytes::load(source, progress)?;
    let lines = if file.to_lowercase().ends_with(".txt") {
        one_text_a_line(bytes.clone(), table.rows())?
    } else {
        None
    };
    let mut columns = match lines {
        Some(texts) => vec![Column::new(Some("text".to_owned()), Some(texts))],
        None => {
            let other = parse(bytes, &ReadOptions::default(), progress)?;
            check_rows(table, &other)?;
            for note in &other.notes {
                table.notes.push(Note::InAttachment {
                    file: file.clone(),
                    note: Box::new(note.clone()),
                });
            }
            as_texts(other)
        }
    };
    for column in &mut columns {
        column.attached = true;
    }
    table.notes.push(Note::Attach(AttachNote::Attached {
        columns: columns.len(),
        file,
    }));
    table.columns.extend(columns);
    name_columns(&mut table.columns);
    Ok(())
}

fn check_rows(table: &Table, other: &Table) -> Result<()> {
    if other.rows() == table.rows() {
        return Ok(());
    }
    let has_header = other.columns.iter().all(|column| column.heading.is_some());
    Err(Fault::Attach(AttachFault::AttachedRowsDiffer {
        rows: other.rows(),
        header_explains_it: has_header && other.rows() + 1 == table.rows(),
        table: table.name.clone(),
        table_rows: table.rows(),
    }))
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
            if let Some(texts) = columns.next() {
                texts.push(cell);
            }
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
