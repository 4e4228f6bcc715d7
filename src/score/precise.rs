//! Euclidean scores in f64, summed in input order: for small tables, and for the rows that
//! single precision cannot vouch for.

use fearless_simd::{Simd, SimdBase, SimdFloat, dispatch, f64x8};
use rayon::prelude::*;

use super::RowScore;
use crate::distance::{Real, Space, for_each_squared, pack};
use crate::error::Result;
use crate::partition::Partition;
use crate::progress::Progress;

const LANES: usize = <f64 as Real>::LANES;
/// Rows passed between checks for cancellation.
const STRETCH: usize = 2048;

/// For each partition, the score of each target.
pub fn score(
    space: &Space,
    partitions: &[&Partition],
    targets: &[u32],
    progress: &Progress,
) -> Result<Vec<Vec<RowScore>>> {
    progress.begin("Scoring", targets.len());
    let score_panel = |targets: &[u32]| {
        let mut panel = vec![0.0; space.dims() * LANES];
        pack(targets.iter().map(|&row| space.row(row as usize)), &mut panel);
        let mut sums: Vec<_> = partitions.iter().map(|partition| vec![[0.0; LANES]; partition.k() + 1]).collect();
        let mut distances = vec![[0.0; LANES]; STRETCH.min(space.len())];
        for first in (0..space.len()).step_by(STRETCH) {
            let distances = &mut distances[..STRETCH.min(space.len() - first)];
            dispatch!(space.level, simd => add_stretch(simd, space, &panel, partitions, first, distances, &mut sums));
            progress.check()?;
        }
        progress.advance(targets.len())?;
        let finish = |(partition, sums): (&&Partition, &Vec<[f64; LANES]>)| {
            let mean = |cluster: usize, lane: usize| sums[cluster][lane] / partition.sizes()[cluster] as f64;
            let score = |(lane, &row)| RowScore::from_means(partition, row as usize, |cluster| mean(cluster, lane));
            targets.iter().enumerate().map(score).collect::<Vec<_>>()
        };
        Ok(partitions.iter().zip(&sums).map(finish).collect())
    };
    let panels = targets.par_chunks(LANES).map(score_panel).collect::<Result<Vec<Vec<_>>>>()?;
    Ok((0..partitions.len()).map(|at| panels.iter().flat_map(|panel| &panel[at]).copied().collect()).collect())
}

#[inline(always)]
fn add_stretch<S: Simd>(
    simd: S,
    space: &Space,
    panel: &[f64],
    partitions: &[&Partition],
    first: usize,
    distances: &mut [[f64; LANES]],
    sums: &mut [Vec<[f64; LANES]>],
) {
    let (values, dims) = (space.values(), space.dims());
    for_each_squared(
        simd,
        panel,
        distances.len(),
        #[inline(always)]
        |at| &values[(first + at) * dims..],
        #[inline(always)]
        |at, squared| squared.sqrt().store_array(&mut distances[at]),
    );
    for (partition, sums) in partitions.iter().zip(sums) {
        for (&label, distance) in partition.labels()[first..].iter().zip(&*distances) {
            let sum = &mut sums[label as usize];
            (f64x8::load_array_ref(simd, sum) + f64x8::load_array_ref(simd, distance)).store_array(sum);
        }
    }
}
