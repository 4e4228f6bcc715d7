//! Tables that are mostly copies of a few rows, as ratings and counts often are.

use std::collections::{HashMap, HashSet};
use std::hash::{Hash, Hasher};

/// Rows per distinct row from which visiting each distinct row once, in f64, beats the pass in f32.
const LEAST_COPIES: usize = 5;
/// A table with no repeat in this many first rows is not searched further.
const PROBE: usize = 4096;

/// A row as a key, with 0 and −0 alike.
#[derive(PartialEq)]
pub struct RowKey<R>(pub R);

impl<R: PartialEq> Eq for RowKey<R> {}

impl<'a, R: Copy + IntoIterator<Item = &'a f64>> Hash for RowKey<R> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        // Mixed into one word first, since the standard hasher is slow over thousands.
        let mix = |mixed: u64, value: &f64| {
            (mixed.rotate_left(23) ^ (value + 0.0).to_bits()).wrapping_mul(crate::random::SPREADER)
        };
        state.write_u64(self.0.into_iter().fold(0, mix));
    }
}

/// The number of distinct rows, counted no further than `most`.
pub fn count_distinct<R>(rows: impl IntoIterator<Item = R>, most: usize) -> usize
where
    RowKey<R>: Eq + Hash,
{
    let mut seen = HashSet::new();
    for row in rows {
        seen.insert(RowKey(row));
        if seen.len() == most {
            break;
        }
    }
    seen.len()
}

/// The rows sorted into kinds, a kind being all the copies of one row.
pub struct Repeats {
    /// The first row of each kind.
    pub firsts: Vec<u32>,
    /// Each row's kind.
    pub kinds: Vec<u32>,
}

impl Repeats {
    /// `None` unless the rows repeat enough for it to pay.
    pub fn find(values: &[f64], dims: usize) -> Option<Self> {
        let rows = values.len() / dims;
        let probe = Self::within(values.chunks(dims).take(PROBE), PROBE)?;
        if probe.firsts.len() == probe.kinds.len() {
            None
        } else {
            Self::within(values.chunks(dims), rows / LEAST_COPIES)
        }
    }

    /// `None` as soon as there are more than `most_kinds`.
    fn within<'a>(rows: impl Iterator<Item = &'a [f64]>, most_kinds: usize) -> Option<Self> {
        let mut seen = HashMap::new();
        let mut firsts = Vec::new();
        let mut kinds = Vec::new();
        for (row, values) in (0..).zip(rows) {
            let new_kind = firsts.len() as u32;
            let kind = *seen.entry(RowKey(values)).or_insert(new_kind);
            if kind == new_kind {
                firsts.push(row);
            }
            if firsts.len() > most_kinds {
                return None;
            }
            kinds.push(kind);
        }
        Some(Self { firsts, kinds })
    }
}
