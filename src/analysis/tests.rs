mod answer;

use std::sync::Arc;

use ndarray::Array2;
use rand::RngExt;

use super::*;
use crate::partition::{Comparison, Partition};
use crate::progress::Progress;
use crate::report::facts;
use crate::settings::Method;
use crate::settings::{Metric, Scale, Settings};
use crate::testing::*;

fn means(outcome: &Outcome) -> Vec<String> {
    outcome
        .clusterings
        .iter()
        .map(|clustering| format!("{:.4}", clustering.scores.mean))
        .collect()
}

fn kinds(outcome: &Outcome) -> Vec<&'static str> {
    outcome
        .verdict
        .findings
        .iter()
        .map(|finding| finding.kind())
        .collect()
}

fn line(values: &[i32]) -> String {
    values
        .iter()
        .fold("x\n".to_owned(), |text, value| format!("{text}{value}\n"))
}

/// Tight groups on a square grid.
fn grid(side: usize) -> String {
    let mut rng = rng(1);
    to_csv(&Array2::from_shape_fn(
        (side * side * 20, 2),
        |(row, dim)| 12.0 * [row % side, row / side % side][dim] as f64 + normal(&mut rng),
    ))
}

#[test]
fn the_five_points_have_two_truths() {
    let given = analyse(FIVE_POINTS, with_labels("k2,k3,k4,k5")).unwrap();
    assert_eq!(
        (means(&given).join(" "), given.best().name.as_str()),
        ("0.5997 0.6238 0.3369 0.0000".to_owned(), "k3")
    );
    let swept = analyse(FIVE_POINTS, Settings::default()).unwrap();
    assert_eq!(
        (means(&swept).join(" "), swept.best().k()),
        ("0.6536 0.6238 0.3369 0.0000".to_owned(), 2)
    );
    assert_close(swept.best().grouping.inertia().unwrap(), 57.36, 0.005);
    assert_eq!(swept.verdict.structure, None);
}

#[test]
fn the_default_sweep_goes_on_while_the_score_rises() {
    let outcome = analyse(&grid(4), Settings::default()).unwrap();
    assert_eq!(
        (
            outcome.best().k(),
            outcome.clusterings.len() + 1,
            outcome.verdict.structure
        ),
        (16, 20, Some(true))
    );
    assert_eq!(
        analyse(PENGUINS, Settings::default())
            .unwrap()
            .clusterings
            .last()
            .unwrap()
            .k(),
        10
    );
}

#[test]
fn a_large_sweep_that_goes_on_ends_with_exact_scores() {
    let csv = to_csv(&blobs(25_000, 14, 14, 30.0, 1));
    let settings = Settings {
        methods: vec![Method::KMeans],
        ..Settings::default()
    };
    let outcome = analyse(&csv, settings).unwrap();
    assert_eq!(outcome.best().k(), 14);
    assert_eq!(outcome.clusterings.last().unwrap().k(), 20);
    assert!(outcome.clusterings.iter().all(|it| it.scores.is_exact()));
}

#[test]
fn a_great_many_places_get_every_rows_score_without_the_exact_pass() {
    let places = blobs(EXACT_UP_TO + 1, 2, 2, 10.0, 1);
    let settings = Settings {
        metric: Some(Metric::Haversine),
        ..with_ks(2..=2)
    };
    let outcome = analyse(&to_csv(&places), settings).unwrap();
    let progress = Progress::default();
    let scored = outcome
        .answer()
        .with_every_row(&outcome.study, &progress)
        .unwrap();
    let exact = outcome
        .study
        .scorer(&progress)
        .rows(scored.partition(), &[7])
        .unwrap();
    let estimates = scored.row_estimates().unwrap();
    assert_close(
        estimates.score(7).s(),
        exact[0].s(),
        estimates.margin(7).into(),
    );
}

