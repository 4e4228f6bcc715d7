//! What the clusterings so far come to.

use std::sync::Arc;

use super::clustering::{Choice, Clustering, ranking};
use super::findings::{self, Finding};

use super::study::Study;
use crate::methods::groups;

/// The clusterings so far, in the order of their [`Choice`], with their verdict.
#[derive(Clone)]
pub struct Outcome {
    pub study: Arc<Study>,
    pub clusterings: Vec<Clustering>,
    pub verdict: Verdict,
}

/// A clustering is given by its place among the clusterings.
#[derive(Clone)]
pub struct Verdict {
    /// The clustering to stand behind.
    pub answer: usize,
    /// How many natural groups there are: 1 for none, and `None` if none were looked for.
    pub groups: Option<usize>,
    pub best: usize,
    pub runner_up: Option<usize>,
    /// Whether the best shows clear gaps; `None` for too few rows.
    pub structure: Option<bool>,
    /// The gravest first.
    pub findings: Vec<Finding>,
}

impl Study {
    /// Whether a report gives the baseline and stability.
    pub fn wants_evidence(&self) -> bool {
        let settings = &self.settings;
        let is_open_question = settings.ks.is_empty() && settings.labels.is_empty();
        settings.evidence.unwrap_or(is_open_question)
    }
}

impl Outcome {
    /// There must be a clustering.
    pub fn new(study: Arc<Study>, clusterings: Vec<Clustering>) -> Self {
        let ranking = ranking(&clusterings);
        let best = &clusterings[ranking[0]];
        let test =
            || groups::has_clear_gaps(&*study.geometry, best.partition(), study.settings.seed);
        let structure = *best.gaps.get_or_init(test);
        let verdict = Verdict {
            answer: ranking[0],
            groups: None,
            best: ranking[0],
            runner_up: ranking.get(1).copied(),
            structure,
            findings: findings::find(&study, &clusterings, &ranking, structure),
        };
        Self {
            study,
            clusterings,
            verdict,
        }
    }

    pub fn answer(&self) -> &Clustering {
        &self.clusterings[self.verdict.answer]
    }

    pub fn best(&self) -> &Clustering {
        &self.clusterings[self.verdict.best]
    }

    /// Whether these are given labels that will never be scored, for having fewer than two clusters.
    pub fn is_skipped(&self, choice: Choice) -> bool {
        let Choice::Given(labelling) = choice else {
            return false;
        };
        self.verdict
            .findings
            .contains(&Finding::SkippedLabels { labelling })
    }

    pub fn find(&self, choice: Choice) -> Option<&Clustering> {
        self.clusterings
            .iter()
            .find(|clustering| clustering.choice == choice)
    }
}
