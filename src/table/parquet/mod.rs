//! Parquet files. A list of floats in each row is one vector, and becomes a column for each place.

use std::collections::HashMap;

use bytes::Bytes;
use ndarray::Array2;
use parquet::basic::{ConvertedType, LogicalType, Type};
use parquet::column::reader::get_typed_column_reader;
use parquet::data_type::{self as stored, DataType};
use parquet::errors::ParquetError;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::Field;
use parquet::schema::types::ColumnDescPtr;
use rayon::prelude::*;

use crate::progress::Progress;
use crate::table::column::{Column, Declared, Texts};
use crate::table::draft::Draft;
use crate::table::fault::{Fault, ParquetFault, Result};
use crate::table::format::FileFormat;
use crate::table::limits;
use crate::table::number::EXACT_WHOLE;

/// Rows decoded between two reports of progress.
const BATCH: usize = 8192;
/// A small dictionary can spell out to any size, so the text is measured this often as it grows.
const ROWS_PER_SIZE_CHECK: usize = 64;

pub fn read(bytes: Vec<u8>, progress: &Progress) -> Result<Draft> {
    let file = SerializedFileReader::new(Bytes::from(bytes)).map_err(damaged)?;
    let schema = file.metadata().file_metadata().schema_descr();
    let rows = usize::try_from(file.metadata().file_metadata().num_rows()).unwrap_or(usize::MAX);
    let chunks = || {
        file.metadata()
            .row_groups()
            .iter()
            .flat_map(|group| group.columns())
    };
    let cells = chunks().fold(0usize, |cells, chunk| {
        cells.saturating_add(chunk.num_values() as usize)
    });
    limits::check_shape(rows, schema.num_columns().max(cells / rows.max(1)))?;
    limits::check_bytes(
        chunks()
            .map(|chunk| chunk.uncompressed_size() as usize)
            .max()
            .unwrap_or(0),
    )?;

    progress.begin("Reading", rows * schema.num_columns());
    let decode = |at| {
        Leaf {
            file: &file,
            at,
            descriptor: schema.column(at),
            rows,
            progress,
        }
        .decode()
    };
    let decoded = (0..schema.num_columns())
        .into_par_iter()
        .map(decode)
        .collect::<Result<Vec<Decoded>>>()?;

    let width: usize = decoded.iter().map(|leaf| leaf.columns.len()).sum();
    limits::check_shape(rows, width)?;
    let mut numbers = vec![0.0; rows * width];
    numbers
        .par_chunks_mut(width.max(1))
        .enumerate()
        .for_each(|(row, mut cells)| {
            for leaf in &decoded {
                let own;
                (own, cells) = cells.split_at_mut(leaf.columns.len());
                own.iter_mut()
                    .zip(leaf.numbers.iter().skip(row * leaf.columns.len()))
                    .for_each(|(cell, value)| *cell = *value);
            }
        });
    let numbers = Array2::from_shape_vec((rows, width), numbers).map_err(Fault::Misshapen)?;
    let mut columns: Vec<Column> = decoded.into_iter().flat_map(|leaf| leaf.columns).collect();
    let declared = declared_by_pandas(&file).unwrap_or_default();
    for column in &mut columns {
        if let Some(heading) = &column.heading {
            column.declared = declared.get(heading).copied();
        }
    }
    Ok(Draft::binary(FileFormat::Parquet, columns, numbers))
}

fn declared_by_pandas(file: &SerializedFileReader<Bytes>) -> Option<HashMap<String, Declared>> {
    let entry = file
        .metadata()
        .file_metadata()
        .key_value_metadata()?
        .iter()
        .find(|entry| entry.key == "pandas")?;
    let about: serde_json::Value = serde_json::from_str(entry.value.as_ref()?).ok()?;
    let categories = about["columns"]
        .as_array()?
        .iter()
        .filter(|column| column["pandas_type"] == "categorical");
    let categories = categories.map(|column| (&column["field_name"], Declared::Category));
    let indexes = about["index_columns"]
        .as_array()?
        .iter()
        .map(|name| (name, Declared::Index));
    Some(
        categories
            .chain(indexes)
            .filter_map(|(name, declared)| Some((name.as_str()?.to_owned(), declared)))
            .collect(),
    )
}

