use std::f64::consts::TAU;

use ndarray::{Array2, array};
use proptest::prelude::*;
use rand::RngExt;
use serde_json::json;

use super::*;
use crate::geometry::{self, squared_distance};
use crate::methods::{self, Effort, Task};
use crate::partition::Partition;
use crate::testing::{assert_refused, blobs, cases, normal, plain_distance, rng};

const METRICS: [Metric; 7] = [
    Metric::Euclidean,
    Metric::Sqeuclidean,
    Metric::Manhattan,
    Metric::Cosine,
    Metric::Gower,
    Metric::Braycurtis,
    Metric::Haversine,
];
const METHODS: [Method; 6] = [
    Method::KMeans,
    Method::Medoids,
    Method::Mixture,
    Method::Ward,
    Method::Average,
    Method::Groups,
];

fn categories(metric: Metric) -> &'static [usize] {
    if metric == Metric::Gower { &[1] } else { &[] }
}

/// Touching blobs that suit the metric. Coarse ones are full of ties and repeats.
fn prepared(metric: Metric, count: usize, is_coarse: bool, seed: u64) -> Array2<f64> {
    let dims = if metric == Metric::Haversine { 2 } else { 3 };
    let mut rows = blobs(count, dims, 3, 2.0, seed);
    if is_coarse {
        rows.mapv_inplace(|value| 0.3 * value.round() + 0.1);
    }
    match metric {
        Metric::Cosine => {
            for mut row in rows.rows_mut() {
                row /= row.dot(&row).sqrt();
            }
        }
        Metric::Braycurtis => rows.mapv_inplace(f64::abs),
        Metric::Gower => rows.column_mut(1).mapv_inplace(|value| value.abs().round()),
        _ => {}
    }
    rows
}

fn cluster(metric: Metric, rows: &Array2<f64>, method: Method, k: usize) -> Grouping {
    let geometry = geometry::with_categories(metric, rows.to_shared(), categories(metric));
    let task = Task {
        geometry: &*geometry,
        ks: &[k],
        seed: 0,
        effort: Effort::Thorough,
        progress: &Progress::default(),
        trees: None,
    };
    methods::of(method).cluster(task).unwrap().swap_remove(0)
}

fn labelled(rows: &Array2<f64>, label: impl FnMut(usize) -> Option<usize>) -> Grouping {
    let partition = Partition::from_keys((0..rows.nrows()).map(label));
    Grouping::new(
        &*geometry::of(Metric::Euclidean, rows.to_shared()),
        partition,
    )
}

/// As it is after saving and loading.
fn fit(metric: Metric, rows: &Array2<f64>, grouping: &Grouping, method: Option<Method>) -> Placer {
    let placer = Placer::fit(metric, rows.view(), categories(metric), grouping, method).unwrap();
    let loaded: Placer = serde_json::from_str(&serde_json::to_string(&placer).unwrap()).unwrap();
    assert_eq!(loaded, placer);
    assert_eq!(loaded.check(rows.ncols(), grouping.partition.k()), Ok(()));
    loaded
}

fn place(placer: &Placer, metric: Metric, rows: &Array2<f64>) -> Placed {
    placer
        .place(
            metric,
            rows.view(),
            categories(metric),
            &Progress::default(),
        )
        .unwrap()
}

fn misplaced(placed: &Placed, grouping: &Grouping) -> usize {
    let rows = grouping.partition.assigned();
    rows.filter(|&(row, cluster)| placed.clusters[row] as usize != cluster)
        .count()
}

fn far_count(placed: &Placed) -> usize {
    placed.far.iter().filter(|&&far| far).count()
}

fn point_count(placer: &Placer) -> usize {
    placer
        .clusters
        .iter()
        .map(|cluster| cluster.points.len())
        .sum()
}

/// Row `i` is on ring `i % 2`. Each ring is an x for its middle, and a radius.
fn rings(rings: [(f64, f64); 2], seed: u64) -> Array2<f64> {
    let mut rng = rng(seed);
    let mut rows = Array2::zeros((1000, 2));
    for (at, mut row) in rows.rows_mut().into_iter().enumerate() {
        let (middle, radius) = rings[at % 2];
        let radius = radius + 0.2 * normal(&mut rng);
        let angle = TAU * rng.random::<f64>();
        row[0] = middle + radius * angle.cos();
        row[1] = radius * angle.sin();
    }
    rows
}

