//! The report for programs. These types are its schema: fields are written under their names and in their order.

use std::io::{self, Write};

use rayon::prelude::*;
use serde::Serialize;

use super::facts;
use crate::analysis::{self, Category, Clustering, MakeUp, Outcome, Study, profile};
use crate::prepare::Assignment;
use crate::settings::name_of;

pub fn write(outcome: &Outcome, out: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, &ReportJson::new(outcome))?;
    writeln!(out)
}

#[derive(Serialize)]
struct ReportJson<'a> {
    input: InputJson<'a>,
    clusterings: Vec<ClusteringJson<'a>>,
    verdict: VerdictJson<'a>,
}

impl<'a> ReportJson<'a> {
    fn new(outcome: &'a Outcome) -> Self {
        let categories = Category::features(&outcome.study);
        // In parallel, since each clustering's centres take a pass over the rows.
        let clusterings = outcome
            .clusterings
            .par_iter()
            .map(|clustering| ClusteringJson::new(&outcome.study, clustering, &categories))
            .collect();
        Self {
            input: InputJson::new(&outcome.study),
            clusterings,
            verdict: VerdictJson::new(outcome),
        }
    }
}

#[derive(Serialize)]
struct InputJson<'a> {
    name: &'a str,
    format: String,
    notes: Vec<String>,
    rows: usize,
    rows_used: usize,
    features: Vec<&'a str>,
    metric: String,
    scale: String,
    scale_reason: String,
    logged: Vec<&'a str>,
    missing: String,
    rows_filled: usize,
    seed: u64,
    columns: Vec<ColumnJson<'a>>,
}

impl<'a> InputJson<'a> {
    fn new(study: &'a Study) -> Self {
        let table = &study.table;
        Self {
            name: &table.name,
            format: table.format.to_string(),
            notes: facts::notes(study),
            rows: table.rows(),
            rows_used: study.features.rows.len(),
            features: study.features.names(table).collect(),
            metric: name_of(&study.metric),
            scale: name_of(&study.scaling.applied),
            scale_reason: facts::scale_reason(study),
            logged: study
                .logged()
                .iter()
                .map(|&at| table.columns[at].name.as_str())
                .collect(),
            missing: name_of(&study.applied_missing()),
            rows_filled: study.rows_filled(),
            seed: study.settings.seed,
            columns: (0..table.columns.len())
                .map(|at| ColumnJson::new(study, at))
                .collect(),
        }
    }
}

#[derive(Serialize)]
struct ColumnJson<'a> {
    name: &'a str,
    role: &'static str,
    reason: String,
    missing: usize,
    min: Option<f64>,
    max: Option<f64>,
    variance_share: Option<f64>,
}

impl<'a> ColumnJson<'a> {
    fn new(study: &'a Study, at: usize) -> Self {
        let column = &study.table.columns[at];
        let Assignment { role, reason } = &study.features.roles[at];
        let is_numeric = column.tally.is_numeric();
        Self {
            name: &column.name,
            role: role.name(),
            reason: reason.to_string(),
            missing: study.missing_cells(at),
            min: is_numeric.then_some(column.tally.min),
            max: is_numeric.then_some(column.tally.max),
            variance_share: study.variance_share(at),
        }
    }
}

#[derive(Serialize)]
struct ClusteringJson<'a> {
    name: &'a str,
    method: Option<String>,
    k: usize,
    silhouette: f64,
    margin: f64,
    exact: bool,
    baseline: Option<f64>,
    rows: usize,
    rows_scored: usize,
    mean_of_clusters: f64,
    negative_share: f64,
    inertia: Option<f64>,
    clusters: Vec<ClusterJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    against_kmeans: Option<ComparisonJson<'a>>,
}

impl<'a> ClusteringJson<'a> {
    fn new(study: &'a Study, clustering: &'a Clustering, categories: &[Category]) -> Self {
        let scores = &clustering.scores;
        let partition = clustering.partition();
        let mut clusters = Vec::new();
        for (cluster, center) in analysis::centers(study, partition).into_iter().enumerate() {
            clusters.push(ClusterJson::new(study, clustering, cluster, center));
        }
        if profile::text_column(study).is_some() {
            for (cluster, words) in clusters.iter_mut().zip(profile::keywords(study, partition)) {
                cluster.keywords = Some(words);
            }
        }
        for category in categories {
            for (cluster, make_up) in clusters.iter_mut().zip(category.make_up(partition)) {
                cluster
                    .commonest
                    .extend(LevelJson::commonest(study, make_up));
            }
        }
        Self {
            name: &clustering.name,
            method: clustering.method().map(|method| name_of(&method)),
            k: clustering.k(),
            silhouette: scores.mean,
            margin: scores.margin,
            exact: scores.is_exact(),
            baseline: clustering.baseline(),
            rows: partition.covered(),
            rows_scored: scores.sampled_rows().unwrap_or(partition.covered()),
            mean_of_clusters: scores.mean_of_clusters(),
            negative_share: scores.negative_share,
            inertia: clustering.grouping.inertia(),
            clusters,
            against_kmeans: ComparisonJson::of(study, clustering),
        }
    }
}

