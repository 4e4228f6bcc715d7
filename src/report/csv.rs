//! Every input row with its results.

use std::io::{self, Write};
use std::ops::Range;

use rayon::prelude::*;

use crate::analysis::{Clustering, Study};
use crate::prepare::RESULT_COLUMNS;
use crate::progress::Progress;
use crate::table::{Table, number};

const CELLS_PER_PIECE: usize = 1 << 15;
const PIECES_AT_ONCE: usize = 32;

pub fn write(
    study: &Study,
    clustering: &Clustering,
    out: &mut dyn Write,
    progress: &Progress,
) -> io::Result<()> {
    let table = &study.table;
    progress.begin("Writing", table.rows());
    let mut header = ::csv::Writer::from_writer(&mut *out);
    let own = table.columns.iter().map(|column| {
        if column.attached {
            &column.name
        } else {
            column.heading.as_ref().unwrap_or(&column.name)
        }
    });
    own.chain(&result_names(table))
        .try_for_each(|name| write_text(&mut header, name))?;
    header.write_record(None::<&str>)?;
    header.flush()?;
    drop(header);

    let step = CELLS_PER_PIECE.div_ceil(table.columns.len());
    let pieces: Vec<Range<usize>> = (0..table.rows())
        .step_by(step)
        .map(|first| first..table.rows().min(first + step))
        .collect();
    for batch in pieces.chunks(PIECES_AT_ONCE) {
        let written = batch
            .par_iter()
            .map(|piece| rows(study, clustering, piece.clone()))
            .collect::<io::Result<Vec<_>>>()?;
        written.iter().try_for_each(|bytes| out.write_all(bytes))?;
        progress
            .advance(batch.len() * step)
            .map_err(io::Error::other)?;
    }
    Ok(())
}

/// The five names, with a suffix if the table has any of them already.
fn result_names(table: &Table) -> [String; 5] {
    let suffixed = |number: usize| {
        RESULT_COLUMNS.map(|name| {
            if number == 1 {
                name.to_owned()
            } else {
                format!("{name}_{number}")
            }
        })
    };
    let is_free = |names: &[String; 5]| {
        !table.columns.iter().any(|column| {
            names
                .iter()
                .any(|name| name.eq_ignore_ascii_case(&column.name))
        })
    };
    (1..).map(suffixed).find(is_free).unwrap_or_default()
}

fn rows(study: &Study, clustering: &Clustering, rows: Range<usize>) -> io::Result<Vec<u8>> {
    let mut out = ::csv::Writer::from_writer(Vec::new());
    let mut digits = zmij::Buffer::new();
    for row in rows {
        let mut written = Ok(());
        study
            .table
            .for_each_cell(row, 0..study.table.columns.len(), |cell| {
                if written.is_ok() {
                    written = write_text(&mut out, cell);
                }
            });
        written?;
        let located = clustering.locate(&study.features, row).ok();
        match located.and_then(|(point, cluster)| Some((cluster, clustering.scores.row(point)?))) {
            Some((cluster, score)) => {
                write_text(&mut out, &clustering.cluster_names[cluster])?;
                write_text(&mut out, &clustering.cluster_names[score.neighbor()])?;
                for value in [score.a(), Some(score.b()), Some(score.s())] {
                    out.write_field(value.map_or("", |value| digits.format(value)))?;
                }
                out.write_record(None::<&str>)?;
            }
            None => out.write_record([""; 5])?,
        }
    }
    out.into_inner().map_err(|error| error.into_error())
}

/// An apostrophe keeps a spreadsheet from running the cell as a formula.
fn write_text(out: &mut ::csv::Writer<impl Write>, cell: &str) -> ::csv::Result<()> {
    let looks_like_formula = cell.starts_with(['\t', '\r'])
        || cell
            .trim_start()
            .starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    match looks_like_formula && number::read_any(cell).is_none() && !number::is_missing(cell) {
        true => out.write_field(format!("'{cell}")),
        false => out.write_field(cell),
    }
}
