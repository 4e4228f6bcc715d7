//! The verdict and its findings.

use super::headline::headline;
use super::naming::{numbered, title};
use super::reading::{doubts, overview};
use crate::analysis::{Basis, Clustering, Finding, OneColumn, Outcome, Study, TinyClusters};
use crate::prepare::Role;
use crate::settings::Metric;
use crate::words::{clip, count, list, list_by, percent, quoted, thousands};

/// More rows, clusters or k would not fit a line.
const MOST_NAMED: usize = 5;
/// A clustering's title is longer than those.
const MOST_RIVALS_NAMED: usize = 4;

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
    let findings = outcome.verdict.findings.iter();
    let mut caveats: Vec<String> = findings.map(|each| finding(outcome, each)).collect();
    // A doubt about what was read undermines every finding but that most of it went unused.
    let first = outcome.verdict.findings.first();
    let place = usize::from(matches!(first, Some(Finding::UnusedColumns { .. })));
    caveats.splice(place..place, doubts(&outcome.study));
    caveats
}

pub fn finding(outcome: &Outcome, finding: &Finding) -> String {
    match finding {
        Finding::SkippedLabels { labelling } => skipped_labels(&outcome.study, *labelling),
        Finding::Coverage { clustering } => {
            coverage(&outcome.study, &outcome.clusterings[*clustering])
        }
        Finding::TinyClusters(tiny) => tiny_clusters(outcome, tiny),
        Finding::UnusedColumns { columns } => unused_columns(&outcome.study, columns),
        Finding::RepeatedIds { column, rows } => format!(
            "{} share their {} with another, so the rows may not be the things to cluster.",
            count(*rows, "row"),
            column_name(&outcome.study, *column)
        ),
        Finding::OneColumn(one) => one_column(&outcome.study, one),
        Finding::Filled { rows } => filled(&outcome.study, *rows),
        Finding::Summarised { method, size } => format!(
            "The {} tree is approximate: it joins {} small groups of rows, not single rows.",
            method.title(),
            thousands(*size)
        ),
        Finding::Shares => shares(outcome),
        Finding::Far { points } => far(&outcome.study, points),
        Finding::UnseenLevels { cells } => format!(
            "The model does not know the level in {}, which counts as unlike all that it knows.",
            count(*cells, "cell")
        ),
        Finding::NoGaps => {
            "Some borders have no clear gaps: they may slice one cloud, or part groups that touch."
                .to_owned()
        }
        Finding::Unstable { clusters } => unstable(outcome, clusters),
        Finding::Flat { rivals } => flat(outcome, rivals),
        Finding::StillRising { k } => {
            format!("The score is still rising at k = {k}, where the range ends: try a larger k.")
        }
        Finding::NearTie { rivals } => near_tie(outcome, rivals),
        Finding::WeakClusters { clusters } => weak_clusters(outcome.answer(), clusters),
        Finding::KCapped { most } => {
            format!("k above {most} was dropped: there are only {most} distinct rows.")
        }
    }
}

fn shares(outcome: &Outcome) -> String {
    let Some(placement) = &outcome.study.placement else {
        return String::new();
    };
    let names = placement.names(outcome.answer());
    let now = placement.shares();
    let changes = list_by(0..names.len(), names.len(), |cluster| {
        let then = percent(placement.model.clusters[cluster].share);
        format!(
            "{}: {then} to {}",
            clip(&names[cluster], 24),
            percent(now[cluster])
        )
    });
    format!("Each cluster's share, then and now, is {changes}.")
}

fn far(study: &Study, points: &[usize]) -> String {
    let share = percent(points.len() as f64 / study.features.rows.len() as f64);
    let (verb, noun) = if points.len() == 1 {
        ("lies", "row")
    } else {
        ("lie", "rows")
    };
    format!(
        "{} ({share}) {verb} far outside every cluster: {noun} {}.",
        count(points.len(), "row"),
        row_names(study, points)
    )
}

fn column_name(study: &Study, column: usize) -> String {
    quoted(&clip(&study.table.columns[column].name, 24))
}

fn unused_columns(study: &Study, columns: &[usize]) -> String {
    let all = study.table.columns.len();
    let unused = all - study.features.columns.len();
    let names = list_by(columns, 2, |&column| column_name(study, column));
    let is_category = |&column: &usize| study.features.roles[column].role == Role::Category;
    let advice = if study.metric != Metric::Gower && columns.iter().any(is_category) {
        "; --metric gower uses categories"
    } else {
        ""
    };
    format!(
        "{} of {} went unused, among them {names}{advice}.",
        thousands(unused),
        count(all, "column")
    )
}

fn one_column(study: &Study, one: &OneColumn) -> String {
    match *one {
        OneColumn::Repeated { column } => {
            format!(
                "The clusters only repeat {}; leave it out to see the rest.",
                column_name(study, column)
            )
        }
        OneColumn::Decides { column, share } => format!(
            "{} decides the clusters: it makes {} of the difference between them.",
            column_name(study, column),
            percent(share)
        ),
    }
}

