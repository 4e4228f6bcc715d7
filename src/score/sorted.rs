//! Manhattan scores without visiting pairs.
//!
//! Along one sorted column, the total distance to a cluster's rows behind us grows by their
//! count times each gap. One sweep up and one down add only positive terms, so nothing cancels.

use fearless_simd::dispatch;
use rayon::prelude::*;

use super::RowScore;
use crate::error::Result;
use crate::geometry::Space;
use crate::partition::Partition;
use crate::progress::Progress;

/// Clusters handled in one sweep: their totals for a row fill one cache line.
const WIDTH: usize = 8;
const STRETCH: usize = 256;

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Totals([f64; WIDTH]);

impl Totals {
    #[inline(always)]
    fn add(&mut self, more: &[f64; WIDTH]) {
        self.0 = std::array::from_fn(|lane| self.0[lane] + more[lane]);
    }
}

/// A value, its row, and the lane of that row's cluster.
type Entry = (f64, u32, u32);

pub fn score(
    space: &Space,
    partitions: &[&Partition],
    progress: &Progress,
) -> Result<Vec<Vec<RowScore>>> {
    let sweeps: usize = partitions
        .iter()
        .map(|partition| partition.k().div_ceil(WIDTH))
        .sum();
    progress.begin("Scoring", (sweeps + 1) * space.dims());
    let sort = |dim: usize| {
        let mut column: Vec<(f64, u32)> = space
            .matrix()
            .column(dim)
            .iter()
            .copied()
            .zip(0..)
            .collect();
        column.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        progress.advance(1)?;
        Ok(column.into_iter().map(|(_, row)| row).collect::<Vec<u32>>())
    };
    let orders = (0..space.dims())
        .into_par_iter()
        .map(sort)
        .collect::<Result<Vec<_>>>()?;
    partitions
        .par_iter()
        .with_max_len(1)
        .map(|partition| score_one(space, partition, &orders, progress))
        .collect()
}

fn score_one(
    space: &Space,
    partition: &Partition,
    orders: &[Vec<u32>],
    progress: &Progress,
) -> Result<Vec<RowScore>> {
    let mut scores = vec![RowScore::BLANK; space.len()];
    let mut totals = vec![Totals::default(); space.len()];
    let mut column = Vec::with_capacity(space.len());
    let (values, dims) = (space.values(), space.dims());
    for first in (0..partition.k()).step_by(WIDTH) {
        totals.fill(Totals::default());
        for (dim, order) in orders.iter().enumerate() {
            let entry = |&row: &u32| {
                let lane = partition.labels()[row as usize]
                    .wrapping_sub(first as u32)
                    .min(WIDTH as u32);
                (values[row as usize * dims + dim], row, lane)
            };
            column.clear();
            column.extend(order.iter().map(entry));
            dispatch!(space.level, _simd => add_column(&column, &mut totals));
            progress.advance(1)?;
        }
        for ((score, totals), &own) in scores.iter_mut().zip(&totals).zip(partition.labels()) {
            for (cluster, total) in (first..partition.k()).zip(totals.0) {
                score.offer(
                    partition,
                    own as usize,
                    cluster,
                    total / partition.sizes()[cluster] as f64,
                );
            }
        }
    }
    Ok(scores)
}

/// What a sweep carries from row to row.
#[derive(Clone, Copy, Default)]
struct Sweep {
    counts: [f64; WIDTH],
    /// The total distance to each cluster's rows so far.
    behind: [f64; WIDTH],
    previous: f64,
}

impl Sweep {
    #[inline(always)]
    fn step(&mut self, &(value, _, lane): &Entry) -> &[f64; WIDTH] {
        // Lane `WIDTH` is for the rows of clusters outside this sweep.
        const ONES: [f64; 2 * WIDTH] = [
            0., 0., 0., 0., 0., 0., 0., 0., 1., 0., 0., 0., 0., 0., 0., 0.,
        ];
        let gap = (value - std::mem::replace(&mut self.previous, value)).abs();
        let ones = &ONES[WIDTH - lane as usize..][..WIDTH];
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
fn add_column(column: &[Entry], totals: &mut [Totals]) {
    let (mut up, mut down) = (Sweep::default(), Sweep::default());
    let mut starts = Vec::new();
    for stretch in column.chunks(STRETCH) {
        starts.push(up);
        stretch.iter().for_each(|entry| _ = up.step(entry));
    }
    let mut both = [Totals::default(); STRETCH];
    for (stretch, mut up) in column.chunks(STRETCH).zip(starts).rev() {
        stretch
            .iter()
            .zip(&mut both)
            .for_each(|(entry, both)| both.0 = *up.step(entry));
        stretch
            .iter()
            .zip(&mut both)
            .rev()
            .for_each(|(entry, both)| both.add(down.step(entry)));
        stretch
            .iter()
            .zip(&both)
            .for_each(|(entry, both)| totals[entry.1 as usize].add(&both.0));
    }
}
