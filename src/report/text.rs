//! The report for people.

use super::facts::{self, Grid};
use crate::analysis::{Clustering, Outcome, Study, profiles};
use crate::prepare::Role;
use crate::words::{list, quoted, thousands, visible};

/// Up to this many rows, every row's working is shown for every k.
const FEW_ROWS: usize = 30;
const MOST_LISTED: usize = 100;

pub fn render(outcome: &Outcome, chosen: &Clustering) -> String {
    let study = &outcome.study;
    let mut sections = vec![
        facts::verdict(outcome),
        facts::by_k(outcome)
            .lines()
            .into_iter()
            .chain(estimate_note(outcome))
            .collect(),
    ];
    let listed: Vec<usize> = (0..chosen.k().min(MOST_LISTED)).collect();
    let first = if listed.len() < chosen.k() {
        format!(", the first {MOST_LISTED}")
    } else {
        String::new()
    };
    let clusters = facts::clusters(study, chosen, &profiles(study, chosen), &listed);
    sections.push(titled(
        format!("Clusters of {}{first}", chosen.title()),
        &clusters,
    ));
    for clustering in &outcome.clusterings {
        if let Some(comparison) = &clustering.comparison {
            let title = format!("{}: {}", clustering.title(), facts::agreement(comparison));
            let given: Vec<usize> = (0..clustering.k().min(20)).collect();
            sections.push(titled(
                title,
                &facts::cross_table(clustering, comparison, &given, given.len()),
            ));
        }
    }
    if study.table.rows() <= FEW_ROWS {
        let title = |clustering: &Clustering| {
            format!(
                "Rows of {}, mean s {:.4}",
                clustering.title(),
                clustering.scores.mean
            )
        };
        sections.extend(
            outcome
                .clusterings
                .iter()
                .map(|clustering| titled(title(clustering), &rows(study, clustering))),
        );
    }
    sections.extend([facts::reading(study), columns(study)]);

    let section = |lines: &Vec<String>| {
        lines
            .iter()
            .map(|line| visible(line).into_owned() + "\n")
            .collect::<String>()
    };
    sections.iter().map(section).collect::<Vec<_>>().join("\n")
}

fn titled(title: String, grid: &Grid) -> Vec<String> {
    [title].into_iter().chain(grid.lines()).collect()
}

fn estimate_note(outcome: &Outcome) -> Option<String> {
    let fewest = outcome
        .clusterings
        .iter()
        .filter_map(|clustering| clustering.scores.sampled_rows())
        .min()?;
    Some(format!(
        "≈ marks an estimate from {} rows or more, ± its 95% margin; --exact scores every row.",
        thousands(fewest)
    ))
}

fn rows(study: &Study, clustering: &Clustering) -> Grid {
    let row = |row: usize| {
        let cells = match clustering.locate(&study.features, row) {
            Ok((point, cluster)) => clustering
                .scores
                .row(point)
                .map(|score| facts::score_cells(clustering, cluster, score).to_vec()),
            Err(left_out) => Some(
                [
                    vec![String::new(); 5],
                    vec![format!("left out: {}", left_out.reason())],
                ]
                .concat(),
            ),
        };
        [vec![(row + 1).to_string()], cells.unwrap_or_default()].concat()
    };
    Grid::new(
        [&["row"][..], &facts::SCORE_HEADINGS, &["<"]].concat(),
        (0..study.table.rows()).map(row),
    )
}

/// Every column of a narrow table; of a wide one, those that there is something to say about.
fn columns(study: &Study) -> Vec<String> {
    let (table, roles) = (&study.table, &study.features.roles);
    let is_notable = |&at: &usize| {
        table.columns.len() <= 40
            || roles[at].role != Role::Feature
            || table.columns[at].tally.numbers < table.rows()
    };
    let notable: Vec<usize> = (0..table.columns.len())
        .filter(is_notable)
        .take(MOST_LISTED)
        .collect();
    let row = |&at: &usize| facts::column_cells(study, at).to_vec();
    let mut lines = if notable.is_empty() {
        Vec::new()
    } else {
        Grid::new(facts::COLUMN_HEADINGS, notable.iter().map(row)).lines()
    };
    if notable.len() < table.columns.len() {
        lines.push(format!(
            "Features: {}. --format json lists every column.",
            list(study.features.names(table).map(quoted), 6)
        ));
    }
    lines
}
