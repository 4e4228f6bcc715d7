//! The small tables: by k, by cluster, by row and by column.

use super::grid::Grid;
use super::marks;
use crate::analysis::{Clustering, Outcome, Profile, Study};
use crate::partition::Comparison;
use crate::prepare::Role;
use crate::score::RowScore;
use crate::settings::Method;
use crate::words::{clip, list, measure, percent, thousands};

/// With more features than this, no few of them describe a cluster.
const MANY_FEATURES: usize = 50;
/// A cluster's mean that is fewer SDs from the overall one does not set it apart.
const NOTABLE_SDS: f64 = 0.3;
/// Whole numbers below this fit their column in full.
const LARGEST_WHOLE: f64 = 1e9;

pub fn by_k(outcome: &Outcome) -> Grid {
    let headings = [
        "<from",
        "k",
        "mean s",
        "",
        "baseline",
        "by cluster",
        "negative",
        "smallest",
        "inertia",
    ];
    let clusterings = &outcome.clusterings;
    let rows = clusterings.iter().map(|it| k_cells(outcome, it));
    let mut grid = Grid::new(headings, rows);
    if clusterings
        .iter()
        .all(|it| it.method() == Some(Method::KMeans))
    {
        grid.remove("from");
    }
    if !marks::has_baseline(outcome) {
        grid.remove("baseline");
    }
    grid
}

fn k_cells(outcome: &Outcome, clustering: &Clustering) -> Vec<String> {
    let scores = &clustering.scores;
    let mark = scores.mark();
    let source = clustering
        .method()
        .map_or(clustering.name.as_str(), |method| method.title());
    let smallest = clustering
        .partition()
        .sizes()
        .iter()
        .copied()
        .min()
        .unwrap_or(0);
    vec![
        source.to_owned(),
        clustering.k().to_string(),
        scores.describe(),
        marks::mark(outcome, clustering.choice).to_owned(),
        clustering
            .baseline()
            .map_or(String::new(), |baseline| format!("≈{baseline:.2}")),
        format!("{mark}{:.3}", scores.mean_of_clusters()),
        format!("{mark}{}", percent(scores.negative_share)),
        thousands(smallest),
        clustering
            .grouping
            .inertia()
            .map(measure)
            .unwrap_or_default(),
    ]
}

/// Whether the rows' text says more than any few of their many features could, as with embeddings.
pub fn has_telling_text(study: &Study) -> bool {
    let features = &study.features;
    let has_text = features
        .caption
        .is_some_and(|column| features.roles[column].role == Role::Text);
    has_text && features.columns.len() > MANY_FEATURES
}

/// One row for each of `clusters`. `profiles` is empty, and `stability` absent, until they are known.
pub fn clusters(
    study: &Study,
    clustering: &Clustering,
    profiles: &[Profile],
    stability: Option<&[f64]>,
    clusters: &[usize],
) -> Grid {
    let partition = clustering.partition();
    let mut rows = Vec::new();
    for &cluster in clusters {
        let score = &clustering.scores.clusters[cluster];
        let size = partition.sizes()[cluster];
        rows.push(vec![
            clustering.cluster_names[cluster].clone(),
            thousands(size),
            percent(size as f64 / partition.covered() as f64),
            score.describe(),
            if marks::looks_weak(clustering, cluster) {
                "weak"
            } else {
                ""
            }
            .to_owned(),
            stability.map_or(String::new(), |all| marks::stability(all[cluster])),
            clustering.cluster_names[score.leans_toward.0].clone(),
            profiles
                .get(cluster)
                .map(|profile| summary(study, profile))
                .unwrap_or_default(),
        ]);
    }
    let last = if has_telling_text(study) {
        "<most typical row"
    } else {
        "<set apart by"
    };
    let headings = [
        "cluster",
        "rows",
        "share",
        "mean s",
        "",
        "<stability",
        "leans to",
        last,
    ];
    let mut grid = Grid::new(headings, rows.into_iter());
    if stability.is_none() {
        grid.remove("stability");
    }
    grid
}

/// A cluster in a few words.
fn summary(study: &Study, profile: &Profile) -> String {
    if has_telling_text(study)
        && let (_, Some(text)) = study.caption(profile.typical[0])
    {
        return text;
    }
    let mut traits = Vec::new();
    for &(feature, sds) in profile.traits.iter().take(3) {
        if sds.abs() >= NOTABLE_SDS {
            let name = clip(
                &study.table.columns[study.features.columns[feature]].name,
                24,
            );
            traits.push(format!("{} {name}", if sds > 0.0 { "high" } else { "low" }));
        }
    }
    if traits.is_empty() {
        "near the overall mean".to_owned()
    } else {
        traits.join(", ")
    }
}

pub fn make_up(shares: &[(String, f64)]) -> String {
    list(
        shares
            .iter()
            .map(|(value, share)| format!("{} {}", percent(*share), clip(value, 24))),
        3,
    )
}

pub fn agreement(comparison: &Comparison) -> String {
    format!(
        "Adjusted Rand index {:.3} against k-means",
        comparison.adjusted_rand
    )
}

/// The `given` clusters down, and at most so many of the method's across.
pub fn cross_table(
    clustering: &Clustering,
    comparison: &Comparison,
    given: &[usize],
    most: usize,
) -> Grid {
    let across = clustering.k().min(most);
    let corner = if across < clustering.k() {
        format!("<first {across}")
    } else {
        "<".to_owned()
    };
    let mut headings = vec![corner];
    headings.extend((1..=across).map(|number| number.to_string()));
    let mut rows = Vec::new();
    for &cluster in given {
        let mut cells = vec![clip(&clustering.cluster_names[cluster], 12)];
        for shared in comparison.row(cluster, across) {
            cells.push(if shared == 0 {
                "·".to_owned()
            } else {
                thousands(shared)
            });
        }
        rows.push(cells);
    }
    Grid::new(headings, rows.into_iter())
}

pub const SCORE_HEADINGS: [&str; 5] = ["cluster", "a(i)", "b(i)", "s(i)", "neighbor"];

pub fn score_cells(clustering: &Clustering, cluster: usize, score: RowScore) -> [String; 5] {
    let name = |cluster: usize| clustering.cluster_names[cluster].clone();
    [
        name(cluster),
        measure(score.a().unwrap_or(f64::NAN)),
        measure(score.b()),
        format!("{:.3}", score.s()),
        name(score.neighbor()),
    ]
}

pub const COLUMN_HEADINGS: [&str; 7] = [
    "<column", "<role", "missing", "min", "max", "variance", "<why",
];

pub fn column_cells(study: &Study, at: usize) -> [String; 7] {
    let column = &study.table.columns[at];
    let assignment = &study.features.roles[at];
    let end = |value: f64| match column.tally.is_numeric() {
        true if column.tally.whole && value.abs() < LARGEST_WHOLE => value.to_string(),
        true => measure(value),
        false => String::new(),
    };
    [
        column.name.clone(),
        assignment.role.name().to_owned(),
        thousands(study.missing_cells(at)),
        end(column.tally.min),
        end(column.tally.max),
        study.variance_share(at).map_or(String::new(), percent),
        assignment.reason.to_string(),
    ]
}