fn filled(study: &Study, rows: usize) -> String {
    let share = percent(rows as f64 / study.features.rows.len() as f64);
    format!(
        "Missing values were filled in {} ({share}), which can flatter the scores.",
        count(rows, "row")
    )
}

fn unstable(outcome: &Outcome, clusters: &[usize]) -> String {
    let verb = if clusters.len() == 1 {
        "dissolves"
    } else {
        "dissolve"
    };
    let caution = match outcome.verdict.basis {
        Basis::Groups(_) => ": the gaps only just show, so trust these groups less",
        _ => "",
    };
    let names = cluster_names(outcome.answer(), clusters);
    format!("{names} {verb} when the rows are resampled{caution}.")
}

fn flat(outcome: &Outcome, rivals: &[usize]) -> String {
    if outcome.verdict.basis == Basis::Drift {
        return "The score climbs with k no faster than on unclustered data: choose k by use."
            .to_owned();
    }
    let mut ks = vec![outcome.answer().k()];
    ks.extend(rivals.iter().map(|&at| outcome.clusterings[at].k()));
    ks.sort_unstable();
    let alike = match ks[..] {
        [least, .., most] if ks.len() > MOST_NAMED => {
            format!("{} values of k, from {least} to {most},", ks.len())
        }
        _ => format!("k = {}", list(ks, MOST_NAMED)),
    };
    format!("{alike} score alike, within the noise: choose k by use.")
}

fn skipped_labels(study: &Study, labelling: usize) -> String {
    let name = quoted(&study.table.columns[study.label_columns[labelling]].name);
    format!("{name} was skipped: it has fewer than 2 clusters among the rows used.")
}

fn coverage(study: &Study, clustering: &Clustering) -> String {
    let partition = clustering.partition();
    let blank = partition.left_out() - clustering.noise;
    let label = &study.features.noise_label;
    let labelled = format!("labelled {}", clip(label, 24));
    let mut causes = Vec::new();
    for (rows, cause) in [(clustering.noise, labelled.as_str()), (blank, "blank")] {
        if rows > 0 {
            causes.push(format!("{} {cause}", thousands(rows)));
        }
    }
    let name = quoted(&clustering.name);
    let share = percent(partition.left_out() as f64 / partition.labels().len() as f64);
    let causes = list(causes, 2);
    format!("{name} leaves out {share} of the rows ({causes}), which can flatter its score.")
}

fn tiny_clusters(outcome: &Outcome, tiny: &TinyClusters) -> String {
    let study = &outcome.study;
    let best = outcome.best();
    let title = title(outcome, best);
    let is_first_row = tiny.points == [0] && study.features.rows[0] == 0;
    if is_first_row && study.table.could_have_header() {
        return format!("{title} splits off row 1; if that is the header, pass --header yes.");
    }
    let rows = row_names(study, &tiny.points);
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

fn row_names(study: &Study, points: &[usize]) -> String {
    numbered(points, MOST_NAMED, "row", |point| row_name(study, point))
}

fn row_name(study: &Study, point: usize) -> String {
    match study.caption(point) {
        (row, Some(text)) => format!("{row} ({})", clip(&text, 24)),
        (row, None) => row.to_string(),
    }
}

fn near_tie(outcome: &Outcome, rivals: &[usize]) -> String {
    let answer = outcome.answer();
    let rival = |at: usize| title(outcome, &outcome.clusterings[at]);
    let names = numbered(rivals, MOST_RIVALS_NAMED, "clustering", rival);
    let verb = if rivals.len() == 1 { "scores" } else { "score" };
    let lead = format!("{names} {verb} about as well as {}", title(outcome, answer));
    let is_by_score = outcome.verdict.basis == Basis::Score;
    if is_by_score && answer.may_tie_with(&outcome.clusterings[rivals[0]]) {
        format!("{lead}, and the top two are tied until the estimates narrow.")
    } else {
        format!("{lead}: choose by meaning.")
    }
}

fn weak_clusters(answer: &Clustering, clusters: &[usize]) -> String {
    let verb = if clusters.len() == 1 {
        "scores"
    } else {
        "score"
    };
    let names = cluster_names(answer, clusters);
    format!("{names} {verb} under half the mean, a hint of too many clusters.")
}

/// `Cluster 2`, `Clusters 2 and 5`, or `7 of the 9 clusters`.
fn cluster_names(of: &Clustering, clusters: &[usize]) -> String {
    let noun = if clusters.len() == 1 {
        "Cluster"
    } else {
        "Clusters"
    };
    // A list of numbers that ended "and 2 more" would seem to name cluster 2.
    if clusters.len() > MOST_NAMED {
        return format!("{} of the {} clusters", clusters.len(), of.k());
    }
    let names = list_by(clusters, MOST_NAMED, |&cluster| {
        clip(&of.cluster_names[cluster], 20)
    });

    format!("{noun} {names}")
}
