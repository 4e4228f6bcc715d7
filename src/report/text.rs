//! The report for people.

use super::facts::{self, Grid};
use crate::analysis::{Clustering, Outcome, Profile, Study, profiles};
use crate::prepare::Role;
use crate::words::{list, quoted, thousands, visible};

/// Up to this many rows, every row's working is shown for every k.
const FEW_ROWS: usize = 30;
/// A longer list of clusters or columns is for a program, and the JSON report has it whole.
const MOST_LISTED: usize = 100;
/// A larger cross table would not fit across a terminal.
const MOST_CROSSED: usize = 20;
/// Up to this many columns, about a screenful, each one is listed.
const FEW_COLUMNS: usize = 40;
/// Enough to show what kind of columns a wide table's features are.
const MOST_FEATURES_NAMED: usize = 6;

/// Lines that belong together. A blank line parts one section from the next.
type Section = Vec<String>;

pub fn render(outcome: &Outcome, chosen: &Clustering) -> String {
    let study = &outcome.study;
    let mut sections = vec![
        facts::verdict(outcome),
        by_k(outcome),
        clusters(study, chosen),
    ];
    sections.extend(
        outcome
            .clusterings
            .iter()
            .filter_map(|it| comparison(study, it)),
    );
    if study.table.rows() <= FEW_ROWS {
        for clustering in &outcome.clusterings {
            sections.push(rows(study, clustering));
        }
    }
    sections.push(facts::reading(study));
    sections.push(columns(study));
    join(&sections)
}

fn join(sections: &[Section]) -> String {
    let mut text = String::new();
    for (at, section) in sections.iter().enumerate() {
        if at > 0 {
            text.push('\n');
        }
        for line in section {
            text += &visible(line);
            text.push('\n');
        }
    }
    text
}

fn titled(title: String, grid: &Grid) -> Section {
    let mut lines = vec![title];
    lines.extend(grid.lines());
    lines
}

fn by_k(outcome: &Outcome) -> Section {
    let mut lines = facts::by_k(outcome).lines();
    if outcome.best() != outcome.answer() {
        lines.push(format!("{} mean s.", facts::legend(outcome).join(", ")));
    }
    if facts::has_baseline(outcome) {
        lines.push("The baseline is what unclustered data like this table would score.".to_owned());
    }
    let samples = outcome
        .clusterings
        .iter()
        .filter_map(|clustering| clustering.scores.sampled_rows());
    if let Some(fewest) = samples.min() {
        lines.push(format!(
            "≈ marks an estimate from {} rows or more, ± its 95% margin; --exact scores every row.",
            thousands(fewest)
        ));
    }
    lines
}

fn clusters(study: &Study, clustering: &Clustering) -> Section {
    let listed: Vec<usize> = (0..clustering.k().min(MOST_LISTED)).collect();
    let mut title = format!("Clusters of {}", clustering.title());
    if listed.len() < clustering.k() {
        title += &format!(", the first {MOST_LISTED}");
    }
    let profiles = profiles(study, clustering);
    let stability = clustering.stability();
    let grid = facts::clusters(study, clustering, &profiles, stability, &listed);
    let mut lines = titled(title, &grid);
    if stability.is_some() {
        lines.push(format!(
            "Stability is how well a cluster returns in resampled rows: under {} it dissolves, over {} it is solid.",
            facts::DISSOLVES,
            facts::SOLID
        ));
    }
    // Telling text has its keywords in the table of clusters.
    if !facts::has_telling_text(study) {
        lines.extend(keywords(clustering, &profiles[..listed.len()]));
    }
    lines
}

fn keywords(clustering: &Clustering, profiles: &[Profile]) -> Section {
    let mut lines = Vec::new();
    for (name, profile) in clustering.cluster_names.iter().zip(profiles) {
        if !profile.keywords.is_empty() {
            lines.push(format!(
                "Keywords of {name}: {}",
                profile.keywords.join(", ")
            ));
        }
    }
    lines
}

fn comparison(study: &Study, clustering: &Clustering) -> Option<Section> {
    let comparison = clustering.comparison.as_ref()?;
    let title = format!(
        "{}: {}",
        clustering.title(),
        facts::agreement(comparison, study.method())
    );
    let given: Vec<usize> = (0..clustering.k().min(MOST_CROSSED)).collect();
    let grid = facts::cross_table(clustering, comparison, &given, given.len());
    Some(titled(title, &grid))
}

fn rows(study: &Study, clustering: &Clustering) -> Section {
    let mut title = format!("Rows of {}", clustering.title());
    if clustering.scores.is_defined() {
        title += &format!(", mean s {:.4}", clustering.scores.mean);
    }
    // The last column, unnamed and aligned left, says why a row was left out.
    let headings = [&["row"][..], &facts::SCORE_HEADINGS, &["<"]].concat();
    let rows = (0..study.table.rows()).map(|row| row_cells(study, clustering, row));
    titled(title, &Grid::new(headings, rows))
}

fn row_cells(study: &Study, clustering: &Clustering, row: usize) -> Vec<String> {
    let mut cells = vec![(row + 1).to_string()];
    match clustering.locate(&study.features, row) {
        Ok((point, cluster)) => {
            if let Some(score) = clustering.scores.row(point) {
                cells.extend(facts::score_cells(clustering, cluster, score));
            }
        }
        Err(left_out) => {
            cells.extend(facts::SCORE_HEADINGS.map(|_| String::new()));
            cells.push(format!("left out: {}", left_out.reason()));
        }
    }
    cells
}

/// Every column of a narrow table; of a wide one, those that there is something to say about.
fn columns(study: &Study) -> Section {
    let table = &study.table;
    let is_narrow = table.columns.len() <= FEW_COLUMNS;
    let listed: Vec<usize> = (0..table.columns.len())
        .filter(|&at| is_narrow || !is_complete_feature(study, at))
        .take(MOST_LISTED)
        .collect();
    let mut lines = Vec::new();
    if !listed.is_empty() {
        let rows = listed
            .iter()
            .map(|&at| facts::column_cells(study, at).to_vec());
        lines.extend(Grid::new(facts::COLUMN_HEADINGS, rows).lines());
    }
    if listed.len() < table.columns.len() {
        let features = list(study.features.names(table).map(quoted), MOST_FEATURES_NAMED);
        lines.push(format!(
            "Features: {features}. --format json lists every column."
        ));
    }
    lines
}

fn is_complete_feature(study: &Study, at: usize) -> bool {
    let has_gaps = study.table.columns[at].tally.numbers < study.table.rows();
    study.features.roles[at].role == Role::Feature && !has_gaps
}
