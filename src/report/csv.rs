//! Every line of the table's body, with the results of those that are rows.

use std::io::{self, Write};
use std::ops::Range;

use ::csv::Writer;
use rayon::prelude::*;

use crate::analysis::{Clustering, Study};
use crate::prepare::{FAR_COLUMN, MARGIN_COLUMN, RESULT_COLUMNS};
use crate::progress::Progress;
use crate::score::{RowEstimates, RowScore};
use crate::table::{Column, Table, number};

/// A piece is one thread's task: large enough to be worth handing out, small enough to stay in its cache.
const CELLS_PER_PIECE: usize = 1 << 15;
/// Bounds the text that waits in memory, and the wait for a cancellation.
const PIECES_AT_ONCE: usize = 32;
/// Spreadsheets take the full-width forms as well.
const FORMULA_SIGNS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

/// What the result columns are filled from.
#[derive(Clone, Copy)]
pub struct Results<'a> {
    pub study: &'a Study,
    pub clustering: &'a Clustering,
    /// Without these, the clustering's own scores must be exact.
    pub estimates: Option<&'a RowEstimates>,
}

impl Results<'_> {
    fn score(&self, point: usize) -> Option<RowScore> {
        match self.estimates {
            Some(estimates) => Some(estimates.score(point)),
            None => self.clustering.scores.row(point),
        }
    }
}

pub fn write(results: Results<'_>, out: &mut dyn Write, progress: &Progress) -> io::Result<()> {
    let table = &results.study.table;
    progress.begin("Writing", table.rows());
    let spans = exported_spans(table);
    write_header(results, out)?;

    let rows_per_piece = CELLS_PER_PIECE.div_ceil(table.columns.len());
    let pieces: Vec<Range<usize>> = (0..table.rows())
        .step_by(rows_per_piece)
        .map(|first| first..table.rows().min(first + rows_per_piece))
        .collect();
    for batch in pieces.chunks(PIECES_AT_ONCE) {
        let texts: Vec<Vec<u8>> = batch
            .par_iter()
            .map(|piece| render_rows(results, &spans, piece.clone()))
            .collect::<io::Result<_>>()?;
        for text in &texts {
            out.write_all(text)?;
        }
        progress
            .advance(batch.len() * rows_per_piece)
            .map_err(io::Error::other)?;
    }
    let mut out = Writer::from_writer(out);
    write_lines_before(&mut out, results, table.rows())?;
    out.flush()
}

/// A derived column only repeats a part of a cell that is exported whole.
fn exported(table: &Table) -> impl Iterator<Item = &Column> {
    table.columns.iter().filter(|column| !column.derived)
}

/// The places of the exported columns, in runs.
fn exported_spans(table: &Table) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    let mut start = 0;
    for run in table
        .columns
        .chunk_by(|one, next| one.derived == next.derived)
    {
        if !run[0].derived {
            spans.push(start..start + run.len());
        }
        start += run.len();
    }
    spans
}

fn write_header(results: Results<'_>, out: &mut dyn Write) -> io::Result<()> {
    let table = &results.study.table;
    let mut out = Writer::from_writer(out);
    for column in exported(table) {
        write_text(&mut out, heading(column))?;
    }
    for name in result_names(results) {
        write_text(&mut out, &name)?;
    }
    end_row(&mut out)?;
    out.flush()
}

/// As the file had it. An attached column keeps the name that sets it apart from the table's own.
fn heading(column: &Column) -> &str {
    match &column.heading {
        Some(heading) if !column.attached => heading,
        _ => &column.name,
    }
}

