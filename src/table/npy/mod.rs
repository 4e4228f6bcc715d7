//! NumPy's `.npy` arrays.

mod strings;
#[cfg(test)]
mod tests;

use std::sync::atomic::{AtomicBool, Ordering};

use ndarray::{Array2, ShapeBuilder};
use ndarray_npy::ReadableElement;
use ndarray_npy::npy::header::Header;
use rayon::prelude::*;

use crate::table::column::{Column, Texts};
use crate::table::draft::Draft;
use crate::table::fault::{Fault, NpyFault, Result};
use crate::table::format::FileFormat;
use crate::table::{limits, number};
use strings::StringType;

pub fn read(mut bytes: &[u8]) -> Result<Draft> {
    let header = Header::from_reader(&mut bytes).map_err(damaged)?;
    let descriptor = header.type_descriptor.to_string();
    let kind = descriptor.trim_matches(['\'', '<', '>', '|']);
    if kind == "O" {
        return Err(Fault::Npy(NpyFault::Pickled));
    }
    let (rows, columns) = match header.shape[..] {
        [rows] => (rows, 1),
        [rows, columns] => (rows, columns),
        _ => return Err(Fault::Npy(NpyFault::Dimensions(header.shape.len()))),
    };
    limits::check_shape(rows, columns)?;
    let body = Body {
        bytes,
        descriptor: &descriptor,
        kind,
        rows,
        columns,
        is_fortran: header.layout.is_fortran(),
    };
    if let Some(strings) = StringType::parse(&descriptor) {
        let texts = strings.read(&body)?;
        let numbers = Array2::from_elem((rows, columns), f64::NAN);
        return Ok(Draft::binary(body.format(), texts, numbers));
    }
    match kind {
        "f8" => body.floats(|value: f64| value),
        "f4" => body.floats(|value: f32| value.into()),
        "f2" => body.floats(|bits: u16| half::f16::from_bits(bits).into()),
        "i8" => body.integers(|value: i64| value as f64),
        "i4" => body.integers(|value: i32| value.into()),
        "i2" => body.integers(|value: i16| value.into()),
        "i1" => body.integers(|value: i8| value.into()),
        "u8" => body.integers(|value: u64| value as f64),
        "u4" => body.integers(|value: u32| value.into()),
        "u2" => body.integers(|value: u16| value.into()),
        "u1" => body.integers(|value: u8| value.into()),
        "b1" => body.integers(|value: bool| value.into()),
        _ if descriptor.starts_with('[') => Err(Fault::Npy(NpyFault::Structured)),
        _ => Err(Fault::Npy(NpyFault::OtherType { descriptor })),
    }
}

/// The bytes after the header, and what the header says of them.
struct Body<'a> {
    bytes: &'a [u8],
    descriptor: &'a str,
    /// The descriptor without its byte order.
    kind: &'a str,
    rows: usize,
    columns: usize,
    is_fortran: bool,
}

trait Element: ReadableElement + Copy + Sync + ToString {}
impl<T: ReadableElement + Copy + Sync + ToString> Element for T {}

impl Body<'_> {
    fn format(&self) -> FileFormat {
        FileFormat::Npy {
            element: self.kind.to_owned(),
        }
    }

    fn is_single_precision(&self) -> bool {
        matches!(self.kind, "f4" | "f2")
    }

    fn check_size(&self, element_bytes: usize) -> Result<()> {
        if element_bytes.checked_mul(self.rows * self.columns) != Some(self.bytes.len()) {
            return Err(Fault::Npy(NpyFault::CutShort));
        }
        Ok(())
    }

    /// Where a column's cells are among the elements.
    fn places(&self, column: usize) -> impl Iterator<Item = usize> {
        (0..self.rows).map(move |row| {
            if self.is_fortran {
                column * self.rows + row
            } else {
                row * self.columns + column
            }
        })
    }

    /// An infinity counts as missing, so only its text can bring it back.
    fn floats<T: Element>(&self, widen: impl Fn(T) -> f64 + Sync) -> Result<Draft> {
        let spell = |element| spell_float(widen(element), self.is_single_precision());
        self.numbers(&widen, f64::INFINITY, spell)
    }

    fn integers<T: Element>(&self, widen: impl Fn(T) -> f64 + Sync) -> Result<Draft> {
        self.numbers(widen, number::EXACT_WHOLE, |element| element.to_string())
    }

    /// A column with a value as large as `lost_from`, which its number cannot give back, keeps its text too.
    fn numbers<T: Element>(
        &self,
        widen: impl Fn(T) -> f64 + Sync,
        lost_from: f64,
        spell: impl Fn(T) -> String,
    ) -> Result<Draft> {
        let elements: Vec<T> = self.elements()?;
        let is_any_lost = AtomicBool::new(false);
        let to_number = |&element: &T| {
            let value = widen(element);
            if value.abs() >= lost_from {
                is_any_lost.store(true, Ordering::Relaxed);
            }
            if value.is_finite() { value } else { f64::NAN }
        };
        let values = elements.par_iter().map(to_number).collect();
        let is_any_lost = is_any_lost.into_inner();

        let mut columns = Vec::new();
        for column in 0..self.columns {
            let cells = || self.places(column).map(|at| elements[at]);
            let needs_text = is_any_lost && cells().any(|cell| widen(cell).abs() >= lost_from);
            let texts: Option<Texts> = needs_text.then(|| cells().map(&spell).collect());
            columns.push(Column {
                single_precision: self.is_single_precision(),
                ..Column::new(None, texts)
            });
        }
        drop(elements);
        let mut draft = Draft::binary(self.format(), columns, self.matrix(values)?);
        draft.mark.is_beside_stored = true;
        Ok(draft)
    }

    fn elements<T: Element>(&self) -> Result<Vec<T>> {
        self.check_size(size_of::<T>())?;
        // The library has no half floats, so they are read as their bits.
        let descriptor = self
            .descriptor
            .replace("f2", "u2")
            .parse()
            .map_err(damaged)?;
        T::read_to_end_exact_vec(self.bytes, &descriptor, self.rows * self.columns).map_err(damaged)
    }

    fn matrix(&self, values: Vec<f64>) -> Result<Array2<f64>> {
        let shape = (self.rows, self.columns).set_f(self.is_fortran);
        let numbers = Array2::from_shape_vec(shape, values).map_err(damaged)?;
        if numbers.is_standard_layout() {
            return Ok(numbers);
        }
        Ok(numbers.as_standard_layout().into_owned())
    }
}

fn spell_float(value: f64, single_precision: bool) -> String {
    if value.is_nan() {
        return String::new();
    }
    number::write(&mut zmij::Buffer::new(), value, single_precision).to_owned()
}

fn damaged(error: impl std::fmt::Display) -> Fault {
    Fault::Npy(NpyFault::Damaged(error.to_string()))
}
