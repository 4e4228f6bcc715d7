use std::sync::Arc;

use ndarray::{Array2, Axis};

use super::*;
use crate::analysis::Study;
use crate::partition::Partition;
use crate::progress::Progress;
use crate::settings::{Method, Metric, Scale, Settings};
use crate::testing::{FIVE_POINTS, assert_close, blobs, rng, study, to_csv};

fn study_under(metric: Metric, matrix: &Array2<f64>) -> Arc<Study> {
    let settings = Settings {
        metric: Some(metric),
        scale: Scale::None,
        ..Settings::default()
    };
    study(&to_csv(matrix), settings).unwrap()
}

fn study_of(matrix: &Array2<f64>) -> Arc<Study> {
    study_under(Metric::Euclidean, matrix)
}

/// How far the usual method's score is above its baseline.
fn excess(study: &Study, k: usize) -> f64 {
    let progress = Progress::default();
    let found = study.cluster(study.method(), &[k], &progress).unwrap();
    let score = study.scorer(&progress).exact(&[&found[0]]).unwrap()[0].mean;
    score
        - baseline(study, study.method(), &[k], &progress).unwrap()[0]
            .unwrap()
            .mean
}

fn stability_at(study: &Study, k: usize) -> Vec<f64> {
    let progress = Progress::default();
    let found = study.cluster(Method::KMeans, &[k], &progress).unwrap();
    stability(study, Method::KMeans, &found[0].partition, &progress).unwrap()
}

fn from_labels(labels: &[usize]) -> Partition {
    Partition::from_keys(labels.iter().map(Some))
}

#[test]
fn stirring_keeps_means_and_covariances() {
    let before = blobs(20, 30, 2, 3.0, 1);
    let mut after = before.clone();
    twin::stir(&mut after, &mut rng(1));
    assert_ne!(after, before);
    let sums = after.sum_axis(Axis(0)) - before.sum_axis(Axis(0));
    let products = after.t().dot(&after) - before.t().dot(&before);
    for &change in sums.iter().chain(&products) {
        assert_close(change, 0.0, 1e-9);
    }
}

#[test]
fn compact_rows_keep_their_distances_beside_copies_and_an_extreme_value() {
    let mut matrix = blobs(12, 60, 3, 2.0, 1);
    let copy = matrix.row(0).to_owned();
    matrix.row_mut(1).assign(&copy);
    matrix[[5, 7]] = 1e9;
    let wide = crate::geometry::of(Metric::Euclidean, matrix.into_shared());
    let narrow = compact::of(&*wide, Method::KMeans).unwrap();
    assert_eq!(narrow.points().dims(), 12);
    let unit = wide.points().narrow.unit;
    for row in 0..12 {
        let [mut wanted, mut found] = [[0.0; 12]; 2];
        wide.distances(row, 0, &mut wanted);
        narrow.distances(row, 0, &mut found);
        for (wanted, found) in wanted.into_iter().zip(found) {
            assert_close(found * unit, wanted, 1e-3 + 1e-6 * wanted);
        }
    }
    assert!(compact::of(&*wide, Method::Groups).is_none());
}

#[test]
fn a_twin_has_each_columns_own_values() {
    let rows = blobs(50, 3, 2, 3.0, 2).mapv(|value| value.exp().round());
    let twin = twin::of(rows.view(), &mut rng(2));
    assert_ne!(twin, rows);
    for (own, twins) in rows.columns().into_iter().zip(twin.columns()) {
        let mut both = [own.to_vec(), twins.to_vec()];
        for values in &mut both {
            values.sort_by(f64::total_cmp);
        }
        assert_eq!(both[0], both[1]);
    }
}

#[test]
fn unclustered_rows_score_their_baseline() {
    let round = blobs(300, 4, 1, 0.0, 3);
    let long = &round + &(3.0 * &round.column(0).insert_axis(Axis(1)));
    let wide = blobs(30, 200, 1, 0.0, 4);
    assert_close(excess(&study_of(&round), 3), 0.0, 0.03);
    assert_close(excess(&study_of(&long), 3), 0.0, 0.03);
    assert_close(
        excess(&study_of(&round.mapv(|value| (value / 2.0).exp())), 3),
        0.0,
        0.05,
    );
    assert_close(excess(&study_of(&wide), 3), 0.0, 0.01);
    assert_close(
        excess(&study_under(Metric::Cosine, &(round + 2.0)), 3),
        0.0,
        0.04,
    );
}

#[test]
fn groups_score_above_their_baseline() {
    assert!(excess(&study_of(&blobs(200, 6, 5, 5.0, 5)), 5) > 0.15);
    assert!(excess(&study_of(&blobs(40, 200, 4, 1.0, 5)), 4) > 0.05);
}

#[test]
fn one_column_has_no_baseline() {
    let study = study_of(&blobs(40, 1, 2, 5.0, 6));
    let found = baseline(&study, Method::KMeans, &[2, 3], &Progress::default());
    assert_eq!(found.unwrap(), [None, None]);
}

#[test]
fn the_best_match_is_by_jaccard_overlap() {
    let known = from_labels(&[0, 0, 0, 0, 1, 1]);
    let found = from_labels(&[0, 0, 0, 1, 1, 1]);
    assert_eq!(
        stability::best_matches(&known, &found),
        [3.0 / 4.0, 2.0 / 3.0]
    );
}

#[test]
fn real_clusters_are_solid_and_slices_of_a_ball_are_not() {
    assert_eq!(
        stability_at(&study_of(&blobs(240, 6, 12, 9.0, 7)), 12),
        [1.0; 12]
    );
    let slices = stability_at(&study_of(&blobs(200, 6, 1, 0.0, 7)), 5);
    assert!(slices.iter().all(|&overlap| overlap < 0.85), "{slices:?}");
}

