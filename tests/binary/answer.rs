//! The answer and its evidence in each report.

use std::fmt::Write as _;

use serde_json::Value;

use crate::printed;

/// A folder with `rings.csv`, in which every third row is on the inner of two circles.
fn folder_with_rings() -> tempfile::TempDir {
    let mut text = "x,y\n".to_owned();
    for row in 0..300 {
        let angle = f64::from(row) * 2.399_963;
        let radius = if row % 3 == 0 { 1.0 } else { 4.0 };
        let (sin, cos) = angle.sin_cos();
        writeln!(text, "{:.3},{:.3}", radius * cos, radius * sin).unwrap();
    }
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("rings.csv"), text).unwrap();
    folder
}

#[test]
fn every_format_gives_the_answer_where_the_best_k_is_another() {
    let folder = folder_with_rings();
    let report = |format| {
        printed(
            folder.path(),
            &format!("silhouette rings.csv --format {format}"),
        )
    };

    let json: Value = serde_json::from_str(&report("json")).unwrap();
    let verdict = &json["verdict"];
    assert_eq!(verdict["answer"], "groups");
    assert_eq!(verdict["answer_k"], 2);
    assert_eq!(verdict["groups"], 2);
    assert_ne!(verdict["best"], "groups");
    assert_eq!(json["clusterings"][0]["method"], "groups");
    assert_eq!(json["clusterings"][1]["method"], "kmeans");

    for (row, line) in report("csv").lines().skip(1).enumerate() {
        let wanted = if row % 3 == 0 { "1" } else { "2" };
        assert_eq!(line.split(',').nth(2), Some(wanted), "{line}");
    }
    let text = report("text");
    for words in [
        "Clusters of groups",
        "★ answer, + best",
        "baseline",
        "solid",
    ] {
        assert!(text.contains(words), "no {words} in {text}");
    }
    let svg = report("svg");
    for words in ["Silhouette plot, groups", "answer", "best", "baseline"] {
        assert!(svg.contains(words), "no {words} in {svg}");
    }
}

#[test]
fn evidence_comes_unless_k_or_labels_are_given_and_can_be_overruled() {
    let folder = tempfile::tempdir().unwrap();
    for (options, has_evidence) in [
        ("", true),
        ("--evidence no", false),
        ("-k 2", false),
        ("-k 2 --evidence yes", true),
        ("--labels species", false),
    ] {
        let text = printed(
            folder.path(),
            &format!("silhouette --format json {options}"),
        );
        let json: Value = serde_json::from_str(&text).unwrap();
        for field in ["/baseline", "/clusters/0/stability"] {
            let mut clusterings = json["clusterings"].as_array().unwrap().iter();
            let is_given =
                clusterings.any(|clustering| clustering.pointer(field).unwrap().is_number());
            assert_eq!(is_given, has_evidence, "{field} with {options}");
        }
    }
}

#[test]
fn json_says_what_was_done_about_gaps_and_tails() {
    let folder = tempfile::tempdir().unwrap();
    let text = "a,b,c\n1.5,2.5,1.5\n2.5,,2.5\n8.5,70.5,8.5\n9.5,900.5,7.5\n";
    std::fs::write(folder.path().join("gaps.csv"), text).unwrap();
    let line = "silhouette gaps.csv -k 2 --missing median --log b --format json";
    let json: Value = serde_json::from_str(&printed(folder.path(), line)).unwrap();
    assert_eq!(json["input"]["missing"], "median");
    assert_eq!(json["input"]["rows_filled"], 1);
    assert_eq!(json["input"]["logged"], serde_json::json!(["b"]));
}
