//! Spark's vectors: a struct that holds either every value, or a size and the places of some.

use super::columns::{self, Block};
use super::entries::{Entries, Reader, Values};
use super::schema::Leaf;
use crate::table::fault::Result;
use crate::table::limits;

const SPARSE: i64 = 0;
const DENSE: i64 = 1;

struct Vector<'a> {
    size: usize,
    /// `None` if it is dense.
    places: Option<&'a [i64]>,
    values: &'a [f64],
}

/// Vectors that differ in size, or are unsound, are kept as the text of their four fields.
pub fn read(name: &str, leaves: &[Leaf; 4], reader: &Reader<'_>) -> Result<Vec<Block>> {
    let stored: Vec<Entries> = leaves
        .iter()
        .map(|leaf| reader.read(leaf))
        .collect::<Result<_>>()?;
    if let Some(vectors) = vectors(leaves, &stored)
        && let Some(width) = common_size(&vectors)
    {
        limits::check_shape(reader.rows, width)?;
        let names = columns::place_names(name, width);
        let numbers = fill(&vectors, width);
        return Ok(vec![Block::of_numbers(names, leaves[3].kind, numbers)]);
    }
    let fields = leaves.iter().zip(&stored);
    fields
        .map(|(leaf, entries)| columns::opaque(leaf, entries))
        .collect()
}

/// Each row's vector, unless it is null.
fn vectors<'a>(leaves: &[Leaf; 4], stored: &'a [Entries]) -> Option<Vec<Option<Vector<'a>>>> {
    let [_, _, place_leaf, value_leaf] = leaves;
    let [forms, sizes, places, values] = stored else {
        return None;
    };
    let Values::Floats(all_values) = &values.values else {
        return None;
    };
    let mut vectors = Vec::new();
    for (row, &form) in integers(forms)?.iter().enumerate() {
        if !forms.levels.has_value(row) {
            vectors.push(None);
            continue;
        }
        let items = values.levels.items(row, value_leaf);
        if !items.clone().all(|entry| values.levels.has_value(entry)) {
            return None;
        }
        let values = &all_values[items];
        vectors.push(Some(match form {
            DENSE => Vector {
                size: values.len(),
                places: None,
                values,
            },
            SPARSE => {
                let places = &integers(places)?[places.levels.items(row, place_leaf)];
                sparse(integers(sizes)?[row], places, values)?
            }
            _ => return None,
        }));
    }
    Some(vectors)
}

fn integers(entries: &Entries) -> Option<&[i64]> {
    match &entries.values {
        Values::Integers(integers) => Some(integers),
        _ => None,
    }
}

fn sparse<'a>(size: i64, places: &'a [i64], values: &'a [f64]) -> Option<Vector<'a>> {
    let is_sound =
        places.len() == values.len() && places.iter().all(|place| (0..size).contains(place));
    is_sound.then_some(Vector {
        size: size.try_into().ok()?,
        places: Some(places),
        values,
    })
}

fn common_size(vectors: &[Option<Vector<'_>>]) -> Option<usize> {
    let mut sizes = vectors.iter().flatten().map(|vector| vector.size);
    let first = sizes.next().filter(|&size| size > 0)?;
    sizes.all(|size| size == first).then_some(first)
}

fn fill(vectors: &[Option<Vector<'_>>], width: usize) -> Vec<f64> {
    let mut numbers = vec![0.0; vectors.len() * width];
    for (cells, vector) in numbers.chunks_mut(width).zip(vectors) {
        let Some(vector) = vector else {
            cells.fill(f64::NAN);
            continue;
        };
        for (at, &value) in vector.values.iter().enumerate() {
            let place = vector.places.map_or(at, |places| places[at] as usize);
            cells[place] = if value.is_finite() { value } else { f64::NAN };
        }
    }
    numbers
}
