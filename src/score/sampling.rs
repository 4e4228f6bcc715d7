//! Estimates from random rows, each scored exactly against all rows.
//!
//! The silhouette under root-mean-square distances is cheap for every row and close to the
//! true one. Only the difference between the two is sampled, cluster by cluster.

use std::sync::Arc;

use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::{RowScore, Scorer, Scores, centered, pairwise};
use crate::error::Result;
use crate::geometry::Space;
use crate::partition::{Grouping, Partition};
use crate::progress::Progress;
use crate::random::Stream;

const FROM_EACH_CLUSTER: usize = 50;
/// Student's t for 95% at the smallest sample that a cluster can have.
const T_95: f64 = 2.01;

pub struct Sample {
    pub size: usize,
    /// Ascending.
    pub rows: Vec<u32>,
    pub proxy: Arc<Proxy>,
}

/// The root-mean-square silhouette of every row, and its mean in each cluster.
pub struct Proxy {
    pub rows: Vec<f32>,
    means: Vec<f64>,
}

impl Proxy {
    fn new(space: &Space, grouping: &Grouping, progress: &Progress) -> Result<Self> {
        let rows = centered::score(space, grouping, progress, |row| row.rooted().s() as f32)?;
        let mut means = vec![0.0; grouping.partition.k()];
        grouping
            .partition
            .assigned()
            .for_each(|(row, cluster)| means[cluster] += f64::from(rows[row]));
        means
            .iter_mut()
            .zip(grouping.partition.sizes())
            .for_each(|(sum, &size)| *sum /= size as f64);
        Ok(Self { rows, means })
    }

    /// A cluster's mean and its margin, from the exact scores of some of its rows.
    pub fn estimate(
        &self,
        cluster: usize,
        size: usize,
        scored: impl Iterator<Item = (usize, f64)>,
    ) -> (f64, f64) {
        let errors: Vec<f64> = scored
            .map(|(row, s)| s - f64::from(self.rows[row]))
            .collect();
        let count = errors.len() as f64;
        let bias = errors.iter().sum::<f64>() / count;
        let moment = |power| {
            errors
                .iter()
                .map(|error| (error - bias).powi(power))
                .sum::<f64>()
                / (count - 1.0)
        };
        let skew = moment(3).abs() / moment(2).powf(1.5).max(f64::MIN_POSITIVE);
        // Skewed errors need a wider interval (Johnson's correction), and f32 proxies a floor.
        let reach = T_95 + skew * (2.0 * T_95 * T_95 + 1.0) / (6.0 * count.sqrt());
        let margin = reach * (moment(2) / count * (1.0 - count / size as f64)).sqrt();
        (
            (self.means[cluster] + bias).clamp(-1.0, 1.0),
            margin.max(1e-6),
        )
    }
}

impl Scorer<'_> {
    /// Euclidean estimates from `size` random rows, topped up in small clusters. The rows of an
    /// earlier estimate are not scored again.
    pub fn estimate(
        &self,
        clusterings: &[(&Grouping, Option<&Scores>)],
        size: usize,
        seed: u64,
    ) -> Result<Vec<Scores>> {
        let Some(space) = self.pairwise_space() else {
            let groupings: Vec<&Grouping> = clusterings.iter().map(|pair| pair.0).collect();
            return self.exact(&groupings);
        };
        self.progress
            .begin("Estimating", clusterings.len() * space.len());
        let mut order: Vec<u32> = (0..space.len() as u32).collect();
        order.shuffle(&mut Stream::Estimate.generator(seed));
        let plan = |&(grouping, earlier): &(&Grouping, Option<&Scores>)| {
            let proxy = earlier.and_then(Scores::proxy).map_or_else(
                || Proxy::new(space, grouping, self.progress).map(Arc::new),
                Ok,
            )?;
            Ok(Sample {
                size,
                rows: choose(&grouping.partition, &order, size),
                proxy,
            })
        };
        let samples = clusterings
            .par_iter()
            .map(plan)
            .collect::<Result<Vec<Sample>>>()?;

        let known = |which: usize, row: u32| clusterings[which].1?.row(row as usize);
        let mut unscored = Vec::new();
        for (which, sample) in samples.iter().enumerate() {
            unscored.extend(
                sample
                    .rows
                    .iter()
                    .filter(|&&row| known(which, row).is_none()),
            );
        }
        unscored.sort_unstable();
        unscored.dedup();
        let partitions: Vec<&Partition> = clusterings
            .iter()
            .map(|(grouping, _)| &grouping.partition)
            .collect();
        let fresh = pairwise::score(space, &partitions, Some(&unscored), self.progress)?;

        let gather = |(which, sample): (usize, Sample)| {
            let score = |&row: &u32| {
                known(which, row)
                    .unwrap_or_else(|| fresh[which][unscored.partition_point(|&other| other < row)])
            };
            let rows: Vec<RowScore> = sample.rows.iter().map(score).collect();
            Scores::new(partitions[which], rows, Some(sample))
        };
        Ok(samples.into_par_iter().enumerate().map(gather).collect())
    }
}

/// The first `size` clustered rows of `order`, and as many more as give each cluster its minimum.
fn choose(partition: &Partition, order: &[u32], size: usize) -> Vec<u32> {
    let mut owed: Vec<usize> = partition
        .sizes()
        .iter()
        .map(|&size| size.min(FROM_EACH_CLUSTER))
        .collect();
    let mut total_owed: usize = owed.iter().sum();
    let mut rows = Vec::new();
    for (row, cluster) in order
        .iter()
        .filter_map(|&row| Some((row, partition.cluster_of(row as usize)?)))
    {
        if owed[cluster] > 0 {
            owed[cluster] -= 1;
            total_owed -= 1;
        } else if rows.len() >= size {
            if total_owed == 0 {
                break;
            }
            continue;
        }
        rows.push(row);
    }
    rows.sort_unstable();
    rows
}
