//! The report for programs.

use std::io::{self, Write};

use rayon::prelude::*;
use serde_json::{Value, json};

use super::facts;
use crate::analysis::{Clustering, Outcome, Study};
use crate::settings::name_of;

pub fn write(outcome: &Outcome, out: &mut dyn Write) -> io::Result<()> {
    let (study, verdict) = (&outcome.study, &outcome.verdict);
    let findings: Vec<Value> = verdict
        .findings
        .iter()
        .map(|finding| json!({"kind": finding.kind(), "text": facts::finding(outcome, finding)}))
        .collect();
    let mut report = json!({
        "input": null,
        "clusterings": null,
        "verdict": {
            "best": outcome.best().name,
            "best_k": outcome.best().k(),
            "structure": verdict.structure,
            "text": facts::headline(outcome),
            "findings": findings,
        },
    });
    // Moved in, since `json!` would copy what can be millions of numbers.
    report["input"] = input(study);
    report["clusterings"] = Value::Array(
        outcome
            .clusterings
            .par_iter()
            .map(|it| clustering(study, it))
            .collect(),
    );
    serde_json::to_writer_pretty(&mut *out, &report)?;
    writeln!(out)
}

fn input(study: &Study) -> Value {
    let table = &study.table;
    let column = |(at, assignment): (usize, &crate::prepare::Assignment)| {
        let tally = table.columns[at].tally;
        json!({
            "name": table.columns[at].name,
            "role": assignment.role.name(),
            "reason": assignment.reason,
            "missing": study.missing_cells(at),
            "min": tally.is_numeric().then_some(tally.min),
            "max": tally.is_numeric().then_some(tally.max),
            "variance_share": study.variance_share(at),
        })
    };
    json!({
        "name": table.name,
        "format": table.format,
        "notes": facts::notes(study),
        "rows": table.rows(),
        "rows_used": study.features.rows.len(),
        "features": study.features.names(table).collect::<Vec<_>>(),
        "metric": name_of(&study.settings.metric),
        "scale": name_of(&study.scaling.applied),
        "scale_reason": facts::scale_reason(study),
        "seed": study.settings.seed,
        "columns": study.features.roles.iter().enumerate().map(column).collect::<Vec<_>>(),
    })
}

fn clustering(study: &Study, clustering: &Clustering) -> Value {
    let (scores, partition, names) = (
        &clustering.scores,
        clustering.partition(),
        &clustering.cluster_names,
    );
    let cluster = |(at, center): (usize, Vec<f64>)| {
        let score = &scores.clusters[at];
        let mut cluster = json!({
            "name": names[at],
            "size": partition.sizes()[at],
            "silhouette": score.mean,
            "margin": score.margin,
            "weak": score.weak,
            "negative_share": score.negative_share,
            "leans_toward": names[score.leans_toward.0],
        });
        cluster["center"] = center.into();
        cluster
    };
    let mut report = json!({
        "name": clustering.name,
        "k": clustering.k(),
        "silhouette": scores.mean,
        "margin": scores.margin,
        "exact": scores.is_exact(),
        "rows": partition.covered(),
        "rows_scored": scores.sampled_rows().unwrap_or(partition.covered()),
        "mean_of_clusters": scores.mean_of_clusters(),
        "negative_share": scores.negative_share,
        "inertia": clustering.grouping.inertia(),
    });
    report["clusters"] = study
        .features
        .centers(&study.table, partition)
        .into_iter()
        .enumerate()
        .map(cluster)
        .collect();
    if let Some(comparison) = &clustering.comparison {
        let cells = comparison.overlaps.iter();
        let cells: Vec<Value> = cells
            .map(|cell| json!({"given": names[cell.first], "kmeans": (cell.second + 1).to_string(), "rows": cell.rows}))
            .collect();
        report["against_kmeans"] =
            json!({"adjusted_rand_index": comparison.adjusted_rand, "cross_table": cells});
    }
    report
}
