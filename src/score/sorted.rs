//! Manhattan and Gower scores without visiting pairs.
//!
//! Along one sorted column, the total distance to a cluster's rows behind us grows by their
//! count times each gap. One walk up and one down add only positive terms, so nothing cancels.
//! A category adds, for each cluster, the number of its rows that have another level.

use fearless_simd::{Level, dispatch};
use ndarray::{ArrayView1, ArrayView2};
use rayon::prelude::*;

use super::RowScore;
use crate::error::Result;
use crate::geometry::level_count;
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

/// Rows whose distance is `factor` times the sum of their numbers' differences and their categories' mismatches.
pub struct Terms<'a> {
    pub numbers: ArrayView2<'a, f64>,
    /// The codes of each.
    pub categories: Vec<&'a [f64]>,
    pub factor: f64,
    pub level: Level,
}

/// For each partition, the score of every row.
pub fn score(
    terms: &Terms<'_>,
    partitions: &[&Partition],
    progress: &Progress,
) -> Result<Vec<Vec<RowScore>>> {
    let walks: usize = partitions
        .iter()
        .map(|partition| partition.k().div_ceil(WIDTH))
        .sum();
    progress.begin("Scoring", (walks + 1) * terms.numbers.ncols());
    let orders = (0..terms.numbers.ncols())
        .into_par_iter()
        .map(|dim| sort_rows(terms.numbers.column(dim), progress))
        .collect::<Result<Vec<_>>>()?;
    partitions
        .par_iter()
        .with_max_len(1)
        .map(|partition| score_one(terms, partition, &orders, progress))
        .collect()
}

/// The rows in the order of one column.
fn sort_rows(values: ArrayView1<'_, f64>, progress: &Progress) -> Result<Vec<u32>> {
    let mut column: Vec<(f64, u32)> = values.iter().copied().zip(0..).collect();
    column.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    progress.advance(1)?;
    Ok(column.into_iter().map(|(_, row)| row).collect())
}

fn score_one(
    terms: &Terms<'_>,
    partition: &Partition,
    orders: &[Vec<u32>],
    progress: &Progress,
) -> Result<Vec<RowScore>> {
    let mut scores = vec![RowScore::BLANK; partition.labels().len()];
    let mut totals = vec![ClusterTotals::default(); partition.labels().len()];
    let mut column = Vec::with_capacity(partition.labels().len());

    let labels = partition.labels();
    for first in (0..partition.k()).step_by(WIDTH) {
        totals.fill(ClusterTotals::default());
        for (dim, order) in orders.iter().enumerate() {
            let values = terms.numbers.column(dim);
            column.clear();
            column.extend(order.iter().map(|&row| Entry {
                value: values[row as usize],
                row,
                lane: lane_of(labels[row as usize], first),
            }));
            dispatch!(terms.level, _simd => add_column(&column, &mut totals));
            progress.advance(1)?;
        }
        for codes in &terms.categories {
            add_category(codes, labels, first, &mut totals);
            progress.check()?;
        }
        for ((score, totals), &own) in scores.iter_mut().zip(&totals).zip(labels) {
            for (cluster, total) in (first..partition.k()).zip(totals.0) {
                let mean = terms.factor * total / partition.sizes()[cluster] as f64;
                score.offer(partition, own as usize, cluster, mean);
            }
        }
    }
    Ok(scores)
}

fn add_category(codes: &[f64], labels: &[u32], first: usize, totals: &mut [ClusterTotals]) {
    let mut sizes = [0.0; WIDTH + 1];
    let mut counts = vec![sizes; level_count(codes)];
    for (&code, &label) in codes.iter().zip(labels) {
        let lane = lane_of(label, first) as usize;
        counts[code as usize][lane] += 1.0;
        sizes[lane] += 1.0;
    }
    for (totals, &code) in totals.iter_mut().zip(codes) {
        let counts = &counts[code as usize];
        totals.add(&std::array::from_fn(|lane| sizes[lane] - counts[lane]));
    }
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