#[test]
fn each_finding_appears_when_it_should() {
    assert_eq!(
        kinds(&analyse(PENGUINS, Settings::default()).unwrap()),
        [""; 0]
    );
    assert_eq!(
        kinds(&analyse(&grid(4), with_ks(13..=14)).unwrap()),
        ["still_rising"]
    );
    assert_eq!(
        kinds(&analyse(&line(&[0, 1, 10, 11, 80, 81, 90, 91]), Settings::default()).unwrap()),
        ["near_tie"]
    );
    assert_eq!(
        kinds(&analyse(&line(&[0, 0, 9, 9]), with_ks(2..=5)).unwrap()),
        ["k_capped"]
    );
    assert!(
        kinds(&analyse(&line(&(0..100).collect::<Vec<_>>()), Settings::default()).unwrap())
            .contains(&"no_gaps")
    );
    assert!(kinds(&analyse(&grid(2), with_ks([5])).unwrap()).contains(&"weak_clusters"));

    let outlier = analyse(
        "name,x\nAl,0\nBo,1\nCy,10\nDi,11\nEd,1000\n",
        Settings::default(),
    )
    .unwrap();
    assert_eq!(
        facts::caveats(&outlier)[0],
        "k = 2 wins by splitting off row 5 (Ed); leave it out to see the rest."
    );
    let noisy = analyse("x,g\n0,0\n1,0\n10,1\n11,1\n30,-1\n4,\n", with_labels("g")).unwrap();
    assert!(
        facts::caveats(&noisy)[0]
            .contains("leaves out 33% of the rows (1 labelled -1 and 1 blank)")
    );
}

#[test]
fn doubtful_choices_of_features_are_raised() {
    let text = "x,y,dose,mine,theirs\n0.5,1.5,3,a,0\n1.5,2.5,<LOD,a,0\n8.5,9.5,<LOD,b,1\n9.5,8.5,4,b,-1\n9.5,7.5,5,b,1\n";
    let doubts = facts::notes(&study(text, with_labels("mine")).unwrap());
    assert!(
        doubts[0].contains("not numbers: `dose`")
            && doubts[1].contains("could be labels: `theirs`"),
        "{doubts:?}"
    );
    assert!(super::doubts(&study(PENGUINS, with_labels("species")).unwrap()).is_empty());
}

#[test]
fn hopeless_requests_are_refused() {
    assert_refused(
        analyse("x,y\n2,3\n2,3\n2,3\n", Settings::default()),
        "identical",
    );
    assert_refused(analyse(&line(&[1, 2, 9]), with_ks([7])), "k can be 2 to 3");
    assert_refused(
        analyse("x\n1e200\n2\n3\n", Settings::default()),
        "beyond the limit",
    );
    assert_refused(
        analyse(&to_csv(&blobs(1100, 1, 1, 0.0, 0)), with_ks([1001])),
        "limit for k-means is 1,000",
    );
}

#[test]
fn the_gap_test_tells_groups_from_clouds() {
    let structure = |matrix: Array2<f64>| {
        analyse(&to_csv(&matrix), with_ks(2..=6))
            .unwrap()
            .verdict
            .structure
    };
    for (seed, dims) in [(1, 1), (2, 2), (3, 8), (4, 60)] {
        let mut rng = rng(seed);
        let groups = Array2::from_shape_fn((300, dims), |(row, dim)| {
            normal(&mut rng)
                + if dim == 0 {
                    7.0 * (row % 3) as f64
                } else {
                    0.0
                }
        });
        assert_eq!(structure(groups), Some(true), "{dims}");
        assert_eq!(
            structure(Array2::from_shape_simple_fn((300, dims), || normal(
                &mut rng
            )
            .exp())),
            Some(false),
            "{dims}"
        );
        assert_eq!(
            structure(Array2::from_shape_simple_fn((300, dims), || rng
                .random_range(1..6)
                .into())),
            Some(false),
            "{dims}"
        );
    }
}

#[test]
fn many_slices_of_one_cloud_have_no_gaps() {
    let mut rng = rng(5);
    let cube = to_csv(&Array2::from_shape_simple_fn((1500, 10), || rng.random()));
    for k in [40, 50, 60] {
        assert_eq!(
            analyse(&cube, with_ks([k])).unwrap().verdict.structure,
            Some(false)
        );
    }
}

