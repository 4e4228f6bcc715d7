use ndarray::{Array2, s};
use proptest::prelude::*;

use super::*;
use crate::geometry;
use crate::progress::Progress;
use crate::settings::Metric;
use crate::testing::{assert_close, assert_stops_midway, blobs, cases, task};

fn measured(matrix: &Array2<f64>, metric: Metric) -> Box<dyn Geometry> {
    geometry::of(metric, matrix.to_shared())
}

fn run(geometry: &dyn Geometry, ks: &[usize]) -> Vec<Grouping> {
    Medoids
        .cluster(task(geometry, ks, &Progress::default()))
        .unwrap()
}

fn medoids(geometry: &dyn Geometry, k: usize) -> Vec<usize> {
    run(geometry, &[k])[0].medoids().unwrap().to_vec()
}

fn line(geometry: &dyn Geometry, row: usize) -> Vec<f64> {
    let mut distances = vec![0.0; geometry.len()];
    geometry.distances(row, 0, &mut distances);
    distances
}

fn total(geometry: &dyn Geometry, medoids: &[usize]) -> f64 {
    let lines: Vec<_> = medoids.iter().map(|&row| line(geometry, row)).collect();
    let least = |row: usize| {
        lines
            .iter()
            .map(|line| line[row])
            .fold(f64::INFINITY, f64::min)
    };
    (0..geometry.len()).map(least).sum()
}

/// The best of these sets of medoids.
fn best(geometry: &dyn Geometry, sets: impl Iterator<Item = Vec<usize>>) -> (f64, Vec<usize>) {
    let totals = sets.map(|set| (total(geometry, &set), set));
    totals
        .min_by(|one, other| one.0.total_cmp(&other.0))
        .unwrap()
}

fn best_swap(geometry: &dyn Geometry, medoids: &[usize]) -> (f64, Vec<usize>) {
    let swaps = (0..geometry.len() * medoids.len()).map(|code| {
        let mut swapped = medoids.to_vec();
        swapped[code % medoids.len()] = code / medoids.len();
        swapped
    });
    best(geometry, swaps)
}

/// The total of PAM as first described: add the best row k times, then make the best swap while it gains.
fn plain_pam(geometry: &dyn Geometry, k: usize) -> f64 {
    let mut medoids = Vec::new();
    for _ in 0..k {
        let additions = (0..geometry.len()).map(|row| [&medoids[..], &[row]].concat());
        medoids = best(geometry, additions).1;
    }
    loop {
        let (after, swapped) = best_swap(geometry, &medoids);
        if after >= total(geometry, &medoids) {
            return after;
        }
        medoids = swapped;
    }
}

#[track_caller]
fn assert_rows_join_their_first_nearest_medoid(geometry: &dyn Geometry, grouping: &Grouping) {
    let medoids = grouping.medoids().unwrap();
    let lines: Vec<_> = medoids.iter().map(|&row| line(geometry, row)).collect();
    for row in 0..geometry.len() {
        let nearest =
            (0..lines.len()).min_by(|&one, &other| lines[one][row].total_cmp(&lines[other][row]));
        assert_eq!(grouping.partition.cluster_of(row), nearest);
    }
}

fn metrics() -> impl Strategy<Value = Metric> {
    prop::sample::select(vec![
        Metric::Euclidean,
        Metric::Sqeuclidean,
        Metric::Manhattan,
        Metric::Braycurtis,
    ])
}

proptest! {
    #![proptest_config(cases(16))]

    #[test]
    fn tiny_tables_get_the_best_of_all_medoids(rows in 5..11usize, k in 2..5usize, metric in metrics(), seed: u64) {
        let geometry = &*measured(&blobs(rows, 3, 1, 0.0, seed).abs(), metric);
        let masks = (0..1u32 << rows).filter(|mask| mask.count_ones() as usize == k);
        let sets = masks.map(|mask| (0..rows).filter(|row| mask >> row & 1 == 1).collect());
        assert_close(total(geometry, &medoids(geometry, k)), best(geometry, sets).0, 1e-5);
    }

    #[test]
    fn no_swap_gains_and_plain_pam_does_no_better(rows in 30..80usize, k in 2..7usize, metric in metrics(), seed: u64) {
        let geometry = &*measured(&blobs(rows, 3, 4, 2.0, seed).abs(), metric);
        let medoids = medoids(geometry, k);
        let found = total(geometry, &medoids);
        prop_assert!(found <= best_swap(geometry, &medoids).0 * (1.0 + 1e-6));
        prop_assert!(found <= plain_pam(geometry, k) * (1.0 + 1e-6));
    }

    #[test]
    fn repeats_and_ties_leave_no_cluster_empty(rows in 5..100usize, seed: u64) {
        let matrix = blobs(rows, 2, 2, 1.0, seed).mapv(|value| value.round().clamp(-1.0, 1.0));
        let geometry = &*measured(&matrix, Metric::Manhattan);
        let ks: Vec<usize> = (2..=geometry.distinct_rows(100)).collect();
        for (grouping, &k) in run(geometry, &ks).iter().zip(&ks) {
            prop_assert_eq!(grouping.partition.k(), k);
            assert_rows_join_their_first_nearest_medoid(geometry, grouping);
        }
    }
}

