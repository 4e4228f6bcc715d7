//! An attached file with one label or text a line, which alone would often be misread.

use super::Attachment;
use crate::progress::Progress;
use crate::settings::{Delimiter, ReadOptions};
use crate::table::attach_note::AttachNote;
use crate::table::column::{Column, Texts};
use crate::table::contents::Table;
use crate::table::fault::Result;
use crate::table::note::Note;
use crate::table::parse::parse;
use crate::table::{bytes, number};

const DELIMITERS: [char; 4] = [',', ';', '\t', '|'];

pub struct Reader<'a> {
    pub file: &'a str,
    pub bytes: &'a [u8],
    /// How many rows the file should have.
    pub rows: usize,
    pub progress: &'a Progress,
}

impl Reader<'_> {
    /// A `.txt` file of words has no header and no quoting: commas and quotes are part of the text.
    pub fn plain_lines(&self) -> Result<Option<Attachment>> {
        if !self.is_named(".txt") {
            return Ok(None);
        }
        let text = bytes::decode(self.bytes.to_vec())?;
        let text = text.trim_start_matches('\u{feff}');
        let is_table = text.lines().all(|line| line.contains('\t'));
        // A word above a column of numbers is its header.
        let is_headed = text
            .lines()
            .skip(1)
            .all(|line| number::read_any(line).is_some());
        if is_table || is_headed || !text.lines().any(is_prose) {
            return Ok(None);
        }
        let mut readings = [text, text.trim_end()].into_iter().map(str::lines);
        let Some(lines) = readings.find(|lines| lines.clone().count() == self.rows) else {
            return Ok(None);
        };
        let texts: Texts = lines.collect();
        let mut notes = Vec::new();
        if starts_with_a_name(&texts) {
            notes.push(Note::Attach(AttachNote::FirstLineAsData(
                texts.get(0).to_owned(),
            )));
        }
        let columns = vec![Column::new(Some("text".to_owned()), Some(texts))];
        Ok(Some(Attachment { columns, notes }))
    }

    /// The file as one column if it is that, and otherwise the reader's own `guess`.
    pub fn settle(&self, guess: Result<Table>) -> Result<Table> {
        if let Ok(table) = &guess {
            let is_one_column = table.columns.len() == 1;
            let is_settled = if is_one_column {
                table.rows() == self.rows
            } else {
                self.could_be_aligned(table)
            };
            if is_settled || table.typed.is_none() {
                return guess;
            }
        }
        let Ok(lines) = self.read_lines(None) else {
            return guess;
        };
        let was_split = !guess.as_ref().is_ok_and(|table| table.columns.len() == 1);
        if was_split && is_delimited(&lines) {
            return guess;
        }
        Ok(self.fit_header(lines))
    }

    /// Whether columns that only spaces part would be real ones: all numbers, or numbers under a header.
    fn could_be_aligned(&self, table: &Table) -> bool {
        if self.is_named(".csv") || self.is_named(".tsv") {
            return false;
        }
        let is_numeric = |column: &Column| column.tally.is_numeric();
        let has_heading =
            |column: &Column| column.heading.as_ref().is_some_and(|it| !it.is_empty());
        let has_header = table.columns.iter().all(has_heading);
        table.columns.iter().all(is_numeric) || (has_header && table.columns.iter().any(is_numeric))
    }

    /// Takes the first line whichever way gives the right number of rows.
    fn fit_header(&self, guess: Table) -> Table {
        if guess.rows() == self.rows {
            return guess;
        }
        for has_header in [false, true] {
            let Ok(mut table) = self.read_lines(Some(has_header)) else {
                continue;
            };
            if table.rows() != self.rows {
                continue;
            }
            let note = match (&guess.columns[0].heading, &table.columns[0].heading) {
                (Some(_), None) => Some(AttachNote::FirstLineAsData(table.cell(0, 0))),
                (None, Some(line)) => Some(AttachNote::FirstLineAsHeader(line.clone())),
                _ => None,
            };
            table.notes.extend(note.map(Note::Attach));
            return table;
        }
        guess
    }

    fn read_lines(&self, header: Option<bool>) -> Result<Table> {
        let options = ReadOptions {
            delimiter: Some(Delimiter::Lines),
            header,
            // Otherwise the first labels could be passed over as titles.
            skip: header.map(|_| 0),
            ..ReadOptions::default()
        };
        parse(self.bytes.to_vec(), &options, self.progress)
    }

    fn is_named(&self, extension: &str) -> bool {
        self.file.to_lowercase().ends_with(extension)
    }
}

fn is_prose(line: &str) -> bool {
    !number::is_missing(line)
        && line.contains(char::is_alphabetic)
        && number::read_any(line).is_none()
}

/// Whether the first line is one word that never comes again.
fn starts_with_a_name(lines: &Texts) -> bool {
    let first = lines.get(0);
    let is_word = first
        .chars()
        .all(|letter| letter.is_alphabetic() || letter == '_');
    is_word && !first.is_empty() && lines.iter().skip(1).all(|line| line != first)
}

/// Whether most lines have something other than spaces to split them at.
fn is_delimited(lines: &Table) -> bool {
    let delimited = (0..lines.rows()).filter(|&row| lines.cell(row, 0).contains(DELIMITERS));
    2 * delimited.count() > lines.rows()
}
