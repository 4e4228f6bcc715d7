//! Euclidean scores in f64, summed in input order: for small tables, for tables of repeated
//! rows, and for the rows that single precision cannot vouch for.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use fearless_simd::{Simd, SimdBase, SimdFloat, dispatch, f64x8};
use rayon::prelude::*;

use super::lanes::WIDE_LANES;
use super::{RowScore, lock};
use crate::error::Result;
use crate::geometry::{Repeats, RowKey, Space, for_each_squared, pack};
use crate::partition::Partition;
use crate::progress::Progress;

/// Rows passed between checks for cancellation.
const STRETCH: usize = 256;

type Lanes = [f64; WIDE_LANES];

/// For each partition, the score of each target.
pub fn score(
    space: &Space,
    partitions: &[&Partition],
    targets: &[u32],
    progress: &Progress,
) -> Result<Vec<Vec<RowScore>>> {
    // Copies of a row have the same distances, so they share a lane.
    let kinds = kinds_of(space, targets);
    let mut places: Vec<usize> = (0..targets.len()).collect();
    places.sort_by_key(|&place| kinds[place]);
    let lanes: Vec<&[usize]> = places.chunk_by(|&a, &b| kinds[a] == kinds[b]).collect();

    let pass = WidePass::new(space, partitions, targets);
    progress.begin("Scoring", lanes.len());
    lanes
        .par_chunks(WIDE_LANES)
        .try_for_each(|lanes| pass.score_panel(lanes, progress))?;
    Ok(pass
        .scores
        .into_inner()
        .unwrap_or_else(PoisonError::into_inner))
}

/// A number for each target, which its copies share. Rows that f32 cannot vouch for are often
/// copies of each other, even in a table that is mostly distinct.
fn kinds_of(space: &Space, targets: &[u32]) -> Vec<u32> {
    if let Some(repeats) = &space.repeats {
        return targets
            .iter()
            .map(|&row| repeats.kinds[row as usize])
            .collect();
    }
    let mut firsts = HashMap::new();
    let mut kinds = Vec::with_capacity(targets.len());
    for &row in targets {
        kinds.push(*firsts.entry(RowKey(space.row(row as usize))).or_insert(row));
    }
    kinds
}

/// The copies of one kind of row that have one label.
struct Copies {
    kind: usize,
    label: usize,
    count: f64,
}

impl Copies {
    /// In the order of the kinds.
    fn all(repeats: &Repeats, partition: &Partition) -> Vec<Self> {
        let kinds = repeats.kinds.iter().copied();
        let labels = partition.labels().iter().copied();
        let mut pairs: Vec<(u32, u32)> = kinds.zip(labels).collect();
        pairs.sort_unstable();
        let mut all = Vec::new();
        for run in pairs.chunk_by(|a, b| a == b) {
            let (kind, label) = run[0];
            all.push(Self {
                kind: kind as usize,
                label: label as usize,
                count: run.len() as f64,
            });
        }
        all
    }
}

/// One pass over the distances from the targets to the sources: every row, or one of each kind.
struct WidePass<'a> {
    space: &'a Space,
    partitions: &'a [&'a Partition],
    targets: &'a [u32],
    /// For each partition, if the rows repeat.
    copies: Option<Vec<Vec<Copies>>>,
    scores: Mutex<Vec<Vec<RowScore>>>,
}

