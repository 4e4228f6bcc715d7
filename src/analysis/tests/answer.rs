//! The answer, on tables whose groups are known by construction.

use std::cell::RefCell;

use super::*;
use crate::analysis::natural::{Agreement, nests_in};

/// Round groups of unit spread, row after row in turn.
fn groups_at(centers: &[[f64; 2]], rows_each: usize) -> Array2<f64> {
    let mut rng = rng(7);
    Array2::from_shape_fn((centers.len() * rows_each, 2), |(row, dim)| {
        centers[row % centers.len()][dim] + normal(&mut rng)
    })
}

fn three_groups() -> String {
    to_csv(&groups_at(&[[0.0, 0.0], [12.0, 0.0], [5.0, 12.0]], 40))
}

fn cloud(rows: usize, dims: usize, seed: u64) -> String {
    let mut rng = rng(seed);
    to_csv(&Array2::from_shape_simple_fn((rows, dims), || rng.random()))
}

fn by_default(text: &str) -> Outcome {
    let outcome = analyse(text, Settings::default()).unwrap();
    let headline = format!("So far: {}", facts::headline(&outcome));
    assert!(textwrap::wrap(&headline, 78).len() <= 2, "{headline}");
    outcome
}

fn with_methods(methods: &[Method]) -> Settings {
    Settings {
        methods: methods.to_vec(),
        ..Settings::default()
    }
}

fn assert_says(outcome: &Outcome, words: &str) {
    let headline = facts::headline(outcome);
    assert!(headline.contains(words), "{headline}");
}

fn partition(rule: impl Fn(usize) -> usize) -> Partition {
    Partition::from_keys((0..1000).map(|row| Some(rule(row))))
}

#[test]
fn a_k_that_finds_the_groups_stands_for_them() {
    let outcome = by_default(&three_groups());
    assert_eq!(outcome.answer().name, "k=3");
    assert_eq!(outcome.verdict.groups, Some(3));
    assert_eq!(outcome.clusterings.len(), 9);
    assert_says(&outcome, "3 groups with clear gaps");
}

#[test]
fn agreement_needs_every_group() {
    let halves = partition(|row| row / 500);
    let between = |rule: fn(usize) -> usize| Agreement::between(&halves, &partition(rule));
    assert_eq!(between(|row| row / 505), Agreement::Same);
    assert_eq!(between(|row| row / 530), Agreement::OtherBorders);
    assert_eq!(between(|row| row / 997), Agreement::FarRows);
    assert_eq!(between(|row| row % 2), Agreement::OtherShapes);

    // Swapping one small cluster for another barely moves the index.
    let with_small = |small: usize| partition(|row| if row / 5 == small { 2 } else { row / 500 });
    assert!(Comparison::new(&with_small(0), &with_small(1)).adjusted_rand > 0.95);
    assert_ne!(
        Agreement::between(&with_small(0), &with_small(1)),
        Agreement::Same
    );
}

#[test]
fn clusters_nest_only_in_fewer_that_hold_them() {
    let halves = partition(|row| row / 500);
    assert!(nests_in(&partition(|row| row / 250), &halves));
    assert!(!nests_in(&partition(|row| row / 334), &halves));
    assert!(!nests_in(&halves, &halves));
}

#[test]
fn a_cloud_has_no_groups_and_no_large_k() {
    for (rows, dims) in [(50, 2), (60, 6), (200, 4)] {
        let outcome = by_default(&cloud(rows, dims, 1));
        assert_eq!(outcome.verdict.groups, Some(1));
        assert_eq!(outcome.clusterings.len(), 9);
        assert!(!kinds(&outcome).contains(&"still_rising"));
        assert_says(&outcome, "No natural groups");
    }
}

#[test]
fn on_a_flat_curve_the_answer_is_the_smallest_of_the_tied() {
    let outcome = by_default(&cloud(60, 12, 2));
    assert!(kinds(&outcome).contains(&"flat"));
    assert!(outcome.answer().k() < outcome.best().k());
    assert_says(&outcome, "no k stands out");
}

#[test]
fn a_far_row_is_not_the_answer() {
    let outcome = by_default(&format!("{}9,9\n", cloud(100, 2, 3)));
    assert_eq!(outcome.best().partition().sizes(), [100, 1]);
    assert_eq!(outcome.verdict.groups, Some(1));
    assert!(outcome.answer().k() > 2);
    assert!(kinds(&outcome).contains(&"tiny_cluster"));
}

