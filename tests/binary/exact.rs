//! Exact scores for a table so large that a report would estimate them.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::{folder_with_rows, printed};

/// One more than is scored exactly unasked.
const ROWS: usize = 100_001;
/// A prime, so that the sample does not fall in step with the groups.
const SAMPLE_STRIDE: usize = 1999;
/// What the manual promises for s(i).
const TOLERANCE: f64 = 1e-6;

struct ExportedRow<'a> {
    features: [f64; 4],
    cluster: &'a str,
    neighbor: &'a str,
    a: f64,
    b: f64,
    s: f64,
}

impl<'a> ExportedRow<'a> {
    fn parse(line: &'a str) -> Self {
        let cells: Vec<&str> = line.split(',').collect();
        let number = |at: usize| cells[at].parse().unwrap();
        Self {
            features: [0, 1, 2, 3].map(number),
            cluster: cells[4],
            neighbor: cells[5],
            a: number(6),
            b: number(7),
            s: number(8),
        }
    }

    fn distance(&self, other: &Self) -> f64 {
        let pairs = std::iter::zip(self.features, other.features);
        pairs.map(|(x, y)| (x - y).powi(2)).sum::<f64>().sqrt()
    }
}

/// By the definition: the mean distance from one row to the other rows of each cluster.
fn mean_distances<'a>(rows: &[ExportedRow<'a>], from: usize) -> BTreeMap<&'a str, f64> {
    let mut totals: BTreeMap<&str, (f64, f64)> = BTreeMap::new();
    for (at, other) in rows.iter().enumerate() {
        if at != from {
            let (sum, count) = totals.entry(other.cluster).or_default();
            *sum += rows[from].distance(other);
            *count += 1.0;
        }
    }
    totals
        .into_iter()
        .map(|(cluster, (sum, count))| (cluster, sum / count))
        .collect()
}

fn assert_scored_by_definition(rows: &[ExportedRow<'_>], at: usize) {
    let row = &rows[at];
    let mut means = mean_distances(rows, at);
    let a = means.remove(row.cluster).unwrap();
    let (neighbor, b) = means
        .into_iter()
        .min_by(|x, y| x.1.total_cmp(&y.1))
        .unwrap();
    let s = (b - a) / a.max(b);
    assert_eq!(row.neighbor, neighbor, "row {at}");
    for (got, wanted) in [(row.a, a), (row.b, b), (row.s, s)] {
        assert!(
            (got - wanted).abs() <= TOLERANCE,
            "row {at}: {got}, not {wanted}"
        );
    }
}

#[test]
fn past_100_000_rows_exact_makes_the_csv_and_the_report_exact() {
    let folder = folder_with_rows(ROWS);
    let command = "silhouette data.csv -k 3 --scale none";
    let csv = printed(folder.path(), &format!("{command} --format csv --exact"));
    let rows: Vec<ExportedRow<'_>> = csv.lines().skip(1).map(ExportedRow::parse).collect();
    assert_eq!(rows.len(), ROWS);
    for at in (0..ROWS).step_by(SAMPLE_STRIDE).chain([ROWS - 1]) {
        assert_scored_by_definition(&rows, at);
    }

    let json = printed(folder.path(), &format!("{command} --format json --exact"));
    let report: Value = serde_json::from_str(&json).unwrap();
    let clustering = &report["clusterings"][0];
    assert_eq!(clustering["exact"], true);
    assert_eq!(clustering["margin"], 0.0);
    assert_eq!(clustering["rows_scored"], ROWS);
    let mean = rows.iter().map(|row| row.s).sum::<f64>() / ROWS as f64;
    assert!((clustering["silhouette"].as_f64().unwrap() - mean).abs() < 1e-9);
}

#[test]
fn past_100_000_rows_the_csv_has_estimates_within_their_margins_and_opens_again() {
    let folder = folder_with_rows(ROWS);
    let csv = printed(
        folder.path(),
        "silhouette data.csv -k 3 --scale none --format csv 2>notice",
    );
    let notice = std::fs::read_to_string(folder.path().join("notice")).unwrap();
    assert!(notice.contains("estimates, with s(i) within 0.005"));
    let lines: Vec<&str> = csv.lines().collect();
    assert!(lines[0].ends_with("silhouette_s,silhouette_margin"));
    let rows: Vec<ExportedRow<'_>> = csv.lines().skip(1).map(ExportedRow::parse).collect();
    for at in (0..ROWS).step_by(SAMPLE_STRIDE) {
        let margin: f64 = lines[at + 1].rsplit(',').next().unwrap().parse().unwrap();
        let mut means = mean_distances(&rows, at);
        let a = means.remove(rows[at].cluster).unwrap();
        let b = means.into_values().fold(f64::INFINITY, f64::min);
        let error = (rows[at].s - (b - a) / a.max(b)).abs();
        assert!(error <= margin + TOLERANCE && margin <= 0.005, "row {at}");
    }

    std::fs::write(folder.path().join("out.csv"), lines[..200].join("\n")).unwrap();
    let again = printed(
        folder.path(),
        "silhouette out.csv -k 3 --format csv 2>&1 >/dev/null",
    );
    assert!(again.contains("silhouette_margin"), "{again}");
}
