//! NumPy's `.npy` arrays.

use ndarray::{Array2, ShapeBuilder};
use ndarray_npy::ReadableElement;
use ndarray_npy::npy::header::Header;
use rayon::prelude::*;

use crate::table::column::Column;
use crate::table::draft::Draft;
use crate::table::fault::{Fault, NpyFault, Result};
use crate::table::format::FileFormat;
use crate::table::limits;

pub fn read(mut bytes: &[u8]) -> Result<Draft> {
    let header = Header::from_reader(&mut bytes).map_err(damaged)?;
    let (rows, columns) = match header.shape[..] {
        [rows] => (rows, 1),
        [rows, columns] => (rows, columns),
        _ => return Err(Fault::Npy(NpyFault::NpyDimensions(header.shape.len()))),
    };
    limits::check_shape(rows, columns)?;
    let descriptor = header.type_descriptor.to_string();
    let kind = descriptor.trim_matches(['\'', '<', '>', '|']);
    let data = Data {
        bytes,
        descriptor: &descriptor.replace("f2", "u2"),
        count: rows * columns,
    };
    let values = match kind {
        "f8" => data.read(|value: f64| value),
        "f4" => data.read(|value: f32| value.into()),
        "f2" => data.read(|bits: u16| half::f16::from_bits(bits).into()),
        "i8" => data.read(|value: i64| value as f64),
        "i4" => data.read(|value: i32| value.into()),
        "i2" => data.read(|value: i16| value.into()),
        "i1" => data.read(|value: i8| value.into()),
        "u8" => data.read(|value: u64| value as f64),
        "u4" => data.read(|value: u32| value.into()),
        "u2" => data.read(|value: u16| value.into()),
        "u1" => data.read(|value: u8| value.into()),
        "b1" => data.read(|value: bool| value.into()),
        _ => return Err(Fault::Npy(NpyFault::NpyNotNumeric { descriptor })),
    }?;
    let numbers = Array2::from_shape_vec((rows, columns).set_f(header.layout.is_fortran()), values)
        .map_err(damaged)?;
    let numbers = if numbers.is_standard_layout() {
        numbers
    } else {
        numbers.as_standard_layout().into_owned()
    };
    let column = |_| Column {
        single_precision: matches!(kind, "f4" | "f2"),
        ..Column::new(None, None)
    };
    Ok(Draft::binary(
        FileFormat::Npy {
            element: kind.to_owned(),
        },
        (0..columns).map(column).collect(),
        numbers,
    ))
}

struct Data<'a> {
    bytes: &'a [u8],
    descriptor: &'a str,
    count: usize,
}

impl Data<'_> {
    fn read<T: ReadableElement + Send>(&self, widen: impl Fn(T) -> f64 + Sync) -> Result<Vec<f64>> {
        if self.bytes.len() != self.count * size_of::<T>() {
            return Err(Fault::Npy(NpyFault::NpyCutShort));
        }
        let values = T::read_to_end_exact_vec(
            self.bytes,
            &self.descriptor.parse().map_err(damaged)?,
            self.count,
        );
        let finite = |value: T| {
            Some(widen(value))
                .filter(|value| value.is_finite())
                .unwrap_or(f64::NAN)
        };
        Ok(values
            .map_err(damaged)?
            .into_par_iter()
            .map(finite)
            .collect())
    }
}

fn damaged(error: impl std::fmt::Display) -> Fault {
    Fault::Npy(NpyFault::NpyDamaged(error.to_string()))
}