#[test]
fn auto_scales_units_but_not_clusters() {
    let mut rng = rng(2);
    let mut applied = |first: &dyn Fn(usize, f64) -> f64, offset: f64, settings: Settings| {
        let matrix = Array2::from_shape_fn((150, 2), |(row, dim)| {
            offset
                + if dim == 0 {
                    first(row, normal(&mut rng))
                } else {
                    normal(&mut rng)
                }
        });
        study(&to_csv(&matrix), settings).unwrap().scaling.applied
    };
    let plain = Settings::default;
    assert_eq!(applied(&|_, noise| 3.0 * noise, 50.0, plain()), Scale::None);
    assert_eq!(
        applied(&|_, noise| 20.0 * noise, 50.0, plain()),
        Scale::Zscore
    );
    assert_eq!(
        applied(&|row, noise| 50.0 * (row % 3) as f64 + noise, 50.0, plain()),
        Scale::None
    );
    assert_eq!(
        applied(
            &|row, noise| 500.0 * (row % 3) as f64 + noise,
            50.0,
            plain()
        ),
        Scale::Zscore
    );
    assert_eq!(applied(&|_, noise| 50.0 * noise, 0.0, plain()), Scale::None);
    assert_eq!(
        applied(&|_, noise| 500.0 * noise, 0.0, plain()),
        Scale::Zscore
    );
    assert_eq!(
        applied(
            &|_, noise| 500.0 * noise,
            50.0,
            Settings {
                metric: Some(Metric::Cosine),
                ..plain()
            }
        ),
        Scale::None
    );
    assert_eq!(
        study(PENGUINS, with_labels("species"))
            .unwrap()
            .scaling
            .applied,
        Scale::None
    );
}

#[test]
fn the_adjusted_rand_index_matches_scikit_learn() {
    type Rule = fn(usize) -> usize;
    // From sklearn.metrics.adjusted_rand_score, version 1.9.1.
    let known: [(usize, Rule, Rule, f64); 5] = [
        (500, |i| i % 3, |i| i % 6 / 2, 0.2469834881787956),
        (
            500,
            |i| i / 100,
            |i| (i + i * i % 37) / 90,
            0.4886315279532068,
        ),
        (500, |i| i * i % 7, |i| i * i * i % 5, -0.006455826096471108),
        (4, |i| i.max(1), |i| i / 2, 0.571_428_571_428_571_4),
        (3, |i| i, |i| 2 - i, 1.0),
    ];
    for (rows, first, second, wanted) in known {
        let partition = |rule: Rule| Partition::from_keys((0..rows).map(|row| Some(rule(row))));
        assert_close(
            Comparison::new(&partition(first), &partition(second)).adjusted_rand,
            wanted,
            1e-12,
        );
    }
}

#[test]
fn labels_are_compared_with_kmeans_at_their_own_k() {
    let outcome = analyse(
        PENGUINS,
        Settings {
            ks: vec![2],
            ..with_labels("species")
        },
    )
    .unwrap();
    assert_eq!(outcome.clusterings.len(), 2);
    assert_eq!(
        outcome.clusterings[0]
            .comparison
            .as_ref()
            .unwrap()
            .row(2, 3),
        [0, 0, 123]
    );
}

#[test]
fn clusters_keep_their_colour_and_place_from_k_to_k() {
    let outcome = analyse(&line(&[0, 1, 2, 100, 101, 20, 21]), with_ks(2..=3)).unwrap();
    let [two, three] = &outcome.clusterings[..] else {
        panic!()
    };
    assert_eq!(
        (&three.appearance.colors, &three.appearance.order),
        (&vec![0, 1, 2], &vec![0, 2, 1])
    );
    assert_eq!(
        facts::change(two, three),
        "From k = 2: one cluster split into 1 and 3."
    );
    assert_eq!(
        facts::change(three, two),
        "From k = 3: two clusters merged into cluster 1."
    );
}

