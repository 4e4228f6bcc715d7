//! The local search: a candidate takes a medoid's place whenever that lowers the total cost.
//!
//! Given each client's nearest and second-nearest medoid, one pass over the clients prices a candidate in all k
//! places, and a swap is made as soon as it is found (Schubert and Rousseeuw, 2021).

use fearless_simd::{Level, dispatch};

use super::costs::{CEILING, Costs, LANES, Lanes, lesser};
use crate::error::Result;
use crate::progress::Progress;

/// A client's cost at its nearest medoid, and at the one it would fall back on.
#[derive(Clone, Copy)]
struct Client {
    nearest: f32,
    second: f32,
    place: u32,
}

impl Client {
    const UNSERVED: Self = Self {
        nearest: CEILING,
        second: CEILING,
        place: 0,
    };

    #[inline(always)]
    fn offer(&mut self, place: usize, cost: f32) {
        let is_nearer = cost < self.nearest;
        let loser = if is_nearer { self.nearest } else { cost };
        self.second = lesser(loser, self.second);
        self.place = if is_nearer { place as u32 } else { self.place };
        self.nearest = lesser(cost, self.nearest);
    }
}

/// Some candidates, each in a numbered place, and how they serve the clients.
pub struct Lineup<'a> {
    costs: &'a Costs,
    medoids: Vec<usize>,
    columns: Vec<Vec<f32>>,
    clients: Vec<Client>,
    level: Level,
}

/// Medoids that no swap improves, as rows.
#[derive(Clone)]
pub struct Optimum {
    pub rows: Vec<usize>,
    pub total: f64,
}

impl<'a> Lineup<'a> {
    pub fn new(costs: &'a Costs, medoids: impl IntoIterator<Item = usize>) -> Self {
        let mut lineup = Self {
            costs,
            medoids: Vec::new(),
            columns: Vec::new(),
            clients: vec![Client::UNSERVED; costs.clients()],
            level: Level::new(),
        };
        for medoid in medoids {
            lineup.add(medoid);
        }
        lineup
    }

    pub fn k(&self) -> usize {
        self.medoids.len()
    }

    pub fn medoids(&self) -> &[usize] {
        &self.medoids
    }

    pub fn add(&mut self, candidate: usize) {
        let place = self.k();
        let column = self.costs.column(candidate);
        for (client, &cost) in self.clients.iter_mut().zip(&column) {
            client.offer(place, cost);
        }
        self.medoids.push(candidate);
        self.columns.push(column);
    }

    /// What each client pays.
    pub fn payments(&self) -> impl Iterator<Item = f64> {
        self.clients.iter().map(|client| f64::from(client.nearest))
    }

    /// Swaps until a whole round of the candidates brings no gain.
    pub fn descend(mut self, progress: &Progress) -> Result<Optimum> {
        let blocks = self.costs.blocks().len();
        let mut changes = vec![[0.0; LANES]; self.k()];
        let mut block = 0;
        let mut fruitless = 0;
        while fruitless < blocks {
            progress.check()?;
            self.price(block, &mut changes);
            let swapped = best_swap(&changes)
                .is_some_and(|(place, lane)| self.try_swap(place, block * LANES + lane));
            fruitless = if swapped { 0 } else { fruitless + 1 };
            block = (block + 1) % blocks;
        }
        Ok(Optimum {
            rows: self.costs.rows(&self.medoids),
            total: self.payments().sum(),
        })
    }

    /// Writes how the total would change with each candidate of a block in each place.
    pub fn price(&self, block: usize, changes: &mut [Lanes]) {
        let block = &self.costs.blocks()[block];
        dispatch!(self.level, _simd => price(block, &self.clients, changes));
    }

    /// The gain is checked in f64, since rounding in the prices could otherwise swap back and forth for ever.
    fn try_swap(&mut self, place: usize, candidate: usize) -> bool {
        let column = self.costs.column(candidate);
        let mut before = 0.0;
        let mut after = 0.0;
        for (client, &cost) in self.clients.iter().zip(&column) {
            let loses_medoid = client.place as usize == place;
            let other = if loses_medoid {
                client.second
            } else {
                client.nearest
            };
            before += f64::from(client.nearest);
            after += f64::from(lesser(cost, other));
        }
        if after >= before {
            return false;
        }
        self.medoids[place] = candidate;
        let old = std::mem::replace(&mut self.columns[place], column);
        for (at, client) in self.clients.iter_mut().enumerate() {
            if old[at] > client.second {
                client.offer(place, self.columns[place][at]);
                continue;
            }
            *client = Client::UNSERVED;
            for (place, column) in self.columns.iter().enumerate() {
                client.offer(place, column[at]);
            }
        }
        true
    }
}

/// Each lane sums on its own, so every instruction set gives the same bits.
#[inline(always)]
fn price(block: &[Lanes], clients: &[Client], changes: &mut [Lanes]) {
    changes.fill([0.0; LANES]);
    let mut gains = [0.0; LANES];
    for (&costs, &client) in block.iter().zip(clients) {
        let losses = &mut changes[client.place as usize];
        for lane in 0..LANES {
            let if_kept = lesser(costs[lane], client.nearest);
            let if_removed = lesser(costs[lane], client.second);
            gains[lane] += client.nearest - if_kept;
            losses[lane] += if_removed - if_kept;
        }
    }
    for changes in changes {
        for (change, gain) in changes.iter_mut().zip(gains) {
            *change -= gain;
        }
    }
}

/// The place and lane that gain most, if any gains.
fn best_swap(changes: &[Lanes]) -> Option<(usize, usize)> {
    let mut best = None;
    let mut least = 0.0;
    for (at, &change) in changes.as_flattened().iter().enumerate() {
        if change < least {
            least = change;
            best = Some((at / LANES, at % LANES));
        }
    }
    best
}
