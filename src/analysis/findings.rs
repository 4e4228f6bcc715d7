//! Every reason not to trust the answer too far.

use super::answer::{Answer, Basis, Miss, SWEEP_END};
use super::clustering::{Choice, Clustering, ranking};
use super::model::Placement;
use super::natural;
use super::one_column::OneColumn;
use super::study::Study;
use crate::partition::Partition;
use crate::prepare::{Loss, Role};
use crate::settings::{MAX_K, Method, Metric};

/// A rise that ends further below the best is unlikely to pass it.
const NEAR_THE_BEST: f64 = 0.1;
/// Hennig's limit: a cluster that overlaps less with its match in resampled rows has dissolved.
pub const DISSOLVES: f64 = 0.6;
/// Some cluster is always under the mean, so only one under this share of it hints at too many.
const WEAK_SHARE: f64 = 0.5;
/// Any table may have a name and a class beside its numbers.
const FEWEST_UNUSED: usize = 3;

/// A clustering is given by its place among the clusterings.
#[derive(Clone, Debug, PartialEq)]
pub enum Finding {
    /// These table columns could tell rows apart, and outnumber the features.
    UnusedColumns {
        columns: Vec<usize>,
    },
    /// So many rows share their value in this id column with another.
    RepeatedIds {
        column: usize,
        rows: usize,
    },
    /// The labels at this place in `--labels` have fewer than two clusters, so no score.
    SkippedLabels {
        labelling: usize,
    },
    /// Given labels leave rows out.
    Coverage {
        clustering: usize,
    },
    OneColumn(OneColumn),
    /// Of the best k.
    TinyClusters(TinyClusters),
    Filled {
        rows: usize,
    },
    /// This method's tree was built on so many groups of rows, and not on each row.
    Summarised {
        method: Method,
        size: usize,
    },
    /// Each of a model's clusters has a share of the rows now, as it had when it was saved.
    Shares,
    /// These points lie outside all of a model's clusters.
    Far {
        points: Vec<usize>,
    },
    /// So many cells hold a level that a model does not know.
    UnseenLevels {
        cells: usize,
    },
    NoGaps,
    Unstable {
        clusters: Vec<usize>,
    },
    Flat {
        rivals: Vec<usize>,
    },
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
            Self::UnusedColumns { .. } => "unused_columns",
            Self::RepeatedIds { .. } => "repeated_ids",
            Self::OneColumn(_) => "one_column",
            Self::Filled { .. } => "filled",
            Self::Unstable { .. } => "unstable",
            Self::Flat { .. } => "flat",
            Self::Summarised { .. } => "summarised",
            Self::Shares => "shares",
            Self::Far { .. } => "far",
            Self::UnseenLevels { .. } => "unseen_levels",
            Self::NoGaps => "no_gaps",
            Self::StillRising { .. } => "still_rising",
            Self::NearTie { .. } => "near_tie",
            Self::WeakClusters { .. } => "weak_clusters",
            Self::KCapped { .. } => "k_capped",
        }
    }
}

/// Those that hold whatever the clustering, and are graver than the rest. They take a pass over the rows.
pub fn of_the_table(study: &Study) -> Vec<Finding> {
    let mut findings = Vec::new();
    if let Some(placement) = &study.placement {
        return of_placement(study, placement);
    }
    if study.settings.finds_clusters() {
        findings.extend(unused_columns(study));
        if let Some((column, rows)) = study.repeated_ids() {
            findings.push(Finding::RepeatedIds { column, rows });
        }
    }
    findings
}

/// The gravest first: what decided the clusters, then whether they are real, then the choice of k.
pub fn find(
    study: &Study,
    clusterings: &[Clustering],
    best: &Clustering,
    answer: &Answer,
) -> Vec<Finding> {
    // A model's clusters were judged when it was made, and a few new rows say little about them.
    if study.placement.is_some() {
        return Vec::new();
    }
    let chosen = &clusterings[answer.at];
    let are_groups = matches!(answer.basis, Basis::Groups(_));
    let mut findings = Vec::new();
    findings.extend(of_given_labels(study, clusterings));
    findings.extend(OneColumn::find(study, chosen).map(Finding::OneColumn));
    // A true group may be small.
    if !are_groups || answer.basis == Basis::Groups(Some(Miss::FarRows)) {
        findings.extend(tiny_clusters(best.partition()));
    }
    findings.extend(filled(study));
    findings.extend(summarised(study, clusterings));
    if !are_groups && are_slices(study, chosen) {
        findings.push(Finding::NoGaps);
    }
    findings.extend(unstable(chosen));
    if !are_groups {
        findings.extend(of_the_curve(study, clusterings, answer));
    }
    if study.settings.ks.last().is_some_and(|&k| k > study.max_k) {
        findings.push(Finding::KCapped { most: study.max_k });
    }
    findings
}

fn of_placement(study: &Study, placement: &Placement) -> Vec<Finding> {
    let mut findings = vec![Finding::Shares];
    let mut points: Vec<usize> = (0..placement.far.len()).collect();
    points.retain(|&point| placement.far[point]);
    if !points.is_empty() {
        findings.push(Finding::Far { points });
    }
    for loss in &study.features.losses {
        if let Loss::Unseen { cells } = loss {
            let cells = cells.iter().map(|column| column.rows).sum();
            findings.push(Finding::UnseenLevels { cells });
        }
    }
    findings.extend(filled(study));
    findings
}

