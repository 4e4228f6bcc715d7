//! Euclidean scores for all clusterings from one pass over the distances, in f32.

use std::sync::{Mutex, PoisonError};

use fearless_simd::{Simd, dispatch};
use rayon::prelude::*;

use super::runs::{BLOCK, Runs};
use super::tile::{LANES, Strip, Sums, floor_for};
use super::{RowScore, precise};
use crate::error::Result;
use crate::geometry::{Space, pack};
use crate::partition::Partition;
use crate::progress::Progress;

/// Up to here f64 costs next to nothing.
const FEW_ROWS: usize = 1000;
/// Past here f32 sums of squares lose too much.
const MOST_DIMS: usize = 4096;
/// Using each distance for both its rows needs a sum for every row and cluster.
const SYMMETRY_BYTES: usize = 256 << 20;

/// For each partition, the score of each of `targets`, or of every row.
pub fn score(
    space: &Space,
    partitions: &[&Partition],
    targets: Option<&[u32]>,
    progress: &Progress,
) -> Result<Vec<Vec<RowScore>>> {
    let every_row: Vec<u32> = if targets.is_some() {
        Vec::new()
    } else {
        (0..space.len() as u32).collect()
    };
    let rows = targets.unwrap_or(&every_row);
    if space.len() <= FEW_ROWS || space.dims() > MOST_DIMS || space.repeats.is_some() {
        return precise::score(space, partitions, rows, progress);
    }
    let pass = Pass {
        space,
        runs: Runs::new(partitions),
        judges: partitions
            .iter()
            .map(|partition| Judge::new(space, partition))
            .collect(),
        floor: floor_for(space.len()),
        scores: Mutex::new(
            partitions
                .iter()
                .map(|_| vec![RowScore::BLANK; rows.len()])
                .collect(),
        ),
        progress,
    };
    if targets.is_none() && space.len() * pass.runs.slots() * size_of::<f64>() <= SYMMETRY_BYTES {
        pass.both_ways()?;
    } else {
        pass.one_way(rows)?;
    }
    let mut scores = pass
        .scores
        .into_inner()
        .unwrap_or_else(PoisonError::into_inner);

    let is_doubted = |score: &RowScore| score.b().is_infinite();
    let places: Vec<usize> = (0..rows.len())
        .filter(|&at| scores.iter().any(|scores| is_doubted(&scores[at])))
        .collect();
    if !places.is_empty() {
        let (doubted, mut scores): (Vec<&Partition>, Vec<_>) = partitions
            .iter()
            .zip(&mut scores)
            .filter(|(_, scores)| scores.iter().any(is_doubted))
            .unzip();
        let targets: Vec<u32> = places.iter().map(|&at| rows[at]).collect();
        for (scores, redone) in scores
            .iter_mut()
            .zip(precise::score(space, &doubted, &targets, progress)?)
        {
            // Only the doubted ones, so that a score never depends on which other clusterings were in the pass.
            for (&at, score) in places.iter().zip(redone) {
                if is_doubted(&scores[at]) {
                    scores[at] = score;
                }
            }
        }
    }
    Ok(scores)
}

struct Pass<'a> {
    space: &'a Space,
    runs: Runs,
    judges: Vec<Judge<'a>>,
    floor: f32,
    /// Left blank where the judge has doubts.
    scores: Mutex<Vec<Vec<RowScore>>>,
    progress: &'a Progress,
}

/// Some rows as panels, with their sums so far and the scratch space to add to them.
struct Targets {
    panels: Vec<f32>,
    sums: Vec<Sums>,
    strip: Strip,
    marks: [Sums; BLOCK + 1],
}

