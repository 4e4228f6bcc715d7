//! k-medoids: the k rows that leave the least total distance from each row to its nearest, under any metric.
//!
//! Several starts each swap their way to an optimum, on all rows of a small table and on a sample of a large one,
//! whose best optima are then finished on far more rows. A k depends only on the data and the seed.

mod costs;
mod finish;
mod nearest;
mod sample;
mod starts;
mod swap;
#[cfg(test)]
mod tests;

use std::collections::btree_map::{BTreeMap, Entry};

use rayon::prelude::*;

use super::{Clusterer, Effort, Task, draw_rows};
use crate::error::Result;
use crate::geometry::Geometry;
use crate::partition::{Grouping, Partition};
use crate::random::Stream;
use costs::{Costs, Meter};
use finish::Finish;
use nearest::Nearest;
use sample::Sample;
use swap::{Lineup, Optimum};

/// The least sample that ranks candidates well enough, and the most, whose matrix takes 64 MiB.
const LEAST_SAMPLE: usize = 1024;
const MOST_SAMPLE: usize = 4096;
const SAMPLE_PER_CLUSTER: usize = 16;
/// A sample saves too little unless there are over this many rows for each of its own.
const LEAST_ROWS_PER_SAMPLED: usize = 2;
/// The random rows from which others count as far, when the sample is drawn.
const PIVOTS: usize = 16;
/// Small tables get more starts, for the same work as this many pairs of rows.
const PAIRS_FOR_STARTS: usize = 1 << 23;
const LEAST_STARTS: usize = 6;
const MOST_STARTS: usize = 32;
const QUICK_STARTS: usize = 2;
/// A sample cannot tell its best few optima apart, so this many are finished.
const FINISHED_OPTIMA: usize = 4;
/// A sample can lack the table's best optimum altogether, so those of this many parts of it are finished too.
const PARTS: usize = 6;
const MOST_ROUNDS: usize = 6;
const QUICK_ROUNDS: usize = 1;

pub struct Medoids;

impl Clusterer for Medoids {
    fn cluster(&self, task: Task<'_>) -> Result<Vec<Grouping>> {
        task.progress.begin("Clustering", task.ks.iter().sum());
        let mut searches = BTreeMap::new();
        for &k in task.ks {
            let size = sample_size(task.geometry.len(), k);
            if let Entry::Vacant(entry) = searches.entry(size) {
                entry.insert(Search::new(task, size)?);
            }
        }
        let cluster = |&k: &usize| {
            let search = &searches[&sample_size(task.geometry.len(), k)];
            let (partition, medoids) = search.run(k, None)?.into_clusters();
            task.progress.advance(k)?;
            Ok(Grouping::new(task.geometry, partition).around(medoids))
        };
        task.ks.par_iter().map(cluster).collect()
    }

    fn recluster(&self, task: Task<'_>, known: &Partition) -> Result<Partition> {
        let search = Search::new(task, sample_size(task.geometry.len(), known.k()))?;
        Ok(search.run(known.k(), Some(known))?.into_clusters().0)
    }
}

/// Sizes go by doublings, so that many k share one sample.
fn sample_size(rows: usize, k: usize) -> usize {
    let wanted = (k * SAMPLE_PER_CLUSTER).next_power_of_two();
    let size = wanted.clamp(LEAST_SAMPLE, MOST_SAMPLE);
    if rows > size * LEAST_ROWS_PER_SAMPLED {
        size
    } else {
        rows
    }
}

/// What the searches at several k share.
struct Search<'a> {
    task: Task<'a>,
    meter: Meter<'a>,
    sample: Sample,
    /// The sample against itself.
    square: Costs,
    reach: Reach,
}

/// How the rows outside the sample take part.
enum Reach {
    /// There are none.
    Whole,
    /// Every row's cost to the sample.
    Screen(Costs),
    /// They are too many for that, so each k picks its own.
    Subset,
}

