//! Puts any prepared rows into clusters that were found before.
//!
//! A cluster is one or more points and a reach. A row joins the cluster of its nearest point, and is far if no
//! point has it within reach. The points are centres, medoids, or enough rows to trace the borders.

mod distance;
mod fit;
mod nearest;
mod nudge;
#[cfg(test)]
mod tests;

use ndarray::ArrayView2;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, refuse};
use crate::partition::Grouping;
use crate::progress::Progress;
use crate::settings::{Method, Metric};
use distance::{Block, Distance};
use fit::Fitting;

/// Its JSON is part of the model's format, which every later release must read.
#[derive(Serialize, Deserialize, Clone, Debug, PartialEq)]
pub struct Placer {
    distance: Distance,
    holds_rows: bool,
    misplaced_rows: usize,
    clusters: Vec<Cluster>,
}

#[derive(Serialize, Deserialize, Clone, Debug, PartialEq)]
struct Cluster {
    reach: f64,
    /// None, if each of its rows is outvoted by equal rows of other clusters.
    points: Vec<Vec<f64>>,
}

/// For each row, its cluster and whether it lies outside all of them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Placed {
    pub clusters: Vec<u32>,
    pub far: Vec<bool>,
}

impl Placer {
    /// `rows` and `categories` are those that the grouping's geometry was made of. Given labels have no method.
    pub fn fit(
        metric: Metric,
        rows: ArrayView2<'_, f64>,
        categories: &[usize],
        grouping: &Grouping,
        method: Option<Method>,
    ) -> Result<Self> {
        let distance = Distance::fit(metric, rows, categories)?;
        let points = distance.points(rows);
        let points = points.as_standard_layout();
        let fitting = Fitting::new(distance, points.view(), grouping);
        Ok(fitting.placer(method, categories.is_empty()))
    }

    /// Whether any point is a real row.
    pub fn holds_rows(&self) -> bool {
        self.holds_rows
    }

    /// How many of the fitted rows it places in another cluster than they had.
    pub fn misplaced_rows(&self) -> usize {
        self.misplaced_rows
    }

    /// What is wrong, if this cannot put rows of `dims` prepared columns into `k` clusters.
    pub fn check(&self, dims: usize, k: usize) -> std::result::Result<(), String> {
        if self.clusters.len() != k {
            return Err(format!(
                "it places rows in {} clusters, not {k}",
                self.clusters.len()
            ));
        }
        let Some(len) = self.distance.point_len(dims) else {
            return Err(format!("its distance does not fit {dims} columns"));
        };
        if self
            .clusters
            .iter()
            .all(|cluster| cluster.points.is_empty())
        {
            return Err("its clusters have no points".into());
        }
        for cluster in &self.clusters {
            if cluster.reach < 0.0 {
                return Err("a cluster's reach is negative".into());
            }
            if let Some(point) = cluster.points.iter().find(|point| point.len() != len) {
                return Err(format!(
                    "a cluster's point has {} values, not {len}",
                    point.len()
                ));
            }
        }
        Ok(())
    }

    /// `rows` are prepared as the fitted ones were. An unseen level has a code past the known ones.
    pub fn place(
        &self,
        metric: Metric,
        rows: ArrayView2<'_, f64>,
        categories: &[usize],
        progress: &Progress,
    ) -> Result<Placed> {
        self.check(rows.ncols(), self.clusters.len())
            .map_err(|fault| Error::Data(format!("the model is damaged: {fault}")))?;
        if !self.distance.suits(metric, categories) {
            refuse!("the model is damaged: its distance does not fit its metric and columns");
        }
        let points: Vec<Vec<&[f64]>> = self
            .clusters
            .iter()
            .map(|cluster| cluster.points.iter().map(Vec::as_slice).collect())
            .collect();
        progress.begin("Placing", rows.nrows());
        let mut clusters = vec![0; rows.nrows()];
        let mut far = vec![true; rows.nrows()];
        clusters
            .par_chunks_mut(Block::ROWS)
            .zip(far.par_chunks_mut(Block::ROWS))
            .enumerate()
            .try_for_each(|(block, (clusters, far))| {
                self.place_block(&points, nearest::block_of(rows, block), clusters, far);
                progress.advance(far.len())
            })?;
        Ok(Placed { clusters, far })
    }

    /// `points` are those of each cluster.
    fn place_block(
        &self,
        points: &[Vec<&[f64]>],
        rows: ArrayView2<'_, f64>,
        clusters: &mut [u32],
        far: &mut [bool],
    ) {
        let block = Block::new(&self.distance, self.distance.points(rows).view());
        let mut least = vec![f64::INFINITY; rows.nrows()];
        let mut distances = vec![0.0; rows.nrows()];
        for (number, (cluster, points)) in (0..).zip(self.clusters.iter().zip(points)) {
            if points.is_empty() {
                continue;
            }
            self.distance.to_nearest(points, &block, &mut distances);
            nearest::offer(number, &distances, clusters, &mut least);
            for (far, &distance) in far.iter_mut().zip(&distances) {
                let is_within = distance <= cluster.reach;
                *far &= !is_within;
            }
        }
    }
}
