//! The sentences and small tables that the screen and the reports share.

use unicode_width::UnicodeWidthStr;

use crate::analysis::{Clustering, Comparison, Outcome, Profile, Study};
use crate::prepare::Role;
use crate::progress::Status;
use crate::score::RowScore;
use crate::settings::{Scale, name_of};
use crate::words::{Align, clip, count, list, measure, pad, percent, thousands};

/// `342 of 344 rows · 4 features · z-scored · euclidean`
pub fn overview(study: &Study) -> String {
    let (used, all) = (study.features.rows.len(), study.table.rows());
    let rows = if used == all {
        count(all, "row")
    } else {
        format!("{} of {}", thousands(used), count(all, "row"))
    };
    let features = count(study.features.columns.len(), "feature");
    format!(
        "{rows} · {features} · {} · {}",
        scale_word(study.scaling.applied),
        name_of(&study.settings.metric)
    )
}

fn scale_word(scale: Scale) -> &'static str {
    match scale {
        Scale::Auto | Scale::None => "unscaled",
        Scale::Zscore => "z-scored",
        Scale::Minmax => "min-max scaled",
        Scale::Log => "log-scaled",
    }
}

/// What was analysed, the headline and the findings.
pub fn verdict(outcome: &Outcome) -> Vec<String> {
    let title = format!(
        "{} · {}",
        outcome.study.table.name,
        overview(&outcome.study)
    );
    let findings = outcome
        .verdict
        .findings
        .iter()
        .map(|finding| format!("- {}", finding.text));
    [title, outcome.verdict.headline.clone()]
        .into_iter()
        .chain(findings)
        .chain(doubts(&outcome.study).map(|doubt| format!("- {doubt}")))
        .collect()
}

pub fn doubts(study: &Study) -> impl Iterator<Item = String> {
    study.doubts().into_iter().map(|doubt| sentence(&doubt))
}

/// How the file was read and what that cost, a sentence each.
pub fn reading(study: &Study) -> Vec<String> {
    let table = &study.table;
    let notes = table
        .notes
        .iter()
        .map(|note| note.to_string())
        .chain(study.features.losses.clone());
    let all = [format!("read as {}", table.format)]
        .into_iter()
        .chain(notes)
        .chain([scaling(study)]);
    all.map(|phrase| sentence(&phrase)).collect()
}

fn scaling(study: &Study) -> String {
    format!(
        "{}, because {}",
        scale_word(study.scaling.applied),
        study.scaling.reason
    )
}

/// What was left out and how the rest was scaled, in brief.
pub fn preparation(study: &Study) -> String {
    let (table, roles) = (&study.table, &study.features.roles);
    let unused = (0..roles.len()).filter(|&at| roles[at].role != Role::Feature);
    let unused = list(unused.map(|at| clip(&table.columns[at].name, 20)), 4);
    let phrases = [
        (!unused.is_empty()).then(|| format!("not used: {unused}")),
        study
            .features
            .losses
            .first()
            .and_then(|loss| loss.split(", ").next())
            .map(str::to_owned),
        Some(scaling(study)),
    ];
    let phrases = phrases.into_iter().flatten().chain(
        table
            .notes
            .iter()
            .filter(|note| !note.is_doubtful())
            .map(|note| note.to_string()),
    );
    phrases
        .map(|phrase| sentence(&phrase))
        .collect::<Vec<_>>()
        .join(" ")
}

pub fn sentence(phrase: &str) -> String {
    let mut characters = phrase.chars();
    characters.next().map_or(String::new(), |first| {
        format!("{}{}.", first.to_uppercase(), characters.as_str())
    })
}

/// `Scoring ███░░░░░░░ 30%, 12 s left`
pub fn progress_bar(status: &Status) -> String {
    let filled = (status.fraction * 10.0) as usize;
    let left = status
        .time_left
        .map_or(String::new(), |left| match left.as_secs() {
            seconds @ ..90 => format!(", {} s left", seconds + 1),
            seconds => format!(", {} min left", seconds.div_ceil(60)),
        });
    format!(
        "{} {}{} {:.0}%{left}",
        status.stage,
        "█".repeat(filled),
        "░".repeat(10 - filled),
        100.0 * status.fraction
    )
}

/// Cells under headings.
pub struct Grid {
    pub columns: Vec<(String, Align)>,
    pub rows: Vec<Vec<String>>,
}

impl Grid {
    /// A heading that starts with `<` has its column aligned left.
    pub fn new<S: AsRef<str>>(
        headings: impl IntoIterator<Item = S>,
        rows: impl Iterator<Item = Vec<String>>,
    ) -> Self {
        let column = |heading: S| match heading.as_ref().strip_prefix('<') {
            Some(heading) => (heading.to_owned(), Align::Left),
            None => (heading.as_ref().to_owned(), Align::Right),
        };
        Self {
            columns: headings.into_iter().map(column).collect(),
            rows: rows.collect(),
        }
    }

