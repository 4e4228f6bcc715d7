//! The small tables: by k, by row and by column.

use std::ops::Range;

use super::grid::Grid;
use super::marks;
use crate::analysis::{Clustering, Outcome, Study};
use crate::partition::Comparison;
use crate::score::RowScore;
use crate::settings::Method;
use crate::words::{clip, measure, percent, thousands};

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
    if clusterings.iter().all(|it| it.grouping.inertia().is_none()) {
        grid.remove("inertia");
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
        if_defined(
            clustering,
            format!("{mark}{:.3}", scores.mean_of_clusters()),
        ),
        if_defined(
            clustering,
            format!("{mark}{}", percent(scores.negative_share)),
        ),
        thousands(smallest),
        clustering
            .grouping
            .inertia()
            .map(measure)
            .unwrap_or_default(),
    ]
}

/// A dash stands for a figure of scores that there are too few rows for.
fn if_defined(clustering: &Clustering, figure: String) -> String {
    if clustering.scores.is_defined() {
        figure
    } else {
        "–".to_owned()
    }
}

pub fn agreement(comparison: &Comparison, method: Method) -> String {
    format!(
        "Adjusted Rand index {:.3} against {}",
        comparison.adjusted_rand,
        method.title()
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
    let mut grid = crossed(clustering, comparison, given, 0..across);
    if across < clustering.k() {
        grid.columns[0].0 = format!("first {across}");
    }
    grid
}

/// The `given` clusters down, and these of the method's across.
pub fn crossed(
    clustering: &Clustering,
    comparison: &Comparison,
    given: &[usize],
    across: Range<usize>,
) -> Grid {
    let mut headings = vec!["<".to_owned()];
    headings.extend(across.clone().map(|cluster| (cluster + 1).to_string()));
    let mut rows = Vec::new();
    for &cluster in given {
        let mut cells = vec![clip(&clustering.cluster_names[cluster], 12)];
        for &shared in &comparison.row(cluster, across.end)[across.start..] {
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
        if_defined(clustering, format!("{:.3}", score.s())),
        if_defined(clustering, name(score.neighbor())),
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
