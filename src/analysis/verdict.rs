//! What the clusterings so far come to.

use std::sync::Arc;

use super::answer::{self, Basis};
use super::clustering::{Choice, Clustering, ranking};
use super::findings::{self, Finding};
use super::study::Study;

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
    pub basis: Basis,
    /// How many natural groups there are: 1 for none, and `None` if none were looked for.
    pub groups: Option<usize>,
    /// The highest score, leaving the groups aside unless there is nothing else.
    pub best: usize,
    pub runner_up: Option<usize>,
    /// Whether the best shows clear gaps; `None` for too few rows.
    pub structure: Option<bool>,
    /// The gravest first.
    pub findings: Vec<Finding>,
}

impl Outcome {
    /// There must be a clustering.
    pub(super) fn new(
        study: Arc<Study>,
        clusterings: Vec<Clustering>,
        table_findings: &[Finding],
    ) -> Self {
        let mut ranking = ranking(&clusterings);
        if clusterings.len() > 1 {
            ranking.retain(|&at| !clusterings[at].is_groups());
        }
        let is_swept = |at: &usize| clusterings[*at].method() == Some(study.method());
        if study.settings.is_auto() && ranking.iter().any(is_swept) {
            // The headline explains the answer by the sweep's curve, whatever is tried beside it.
            ranking.retain(is_swept);
        }
        let best = &clusterings[ranking[0]];
        let answer = answer::choose(&study, &clusterings, ranking[0]);
        let groups = match answer.basis {
            Basis::Groups(_) => Some(clusterings[answer.at].k()),
            _ => best.survey.as_ref().map(|it| it.groups.partition.k()),
        };
        let mut findings = table_findings.to_vec();
        findings.extend(findings::find(&study, &clusterings, best, &answer));
        let verdict = Verdict {
            answer: answer.at,
            basis: answer.basis,
            groups,
            best: ranking[0],
            runner_up: ranking.get(1).copied(),
            structure: best.has_clear_gaps(&study),
            findings,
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
