//! The headline and the findings.

use super::reading::{doubts, overview};
use crate::analysis::{Clustering, Finding, NEAR_TIE, Outcome, Study, TinyClusters};
use crate::words::{clip, count, list, list_by, percent, quoted, thousands};

/// What was analysed, the headline and the findings.
pub fn verdict(outcome: &Outcome) -> Vec<String> {
    let study = &outcome.study;
    let mut lines = vec![
        format!("{} · {}", study.table.name, overview(study)),
        headline(outcome),
    ];
    for caveat in caveats(outcome) {
        lines.push(format!("- {caveat}"));
    }
    lines
}

/// The findings and the doubts about the reading, the gravest first.
pub fn caveats(outcome: &Outcome) -> Vec<String> {
    doubts(&outcome.study).chain(findings(outcome)).collect()
}

pub fn headline(outcome: &Outcome) -> String {
    let best = outcome.best();
    let gaps = if outcome.verdict.structure == Some(true) {
        ", with clear gaps"
    } else {
        ""
    };
    let score = best.scores.describe();
    let Some(next) = outcome.verdict.runner_up.map(|at| &outcome.clusterings[at]) else {
        return format!("{} has mean s {score}{gaps}.", best.title());
    };
    let (lead, [best_name, next_name]) = if best.is_given() || next.is_given() {
        ("Best is", [best, next].map(full_name))
    } else {
        (
            "Best k is",
            [best, next].map(|clustering| clustering.k().to_string()),
        )
    };
    let place = if best.may_tie_with(next) {
        "tied with it so far is"
    } else {
        "next is"
    };
    let next_score = next.scores.describe();
    format!("{lead} {best_name} (mean s {score}){gaps}; {place} {next_name} ({next_score}).")
}

fn full_name(clustering: &Clustering) -> String {
    let source = match clustering.method() {
        Some(method) => method.title().to_owned(),
        None => quoted(&clustering.name),
    };
    format!("{source} with k = {}", clustering.k())
}

pub fn findings(outcome: &Outcome) -> Vec<String> {
    let findings = outcome.verdict.findings.iter();
    findings.map(|each| finding(outcome, each)).collect()
}

pub fn finding(outcome: &Outcome, finding: &Finding) -> String {
    match finding {
        Finding::SkippedLabels { labelling } => skipped_labels(&outcome.study, *labelling),
        Finding::Coverage { clustering } => coverage(&outcome.clusterings[*clustering]),
        Finding::TinyClusters(tiny) => tiny_clusters(&outcome.study, outcome.best(), tiny),
        Finding::NoGaps => {
            "There are no clear gaps between these clusters: they may be slices of one cloud, \
                            or groups that touch."
                .to_owned()
        }
        Finding::StillRising { k } => {
            format!("The score is still rising at k = {k}, where the range ends: try a larger k.")
        }
        Finding::NearTie { rivals } => near_tie(outcome, rivals),
        Finding::WeakClusters { clusters } => weak_clusters(outcome.best(), clusters),
        Finding::KCapped { most } => {
            format!("k above {most} was dropped: there are only {most} distinct rows.")
        }
    }
}

fn skipped_labels(study: &Study, labelling: usize) -> String {
    let name = quoted(&study.table.columns[study.label_columns[labelling]].name);
    format!("{name} was skipped: it has fewer than 2 clusters among the rows used.")
}

fn coverage(clustering: &Clustering) -> String {
    let partition = clustering.partition();
    let blank = partition.left_out() - clustering.noise;
    let mut causes = Vec::new();
    for (rows, cause) in [(clustering.noise, "labelled -1"), (blank, "blank")] {
        if rows > 0 {
            causes.push(format!("{} {cause}", thousands(rows)));
        }
    }
    let name = quoted(&clustering.name);
    let share = percent(partition.left_out() as f64 / partition.labels().len() as f64);
    let causes = list(causes, 2);
    format!("{name} leaves out {share} of the rows ({causes}), which can flatter its score.")
}

fn tiny_clusters(study: &Study, best: &Clustering, tiny: &TinyClusters) -> String {
    let title = best.title();
    let is_first_row = tiny.points == [0] && study.features.rows[0] == 0;
    if is_first_row && study.table.could_have_header() {
        return format!("{title} splits off row 1; if that is the header, pass --header yes.");
    }
    let rows = list_by(&tiny.points, 5, |&point| row_name(study, point));
    let leaves_one_cluster = tiny.clusters + 1 == best.k();
    match (tiny.points.len(), leaves_one_cluster) {
        (1, true) => {
            format!("{title} wins by splitting off row {rows}; leave it out to see the rest.")
        }
        (_, true) => {
            format!("{title} wins by splitting off rows {rows}; leave them out to see the rest.")
        }
        (1, false) => format!("{title} puts row {rows} in a cluster of its own."),
        (_, false) => format!(
            "{title} has {}, holding rows {rows}.",
            count(tiny.clusters, "tiny cluster")
        ),
    }
}

fn row_name(study: &Study, point: usize) -> String {
    match study.caption(point) {
        (row, Some(text)) => format!("{row} ({})", clip(&text, 24)),
        (row, None) => row.to_string(),
    }
}

fn near_tie(outcome: &Outcome, rivals: &[usize]) -> String {
    let names = list(rivals.iter().map(|&at| outcome.clusterings[at].title()), 4);
    let (verb, subject) = if rivals.len() == 1 {
        ("scores", "it is")
    } else {
        ("score", "they are")
    };
    let lead = format!("{names} {verb} within {NEAR_TIE} of the best");
    if outcome.best().may_tie_with(&outcome.clusterings[rivals[0]]) {
        format!("{lead}, and the top two are tied until the estimates narrow.")
    } else {
        format!("{lead}, so {subject} about as good.")
    }
}

fn weak_clusters(best: &Clustering, clusters: &[usize]) -> String {
    let names = list(
        clusters
            .iter()
            .map(|&cluster| clip(&best.cluster_names[cluster], 20)),
        5,
    );
    let (noun, verb) = if clusters.len() == 1 {
        ("Cluster", "scores")
    } else {
        ("Clusters", "score")
    };
    format!("{noun} {names} {verb} under half the mean, a hint of too many clusters.")
}