fn filled(study: &Study) -> Option<Finding> {
    let rows = study.rows_filled();
    (rows > 0).then_some(Finding::Filled { rows })
}

fn summarised(study: &Study, clusterings: &[Clustering]) -> Vec<Finding> {
    let mut methods: Vec<Method> = clusterings.iter().filter_map(|it| it.method()).collect();
    methods.dedup();
    let mut findings = Vec::new();
    for method in methods {
        if let Some(size) = study.trees.get(method).and_then(|tree| tree.summary_size()) {
            findings.push(Finding::Summarised { method, size });
        }
    }
    findings
}

fn unused_columns(study: &Study) -> Option<Finding> {
    // There, the other columns are meant only to describe.
    if matches!(study.metric, Metric::Precomputed | Metric::Haversine) {
        return None;
    }
    let mut columns = Vec::new();
    for (column, assignment) in study.features.roles.iter().enumerate() {
        if matches!(
            assignment.role,
            Role::Category | Role::Text | Role::Date | Role::Empty
        ) {
            columns.push(column);
        }
    }
    columns.retain(|column| !study.label_columns.contains(column));
    let are_most = columns.len() >= FEWEST_UNUSED && 2 * columns.len() > study.table.columns.len();
    (are_most && study.settings.columns.is_empty()).then_some(Finding::UnusedColumns { columns })
}

fn of_given_labels(study: &Study, clusterings: &[Clustering]) -> Vec<Finding> {
    let mut findings = Vec::new();
    for labelling in 0..study.label_columns.len() {
        let choice = Choice::Given(labelling);
        if !clusterings.iter().any(|scored| scored.choice == choice) {
            findings.push(Finding::SkippedLabels { labelling });
        }
    }
    for clustering in ranking(clusterings) {
        if clusterings[clustering].partition().left_out() > 0 {
            findings.push(Finding::Coverage { clustering });
        }
    }
    findings
}

fn tiny_clusters(partition: &Partition) -> Option<Finding> {
    let tiny = natural::tiny_clusters(partition);
    if tiny.is_empty() {
        return None;
    }
    let in_tiny = partition
        .assigned()
        .filter(|(_, cluster)| tiny.binary_search(cluster).is_ok());
    Some(Finding::TinyClusters(TinyClusters {
        clusters: tiny.len(),
        points: in_tiny.map(|(point, _)| point).collect(),
    }))
}

fn are_slices(study: &Study, chosen: &Clustering) -> bool {
    let are_repeated_points = chosen.k() == study.max_k && has_no_spread(study, chosen);
    !are_repeated_points && chosen.has_clear_gaps(study) == Some(false)
}

/// Without coordinates, a method parts no repeated rows, so a cluster for each distinct row is enough.
fn has_no_spread(study: &Study, chosen: &Clustering) -> bool {
    match chosen.grouping.inertia() {
        Some(inertia) => inertia == 0.0,
        None => !chosen.is_given() && study.max_k < MAX_K,
    }
}

fn unstable(chosen: &Clustering) -> Option<Finding> {
    let stability = chosen.stability()?;
    let mut clusters: Vec<usize> = (0..stability.len()).collect();
    clusters.retain(|&cluster| stability[cluster] < DISSOLVES);
    (!clusters.is_empty()).then_some(Finding::Unstable { clusters })
}

/// Advice on k, which never points both up and down.
fn of_the_curve(study: &Study, clusterings: &[Clustering], answer: &Answer) -> Vec<Finding> {
    let chosen = &clusterings[answer.at];
    let rivals = answer.rivals.clone();
    if matches!(answer.basis, Basis::Flat | Basis::Drift) {
        return vec![Finding::Flat { rivals }];
    }
    let mut findings = Vec::from_iter(still_rising(study, clusterings, chosen));
    let is_rising = !findings.is_empty();
    if !rivals.is_empty() {
        findings.push(Finding::NearTie { rivals });
    }
    if !is_rising && answer.basis == Basis::Score {
        findings.extend(weak_clusters(chosen));
    }
    findings
}

fn still_rising(study: &Study, clusterings: &[Clustering], chosen: &Clustering) -> Option<Finding> {
    let method = chosen.method().unwrap_or(study.method());
    let mut downward = clusterings
        .iter()
        .rev()
        .filter(|it| it.method() == Some(method));
    let last = downward.next()?;
    let before = downward.next()?;
    // Short of its limit, the default sweep has followed every real rise.
    let was_cut_short = !study.settings.ks.is_empty() || last.k() >= SWEEP_END;
    // One step up on a falling curve is noise.
    let earlier = downward.take(2).last().unwrap_or(before);
    let rises = last.scores.mean > before.scores.mean.max(earlier.scores.mean);

    let could_win =
        last.k() < study.max_k && chosen.scores.mean - last.scores.mean <= NEAR_THE_BEST;
    (was_cut_short && rises && could_win).then_some(Finding::StillRising { k: last.k() })
}

fn weak_clusters(best: &Clustering) -> Option<Finding> {
    let mut clusters = Vec::new();
    for (cluster, score) in best.scores.clusters.iter().enumerate() {
        if score.weak && score.mean < WEAK_SHARE * best.scores.mean {
            clusters.push(cluster);
        }
    }
    // With two, there is no smaller k to try.
    (best.k() > 2 && !clusters.is_empty()).then_some(Finding::WeakClusters { clusters })
}