#[test]
fn what_is_asked_for_is_all_that_is_computed() {
    let text = three_groups();
    let ranged = analyse(&text, with_ks(4..=5)).unwrap();
    assert_eq!(ranged.verdict.groups, None);
    assert_eq!(ranged.answer().name, "k=4");

    let groups = analyse(&text, with_methods(&[Method::Groups])).unwrap();
    assert_eq!(groups.clusterings.len(), 1);
    assert_eq!(groups.answer().name, "groups");
    assert_eq!(groups.verdict.groups, Some(3));

    let both = Settings {
        ks: vec![3],
        ..with_methods(&[Method::Mixture, Method::KMeans])
    };
    let both = analyse(&text, both).unwrap();
    let names: Vec<&str> = both.clusterings.iter().map(|it| it.name.as_str()).collect();
    assert_eq!(names, ["k=3", "mixture k=3"]);
}

#[test]
fn asking_for_groups_where_there_are_none_gives_slices() {
    let outcome = analyse(&cloud(80, 2, 4), with_methods(&[Method::Groups])).unwrap();
    assert_eq!(outcome.verdict.groups, Some(1));
    assert_says(&outcome, "No natural groups. Best k is");
}

#[test]
fn neither_evidence_nor_watching_nor_stepping_moves_the_answer() {
    let progress = Progress::default();
    for text in [cloud(60, 12, 2), three_groups()] {
        let plain = by_default(&text);
        assert!(plain.clusterings.iter().all(|it| it.baseline().is_none()));

        let heard = RefCell::new(Vec::new());
        let watcher = |outcome| heard.borrow_mut().push(outcome);
        let resume = |done| {
            Sweep::new(Arc::clone(&plain.study), EXACT_UP_TO, &progress).watched(done, &watcher)
        };
        let last_heard = || -> Outcome { heard.borrow().last().cloned().unwrap() };
        resume(Vec::new()).run().unwrap();
        assert_eq!(heard.borrow()[0].verdict.groups, None);

        let mut sweep = resume(last_heard().clusterings);
        sweep.add(&[11, 25]).unwrap();
        sweep.add_evidence(plain.answer().choice).unwrap();
        let weighed = last_heard();
        assert_eq!(weighed.answer().choice, plain.answer().choice);
        assert_eq!(weighed.verdict.groups, plain.verdict.groups);
        assert!(weighed.clusterings.iter().all(|it| it.baseline().is_some()));
        assert_eq!(
            weighed.answer().stability().unwrap().len(),
            plain.answer().k()
        );
    }
}

#[test]
fn slices_of_a_round_cloud_are_unstable() {
    let progress = Progress::default();
    let study = study(&cloud(60, 12, 2), with_ks([5])).unwrap();
    let mut sweep = Sweep::new(study, EXACT_UP_TO, &progress);
    sweep.run().unwrap();
    assert!(!kinds(&sweep.outcome()).contains(&"unstable"));
    sweep
        .add_evidence(Choice::Found(Method::KMeans, 5))
        .unwrap();
    assert!(kinds(&sweep.outcome()).contains(&"unstable"));
}

#[test]
fn a_column_that_decides_alone_is_named() {
    let mut rng = rng(3);
    let mut first_caveat = |wide: fn(usize) -> usize| {
        let matrix = Array2::from_shape_fn((60, 3), |(row, dim)| match dim {
            1 => wide(row) as f64 * 1.5,
            _ => normal(&mut rng),
        });
        let unscaled = Settings {
            scale: Scale::None,
            ..with_ks([2])
        };
        facts::caveats(&analyse(&to_csv(&matrix), unscaled).unwrap()).swap_remove(0)
    };
    assert!(first_caveat(|row| row * 7 % 60).starts_with("`x2` decides the clusters"));
    assert!(first_caveat(|row| row % 2 * 21).starts_with("The clusters only repeat `x2`"));
}

#[test]
fn what_was_clustered_matters_more_than_a_tie() {
    let mut text = "customer_id,x,a,b,c,d\n".to_owned();
    for (row, x) in [0, 1, 10, 11, 80, 81, 90, 91].into_iter().enumerate() {
        let word = ["red", "blue"][row % 2];
        text += &format!("{},{x},{word},{word},{word},{word}\n", 700 + row / 2);
    }
    let outcome = by_default(&text);
    assert_eq!(
        kinds(&outcome),
        ["unused_columns", "repeated_ids", "near_tie"]
    );
    assert!(facts::caveats(&outcome)[0].starts_with("5 of 6 columns went unused"));
}

#[test]
fn filled_rows_are_counted() {
    let filling = Settings {
        missing: crate::settings::Missing::Median,
        ..with_ks([2])
    };
    let outcome = analyse("x,y\n0,1\n1,\n9,8\n8,9\n9,9\n", filling).unwrap();
    assert!(
        outcome
            .verdict
            .findings
            .contains(&Finding::Filled { rows: 1 })
    );
}

#[test]
fn repeated_points_are_not_slices() {
    let outcome = by_default(&format!(
        "x,y\n{}",
        "0,0\n0,1.5\n1.5,0\n1.5,1.5\n".repeat(20)
    ));
    assert_eq!(outcome.answer().k(), 4);
    assert!(!kinds(&outcome).contains(&"no_gaps"));
}