proptest! {
    #![proptest_config(cases(4))]

    #[test]
    fn own_rows_get_their_clusters_back(seed: u64, count in 30..300_usize, k in 2..6_usize, is_coarse: bool) {
        for metric in METRICS {
            let rows = prepared(metric, count, is_coarse, seed);
            for method in METHODS {
                let needs_means = matches!(method, Method::KMeans | Method::Mixture | Method::Ward);
                if needs_means && !metric.has_coordinates() {
                    continue;
                }
                let grouping = cluster(metric, &rows, method, k);
                let placer = fit(metric, &rows, &grouping, Some(method));
                let placed = place(&placer, metric, &rows);
                let is_exact = matches!(method, Method::KMeans | Method::Medoids);
                let allowed = if is_exact { 0 } else { count / 100 };
                prop_assert!(misplaced(&placed, &grouping) <= allowed, "{metric:?} {method:?}");
                prop_assert_eq!(misplaced(&placed, &grouping), placer.misplaced_rows());
                prop_assert!(far_count(&placed) <= count / 200, "{metric:?} {method:?}");
            }
        }
    }

    #[test]
    fn medoids_place_as_the_plain_distance_does(seed: u64) {
        for metric in METRICS {
            let rows = prepared(metric, 60, false, seed);
            let medoids = vec![0, 1, 2];
            let grouping = labelled(&rows, |row| Some(row % 3)).around(medoids.clone());
            let placed = place(&fit(metric, &rows, &grouping, Some(Method::Medoids)), metric, &rows);
            for row in 0..rows.nrows() {
                let distance = |medoid| plain_distance(rows.view(), metric, categories(metric), row, medoid);
                let chosen = distance(placed.clusters[row] as usize);
                prop_assert!(medoids.iter().all(|&medoid| chosen <= distance(medoid) + 1e-9));
            }
        }
    }

    #[test]
    fn random_labels_with_rows_left_out_come_back(seed: u64) {
        for metric in METRICS {
            let rows = prepared(metric, 300, false, seed);
            let mut rng = rng(seed);
            let grouping = labelled(&rows, |row| (row % 7 > 0).then(|| rng.random_range(0..3)));
            let placer = fit(metric, &rows, &grouping, None);
            prop_assert!(placer.holds_rows());
            prop_assert!(misplaced(&place(&placer, metric, &rows), &grouping) <= 2);
        }
    }

    #[test]
    fn rings_are_traced_and_their_middles_are_far(seed: u64) {
        let nested = [(0.0, 5.0), (0.0, 10.0)];
        let apart = [(0.0, 5.0), (30.0, 5.0)];
        for layout in [nested, apart] {
            let rows = rings(layout, seed);
            let grouping = labelled(&rows, |row| Some(row % 2));
            let placer = fit(Metric::Euclidean, &rows, &grouping, Some(Method::Groups));
            prop_assert!(point_count(&placer) <= 100);
            let fresh = place(&placer, Metric::Euclidean, &rings(layout, !seed));
            prop_assert!(misplaced(&fresh, &grouping) <= 10);
            prop_assert!(far_count(&fresh) <= 10);
            let probes = array![[0.0, 0.0], [0.0, 5.0], [0.0, 50.0], [1e300, 0.0]];
            prop_assert_eq!(place(&placer, Metric::Euclidean, &probes).far, [true, false, true, true]);
        }
    }

    #[test]
    fn plain_blobs_need_only_their_centres(seed: u64) {
        for dims in [2, 40] {
            let mut rows = blobs(1200, dims, 1, 0.0, seed);
            for (at, mut row) in rows.rows_mut().into_iter().enumerate() {
                row[0] += 12.0 * (at % 3) as f64;
            }
            let fitted = rows.slice(ndarray::s![..600, ..]).to_owned();
            let grouping = labelled(&fitted, |row| Some(row % 3));
            let placer = fit(Metric::Euclidean, &fitted, &grouping, Some(Method::Ward));
            prop_assert!(!placer.holds_rows());
            prop_assert_eq!(point_count(&placer), 3);
            prop_assert!(far_count(&place(&placer, Metric::Euclidean, &rows)) <= 12);
        }
    }
}

