//! Choosing the clustering to stand behind.

use super::clustering::{Choice, Clustering, Survey, ranking};
use super::natural::{Agreement, NaturalGroups, nests_in, tiny_clusters};
use super::study::Study;
use crate::methods::groups::{FEWEST_ROWS, Gaps};
use crate::settings::Method;

/// A peak this near the end of the range may only be a shoulder.
pub const END_MARGIN: usize = 3;
/// More clusters than this are seldom wanted unless they are asked for.
pub const SWEEP_END: usize = 60;
/// On too few rows to measure a score's noise, scores this close are too close to choose by.
const SMALL_TABLE_TIE: f64 = 0.03;
/// However many rows there are, the optima of two seeds can score this far apart.
const LEAST_TIE: f64 = 0.005;

/// A clustering is given by its place among the clusterings.
pub struct Answer {
    pub at: usize,
    pub basis: Basis,
    /// Those that score as well as it does, within the noise.
    pub rivals: Vec<usize>,
}

/// Why the answer is the answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Basis {
    /// It scores highest of what was asked for.
    Score,
    /// Its clusters are the natural groups. The best k may be another, for this reason.
    Groups(Option<Miss>),
    /// There are no groups, and these slices score best.
    Slices,
    /// There are no groups, and several k score alike.
    Flat,
    /// There are no groups, and the score climbs with k as it does on unclustered data.
    Drift,
}

/// How the best k misses the groups.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Miss {
    /// No k finds them, and none scores as high.
    ScoresLower,
    FarRows,
    Lumps,
    NotRound,
    Cuts,
}

/// `best` is the place of the best k.
pub fn choose(study: &Study, clusterings: &[Clustering], best: usize) -> Answer {
    let Some(survey) = clusterings[best].survey.as_ref() else {
        return by_score(study, clusterings);
    };
    let groups = &survey.groups;
    if !study.settings.is_auto() {
        let mut answer = by_score(study, clusterings);
        if clusterings[answer.at].is_groups() {
            answer.basis = Basis::Groups(None);
        }
        return answer;
    }

    let candidates = candidates(clusterings, survey, study.method());
    let top = &clusterings[candidates[0]];
    let is_finer = Flaw::of(top) == Flaw::None
        && nests_in(top.partition(), &groups.partition)
        && top.gaps(study) >= Some(Gaps::Mostly);
    let natural = if is_finer {
        Some(candidates[0])
    } else {
        place_of(clusterings, groups, study.method())
    };
    match natural {
        Some(at) => Answer {
            at,
            basis: Basis::Groups(
                (at != best).then(|| miss(&clusterings[best], &clusterings[at], groups)),
            ),
            rivals: Vec::new(),
        },
        None => slices(study, clusterings, &candidates, survey.end),
    }
}

fn by_score(study: &Study, clusterings: &[Clustering]) -> Answer {
    let ranking = ranking(clusterings);
    let top = &clusterings[ranking[0]];
    let mut rivals = Vec::new();
    for &at in &ranking[1..] {
        let other = &clusterings[at];
        // The same k, found again or by another method, is a confirmation and not a rival.
        let is_rival = other.k() != top.k() || (other.is_given() && top.is_given());
        if is_rival && are_tied(study, top, other) {
            rivals.push(at);
        }
    }
    Answer {
        at: ranking[0],
        basis: Basis::Score,
        rivals,
    }
}

/// The soundest of the sweep's k, the highest score first. Methods tried beside it do not move the answer.
pub(super) fn candidates(
    clusterings: &[Clustering],
    survey: &Survey,
    method: Method,
) -> Vec<usize> {
    let mut swept = ranking(clusterings);
    swept.retain(|&at| {
        clusterings[at].method() == Some(method) && clusterings[at].k() <= survey.end
    });
    let least = swept.iter().map(|&at| Flaw::of(&clusterings[at])).min();
    swept.retain(|&at| Some(Flaw::of(&clusterings[at])) == least);
    swept
}

/// From the least to the worst. A row can be so far out that every k sets it apart.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Flaw {
    None,
    HasTinyCluster,
    SplitsOffOnlyTinyClusters,
}

impl Flaw {
    fn of(clustering: &Clustering) -> Self {
        match sizable_clusters(clustering) {
            sizable if sizable == clustering.k() => Self::None,
            2.. => Self::HasTinyCluster,
            _ => Self::SplitsOffOnlyTinyClusters,
        }
    }
}

fn sizable_clusters(clustering: &Clustering) -> usize {
    clustering.k() - tiny_clusters(clustering.partition()).len()
}

/// The clustering that stands for the groups, if there are any.
fn place_of(clusterings: &[Clustering], groups: &NaturalGroups, swept: Method) -> Option<usize> {
    let is_listed = groups.agreement != Some(Agreement::Same);
    let method = if is_listed { Method::Groups } else { swept };
    let choice = Choice::Found(method, groups.partition.k());
    clusterings.iter().position(|it| it.choice == choice)
}

fn miss(best: &Clustering, answer: &Clustering, groups: &NaturalGroups) -> Miss {
    let more_tiny = tiny_clusters(best.partition()).len() > tiny_clusters(answer.partition()).len();
    if answer.is_groups() && answer.scores.mean >= best.scores.mean {
        Miss::ScoresLower
    } else if more_tiny && sizable_clusters(best) <= answer.k() {
        Miss::FarRows
    } else if nests_in(answer.partition(), best.partition()) {
        Miss::Lumps
    } else if answer.is_groups() && groups.agreement == Some(Agreement::OtherShapes) {
        Miss::NotRound
    } else {
        Miss::Cuts
    }
}

/// The smallest k that cannot be told from the first of the candidates.
fn slices(study: &Study, clusterings: &[Clustering], candidates: &[usize], end: usize) -> Answer {
    let top = &clusterings[candidates[0]];
    let may_drift = may_drift(study, top, end);
    let mut alike = vec![candidates[0]];
    let mut drifts = false;
    for &at in &candidates[1..] {
        let other = &clusterings[at];
        if are_tied(study, top, other) {
            alike.push(at);
        } else if may_drift && other.k() < top.k() && leads_only_by_drift(top, other) {
            alike.push(at);
            drifts = true;
        }
    }
    alike.sort_unstable();
    let at = alike.remove(0);
    let basis = match alike.len() {
        _ if drifts => Basis::Drift,
        0 | 1 => Basis::Slices,
        _ => Basis::Flat,
    };
    Answer {
        at,
        basis,
        rivals: alike,
    }
}

/// Whether the top score comes where the sweep stopped for want of a real rise.
pub(super) fn may_drift(study: &Study, top: &Clustering, end: usize) -> bool {
    top.k() + END_MARGIN > end && end < study.max_k.min(SWEEP_END)
}

fn leads_only_by_drift(top: &Clustering, other: &Clustering) -> bool {
    match (top.excess(), other.excess()) {
        (Some(of_top), Some(of_other)) => {
            of_top - of_other <= top.score_noise().hypot(other.score_noise())
        }
        _ => false,
    }
}

fn are_tied(study: &Study, top: &Clustering, other: &Clustering) -> bool {
    let noise = if study.geometry.len() < FEWEST_ROWS {
        SMALL_TABLE_TIE
    } else {
        LEAST_TIE.max(top.score_noise().hypot(other.score_noise()))
    };
    top.scores.mean - other.scores.mean <= noise || top.may_tie_with(other)
}
