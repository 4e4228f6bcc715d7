//! The nearest saved point of each fitted row, kept up as points are added.

use std::collections::BTreeMap;

use ndarray::{ArrayView2, s};
use rayon::prelude::*;

use super::distance::{Block, Distance};

/// A point that stands for a cluster.
#[derive(Clone)]
pub struct Prototype {
    pub cluster: usize,
    pub point: Vec<f64>,
}

pub struct Nearest<'a> {
    pub distance: Distance,
    pub points: ArrayView2<'a, f64>,
    pub prototypes: Vec<Prototype>,
    pub clusters: Vec<u32>,
    pub distances: Vec<f64>,
}

impl<'a> Nearest<'a> {
    pub fn new(distance: Distance, points: ArrayView2<'a, f64>, first: Vec<Prototype>) -> Self {
        let mut nearest = Self {
            distance,
            points,
            prototypes: Vec::new(),
            clusters: vec![0; points.nrows()],
            distances: vec![f64::INFINITY; points.nrows()],
        };
        nearest.add(first);
        nearest
    }

    pub fn add(&mut self, prototypes: Vec<Prototype>) {
        let mut by_cluster: BTreeMap<usize, Vec<&[f64]>> = BTreeMap::new();
        for Prototype { cluster, point } in &prototypes {
            by_cluster.entry(*cluster).or_default().push(point);
        }
        let clusters = self.clusters.par_chunks_mut(Block::ROWS);
        let tasks = clusters.zip(self.distances.par_chunks_mut(Block::ROWS));
        tasks.enumerate().for_each(|(task, (clusters, least))| {
            let points = block_of(self.points, task);
            let block = Block::new(&self.distance, points);
            let mut distances = vec![0.0; least.len()];
            for (&cluster, points) in &by_cluster {
                self.distance.to_nearest(points, &block, &mut distances);
                offer(cluster as u32, &distances, clusters, least);
            }
        });
        self.prototypes.extend(prototypes);
    }

    /// The rows that would be placed in another cluster than their label. A label of `k` is no cluster.
    pub fn misplaced(&self, labels: &[u32], k: usize) -> Vec<usize> {
        (0..labels.len())
            .filter(|&row| (labels[row] as usize) < k && labels[row] != self.clusters[row])
            .collect()
    }
}

/// The rows of the block with this number.
pub fn block_of(rows: ArrayView2<'_, f64>, block: usize) -> ArrayView2<'_, f64> {
    let first = block * Block::ROWS;
    let end = rows.nrows().min(first + Block::ROWS);
    rows.slice_move(s![first..end, ..])
}

/// Moves to `cluster` the rows that it is nearer to. A tie goes to the lower cluster.
pub fn offer(cluster: u32, distances: &[f64], clusters: &mut [u32], least: &mut [f64]) {
    for ((&distance, held), least) in distances.iter().zip(clusters).zip(least) {
        let wins = (distance < *least) | ((distance == *least) & (cluster < *held));
        *held = if wins { cluster } else { *held };
        *least = if wins { distance } else { *least };
    }
}
