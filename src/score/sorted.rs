//! Manhattan scores without visiting pairs.
//!
//! Along one sorted column, the total distance to a cluster's rows behind us grows by their
//! count times each gap. One walk up and one down add only positive terms, so nothing cancels.

use fearless_simd::dispatch;
use rayon::prelude::*;

use super::RowScore;
use crate::error::Result;
use crate::geometry::Space;
use crate::partition::Partition;
use crate::progress::Progress;

/// Clusters handled in one walk: their totals for a row fill one cache line.
const WIDTH: usize = 8;
/// Rows whose totals from both directions are held at once, in the nearest cache.
const STRETCH: usize = 256;

/// The total distance from one row to each cluster of a walk.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct ClusterTotals([f64; WIDTH]);

impl ClusterTotals {
    #[inline(always)]
    fn add(&mut self, more: &[f64; WIDTH]) {
        self.0 = std::array::from_fn(|lane| self.0[lane] + more[lane]);
    }
}

/// One row's place in a sorted column.
struct Entry {
    value: f64,
    row: u32,
    /// The lane of the row's cluster, or `WIDTH` if that is not in this walk.
    lane: u32,
}

/// For each partition, the score of every row.
pub fn score(
    space: &Space,
    partitions: &[&Partition],
    progress: &Progress,
) -> Result<Vec<Vec<RowScore>>> {
    let walks: usize = partitions
        .iter()
        .map(|partition| partition.k().div_ceil(WIDTH))
        .sum();
    progress.begin("Scoring", (walks + 1) * space.dims());
    let orders = (0..space.dims())
        .into_par_iter()
        .map(|dim| sort_rows(space, dim, progress))
        .collect::<Result<Vec<_>>>()?;
    partitions
        .par_iter()
        .with_max_len(1)
        .map(|partition| score_one(space, partition, &orders, progress))
        .collect()
}

/// The rows in the order of one column.
fn sort_rows(space: &Space, dim: usize, progress: &Progress) -> Result<Vec<u32>> {
    let matrix = space.matrix();
    let mut column: Vec<(f64, u32)> = matrix.column(dim).iter().copied().zip(0..).collect();
    column.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    progress.advance(1)?;
    Ok(column.into_iter().map(|(_, row)| row).collect())
}

fn score_one(
    space: &Space,
    partition: &Partition,
    orders: &[Vec<u32>],
    progress: &Progress,
) -> Result<Vec<RowScore>> {
    let mut scores = vec![RowScore::BLANK; space.len()];
    let mut totals = vec![ClusterTotals::default(); space.len()];
    let mut column = Vec::with_capacity(space.len());
    let values = space.values();
    let dims = space.dims();
    let labels = partition.labels();
    for first in (0..partition.k()).step_by(WIDTH) {
        totals.fill(ClusterTotals::default());
        for (dim, order) in orders.iter().enumerate() {
            column.clear();
            column.extend(order.iter().map(|&row| Entry {
                value: values[row as usize * dims + dim],
                row,
                lane: lane_of(labels[row as usize], first),
            }));
            dispatch!(space.level, _simd => add_column(&column, &mut totals));
            progress.advance(1)?;
        }
        for ((score, totals), &own) in scores.iter_mut().zip(&totals).zip(labels) {
            for (cluster, total) in (first..partition.k()).zip(totals.0) {
                let mean = total / partition.sizes()[cluster] as f64;
                score.offer(partition, own as usize, cluster, mean);
            }
        }
    }
    Ok(scores)
}

/// A label below the walk's `first` cluster wraps round, and so joins those above its last.
#[inline(always)]
fn lane_of(label: u32, first: usize) -> u32 {
    label.wrapping_sub(first as u32).min(WIDTH as u32)
}

/// What a walk along a sorted column carries from row to row.
#[derive(Clone, Copy, Default)]
struct ColumnWalk {
    /// How many rows of each cluster have been passed.
    counts: [f64; WIDTH],
    /// The total distance to each cluster's rows so far.
    behind: [f64; WIDTH],
    previous: f64,
}

impl ColumnWalk {
    /// Moves on to a row, and returns its total distance to the rows behind it.
    #[inline(always)]
    fn step(&mut self, entry: &Entry) -> &[f64; WIDTH] {
        // A window on this has a 1 in just the entry's lane, and none for lane `WIDTH`.
        const ONES: [f64; 2 * WIDTH] = [
            0., 0., 0., 0., 0., 0., 0., 0., 1., 0., 0., 0., 0., 0., 0., 0.,
        ];
        let gap = (entry.value - self.previous).abs();
        self.previous = entry.value;
        let ones = &ONES[WIDTH - entry.lane as usize..][..WIDTH];
        for ((behind, count), one) in self.behind.iter_mut().zip(&mut self.counts).zip(ones) {
            *behind += *count * gap;
            *count += one;
        }
        &self.behind
    }
}

/// The way up is run twice, the second time a stretch at a time beside the way down, so that
/// each row's totals, far apart in memory, are touched only once.
#[inline(always)]
fn add_column(column: &[Entry], totals: &mut [ClusterTotals]) {
    let mut up = ColumnWalk::default();
    let mut starts = Vec::new();
    for stretch in column.chunks(STRETCH) {
        starts.push(up);
        for entry in stretch {
            up.step(entry);
        }
    }
    let mut down = ColumnWalk::default();
    let mut both = [ClusterTotals::default(); STRETCH];
    for (stretch, mut up) in column.chunks(STRETCH).zip(starts).rev() {
        for (entry, both) in stretch.iter().zip(&mut both) {
            both.0 = *up.step(entry);
        }
        for (entry, both) in stretch.iter().zip(&mut both).rev() {
            both.add(down.step(entry));
        }
        for (entry, both) in stretch.iter().zip(&both) {
            totals[entry.row as usize].add(&both.0);
        }
    }
}
