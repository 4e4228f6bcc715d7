//! One run of a method on rows that stand in for the table, and what such runs share.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use crate::error::Result;
use crate::geometry::Geometry;
use crate::methods::{self, Effort, Task};
use crate::partition::{Grouping, Partition};
use crate::progress::Progress;
use crate::score::Scorer;
use crate::settings::Method;

/// A sample of this many rows gives a mean silhouette to about 0.005.
const LEAST_SAMPLE: usize = 1024;
/// Bounds the pass over a sample's pairs.
const MOST_SAMPLE: usize = 16_384;
/// The same for a method that holds or revisits the distance of every pair, in many rounds side by side.
const MOST_PAIRWISE_SAMPLE: usize = 4096;
/// Smaller clusters score well by chance.
pub const ROWS_PER_CLUSTER: usize = 20;

/// On so few rows a search has many optima, and a quick search ends well short of the sweep's. That would lower
/// the baseline, and leave a known partition unchallenged. A thorough one is cheap while the cells are few too.
const FEW_ROWS: usize = 256;
const FEW_CELLS: usize = 20_000;

pub struct Trial<'a> {
    geometry: &'a dyn Geometry,
    method: Method,
    seed: u64,
    effort: Effort,
    /// A silent one, since trials run side by side.
    progress: &'a Progress,
}

impl<'a> Trial<'a> {
    /// With the least effort whose optima can stand beside the sweep's.
    pub fn new(
        geometry: &'a dyn Geometry,
        method: Method,
        seed: u64,
        progress: &'a Progress,
    ) -> Self {
        let rows = geometry.len();
        let dims = geometry.coordinates().map_or(1, |space| space.dims());
        let searches = matches!(method, Method::KMeans | Method::Medoids);
        let effort = if searches && rows <= FEW_ROWS && rows * dims <= FEW_CELLS {
            Effort::Thorough
        } else {
            Effort::Quick
        };
        Self {
            geometry,
            method,
            seed,
            effort,
            progress,
        }
    }

    pub fn quick(self) -> Self {
        Self {
            effort: Effort::Quick,
            ..self
        }
    }

    fn task(&self, ks: &'a [usize]) -> Task<'a> {
        Task {
            geometry: self.geometry,
            ks,
            seed: self.seed,
            effort: self.effort,
            progress: self.progress,
            trees: None,
        }
    }

    /// A clustering for each of the ascending `ks` that there are enough distinct rows for.
    pub fn cluster(&self, ks: &[usize]) -> Result<Vec<Grouping>> {
        let Some(&largest) = ks.last() else {
            return Ok(Vec::new());
        };
        let distinct = self.geometry.distinct_rows(largest);
        let possible = &ks[..ks.partition_point(|&k| k <= distinct)];
        methods::of(self.method).cluster(self.task(possible))
    }

    /// The rows clustered afresh, at the k of `known` if the method takes one.
    pub fn recluster(&self, known: &Partition) -> Result<Partition> {
        // Given labels may part rows that are the same.
        let distinct = self.geometry.distinct_rows(known.k());
        if self.method == Method::Groups || (distinct == known.k() && distinct > 1) {
            return methods::of(self.method).recluster(self.task(&[]), known);
        }
        if distinct > 1 {
            return Ok(self.cluster(&[distinct])?.swap_remove(0).partition);
        }
        Ok(Partition::from_codes(
            (0..self.geometry.len()).map(|_| Some(0)),
            1,
        ))
    }

    /// Each grouping's mean silhouette, by its k.
    pub fn score(&self, groupings: &[Grouping]) -> Result<Curve> {
        if groupings.is_empty() {
            return Ok(Curve::new());
        }
        let scorer = Scorer {
            geometry: self.geometry,
            progress: self.progress,
        };
        let scores = scorer.exact(&groupings.iter().collect::<Vec<_>>())?;
        let ks = groupings.iter().map(|grouping| grouping.partition.k());
        Ok(ks.zip(scores.iter().map(|scores| scores.mean)).collect())
    }
}

/// A mean silhouette for each k.
pub type Curve = BTreeMap<usize, f64>;

/// The most rows that a sample has.
pub fn largest_sample(method: Method) -> usize {
    match method {
        Method::Medoids | Method::Ward | Method::Average => MOST_PAIRWISE_SAMPLE,
        Method::Groups | Method::KMeans | Method::Mixture => MOST_SAMPLE,
    }
}

/// How many of a table's rows a sample for this k has. Sizes come in steps, so that neighbouring k share a sample.
pub fn sample_size(method: Method, rows: usize, k: usize) -> usize {
    let wanted = (ROWS_PER_CLUSTER * k).next_power_of_two();
    wanted.clamp(LEAST_SAMPLE, largest_sample(method)).min(rows)
}

/// The ks that have a score, ascending, under the size of their sample.
pub fn by_sample_size(method: Method, rows: usize, ks: &[usize]) -> BTreeMap<usize, Vec<usize>> {
    let mut batches = BTreeMap::<usize, Vec<usize>>::new();
    for &k in ks.iter().collect::<BTreeSet<_>>() {
        if k > 1 {
            batches
                .entry(sample_size(method, rows, k))
                .or_default()
                .push(k);
        }
    }
    batches
}

/// A partition of just these rows.
pub fn restrict(partition: &Partition, rows: &[usize]) -> Partition {
    let clusters = rows.iter().map(|&row| partition.cluster_of(row));
    Partition::from_codes(clusters, partition.k())
}

/// The results of some rounds, in order. Each counts as one step of progress.
pub fn run_rounds<T: Send>(
    rounds: usize,
    progress: &Progress,
    work: impl Fn(usize, &Progress) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    (0..rounds)
        .into_par_iter()
        .map(|round| {
            let result = work(round, &progress.silent())?;
            progress.advance(1)?;
            Ok(result)
        })
        .collect()
}

/// The mean and the standard deviation of one k's scores, if at least two curves reach it.
pub fn mean_and_sd(curves: &[Curve], k: usize) -> Option<(f64, f64)> {
    let scores: ndarray::Array1<f64> = curves
        .iter()
        .filter_map(|curve| curve.get(&k))
        .copied()
        .collect();
    let mean = scores.mean().filter(|_| scores.len() > 1)?;
    Some((mean, scores.std(1.0)))
}
