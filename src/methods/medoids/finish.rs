//! From a sample's medoids to the table's.
//!
//! In many dimensions a cluster's most central row is much better than a sample's. So many rows are screened on the
//! sample's clients, and the few that promise most are tried on far more.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::costs::{Costs, LANES, Meter};
use super::nearest::Nearest;
use super::sample::Sample;
use super::swap::{Lineup, Optimum};
use crate::error::Result;
use crate::random::Generator;

/// Up to this many rows, each is a candidate and a client. Past it, this many stand for the clients.
pub const MOST_ROWS: usize = 16_384;
/// Past that, this many of the rows nearest the sample's medoids are candidates: a better medoid is seldom far.
const NEAR_ROWS: usize = 6144;
/// The candidates that join in each round, shared among the places.
const SHORTLIST: usize = 64;
/// The scouts of each round: for the best medoids so far, and for each other start.
const SCOUTS: usize = 48;
const RIVAL_SCOUTS: usize = 9;
/// A round that gains less than this share of the total is the last.
const LEAST_GAIN: f64 = 5e-4;
/// Bounds the finalists' costs at 128 MiB, unless k itself needs more.
const MOST_FINALISTS: usize = 2048;

pub struct Finish<'a> {
    pub meter: Meter<'a>,
    /// The leading rows as candidates, with the sample as clients.
    pub screen: &'a Costs,
    /// The weights of the last rows, which are the finalists' clients.
    pub weights: &'a [f64],
    pub rounds: usize,
}

impl Finish<'_> {
    /// The best medoids found from these starts, which all have the same number.
    pub fn run(&self, mut starts: Vec<Vec<usize>>) -> Result<Vec<usize>> {
        let mut finalists = Costs::empty();
        let mut tried = BTreeSet::new();
        let mut total = f64::INFINITY;
        for _ in 0..self.rounds {
            let mut joining = self.shortlist(&starts[0], &tried)?;
            joining.extend(starts.iter().flatten());
            let k = starts[0].len();
            for (rank, start) in starts.iter().enumerate() {
                let count = if rank == 0 {
                    SCOUTS.div_ceil(k)
                } else {
                    RIVAL_SCOUTS / k
                };
                for &medoid in start {
                    joining.extend(self.scouts(medoid, k, count, &tried));
                }
            }
            let joining: Vec<usize> = joining.difference(&tried).copied().collect();
            self.meter.extend(&mut finalists, &joining, self.weights)?;
            tried.extend(joining);

            let optima = starts.par_iter().map(|rows| {
                let medoids = rows.iter().filter_map(|&row| finalists.candidate(row));
                Lineup::new(&finalists, medoids).descend(self.meter.progress)
            });
            let optima = ranked(optima.collect::<Result<_>>()?);
            let has_settled = optima[0].total >= total * (1.0 - LEAST_GAIN);
            total = optima[0].total;
            starts = optima.into_iter().map(|optimum| optimum.rows).collect();
            if has_settled || tried.len() > MOST_FINALISTS {
                break;
            }
        }
        Ok(starts.swap_remove(0))
    }

    /// Untried rows ever closer to a medoid. In few dimensions the shortlist huddles around the sample's own optimum,
    /// and these let the medoid move away from it.
    fn scouts(&self, medoid: usize, k: usize, count: usize, tried: &BTreeSet<usize>) -> Vec<usize> {
        if count == 0 {
            return Vec::new();
        }
        let mut distances = vec![0.0; self.screen.candidates()];
        self.meter.geometry.distances(medoid, 0, &mut distances);
        for &row in tried {
            distances[row] = f64::INFINITY;
        }
        let mut rows: Vec<usize> = (0..distances.len()).collect();
        let widest = rows.len() as f64 / (2 * k) as f64;
        let mut scouts = Vec::new();
        for step in (1..=count).rev() {
            let rank = (widest * (step as f64 / count as f64).powi(2)) as usize;
            rows.select_nth_unstable_by(rank, |&one, &other| {
                distances[one].total_cmp(&distances[other])
            });
            scouts.push(rows[rank]);
            rows.truncate(rank + 1);
        }
        scouts
    }

    /// For each place, the untried rows that would do best there on the sample.
    fn shortlist(&self, medoids: &[usize], tried: &BTreeSet<usize>) -> Result<BTreeSet<usize>> {
        let lineup = Lineup::new(self.screen, medoids.iter().copied());
        let mut changes = vec![[0.0; LANES]; medoids.len()];
        let per_place = SHORTLIST.div_ceil(medoids.len());
        let mut leaders = vec![Leaders::new(per_place); medoids.len()];
        for block in 0..self.screen.blocks().len() {
            self.meter.progress.check()?;
            lineup.price(block, &mut changes);
            for lane in 0..LANES {
                let row = self.screen.row(block * LANES + lane);
                let Some(row) = row.filter(|row| !tried.contains(row)) else {
                    continue;
                };
                for (leaders, changes) in leaders.iter_mut().zip(&changes) {
                    leaders.offer(f64::from(changes[lane]), row);
                }
            }
        }
        Ok(leaders.into_iter().flat_map(Leaders::rows).collect())
    }
}

