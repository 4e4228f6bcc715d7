//! What the row scores of one clustering add up to, exactly or as an estimate.

use std::sync::Arc;

use super::RowScore;
use super::sampling::{Proxy, Sample};
use crate::partition::Partition;

/// Points kept of each cluster's sorted scores: more than any screen or figure can show.
const CURVE_POINTS: usize = 400;

pub struct Scores {
    pub mean: f64,
    /// The half-width of the mean's 95% interval; 0 when exact.
    pub margin: f64,
    pub negative_share: f64,
    pub clusters: Vec<ClusterScore>,
    /// The scores of the sample's rows, or of all rows.
    pub(super) rows: Vec<RowScore>,
    pub(super) sample: Option<Sample>,
}

pub struct ClusterScore {
    pub mean: f64,
    pub margin: f64,
    /// Whether most of its rows score below the clustering's mean.
    pub weak: bool,
    pub negative_share: f64,
    /// The most common neighbor of its rows, and the share of them that have it.
    pub leans_toward: (usize, f64),
    /// Evenly spaced quantiles of its scores, from the highest to the lowest.
    pub curve: Vec<f32>,
}

impl Scores {
    pub(super) fn exact(partition: &Partition, rows: Vec<RowScore>) -> Self {
        Self::new(partition, rows, None)
    }

    pub(super) fn new(partition: &Partition, rows: Vec<RowScore>, sample: Option<Sample>) -> Self {
        let row_at = |at: usize| {
            sample
                .as_ref()
                .map_or(at, |sample| sample.rows[at] as usize)
        };
        let mut places = vec![Vec::new(); partition.k()];
        for at in 0..rows.len() {
            if let Some(cluster) = partition.cluster_of(row_at(at)) {
                places[cluster].push(at as u32);
            }
        }
        let s = |&at: &u32| rows[at as usize].s();
        let estimate = |(cluster, places): (usize, &Vec<u32>)| match &sample {
            Some(Sample { proxy, .. }) if places.len() < partition.sizes()[cluster] => {
                let scored = places.iter().map(|at| (row_at(*at as usize), s(at)));
                proxy.estimate(cluster, partition.sizes()[cluster], scored)
            }
            _ => (places.iter().map(s).sum::<f64>() / places.len() as f64, 0.0),
        };
        let estimates: Vec<(f64, f64)> = places.iter().enumerate().map(estimate).collect();
        let (sizes, covered) = (
            || partition.sizes().iter().map(|&size| size as f64),
            partition.covered() as f64,
        );
        let mean = estimates
            .iter()
            .zip(sizes())
            .map(|((mean, _), size)| mean * size)
            .sum::<f64>()
            / covered;
        let margin = estimates
            .iter()
            .zip(sizes())
            .map(|((_, margin), size)| (margin * size).powi(2))
            .sum::<f64>()
            .sqrt()
            / covered;

        let mut votes = vec![0u32; partition.k()];
        let describe = |(places, estimate): (&Vec<u32>, (f64, f64))| {
            ClusterScore::new(
                places.iter().map(|&at| rows[at as usize]),
                estimate,
                mean,
                &mut votes,
            )
        };
        let clusters: Vec<ClusterScore> = places.iter().zip(estimates).map(describe).collect();
        let negatives: f64 = clusters
            .iter()
            .zip(sizes())
            .map(|(cluster, size)| cluster.negative_share * size)
            .sum();
        Self {
            mean,
            margin,
            negative_share: negatives / covered,
            clusters,
            rows,
            sample,
        }
    }

    /// `0.532`, or for an estimate `≈0.532 ±0.002`.
    pub fn describe(&self) -> String {
        describe(self.mean, self.margin)
    }

