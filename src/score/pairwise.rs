//! Euclidean scores for all clusterings from one pass over the distances, in f32.
//! The distances to a few far rows are added in f64, and the rows that the [`Judge`] doubts are scored again in f64.

use std::sync::{Mutex, PoisonError};

use fearless_simd::{Simd, dispatch};
use rayon::prelude::*;

use super::hulls::Hulls;
use super::judge::Judge;
use super::lanes::WIDE_LANES;
use super::runs::{BLOCK, Runs};
use super::tile::{LANES, Marks, Strip, Sums, floor_for};
use super::{RowScore, blanks, lock, precise};
use crate::error::Result;
use crate::geometry::{Space, pack, squared_distance};
use crate::partition::Partition;
use crate::progress::Progress;

/// Up to here f64 costs next to nothing.
const FEW_ROWS: usize = 1000;
/// Past here f32 sums of squares lose more than the judge leaves for the arithmetic.
pub(super) const MOST_DIMS: usize = 4096;
/// More targets in a task make better use of each block fetched, while they stay in a core's cache.
const CACHED_BYTES: usize = 128 << 10;
/// Keeps tasks small enough that a sample's rows are shared among the threads.
const MOST_TARGETS_PER_TASK: usize = 256;

/// Among fewer clusters, too few are far from a whole panel to repay finding them.
const LEAST_SLOTS_TO_SKIP: usize = 200;
/// Finding one clustering's centres costs about as much as measuring so many targets.
const TARGETS_PER_HULLS: usize = 100;

/// For each partition, the score of each of `targets`, or of every row.
pub fn score(
    space: &Space,
    partitions: &[&Partition],
    targets: Option<&[u32]>,
    progress: &Progress,
) -> Result<Vec<Vec<RowScore>>> {
    let every_row: Vec<u32>;
    let rows = match targets {
        Some(rows) => rows,
        None => {
            every_row = (0..space.len() as u32).collect();
            &every_row
        }
    };
    if space.len() <= FEW_ROWS || space.dims() > MOST_DIMS || space.repeats.is_some() {
        return precise::score(space, partitions, rows, progress);
    }
    let pass = NarrowPass::new(space, partitions, rows.len(), progress)?;
    if targets.is_none() && pass.runs.may_go_both_ways(space.len()) {
        pass.both_ways()?;
    } else {
        pass.one_way(rows)?;
    }
    let mut scores = pass.into_scores(rows.len());
    blanks::fill(partitions, rows, &mut scores, |partitions, rows| {
        precise::score(space, partitions, rows, progress)
    })?;
    Ok(scores)
}

/// One pass over the distances between the narrow rows.
struct NarrowPass<'a> {
    space: &'a Space,
    runs: Runs,
    judges: Vec<Judge<'a>>,
    floor: f32,
    /// Left blank where the judge has doubts. They grow as they come, so that a pass called off early costs little memory.
    scores: Mutex<Vec<Vec<RowScore>>>,
    progress: &'a Progress,
}

/// Some rows as panels, with their sums so far and the scratch space to add to them.
struct Targets {
    panels: Vec<f32>,
    sums: Vec<Sums>,
    /// For each of the sums, whether its cluster could matter to that panel.
    is_wanted: Vec<bool>,
    strip: Strip,
    marks: Box<Marks>,
}

impl Targets {
    #[inline(always)]
    fn skip_far_clusters<S: Simd>(&mut self, simd: S, rows: &[u32], hulls: &[Hulls<'_>]) {
        self.is_wanted.clear();
        let panel_size = self.panels.len() / rows.len().div_ceil(LANES);
        for (rows, panel) in rows.chunks(LANES).zip(self.panels.chunks(panel_size)) {
            for hulls in hulls {
                self.is_wanted
                    .extend(hulls.relevant(simd, rows, panel, 1.0));
            }
        }
        for (sums, &is_wanted) in self.sums.iter_mut().zip(&self.is_wanted) {
            if !is_wanted {
                *sums = Sums::ENDLESS;
            }
        }
    }
}

impl<'a> NarrowPass<'a> {
    fn new(
        space: &'a Space,
        partitions: &[&'a Partition],
        targets: usize,
        progress: &'a Progress,
    ) -> Result<Self> {
        let floor = floor_for(space.len(), space.narrow.far.radius);
        let judges = partitions
            .par_iter()
            .map(|partition| {
                progress.check()?;
                Ok(Judge::new(space, partition, floor))
            })
            .collect::<Result<_>>()?;
        Ok(Self {
            space,
            runs: Runs::new(partitions, &space.narrow.far.rows),
            judges,
            floor,
            scores: Mutex::new(
                partitions
                    .iter()
                    .map(|_| Vec::with_capacity(targets))
                    .collect(),
            ),
            progress,
        })
    }

    fn into_scores(self, targets: usize) -> Vec<Vec<RowScore>> {
        let mut all = self
            .scores
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner);
        // A far row is in no block, and may come last.
        for scores in &mut all {
            scores.resize(targets, RowScore::BLANK);
        }
        all
    }

