//! Rows that point one way, and differ only by rounding, are made the same row.
//!
//! A silhouette is a ratio of distances, so it would find clusters in the rounding itself.

use ndarray::{ArcArray2, ArrayView2};

use crate::settings::MAX_K;

/// How far apart, relative to their size, a few roundings leave two values.
const SINGLE_TOLERANCE: f64 = 4.0 * f32::EPSILON as f64;
const DOUBLE_TOLERANCE: f64 = 16.0 * f64::EPSILON;
/// Other directions must be this many tolerances away. Merging a fine spread would make up clusters.
const CLEARANCE: f64 = 1000.0;

/// Enough to tell the precision by, without a pass over a large matrix.
const VALUES_PROBED: usize = 100_000;

/// The first row to point some way.
struct Leader {
    row: usize,
    signature: f64,
}

/// The rounding to expect of these values, by the precision that they were stored in.
pub fn tolerance(matrix: ArrayView2<'_, f64>) -> f64 {
    let is_single = matrix
        .iter()
        .take(VALUES_PROBED)
        .all(|&value| f64::from(value as f32) == value);
    // Whole numbers fit an f32 without having been rounded.
    if is_single
        && matrix
            .iter()
            .take(VALUES_PROBED)
            .any(|value| value.fract() != 0.0)
    {
        SINGLE_TOLERANCE
    } else {
        DOUBLE_TOLERANCE
    }
}

/// The rows must have unit length, or be zero.
pub fn merge_rounded(matrix: &mut ArcArray2<f64>, tolerance: f64) {
    let Some(leaders) = leader_of_each(matrix.view(), tolerance) else {
        return;
    };
    let dims = matrix.ncols();
    let values = matrix.as_slice_mut().unwrap_or_default();
    for (row, leader) in leaders.into_iter().enumerate() {
        values.copy_within(leader * dims..(leader + 1) * dims, row * dims);
    }
}

/// `None` unless the rows fall into directions that are clearly apart, and no more than any k could split.
fn leader_of_each(matrix: ArrayView2<'_, f64>, tolerance: f64) -> Option<Vec<usize>> {
    let dims = matrix.ncols();
    let values = matrix.to_slice()?;
    let reach = CLEARANCE * tolerance;
    let mut leaders: Vec<Leader> = Vec::new();
    let mut chosen = Vec::new();
    for (row, own) in values.chunks(dims).enumerate() {
        let signature = signature(own);
        let of = |leader: &Leader| &values[leader.row * dims..][..dims];
        let from = leaders.partition_point(|leader| leader.signature < signature * (1.0 - reach));
        let to = leaders.partition_point(|leader| leader.signature <= signature * (1.0 + reach));
        match leaders[from..to]
            .iter()
            .find(|leader| agree(own, of(leader), reach))
        {
            Some(leader) if agree(own, of(leader), tolerance) => chosen.push(leader.row),
            Some(_) => return None,
            None if leaders.len() > MAX_K => return None,
            None => {
                let place = leaders.partition_point(|leader| leader.signature < signature);
                leaders.insert(place, Leader { row, signature });
                chosen.push(row);
            }
        }
    }
    Some(chosen)
}

/// A number to sort by: rows that agree within some share have signatures that do too.
fn signature(row: &[f64]) -> f64 {
    let weighted = row.iter().zip(1u32..);
    weighted
        .map(|(value, weight)| value.abs() * f64::from(weight))
        .sum()
}

/// Value by value, so that a small feature beside a huge one still tells rows apart.
fn agree(one: &[f64], other: &[f64], share: f64) -> bool {
    let mut pairs = one.iter().zip(other);
    pairs.all(|(one, other)| (one - other).abs() <= share * one.abs())
}
