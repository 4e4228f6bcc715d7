//! Euclidean scores in f64, summed in input order: for small tables, for tables of repeated
//! rows, and for the rows that single precision cannot vouch for.

use fearless_simd::{Simd, SimdBase, SimdFloat, dispatch, f64x8};
use rayon::prelude::*;

use super::RowScore;
use crate::error::Result;
use crate::geometry::{Real, Repeats, Space, for_each_squared, pack};
use crate::partition::Partition;
use crate::progress::Progress;

const LANES: usize = <f64 as Real>::LANES;
/// Rows passed between checks for cancellation.
const STRETCH: usize = 256;

type Lanes = [f64; LANES];

/// For each partition, the score of each target.
pub fn score(
    space: &Space,
    partitions: &[&Partition],
    targets: &[u32],
    progress: &Progress,
) -> Result<Vec<Vec<RowScore>>> {
    // Copies of a row have the same distances, so they share a lane.
    let kind = |&place: &usize| {
        space.repeats.as_ref().map_or(targets[place], |repeats| {
            repeats.kinds[targets[place] as usize]
        })
    };
    let mut places: Vec<usize> = (0..targets.len()).collect();
    places.sort_by_key(kind);
    let lanes: Vec<&[usize]> = places.chunk_by(|a, b| kind(a) == kind(b)).collect();
    let tallies = space.repeats.as_ref().map(|repeats| {
        partitions
            .par_iter()
            .map(|partition| Tally::all(repeats, partition))
            .collect()
    });
    let pass = Pass {
        space,
        partitions,
        tallies,
    };

    progress.begin("Scoring", lanes.len());
    let scores =
        std::sync::Mutex::new(vec![vec![RowScore::BLANK; targets.len()]; partitions.len()]);
    lanes.par_chunks(LANES).try_for_each(|lanes| {
        let sums = pass.sums(
            lanes
                .iter()
                .map(|places| space.row(targets[places[0]] as usize)),
            progress,
        )?;
        let mut scores = scores
            .lock()
            .unwrap_or_else(std::sync::PoisonError::into_inner);
        for ((partition, sums), scores) in partitions.iter().zip(sums).zip(scores.iter_mut()) {
            for (lane, places) in lanes.iter().enumerate() {
                let means: Vec<f64> = sums
                    .iter()
                    .zip(partition.sizes())
                    .map(|(sums, &size)| sums[lane] / size as f64)
                    .collect();
                places.iter().for_each(|&place| {
                    scores[place] =
                        RowScore::from_means(partition, targets[place] as usize, |cluster| {
                            means[cluster]
                        })
                });
            }
        }
        progress.advance(lanes.len())
    })?;
    Ok(scores
        .into_inner()
        .unwrap_or_else(std::sync::PoisonError::into_inner))
}

/// How many copies of one kind of row have one label.
struct Tally {
    kind: usize,
    label: usize,
    copies: f64,
}

impl Tally {
    /// In the order of the kinds.
    fn all(repeats: &Repeats, partition: &Partition) -> Vec<Self> {
        let mut pairs: Vec<(u32, u32)> = repeats
            .kinds
            .iter()
            .copied()
            .zip(partition.labels().iter().copied())
            .collect();
        pairs.sort_unstable();
        let tally = |run: &[(u32, u32)]| Self {
            kind: run[0].0 as usize,
            label: run[0].1 as usize,
            copies: run.len() as f64,
        };
        pairs.chunk_by(|a, b| a == b).map(tally).collect()
    }
}

struct Pass<'a> {
    space: &'a Space,
    partitions: &'a [&'a Partition],
    /// For each partition, if the rows repeat.
    tallies: Option<Vec<Vec<Tally>>>,
}

impl Pass<'_> {
    /// For each partition, the total distance from each of a few rows to each cluster.
    fn sums<'r>(
        &self,
        rows: impl Iterator<Item = &'r [f64]>,
        progress: &Progress,
    ) -> Result<Vec<Vec<Lanes>>> {
        let mut panel = vec![0.0; self.space.dims() * LANES];
        pack(rows, &mut panel);
        let mut sums: Vec<_> = self
            .partitions
            .iter()
            .map(|partition| vec![[0.0; LANES]; partition.k() + 1])
            .collect();
        let sources = self
            .space
            .repeats
            .as_ref()
            .map_or(self.space.len(), |repeats| repeats.firsts.len());
        let mut distances = [[0.0; LANES]; STRETCH];
        for first in (0..sources).step_by(STRETCH) {
            let distances = &mut distances[..STRETCH.min(sources - first)];
            dispatch!(self.space.level, simd => self.add_stretch(simd, &panel, first, distances, &mut sums));
            progress.check()?;
        }
        Ok(sums)
    }

    #[inline(always)]
    fn add_stretch<S: Simd>(
        &self,
        simd: S,
        panel: &[f64],
        first: usize,
        distances: &mut [Lanes],
        sums: &mut [Vec<Lanes>],
    ) {
        let (values, dims) = (self.space.values(), self.space.dims());
        let firsts = self
            .space
            .repeats
            .as_ref()
            .map(|repeats| repeats.firsts.as_slice());
        for_each_squared(
            simd,
            panel,
            distances.len(),
            #[inline(always)]
            |at| &values[firsts.map_or(first + at, |firsts| firsts[first + at] as usize) * dims..],
            #[inline(always)]
            |at, squared| squared.sqrt().store_array(&mut distances[at]),
        );
        let Some(tallies) = &self.tallies else {
            // Clusterings innermost, so that additions to one sum do not wait on each other.
            for (row, distance) in (first..).zip(&*distances) {
                for (partition, sums) in self.partitions.iter().zip(&mut *sums) {
                    add(
                        simd,
                        &mut sums[partition.labels()[row] as usize],
                        f64x8::load_array_ref(simd, distance),
                    );
                }
            }
            return;
        };
        for (tallies, sums) in tallies.iter().zip(sums) {
            let [from, to] = [first, first + distances.len()]
                .map(|kind| tallies.partition_point(|tally| tally.kind < kind));
            for tally in &tallies[from..to] {
                add(
                    simd,
                    &mut sums[tally.label],
                    f64x8::load_array_ref(simd, &distances[tally.kind - first]) * tally.copies,
                );
            }
        }
    }
}

#[inline(always)]
fn add<S: Simd>(simd: S, sum: &mut Lanes, more: f64x8<S>) {
    (f64x8::load_array_ref(simd, sum) + more).store_array(sum);
}