struct Decoded {
    columns: Vec<Column>,
    /// Row after row; empty for text.
    numbers: Vec<f64>,
}

/// One column of the file's schema.
struct Leaf<'a> {
    file: &'a SerializedFileReader<Bytes>,
    at: usize,
    descriptor: ColumnDescPtr,
    rows: usize,
    progress: &'a Progress,
}

/// Values in file order, and where each row's begin.
struct Values<V> {
    values: Vec<V>,
    starts: Vec<usize>,
}

impl<V> Values<V> {
    fn rows(&self) -> impl Iterator<Item = &[V]> {
        self.starts
            .windows(2)
            .map(|ends| &self.values[ends[0]..ends[1]])
    }
}

impl Leaf<'_> {
    fn name(&self) -> String {
        let path = self.descriptor.path();
        if self.descriptor.max_rep_level() > 0 {
            path.parts()[0].clone()
        } else {
            path.string()
        }
    }

    fn decode(&self) -> Result<Decoded> {
        let about = &self.descriptor;
        let logical = about.logical_type_ref();
        let is_plain = matches!(logical, None | Some(LogicalType::Integer { .. }))
            && matches!(
                about.converted_type(),
                ConvertedType::NONE
                    | ConvertedType::INT_8
                    | ConvertedType::INT_16
                    | ConvertedType::INT_32
                    | ConvertedType::INT_64
            );
        let bytes_as_text =
            |value: &stored::ByteArray| match Field::convert_byte_array(about, value.clone()) {
                Ok(decimal @ Field::Decimal(_)) => decimal.to_string(),
                _ => String::from_utf8_lossy(value.data()).into_owned(),
            };
        match about.physical_type() {
            Type::DOUBLE => self.numbers::<stored::DoubleType>(false, |&value| value),
            Type::FLOAT => self.numbers::<stored::FloatType>(true, |&value| value.into()),
            Type::FIXED_LEN_BYTE_ARRAY if logical == Some(&LogicalType::Float16) => {
                let widen = |value: &[u8]| {
                    value
                        .try_into()
                        .map_or(f64::NAN, |bits| half::f16::from_le_bytes(bits).into())
                };
                self.numbers::<stored::FixedLenByteArrayType>(true, |value| widen(value.data()))
            }
            Type::INT32 if is_plain && about.max_rep_level() == 0 => {
                self.numbers::<stored::Int32Type>(false, |&value| value.into())
            }
            Type::INT32 => self.texts::<stored::Int32Type>(|&value| {
                Field::convert_int32(about, value).to_string()
            }),
            Type::INT64
                if about.converted_type() == ConvertedType::NONE
                    && matches!(logical, Some(LogicalType::Timestamp { .. })) =>
            {
                self.texts::<stored::Int64Type>(|nanoseconds| {
                    Field::TimestampMicros(nanoseconds / 1000).to_string()
                })
            }
            Type::INT64 => {
                let small = (is_plain && about.max_rep_level() == 0)
                    .then(|| self.numbers::<stored::Int64Type>(false, |&value| value as f64));
                // Long ids stay text, so that an export keeps every digit.
                match small
                    .transpose()?
                    .filter(|small| !small.numbers.iter().any(|value| value.abs() >= EXACT_WHOLE))
                {
                    Some(small) => Ok(small),
                    None => self.texts::<stored::Int64Type>(|&value| {
                        Field::convert_int64(about, value).to_string()
                    }),
                }
            }
            Type::INT96 => self.texts::<stored::Int96Type>(|&value| {
                Field::convert_int96(about, value).to_string()
            }),
            Type::BOOLEAN => self.texts::<stored::BoolType>(bool::to_string),
            Type::BYTE_ARRAY => self.texts::<stored::ByteArrayType>(bytes_as_text),
            Type::FIXED_LEN_BYTE_ARRAY => {
                self.texts::<stored::FixedLenByteArrayType>(|value| bytes_as_text(value))
            }
        }
    }

    fn numbers<T: DataType>(
        &self,
        single_precision: bool,
        widen: impl Fn(&T::T) -> f64,
    ) -> Result<Decoded> {
        let found = self.read::<T, f64>(|value| {
            value
                .map(&widen)
                .filter(|value| value.is_finite())
                .unwrap_or(f64::NAN)
        })?;
        let column = |name| Column {
            single_precision,
            ..Column::new(Some(name), None)
        };
        if self.descriptor.max_rep_level() == 0 {
            return Ok(Decoded {
                columns: vec![column(self.name())],
                numbers: found.values,
            });
        }
        let width = found.rows().map(<[f64]>::len).max().unwrap_or(1);
        limits::check_shape(self.rows, width)?;
        let mut numbers = Vec::with_capacity(self.rows * width);
        for (row, vector) in found.rows().enumerate() {
            match vector {
                _ if vector.len() == width => numbers.extend(vector),
                [absent] if absent.is_nan() => numbers.resize(numbers.len() + width, f64::NAN),
                _ => {
                    return Err(Fault::Parquet(ParquetFault::RaggedLists {
                        column: self.name(),
                        row: row + 1,
                        length: vector.len(),
                        width,
                    }));
                }
            }
        }
        Ok(Decoded {
            columns: (1..=width)
                .map(|place| column(format!("{}[{place}]", self.name())))
                .collect(),
            numbers,
        })
    }

    fn texts<T: DataType>(&self, spell: impl Fn(&T::T) -> String) -> Result<Decoded> {
        let found = self.read::<T, Option<T::T>>(|value| value.cloned())?;
        let mut texts = Texts::default();
        for (row, values) in found.rows().enumerate() {
            texts.push(
                &values
                    .iter()
                    .flatten()
                    .map(&spell)
                    .collect::<Vec<_>>()
                    .join("; "),
            );
            if row % ROWS_PER_SIZE_CHECK == 0 {
                limits::check_bytes(texts.bytes())?;
            }
        }
        Ok(Decoded {
            columns: vec![Column::new(Some(self.name()), Some(texts))],
            numbers: Vec::new(),
        })
    }

    /// Every value, with `None` for a null or an empty list.
    fn read<T: DataType, V>(&self, convert: impl Fn(Option<&T::T>) -> V) -> Result<Values<V>> {
        let mut found = Values {
            values: Vec::new(),
            starts: Vec::new(),
        };
        let present_level = self.descriptor.max_def_level();
        for group in 0..self.file.num_row_groups() {
            let reader = self
                .file
                .get_row_group(group)
                .and_then(|group| group.get_column_reader(self.at));
            let mut reader = get_typed_column_reader::<T>(reader.map_err(damaged)?);
            while found.starts.len() <= self.rows {
                let (mut depths, mut repeats, mut values) = (Vec::new(), Vec::new(), Vec::new());
                let (rows, _, entries) = reader
                    .read_records(BATCH, Some(&mut depths), Some(&mut repeats), &mut values)
                    .map_err(damaged)?;
                if entries == 0 {
                    break;
                }
                let mut values = values.iter();
                for entry in 0..entries {
                    if repeats.get(entry).is_none_or(|&level| level == 0) {
                        found.starts.push(found.values.len());
                    }
                    let present = depths
                        .get(entry)
                        .is_none_or(|&level| level == present_level);
                    found
                        .values
                        .push(convert(if present { values.next() } else { None }));
                }
                self.progress.advance(rows)?;
            }
        }
        if found.starts.len() != self.rows {
            return Err(Fault::Parquet(ParquetFault::ParquetRowsMissing {
                column: self.name(),
                rows: self.rows,
            }));
        }
        found.starts.push(found.values.len());
        Ok(found)
    }
}

fn damaged(error: ParquetError) -> Fault {
    Fault::Parquet(ParquetFault::ParquetDamaged(error.to_string()))
}
