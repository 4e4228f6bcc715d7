use ndarray::Array2;
use rand::RngExt;

use super::*;
use crate::geometry;
use crate::random::Generator;
use crate::settings::Metric;
use crate::testing::{normal, oracle, rng};

const ROWS: usize = 8000;
const DIMS: usize = 4;
/// A prime, so that the rows checked do not fall in step with the clusters.
const STRIDE: usize = 41;
/// What an exact score may be off by.
const TOLERANCE: f64 = 1e-5;

type Labels = Vec<Option<usize>>;

fn in_turn(k: usize) -> Labels {
    (0..ROWS).map(|row| Some(row % k)).collect()
}

/// Each cluster is moved along a dimension of its own.
fn table(labels: &Labels, mut noise: impl FnMut(&mut Generator) -> f64) -> Array2<f64> {
    let mut rng = rng(1);
    Array2::from_shape_fn((ROWS, DIMS), |(row, dim)| {
        noise(&mut rng) + 8.0 * f64::from(labels[row] == Some(dim))
    })
}

fn estimate(rows: &Array2<f64>, labels: &Labels, metric: Metric) -> Option<RowEstimates> {
    let scorer = Scorer {
        geometry: &*geometry::of(metric, rows.to_shared()),
        progress: &Progress::default(),
    };
    let partition = Partition::from_keys(labels.iter().copied());
    scorer.estimate_rows(&partition, 0).unwrap()
}

fn assert_within_margins(rows: &Array2<f64>, labels: &Labels) {
    assert_within_margins_under(Metric::Euclidean, rows, labels);
}

fn assert_within_margins_under(metric: Metric, rows: &Array2<f64>, labels: &Labels) {
    let estimates = estimate(rows, labels, metric).unwrap();
    for row in (0..ROWS).step_by(STRIDE) {
        if labels[row].is_none() {
            continue;
        }
        let [a, b, s] = oracle(rows.view(), labels, metric, row);
        let score = estimates.score(row);
        let margin = estimates.margin(row);
        assert!(margin <= RowEstimates::WIDEST_MARGIN, "row {row}");
        let error = (score.s() - s).abs();
        assert!(error <= f64::from(margin) + TOLERANCE, "row {row}: {error}");
        if let Some(got) = score.a() {
            assert!((got - a).abs() <= 0.01 * a, "row {row}");
        }
        assert!((score.b() / b - 1.0).abs() < 0.01, "row {row}");
    }
}

#[test]
fn margins_hold_on_skewed_rows() {
    let labels = in_turn(2);
    assert_within_margins(&table(&labels, |rng| normal(rng).exp()), &labels);
}

#[test]
fn margins_hold_on_heavy_tails() {
    let labels = in_turn(2);
    let noise = |rng: &mut Generator| normal(rng) / normal(rng).hypot(normal(rng));
    assert_within_margins(&table(&labels, noise), &labels);
}

#[test]
fn margins_hold_on_unbalanced_clusters_with_a_lone_row_and_rows_left_out() {
    let label = |row: usize| match row {
        0 => Some(3),
        _ if row % 400 == STRIDE => Some(2),
        _ if row % 20 == 2 => Some(1),
        _ if row % 50 == 3 => None,
        _ => Some(0),
    };
    let labels = (0..ROWS).map(label).collect();
    assert_within_margins(&table(&labels, normal), &labels);
}

#[test]
fn margins_hold_among_more_clusters_than_a_set_has_bits() {
    let label = |row: usize| if row < 700 { 3 + row % 70 } else { row % 3 };
    let labels = (0..ROWS).map(|row| Some(label(row))).collect();
    assert_within_margins(&table(&labels, normal), &labels);
}

#[test]
fn margins_hold_on_duplicates() {
    let labels = in_turn(3);
    let noise = |rng: &mut Generator| normal(rng) * f64::from(rng.random_bool(0.2));
    assert_within_margins(&table(&labels, noise), &labels);
}

#[test]
fn margins_hold_for_places_from_a_town_to_the_whole_globe() {
    let labels = in_turn(3);
    let town = [[48.85, 2.35], [48.86, 2.33], [48.83, 2.36]];
    let opposite_and_on_the_date_line = [[10.0, 180.0], [-10.0, 0.0], [60.0, 90.0]];
    for (middles, spread) in [
        (town, 0.005),
        (opposite_and_on_the_date_line, 0.01),
        (opposite_and_on_the_date_line, 40.0),
    ] {
        let mut rng = rng(2);
        let places = Array2::from_shape_fn((ROWS, 2), |(row, dim)| {
            let degrees: f64 = middles[row % 3][dim] + spread * normal(&mut rng);
            if dim == 0 {
                degrees.clamp(-90.0, 90.0)
            } else {
                degrees
            }
        });
        assert_within_margins_under(Metric::Haversine, &places, &labels);
    }
}

#[test]
fn rows_that_one_extreme_value_squeezes_together_are_left_to_the_exact_pass() {
    let mut labels = in_turn(1);
    labels[0] = Some(1);
    let mut rows = table(&labels, normal);
    rows[[0, 0]] = 1e30;
    assert!(estimate(&rows, &labels, Metric::Euclidean).is_none());
}

#[test]
fn estimates_do_not_depend_on_the_threads() {
    let labels = in_turn(2);
    let rows = table(&labels, normal);
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
        let run = || estimate(&rows, &labels, Metric::Euclidean).unwrap();
        pool.build().unwrap().install(run)
    });
    for row in 0..ROWS {
        assert_eq!(one.score(row).s(), three.score(row).s());
        assert_eq!(one.margin(row), three.margin(row));
    }
}

#[test]
fn other_metrics_and_tiny_clusters_are_left_to_the_exact_pass() {
    let rows = table(&in_turn(2), normal);
    assert!(estimate(&rows, &in_turn(2), Metric::Manhattan).is_none());
    assert!(estimate(&rows, &in_turn(ROWS / 10), Metric::Euclidean).is_none());
}