#[test]
fn chance_clusters_of_a_wide_table_are_not_solid() {
    let found = stability_at(&study_of(&blobs(60, 150, 1, 0.0, 7)), 5);
    assert!(found.iter().all(|&overlap| overlap < 0.85), "{found:?}");
}

#[test]
fn a_tiny_cluster_of_a_large_table_is_judged_under_its_own_number() {
    let mut matrix = blobs(4000, 2, 1, 0.0, 8);
    for row in [1500, 3000] {
        matrix[[row, 0]] += 500.0;
    }
    // The first two clusters are mixed at random, and the third is real.
    let labels: Vec<usize> = (0..4000)
        .map(|row| if matrix[[row, 0]] > 100.0 { 2 } else { row % 2 })
        .collect();
    let partition = from_labels(&labels).reordered(&[2, 0, 1]);
    let found = stability(
        &study_of(&matrix),
        Method::KMeans,
        &partition,
        &Progress::default(),
    )
    .unwrap();
    assert_eq!(found[0], 1.0);
    assert!(found[1] < 0.5 && found[2] < 0.5, "{found:?}");
}

#[test]
fn noise_is_near_the_spread_of_scores_over_fresh_tables() {
    let progress = Progress::default();
    let mut scores = Vec::new();
    let mut noises = Vec::new();
    for seed in 0..12 {
        let mut matrix = blobs(120, 2, 1, 0.0, seed);
        matrix
            .slice_mut(ndarray::s![..60, 0])
            .mapv_inplace(|value| value + 6.0);
        let study = study_of(&matrix);
        let found = study.cluster(Method::KMeans, &[2], &progress).unwrap();
        scores.push(study.scorer(&progress).exact(&[&found[0]]).unwrap()[0].mean);
        noises.extend(curve_noise(&study, Method::KMeans, &[2], &progress).unwrap());
    }
    let ratio = ndarray::arr1(&noises).mean().unwrap() / ndarray::arr1(&scores).std(1.0);
    assert!((0.6..1.6).contains(&ratio), "{ratio}");
}

#[test]
fn a_k_does_not_depend_on_the_other_ks_or_the_threads() {
    let study = study_of(&blobs(150, 3, 3, 2.0, 9));
    let progress = Progress::default();
    let last = |ks: &[usize]| {
        let baseline = baseline(&study, Method::KMeans, ks, &progress)
            .unwrap()
            .pop();
        let noise = curve_noise(&study, Method::KMeans, ks, &progress)
            .unwrap()
            .pop();
        (baseline, noise, stability_at(&study, 4))
    };
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(1)
        .build()
        .unwrap();
    assert_eq!(pool.install(|| last(&[7, 2, 4])), last(&[4]));
}

#[test]
fn tiny_and_repeated_tables_get_finite_evidence() {
    let repeated = to_csv(&blobs(30, 2, 1, 0.0, 1).mapv(f64::signum));
    let progress = Progress::default();
    for text in [FIVE_POINTS, &repeated, "x,y\n1.5,2.5\n3.5,0.5\n"] {
        let settings = Settings {
            metric: Some(crate::settings::Metric::Euclidean),
            ..Settings::default()
        };
        let study = study(text, settings).unwrap();
        let ks: Vec<usize> = (2..=study.max_k).collect();
        for method in [Method::KMeans, Method::Mixture, Method::Groups] {
            let mut figures = curve_noise(&study, method, &ks, &progress).unwrap();
            for found in baseline(&study, method, &ks, &progress)
                .unwrap()
                .into_iter()
                .flatten()
            {
                figures.extend([found.mean, found.spread]);
            }
            for found in study.cluster(method, &ks, &progress).unwrap() {
                figures.extend(stability(&study, method, &found.partition, &progress).unwrap());
            }
            assert!(
                figures.iter().all(|figure| figure.abs() <= 1.0),
                "{figures:?}"
            );
        }
    }
}

#[test]
fn categories_cut_from_one_cloud_are_not_well_above_their_baseline() {
    // Three columns that share a trend, each cut into levels whose codes come in no order.
    let cloud = blobs(200, 5, 1, 0.0, 3);
    let mut text = "a,b,c,x\n".to_owned();
    for row in cloud.rows() {
        for dim in 1..4 {
            let level = (row[0] + row[dim] + 2.0).clamp(0.0, 3.0) as usize;
            text += ["red,", "blue,", "pink,", "grey,"][(level + dim) % 4];
        }
        text += &format!("{}\n", row[0] + row[4]);
    }
    let settings = Settings {
        metric: Some(Metric::Gower),
        ..Settings::default()
    };
    let study = study(&text, settings).unwrap();
    assert_eq!(study.features.categories.len(), 3);
    for k in [2, 4] {
        // Cutting the twins into levels again weakens their correlations, so the baseline runs low.
        let excess = excess(&study, k);
        assert!((-0.03..0.1).contains(&excess), "{excess}");
    }
}

#[test]
fn unclustered_counts_and_places_score_their_baseline() {
    let cloud = blobs(200, 4, 1, 0.0, 3) + 8.0;
    assert_close(
        excess(&study_under(Metric::Braycurtis, &cloud), 3),
        0.0,
        0.04,
    );
    let mut text = "lat,lon\n".to_owned();
    for row in cloud.rows() {
        text += &format!("{},{}\n", row[0], (row[1] + 352.0) % 360.0 - 180.0);
    }
    let settings = Settings {
        metric: Some(Metric::Haversine),
        ..Settings::default()
    };
    assert_close(excess(&study(&text, settings).unwrap(), 3), 0.0, 0.04);
}