impl Pass<'_> {
    fn one_way(&self, rows: &[u32]) -> Result<()> {
        self.progress
            .begin("Scoring", rows.len() * self.runs.blocks.len());
        // More targets make better use of each block fetched, while they and their sums stay in cache.
        let bytes_per_row = self.space.dims() * size_of::<f32>() + self.runs.slots();
        let step = ((128 << 10) / bytes_per_row)
            .clamp(LANES, 256)
            .next_multiple_of(LANES);
        rows.par_chunks(step).enumerate().with_max_len(1).try_for_each(|(task, rows)| {
            let mut targets = self.targets(rows);
            for block in 0..self.runs.blocks.len() {
                dispatch!(self.space.level, simd => self.add_block(simd, &mut targets, block, &mut []));
                self.progress.advance(rows.len())?;
            }
            self.finish(rows, &targets.sums, |at| task * step + at);
            Ok(())
        })
    }

    /// Measures each pair of blocks once.
    fn both_ways(&self) -> Result<()> {
        let (blocks, slots) = (self.runs.blocks.len(), self.runs.slots());
        self.progress.begin("Scoring", blocks * (blocks + 1) / 2);
        let blank = |_| Mutex::new(vec![Sums::default(); slots * BLOCK / LANES]);
        let all_sums: Vec<Mutex<Vec<Sums>>> = (0..blocks).into_par_iter().map(blank).collect();
        let sums_of = |block: usize| {
            all_sums[block]
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
        };
        (0..blocks).into_par_iter().with_max_len(1).try_for_each(|own| {
            let mut targets = self.targets(self.runs.rows(own));
            let mut mirrored = vec![Strip::EMPTY; BLOCK / LANES];
            dispatch!(self.space.level, simd => self.add_block(simd, &mut targets, own, &mut []));
            for other in own + 1..blocks {
                dispatch!(self.space.level, simd => {
                    self.add_block(simd, &mut targets, other, &mut mirrored);
                    for (strip, sums) in mirrored.iter_mut().zip(sums_of(other).chunks_mut(slots)) {
                        strip.share_out(simd, None, &self.runs.blocks[own], &mut targets.marks, sums);
                    }
                });
                self.progress.check()?;
            }
            sums_of(own).iter_mut().zip(&targets.sums).for_each(|(sums, own)| sums.add(own));
            self.progress.advance(blocks - own)
        })?;
        (0..blocks).into_par_iter().for_each(|block| {
            let rows = self.runs.rows(block);
            self.finish(rows, &sums_of(block), |at| rows[at] as usize);
        });
        Ok(())
    }

    fn targets(&self, rows: &[u32]) -> Targets {
        let (count, size) = (rows.len().div_ceil(LANES), self.space.dims() * LANES);
        let mut panels = vec![0.0; count * size];
        for (rows, panel) in rows.chunks(LANES).zip(panels.chunks_mut(size)) {
            pack(
                rows.iter()
                    .map(|&row| self.space.narrow.points.row(row as usize)),
                panel,
            );
        }
        let sums = vec![Sums::default(); count * self.runs.slots()];
        Targets {
            panels,
            sums,
            strip: Strip::EMPTY,
            marks: [Sums::default(); BLOCK + 1],
        }
    }

    #[inline(always)]
    fn add_block<S: Simd>(
        &self,
        simd: S,
        targets: &mut Targets,
        block: usize,
        mirrored: &mut [Strip],
    ) {
        let sources: Vec<&[f32]> = self
            .runs
            .rows(block)
            .iter()
            .map(|&row| self.space.narrow.points.row(row as usize))
            .collect();
        let panels = targets.panels.chunks(self.space.dims() * LANES);
        for (at, (panel, sums)) in panels
            .zip(targets.sums.chunks_mut(self.runs.slots()))
            .enumerate()
        {
            targets.strip.measure(simd, panel, &sources);
            targets.strip.share_out(
                simd,
                Some(self.floor),
                &self.runs.blocks[block],
                &mut targets.marks,
                sums,
            );
            targets.strip.mirror(simd, at, mirrored);
        }
    }

    fn finish(&self, rows: &[u32], sums: &[Sums], place: impl Fn(usize) -> usize) {
        let mut means = Vec::new();
        for (which, (judge, first_slot)) in
            self.judges.iter().zip(&self.runs.first_slots).enumerate()
        {
            let mut score = |(at, &row): (usize, &u32)| {
                let sums = sums[at / LANES * self.runs.slots() + first_slot..]
                    .iter()
                    .map(|sums| sums.lane(at % LANES));
                means.clear();
                means.extend(
                    sums.zip(judge.partition.sizes())
                        .map(|(sum, &size)| sum / size as f64 - f64::from(self.floor)),
                );
                judge.score(self.space, row as usize, &means, self.floor)
            };
            let found: Vec<RowScore> = rows.iter().enumerate().map(&mut score).collect();
            let mut scores = self.scores.lock().unwrap_or_else(PoisonError::into_inner);
            found
                .into_iter()
                .enumerate()
                .for_each(|(at, score)| scores[which][place(at)] = score);
        }
    }
}

/// Bounds what rounding the rows to f32 can have done to a score. By the triangle inequality,
/// a mean distance is off by no more than the row's own rounding plus the cluster's mean rounding.
struct Judge<'a> {
    partition: &'a Partition,
    roundings: Vec<f64>,
    /// Whether all of a cluster's rows are the same, which makes a = 0 exact.
    uniform: Vec<bool>,
}

impl<'a> Judge<'a> {
    fn new(space: &Space, partition: &'a Partition) -> Self {
        let (mut roundings, mut uniform) = (vec![0.0; partition.k()], vec![true; partition.k()]);
        for (row, cluster) in partition.assigned() {
            roundings[cluster] += f64::from(space.narrow.rounding[row]);
            uniform[cluster] =
                uniform[cluster] && space.row(row) == space.row(partition.first_rows()[cluster]);
        }
        roundings
            .iter_mut()
            .zip(partition.sizes())
            .for_each(|(total, &size)| *total /= size as f64);
        Self {
            partition,
            roundings,
            uniform,
        }
    }

    /// The row's score, or a blank if it could be too far off.
    fn score(&self, space: &Space, row: usize, means: &[f64], floor: f32) -> RowScore {
        let score = RowScore::from_means(self.partition, row, |cluster| means[cluster]);
        let Some(own) = self.partition.cluster_of(row) else {
            return score;
        };
        let own_error =
            f64::from(space.narrow.rounding[row]) + f64::from(floor * f32::EPSILON / 2.0);
        let others = (0..means.len()).filter(|&cluster| cluster != own);
        let lowest = others
            .map(|cluster| means[cluster] - self.roundings[cluster])
            .fold(f64::INFINITY, f64::min);
        let (a, b) = (score.a().unwrap_or(0.0), score.b());
        let a_error = if self.uniform[own] {
            0.0
        } else {
            own_error + self.roundings[own]
        };
        let b_error = own_error + b - lowest;
        let trusted =
            a_error + b_error <= 8e-7 * a.max(b) && a_error <= 5e-6 * a && b_error <= 5e-6 * b;
        if trusted {
            score.scaled(space.narrow.unit)
        } else {
            RowScore::BLANK
        }
    }
}