#[test]
fn a_profile_is_in_the_files_own_units() {
    let outcome = analyse(PENGUINS, with_ks([2])).unwrap();
    let gentoo = &profiles(&outcome.study, outcome.best())[1];
    let center = &centers(&outcome.study, outcome.best().partition())[1];
    assert_close(center[3].unwrap(), 5076.016, 1e-3);
    assert_eq!(gentoo.traits[0].column, outcome.study.features.columns[2]);
    assert_eq!(gentoo.make_up[0].shares, [("Gentoo".to_owned(), 1.0)]);
    let s = |point: usize| outcome.best().scores.rank_key(point);
    assert_eq!(
        [s(gentoo.typical[0]), s(gentoo.doubtful[0])].map(f64::from),
        [0.0, 1.0].map(|share| outcome.best().scores.clusters[1].curve.quantile(share))
    );
}

#[test]
fn the_map_shows_the_known_share_of_the_penguins() {
    let projection = Projection::new(
        &study(PENGUINS, Settings::default()).unwrap(),
        &Progress::default(),
    )
    .unwrap();
    assert_eq!(projection.axes, ["PC1 69%", "PC2 19%"]);
    assert_close(projection.share, 0.8816, 1e-3);
}

#[test]
fn estimates_are_narrow_repeatable_and_refine_to_the_exact_scores() {
    let (text, progress) = (to_csv(&blobs(12_000, 6, 4, 2.0, 3)), Progress::default());
    let estimated = |ks: &[usize]| {
        let mut sweep = Sweep::new(study(&text, with_ks(ks.to_vec())).unwrap(), 5000, &progress);
        sweep.run().unwrap();
        sweep
    };
    let mut sweep = estimated(&[2, 4, 5]);
    let (rough, alone) = (sweep.outcome(), estimated(&[4]).outcome());
    let scores = |outcome: &Outcome| {
        Arc::clone(
            &outcome
                .find(Choice::Found(Method::KMeans, 4))
                .unwrap()
                .scores,
        )
    };
    assert!(scores(&rough).margin <= 0.002 && scores(&rough).sampled_rows().unwrap() >= 2000);
    assert_eq!(
        (scores(&rough).mean, scores(&rough).margin),
        (scores(&alone).mean, scores(&alone).margin)
    );
    assert!(facts::headline(&rough).contains('≈'));

    sweep.refine().unwrap();
    let exact = scores(&analyse(&text, with_ks([4])).unwrap());
    assert_eq!(
        (
            scores(&sweep.outcome()).mean,
            scores(&sweep.outcome()).margin
        ),
        (exact.mean, 0.0)
    );
    assert_close(scores(&rough).mean, exact.mean, 0.003);
}

#[test]
fn labels_with_one_cluster_are_skipped_unless_nothing_is_left() {
    let text = "x,coarse,fine\n0,a,p\n1,a,p\n10,a,q\n11,a,q\n";
    let outcome = analyse(text, with_labels("coarse,fine")).unwrap();
    assert_eq!(outcome.best().name, "fine");
    assert_eq!(kinds(&outcome), ["skipped_labels"]);
    assert!(outcome.is_skipped(Choice::Given(0)));
    assert!(!outcome.is_skipped(Choice::Given(1)));
    assert_refused(analyse(text, with_labels("coarse")), "has 1 cluster");
}

#[test]
fn rounding_makes_no_new_directions() {
    let cosine = || Settings {
        metric: Some(Metric::Cosine),
        ..Settings::default()
    };
    let roundings: [fn(f64) -> f64; 2] = [|value| value, |value| f64::from(value as f32)];
    for round in roundings {
        let rays = |count: usize| {
            let ways = [[0.1, 0.2, 0.7], [0.9, 0.3, 0.1]];
            to_csv(&Array2::from_shape_fn((40, 3), |(row, dim)| {
                round(ways[row % count][dim] * (row as f64 + 1.3))
            }))
        };
        assert_refused(analyse(&rays(1), cosine()), "point the same way");
        assert_eq!(analyse(&rays(2), cosine()).unwrap().study.max_k, 2);
    }
    // Directions that are close, with no gaps between them, are not rounded into clusters.
    let fan = Array2::from_shape_fn((40, 2), |(row, dim)| {
        (row as f64 + 1.3) * (1.0 + 2e-7 * (row * dim) as f64)
    });
    assert_eq!(analyse(&to_csv(&fan), cosine()).unwrap().study.max_k, 40);
}
