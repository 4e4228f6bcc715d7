use std::sync::Arc;

use proptest::prelude::*;

use super::*;
use crate::partition::Partition;
use crate::settings::Settings;
use crate::testing::*;

const LEVELS: [&str; 3] = ["blue", "green", "red"];

/// Clusters by a function of the row. `None` leaves the row out.
fn partition(study: &Study, cluster_of: impl Fn(usize) -> Option<usize>) -> Partition {
    Partition::from_keys(
        study
            .features
            .rows
            .iter()
            .map(|&row| cluster_of(row as usize)),
    )
}

/// A study of the column `x`, which the others only describe.
fn study_of_x(text: &str) -> Arc<Study> {
    let columns = vec!["x".to_owned()];
    study(
        text,
        Settings {
            columns,
            ..Settings::default()
        },
    )
    .unwrap()
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// Checks a line against each row's value, and returns its sums of squares: between clusters, and in all.
fn check_line(line: &ProfileLine, values: &[Option<f64>], partition: &Partition) -> [f64; 2] {
    let present = |rows: &[u32]| -> Vec<f64> {
        rows.iter()
            .filter_map(|&row| values[row as usize])
            .collect()
    };
    let members = partition.members();
    let all = present(&members.concat());
    let overall = mean(&all);
    let total: f64 = all.iter().map(|value| (value - overall).powi(2)).sum();
    let sd = (total / all.len() as f64).sqrt();
    assert_close(line.overall, overall, 1e-6);
    let mut between = 0.0;
    for (cluster, rows) in members.iter().enumerate() {
        let own = present(rows);
        if own.is_empty() {
            assert!(line.values[cluster].is_nan());
            assert_eq!(line.sds[cluster], 0.0);
            continue;
        }
        assert_close(line.values[cluster], mean(&own), 1e-6);
        assert_close(
            f64::from(line.sds[cluster]),
            (mean(&own) - overall) / sd,
            1e-5,
        );
        between += own.len() as f64 * (mean(&own) - overall).powi(2);
    }
    [between, total]
}

#[derive(Clone, Debug)]
struct Row {
    x: f64,
    amount: Option<f64>,
    level: Option<usize>,
    cluster: Option<usize>,
}

fn any_row() -> impl Strategy<Value = Row> {
    // Far from zero, where a careless variance would cancel.
    let amount = prop::option::weighted(0.8, 1e8..1e8 + 9.0);
    let level = prop::option::weighted(0.8, 0..LEVELS.len());
    let cluster = prop::option::weighted(0.9, 0..12_usize);
    (-9.0..9.0, amount, level, cluster).prop_map(|(x, amount, level, cluster)| Row {
        x,
        amount,
        level,
        cluster,
    })
}

fn cells(rows: &[Row], line: &ProfileLine) -> Vec<Option<f64>> {
    let cell = |row: &Row| match line.column {
        1 => Some(row.x),
        2 => row.amount,
        _ => row
            .level
            .map(|level| f64::from(line.level.as_deref() == Some(LEVELS[level]))),
    };
    rows.iter().map(cell).collect()
}

proptest! {
    #![proptest_config(cases(48))]

    #[test]
    fn the_table_matches_a_plain_oracle(rows in prop::collection::vec(any_row(), 40..80)) {
        let mut text = "id,x,amount,colour\n".to_owned();
        for (at, row) in rows.iter().enumerate() {
            let amount = row.amount.map_or(String::new(), |amount| amount.to_string());
            let level = row.level.map_or("", |level| LEVELS[level]);
            text += &format!("{at},{},{amount},{level}\n", row.x);
        }
        let study = study_of_x(&text);
        let partition = partition(&study, |row| rows[row].cluster);
        let table = ProfileTable::new(&study, &partition);
        let mut explained = Vec::new();
        for lines in table.lines.chunk_by(|a, b| a.column == b.column) {
            let mut between = 0.0;
            let mut total = 0.0;
            for line in lines {
                let squares = check_line(line, &cells(&rows, line), &partition);
                between += squares[0];
                total += squares[1];
                prop_assert_eq!(line.is_feature, line.column == 1);
                prop_assert_eq!(line.is_share, line.column == 3);
            }
            explained.push(between / total);
        }
        prop_assert_eq!(explained.len(), 3);
        prop_assert!(explained.is_sorted_by(|a, b| a + 1e-6 >= *b));
    }
}

#[test]
fn a_cross_table_counts_the_rows_that_have_a_level() {
    let study = study_of_x("x,kind\n1,b\n2,b\n3,\n4,a\n5,a\n6,b\n");
    let halves = partition(&study, |row| Some(row / 3));
    let crossed = CrossTable::new(&study, &halves, 1).unwrap();
    assert_eq!(crossed.levels, ["a", "b"]);
    assert_eq!(crossed.counts, [[0, 2], [2, 1]]);
    assert_close(crossed.adjusted_rand, 1.0 / 6.0, 1e-12);
    assert!(CrossTable::new(&study, &halves, 0).is_none());
}

/// Row `i` is in cluster `i % 2`, and has that cluster's subject among words that all rows share.
fn keywords_of(subjects: [&str; 2], rows: usize) -> Vec<Vec<String>> {
    let mut text = "x,text\n".to_owned();
    for row in 0..rows {
        let filler = ["the", "of the", "and the"][row % 3];
        text += &format!("{row}.5,{filler} {} 12 w{row}\n", subjects[row % 2]);
    }
    let study = study_of_x(&text);
    keywords(&study, &partition(&study, |row| Some(row % 2)))
}

#[test]
fn keywords_leave_out_common_words_numbers_and_rarities() {
    let found = keywords_of(["Lost CARD! a card?", "(refund) isn't"], 60);
    assert_eq!(found, [["card", "lost"], ["isn't", "refund"]]);
}

#[test]
fn keywords_are_whole_words_in_any_script() {
    for subjects in [
        ["हिन्दी", "தமிழ்"],
        ["مَدْرَسَة", "cafe\u{301}"],
        ["кошка", "학교"],
    ] {
        assert_eq!(keywords_of(subjects, 60), subjects.map(|word| [word]));
    }
}

#[test]
fn large_clusters_have_the_same_keywords() {
    assert_eq!(
        keywords_of(["card", "refund"], 21_000),
        [["card"], ["refund"]]
    );
}

#[test]
fn like_texts_and_no_texts_have_no_keywords() {
    let none = vec![Vec::<String>::new(); 2];
    assert_eq!(keywords_of(["card", "card"], 60), none);
    let study = study_of_x("x\n1\n2\n4\n");
    assert_eq!(
        keywords(&study, &partition(&study, |row| Some(row % 2))),
        none
    );
}

#[test]
fn names_tell_like_clusters_apart() {
    let mut text = "\"x, net\",senior,g\n".to_owned();
    for (group, x, senior) in [("a", 0, 0), ("b", 0, 0), ("c", 9, 0), ("d", 9, 1)] {
        for row in 0..5 {
            text += &format!("{x}.{row},{senior},{group}\n");
        }
    }
    let outcome = analyse(&text, with_labels("g")).unwrap();
    assert_eq!(
        suggested_names(&outcome.study, outcome.best()),
        ["low x net", "low x net 2", "high x net", "100% senior"]
    );
    let profiles = profiles(&outcome.study, outcome.best());
    assert_eq!(
        differences(&outcome.study, &profiles[2]),
        ["high x, net", "0% senior"]
    );
}

#[test]
fn a_dominant_level_names_its_cluster() {
    let text = "plan,senior\n".to_owned()
        + &"basic,0\n".repeat(9)
        + &"gold,0\n".repeat(9)
        + &"gold,1\n".repeat(3);
    let settings = Settings {
        metric: Some(crate::settings::Metric::Gower),
        ..with_ks([3])
    };
    let outcome = analyse(&text, settings).unwrap();
    let mut names = suggested_names(&outcome.study, outcome.best());
    names.sort();
    assert_eq!(names, ["100% senior", "plan basic", "plan gold"]);
}