    /// Measures each of `rows` against every block that could matter to it.
    fn one_way(&self, rows: &[u32]) -> Result<()> {
        self.progress
            .begin("Scoring", rows.len() * self.runs.blocks.len());
        let bytes_per_row = self.space.dims() * size_of::<f32>() + self.runs.slots();
        let per_task = (CACHED_BYTES / bytes_per_row)
            .clamp(LANES, MOST_TARGETS_PER_TASK)
            .next_multiple_of(LANES);
        let mut places: Vec<usize> = (0..rows.len()).collect();
        let mut hulls = Vec::new();
        if self.runs.slots() >= LEAST_SLOTS_TO_SKIP
            && rows.len() >= TARGETS_PER_HULLS * self.judges.len()
        {
            hulls.par_extend(
                self.judges
                    .par_iter()
                    .map(|judge| Hulls::of(self.space, judge.partition)),
            );
            // So that the rows of a panel can skip the same clusters.
            let positions = self.runs.positions(self.space.len());
            places.sort_unstable_by_key(|&place| positions[rows[place] as usize]);
        }
        places
            .chunks(per_task)
            .par_bridge()
            .try_for_each(|places| self.against_all_blocks(rows, places, &hulls))
    }

    /// For those of `all` at these places. With `hulls`, far clusters are skipped.
    fn against_all_blocks(&self, all: &[u32], places: &[usize], hulls: &[Hulls<'_>]) -> Result<()> {
        let rows: &[u32] = &places.iter().map(|&place| all[place]).collect::<Vec<_>>();
        let mut targets = self.targets(rows);
        if !hulls.is_empty() {
            dispatch!(self.space.level, simd => targets.skip_far_clusters(simd, rows, hulls));
        }

        for block in 0..self.runs.blocks.len() {
            dispatch!(self.space.level, simd => self.add_block(simd, &mut targets, block, &mut []));
            self.progress.advance(rows.len())?;
        }
        self.finish(rows, &mut targets.sums, |at| places[at]);
        Ok(())
    }

    /// Measures each pair of blocks once.
    fn both_ways(&self) -> Result<()> {
        let blocks = self.runs.blocks.len();
        self.progress.begin("Scoring", blocks * (blocks + 1) / 2);
        let sums_per_block = self.runs.slots() * BLOCK / LANES;
        let block_sums: Vec<Mutex<Vec<Sums>>> = (0..blocks)
            .into_par_iter()
            .map(|_| Mutex::new(vec![Sums::default(); sums_per_block]))
            .collect();
        (0..blocks)
            .into_par_iter()
            .with_max_len(1)
            .try_for_each(|own| self.against_later_blocks(own, &block_sums))?;
        (0..blocks).into_par_iter().for_each(|block| {
            let rows = self.runs.rows(block);
            self.finish(rows, &mut lock(&block_sums[block]), |at| rows[at] as usize);
        });
        Ok(())
    }

    /// Measures a block against itself and those after it, and adds to the sums of both sides.
    fn against_later_blocks(&self, own: usize, block_sums: &[Mutex<Vec<Sums>>]) -> Result<()> {
        let blocks = self.runs.blocks.len();
        let slots = self.runs.slots();
        let mut targets = self.targets(self.runs.rows(own));
        let mut mirrored = vec![Strip::EMPTY; BLOCK / LANES];
        dispatch!(self.space.level, simd => self.add_block(simd, &mut targets, own, &mut []));
        for (other, other_sums) in block_sums.iter().enumerate().skip(own + 1) {
            dispatch!(self.space.level, simd => {
                self.add_block(simd, &mut targets, other, &mut mirrored);
                let mut other_sums = lock(other_sums);
                for (strip, sums) in mirrored.iter_mut().zip(other_sums.chunks_mut(slots)) {
                    strip.share_out(simd, None, &self.runs.blocks[own], |_| true, &mut targets.marks, sums);
                }
            });
            self.progress.check()?;
        }
        for (sums, more) in lock(&block_sums[own]).iter_mut().zip(&targets.sums) {
            sums.add(more);
        }
        self.progress.advance(blocks - own)
    }

    fn narrow_rows(&self, rows: &[u32]) -> impl Iterator<Item = &[f32]> {
        let points = &self.space.narrow.points;
        rows.iter().map(|&row| points.row(row as usize))
    }

    fn targets(&self, rows: &[u32]) -> Targets {
        let panel_count = rows.len().div_ceil(LANES);
        let panel_size = self.space.dims() * LANES;
        let mut panels = vec![0.0; panel_count * panel_size];
        for (rows, panel) in rows.chunks(LANES).zip(panels.chunks_mut(panel_size)) {
            pack(self.narrow_rows(rows), panel);
        }
        Targets {
            panels,
            sums: vec![Sums::default(); panel_count * self.runs.slots()],
            is_wanted: vec![true; panel_count * self.runs.slots()],
            strip: Strip::EMPTY,
            marks: Box::new([Sums::default(); _]),
        }
    }

    /// Adds the distances to a block's rows to the targets' sums, and copies them to any `mirrored` strips.
    #[inline(always)]
    fn add_block<S: Simd>(
        &self,
        simd: S,
        targets: &mut Targets,
        block: usize,
        mirrored: &mut [Strip],
    ) {
        let layout = &self.runs.blocks[block];
        let mut sources: Vec<&[f32]> = Vec::new();

        let panels = targets.panels.chunks(self.space.dims() * LANES);
        let panel_sums = targets.sums.chunks_mut(self.runs.slots());
        for (at, (panel, sums)) in panels.zip(panel_sums).enumerate() {
            let is_wanted = &targets.is_wanted[at * sums.len()..][..sums.len()];
            // Rows in no cluster have no share, but the other side still needs its distances to them.
            if mirrored.is_empty() && !layout.shares().any(|(slot, _)| is_wanted[slot]) {
                continue;
            }
            if sources.is_empty() {
                sources.extend(self.narrow_rows(self.runs.rows(block)));
            }
            targets.strip.measure(simd, panel, &sources);
            targets.strip.share_out(
                simd,
                Some(self.floor),
                layout,
                |slot| is_wanted[slot],
                &mut targets.marks,
                sums,
            );
            targets.strip.mirror(simd, at, mirrored);
        }
    }

    /// These come last and in a fixed order, since they leave the sums inexact.
    fn add_far_rows(&self, rows: &[u32], sums: &mut [Sums]) {
        let space = self.space;
        for &far in &space.narrow.far.rows {
            let far = far as usize;
            let mut slots = Vec::new();
            for (judge, first_slot) in self.judges.iter().zip(&self.runs.first_slots) {
                slots.extend(
                    judge
                        .partition
                        .cluster_of(far)
                        .map(|cluster| first_slot + cluster),
                );
            }
            for (at, &row) in rows.iter().enumerate() {
                let distance = squared_distance(space.row(row as usize), space.row(far)).sqrt();
                let raised = distance / space.narrow.unit + f64::from(self.floor);
                let panel_sums = &mut sums[at / LANES * self.runs.slots()..];
                for &slot in &slots {
                    panel_sums[slot].add_to_lane(at % LANES, raised);
                }
            }
        }
    }

    /// Turns the sums of `rows` over all blocks into scores, and files that of `rows[at]` under `place(at)`.
    fn finish(&self, rows: &[u32], sums: &mut [Sums], place: impl Fn(usize) -> usize) {
        self.add_far_rows(rows, sums);
        let end = (0..rows.len()).map(|at| place(at) + 1).max().unwrap_or(0);

        for which in 0..self.judges.len() {
            let found =
                dispatch!(self.space.level, simd => self.judged_scores(simd, which, rows, sums));
            let scores = &mut lock(&self.scores)[which];
            if scores.len() < end {
                scores.resize(end, RowScore::BLANK);
            }
            for (at, score) in found.into_iter().enumerate() {
                scores[place(at)] = score;
            }
        }
    }

    #[inline(always)]
    fn judged_scores<S: Simd>(
        &self,
        simd: S,
        which: usize,
        rows: &[u32],
        sums: &[Sums],
    ) -> Vec<RowScore> {
        let judge = &self.judges[which];

        let mut scores = Vec::with_capacity(rows.len());
        for (rows, sums) in rows.chunks(LANES).zip(sums.chunks(self.runs.slots())) {
            let sums = &sums[self.runs.first_slots[which]..];
            for (half, rows) in rows.chunks(WIDE_LANES).enumerate() {
                scores.extend(&judge.scores(simd, rows, sums, half)[..rows.len()]);
            }
        }
        scores
    }
}
