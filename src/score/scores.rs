//! What the row scores of one clustering add up to, exactly or as an estimate.

use std::sync::Arc;

use super::RowScore;
use super::cluster::{ClusterScore, NeighborVotes};
use super::mean::{MeanScore, describe};
use super::proxy::Proxy;
use crate::partition::Partition;

pub struct Scores {
    pub mean: f64,
    /// The half-width of the mean's 95% interval; 0 when exact.
    pub margin: f64,
    pub negative_share: f64,
    pub clusters: Vec<ClusterScore>,
    /// The scores of the sample's rows, or of all rows.
    pub(super) rows: Vec<RowScore>,
    pub(super) sample: Option<SampledRows>,
}

/// The rows that an estimate rests on.
pub(super) struct SampledRows {
    /// How many were asked for, before small clusters were topped up.
    pub size: usize,
    /// Ascending.
    pub rows: Vec<u32>,
    pub proxy: Arc<Proxy>,
}

impl Scores {
    pub(super) fn exact(partition: &Partition, rows: Vec<RowScore>) -> Self {
        Self::new(partition, rows, None)
    }

    /// For rows that are too few, or in too few clusters, to have a silhouette. Every mean is NaN.
    pub fn undefined(partition: &Partition) -> Self {
        let rows = vec![RowScore::UNDEFINED; partition.labels().len()];
        let mut scores = Self::exact(partition, rows);
        scores.mean = f64::NAN;
        for cluster in &mut scores.clusters {
            cluster.mean = f64::NAN;
        }
        scores
    }

    pub fn is_defined(&self) -> bool {
        !self.mean.is_nan()
    }

    pub(super) fn new(
        partition: &Partition,
        rows: Vec<RowScore>,
        sample: Option<SampledRows>,
    ) -> Self {
        let places = places_by_cluster(partition, rows.len(), sample.as_ref());
        let means = mean_scores(partition, &rows, &places, sample.as_ref());
        let overall = MeanScore::pooled(&means, partition.sizes());

        let mut votes = NeighborVotes::new(partition.k());
        let mut clusters = Vec::with_capacity(partition.k());
        for (places, mean) in places.iter().zip(means) {
            let members = places.iter().map(|&place| rows[place as usize]);
            clusters.push(ClusterScore::new(members, mean, overall.mean, &mut votes));
        }
        let negatives: f64 = clusters
            .iter()
            .zip(partition.sizes())
            .map(|(cluster, &size)| cluster.negative_share * size as f64)
            .sum();
        Self {
            mean: overall.mean,
            margin: overall.margin,
            negative_share: negatives / partition.covered() as f64,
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
        match &self.sample {
            None => self.rows[row].s() as f32,
            Some(sample) => sample.proxy.rows[row],
        }
    }

    pub fn mean_of_clusters(&self) -> f64 {
        self.clusters
            .iter()
            .map(|cluster| cluster.mean)
            .sum::<f64>()
            / self.clusters.len() as f64
    }

    /// The lowest s(i) known.
    pub fn lowest(&self) -> f64 {
        let worst_rows = self
            .clusters
            .iter()
            .map(|cluster| cluster.curve.quantile(1.0));
        worst_rows.fold(1.0, f64::min)
    }

    pub(super) fn proxy(&self) -> Option<Arc<Proxy>> {
        self.sample.as_ref().map(|sample| Arc::clone(&sample.proxy))
    }
}

/// The row whose score is at a place in the list of scores.
fn row_at(sample: Option<&SampledRows>, place: usize) -> usize {
    sample.map_or(place, |sample| sample.rows[place] as usize)
}

/// For each cluster, where its rows are in a list of `count` scores.
fn places_by_cluster(
    partition: &Partition,
    count: usize,
    sample: Option<&SampledRows>,
) -> Vec<Vec<u32>> {
    let mut places = vec![Vec::new(); partition.k()];
    for place in 0..count {
        if let Some(cluster) = partition.cluster_of(row_at(sample, place)) {
            places[cluster].push(place as u32);
        }
    }
    places
}

/// Each cluster's mean: exact if all its rows have a score, else an estimate.
fn mean_scores(
    partition: &Partition,
    rows: &[RowScore],
    places: &[Vec<u32>],
    sample: Option<&SampledRows>,
) -> Vec<MeanScore> {
    let mut means = Vec::with_capacity(places.len());
    for (cluster, (places, &size)) in places.iter().zip(partition.sizes()).enumerate() {
        let scores = places.iter().map(|&place| rows[place as usize].s());
        let mean = match sample {
            Some(sample) if places.len() < size => {
                let sampled = places
                    .iter()
                    .map(|&place| sample.rows[place as usize] as usize);
                sample.proxy.estimate(cluster, size, sampled.zip(scores))
            }
            _ => MeanScore {
                mean: scores.sum::<f64>() / places.len() as f64,
                margin: 0.0,
            },
        };
        means.push(mean);
    }
    means
}
