//! Average linkage under any distance.
//!
//! A merge brings no cluster nearer to a third, so the least distance in a row of the triangle only
//! grows, and is looked for again only when it could be the least of all. Where f32 cannot tell which
//! of two merges of a cluster comes first, their distances are measured again in f64.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rayon::prelude::*;

use super::tree::Join;
use super::triangle::{Row, Triangle, within};
use crate::error::Result;
use crate::geometry::Geometry;
use crate::progress::Progress;

/// Distances within this ratio may be in the wrong order: it is some 30 of f32's roundings.
const DOUBT: f32 = 1.0 + 2e-6;
/// More merges than this at one distance are a true tie, as categories and whole numbers give.
const MOST_RIVALS: usize = 8;
/// Means in f64 within this ratio differ only by the order of their sums.
const TIE: f64 = 1.0 + 1e-13;

/// Two clusters, each named by its first leaf, the earlier one first.
type Pair = [usize; 2];

struct Clusters<'a> {
    geometry: &'a dyn Geometry,
    leaf_sizes: &'a [usize],
    triangle: Triangle,
    members: Vec<Vec<usize>>,
    sizes: Vec<usize>,
    /// No distance in a cluster's row is less. Infinite once it is absorbed.
    floors: Vec<f32>,
    /// The floors, least first, as bits, which sort as numbers that are not negative do.
    queue: BinaryHeap<Reverse<(u32, usize)>>,
}

/// `geometry` has one row for each leaf.
pub fn joins(
    geometry: &dyn Geometry,
    leaf_sizes: &[usize],
    progress: &Progress,
) -> Result<Vec<Join>> {
    let count = leaf_sizes.len();
    // Each pair is measured once and merged away once.
    progress.begin("Clustering", count * (count - 1));
    let mut clusters = Clusters::new(geometry, leaf_sizes, progress)?;
    let mut joins = Vec::with_capacity(count);
    while let Some(closest) = clusters.closest() {
        let [kept, absorbed] = clusters.settle(closest, progress)?;
        let distance = clusters.triangle.row(kept).to(absorbed);
        joins.push(Join {
            kept,
            absorbed,
            height: f64::from(distance) * clusters.triangle.unit,
        });
        clusters.merge(kept, absorbed);
        progress.advance(count - joins.len())?;
    }
    Ok(joins)
}

fn queued(floor: f32, cluster: usize) -> Reverse<(u32, usize)> {
    Reverse((floor.abs().to_bits(), cluster))
}

impl<'a> Clusters<'a> {
    fn new(
        geometry: &'a dyn Geometry,
        leaf_sizes: &'a [usize],
        progress: &Progress,
    ) -> Result<Self> {
        let triangle = Triangle::of(geometry, progress)?;
        let floors: Vec<f32> = triangle.rows().par_iter().map(Row::least).collect();
        let leaves = 0..floors.len();
        Ok(Self {
            geometry,
            leaf_sizes,
            triangle,
            members: leaves.clone().map(|leaf| vec![leaf]).collect(),
            sizes: leaf_sizes.to_vec(),
            queue: leaves.map(|leaf| queued(floors[leaf], leaf)).collect(),
            floors,
        })
    }

    /// The closest pair as far as f32 can tell, unless one cluster is left.
    fn closest(&mut self) -> Option<Pair> {
        loop {
            let Reverse((_, cluster)) = *self.queue.peek()?;
            let floor = self.floors[cluster];
            if floor.is_infinite() {
                self.queue.pop();
                continue;
            }
            let row = self.triangle.row(cluster);
            let least = row.least();
            if least <= floor {
                return Some([cluster, row.within(least).next()?]);
            }
            self.floors[cluster] = least;
            self.queue.pop();
            self.queue.push(queued(least, cluster));
        }
    }

    /// The pairs that share a cluster with `pair` and may be as close, or just over the most that count.
    fn rivals(&self, pair: Pair) -> Vec<Pair> {
        let distance = self.triangle.row(pair[0]).to(pair[1]);
        let reach = (distance * DOUBT).clamp(f32::MIN_POSITIVE, f32::MAX);
        let pairs_of = |own: usize| {
            let earlier = within(&self.floors[..own], reach)
                .filter(move |&other| self.triangle.row(other).to(own) <= reach)
                .map(move |other| [other, own]);
            let later = self.triangle.row(own).within(reach);
            later.map(move |other| [own, other]).chain(earlier)
        };
        let pairs = pair.into_iter().flat_map(pairs_of);
        let rivals = pairs.filter(|&rival| rival != pair);
        rivals.take(MOST_RIVALS + 1).collect()
    }

    /// From a pair that is closest in f32, one whose clusters are each other's nearest in f64.
    fn settle(&self, mut pair: Pair, progress: &Progress) -> Result<Pair> {
        loop {
            let rivals = self.rivals(pair);
            if rivals.is_empty() || rivals.len() > MOST_RIVALS {
                return Ok(pair);
            }
            let start = pair;
            let mut least = self.mean_distance(pair, progress)?;
            for rival in rivals {
                let distance = self.mean_distance(rival, progress)?;
                if distance * TIE < least {
                    least = distance;
                    pair = rival;
                }
            }
            if pair == start {
                return Ok(pair);
            }
        }
    }

    fn mean_distance(&self, [first, second]: Pair, progress: &Progress) -> Result<f64> {
        let mut total = 0.0;
        let mut distance = [0.0];
        for &leaf in &self.members[first] {
            progress.check()?;
            let mut sum = 0.0;
            for &other in &self.members[second] {
                self.geometry.distances(leaf, other, &mut distance);
                sum += self.leaf_sizes[other] as f64 * distance[0];
            }
            total += self.leaf_sizes[leaf] as f64 * sum;
        }
        Ok(total / self.sizes[first] as f64 / self.sizes[second] as f64)
    }

    fn merge(&mut self, kept: usize, absorbed: usize) {
        self.sizes[kept] += self.sizes[absorbed];
        let share = self.sizes[absorbed] as f64 / self.sizes[kept] as f64;
        self.triangle.merge(kept, absorbed, share);
        let moved = std::mem::take(&mut self.members[absorbed]);
        self.members[kept].extend(moved);
        self.floors[absorbed] = f32::INFINITY;
    }
}
