//! Methods, metrics and the tree.

use std::sync::Arc;

use insta::assert_snapshot;

use super::*;
use crate::analysis::Choice;
use crate::settings::{Method, Metric};
use crate::testing::{PENGUINS, with_ks, with_labels};

const TOWNS: &str = "town,Ash,Bay,Cove,Dale,Elm,Ford\nAsh,0,2,3,20,21,40\nBay,2,0,1,18,19,38\n\
    Cove,3,1,0,17,18,37\nDale,20,18,17,0,1,20\nElm,21,19,18,1,0,19\nFord,40,38,37,20,19,0\n";

fn few_penguins(settings: Settings) -> Rig {
    let lines = PENGUINS.lines().step_by(4);
    let text: String = lines.map(|line| format!("{line}\n")).collect();
    Rig::new(&text, settings, (80, 24))
}

fn metric(rig: &Rig) -> Metric {
    rig.app.study().unwrap().metric
}

/// The metrics that `m` goes through until it is back.
fn round_of_metrics(rig: &mut Rig) -> Vec<Metric> {
    let mut round = Vec::new();
    while !round.contains(&metric(rig)) {
        round.push(metric(rig));
        assert!(!rig.press("m").contains("Undone"), "{}", rig.screen());
    }
    round
}

#[test]
fn methods_keep_the_k_and_their_results() {
    let mut rig = few_penguins(with_ks(2..=4));
    rig.press("→");
    let first = rig.app.clustering().unwrap().clone();
    for method in [
        Method::Mixture,
        Method::Medoids,
        Method::Ward,
        Method::Average,
    ] {
        rig.press("M");
        assert_eq!(
            rig.app.clustering().unwrap().choice,
            Choice::Found(method, 3)
        );
    }
    assert_snapshot!("methods_side_by_side", rig.press("t"));
    rig.tap('M');
    assert!(!rig.app.computation.is_running);
    assert!(Arc::ptr_eq(
        &rig.app.clustering().unwrap().scores,
        &first.scores
    ));

    rig.press("→→");
    assert_eq!(rig.app.selection.choice, Choice::Found(Method::KMeans, 5));
    rig.press("MM→");
    assert_eq!(rig.app.selection.choice, Choice::Found(Method::Medoids, 6));
    assert_eq!(rig.app.outcome().unwrap().clusterings.len(), 5 * 3 + 4);
}

#[test]
fn another_method_leaves_the_answer_alone() {
    let mut rig = few_penguins(Settings::default());
    let answer = rig.app.selection.choice;
    rig.press("MMMMb");
    assert_eq!(rig.app.selection.choice, answer);
}

#[test]
fn trees_mark_the_k_on_screen() {
    let mut rig = few_penguins(with_ks(2..=10));
    assert_snapshot!("flows", rig.press("→→6↓"));
    assert_snapshot!("dendrogram", rig.press("MMM"));
    rig.app.theme = Theme {
        color: false,
        ascii: true,
    };
    assert_snapshot!("dendrogram_in_ascii", rig.press("→"));
    assert_eq!(rig.press("MM").matches('?').count(), 1);
    assert_shows(&rig.press(&"→".repeat(15)), "v20");
    assert_shows(&rig.press("G"), "21 of 21");
}

#[test]
fn labels_have_a_tree_once_a_method_runs() {
    let mut rig = few_penguins(with_labels("species"));
    assert_shows(&rig.press("6"), "Only a method with a k has a tree");
    assert_shows(&rig.press("M"), "rows in each cluster");
}

#[test]
fn a_category_means_gower_and_a_method_that_fits() {
    let settings = Settings {
        methods: vec![Method::Ward],
        ..with_ks(2..=4)
    };
    let mut rig = few_penguins(settings);
    assert_shows(&rig.press("→4 "), "Gower");
    assert_eq!(metric(&rig), Metric::Gower);
    assert_eq!(rig.app.selection.choice, Choice::Found(Method::Medoids, 3));
    assert_snapshot!("medoids_under_gower", rig.press("2"));
    rig.press("M");
    assert_eq!(rig.app.method(), Method::Average);
    rig.press("M");
    assert_eq!(rig.app.method(), Method::Medoids);
    rig.press("u");
    assert_eq!(metric(&rig), Metric::Euclidean);
    assert_eq!(rig.app.selection.choice, Choice::Found(Method::Ward, 3));
}

