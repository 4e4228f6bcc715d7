//! The table of clusters, and each cluster in a few words.

use super::grid::Grid;
use super::marks;
use crate::analysis::profile::{differences, has_telling_text};
use crate::analysis::{Clustering, Profile, Study};
use crate::settings::Metric;
use crate::words::{clip, list, measure, percent, thousands};

/// So many things, with names so long, fit on a line.
const MOST_NAMED: usize = 3;
const WIDEST_NAME: usize = 24;
/// Keywords are shorter than phrases.
const MOST_KEYWORDS: usize = 5;

/// One row for each of `clusters`. `profiles` is empty, and `stability` absent, until they are known.
pub fn clusters(
    study: &Study,
    clustering: &Clustering,
    profiles: &[Profile],
    stability: Option<&[f64]>,
    clusters: &[usize],
) -> Grid {
    let partition = clustering.partition();
    let medoids = clustering.grouping.medoids();
    let by_rows = has_only_rows(study, profiles);
    let by_text = has_telling_text(study);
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
            medoids.map_or(String::new(), |all| row_name(study, all[cluster])),
            profiles
                .get(cluster)
                .map(|profile| summary(study, profile, by_rows))
                .unwrap_or_default(),
        ]);
    }
    let has_keywords = profiles.iter().any(|profile| !profile.keywords.is_empty());
    let mark = clustering.rank_mark();
    let last = if by_text && has_keywords {
        "<keywords".to_owned()
    } else if by_text {
        format!("<{mark}most typical row")
    } else if study.metric == Metric::Haversine {
        "<centre".to_owned()
    } else if by_rows {
        format!("<{mark}most typical rows")
    } else {
        "<set apart by".to_owned()
    };
    let headings = [
        "cluster",
        "rows",
        "share",
        "mean s",
        "",
        "<stability",
        "leans to",
        "<medoid",
        &last,
    ];
    let mut grid = Grid::new(headings, rows.into_iter());
    if !clustering.scores.is_defined() {
        grid.remove("leans to");
    }
    if stability.is_none() {
        grid.remove("stability");
    }
    if medoids.is_none() {
        grid.remove("medoid");
    }
    grid
}

/// By what the table calls it, or else by its number.
fn row_name(study: &Study, point: usize) -> String {
    match study.caption(point) {
        // A bare number would be taken for the row's.
        (row, Some(id)) if id.parse::<u64>().is_ok() => format!("row {row} ({id})"),
        (_, Some(text)) => clip(&text, WIDEST_NAME),
        (row, None) => format!("row {row}"),
    }
}

/// Whether it is a given matrix with no columns to describe its clusters.
fn has_only_rows(study: &Study, profiles: &[Profile]) -> bool {
    let is_bare = |profile: &Profile| profile.traits.is_empty() && profile.make_up.is_empty();
    study.metric == Metric::Precomputed && profiles.iter().all(is_bare)
}

/// A cluster in a few words.
fn summary(study: &Study, profile: &Profile, by_rows: bool) -> String {
    if has_telling_text(study) {
        if !profile.keywords.is_empty() {
            return profile.keywords[..profile.keywords.len().min(MOST_KEYWORDS)].join(", ");
        }
        if let (_, Some(text)) = study.caption(profile.typical[0]) {
            return text;
        }
    }
    let phrases = if by_rows {
        profile
            .typical
            .iter()
            .map(|&point| row_name(study, point))
            .collect()
    } else if study.metric == Metric::Haversine {
        place(study, profile)
    } else {
        differences(study, profile)
    };
    if phrases.is_empty() {
        return "near the overall mean".to_owned();
    }
    phrases[..phrases.len().min(MOST_NAMED)].join(", ")
}

fn place(study: &Study, profile: &Profile) -> Vec<String> {
    let mut degrees = profile.traits.clone();
    degrees.sort_by_key(|it| it.column);
    degrees
        .iter()
        .map(|it| format!("{} {}", column_name(study, it.column), measure(it.mean)))
        .collect()
}

fn column_name(study: &Study, column: usize) -> String {
    clip(&study.table.columns[column].name, WIDEST_NAME)
}

pub fn make_up(shares: &[(String, f64)]) -> String {
    list(
        shares
            .iter()
            .map(|(value, share)| format!("{} {}", percent(*share), clip(value, WIDEST_NAME))),
        MOST_NAMED,
    )
}
