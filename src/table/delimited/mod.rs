//! Delimited text, in four stages.
//!
//! 1. `sample` splits the first lines.
//! 2. `dialect` picks the delimiter and decimal mark that make most sense of them.
//! 3. `edges` bounds the rows, by what `header` and `footer` find that does not fit their `shape`.
//! 4. `body` reads the rows.

mod body;
mod dialect;
mod edges;
mod footer;
mod header;
mod numbered;
mod sample;
mod shape;
mod split;

use super::{Draft, Note, limits};
use crate::error::{Error, Result, refuse};
use crate::progress::Progress;
use crate::settings::{Delimiter, ReadOptions};
use edges::Edges;
use sample::Sample;
use split::Splitter;

pub fn read(mut text: String, options: &ReadOptions, progress: &Progress) -> Result<Draft> {
    let mut start = split::after_bom(&text);
    for _ in 0..options.skip.unwrap_or(0).min(text.len()) {
        start = split::next_line(&text, start);
    }
    if text[start..].trim().is_empty() {
        refuse!(
            "the file is empty{}",
            if options.skip.is_some() {
                " after --skip"
            } else {
                ""
            }
        );
    }
    let delimiter = options
        .delimiter
        .unwrap_or_else(|| dialect::delimiter(&text, start));
    let read_as = |delimiter| read_as(&text, start, delimiter, options, progress);
    let (mut draft, starts, delimiter) = match read_as(delimiter) {
        // Tabs that only line things up may first show past the sample.
        Err(error @ Error::Data(_))
            if delimiter == Delimiter::Byte(b'\t') && options.delimiter.is_none() =>
        {
            read_as(Delimiter::Tabs).map_err(|_| error)?
        }
        other => other?,
    };
    text.shrink_to_fit();
    draft.typed = Some(Typed {
        text,
        starts,
        delimiter,
    });
    Ok(draft)
}

fn read_as(
    text: &str,
    start: usize,
    delimiter: Delimiter,
    options: &ReadOptions,
    progress: &Progress,
) -> Result<(Draft, Vec<usize>, Delimiter)> {
    let sample = Sample::new(text, start, delimiter);
    limits::check_shape(0, sample.width)?;
    let edges = Edges::find(text, start, &sample, options);
    let mark = dialect::mark(&sample, edges.body.start, options.decimal);
    let body = body::read(text, delimiter, &edges, mark, progress)?;
    let format = dialect::describe(delimiter, mark, edges.header.is_some());
    let notes = edges
        .notes
        .into_iter()
        .chain(body.notes)
        .map(Note::fact)
        .collect();
    let draft = Draft {
        format,
        notes,
        columns: body.columns,
        numbers: body.numbers,
        typed: None,
        mark,
    };
    Ok((draft, body.starts, delimiter))
}

/// The file's text and where each row begins, from which any row can be split again.
pub struct Typed {
    text: String,
    starts: Vec<usize>,
    delimiter: Delimiter,
}

impl Typed {
    pub fn split(&self, row: usize, each: impl FnMut(&str)) {
        // The row was split once before, so it cannot fail now.
        _ = Splitter::new(self.delimiter).split(&self.text, self.starts[row], each);
    }

    pub fn line_of(&self, row: usize) -> usize {
        split::line_number(&self.text, self.starts[row])
    }

    pub fn keep(&mut self, rows: &[usize]) {
        self.starts = rows.iter().map(|&row| self.starts[row]).collect();
    }
}
