//! One clustering with its scores.

use std::sync::{Arc, OnceLock};

use super::appearance::Appearance;
use crate::partition::{Comparison, Grouping, Partition};
use crate::prepare::{Features, LeftOut};
use crate::score::Scores;
use crate::settings::Method;

/// Which clustering is meant. Given ones sort before found ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Choice {
    /// The labels that come at this place in `--labels`.
    Given(usize),
    /// What a method found at this k.
    Found(Method, usize),
}

/// What stays the same while a clustering's scores are refined.
pub struct NamedPartition {
    pub choice: Choice,
    /// `k=3`, or the column's name.
    pub name: String,
    pub grouping: Grouping,
    pub cluster_names: Vec<String>,
    /// How many rows were left out for the label -1.
    pub noise: usize,
    pub appearance: Appearance,
    /// For given labels beside a method: how the two agree at the same k.
    pub comparison: Option<Comparison>,
    /// The gap test's answer, worked out when this first turns out best.
    pub(super) gaps: OnceLock<Option<bool>>,
}

#[derive(Clone)]
pub struct Clustering {
    pub named: Arc<NamedPartition>,
    pub scores: Arc<Scores>,
    pub(super) evidence: Evidence,
}

/// What is learnt about a clustering after it is scored.
#[derive(Clone, Default)]
pub(super) struct Evidence {
    pub baseline: Option<f64>,
    pub stability: Option<Arc<[f64]>>,
}

impl std::ops::Deref for Clustering {
    type Target = NamedPartition;

    fn deref(&self) -> &NamedPartition {
        &self.named
    }
}

/// The same clustering at the same stage of scoring.
impl PartialEq for Clustering {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.scores, &other.scores)
    }
}

impl NamedPartition {
    pub fn partition(&self) -> &Partition {
        &self.grouping.partition
    }

    pub fn k(&self) -> usize {
        self.partition().k()
    }

    /// `None` for given labels.
    pub fn method(&self) -> Option<Method> {
        match self.choice {
            Choice::Given(_) => None,
            Choice::Found(method, _) => Some(method),
        }
    }

    pub fn is_given(&self) -> bool {
        matches!(self.choice, Choice::Given(_))
    }

    /// `k = 3`, or `species (k = 3)`.
    pub fn title(&self) -> String {
        if self.is_given() {
            format!("{} (k = {})", crate::words::clip(&self.name, 30), self.k())
        } else {
            format!("k = {}", self.k())
        }
    }

    /// A table row's point and cluster.
    pub fn locate(&self, features: &Features, row: usize) -> Result<(usize, usize), LeftOut> {
        let point = features.point_of(row)?;
        Ok((
            point,
            self.partition()
                .cluster_of(point)
                .ok_or(LeftOut::Unlabelled)?,
        ))
    }
}

impl Clustering {
    /// What unclustered data like this table would score under the same method and k.
    pub fn baseline(&self) -> Option<f64> {
        self.evidence.baseline
    }

    /// Each cluster's mean overlap with its best match among resampled rows.
    pub fn stability(&self) -> Option<&[f64]> {
        self.evidence.stability.as_deref()
    }

    /// Whether the margins of the estimates are too wide to tell that `other` scores lower.
    pub fn may_tie_with(&self, other: &Self) -> bool {
        let are_exact = self.scores.is_exact() && other.scores.is_exact();
        !are_exact
            && self.scores.mean - other.scores.mean < self.scores.margin + other.scores.margin
    }
}

/// Places among the clusterings, the highest score first; on a tie, the smaller k.
pub fn ranking(clusterings: &[Clustering]) -> Vec<usize> {
    /// Scores that are equal by definition can differ in their last bits.
    const RESOLUTION: f64 = 1e12;
    let mut order: Vec<usize> = (0..clusterings.len()).collect();
    order.sort_by_key(|&at| {
        let clustering = &clusterings[at];
        (
            (-clustering.scores.mean * RESOLUTION).round() as i64,
            clustering.k(),
        )
    });
    order
}