impl<'a> Search<'a> {
    fn new(task: Task<'a>, size: usize) -> Result<Self> {
        let Task {
            geometry, progress, ..
        } = task;
        let rows = geometry.len();
        let unit = typical_distance(geometry);
        let meter = Meter {
            geometry,
            unit,
            progress,
        };
        if size == rows {
            let sample = Sample::whole(rows);
            let square = meter.leading(rows, &sample)?;
            let reach = Reach::Whole;
            return Ok(Self {
                task,
                meter,
                sample,
                square,
                reach,
            });
        }
        let rng = &mut Stream::Medoids {
            k: 0,
            attempt: size,
        }
        .generator(task.seed);
        let pivots = Nearest::new(geometry, draw_rows(rows, PIVOTS, rng), progress)?;
        let sample = Sample::draw(&pivots.distances, size, rng);
        let subset = geometry.subset(&sample.rows);
        let within = Meter {
            geometry: &*subset,
            ..meter
        };
        let square = within.leading(subset.len(), &sample.leading())?;
        let reach = if rows <= finish::MOST_ROWS {
            Reach::Screen(meter.leading(rows, &sample)?)
        } else {
            Reach::Subset
        };
        Ok(Self {
            task,
            meter,
            sample,
            square,
            reach,
        })
    }

    fn run(&self, k: usize, known: Option<&Partition>) -> Result<Nearest> {
        let Task {
            geometry, progress, ..
        } = self.task;
        let medoids = self.finish(k, self.optima(k, known)?)?;
        let mut nearest = Nearest::new(geometry, medoids, progress)?;
        nearest.complete(geometry, k, progress)?;
        Ok(nearest)
    }

    /// The sample's distinct optima, best first.
    fn optima(&self, k: usize, known: Option<&Partition>) -> Result<Vec<Optimum>> {
        let starts = match self.task.effort {
            Effort::Thorough => {
                (PAIRS_FOR_STARTS / self.sample.rows.len().pow(2)).clamp(LEAST_STARTS, MOST_STARTS)
            }
            Effort::Quick => QUICK_STARTS,
        };
        let descend = |attempt| {
            let mut lineup = match known {
                Some(known) if attempt == 0 => {
                    starts::resume(&self.square, &self.sample.rows, known)
                }
                _ => Lineup::new(&self.square, []),
            };
            let rng = &mut Stream::Medoids { k, attempt }.generator(self.task.seed);
            starts::seed(&mut lineup, k, rng);
            lineup.descend(self.task.progress)
        };
        let optima = (0..starts).into_par_iter().map(descend);
        Ok(finish::ranked(optima.collect::<Result<_>>()?))
    }

    /// An optimum of each part of the sample.
    fn rivals(&self, k: usize) -> Result<Vec<Vec<usize>>> {
        let mut rivals = Vec::new();
        for part in 0..PARTS {
            let attempt = MOST_STARTS + 1 + part;
            let rng = &mut Stream::Medoids { k, attempt }.generator(self.task.seed);
            let mut start = Lineup::new(&self.square, []);
            starts::seed(&mut start, k, rng);
            let costs = self.square.part(part, PARTS);
            let lineup = Lineup::new(&costs, start.medoids().iter().copied());
            rivals.push(lineup.descend(self.task.progress)?.rows);
        }
        Ok(rivals)
    }

    fn finish(&self, k: usize, optima: Vec<Optimum>) -> Result<Vec<usize>> {
        let best = optima.into_iter().take(FINISHED_OPTIMA);
        let mut starts: Vec<Vec<usize>> = best.map(|optimum| optimum.rows).collect();
        if self.task.effort == Effort::Thorough && !matches!(self.reach, Reach::Whole) {
            starts.extend(self.rivals(k)?);
        }
        let rounds = match self.task.effort {
            Effort::Thorough => MOST_ROUNDS,
            Effort::Quick => QUICK_ROUNDS,
        };
        match &self.reach {
            Reach::Whole => Ok(starts.swap_remove(0)),
            Reach::Screen(screen) => {
                for medoid in starts.iter_mut().flatten() {
                    *medoid = self.sample.rows[*medoid];
                }
                let finish = Finish {
                    meter: self.meter,
                    screen,
                    weights: &vec![1.0; self.task.geometry.len()],
                    rounds,
                };
                finish.run(starts)
            }
            Reach::Subset => {
                // The first stream that no start uses.
                let attempt = MOST_STARTS;
                let rng = &mut Stream::Medoids { k, attempt }.generator(self.task.seed);
                finish::on_subset(self.meter, &self.sample, starts, rounds, rng)
            }
        }
    }
}

/// The median distance from the first row to those that differ from it.
fn typical_distance(geometry: &dyn Geometry) -> f64 {
    let mut distances = vec![0.0; geometry.len()];
    geometry.distances(0, 0, &mut distances);
    distances.retain(|distance| distance.is_normal());
    if distances.is_empty() {
        return 1.0;
    }
    let middle = distances.len() / 2;
    *distances.select_nth_unstable_by(middle, f64::total_cmp).1
}