fn result_columns(results: Results<'_>) -> impl Iterator<Item = &'static str> {
    let margin = results.estimates.is_some().then_some(MARGIN_COLUMN);
    let far = results.study.placement.is_some().then_some(FAR_COLUMN);
    RESULT_COLUMNS.into_iter().chain(margin).chain(far)
}

/// Their names, with a suffix if the table has any of them already.
fn result_names(results: Results<'_>) -> Vec<String> {
    let table = &results.study.table;
    let is_taken = |name: &String| {
        table
            .columns
            .iter()
            .any(|column| name.eq_ignore_ascii_case(&column.name))
    };
    let mut names: Vec<String> = result_columns(results).map(str::to_owned).collect();
    let mut number = 1;
    while names.iter().any(is_taken) {
        number += 1;
        names = result_columns(results)
            .map(|name| format!("{name}_{number}"))
            .collect();
    }
    names
}

fn render_rows(
    results: Results<'_>,
    spans: &[Range<usize>],
    rows: Range<usize>,
) -> io::Result<Vec<u8>> {
    let mut out = Writer::from_writer(Vec::new());
    for row in rows {
        write_lines_before(&mut out, results, row)?;
        for span in spans {
            write_cells(&mut out, &results.study.table, row, span.clone())?;
        }
        write_results(&mut out, results, row)?;
    }
    out.into_inner().map_err(|error| error.into_error())
}

/// Totals and other lines that are no rows keep their places, so that the results line up with the input.
fn write_lines_before(
    out: &mut Writer<impl Write>,
    results: Results<'_>,
    row: usize,
) -> ::csv::Result<()> {
    let table = &results.study.table;
    for mut cells in table.lines_before(row) {
        cells.resize(
            exported(table).count() + result_columns(results).count(),
            String::new(),
        );
        for cell in &cells {
            write_text(out, cell)?;
        }
        end_row(out)?;
    }
    Ok(())
}

fn write_cells(
    out: &mut Writer<Vec<u8>>,
    table: &Table,
    row: usize,
    columns: Range<usize>,
) -> ::csv::Result<()> {
    let mut written = Ok(());
    table.for_each_cell(row, columns, |cell| {
        if written.is_ok() {
            written = write_text(out, cell);
        }
    });
    written
}

/// Ends the row. One that was left out gets empty cells.
fn write_results(out: &mut Writer<Vec<u8>>, results: Results<'_>, row: usize) -> ::csv::Result<()> {
    let clustering = results.clustering;
    if let Ok((point, cluster)) = clustering.locate(&results.study.features, row)
        && let Some(score) = results.score(point)
    {
        write_text(out, &clustering.cluster_names[cluster])?;
        if clustering.scores.is_defined() {
            write_text(out, &clustering.cluster_names[score.neighbor()])?;
            let mut digits = zmij::Buffer::new();
            for value in [score.a(), Some(score.b()), Some(score.s())] {
                out.write_field(value.map_or("", |value| digits.format(value)))?;
            }
            if let Some(estimates) = results.estimates {
                out.write_field(digits.format(estimates.margin(point)))?;
            }
        } else {
            for _ in &RESULT_COLUMNS[1..] {
                out.write_field("")?;
            }
        }
        if let Some(placement) = &results.study.placement {
            out.write_field(if placement.far[point] {
                "true"
            } else {
                "false"
            })?;
        }
        end_row(out)
    } else {
        out.write_record(result_columns(results).map(|_| ""))
    }
}

fn end_row(out: &mut Writer<impl Write>) -> ::csv::Result<()> {
    out.write_record(None::<&str>)
}

/// An apostrophe keeps a spreadsheet from running the cell as a formula.
pub(super) fn write_text(out: &mut Writer<impl Write>, cell: &str) -> ::csv::Result<()> {
    if could_be_formula(cell) {
        out.write_field(format!("'{cell}"))
    } else {
        out.write_field(cell)
    }
}

/// A signed number, or a dash for a missing one, is harmless and must read the same when opened again.
fn could_be_formula(cell: &str) -> bool {
    let starts_like_one =
        cell.starts_with(['\t', '\r']) || cell.trim_start().starts_with(FORMULA_SIGNS);
    starts_like_one && number::read_any(cell).is_none() && !number::is_missing(cell)
}
