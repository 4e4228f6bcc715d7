//! One clustering with its scores.

use std::sync::{Arc, OnceLock};

use super::appearance::Appearance;
use super::every_row::EveryRow;
use super::evidence::Baseline;
use super::natural::NaturalGroups;
use super::study::Study;

use crate::methods::groups;
use crate::partition::{Comparison, Grouping, Partition};
use crate::prepare::{Features, LeftOut};

use crate::score::Scores;
use crate::settings::Method;

/// Which clustering is meant. Given ones sort before found ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Choice {
    /// The labels that come at this place in `--labels`, or at 0 a model's clusters.
    Given(usize),
    /// What a method found at this k.
    Found(Method, usize),
}

/// What stays the same while a clustering's scores are refined.
#[derive(Clone)]
pub struct NamedPartition {
    pub choice: Choice,
    /// `k=3`, `mixture k=3`, `groups`, or the column's name.
    pub name: String,
    pub grouping: Grouping,
    pub cluster_names: Vec<String>,
    /// Whether those are the user's, and not the numbers or labels that the clusters came with.
    pub is_renamed: bool,
    /// How many rows were left out as noise.
    pub noise: usize,
    pub appearance: Appearance,
    /// For given labels beside a method: how the two agree at the same k.
    pub comparison: Option<Comparison>,
    /// The gap test's answer, worked out when it is first needed.
    pub(super) gaps: OnceLock<Option<groups::Gaps>>,
}

#[derive(Clone)]
pub struct Clustering {
    pub named: Arc<NamedPartition>,
    pub scores: Arc<Scores>,
    /// The standard error of the mean score, were the rows a sample of more.
    pub(super) sampling_error: f64,
    pub(super) evidence: Arc<Evidence>,
    /// The same for all of an outcome's clusterings, so that a sweep can carry on from them alone.
    pub(super) survey: Option<Survey>,
}

/// What a sweep that has looked for groups knows beyond its clusterings.
#[derive(Clone)]
pub(super) struct Survey {
    pub groups: Arc<NaturalGroups>,
    /// The sweep's last k. A user who steps past it does not move the answer.
    pub end: usize,
}

/// What is learnt about a clustering after it is scored.
#[derive(Clone, Default)]
pub(super) struct Evidence {
    pub baseline: Option<Baseline>,
    /// The sweep measures some baselines for its own use, which alone would be a broken curve.
    pub shows_baseline: bool,
    pub stability: Option<Arc<[f64]>>,
    /// The SD of the score over resamples and seeds.
    pub noise: Option<f64>,
    pub every_row: Option<Arc<EveryRow>>,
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
        Arc::ptr_eq(&self.scores, &other.scores) && self.has_every_row() == other.has_every_row()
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

    pub fn is_groups(&self) -> bool {
        self.method() == Some(Method::Groups)
    }

    /// `k = 3`, `mixture k = 3`, `groups (k = 3)` or `species (k = 3)`.
    pub fn title(&self) -> String {
        let k = self.k();
        match self.method() {
            None | Some(Method::Groups) => {
                format!("{} (k = {k})", crate::words::clip(&self.name, 30))
            }
            Some(Method::KMeans) => format!("k = {k}"),
            Some(method) => format!("{} k = {k}", method.title()),
        }
    }

    /// `None` for too few rows.
    pub fn has_clear_gaps(&self, study: &Study) -> Option<bool> {
        Some(self.gaps(study)? == groups::Gaps::Clear)
    }

    pub(super) fn gaps(&self, study: &Study) -> Option<groups::Gaps> {
        let test = || groups::gaps(&*study.geometry, self.partition(), study.settings.seed);
        *self.gaps.get_or_init(test)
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
        let baseline = self.evidence.baseline?;
        self.evidence.shows_baseline.then_some(baseline.mean)
    }

    /// How far the score is above the baseline, whether or not that is shown.
    pub(super) fn excess(&self) -> Option<f64> {
        Some(self.scores.mean - self.evidence.baseline?.mean)
    }

    /// How far the score would move on other rows of the same kind, as one SD.
    pub(super) fn score_noise(&self) -> f64 {
        self.evidence.noise.unwrap_or(self.sampling_error)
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

pub(super) fn sampling_error(partition: &Partition, scores: &Scores) -> f64 {
    /// Enough rows to know the spread of their scores within a few percent.
    const ROWS: usize = 2000;
    let stride = partition.covered().div_ceil(ROWS);
    let mut squares = 0.0;
    let mut rows = 0.0;
    for (row, _) in partition.assigned().step_by(stride) {
        squares += (f64::from(scores.rank_key(row)) - scores.mean).powi(2);
        rows += 1.0;
    }
    (squares / rows / partition.covered() as f64).sqrt()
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
