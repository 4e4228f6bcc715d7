//! What is stored for one leaf, through all parts and row groups.

use std::ops::Range;

use parquet::basic::Type as Physical;
use parquet::column::reader::get_typed_column_reader;
use parquet::data_type::{self as stored, ByteArray, DataType, Int96};
use parquet::file::reader::FileReader;

use super::schema::{Kind, Leaf};
use super::{Part, damaged};
use crate::progress::Progress;
use crate::table::fault::{Fault, ParquetFault, Result};

/// Rows decoded between two reports of progress.
const BATCH: usize = 8192;
/// The depth given to an entry that has a value, since parts may differ in what can be null.
const PRESENT: i16 = i16::MAX;

/// One for each entry, with a stand-in where the entry has no value.
pub enum Values {
    Floats(Vec<f64>),
    /// An unsigned 64-bit number keeps its bits.
    Integers(Vec<i64>),
    Instants(Vec<Int96>),
    Bytes(Vec<ByteArray>),
}

/// An entry is a value, a null or an empty list. Outside lists, a row has exactly one.
pub struct Entries {
    pub values: Values,
    pub levels: Levels,
}

#[derive(Default)]
pub struct Levels {
    /// How many of the optional and repeated levels above each entry are there.
    pub depths: Vec<i16>,
    /// Which list each entry goes on with, 0 for a new row. Empty outside lists.
    pub repeats: Vec<i16>,
    /// The first entry of each row. Empty outside lists.
    starts: Vec<usize>,
}

impl Levels {
    pub fn rows(&self) -> usize {
        if self.starts.is_empty() {
            self.depths.len()
        } else {
            self.starts.len()
        }
    }

    pub fn of_row(&self, row: usize) -> Range<usize> {
        let Some(&start) = self.starts.get(row) else {
            return row..row + 1;
        };
        let next = self.starts.get(row + 1).copied();
        start..next.unwrap_or(self.depths.len())
    }

    /// The entries of a row, or none if its list is null or empty.
    pub fn items(&self, row: usize, leaf: &Leaf) -> Range<usize> {
        let entries = self.of_row(row);
        match leaf.lists.first() {
            Some(&depth) if self.depths[entries.start] < depth => 0..0,
            _ => entries,
        }
    }

    pub fn has_value(&self, entry: usize) -> bool {
        self.depths[entry] == PRESENT
    }
}

pub struct Reader<'a> {
    pub parts: &'a [Part],
    pub rows: usize,
    pub progress: &'a Progress,
}

impl Reader<'_> {
    pub fn read(&self, leaf: &Leaf) -> Result<Entries> {
        use Values::*;
        match (leaf.physical, leaf.kind) {
            (Physical::DOUBLE, _) => self.all::<stored::DoubleType, _>(leaf, Floats, |&x| x),
            (Physical::FLOAT, _) => self.all::<stored::FloatType, _>(leaf, Floats, |&x| x.into()),
            (Physical::BOOLEAN, _) => {
                self.all::<stored::BoolType, _>(leaf, Integers, |&x| x.into())
            }
            (Physical::INT32, Kind::Unsigned) => {
                self.all::<stored::Int32Type, _>(leaf, Integers, |&x| x.cast_unsigned().into())
            }
            (Physical::INT32, _) => self.all::<stored::Int32Type, _>(leaf, Integers, |&x| x.into()),
            (Physical::INT64, _) => self.all::<stored::Int64Type, _>(leaf, Integers, |&x| x),
            (Physical::INT96, _) => self.all::<stored::Int96Type, _>(leaf, Instants, |&x| x),
            (Physical::BYTE_ARRAY, _) => {
                self.all::<stored::ByteArrayType, _>(leaf, Bytes, Clone::clone)
            }
            (Physical::FIXED_LEN_BYTE_ARRAY, Kind::Float { .. }) => {
                self.all::<stored::FixedLenByteArrayType, _>(leaf, Floats, |x| widen_half(x.data()))
            }
            (Physical::FIXED_LEN_BYTE_ARRAY, _) => {
                self.all::<stored::FixedLenByteArrayType, _>(leaf, Bytes, |x| x.clone().into())
            }
        }
    }

    fn all<T: DataType, V: Default>(
        &self,
        leaf: &Leaf,
        wrap: fn(Vec<V>) -> Values,
        convert: impl Fn(&T::T) -> V,
    ) -> Result<Entries> {
        let mut levels = Levels::default();
        let mut values = Vec::with_capacity(self.rows);
        for part in self.parts {
            let wanted = levels.rows() + part.rows;
            let full_depth = part.about().schema_descr().column(leaf.at).max_def_level();
            for group in 0..part.file.num_row_groups() {
                let group = part.file.get_row_group(group).map_err(damaged)?;
                let column = group.get_column_reader(leaf.at).map_err(damaged)?;
                let mut column = get_typed_column_reader::<T>(column);
                while levels.rows() <= wanted {
                    let mut batch = Vec::new();
                    let depths = Some(&mut levels.depths);
                    let repeats = Some(&mut levels.repeats);
                    let (rows, _, entries) = column
                        .read_records(BATCH, depths, repeats, &mut batch)
                        .map_err(damaged)?;
                    if entries == 0 {
                        break;
                    }
                    let first = values.len();
                    // A required column stores no depths.
                    levels.depths.resize(first + entries, full_depth);
                    let depths = &mut levels.depths[first..];
                    spread(batch.iter().map(&convert), depths, full_depth, &mut values);
                    let new_rows =
                        (first..levels.repeats.len()).filter(|&at| levels.repeats[at] == 0);
                    levels.starts.extend(new_rows);
                    self.progress.advance(rows)?;
                }
            }
            if levels.rows() != wanted {
                return Err(Fault::Parquet(ParquetFault::RowsMissing {
                    column: leaf.name.clone(),
                    rows: part.rows,
                }));
            }
        }
        let values = wrap(values);
        Ok(Entries { values, levels })
    }
}

/// Adds a value for each of the `depths`, and marks those that had one stored.
fn spread<V: Default>(
    mut stored: impl ExactSizeIterator<Item = V>,
    depths: &mut [i16],
    full_depth: i16,
    values: &mut Vec<V>,
) {
    if stored.len() == depths.len() {
        depths.fill(PRESENT);
        values.extend(stored);
        return;
    }
    for depth in depths {
        if *depth == full_depth
            && let Some(value) = stored.next()
        {
            *depth = PRESENT;
            values.push(value);
        } else {
            values.push(V::default());
        }
    }
}

fn widen_half(bytes: &[u8]) -> f64 {
    let bits = bytes.try_into();
    bits.map_or(f64::NAN, |bits| half::f16::from_le_bytes(bits).into())
}
