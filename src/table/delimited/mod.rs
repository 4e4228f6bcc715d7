//! Delimited text, in four stages.
//!
//! 1. `preview` splits the first lines.
//! 2. `dialect` picks the delimiter and decimal mark that make most sense of them.
//! 3. `edges` bounds the rows, by what `header` and `footer` find that does not fit their `shape`.
//! 4. `body` reads the rows, a `piece` at a time.

mod body;
mod dialect;
mod edges;
mod footer;
mod header;
mod numbered;
mod piece;
mod preview;
mod shape;
mod staircase;

use super::draft::Draft;
use super::fault::{Fault, Result};
use super::format::FileFormat;
use super::typed::{Layout, Typed};
use super::{limits, split};
use crate::progress::Progress;
use crate::settings::{Decimal, Delimiter, ReadOptions};
use edges::Edges;
use preview::Preview;

pub fn read(text: String, options: &ReadOptions, progress: &Progress) -> Result<Draft> {
    let mut start = split::after_bom(&text);
    for _ in 0..options.skip.unwrap_or(0).min(text.len()) {
        start = split::next_line(&text, start);
    }
    if text[start..].trim().is_empty() {
        return Err(Fault::EmptyFile {
            after_skip: options.skip.is_some(),
        });
    }
    if let Some((squared, delimiter)) = staircase::square(&text[start..], options.delimiter) {
        let (mut draft, layout) = read_as(&squared, 0, delimiter, options, progress)?;
        draft.typed = Some(Typed::new(squared, layout, delimiter));
        return Ok(draft);
    }
    let mut delimiter = options
        .delimiter
        .unwrap_or_else(|| dialect::delimiter(&text, start));
    let is_guessed_tab = delimiter == Delimiter::Byte(b'\t') && options.delimiter.is_none();
    let (mut draft, layout) = match read_as(&text, start, delimiter, options, progress) {
        // Tabs that only line things up may first show past the preview.
        Err(fault) if is_guessed_tab && fault.is_in_data() => {
            delimiter = Delimiter::Tabs;
            read_as(&text, start, delimiter, options, progress).map_err(|_| fault)?
        }
        other => other?,
    };
    draft.typed = Some(Typed::new(text, layout, delimiter));
    Ok(draft)
}

/// The table under one delimiter, and where each line of its body begins.
fn read_as(
    text: &str,
    start: usize,
    delimiter: Delimiter,
    options: &ReadOptions,
    progress: &Progress,
) -> Result<(Draft, Layout)> {
    let preview = Preview::new(text, start, delimiter);
    limits::check_shape(0, preview.width)?;
    let mut edges = Edges::find(text, start, &preview, options);
    let mark = dialect::mark(&preview, edges.body.start, options.decimal);
    let body = match body::read(text, delimiter, &edges, mark, progress) {
        // With no header, the last columns may be empty throughout the preview, as a triangle's are.
        Err(Fault::ValuePastTable { .. })
            if edges.header.is_none() && edges.width < preview.width =>
        {
            edges.widen_to_all_rows(text, &preview, progress)?;
            body::read(text, delimiter, &edges, mark, progress)?
        }
        other => other?,
    };
    let format = FileFormat::Delimited {
        delimiter,
        has_decimal_commas: mark.decimal == Decimal::Comma && !mark.is_guessed_comma(),
        has_header: edges.header.is_some(),
    };
    let mut notes = edges.notes;
    notes.extend(body.notes);
    let draft = Draft {
        format,
        notes,
        columns: body.columns,
        numbers: body.numbers,
        typed: None,
        mark,
    };
    Ok((draft, body.layout))
}
