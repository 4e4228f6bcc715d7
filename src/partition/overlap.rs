//! How far two partitions of the same rows agree.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::labels::Partition;

/// How many rows a cluster of one partition shares with a cluster of another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shared {
    pub first: usize,
    pub second: usize,
    pub rows: usize,
}

/// Every pair of clusters that shares rows, the largest overlap first.
pub fn overlaps(first: &Partition, second: &Partition) -> Vec<Shared> {
    let mut shared = Vec::new();
    let mut counts = vec![0; second.k()];
    for (own, members) in first.members().into_iter().enumerate() {
        // Listing the clusters met keeps this linear when both partitions have thousands.
        let mut met = Vec::new();
        for row in members {
            let Some(other) = second.cluster_of(row as usize) else {
                continue;
            };
            if counts[other] == 0 {
                met.push(other);
            }
            counts[other] += 1;
        }
        for other in met {
            shared.push(Shared {
                first: own,
                second: other,
                rows: counts[other],
            });
            counts[other] = 0;
        }
    }
    shared.sort_by_key(|cell| Reverse(cell.rows));
    shared
}

/// Clusters matched one to one, largest overlap first.
pub fn heirs(shared: &[Shared]) -> Vec<Shared> {
    let mut firsts = HashSet::new();
    let mut seconds = HashSet::new();
    let mut heirs = Vec::new();
    for cell in shared {
        if !firsts.contains(&cell.first) && !seconds.contains(&cell.second) {
            firsts.insert(cell.first);
            seconds.insert(cell.second);
            heirs.push(*cell);
        }
    }
    heirs
}

/// One partition against another, on the rows that both cover.
#[derive(Clone)]
pub struct Comparison {
    pub adjusted_rand: f64,
    pub overlaps: Vec<Shared>,
}

impl Comparison {
    pub fn new(first: &Partition, second: &Partition) -> Self {
        let overlaps = overlaps(first, second);
        let mut first_sizes = vec![0; first.k()];
        let mut second_sizes = vec![0; second.k()];
        for cell in &overlaps {
            first_sizes[cell.first] += cell.rows;
            second_sizes[cell.second] += cell.rows;
        }
        let in_first: f64 = first_sizes.iter().copied().map(pairs).sum();
        let in_second: f64 = second_sizes.iter().copied().map(pairs).sum();
        let in_both: f64 = overlaps.iter().map(|cell| pairs(cell.rows)).sum();
        let by_chance = in_first * in_second / pairs(first_sizes.iter().sum());
        let most = in_first.midpoint(in_second);
        let adjusted_rand = if most > by_chance {
            (in_both - by_chance) / (most - by_chance)
        } else {
            1.0
        };
        Self {
            adjusted_rand,
            overlaps,
        }
    }

    /// The rows that one cluster of the first shares with each of the second's first `k`.
    pub fn row(&self, first: usize, k: usize) -> Vec<usize> {
        let mut row = vec![0; k];
        for cell in &self.overlaps {
            if cell.first == first && cell.second < k {
                row[cell.second] = cell.rows;
            }
        }
        row
    }
}

fn pairs(rows: usize) -> f64 {
    rows as f64 * (rows as f64 - 1.0) / 2.0
}
