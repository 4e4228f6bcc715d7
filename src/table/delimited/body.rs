//! The rows, read in parallel pieces.
//!
//! Plain numbers go straight into the matrix. A column with anything else in it has its text
//! collected in a second pass, to be judged as a whole.

use std::ops::Range;

use memchr::memchr_iter;
use ndarray::Array2;
use rayon::prelude::*;

use super::edges::Edges;
use super::piece::{Piece, PieceReader};
use crate::progress::Progress;
use crate::settings::Delimiter;
use crate::table::column::{Column, Texts};
use crate::table::fault::{Fault, Result};
use crate::table::limits;
use crate::table::mark::Mark;
use crate::table::note::{Note, Oddity};
use crate::table::split::{self, Splitter, line_number};
use crate::table::typed::Layout;

/// Small enough to stay in a core's cache between its passes.
const PIECE_BYTES: usize = 256 << 10;
/// Texts are collected from this many pieces at a time, so that they are never all held twice over.
const PIECES_PER_BATCH: usize = 64;

pub struct Body {
    pub columns: Vec<Column>,
    pub numbers: Array2<f64>,
    pub layout: Layout,
    pub notes: Vec<Note>,
}

pub fn read(
    text: &str,
    delimiter: Delimiter,
    edges: &Edges,
    mark: Mark,
    progress: &Progress,
) -> Result<Body> {
    // A comma that is only a guess is left for each column to confirm.
    let plain_mark = (!mark.is_guessed_comma()).then_some(mark.decimal);
    let reader = PieceReader {
        text,
        delimiter,
        edges,
        plain_mark,
        progress,
    };
    let (mut values, pieces) = match read_pieces(&reader, cut(text, edges.body.clone())) {
        // A stray quote can mislead the cuts, so only a reading in one piece can blame the file.
        Err(fault) if fault.is_in_data() => read_pieces(&reader, vec![edges.body.clone()])?,
        other => other?,
    };
    let starts = close_gaps(&mut values, &pieces, edges.width);
    let columns = columns(&reader, &pieces)?;
    let numbers =
        Array2::from_shape_vec((starts.len(), edges.width), values).map_err(Fault::Misshapen)?;
    let notes = Oddity::ALL
        .into_iter()
        .filter_map(|oddity| note_on(oddity, text, &pieces))
        .collect();
    let layout = Layout {
        starts,
        asides: pieces.into_iter().flat_map(|piece| piece.asides).collect(),
        width: edges.width,
    };
    Ok(Body {
        columns,
        numbers,
        layout,
        notes,
    })
}

/// Pieces that end at line ends with an even number of quotes before them.
fn cut(text: &str, body: Range<usize>) -> Vec<Range<usize>> {
    let quotes = |range: Range<usize>| memchr_iter(b'"', &text.as_bytes()[range]).count();
    let mut pieces = Vec::new();
    let mut start = body.start;
    while start < body.end {
        let mut end = split::next_line(text, body.end.min(start + PIECE_BYTES)).min(body.end);
        let mut seen = quotes(start..end);
        while seen % 2 == 1 && end < body.end {
            let next = split::next_line(text, end).min(body.end);
            seen += quotes(end..next);
            end = next;
        }
        pieces.push(start..end);
        start = end;
    }
    pieces
}

/// Each piece fills its own share of one matrix, which has a row for every line.
fn read_pieces(
    reader: &PieceReader<'_>,
    ranges: Vec<Range<usize>>,
) -> Result<(Vec<f64>, Vec<Piece>)> {
    reader.progress.begin("Reading", reader.edges.body.len());
    let width = reader.edges.width;
    let slots: Vec<usize> = ranges
        .par_iter()
        .map(|range| count_lines(&reader.text[range.clone()]))
        .collect();
    let all_slots = slots.iter().sum();
    limits::check_shape(all_slots, width)?;

    let mut values = vec![0.0; all_slots * width];
    let mut shares = Vec::with_capacity(slots.len());
    let mut rest = values.as_mut_slice();
    for rows in slots {
        let (share, after) = rest.split_at_mut(rows * width);
        shares.push(share);
        rest = after;
    }
    let pieces = ranges
        .into_par_iter()
        .zip(shares)
        .map(|(range, share)| reader.read(range, share))
        .collect::<Result<_>>()?;
    Ok((values, pieces))
}