/// The distinct optima, best first.
pub fn ranked(mut optima: Vec<Optimum>) -> Vec<Optimum> {
    optima.sort_by(|one, other| one.total.total_cmp(&other.total));
    optima.dedup_by(|one, other| one.total == other.total);
    optima
}

/// The rows with the least values so far. Equal values count once, or a repeated row would fill the list.
#[derive(Clone)]
struct Leaders {
    most: usize,
    ascending: Vec<(f64, usize)>,
}

impl Leaders {
    fn new(most: usize) -> Self {
        let ascending = Vec::new();
        Self { most, ascending }
    }

    fn offer(&mut self, value: f64, row: usize) {
        let last = self.ascending.get(self.most - 1);
        if last.is_some_and(|&(worst, _)| value >= worst) {
            return;
        }
        if let Err(at) = self
            .ascending
            .binary_search_by(|(own, _)| own.total_cmp(&value))
        {
            self.ascending.insert(at, (value, row));
            self.ascending.truncate(self.most);
        }
    }

    fn rows(self) -> impl Iterator<Item = usize> {
        self.ascending.into_iter().map(|(_, row)| row)
    }
}

/// The finish for a table too long to screen whole, on a subset: the sample, the rows near the medoids, and then a
/// larger sample as clients. The starts are positions in the sample; the result is rows.
pub fn on_subset(
    meter: Meter<'_>,
    sample: &Sample,
    starts: Vec<Vec<usize>>,
    rounds: usize,
    rng: &mut Generator,
) -> Result<Vec<usize>> {
    let medoids = starts[0].iter().map(|&at| sample.rows[at]).collect();
    let nearest = Nearest::new(meter.geometry, medoids, meter.progress)?;
    let clients = Sample::draw(&nearest.distances, MOST_ROWS, rng);
    let mut rows = sample.rows.clone();
    rows.extend(near_rows(&nearest));
    let candidates = rows.len();
    rows.extend(&clients.rows);

    let subset = meter.geometry.subset(&rows);
    let meter = Meter {
        geometry: &*subset,
        ..meter
    };
    let finish = Finish {
        meter,
        screen: &meter.leading(candidates, &sample.leading())?,
        weights: &clients.weights,
        rounds,
    };
    Ok(finish.run(starts)?.into_iter().map(|at| rows[at]).collect())
}

/// The rows nearest to each medoid, but for its repeats.
fn near_rows(nearest: &Nearest) -> Vec<usize> {
    let per_place = NEAR_ROWS.div_ceil(nearest.medoids.len());
    let mut members = vec![Vec::new(); nearest.medoids.len()];
    for (row, &distance) in nearest.distances.iter().enumerate() {
        if distance > 0.0 {
            members[nearest.places[row] as usize].push((distance, row));
        }
    }
    let mut rows = Vec::new();
    for mut members in members {
        if members.len() > per_place {
            members.select_nth_unstable_by(per_place, |one, other| one.0.total_cmp(&other.0));
        }
        rows.extend(members.iter().take(per_place).map(|&(_, row)| row));
    }
    rows
}
