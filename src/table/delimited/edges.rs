//! Where the table begins and ends: titles and the header above it, notes below it.

use std::collections::HashSet;
use std::ops::Range;

use super::preview::{Kind, Preview, Record, most_common};
use super::shape::Shape;
use super::{footer, header};
use crate::progress::Progress;
use crate::settings::ReadOptions;
use crate::table::fault::Result;
use crate::table::note::{Note, Place};
use crate::table::split::{after_bom, line_at, line_number};

pub struct Edges {
    pub header: Option<Header>,
    pub width: usize,
    /// Which columns are mostly numbers in the first rows.
    pub numeric: Vec<bool>,
    pub body: Range<usize>,
    pub notes: Vec<Note>,
}

pub struct Header {
    pub names: Vec<String>,
    pub line: String,
}

impl Edges {
    pub fn find(text: &str, start: usize, preview: &Preview, options: &ReadOptions) -> Self {
        let shape = Shape::of(preview);
        let records = &preview.records;
        let start_of = |at: usize| records.get(at).map_or(text.len(), |record| record.start);
        let top = header::find_top(&shape, text, options);
        let heading = top.header.and_then(|at| records.get(at));

        // Blank lines right under the header belong to the body, which counts them.
        let body_start = match heading {
            Some(heading) if top.header.is_some_and(|at| at + 1 == top.first_row) => heading.end,
            _ => start_of(top.first_row),
        };
        let body = body_start..footer::find_end(&shape, text, body_start);

        let table_start = heading
            .map_or(body.start, |heading| heading.start)
            .max(start);
        let mut notes = Vec::new();
        notes.extend(skipped(
            text,
            after_bom(text)..table_start,
            Place::AboveTable,
        ));
        if let Some(heading) = heading {
            notes.extend(skipped(text, heading.end..body.start, Place::UnderHeader));
        }
        notes.extend(skipped(text, body.end..text.len(), Place::BelowTable));
        if let Some(heading) = heading
            && options.header.is_none()
            && shape.is_data(heading)
        {
            notes.push(Note::NumbersAsNames {
                line: line_number(text, heading.start),
            });
        }

        let rows: Vec<&Record> = records
            .iter()
            .skip(top.first_row)
            .filter(|record| !record.is_comment && record.start < body.end)
            .collect();
        let header = heading.map(|heading| Header {
            names: names(heading, &rows),
            line: line_at(text, heading.start).to_owned(),
        });
        let width = match &header {
            Some(header) => header.names.len(),
            None => widest_reach(&rows, preview.width),
        };
        Self {
            header,
            width: width.max(1),
            numeric: shape.numeric,
            body,
            notes,
        }
    }

    /// Takes the width from every row, and not just from those of the preview.
    pub fn widen_to_all_rows(
        &mut self,
        text: &str,
        preview: &Preview,
        progress: &Progress,
    ) -> Result<()> {
        let mut at = self.body.start;
        while at < self.body.end && self.width < preview.width {
            progress.check()?;
            let record = Record::at(text, at, preview.delimiter);
            if !record.is_comment && !record.is_blank() {
                self.width = self.width.max(widest_reach(&[&record], preview.width));
            }
            at = record.end;
        }
        Ok(())
    }
}

/// A note on the lines in `range`, if any of them says something.
fn skipped(text: &str, range: Range<usize>, place: Place) -> Option<Note> {
    let stretch = &text[range.clone()];
    let is_telling = |character: char| character.is_alphanumeric() || character == '-';
    let mut lines = stretch
        .split(['\n', '\r'])
        .filter(|line| line.contains(is_telling));
    let first = lines.next()?;
    let first_start = range.start + stretch.find(first).unwrap_or(0);
    Some(Note::LinesSkipped {
        place,
        lines: 1 + lines.count(),
        line: line_number(text, first_start),
        text: first.trim().to_owned(),
    })
}

/// Rows with more cells than is usual are faulty, and do not widen the table.
fn widest_reach(rows: &[&Record], usual_width: usize) -> usize {
    let sound = rows.iter().filter(|row| row.cells.len() <= usual_width);
    sound.map(|row| row.reach()).max().unwrap_or(0)
}

/// The header's names, without the blank ones at its end that have no values under them.
fn names(header: &Record, rows: &[&Record]) -> Vec<String> {
    let reach = most_common(rows.iter().map(|row| row.reach())).unwrap_or(0);
    let length = header.reach().max(reach).min(header.cells.len());
    let mut names = header.cells[..length].to_vec();
    // R writes no name above its row names.
    let is_one_short = header.reach() + 1 == reach && names.len() < reach;
    if is_one_short && begin_with_row_names(rows) {
        names.insert(0, String::new());
    }
    names
}

/// Row names are all different, and none is a fraction.
fn begin_with_row_names(rows: &[&Record]) -> bool {
    let mut seen = HashSet::new();
    for row in rows {
        let is_fraction = matches!(row.kinds[0], Kind::Number(value) if value.fract() != 0.0);
        let is_new = seen.insert(&row.cells[0]);
        if is_fraction || !is_new {
            return false;
        }
    }
    true
}
