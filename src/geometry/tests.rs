use ndarray::Array2;
use proptest::prelude::*;
use rand::RngExt;

use super::*;
use crate::methods::groups;
use crate::partition::{Grouping, Partition};
use crate::progress::Progress;
use crate::score::Scorer;
use crate::testing::{assert_close, blobs, cases, oracle_by, plain_distance, rng};

const METRICS: [Metric; 6] = [
    Metric::Euclidean,
    Metric::Manhattan,
    Metric::Gower,
    Metric::Braycurtis,
    Metric::Haversine,
    Metric::Precomputed,
];

/// Rows that suit the metric, and the columns that are categories. Row `i` is in group `i % groups`.
fn suited(metric: Metric, rows: usize, groups: usize, seed: u64) -> (Array2<f64>, Vec<usize>) {
    let mut matrix = blobs(rows, 4, groups, 8.0, seed);
    let mut rng = rng(seed);
    match metric {
        Metric::Gower => {
            let categories: Vec<usize> = [1, 3, 0, 2].into_iter().take(seed as usize % 5).collect();
            for &dim in &categories {
                matrix
                    .column_mut(dim)
                    .mapv_inplace(|_| rng.random_range(0..2 + dim as u32).into());
            }
            return (matrix, categories);
        }
        Metric::Braycurtis => matrix.mapv_inplace(|value| (value + 40.0).round()),
        Metric::Haversine => {
            matrix =
                Array2::from_shape_fn((rows, 2), |(row, dim)| matrix[[row, dim]] * [2.0, 9.0][dim])
        }
        Metric::Precomputed => {
            matrix = Array2::from_shape_fn((rows, rows), |(a, b)| {
                plain_distance(matrix.view(), Metric::Euclidean, &[], a, b)
            })
        }
        _ => {}
    }
    (matrix, Vec::new())
}

proptest! {
    #![proptest_config(cases(60))]

    #[test]
    fn distances_and_scores_match_their_definitions(metric in 0..METRICS.len(), rows in 4..50usize, k in 2..12usize, seed: u64) {
        let metric = METRICS[metric];
        let (matrix, categories) = suited(metric, rows, 3, seed);
        let geometry = &*with_categories(metric, matrix.to_shared(), &categories);
        let plain = |a, b| plain_distance(matrix.view(), metric, &categories, a, b);

        let picked = [rows - 1, 0, 2];
        let mut found = [0.0; 2];
        geometry.subset(&picked).distances(0, 1, &mut found);
        for (found, other) in found.into_iter().zip(&picked[1..]) {
            assert_close(found, plain(picked[0], *other), 1e-8 * found);
        }

        let labels: Vec<Option<usize>> = (0..rows).map(|row| (row != 3).then_some(row % k)).collect();
        let grouping = Grouping::new(geometry, Partition::from_keys(labels.iter().copied()));
        let scores = Scorer { geometry, progress: &Progress::default() }.exact(&[&grouping]).unwrap().remove(0);
        for (row, _) in grouping.partition.assigned() {
            let [_, b, s] = oracle_by(plain, &labels, row);
            assert_close(scores.row(row).unwrap().s(), s, 1e-7);
            assert_close(scores.row(row).unwrap().b(), b, 1e-7 * b);
        }
    }
}

#[test]
fn the_date_line_and_the_poles_are_one_place_each() {
    let places = ndarray::array![
        [10.0, 180.0],
        [10.0, -180.0],
        [90.0, 5.0],
        [90.0, 77.0],
        [-90.0, 0.0]
    ];
    let geometry = of(Metric::Haversine, places.into_shared());
    assert_eq!(geometry.distinct_rows(9), 3);
    let mut pole_to_pole = [0.0];
    geometry.distances(2, 4, &mut pole_to_pole);
    assert_close(pole_to_pole[0], 20_015.114, 1e-3);
}

#[test]
fn an_embedding_gives_back_euclidean_distances() {
    let (matrix, _) = suited(Metric::Precomputed, 400, 6, 1);
    let geometry = of(Metric::Precomputed, matrix.to_shared());
    let points = geometry.points();
    for (a, b) in [(0, 1), (7, 399), (200, 206)] {
        assert_close(
            squared_distance(points.row(a), points.row(b)).sqrt(),
            matrix[[a, b]],
            1e-6,
        );
    }
}

#[test]
fn estimates_cover_the_exact_score_under_any_distance() {
    for metric in [Metric::Braycurtis, Metric::Haversine] {
        let geometry = &*of(metric, suited(metric, 1500, 5, 2).0.into_shared());
        let grouping = Grouping::new(
            geometry,
            Partition::from_keys((0..1500).map(|row| Some(row % 5 % 3))),
        );
        let scorer = Scorer {
            geometry,
            progress: &Progress::default(),
        };
        let exact = scorer.exact(&[&grouping]).unwrap()[0].mean;
        let is_covered = |&seed: &u64| {
            let estimate = scorer
                .estimate(&[(&grouping, None)], 200, seed)
                .unwrap()
                .remove(0);
            !estimate.is_exact() && (estimate.mean - exact).abs() <= estimate.margin
        };
        assert!((0..40).filter(is_covered).count() >= 35, "{metric:?}");
        assert_eq!(grouping.inertia().is_some(), metric.has_coordinates());
    }
}

#[test]
fn groups_are_found_under_every_metric_and_random_categories_make_none() {
    let count = |metric, (matrix, categories): (Array2<f64>, Vec<usize>)| {
        let geometry = with_categories(metric, matrix.into_shared(), &categories);
        groups::find(&*geometry, 0, &Progress::default())
            .unwrap()
            .k()
    };
    for metric in METRICS {
        assert_eq!(count(metric, suited(metric, 300, 3, 5)), 3, "{metric:?}");
    }
    for seed in 1..5 {
        assert_eq!(
            count(Metric::Gower, suited(Metric::Gower, 600, 1, seed)),
            1,
            "{seed}"
        );
    }
}
