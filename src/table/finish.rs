//! The last stage of reading, shared by all formats: text becomes numbers, a whole column at a time.

use ndarray::{ArrayView1, ArrayView2, ArrayViewMut1, Axis};
use rayon::prelude::*;

use super::column::{Column, Tally, Texts};
use super::contents::Table;
use super::draft::Draft;
use super::fault::{Fault, Result};
use super::mark::{self, Ground, Mark};
use super::names::name_columns;
use super::note::Note;
use super::spellings::Spellings;
use super::{number, totals, vectors};
use crate::progress::Progress;
use crate::settings::Decimal;

pub fn finish(mut draft: Draft, progress: &Progress) -> Result<Table> {
    if draft.numbers.is_empty() {
        return Err(Fault::NoRows);
    }
    name_columns(&mut draft.columns);
    read_texts(&mut draft, progress)?;
    if draft.typed.is_some() {
        totals::remove(&mut draft);
    }
    vectors::unpack(&mut draft, progress)?;
    let na = Spellings::default();
    tally_columns(&mut draft.columns, draft.numbers.view(), &na);
    Ok(Table {
        name: "the table".to_owned(),
        format: draft.format.to_string(),
        notes: draft.notes,
        columns: draft.columns,
        numbers: draft.numbers.into_shared(),
        na,
        typed: draft.typed,
    })
}

/// A cell that the other decimal mark would read as another number.
struct AmbiguousCell<'a> {
    column: &'a str,
    cell: &'a str,
    value: f64,
}

fn read_texts(draft: &mut Draft, progress: &Progress) -> Result<()> {
    let columns: Vec<_> = draft
        .numbers
        .axis_iter_mut(Axis(1))
        .zip(&draft.columns)
        .collect();
    let doubts: Vec<Option<AmbiguousCell<'_>>> = columns
        .into_par_iter()
        .map(|(numbers, column)| {
            progress.check()?;
            Ok(fill_numbers(numbers, column, draft.mark))
        })
        .collect::<Result<_>>()?;
    let doubts: Vec<AmbiguousCell<'_>> = doubts.into_iter().flatten().collect();
    draft.notes.extend(note_on(&doubts));
    Ok(())
}

fn fill_numbers<'a>(
    mut numbers: ArrayViewMut1<'_, f64>,
    column: &'a Column,
    mark: Mark,
) -> Option<AmbiguousCell<'a>> {
    let texts = column.texts.as_ref()?;
    if column
        .declared
        .is_some_and(|declared| !declared.allows_numbers())
    {
        numbers.fill(f64::NAN);
        return None;
    }
    if mark == Mark::new(Decimal::Point, Ground::Seen) && fill_plain(&mut numbers, texts).is_some()
    {
        return None;
    }
    let read = mark::read_column(texts, numbers.view(), mark);
    numbers.assign(&ArrayView1::from(&read.values));
    let row = read.doubtful_row?;
    Some(AmbiguousCell {
        column: &column.name,
        cell: texts.get(row),
        value: read.values[row],
    })
}

/// Fails at the first cell that is neither empty nor a bare number, and needs the slower reading.
fn fill_plain(numbers: &mut ArrayViewMut1<'_, f64>, texts: &Texts) -> Option<()> {
    for (number, cell) in numbers.iter_mut().zip(texts.iter()) {
        *number = if cell.is_empty() {
            f64::NAN
        } else {
            number::plain(cell, Some(Decimal::Point))?
        };
    }
    Some(())
}

fn note_on(doubts: &[AmbiguousCell<'_>]) -> Option<Note> {
    let first = doubts.first()?;
    let took_point = number::read(first.cell, Decimal::Point)
        .is_some_and(|reading| reading.value == first.value);
    Some(Note::TwoReadings {
        columns: doubts.iter().map(|doubt| doubt.column.to_owned()).collect(),
        cell: first.cell.trim().to_owned(),
        value: first.value,
        other: if took_point {
            Decimal::Comma
        } else {
            Decimal::Point
        },
    })
}

pub fn tally_columns(columns: &mut [Column], numbers: ArrayView2<'_, f64>, na: &Spellings) {
    let tallies = Tally::of_numbers(numbers);
    columns.par_iter_mut().enumerate().for_each(|(at, column)| {
        column.tally = tallies[at];
        count_words(column, numbers.column(at), na);
    });
}

fn count_words(column: &mut Column, numbers: ArrayView1<'_, f64>, na: &Spellings) {
    let Some(texts) = &column.texts else { return };
    for (row, cell) in texts.iter().enumerate() {
        if !numbers[row].is_nan() {
            continue;
        }
        if number::is_missing(cell) {
            column.tally.placeholders += usize::from(na.is_label(cell, column.declared));
        } else if !na.include(cell) {
            column.tally.words += 1;
            column.tally.first_word_row.get_or_insert(row);
        }
    }
}