fn count_lines(text: &str) -> usize {
    let has_open_line = !text.ends_with(['\n', '\r']);
    split::count_line_ends(text) + usize::from(has_open_line)
}

/// Moves the rows up over the slots that were not used, and returns where each begins in the text.
fn close_gaps(values: &mut Vec<f64>, pieces: &[Piece], width: usize) -> Vec<usize> {
    let rows = pieces.iter().map(|piece| piece.starts.len()).sum();
    let mut starts = Vec::with_capacity(rows);
    let mut first_slot = 0;
    for piece in pieces {
        if first_slot != starts.len() {
            let end_slot = first_slot + piece.starts.len();
            values.copy_within(first_slot * width..end_slot * width, starts.len() * width);
        }
        starts.extend(&piece.starts);
        first_slot += piece.slots;
    }
    values.truncate(rows * width);
    values.shrink_to_fit();
    starts
}

fn note_on(oddity: Oddity, text: &str, pieces: &[Piece]) -> Option<Note> {
    let sightings = pieces.iter().map(|piece| piece.oddities[oddity as usize]);
    let first = sightings.clone().find_map(|seen| seen.first)?;
    Some(Note::OddLines {
        oddity,
        lines: sightings.map(|seen| seen.count).sum(),
        first_line: line_number(text, first),
    })
}

fn columns(reader: &PieceReader<'_>, pieces: &[Piece]) -> Result<Vec<Column>> {
    let untidy: Vec<bool> = (0..reader.edges.width)
        .map(|column| pieces.iter().any(|piece| piece.untidy[column]))
        .collect();
    let header = reader.edges.header.as_ref();
    let mut columns = Vec::with_capacity(untidy.len());
    for (at, texts) in collect_texts(reader, pieces, &untidy)?
        .into_iter()
        .enumerate()
    {
        let heading = header.map(|header| header.names.get(at).cloned().unwrap_or_default());
        columns.push(Column::new(heading, texts));
    }
    Ok(columns)
}

/// The cells of each untidy column.
fn collect_texts(
    reader: &PieceReader<'_>,
    pieces: &[Piece],
    untidy: &[bool],
) -> Result<Vec<Option<Texts>>> {
    let mut columns = empty_texts(untidy);
    if !untidy.contains(&true) {
        return Ok(columns);
    }
    for batch in pieces.chunks(PIECES_PER_BATCH) {
        let parts: Vec<_> = batch
            .par_iter()
            .map(|piece| texts_of(reader, piece, untidy))
            .collect::<Result<_>>()?;
        for part in parts {
            for (column, more) in columns.iter_mut().flatten().zip(part.iter().flatten()) {
                column.append(more);
            }
        }
    }
    Ok(columns)
}

fn texts_of(
    reader: &PieceReader<'_>,
    piece: &Piece,
    untidy: &[bool],
) -> Result<Vec<Option<Texts>>> {
    reader.progress.check()?;
    let mut columns = empty_texts(untidy);
    for &start in &piece.starts {
        let mut unfilled = columns.iter_mut();
        // The row was split once before, so it cannot fail now.
        _ = Splitter::new(reader.delimiter).split(reader.text, start, |cell| {
            if let Some(Some(texts)) = unfilled.next() {
                texts.push(cell);
            }
        });
        for texts in unfilled.flatten() {
            texts.push("");
        }
    }
    Ok(columns)
}

fn empty_texts(untidy: &[bool]) -> Vec<Option<Texts>> {
    untidy
        .iter()
        .map(|untidy| untidy.then(Texts::default))
        .collect()
}
