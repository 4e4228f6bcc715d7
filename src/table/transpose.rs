//! `--transpose`: each column of numbers becomes a row, called a sample.

use std::collections::HashSet;

use ndarray::{Array2, Axis, s};

use super::column::{Column, Declared, Texts};
use super::contents::Table;
use super::fault::{Fault, Result};
use super::finish::tally_columns;
use super::limits;
use super::names::name_columns;
use super::note::Note;

const SAMPLE_HEADING: &str = "sample";
/// Headings of a first column whose numbers name the file's rows.
const NAMING: [&str; 8] = [
    "",
    "id",
    "index",
    "gene",
    "feature",
    "year",
    "time",
    "wavelength",
];
/// What a first column's whole numbers may be ids of, where its heading is one word such as `geneid`.
const ID_OWNERS: [&str; 12] = [
    "gene",
    "entrez",
    "probe",
    "probeset",
    "transcript",
    "protein",
    "feature",
    "otu",
    "tax",
    "row",
    "item",
    "product",
];
/// With so many columns for each row, the rows may well be the features.
const COLUMNS_PER_SUSPECT_ROW: usize = 10;
/// A row or two are more likely new rows for a model.
const FEWEST_SUSPECT_ROWS: usize = 3;

/// A note that points to `--transpose`, for a table of a few named rows and many columns.
pub fn suggestion(table: &Table) -> Option<Note> {
    let (first, rest) = table.columns.split_first()?;
    let rows = table.rows();
    let is_own_numbers = |column: &&Column| !column.derived && column.tally.is_numeric();
    let columns = rest.iter().filter(is_own_numbers).count();
    if rows < FEWEST_SUSPECT_ROWS || columns < COLUMNS_PER_SUSPECT_ROW * rows {
        return None;
    }
    let names: HashSet<&str> = first.texts.as_ref()?.iter().collect();
    let has_names = first.tally.words == rows && names.len() == rows;
    has_names.then_some(Note::MayBeTransposed { rows, columns })
}

pub fn transpose(mut table: Table) -> Result<Table> {
    let names = naming_column(&table);
    let others = (0..table.columns.len()).filter(|&at| Some(at) != names);
    let (samples, dropped): (Vec<usize>, Vec<usize>) =
        others.partition(|&at| holds_values(&table.columns[at]));
    if samples.is_empty() {
        return Err(Fault::NothingToTranspose);
    }
    limits::check_shape(samples.len(), table.rows() + 1)?;

    let name_of = |&at: &usize| table.columns[at].name.clone();
    let mut first = Column::new(
        Some(SAMPLE_HEADING.to_owned()),
        Some(samples.iter().map(name_of).collect()),
    );
    first.declared = Some(Declared::Strings);
    let mut columns = vec![first];
    for row in 0..table.rows() {
        let heading = names.map_or_else(|| format!("row{}", row + 1), |at| table.cell(row, at));
        columns.push(Column::new(Some(heading), strays(&table, row, &samples)));
    }
    let is_single = samples.iter().all(|&at| table.columns[at].single_precision);
    for column in &mut columns {
        column.single_precision = is_single;
    }
    let mut numbers = Array2::from_elem((samples.len(), columns.len()), f64::NAN);
    let values = table.numbers.select(Axis(1), &samples);
    numbers.slice_mut(s![.., 1..]).assign(&values.t());
    name_columns(&mut columns);
    tally_columns(&mut columns, numbers.view(), &table.na);

    let note = Note::Transposed {
        names: names.as_ref().map(name_of),
        dropped: dropped.iter().map(name_of).collect(),
    };
    table.notes.push(note);
    table.columns = columns;
    table.numbers = numbers.into_shared();
    table.typed = None;
    Ok(table)
}

fn holds_values(column: &Column) -> bool {
    let is_plain = column.declared.is_none_or(Declared::allows_numbers);
    is_plain && column.tally.numbers >= column.tally.words
}

/// The column that says what each of the file's rows is.
fn naming_column(table: &Table) -> Option<usize> {
    let columns = &table.columns;
    let is_index = |column: &Column| column.declared == Some(Declared::Index);
    let is_named_so = columns[0].heading.as_deref().is_some_and(|heading| {
        let heading = heading.trim();
        NAMING.contains(&heading.to_lowercase().as_str())
            || (ends_in_id(heading) && columns[0].tally.whole)
    });
    if is_named_so {
        return Some(0);
    }
    let has_words = |column: &Column| column.tally.words > column.tally.numbers;
    columns.iter().position(|it| is_index(it) || has_words(it))
}

/// As `probe_id`, `ProbeID` and `PROBEID` do, but not `Madrid` or `COVID`.
fn ends_in_id(heading: &str) -> bool {
    let endings = ["id", "Id", "ID"];
    let Some(owner) = endings.iter().find_map(|id| heading.strip_suffix(id)) else {
        return false;
    };
    let is_apart = !owner.ends_with(char::is_alphabetic);
    let changes_case =
        heading.ends_with("Id") || (heading.ends_with("ID") && owner.ends_with(char::is_lowercase));
    is_apart || changes_case || ID_OWNERS.contains(&owner.to_lowercase().as_str())
}

/// A row's cells as typed, if any of them is a word that its numbers would lose.
fn strays(table: &Table, row: usize, samples: &[usize]) -> Option<Texts> {
    let is_stray = |&at: &usize| {
        let texts = table.columns[at].texts.as_ref();
        table.numbers[[row, at]].is_nan() && texts.is_some_and(|it| !it.get(row).is_empty())
    };
    if !samples.iter().any(is_stray) {
        return None;
    }
    let mut cells = Vec::new();
    table.for_each_cell(row, 0..table.columns.len(), |cell| {
        cells.push(cell.to_owned())
    });
    Some(samples.iter().map(|&at| &cells[at]).collect())
}

/// Gives the samples' column of a transposed table the name that another file has for them, which makes it a key.
pub fn name_samples_as(table: &mut Table, other: &Table) {
    let is_transposed = table
        .notes
        .iter()
        .any(|note| matches!(note, Note::Transposed { .. }));
    let Some(texts) = table.columns[0].texts.as_ref().filter(|_| is_transposed) else {
        return;
    };
    let samples: HashSet<&str> = texts.iter().collect();
    // Row by row, since a text file's row is split anew for each visit.
    let mut found: Vec<HashSet<&str>> = vec![HashSet::new(); other.columns.len()];
    for row in 0..other.rows() {
        let mut at = 0;
        other.for_each_cell(row, 0..other.columns.len(), |cell| {
            found[at].extend(samples.get(cell.trim()).copied());
            at += 1;
        });
    }
    let best = (0..found.len()).rev().max_by_key(|&at| found[at].len());
    let Some(key) = best.filter(|&at| 2 * found[at].len() > samples.len().min(other.rows())) else {
        return;
    };
    let key = &other.columns[key];
    if table.columns.iter().all(|column| column.name != key.name) {
        table.columns[0].name.clone_from(&key.name);
        table.columns[0].heading.clone_from(&key.heading);
    }
}
