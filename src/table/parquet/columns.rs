//! From a field to columns. Lists of numbers, all of one length, get a column for each place.

use super::entries::{Entries, Levels, Reader, Values};
use super::schema::{Field, Kind, Leaf};
use super::{spark, spell};
use crate::table::column::{Column, Declared, Texts};
use crate::table::fault::Result;
use crate::table::limits;
use crate::table::number::EXACT_WHOLE;

/// A small dictionary can spell out to any size, so the text is measured this often as it grows.
const ROWS_PER_SIZE_CHECK: usize = 64;

/// Columns that lie side by side.
pub struct Block {
    pub columns: Vec<Column>,
    /// Row after row; empty if the columns have `texts`.
    pub numbers: Vec<f64>,
}

impl Block {
    pub fn of_numbers(names: Vec<String>, kind: Kind, numbers: Vec<f64>) -> Self {
        let column = |name| Column {
            single_precision: kind == Kind::Float { is_single: true },
            ..Column::new(Some(name), None)
        };
        let columns = names.into_iter().map(column).collect();
        Self { columns, numbers }
    }

    pub fn of_text<S: AsRef<str>>(
        name: &str,
        declared: Option<Declared>,
        cells: impl Iterator<Item = S>,
    ) -> Result<Self> {
        let mut texts = Texts::default();
        for (row, cell) in cells.enumerate() {
            texts.push(cell.as_ref());
            if row % ROWS_PER_SIZE_CHECK == 0 {
                limits::check_bytes(texts.bytes())?;
            }
        }
        let column = Column {
            declared,
            ..Column::new(Some(name.to_owned()), Some(texts))
        };
        Ok(Self {
            columns: vec![column],
            numbers: Vec::new(),
        })
    }
}

pub fn of_field(field: &Field, reader: &Reader<'_>) -> Result<Vec<Block>> {
    match field {
        Field::Plain(leaf) => plain(leaf, reader.read(leaf)?),
        Field::Opaque(leaf) => Ok(vec![opaque(leaf, &reader.read(leaf)?)?]),
        Field::Map(name, leaves) => {
            let keys = reader.read(&leaves[0])?;
            let values = reader.read(&leaves[1])?;
            let cells = (0..reader.rows).map(|row| spell::map(&keys, &values, row, leaves));
            Ok(vec![Block::of_text(name, Some(Declared::Opaque), cells)?])
        }
        Field::SparkVector(name, leaves) => spark::read(name, leaves, reader),
    }
}

pub fn opaque(leaf: &Leaf, entries: &Entries) -> Result<Block> {
    text(leaf, entries, Some(Declared::Opaque))
}

pub fn place_names(name: &str, width: usize) -> Vec<String> {
    (1..=width)
        .map(|place| format!("{name}[{place}]"))
        .collect()
}

fn text(leaf: &Leaf, entries: &Entries, declared: Option<Declared>) -> Result<Block> {
    let cells = (0..entries.levels.rows()).map(|row| spell::cell(entries, row, leaf));
    Block::of_text(&leaf.name, declared, cells)
}

fn plain(leaf: &Leaf, entries: Entries) -> Result<Vec<Block>> {
    let is_numeric = matches!(
        leaf.kind,
        Kind::Float { .. } | Kind::Signed | Kind::Unsigned | Kind::Decimal { .. }
    );
    if leaf.lists.is_empty() {
        if is_numeric {
            return numeric(leaf, entries, vec![leaf.name.clone()]);
        }
        return Ok(vec![text(leaf, &entries, declared(leaf, &entries))?]);
    }
    if is_numeric && let Some(width) = common_width(leaf, &entries.levels) {
        limits::check_shape(entries.levels.rows(), width)?;
        return numeric(leaf, entries, place_names(&leaf.name, width));
    }
    Ok(vec![opaque(leaf, &entries)?])
}

fn declared(leaf: &Leaf, entries: &Entries) -> Option<Declared> {
    match leaf.kind {
        Kind::Boolean => None,
        Kind::Text => Some(Declared::Strings),
        Kind::Bytes if is_all_text(entries) => Some(Declared::Strings),
        Kind::Date
        | Kind::TimeOfDay(_)
        | Kind::Timestamp { .. }
        | Kind::Duration(_)
        | Kind::Interval
        | Kind::Period(_) => Some(Declared::Time),
        _ => Some(Declared::Opaque),
    }
}

fn is_all_text(entries: &Entries) -> bool {
    let Values::Bytes(values) = &entries.values else {
        return false;
    };
    (0..values.len())
        .filter(|&entry| entries.levels.has_value(entry))
        .all(|entry| spell::as_text(values[entry].data(), Kind::Bytes).is_some())
}

/// How many items each row has, if all that have any have them in the same shape.
fn common_width(leaf: &Leaf, levels: &Levels) -> Option<usize> {
    let mut shapes = (0..levels.rows())
        .map(|row| &levels.repeats[levels.items(row, leaf)])
        .filter(|shape| !shape.is_empty());
    let first = shapes.next()?;
    shapes.all(|shape| shape == first).then_some(first.len())
}

/// A column for each of the `names`.
fn numeric(leaf: &Leaf, entries: Entries, names: Vec<String>) -> Result<Vec<Block>> {
    let Entries { values, levels } = entries;
    let is_exact = |&value: &i64| {
        let has_wrapped = leaf.kind == Kind::Unsigned && value < 0;
        !has_wrapped && value.unsigned_abs() < EXACT_WHOLE as u64
    };
    let is_decimal = matches!(leaf.kind, Kind::Decimal { .. });
    let mut numbers = match values {
        Values::Floats(floats) if !floats.iter().any(|value| value.is_infinite()) => floats,
        Values::Integers(integers) if !is_decimal && integers.iter().all(is_exact) => {
            integers.into_iter().map(|value| value as f64).collect()
        }
        _ => return spelled_numbers(leaf, &Entries { values, levels }, &names),
    };
    for (entry, number) in numbers.iter_mut().enumerate() {
        if !levels.has_value(entry) {
            *number = f64::NAN;
        }
    }
    let width = names.len();
    if numbers.len() < levels.rows() * width {
        let mut padded = Vec::with_capacity(levels.rows() * width);
        for row in 0..levels.rows() {
            padded.extend(&numbers[levels.items(row, leaf)]);
            padded.resize((row + 1) * width, f64::NAN);
        }
        numbers = padded;
    }
    Ok(vec![Block::of_numbers(names, leaf.kind, numbers)])
}

/// Decimals, long integers and infinities keep their text, so that an export has them as stored.
fn spelled_numbers(leaf: &Leaf, entries: &Entries, names: &[String]) -> Result<Vec<Block>> {
    let mut blocks = Vec::new();
    for (place, name) in names.iter().enumerate() {
        let cells = (0..entries.levels.rows()).map(|row| {
            let entry = entries.levels.items(row, leaf).nth(place);
            entry.map_or("".into(), |entry| spell::value(entries, entry, leaf.kind))
        });
        blocks.push(Block::of_text(name, None, cells)?);
    }
    Ok(blocks)
}