#[test]
fn only_metrics_that_can_work_come_round() {
    use Metric::*;
    let mut counts = few_penguins(with_ks([2]));
    assert_eq!(
        round_of_metrics(&mut counts),
        [
            Euclidean,
            Sqeuclidean,
            Manhattan,
            Cosine,
            Correlation,
            Gower,
            Braycurtis
        ]
    );
    let signed = "x\n-1.5\n0.5\n4.5\n5.5\n";
    let mut signed = Rig::new(signed, with_ks([2]), (80, 24));
    assert_eq!(
        round_of_metrics(&mut signed),
        [Euclidean, Sqeuclidean, Manhattan, Gower]
    );
}

#[test]
fn a_chosen_method_outlasts_changes_until_it_cannot_work() {
    let mut rig = few_penguins(with_ks(2..=3));
    rig.press("MMMmmmm");
    assert_eq!(rig.app.clustering().unwrap().method(), Some(Method::Ward));
    assert_shows(&rig.press("m"), "medoids replaces Ward");
    assert_eq!(
        rig.app.clustering().unwrap().method(),
        Some(Method::Medoids)
    );
}

#[test]
fn components_and_logs_are_switched() {
    let mut rig = few_penguins(with_ks([2]));
    let dimensions = |rig: &Rig| rig.app.study().unwrap().geometry.points().dims();
    for expected in [2, 3, 4] {
        rig.press("p");
        assert_eq!(dimensions(&rig), expected);
    }
    assert_shows(&rig.press("4L"), "not a numeric feature");
    rig.press("jjL");
    assert_eq!(rig.app.study().unwrap().logged(), [2]);
    rig.press("1L");
    assert!(rig.app.study().unwrap().logged().is_empty());
}

#[test]
fn every_view_works_on_a_given_matrix() {
    let mut rig = Rig::new(TOWNS, Settings::default(), (80, 24));
    assert_eq!(metric(&rig), Metric::Precomputed);
    assert_snapshot!("clusters_of_a_matrix", rig.press("2"));
    for keys in ["1", "3", "4", "6", "M"] {
        assert!(!rig.press(keys).contains("computing"), "{}", rig.screen());
    }
    assert_shows(&rig.screen(), "Ford");
    assert_shows(&rig.press("4j "), "no features");
    assert!(round_of_metrics(&mut rig).contains(&Metric::Euclidean));
    assert_eq!(metric(&rig), Metric::Precomputed);
}

#[test]
fn the_headline_names_another_method_that_takes_the_star() {
    let mut taken = 0;
    // Too few rows for a survey of groups, so the highest score is the answer.
    for seed in 1..30 {
        let places: Vec<(i32, i32)> = (1..10)
            .map(|at| (at * at * seed % 37, at * at * at * (seed + 3) % 41))
            .collect();
        let mut text = "town,a,b,c,d,e,f,g,h,i\n".to_owned();
        for (name, from) in ('a'..).zip(&places) {
            text.push(name);
            for to in &places {
                text += &format!(",{}", (from.0 - to.0).abs() + (from.1 - to.1).abs());
            }
            text.push('\n');
        }
        let mut rig = Rig::new(&text, Settings::default(), (120, 36));
        let screen = rig.press("M");
        let outcome = rig.app.outcome().unwrap();
        let answer = outcome.answer();
        if answer.method() != outcome.best().method() {
            let method = answer.method().unwrap().title();
            assert_shows(
                &screen,
                &format!("Best is {method} with k = {}", answer.k()),
            );
            taken += 1;
        }
    }
    assert!(taken > 0);
}
