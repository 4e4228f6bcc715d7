//! Every reason not to trust the best clustering too far.

use super::clustering::{Choice, Clustering};
use super::study::Study;
use crate::partition::Partition;

/// Scores this close are too close to choose by.
pub const NEAR_TIE: f64 = 0.03;
/// A rise that ends further below the best is unlikely to pass it.
const NEAR_THE_BEST: f64 = 0.1;
/// A cluster this many times smaller than an even share is a few odd rows, not a group.
const TINY: usize = 10;

/// A clustering is given by its place among the clusterings.
#[derive(Clone, Debug, PartialEq)]
pub enum Finding {
    /// The labels at this place in `--labels` have fewer than two clusters, so no score.
    SkippedLabels {
        labelling: usize,
    },
    /// Given labels leave rows out.
    Coverage {
        clustering: usize,
    },
    TinyClusters(TinyClusters),
    NoGaps,
    StillRising {
        k: usize,
    },
    NearTie {
        rivals: Vec<usize>,
    },
    WeakClusters {
        clusters: Vec<usize>,
    },
    KCapped {
        most: usize,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct TinyClusters {
    pub clusters: usize,
    pub points: Vec<usize>,
}

impl Finding {
    /// Its name in the JSON report.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::SkippedLabels { .. } => "skipped_labels",
            Self::Coverage { .. } => "coverage",
            Self::TinyClusters(_) => "tiny_cluster",
            Self::NoGaps => "no_gaps",
            Self::StillRising { .. } => "still_rising",
            Self::NearTie { .. } => "near_tie",
            Self::WeakClusters { .. } => "weak_clusters",
            Self::KCapped { .. } => "k_capped",
        }
    }
}

/// The gravest first. `structure` is whether the first of `ranking` shows clear gaps.
pub fn find(
    study: &Study,
    clusterings: &[Clustering],
    ranking: &[usize],
    structure: Option<bool>,
) -> Vec<Finding> {
    let best = &clusterings[ranking[0]];
    let mut findings = Vec::new();
    for labelling in 0..study.label_columns.len() {
        let choice = Choice::Given(labelling);
        if !clusterings.iter().any(|scored| scored.choice == choice) {
            findings.push(Finding::SkippedLabels { labelling });
        }
    }
    for &clustering in ranking {
        if clusterings[clustering].partition().left_out() > 0 {
            findings.push(Finding::Coverage { clustering });
        }
    }
    findings.extend(tiny_clusters(best.partition()));
    if structure == Some(false) {
        findings.push(Finding::NoGaps);
    }
    findings.extend(still_rising(study, clusterings, best));
    findings.extend(near_tie(clusterings, ranking));
    findings.extend(weak_clusters(best));
    if study.settings.ks.last().is_some_and(|&k| k > study.max_k) {
        findings.push(Finding::KCapped { most: study.max_k });
    }
    findings
}

fn tiny_clusters(partition: &Partition) -> Option<Finding> {
    let covered = partition.covered();
    let is_tiny = |size: usize| size == 1 || TINY * size * partition.k() < covered;
    let clusters = partition
        .sizes()
        .iter()
        .filter(|&&size| is_tiny(size))
        .count();
    if clusters == 0 {
        return None;
    }
    let in_tiny = partition
        .assigned()
        .filter(|&(_, cluster)| is_tiny(partition.sizes()[cluster]));
    let points = in_tiny.map(|(point, _)| point).collect();
    Some(Finding::TinyClusters(TinyClusters { clusters, points }))
}

fn still_rising(study: &Study, clusterings: &[Clustering], best: &Clustering) -> Option<Finding> {
    let [.., before, last] = clusterings else {
        return None;
    };
    let rises = !before.is_given() && last.scores.mean > before.scores.mean;
    let could_win = last.k() < study.max_k && best.scores.mean - last.scores.mean <= NEAR_THE_BEST;
    (rises && could_win).then_some(Finding::StillRising { k: last.k() })
}

fn near_tie(clusterings: &[Clustering], ranking: &[usize]) -> Option<Finding> {
    let best = &clusterings[ranking[0]];
    let mut rivals = Vec::new();
    for &at in &ranking[1..] {
        let other = &clusterings[at];
        // Given labels that a method finds again are a confirmation, not a rival.
        let is_rival = other.k() != best.k() || (other.is_given() && best.is_given());
        let is_close = best.scores.mean - other.scores.mean <= NEAR_TIE || best.may_tie_with(other);
        if is_rival && is_close {
            rivals.push(at);
        }
    }
    (!rivals.is_empty()).then_some(Finding::NearTie { rivals })
}

fn weak_clusters(best: &Clustering) -> Option<Finding> {
    let mut clusters = Vec::new();
    for (cluster, score) in best.scores.clusters.iter().enumerate() {
        if score.weak && score.mean < best.scores.mean / 2.0 {
            clusters.push(cluster);
        }
    }
    // With two, there is no smaller k to try.
    (best.k() > 2 && !clusters.is_empty()).then_some(Finding::WeakClusters { clusters })
}