    /// The headings and then each row, lined up.
    pub fn lines(&self) -> Vec<String> {
        let headings: Vec<String> = self.columns.iter().map(|column| column.0.clone()).collect();
        let all = || std::iter::once(&headings).chain(&self.rows);
        let width = |at: usize| {
            let most = if at + 1 == headings.len() { 160 } else { 32 };
            all()
                .filter_map(|row| row.get(at))
                .map(|cell| clip(cell, most).width())
                .max()
                .unwrap_or(0)
        };
        let widths: Vec<usize> = (0..headings.len()).map(width).collect();
        let line = |row: &Vec<String>| {
            let cells = row
                .iter()
                .zip(&widths)
                .zip(&self.columns)
                .map(|((cell, &width), column)| pad(cell, width, column.1));
            cells.collect::<Vec<_>>().join("  ").trim_end().to_owned()
        };
        all().map(line).collect()
    }
}

pub fn by_k(outcome: &Outcome) -> Grid {
    let has_given = outcome
        .clusterings
        .iter()
        .any(|clustering| clustering.is_given());
    let row = |(at, clustering): (usize, &Clustering)| {
        let (scores, mark) = (&clustering.scores, clustering.scores.mark());
        let source = if clustering.is_given() {
            clustering.name.as_str()
        } else {
            "k-means"
        };
        let cells = [
            clustering.k().to_string(),
            scores.describe(),
            if at == outcome.verdict.best {
                "★"
            } else {
                ""
            }
            .to_owned(),
            format!("{mark}{:.3}", scores.mean_of_clusters()),
            format!("{mark}{}", percent(scores.negative_share)),
            thousands(
                clustering
                    .partition()
                    .sizes()
                    .iter()
                    .copied()
                    .min()
                    .unwrap_or(0),
            ),
            measure(clustering.grouping.inertia()),
        ];
        has_given
            .then(|| source.to_owned())
            .into_iter()
            .chain(cells)
            .collect()
    };
    let headings = [
        "<from",
        "k",
        "mean s",
        "",
        "by cluster",
        "negative",
        "smallest",
        "inertia",
    ];
    Grid::new(
        &headings[usize::from(!has_given)..],
        outcome.clusterings.iter().enumerate().map(row),
    )
}

/// Whether the rows' text says more than any few of their many features could, as with embeddings.
pub fn has_telling_text(study: &Study) -> bool {
    let features = &study.features;
    features.columns.len() > 50
        && features
            .caption
            .is_some_and(|column| features.roles[column].role == Role::Text)
}

/// One row for each of `clusters`.
pub fn clusters(
    study: &Study,
    clustering: &Clustering,
    profiles: &[Profile],
    clusters: &[usize],
) -> Grid {
    let has_text = has_telling_text(study);
    let row = |&cluster: &usize| {
        let (score, size) = (
            &clustering.scores.clusters[cluster],
            clustering.partition().sizes()[cluster],
        );
        let standing_out = profiles
            .get(cluster)
            .into_iter()
            .flat_map(|profile| &profile.traits)
            .filter(|it| it.1.abs() >= 0.3)
            .take(3);
        let name = |feature: usize| {
            clip(
                &study.table.columns[study.features.columns[feature]].name,
                24,
            )
        };
        let traits: Vec<String> = standing_out
            .map(|&(feature, sds)| {
                format!(
                    "{} {}",
                    if sds > 0.0 { "high" } else { "low" },
                    name(feature)
                )
            })
            .collect();
        let typical = profiles
            .get(cluster)
            .filter(|_| has_text)
            .and_then(|profile| study.caption(profile.typical[0]).1);
        vec![
            clustering.cluster_names[cluster].clone(),
            thousands(size),
            percent(size as f64 / clustering.partition().covered() as f64),
            score.describe(),
            if score.weak { "weak" } else { "" }.to_owned(),
            clustering.cluster_names[score.leans_toward.0].clone(),
            typical.unwrap_or_else(|| {
                if traits.is_empty() && !profiles.is_empty() {
                    "near the overall mean".to_owned()
                } else {
                    traits.join(", ")
                }
            }),
        ]
    };
    Grid::new(
        [
            "cluster",
            "rows",
            "share",
            "mean s",
            "",
            "leans to",
            if has_text {
                "<most typical row"
            } else {
                "<set apart by"
            },
        ],
        clusters.iter().map(row),
    )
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

/// The `given` clusters down, and at most so many of k-means' across.
pub fn cross_table(
    clustering: &Clustering,
    comparison: &Comparison,
    given: &[usize],
    most: usize,
) -> Grid {
    let across = clustering.k().min(most);
    let cell = |rows: usize| {
        if rows == 0 {
            "·".to_owned()
        } else {
            thousands(rows)
        }
    };
    let row = |&given: &usize| {
        [clip(&clustering.cluster_names[given], 12)]
            .into_iter()
            .chain(comparison.row(given, across).into_iter().map(cell))
            .collect()
    };
    let corner = if across < clustering.k() {
        format!("<first {across}")
    } else {
        "<".to_owned()
    };
    Grid::new(
        [corner]
            .into_iter()
            .chain((1..=across).map(|number| number.to_string())),
        given.iter().map(row),
    )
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
    let (column, assignment) = (&study.table.columns[at], &study.features.roles[at]);
    let end = |value: f64| match column.tally.is_numeric() {
        true if column.tally.whole && value.abs() < 1e9 => value.to_string(),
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
        assignment.reason.clone(),
    ]
}