impl<'a> WidePass<'a> {
    fn new(space: &'a Space, partitions: &'a [&'a Partition], targets: &'a [u32]) -> Self {
        let copies = space.repeats.as_ref().map(|repeats| {
            partitions
                .par_iter()
                .map(|partition| Copies::all(repeats, partition))
                .collect()
        });
        let blanks = vec![vec![RowScore::BLANK; targets.len()]; partitions.len()];
        Self {
            space,
            partitions,
            targets,
            copies,
            scores: Mutex::new(blanks),
        }
    }

    /// Scores one panel of targets. Each lane lists the places in `targets` that it stands for.
    fn score_panel(&self, lanes: &[&[usize]], progress: &Progress) -> Result<()> {
        let row_at = |place: usize| self.targets[place] as usize;
        let mut panel = vec![0.0; self.space.dims() * WIDE_LANES];
        let rows = lanes.iter().map(|places| self.space.row(row_at(places[0])));
        pack(rows, &mut panel);
        let sums = self.sums(&panel, progress)?;

        let mut scores = lock(&self.scores);
        for (which, partition) in self.partitions.iter().enumerate() {
            for (lane, &places) in lanes.iter().enumerate() {
                let means: Vec<f64> = sums[which]
                    .iter()
                    .zip(partition.sizes())
                    .map(|(sums, &size)| sums[lane] / size as f64)
                    .collect();
                for &place in places {
                    scores[which][place] =
                        RowScore::from_means(partition, row_at(place), |cluster| means[cluster]);
                }
            }
        }
        progress.advance(lanes.len())
    }

    /// For each partition, the total distance from each row of a panel to each cluster.
    fn sums(&self, panel: &[f64], progress: &Progress) -> Result<Vec<Vec<Lanes>>> {
        // The extra sum takes the rows that are in no cluster.
        let mut sums: Vec<_> = self
            .partitions
            .iter()
            .map(|partition| vec![[0.0; WIDE_LANES]; partition.k() + 1])
            .collect();
        let sources = match &self.space.repeats {
            Some(repeats) => repeats.firsts.len(),
            None => self.space.len(),
        };
        let mut distances = [[0.0; WIDE_LANES]; STRETCH];
        for first in (0..sources).step_by(STRETCH) {
            let distances = &mut distances[..STRETCH.min(sources - first)];
            dispatch!(self.space.level, simd => self.add_stretch(simd, panel, first, distances, &mut sums));
            progress.check()?;
        }
        Ok(sums)
    }

    /// Adds to `sums` the distances to the sources from `first` on. `distances` is scratch space.
    #[inline(always)]
    fn add_stretch<S: Simd>(
        &self,
        simd: S,
        panel: &[f64],
        first: usize,
        distances: &mut [Lanes],
        sums: &mut [Vec<Lanes>],
    ) {
        let values = self.space.values();
        let dims = self.space.dims();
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
        match &self.copies {
            None => add_rows(simd, self.partitions, first, distances, sums),
            Some(copies) => add_kinds(simd, copies, first, distances, sums),
        }
    }
}

#[inline(always)]
fn add_rows<S: Simd>(
    simd: S,
    partitions: &[&Partition],
    first: usize,
    distances: &[Lanes],
    sums: &mut [Vec<Lanes>],
) {
    // Clusterings innermost, so that additions to one sum do not wait on each other.
    for (row, distance) in (first..).zip(distances) {
        for (partition, sums) in partitions.iter().zip(&mut *sums) {
            let label = partition.labels()[row] as usize;
            add(
                simd,
                &mut sums[label],
                f64x8::load_array_ref(simd, distance),
            );
        }
    }
}

#[inline(always)]
fn add_kinds<S: Simd>(
    simd: S,
    copies: &[Vec<Copies>],
    first: usize,
    distances: &[Lanes],
    sums: &mut [Vec<Lanes>],
) {
    let end = first + distances.len();
    for (copies, sums) in copies.iter().zip(sums) {
        let from = copies.partition_point(|copies| copies.kind < first);
        let to = copies.partition_point(|copies| copies.kind < end);
        for copies in &copies[from..to] {
            let distance = f64x8::load_array_ref(simd, &distances[copies.kind - first]);
            add(simd, &mut sums[copies.label], distance * copies.count);
        }
    }
}

#[inline(always)]
fn add<S: Simd>(simd: S, sum: &mut Lanes, more: f64x8<S>) {
    (f64x8::load_array_ref(simd, sum) + more).store_array(sum);
}
