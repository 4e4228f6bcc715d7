//! What the reports say that the clusters are.

use std::sync::Arc;

use super::*;
use crate::analysis::Study;
use crate::analysis::profile::ProfileTable;
use crate::partition::Partition;
use crate::table::Table;

/// Two clusters in 60 columns. The first is high in `g7`, and the second in `g9`.
fn wide(caption: impl Fn(usize) -> String) -> Outcome {
    let mut text = "caption,group".to_owned();
    for gene in 0..60 {
        text += &format!(",g{gene}");
    }
    let mut rng = rng(1);
    for row in 0..40 {
        text += &format!("\n{},{}", caption(row), ["a", "b"][row % 2]);
        for gene in 0..60 {
            let lift = if gene == [7, 9][row % 2] { 9.0 } else { 0.0 };
            text += &format!(",{}", lift + normal(&mut rng));
        }
    }
    analyse(&text, with_labels("group")).unwrap()
}

#[test]
fn a_wide_tables_markers_lead() {
    let outcome = wide(|row| format!("AACG-{row}"));
    let csv = render(&outcome, Format::Profile);
    for (cluster, marker) in [("a,", "a,g7,"), ("b,", "b,g9,")] {
        let mut features = csv.lines().filter(|line| line.ends_with("true"));
        let first = features.find(|line| line.starts_with(cluster)).unwrap();
        assert!(first.starts_with(marker), "{first}");
    }
    assert!(render(&outcome, Format::Text).contains("high g7"));
}

#[test]
fn keywords_describe_embeddings() {
    let outcome = wide(|row| format!("my {} {row}", ["lost card", "late refund"][row % 2]));
    let text = render(&outcome, Format::Text);
    assert!(
        text.contains("card, lost") && !text.contains("high g7"),
        "{text}"
    );
    let json: serde_json::Value = serde_json::from_str(&render(&outcome, Format::Json)).unwrap();
    assert_eq!(
        json["clusterings"][0]["clusters"][1]["keywords"],
        serde_json::json!(["late", "refund"])
    );
}

#[test]
fn the_profile_keeps_text_as_text() {
    let outcome = analyse("=x,@g\n-1,=a\n-3,=a\n1,+b\n3,+b\n", with_labels("@g")).unwrap();
    let csv = render(&outcome, Format::Profile);
    let lines: Vec<&str> = csv.lines().collect();
    assert_eq!(lines[0], "cluster,column,level,value,overall,sds,feature");
    assert!(lines.contains(&"'=a,'@g,'=a,1.0,0.5,1.0,false"), "{csv}");
    assert!(csv.contains("\n'=a,'=x,,-2.0,0.0,-0.894"), "{csv}");
}

#[test]
fn attached_numbers_have_means() {
    let folder = tempfile::tempdir().unwrap();
    let own = folder.path().join("own.csv");
    let other = folder.path().join("other.csv");
    fs::write(&own, "id,x\na,1.5\nb,2.5\nc,7.5\nd,9.5\n").unwrap();
    for cells in ["d;4.125\nc;2.125\na;1.5\n", "d;4,125\nc;2,125\na;1,5\n"] {
        fs::write(&other, format!("id;spend\n{cells}")).unwrap();
        let input = Input {
            attach: Some(other.clone()),
            ..input(&own)
        };
        let progress = Progress::default();
        let table = Arc::new(Table::open(&input, &progress).unwrap());
        let study = Study::new(table, Settings::default(), None, &progress).unwrap();
        let halves = Partition::from_keys((0..4).map(|row| Some(row / 2)));
        let lines = ProfileTable::new(&study, &halves).lines;
        let spend = lines.iter().find(|line| line.column == 2).unwrap();
        assert_eq!(spend.values, [1.5, 3.125]);
        assert!(!spend.is_feature);
    }
}