#[derive(Serialize)]
struct ClusterJson<'a> {
    name: &'a str,
    size: usize,
    silhouette: f64,
    margin: f64,
    weak: bool,
    stability: Option<f64>,
    negative_share: f64,
    leans_toward: &'a str,
    center: Vec<Option<f64>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    commonest: Vec<LevelJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    medoid: Option<RowJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    keywords: Option<Vec<String>>,
}

#[derive(Serialize)]
struct LevelJson<'a> {
    column: &'a str,
    level: String,
    share: f64,
}

impl<'a> LevelJson<'a> {
    fn commonest(study: &'a Study, make_up: MakeUp) -> Option<Self> {
        let (level, share) = make_up.shares.into_iter().next()?;
        Some(Self {
            column: &study.table.columns[make_up.column].name,
            level,
            share,
        })
    }
}

#[derive(Serialize)]
struct RowJson {
    row: usize,
    name: Option<String>,
}

impl RowJson {
    fn new(study: &Study, point: usize) -> Self {
        let (row, name) = study.caption(point);
        Self { row, name }
    }
}

impl<'a> ClusterJson<'a> {
    fn new(
        study: &Study,
        clustering: &'a Clustering,
        cluster: usize,
        center: Vec<Option<f64>>,
    ) -> Self {
        let score = &clustering.scores.clusters[cluster];
        Self {
            name: &clustering.cluster_names[cluster],
            size: clustering.partition().sizes()[cluster],
            silhouette: score.mean,
            margin: score.margin,
            weak: score.weak,
            stability: clustering.stability().map(|all| all[cluster]),
            negative_share: score.negative_share,
            leans_toward: &clustering.cluster_names[score.leans_toward.0],
            center,
            commonest: Vec::new(),
            keywords: None,
            medoid: clustering
                .grouping
                .medoids()
                .map(|all| RowJson::new(study, all[cluster])),
        }
    }
}

#[derive(Serialize)]
struct ComparisonJson<'a> {
    method: String,
    adjusted_rand_index: f64,
    cross_table: Vec<OverlapJson<'a>>,
}

#[derive(Serialize)]
struct OverlapJson<'a> {
    given: &'a str,
    kmeans: String,
    rows: usize,
}

impl<'a> ComparisonJson<'a> {
    fn of(study: &Study, given: &'a Clustering) -> Option<Self> {
        let comparison = given.comparison.as_ref()?;
        let cells = comparison.overlaps.iter().map(|overlap| OverlapJson {
            given: &given.cluster_names[overlap.first],
            kmeans: (overlap.second + 1).to_string(),
            rows: overlap.rows,
        });
        Some(Self {
            method: name_of(&study.method()),
            adjusted_rand_index: comparison.adjusted_rand,
            cross_table: cells.collect(),
        })
    }
}

#[derive(Serialize)]
struct VerdictJson<'a> {
    answer: &'a str,
    answer_k: usize,
    groups: Option<usize>,
    best: &'a str,
    best_k: usize,
    structure: Option<bool>,
    text: String,
    findings: Vec<FindingJson>,
}

#[derive(Serialize)]
struct FindingJson {
    kind: &'static str,
    text: String,
}

impl<'a> VerdictJson<'a> {
    fn new(outcome: &'a Outcome) -> Self {
        let verdict = &outcome.verdict;
        let findings = verdict.findings.iter().map(|finding| FindingJson {
            kind: finding.kind(),
            text: facts::finding(outcome, finding),
        });
        Self {
            answer: &outcome.answer().name,
            answer_k: outcome.answer().k(),
            groups: verdict.groups,
            best: &outcome.best().name,
            best_k: outcome.best().k(),
            structure: verdict.structure,
            text: facts::headline(outcome),
            findings: findings.collect(),
        }
    }
}
