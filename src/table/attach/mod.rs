//! More columns for the same rows, from a second file.
//!
//! Rows are matched by a `key` that both files have, or else by position, which is when a file
//! of `one_column` needs the row count to be read rightly.

mod key;
mod one_column;

use self::key::{Key, Search};
use crate::progress::Progress;
use crate::settings::{ReadOptions, Source};
use crate::table::attach_note::AttachNote;
use crate::table::column::{Column, Declared, Tally, Texts};
use crate::table::contents::Table;
use crate::table::fault::{AttachFault, Fault, Result};
use crate::table::names::name_columns;
use crate::table::note::Note;
use crate::table::parse::parse;
use crate::table::spellings::Spellings;
use crate::table::{bytes, number, transpose};

/// Columns with a cell for each of the table's rows, and the notes on reading them.
struct Attachment {
    columns: Vec<Column>,
    notes: Vec<Note>,
}

pub fn attach(table: &mut Table, source: &Source, progress: &Progress) -> Result<()> {
    let file = source.name();
    let bytes = bytes::load(source, progress)?;
    let guess = parse(bytes.clone(), &ReadOptions::default(), progress);
    let search = match &guess {
        Ok(other) => {
            transpose::name_samples_as(table, other);
            key::search(table, other)
        }
        Err(_) => Search::NoKey { differing: None },
    };
    let (attachment, summary) = match search {
        Search::Found(key) => {
            let attachment = by_key(guess?, &key);
            let summary = AttachNote::ByKey {
                columns: attachment.columns.len(),
                file: file.clone(),
                key: key.name,
                unmatched_rows: table.rows() - key.matches,
                extra_keys: key.extra,
            };
            (attachment, summary)
        }
        Search::NoKey { differing } => {
            let other = one_column::Reader {
                file: &file,
                bytes: &bytes,
                rows: table.rows(),
                progress,
            };
            let attachment = match other.plain_lines()? {
                Some(lines) => lines,
                None => by_position(table, other.settle(guess)?, differing.as_deref())?,
            };
            let summary = AttachNote::ByPosition {
                columns: attachment.columns.len(),
                file: file.clone(),
                differing,
            };
            (attachment, summary)
        }
    };
    for note in attachment.notes {
        table.notes.push(Note::InAttachment {
            file: file.clone(),
            note: Box::new(note),
        });
    }
    table.notes.push(Note::Attach(summary));
    for mut column in attachment.columns {
        column.attached = true;
        table.columns.push(column);
    }
    name_columns(&mut table.columns);
    Ok(())
}

fn by_key(other: Table, key: &Key) -> Attachment {
    let mut attachment = gather(other, key.partners.iter().copied());
    attachment.columns.remove(key.column);
    for column in &mut attachment.columns {
        if let Some(texts) = &column.texts {
            recount(&mut column.tally, texts, column.declared);
        }
    }
    attachment
}

fn by_position(table: &Table, other: Table, differing: Option<&str>) -> Result<Attachment> {
    if other.rows() == table.rows() {
        return Ok(gather(other, (0..table.rows()).map(Some)));
    }
    let has_header = other.columns.iter().all(|column| column.heading.is_some());
    Err(Fault::Attach(AttachFault::AttachedRowsDiffer {
        rows: other.rows(),
        header_explains_it: has_header && other.rows() + 1 == table.rows(),
        table: table.name.clone(),
        table_rows: table.rows(),
        unfit_key: differing.map(str::to_owned),
    }))
}

/// These rows as text, with blank cells for `None`.
fn gather(other: Table, rows: impl Iterator<Item = Option<usize>>) -> Attachment {
    let width = other.columns.len();
    let mut texts: Vec<Texts> = (0..width).map(|_| Texts::default()).collect();
    for row in rows {
        let mut unfilled = texts.iter_mut();
        if let Some(row) = row {
            other.for_each_cell(row, 0..width, |cell| {
                if let Some(texts) = unfilled.next() {
                    texts.push(cell);
                }
            });
        }
        for texts in unfilled {
            texts.push("");
        }
    }
    // A bare column of numbers beside a matrix is most often its labels, and `col385` would be hard to guess.
    let lone = (width == 1).then(|| "attached".to_owned());
    let mut columns = Vec::new();
    for (mut column, texts) in other.columns.into_iter().zip(texts) {
        column.name.clear();
        column.heading = column.heading.or(lone.clone());
        column.texts = Some(texts);
        columns.push(column);
    }
    Attachment {
        columns,
        notes: other.notes,
    }
}

/// The tally was of the attached file's own rows.
fn recount(tally: &mut Tally, texts: &Texts, declared: Option<Declared>) {
    let na = Spellings::default();
    tally.numbers = 0;
    tally.words = 0;
    tally.placeholders = 0;
    tally.first_word_row = None;
    for (row, cell) in texts.iter().enumerate() {
        if number::is_missing(cell) {
            tally.placeholders += usize::from(na.is_label(cell, declared));
        } else if number::read_any(cell).is_some() {
            tally.numbers += 1;
        } else {
            tally.words += 1;
            tally.first_word_row.get_or_insert(row);
        }
    }
}

#[cfg(test)]
mod tests;
