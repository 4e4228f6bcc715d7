//! Scores from computed distances, with the rows in [`Runs`], so that one running sum serves every clustering.
//!
//! Distances are rounded to a grid on which their sums are exact. So the order of the rows, which the other
//! clusterings decide, changes no bit. A score is left blank where the grid is too coarse for it.

use std::sync::Mutex;

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use crate::error::Result;
use crate::geometry::Geometry;
use crate::partition::Partition;
use crate::progress::Progress;
use crate::score::lanes::WIDE_LANES;
use crate::score::runs::{BLOCK, Block, Runs};
use crate::score::{RowScore, lock};

/// A row is measured against so many blocks at a time, whose columns stay in the cache for the next row.
const BLOCKS_PER_STRETCH: usize = 4;
const STRETCH: usize = BLOCKS_PER_STRETCH * BLOCK;
/// Enough rows to be worth fetching a stretch for, and few enough that a sample is shared among the threads.
const TARGETS_PER_TASK: usize = 64;
/// No two rows are further apart than this many times the farthest from any one row. Twice would do under the
/// triangle inequality, which Bray and Curtis's distance breaks.
const WIDEST_IN_RADII: f64 = 4.0;
/// Rounding moves s(i) by at most 1e-6 if a(i) and b(i) are so many steps of the grid.
const FEWEST_STEPS: f64 = 1e6;

/// A value for each row of a stretch.
type Stretch = [f64; STRETCH];

/// For each partition, the score of each target, or a blank.
pub fn score(
    geometry: &dyn Geometry,
    partitions: &[&Partition],
    targets: &[u32],
    progress: &Progress,
) -> Result<Vec<Vec<RowScore>>> {
    let pass = OrderedPass::new(geometry, partitions, progress);
    let places = pass.runs.positions(geometry.len());
    let places: Vec<usize> = targets
        .iter()
        .map(|&row| places[row as usize] as usize)
        .collect();
    if targets.len() == geometry.len() && pass.runs.may_go_both_ways(geometry.len()) {
        pass.both_ways(&places)
    } else {
        pass.one_way(&places)
    }
}

/// A place is a row's position in the order of the runs.
struct OrderedPass<'a> {
    partitions: &'a [&'a Partition],
    runs: Runs,
    /// Its rows are the places.
    ordered: Box<dyn Geometry>,
    grid: Grid,
    level: Level,
    progress: &'a Progress,
}

