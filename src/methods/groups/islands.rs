//! Groups of a large table that are too small for a sample, and far enough from the rest to need none.

use rayon::prelude::*;

use crate::algebra::quantile;
use crate::error::Result;
use crate::geometry::{Space, squared_distance};
use crate::methods::quick_kmeans;
use crate::progress::Progress;

/// k-means gives a far group a centre of its own once it has this many to spend.
const CELLS: usize = 20;
/// A cell that the sample has this many rows of is left to the sample.
const SEEN: usize = 40;
/// A cell's radius holds this share of its rows.
const BULK: f64 = 0.9;
/// Between these multiples of the radius lies the water, which may hold this share of the island's rows.
const SHORE: f64 = 1.5;
const HORIZON: f64 = 2.2;
const MOST_ADRIFT: f64 = 0.04;

/// The rows of each, of which there are at least `least`. `sample` is how many rows the main search sees.
pub fn find(
    space: &Space,
    sample: usize,
    least: usize,
    seed: u64,
    progress: &Progress,
) -> Result<Vec<Vec<usize>>> {
    let most = SEEN * space.len() / sample;
    if space.len() <= sample {
        return Ok(Vec::new());
    }
    let cells = quick_kmeans(space, space.distinct_rows(CELLS), seed, progress)?;
    let mut islands: Vec<Vec<usize>> = Vec::new();
    for members in cells.members() {
        // An island may have been cut into several cells.
        if members.len() >= most || 4 * members.len() < least {
            continue;
        }
        progress.check()?;
        let members: Vec<usize> = members.into_iter().map(|row| row as usize).collect();
        let Some(rows) = around(space, &members) else {
            continue;
        };
        let is_known = |row: &usize| {
            islands
                .iter()
                .any(|island| island.binary_search(row).is_ok())
        };
        if (least..most).contains(&rows.len()) && !rows.iter().any(is_known) {
            islands.push(rows);
        }
    }
    Ok(islands)
}

/// The rows about the centre of `members`, ascending, if next to none lie around them.
pub fn around(space: &Space, members: &[usize]) -> Option<Vec<usize>> {
    let matrix = space.matrix().select(ndarray::Axis(0), members);
    let center = matrix.mean_axis(ndarray::Axis(0))?.to_vec();
    let distance =
        |row: usize| squared_distance(space.row(row), &center).sqrt() / space.narrow.unit;
    let radius = f64::from(quantile(
        members.iter().map(|&row| distance(row) as f32).collect(),
        BULK,
    ));
    let rows = (0..space.len()).into_par_iter();
    let mut near: Vec<usize> = rows
        .filter(|&row| distance(row) <= HORIZON * radius)
        .collect();
    let within_horizon = near.len();
    near.retain(|&row| distance(row) <= SHORE * radius);
    // One repeated value has no radius to judge the water by.
    let is_island =
        radius > 0.0 && (within_horizon - near.len()) as f64 <= MOST_ADRIFT * near.len() as f64;
    is_island.then_some(near)
}
