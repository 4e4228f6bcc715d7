//! A triangle of distances without its diagonal, which has a line for every row but one.

use ndarray::{Array2, ArrayView2, s};

use super::column::Texts;
use super::contents::Table;
use super::finish::tally_columns;
use super::note::Note;

/// A smaller triangle is too often a table with a gap.
const FEWEST_LINES: usize = 3;

/// Adds the row that such a triangle lacks, with no numbers. Any other table stays as it is.
pub fn complete(mut table: Table) -> Table {
    let lines = table.rows();
    let name_columns = match table.numbers.ncols().checked_sub(lines) {
        Some(count @ (0 | 1)) if lines >= FEWEST_LINES => count,
        _ => return table,
    };
    let block = table.numbers.slice(s![.., name_columns..]);
    let (added, own_column) = if is_lower(block) {
        (0, name_columns)
    } else if is_lower(block.t()) {
        (lines, name_columns + lines - 1)
    } else {
        return table;
    };
    // A diagonal is all zero, or all one among similarities.
    if block.diag().iter().all(|&value| value == block[[0, 0]]) {
        return table;
    }
    let name = table.columns[own_column]
        .heading
        .clone()
        .unwrap_or_default();
    let mut names: Vec<String> = (0..lines).map(|row| table.cell(row, 0)).collect();
    if name_columns == 1 && names.iter().any(|other| other.trim() == name.trim()) {
        return table;
    }
    names.insert(added, name);

    let mut numbers = Array2::from_elem((lines + 1, table.numbers.ncols()), f64::NAN);
    let first = usize::from(added == 0);
    numbers
        .slice_mut(s![first..first + lines, ..])
        .assign(&table.numbers);
    for column in &mut table.columns[name_columns..] {
        if let Some(texts) = &column.texts {
            let mut cells: Vec<&str> = texts.iter().collect();
            cells.insert(added, "");
            column.texts = Some(cells.into_iter().collect::<Texts>());
        }
    }
    if name_columns == 1 {
        numbers.column_mut(0).fill(f64::NAN);
        table.columns[0].texts = Some(names.into_iter().collect());
    }
    table.numbers = numbers.into_shared();
    table.typed = None;
    table.notes.push(Note::RowAdded { row: added + 1 });
    tally_columns(&mut table.columns, table.numbers.view(), &table.na);
    table
}

/// Whether it has numbers on and below the diagonal, and none above.
fn is_lower(block: ArrayView2<'_, f64>) -> bool {
    let mut cells = block.indexed_iter();
    cells.all(|((row, column), value)| value.is_nan() == (column > row))
}