impl<'a> OrderedPass<'a> {
    fn new(
        geometry: &dyn Geometry,
        partitions: &'a [&'a Partition],
        progress: &'a Progress,
    ) -> Self {
        let runs = Runs::new(partitions, &[]);
        let order: Vec<usize> = runs.order.iter().map(|&row| row as usize).collect();
        Self {
            partitions,
            runs,
            ordered: geometry.subset(&order),
            grid: Grid::new(geometry),
            level: Level::new(),
            progress,
        }
    }

    fn stretches(&self) -> usize {
        self.ordered.len().div_ceil(STRETCH)
    }

    /// Measures each of `places` against every row.
    fn one_way(&self, places: &[usize]) -> Result<Vec<Vec<RowScore>>> {
        self.progress
            .begin("Scoring", places.len() * self.stretches());
        let parts: Vec<Vec<Vec<RowScore>>> = places
            .par_chunks(TARGETS_PER_TASK)
            .with_max_len(1)
            .map(|places| self.against_all_stretches(places))
            .collect::<Result<_>>()?;
        let mut scores = vec![Vec::new(); self.partitions.len()];
        for part in parts {
            for (scores, more) in scores.iter_mut().zip(part) {
                scores.extend(more);
            }
        }
        Ok(scores)
    }

    fn against_all_stretches(&self, places: &[usize]) -> Result<Vec<Vec<RowScore>>> {
        let mut sums = vec![vec![0.0; self.runs.slots()]; places.len()];
        let mut distances = [0.0; STRETCH];
        for stretch in 0..self.stretches() {
            for (&place, sums) in places.iter().zip(&mut sums) {
                dispatch!(self.level, _simd => self.measure(place, stretch, &mut distances, sums));
            }
            self.progress.advance(places.len())?;
        }
        Ok(self.finish(places, |at, slot| sums[at][slot]))
    }

    /// Measures each pair of rows once, unless they share a stretch.
    fn both_ways(&self, places: &[usize]) -> Result<Vec<Vec<RowScore>>> {
        let blocks = 0..self.runs.blocks.len();
        let work = blocks.clone().map(|block| self.stretches_from(block));
        self.progress.begin("Scoring", work.sum());
        let totals: Vec<Mutex<Vec<Stretch>>> = (0..self.stretches())
            .map(|_| Mutex::new(vec![[0.0; STRETCH]; self.runs.slots()]))
            .collect();
        blocks
            .into_par_iter()
            .with_max_len(1)
            .try_for_each(|block| self.against_later_stretches(block, &totals))?;
        let totals: Vec<_> = totals.iter().map(lock).collect();
        Ok(self.finish(places, |at, slot| {
            totals[places[at] / STRETCH][slot][places[at] % STRETCH]
        }))
    }

    /// How many stretches there are from the one that has this block.
    fn stretches_from(&self, block: usize) -> usize {
        self.stretches() - block / BLOCKS_PER_STRETCH
    }

    /// Measures a block against its own stretch and those after it, and adds to the totals of both sides.
    fn against_later_stretches(&self, block: usize, totals: &[Mutex<Vec<Stretch>>]) -> Result<()> {
        let own_stretch = block / BLOCKS_PER_STRETCH;
        let layout = &self.runs.blocks[block];
        let mut own_sums = vec![vec![0.0; self.runs.slots()]; self.runs.rows(block).len()];
        let mut marks = vec![[0.0; STRETCH]; layout.cuts.len() + 1];
        for (stretch, totals) in totals.iter().enumerate().skip(own_stretch) {
            dispatch!(self.level, _simd => {
                self.measure_block(block, stretch, &mut own_sums, &mut marks);
                if stretch != own_stretch {
                    share_across(layout, &marks, &mut lock(totals));
                }
            });
            self.progress.check()?;
        }
        let mut totals = lock(&totals[own_stretch]);
        for (at, sums) in (block * BLOCK % STRETCH..).zip(own_sums) {
            for (total, sum) in totals.iter_mut().zip(sums) {
                total[at] += sum;
            }
        }
        self.progress.advance(self.stretches_from(block))
    }

    /// Leaves in `marks`, for each cut of the block, the stretch's total distances to the rows before it.
    #[inline(always)]
    fn measure_block(
        &self,
        block: usize,
        stretch: usize,
        own_sums: &mut [Vec<f64>],
        marks: &mut [Stretch],
    ) {
        let mut distances = [0.0; STRETCH];
        let mut running = [0.0; STRETCH];
        let mut from = 0;
        for (&cut, mark) in self.runs.blocks[block].cuts.iter().zip(&mut marks[1..]) {
            let cut = usize::from(cut);
            for (place, sums) in (block * BLOCK + from..).zip(&mut own_sums[from..cut]) {
                self.measure(place, stretch, &mut distances, sums);
                for (total, distance) in running.iter_mut().zip(&distances) {
                    *total += distance;
                }
            }
            *mark = running;
            from = cut;
        }
    }

    /// Writes one row's rounded distances to a stretch, and adds them to that row's sum for each slot.
    #[inline(always)]
    fn measure(&self, place: usize, stretch: usize, distances: &mut Stretch, sums: &mut [f64]) {
        let first = stretch * STRETCH;
        let distances = &mut distances[..STRETCH.min(self.ordered.len() - first)];
        self.ordered.distances(place, first, distances);
        for distance in distances.iter_mut() {
            *distance = self.grid.round(*distance);
        }
        let layouts = &self.runs.blocks[stretch * BLOCKS_PER_STRETCH..];
        let mut marks = [0.0; BLOCK + 1];
        for (layout, distances) in layouts.iter().zip(distances.chunks(BLOCK)) {
            let mut from = 0;
            for (at, &cut) in layout.cuts.iter().enumerate() {
                marks[at + 1] = marks[at] + total(&distances[from..usize::from(cut)]);
                from = usize::from(cut);
            }
            for (slot, spans) in layout.shares() {
                for span in spans {
                    sums[slot] += marks[usize::from(span.to)] - marks[usize::from(span.from)];
                }
            }
        }
    }

    /// `sum(at, slot)` is the total distance from `places[at]` to the rows of a slot.
    fn finish(&self, places: &[usize], sum: impl Fn(usize, usize) -> f64) -> Vec<Vec<RowScore>> {
        let mut scores = vec![Vec::new(); self.partitions.len()];
        for (at, &place) in places.iter().enumerate() {
            let row = self.runs.order[place] as usize;
            for (which, partition) in self.partitions.iter().enumerate() {
                let first_slot = self.runs.first_slots[which];
                let mean = |cluster: usize| {
                    sum(at, first_slot + cluster) / partition.sizes()[cluster] as f64
                };
                let score = RowScore::from_means(partition, row, mean);
                scores[which].push(self.grid.vouch_for(score));
            }
        }
        scores
    }
}

/// Adds what each run of a block gave to the totals of the stretch's rows for that run's slot.
#[inline(always)]
fn share_across(layout: &Block, marks: &[Stretch], totals: &mut [Stretch]) {
    for (slot, spans) in layout.shares() {
        for span in spans {
            let from = &marks[usize::from(span.from)];
            let to = &marks[usize::from(span.to)];
            for ((total, to), from) in totals[slot].iter_mut().zip(to).zip(from) {
                *total += to - from;
            }
        }
    }
}

#[inline(always)]
fn total(values: &[f64]) -> f64 {
    let (vectors, rest) = values.as_chunks::<WIDE_LANES>();
    let mut lanes = [0.0; WIDE_LANES];
    for vector in vectors {
        lanes = std::array::from_fn(|lane| lanes[lane] + vector[lane]);
    }
    lanes.iter().sum::<f64>() + rest.iter().sum::<f64>()
}

/// The multiples of a power of two, of which an f64 holds any row's total distance exactly.
struct Grid {
    /// A power of two, which is at least half of any such total. The f64s from here on are one step apart.
    shift: f64,
}

impl Grid {
    fn new(geometry: &dyn Geometry) -> Self {
        let mut from_first = vec![0.0; geometry.len()];
        geometry.distances(0, 0, &mut from_first);
        let radius = from_first.into_iter().fold(f64::MIN_POSITIVE, f64::max);
        let largest_total = WIDEST_IN_RADII * radius * geometry.len() as f64;
        Self {
            shift: largest_total.log2().floor().exp2(),
        }
    }

    #[inline(always)]
    fn round(&self, distance: f64) -> f64 {
        (distance + self.shift) - self.shift
    }

    /// The score, or a blank if rounding could have moved it.
    fn vouch_for(&self, score: RowScore) -> RowScore {
        let step = self.shift * f64::EPSILON;
        // A row that is alone, or among its own copies, has no a(i) to move.
        let a = score.a().filter(|&a| a > 0.0).unwrap_or(f64::INFINITY);
        if a.min(score.b()) >= FEWEST_STEPS * step {
            score
        } else {
            RowScore::BLANK
        }
    }
}
