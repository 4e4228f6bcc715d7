//! Tables that are mostly copies of a few rows, as ratings and counts often are.

use std::collections::HashMap;
use std::hash::{Hash, Hasher};

/// Rows per distinct row from which visiting each distinct row once, in f64, beats the pass in f32.
const LEAST_COPIES: usize = 5;
/// Rows looked at before all are.
const PROBE: usize = 4096;

/// A row as a key, with 0 and −0 alike.
#[derive(PartialEq)]
pub struct RowKey<'a>(pub &'a [f64]);

impl Eq for RowKey<'_> {}

impl Hash for RowKey<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        // Mixed into one word first, since the standard hasher is slow over thousands.
        let mix = |mixed: u64, value: &f64| {
            (mixed.rotate_left(23) ^ (value + 0.0).to_bits()).wrapping_mul(crate::random::SPREADER)
        };
        state.write_u64(self.0.iter().fold(0, mix));
    }
}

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

    fn within<'a>(rows: impl Iterator<Item = &'a [f64]>, most_kinds: usize) -> Option<Self> {
        let (mut seen, mut found) = (
            HashMap::new(),
            Self {
                firsts: Vec::new(),
                kinds: Vec::new(),
            },
        );
        for (row, values) in (0..).zip(rows) {
            found
                .kinds
                .push(*seen.entry(RowKey(values)).or_insert_with(|| {
                    found.firsts.push(row);
                    found.firsts.len() as u32 - 1
                }));
            if found.firsts.len() > most_kinds {
                return None;
            }
        }
        Some(found)
    }
}
