//! Manhattan scores without visiting pairs.
//!
//! Along one sorted column, the total distance to a cluster's rows behind us grows by their
//! count times each gap. One sweep up and one down add only positive terms, so nothing cancels.

use rayon::prelude::*;

use super::RowScore;
use crate::distance::Space;
use crate::error::Result;
use crate::partition::Partition;
use crate::progress::Progress;

/// Clusters handled in one sweep: their totals for a row fill one cache line.
const WIDTH: usize = 8;

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Totals([f64; WIDTH]);

pub fn score(space: &Space, partitions: &[&Partition], progress: &Progress) -> Result<Vec<Vec<RowScore>>> {
    let sweeps: usize = partitions.iter().map(|partition| partition.k().div_ceil(WIDTH)).sum();
    progress.begin("Scoring", (sweeps + 1) * space.dims());
    let sort = |dim: usize| {
        let mut column: Vec<(f64, u32)> = space.matrix().column(dim).iter().copied().zip(0..).collect();
        column.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        progress.advance(1)?;
        Ok(column.into_iter().map(|(_, row)| row).collect::<Vec<u32>>())
    };
    let orders = (0..space.dims()).into_par_iter().map(sort).collect::<Result<Vec<_>>>()?;
    partitions.par_iter().with_max_len(1).map(|partition| score_one(space, partition, &orders, progress)).collect()
}

fn score_one(space: &Space, partition: &Partition, orders: &[Vec<u32>], progress: &Progress) -> Result<Vec<RowScore>> {
    let mut scores = vec![RowScore::BLANK; space.len()];
    let mut totals = vec![Totals::default(); space.len()];
    let mut column = Vec::with_capacity(space.len());
    let (values, dims) = (space.values(), space.dims());
    for first in (0..partition.k()).step_by(WIDTH) {
        totals.fill(Totals::default());
        for (dim, order) in orders.iter().enumerate() {
            let entry = |&row: &u32| {
                let lane = partition.labels()[row as usize].wrapping_sub(first as u32).min(WIDTH as u32);
                (values[row as usize * dims + dim], row, lane)
            };
            column.clear();
            column.extend(order.iter().map(entry));
            sweep(column.iter(), &mut totals);
            sweep(column.iter().rev(), &mut totals);
            progress.advance(1)?;
        }
        for ((score, totals), &own) in scores.iter_mut().zip(&totals).zip(partition.labels()) {
            for (cluster, total) in (first..partition.k()).zip(totals.0) {
                score.offer(partition, own as usize, cluster, total / partition.sizes()[cluster] as f64);
            }
        }
    }
    Ok(scores)
}

fn sweep<'a>(column: impl Iterator<Item = &'a (f64, u32, u32)>, totals: &mut [Totals]) {
    // The last is for rows of clusters outside this sweep.
    let ones: [[f64; WIDTH]; WIDTH + 1] = std::array::from_fn(|lane| std::array::from_fn(|at| f64::from(at == lane)));
    let (mut counts, mut behind, mut previous) = ([0.0; WIDTH], [0.0; WIDTH], 0.0);
    for &(value, row, lane) in column {
        let gap = (value - previous).abs();
        let (total, one) = (&mut totals[row as usize].0, &ones[lane as usize]);
        for at in 0..WIDTH {
            behind[at] += counts[at] * gap;
            total[at] += behind[at];
            counts[at] += one[at];
        }
        previous = value;
    }
}