#[test]
fn a_sampled_table_gets_the_most_central_row_of_each_group() {
    const GROUPS: usize = 3;
    let geometry = &*measured(&blobs(2400, 12, GROUPS, 20.0, 1), Metric::Euclidean);
    let spread = |row: usize| {
        line(geometry, row)
            .iter()
            .skip(row % GROUPS)
            .step_by(GROUPS)
            .sum()
    };
    let spreads: Vec<f64> = (0..geometry.len()).map(spread).collect();
    for (group, medoid) in medoids(geometry, GROUPS).into_iter().enumerate() {
        let members = (group..geometry.len()).step_by(GROUPS);
        assert_eq!(
            Some(medoid),
            members.min_by(|&one, &other| spreads[one].total_cmp(&spreads[other]))
        );
    }
}

#[test]
fn a_few_far_rows_of_a_long_table_get_a_medoid() {
    let mut matrix = blobs(finish::MOST_ROWS + 1000, 2, 2, 20.0, 2);
    matrix
        .slice_mut(s![..3, ..])
        .mapv_inplace(|value| value + 1e5);
    let geometry = &*measured(&matrix, Metric::Euclidean);
    let grouping = &run(geometry, &[3])[0];
    assert_eq!(grouping.partition.sizes(), [3, 8691, 8690]);
    assert_rows_join_their_first_nearest_medoid(geometry, grouping);
}

#[test]
fn rows_that_single_precision_cannot_tell_apart_still_make_k_clusters() {
    let values = [1e100, 0.0, 1e-100, 2e-100, 1.0];
    let matrix = Array2::from_shape_fn((values.len(), 1), |(row, _)| values[row]);
    let grouping = &run(&*measured(&matrix, Metric::Manhattan), &[5])[0];
    assert_eq!(grouping.medoids().unwrap(), [0, 1, 2, 3, 4]);
}

#[test]
fn the_unit_of_the_distances_does_not_matter() {
    let matrix = blobs(60, 3, 4, 2.0, 3);
    let found = |unit: f64| medoids(&*measured(&(&matrix * unit), Metric::Manhattan), 4);
    assert_eq!(found(1e-100), found(1.0));
    assert_eq!(found(1e100), found(1.0));
}

#[test]
fn a_k_depends_on_neither_the_threads_nor_the_other_ks() {
    let geometry = &*measured(&blobs(2100, 4, 1, 0.0, 4), Metric::Euclidean);
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(1)
        .build()
        .unwrap();
    let alone = pool.install(|| medoids(geometry, 4));
    assert_eq!(run(geometry, &[2, 4])[1].medoids().unwrap(), alone);
}

#[test]
fn a_quick_search_keeps_a_known_optimum() {
    let geometry = &*measured(&blobs(150, 2, 1, 0.0, 5), Metric::Euclidean);
    let known = run(geometry, &[12]).swap_remove(0).partition;
    let progress = Progress::default();
    let quick = Task {
        effort: Effort::Quick,
        ..task(geometry, &[], &progress)
    };
    assert_eq!(Medoids.recluster(quick, &known).unwrap(), known);
}

#[test]
fn clustering_can_be_cancelled() {
    let geometry = &*measured(&blobs(600, 4, 1, 0.0, 6), Metric::Euclidean);
    let ks: Vec<usize> = (2..60).collect();
    assert_stops_midway(|progress| Medoids.cluster(task(geometry, &ks, progress)));
}
