//! Parquet files, and folders of them.
//!
//! `schema` says what each field is, `entries` reads what is stored, and `columns` and `spark`
//! make columns of it. A field that cannot be a feature becomes text, which `spell` writes.

mod arrow;
mod columns;
mod entries;
mod folder;
mod pandas;
mod schema;
mod spark;
mod spell;

use bytes::Bytes;
use ndarray::Array2;
use parquet::errors::ParquetError;
use parquet::file::metadata::FileMetaData;
use parquet::file::reader::{FileReader, SerializedFileReader};
use rayon::prelude::*;

use self::columns::Block;
use self::entries::Reader;
use self::schema::Field;
use crate::progress::Progress;
use crate::table::draft::Draft;
use crate::table::fault::{Fault, ParquetFault, Result};
use crate::table::format::FileFormat;
use crate::table::limits;

pub use folder::read_folder;

pub fn read(bytes: Vec<u8>, progress: &Progress) -> Result<Draft> {
    read_parts(&[Part::open(bytes)?], Vec::new(), progress)
}

/// One file, which holds some or all of a table's rows.
struct Part {
    file: SerializedFileReader<Bytes>,
    fields: Vec<Field>,
    rows: usize,
}

impl Part {
    fn open(bytes: Vec<u8>) -> Result<Self> {
        let file = SerializedFileReader::new(Bytes::from(bytes)).map_err(damaged)?;
        let about = file.metadata().file_metadata();
        let fields = schema::fields(about);
        let rows = usize::try_from(about.num_rows()).unwrap_or(usize::MAX);
        Ok(Self { file, fields, rows })
    }

    fn about(&self) -> &FileMetaData {
        self.file.metadata().file_metadata()
    }
}

/// The `parts` have the same fields, and there is at least one. The `extra` columns go last.
fn read_parts(parts: &[Part], extra: Vec<Block>, progress: &Progress) -> Result<Draft> {
    let first = &parts[0];
    let leaves = first.about().schema_descr().num_columns();
    let rows = checked_rows(parts)?;
    progress.begin("Reading", rows * leaves);
    let reader = Reader {
        parts,
        rows,
        progress,
    };
    let blocks: Vec<Vec<Block>> = first
        .fields
        .par_iter()
        .map(|field| columns::of_field(field, &reader))
        .collect::<Result<_>>()?;
    let blocks: Vec<Block> = blocks.into_iter().flatten().chain(extra).collect();
    let numbers = side_by_side(&blocks, rows)?;
    let mut columns: Vec<_> = blocks.into_iter().flat_map(|block| block.columns).collect();
    pandas::declare(first.about(), &mut columns);
    Ok(Draft::binary(FileFormat::Parquet, columns, numbers))
}

/// The rows of all parts, once the sizes that they state are known to be within the limits.
fn checked_rows(parts: &[Part]) -> Result<usize> {
    let mut rows = 0usize;
    let mut cells = 0usize;
    let mut largest_chunk = 0;
    let mut leaves = 0;
    for part in parts {
        rows = rows.saturating_add(part.rows);
        leaves = part.about().schema_descr().num_columns();
        let groups = part.file.metadata().row_groups();
        for chunk in groups.iter().flat_map(|group| group.columns()) {
            cells = cells.saturating_add(chunk.num_values() as usize);
            largest_chunk = largest_chunk.max(chunk.uncompressed_size() as usize);
        }
    }
    limits::check_shape(rows, leaves.max(cells / rows.max(1)))?;
    limits::check_bytes(largest_chunk)?;
    Ok(rows)
}

fn side_by_side(blocks: &[Block], rows: usize) -> Result<Array2<f64>> {
    let width: usize = blocks.iter().map(|block| block.columns.len()).sum();
    limits::check_shape(rows, width)?;
    let mut numbers = vec![0.0; rows * width];
    numbers
        .par_chunks_mut(width.max(1))
        .enumerate()
        .for_each(|(row, cells)| fill_row(blocks, row, cells));
    Array2::from_shape_vec((rows, width), numbers).map_err(Fault::Misshapen)
}

fn fill_row(blocks: &[Block], row: usize, cells: &mut [f64]) {
    let mut at = 0;
    for block in blocks {
        let width = block.columns.len();
        match block.numbers.get(row * width..(row + 1) * width) {
            // Most blocks are one column, for which a call to copy costs more than the copy.
            Some(&[number]) => cells[at] = number,
            Some(numbers) => cells[at..at + width].copy_from_slice(numbers),
            None => {}
        }
        at += width;
    }
}

/// What the file's writer noted under `key`.
fn annotation<'a>(about: &'a FileMetaData, key: &str) -> Option<&'a str> {
    let entries = about.key_value_metadata()?;
    let entry = entries.iter().find(|entry| entry.key == key)?;
    entry.value.as_deref()
}

fn damaged(error: ParquetError) -> Fault {
    Fault::Parquet(ParquetFault::Damaged(error.to_string()))
}

#[cfg(test)]
mod tests;
