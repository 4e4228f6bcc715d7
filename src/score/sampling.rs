//! Estimates from random rows, each scored exactly against all rows.
//!
//! The silhouette under root-mean-square distances is cheap for every row and close to the
//! true one. Only the difference between the two is sampled, cluster by cluster.

use std::sync::Arc;

use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::proxy::{FROM_EACH_CLUSTER, Proxy};
use super::scores::SampledRows;
use super::{RowScore, Scorer, Scores, centered, tree};
use crate::error::Result;
use crate::geometry::{Form, Norm, Space};
use crate::partition::{Grouping, Partition};
use crate::random::Stream;

/// Scoring this many rows against all rows takes longer than scoring every row by a tree.
const COSTLY_SAMPLE: usize = 20_000;
/// Where a fair estimate of every cluster would take more rows than this, they share these,
const MOST_TOPPED_UP: usize = 10_000;
/// though each needs this many to have a margin.
const LEAST_FROM_EACH: usize = 3;

impl Scorer<'_> {
    /// Estimates from `size` random rows, topped up in small clusters. The rows of an
    /// earlier estimate are not scored again. Where a tree is quicker, the scores are exact.
    pub fn estimate(
        &self,
        clusterings: &[(&Grouping, Option<&Scores>)],
        size: usize,
        seed: u64,
    ) -> Result<Vec<Scores>> {
        let (exact, sampled): (Vec<usize>, Vec<usize>) =
            (0..clusterings.len()).partition(|&at| self.tree_beats_sample(clusterings[at].0));
        let mut scores = Vec::new();
        if !sampled.is_empty() {
            let pairs: Vec<_> = sampled.iter().map(|&at| clusterings[at]).collect();
            scores = self.sample(&pairs, size, seed)?;
        }
        for at in exact {
            scores.insert(at, self.exact(&[clusterings[at].0])?.swap_remove(0));
        }
        Ok(scores)
    }

    /// A fair estimate of each of a great many clusters would take longer than a tree takes for their exact scores.
    fn tree_beats_sample(&self, grouping: &Grouping) -> bool {
        let Form::Vectors(space, Norm::Euclidean) = self.geometry.form() else {
            return false;
        };
        let sizes = grouping.partition.sizes().iter();
        let fair_sample: usize = sizes.map(|&size| size.min(FROM_EACH_CLUSTER)).sum();
        fair_sample > COSTLY_SAMPLE
            && tree::suits(space)
            && tree::lie_apart(space, grouping.moments_in(space))
    }

    fn sample(
        &self,
        clusterings: &[(&Grouping, Option<&Scores>)],
        size: usize,
        seed: u64,
    ) -> Result<Vec<Scores>> {
        let space = self.geometry.points();
        self.progress
            .begin("Estimating", clusterings.len() * space.len());
        let mut order: Vec<u32> = (0..space.len() as u32).collect();
        order.shuffle(&mut Stream::Estimate.generator(seed));
        let samples = clusterings
            .par_iter()
            .map(|&(grouping, earlier)| {
                Ok(SampledRows {
                    size,
                    rows: choose(&grouping.partition, &order, size),
                    proxy: self.proxy(space, grouping, earlier)?,
                })
            })
            .collect::<Result<Vec<_>>>()?;

        let earlier: Vec<Option<&Scores>> =
            clusterings.iter().map(|&(_, earlier)| earlier).collect();
        let unscored = unscored_rows(&samples, &earlier);
        let partitions: Vec<&Partition> = clusterings
            .iter()
            .map(|(grouping, _)| &grouping.partition)
            .collect();
        let fresh = self.some_rows(&partitions, &unscored)?;

        let estimates = samples.into_par_iter().enumerate().map(|(which, sample)| {
            let rows = gather(&sample.rows, earlier[which], &unscored, &fresh[which]);
            Scores::new(partitions[which], rows, Some(sample))
        });
        Ok(estimates.collect())
    }

    /// The earlier estimate's proxy, or else a new one.
    fn proxy(
        &self,
        space: &Space,
        grouping: &Grouping,
        earlier: Option<&Scores>,
    ) -> Result<Arc<Proxy>> {
        if let Some(proxy) = earlier.and_then(Scores::proxy) {
            return Ok(proxy);
        }
        let rooted_s = |row: RowScore| row.rooted().s() as f32;
        // Points that only stand in for the rows must not give the grouping an inertia.
        let stand_in = self
            .geometry
            .coordinates()
            .is_none()
            .then(|| Grouping::in_space(space, grouping.partition.clone()));
        let rows = centered::score(
            space,
            stand_in.as_ref().unwrap_or(grouping),
            self.progress,
            rooted_s,
        )?;
        Ok(Arc::new(Proxy::new(&grouping.partition, rows)))
    }
}

fn known_score(earlier: Option<&Scores>, row: u32) -> Option<RowScore> {
    earlier?.row(row as usize)
}

/// The rows that any sample needs and its earlier estimate lacks, ascending.
fn unscored_rows(samples: &[SampledRows], earlier: &[Option<&Scores>]) -> Vec<u32> {
    let mut unscored = Vec::new();
    for (sample, &earlier) in samples.iter().zip(earlier) {
        let is_new = |&&row: &&u32| known_score(earlier, row).is_none();
        unscored.extend(sample.rows.iter().filter(is_new));
    }
    unscored.sort_unstable();
    unscored.dedup();
    unscored
}

/// The score of each of `rows`, from the earlier estimate or from among those just scored.
fn gather(
    rows: &[u32],
    earlier: Option<&Scores>,
    fresh_rows: &[u32],
    fresh_scores: &[RowScore],
) -> Vec<RowScore> {
    let fresh = |row: u32| fresh_scores[fresh_rows.partition_point(|&other| other < row)];
    rows.iter()
        .map(|&row| known_score(earlier, row).unwrap_or_else(|| fresh(row)))
        .collect()
}

/// The first `size` clustered rows of `order`, and as many more as give each cluster its minimum.
fn choose(partition: &Partition, order: &[u32], size: usize) -> Vec<u32> {
    let from_each =
        (MOST_TOPPED_UP.max(size) / partition.k()).clamp(LEAST_FROM_EACH, FROM_EACH_CLUSTER);
    let mut owed: Vec<usize> = partition
        .sizes()
        .iter()
        .map(|&size| size.min(from_each))
        .collect();
    let mut total_owed: usize = owed.iter().sum();
    let mut rows = Vec::new();
    for &row in order {
        let is_full = rows.len() >= size;
        if is_full && total_owed == 0 {
            break;
        }
        let Some(cluster) = partition.cluster_of(row as usize) else {
            continue;
        };
        if owed[cluster] > 0 {
            owed[cluster] -= 1;
            total_owed -= 1;
            rows.push(row);
        } else if !is_full {
            rows.push(row);
        }
    }
    rows.sort_unstable();
    rows
}
