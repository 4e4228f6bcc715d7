//! Vectors written in one cell, as pandas, NumPy and JSON print them. Each part becomes a column.

use ndarray::{Array2, Axis, s};
use rayon::prelude::*;

use super::column::{Column, Declared, Texts};
use super::draft::Draft;
use super::fault::Result;
use super::names::name_columns;
use super::note::Note;
use super::{limits, number};
use crate::progress::Progress;

/// What NumPy prints in place of the middle of a long array.
const ELLIPSIS: &str = "...";

pub fn unpack(draft: &mut Draft, progress: &Progress) -> Result<()> {
    for at in 0..draft.columns.len() {
        progress.check()?;
        let column = &draft.columns[at];
        let may_hold_vectors = column.declared.is_none_or(Declared::allows_numbers);
        let Some(texts) = column.texts.as_ref().filter(|_| may_hold_vectors) else {
            continue;
        };
        let Some(width) = first_width(texts) else {
            continue;
        };
        limits::check_shape(texts.len(), draft.columns.len() + width)?;
        match read_all(texts, width) {
            Ok(parts) => append(draft, at, &parts),
            Err(row) => draft.notes.push(Note::BrokenVectors {
                column: column.name.clone(),
                row: row + 1,
                width,
            }),
        }
    }
    name_columns(&mut draft.columns);
    Ok(())
}

/// The parts between a cell's square brackets.
fn parts(cell: &str) -> Option<impl Iterator<Item = &str>> {
    let inside = cell.trim().strip_prefix('[')?.strip_suffix(']')?;
    let parts = inside.split(|character: char| character == ',' || character.is_ascii_whitespace());
    Some(parts.filter(|part| !part.is_empty()))
}

fn is_absent(cell: &str) -> bool {
    cell == "[]" || number::is_missing(cell)
}

/// NaN for a part that is missing.
fn read_part(part: &str) -> Option<f64> {
    // A list of NumPy's scalars prints them as `np.float32(0.5)`.
    let wrapped = part
        .strip_prefix("np.")
        .and_then(|call| call.split_once('(')?.1.strip_suffix(')'));
    let part = wrapped.unwrap_or(part);
    match fast_float2::parse::<f64, _>(part) {
        Ok(value) if value.is_finite() => Some(value),
        _ => (part != ELLIPSIS && number::is_missing(part)).then_some(f64::NAN),
    }
}

/// The length of the column's first vector, if it starts with one.
fn first_width(texts: &Texts) -> Option<usize> {
    let first = texts.iter().find(|cell| !is_absent(cell))?;
    let mut width = 0;
    for part in parts(first)? {
        if part != ELLIPSIS {
            read_part(part)?;
        }
        width += 1;
    }
    (width > 0).then_some(width)
}

/// Fails with the first row that is not a whole vector of this width.
fn read_all(texts: &Texts, width: usize) -> std::result::Result<Array2<f64>, usize> {
    let mut matrix = Array2::from_elem((texts.len(), width), f64::NAN);
    let rows = matrix
        .as_slice_mut()
        .unwrap_or_default()
        .par_chunks_mut(width);
    let faulty = rows
        .enumerate()
        .position_first(|(row, slots)| read_cell(texts.get(row), slots).is_none());
    faulty.map_or(Ok(matrix), Err)
}

fn read_cell(cell: &str, slots: &mut [f64]) -> Option<()> {
    if is_absent(cell) {
        return Some(());
    }
    let mut parts = parts(cell)?;
    for slot in slots {
        *slot = read_part(parts.next()?)?;
    }
    parts.next().is_none().then_some(())
}

/// The cells stay where they are, so that an export has them as they were typed.
fn append(draft: &mut Draft, source: usize, parts: &Array2<f64>) {
    draft.columns[source].declared = Some(Declared::Vectors);
    for part in 1..=parts.ncols() {
        let heading = format!("{}[{part}]", draft.columns[source].name);
        draft.columns.push(Column {
            derived: true,
            ..Column::new(Some(heading), None)
        });
    }
    let own = draft.numbers.ncols();
    let mut numbers = Array2::zeros((parts.nrows(), own + parts.ncols()));
    numbers.slice_mut(s![.., ..own]).assign(&draft.numbers);
    numbers.slice_mut(s![.., own..]).assign(parts);
    numbers.index_axis_mut(Axis(1), source).fill(f64::NAN);
    draft.numbers = numbers;
}
