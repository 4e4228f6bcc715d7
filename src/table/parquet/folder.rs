//! A folder of part files, as Spark, Dask, DuckDB and pyarrow write a table.

use std::fs;
use std::iter::repeat_n;
use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;

use super::columns::Block;
use super::{Part, checked_rows, read_parts};
use crate::progress::Progress;
use crate::settings::Source;
use crate::table::draft::Draft;
use crate::table::fault::{Fault, ParquetFault, Result, guarded};
use crate::table::{bytes, limits};

const MAGIC: &[u8] = b"PAR1";
/// Hive's name for the folder of the rows that have no value.
const NO_VALUE: &str = "__HIVE_DEFAULT_PARTITION__";
/// Beside this log lie files of deleted rows too, and only the log tells which.
const DELTA_LOG: &str = "_delta_log";

/// Where a part is, and what the `key=value` folders above it say of its rows.
#[derive(Clone, Default)]
struct Place {
    /// From the table's folder.
    path: PathBuf,
    keys: Vec<String>,
    values: Vec<String>,
}

impl Place {
    fn name(&self) -> String {
        self.path.display().to_string()
    }
}

pub fn read_folder(folder: &Path, progress: &Progress) -> Result<Draft> {
    guarded(|| read(folder, progress))
}

fn read(folder: &Path, progress: &Progress) -> Result<Draft> {
    if folder.join(DELTA_LOG).exists() {
        return Err(Fault::Parquet(ParquetFault::DeltaTable));
    }
    let mut places = Vec::new();
    find_parts(folder, &Place::default(), &mut places)?;
    if places.is_empty() {
        return Err(Fault::Parquet(ParquetFault::NoParts));
    }
    let parts = open_parts(folder, &places, progress)?;
    for (part, place) in parts.iter().zip(&places) {
        let column = first_difference(&parts[0].fields, &part.fields)
            .map(|field| field.name())
            .or(first_difference(&places[0].keys, &place.keys).map(String::as_str));
        if let Some(column) = column {
            return Err(Fault::Parquet(ParquetFault::PartsDiffer {
                first: places[0].name(),
                other: place.name(),
                column: column.to_owned(),
            }));
        }
    }
    checked_rows(&parts)?;
    read_parts(&parts, key_columns(&parts, &places)?, progress)
}

fn find_parts(folder: &Path, within: &Place, found: &mut Vec<Place>) -> Result<()> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder.join(&within.path)).map_err(Fault::Unreadable)? {
        names.push(entry.map_err(Fault::Unreadable)?.file_name());
    }
    names.sort_by(|a, b| alphanumeric_sort::compare_os_str(a, b));
    for name in names {
        let mut place = within.clone();
        place.path.push(&name);
        let path = folder.join(&place.path);
        let name = name.to_string_lossy();
        let partition = name.split_once('=').filter(|_| path.is_dir());
        let is_marker = name.starts_with('_') && partition.is_none();
        if is_marker || name.starts_with('.') || name.ends_with(".crc") {
            continue;
        }
        if let Some((key, value)) = partition {
            place.keys.push(unescape(key));
            place.values.push(unescape(value));
            find_parts(folder, &place, found)?;
        } else if path.is_file() {
            found.push(place);
        } else {
            return Err(Fault::Parquet(ParquetFault::NotAPart(place.name())));
        }
    }
    Ok(())
}

fn unescape(name: &str) -> String {
    if name == NO_VALUE {
        return String::new();
    }
    percent_decode_str(name).decode_utf8_lossy().into_owned()
}

fn open_parts(folder: &Path, places: &[Place], progress: &Progress) -> Result<Vec<Part>> {
    let mut parts = Vec::new();
    let mut size = 0;
    for place in places {
        let blame = |fault: Fault| fault.in_file(place.name());
        let content =
            bytes::load(&Source::File(folder.join(&place.path)), progress).map_err(blame)?;
        if !content.starts_with(MAGIC) {
            return Err(Fault::Parquet(ParquetFault::NotAPart(place.name())));
        }
        size += content.len();
        limits::check_bytes(size)?;
        parts.push(Part::open(content).map_err(blame)?);
    }
    Ok(parts)
}

fn first_difference<'a, T: PartialEq>(ours: &'a [T], theirs: &'a [T]) -> Option<&'a T> {
    let alike = ours.iter().zip(theirs).take_while(|(a, b)| a == b).count();
    theirs.get(alike).or(ours.get(alike))
}

fn key_columns(parts: &[Part], places: &[Place]) -> Result<Vec<Block>> {
    let mut blocks = Vec::new();
    for (at, key) in places[0].keys.iter().enumerate() {
        // Polars keeps the key in the parts as well.
        if parts[0].fields.iter().any(|field| field.name() == key) {
            continue;
        }
        let cells = parts
            .iter()
            .zip(places)
            .flat_map(|(part, place)| repeat_n(&place.values[at], part.rows));
        blocks.push(Block::of_text(key, None, cells)?);
    }
    Ok(blocks)
}