#[test]
fn kmeans_that_stopped_early_comes_back_whole() {
    for (dims, k) in [(2, 5), (8, 6)] {
        let rows = blobs(20_000, dims, 1, 0.0, 1);
        let row = |row: usize| rows.row(row).to_slice().unwrap();
        let mut centres = rows.slice(ndarray::s![..k, ..]).to_owned();
        let mut partition = Partition::from_codes(std::iter::empty(), k);
        for _ in 0..15 {
            let distance =
                |at, centre| squared_distance(row(at), centres.row(centre).to_slice().unwrap());
            let nearest = |at| {
                (0..k)
                    .map(|centre| (distance(at, centre).to_bits(), centre))
                    .min()
            };
            partition = Partition::from_codes((0..rows.nrows()).map(|at| Some(nearest(at)?.1)), k);
            centres = partition.means(dims, |at| row(at).iter().copied());
        }
        let grouping = labelled(&rows, |row| partition.cluster_of(row));
        let means = fit(Metric::Euclidean, &rows, &grouping, Some(Method::Ward));
        assert!(means.misplaced_rows() > 0);
        let placer = fit(Metric::Euclidean, &rows, &grouping, Some(Method::KMeans));
        assert_eq!(
            misplaced(&place(&placer, Metric::Euclidean, &rows), &grouping),
            0
        );
        assert!(!placer.holds_rows());
    }
}

#[test]
fn equal_rows_follow_their_majority() {
    let rows = array![[0.0], [0.0], [0.0], [0.0], [5.0], [5.0]];
    let grouping = labelled(&rows, |row| Some([0, 1, 1, 1, 2, 2][row]));
    let placer = fit(Metric::Euclidean, &rows, &grouping, None);
    assert_eq!(
        place(&placer, Metric::Euclidean, &rows).clusters,
        [1, 1, 1, 1, 2, 2]
    );
    assert_eq!(placer.misplaced_rows(), 1);
}

#[test]
fn the_centre_of_a_lone_row_is_that_row() {
    let rows = array![[0.0], [1.0], [9.0]];
    let grouping = labelled(&rows, |row| Some(row / 2));
    assert!(fit(Metric::Euclidean, &rows, &grouping, Some(Method::KMeans)).holds_rows());
}

fn saved_gower() -> serde_json::Value {
    json!({
        "distance": {"gower": {"ranges": [{"min": 0.0, "max": 8.0}, null]}},
        "holds_rows": true,
        "misplaced_rows": 0,
        "clusters": [
            {"reach": 0.078125, "points": [[0.0, 0.0]]},
            {"reach": 0.078125, "points": [[1.0, 1.0]]},
        ],
    })
}

#[test]
fn gower_keeps_its_format_and_its_ranges() {
    let rows = array![[0.0, 0.0], [1.0, 0.0], [7.0, 1.0], [8.0, 1.0]];
    let grouping = labelled(&rows, |row| Some(row / 2)).around(vec![0, 3]);
    let placer = fit(Metric::Gower, &rows, &grouping, Some(Method::Medoids));
    assert_eq!(serde_json::to_value(&placer).unwrap(), saved_gower());

    let new = array![[7.5, 1.0], [7.5, 2.0], [4.0, 2.0], [800.0, 1.0]];
    let placed = place(&placer, Metric::Gower, &new);
    assert_eq!(placed.clusters, [1, 1, 0, 1]);
    assert_eq!(placed.far, [false, true, true, true]);
    assert_eq!(
        place(&placer, Metric::Gower, &array![[7.5, 1.0]]).far,
        [false]
    );
    assert!(
        place(&placer, Metric::Gower, &Array2::zeros((0, 2)))
            .far
            .is_empty()
    );
}

#[test]
fn damage_is_refused() {
    let damages = [
        ("/clusters", json!([])),
        ("/clusters/1/points/0", json!([1.0])),
        ("/clusters/0/reach", json!(-1.0)),
        ("/distance/gower/ranges", json!([null])),
        ("/distance/gower/ranges", json!([null, null])),
        ("/distance", json!("haversine")),
        ("/distance", json!("manhattan")),
    ];
    for (path, value) in damages {
        let mut saved = saved_gower();
        *saved.pointer_mut(path).unwrap() = value;
        let placer: Placer = serde_json::from_value(saved).unwrap();
        let rows = array![[1.0, 0.0]];
        let placed = placer.place(Metric::Gower, rows.view(), &[1], &Progress::default());
        assert_refused(placed, "damaged");
    }
    let placer: Placer = serde_json::from_value(saved_gower()).unwrap();
    assert!(placer.check(2, 3).is_err());
}