    /// What goes before any figure drawn from these scores: `≈` for an estimate.
    pub fn mark(&self) -> &'static str {
        if self.is_exact() { "" } else { "≈" }
    }

    pub fn is_exact(&self) -> bool {
        self.sample.is_none()
    }

    /// How many rows an estimate rests on.
    pub fn sampled_rows(&self) -> Option<usize> {
        self.sample.as_ref().map(|sample| sample.rows.len())
    }

    /// The doubling step that an estimate has reached.
    pub fn sample_size(&self) -> Option<usize> {
        self.sample.as_ref().map(|sample| sample.size)
    }

    /// A row's exact score, if it has one yet. It means nothing for a row that is in no cluster.
    pub fn row(&self, row: usize) -> Option<RowScore> {
        match &self.sample {
            None => Some(self.rows[row]),
            Some(sample) => sample
                .rows
                .binary_search(&(row as u32))
                .ok()
                .map(|at| self.rows[at]),
        }
    }

    /// A value to order rows by: s(i), or under an estimate its approximation.
    pub fn rank_key(&self, row: usize) -> f32 {
        self.sample.as_ref().map_or_else(
            || self.rows[row].s() as f32,
            |sample| sample.proxy.rows[row],
        )
    }

    pub fn mean_of_clusters(&self) -> f64 {
        self.clusters
            .iter()
            .map(|cluster| cluster.mean)
            .sum::<f64>()
            / self.clusters.len() as f64
    }

    /// The lowest and highest s(i) known.
    pub fn range(&self) -> (f64, f64) {
        let ends = self
            .clusters
            .iter()
            .map(|cluster| (cluster.quantile(1.0), cluster.quantile(0.0)));
        ends.fold((1.0, -1.0), |(low, high), (lowest, highest)| {
            (lowest.min(low), highest.max(high))
        })
    }

    pub(super) fn proxy(&self) -> Option<Arc<Proxy>> {
        self.sample.as_ref().map(|sample| Arc::clone(&sample.proxy))
    }
}

impl ClusterScore {
    /// `votes` is scratch space, all zero before and after.
    fn new(
        rows: impl ExactSizeIterator<Item = RowScore>,
        (mean, margin): (f64, f64),
        overall: f64,
        votes: &mut [u32],
    ) -> Self {
        let count = rows.len();
        let (mut below, mut negative) = (0, 0);
        let mut sorted = Vec::with_capacity(count);
        let mut neighbors = Vec::new();
        for row in rows {
            let s = row.s();
            // The slack keeps rounding from putting equal scores below their own mean.
            below += usize::from(s < overall - 1e-9);
            negative += usize::from(s < 0.0);
            sorted.push(s as f32);
            neighbors.extend((votes[row.neighbor()] == 0).then_some(row.neighbor()));
            votes[row.neighbor()] += 1;
        }
        let tallies = neighbors.into_iter().map(|neighbor| {
            (
                std::mem::take(&mut votes[neighbor]),
                std::cmp::Reverse(neighbor),
            )
        });
        let leans_toward = tallies.max().map_or((0, 0.0), |(most, neighbor)| {
            (neighbor.0, f64::from(most) / count as f64)
        });
        sorted.sort_unstable_by(|a, b| b.total_cmp(a));
        let points = count.min(CURVE_POINTS);
        let curve = (0..points)
            .map(|point| sorted[point * (count - 1) / (points - 1).max(1)])
            .collect();
        Self {
            mean,
            margin,
            weak: 2 * below > count,
            negative_share: negative as f64 / count as f64,
            leans_toward,
            curve,
        }
    }

    pub fn describe(&self) -> String {
        describe(self.mean, self.margin)
    }

    /// The score a `share` of the way from the best row to the worst.
    pub fn quantile(&self, share: f64) -> f64 {
        let at = (share * self.curve.len() as f64) as usize;
        f64::from(self.curve[at.min(self.curve.len() - 1)])
    }
}

fn describe(mean: f64, margin: f64) -> String {
    // Rounded up, so that a margin never reads as zero.
    if margin > 0.0 {
        format!("≈{mean:.3} ±{:.3}", (margin * 1e3).ceil() / 1e3)
    } else {
        format!("{mean:.3}")
    }
}
