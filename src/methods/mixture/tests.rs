use std::f64::consts::TAU;

use nalgebra::{DMatrix, DVector};
use proptest::prelude::*;

use super::climb::{Climb, Ground};
use super::*;
use crate::geometry::{self, Geometry};
use crate::partition::Comparison;
use crate::settings::Metric;
use crate::testing::{assert_close, assert_stops_midway, blobs, cases, levels, task};

fn euclidean(matrix: &Array2<f64>) -> Box<dyn Geometry> {
    geometry::of(Metric::Euclidean, matrix.to_shared())
}

fn run(matrix: &Array2<f64>, ks: &[usize]) -> Vec<Partition> {
    let found = Mixtures.cluster(task(&*euclidean(matrix), ks, &Progress::default()));
    found
        .unwrap()
        .into_iter()
        .map(|grouping| grouping.partition)
        .collect()
}

fn fit(matrix: &Array2<f64>, k: usize) -> Mixture {
    let geometry = euclidean(matrix);
    let progress = Progress::default();
    let task = task(&*geometry, &[], &progress);
    search::fit(&Frame::of(task).unwrap(), task, k, None)
        .unwrap()
        .unwrap()
}

fn in_turns(rows: usize, k: usize) -> Partition {
    Partition::from_codes((0..rows).map(|row| Some(row % k)), k)
}

fn agreement(matrix: &Array2<f64>, k: usize) -> f64 {
    Comparison::new(&run(matrix, &[k])[0], &in_turns(matrix.nrows(), k)).adjusted_rand
}

/// One step from the textbook: each row's weighted density under each component that `shares` give.
fn plain_densities(
    rows: &[DVector<f64>],
    shares: &DMatrix<f64>,
    covariance: Covariance,
    floor: f64,
) -> DMatrix<f64> {
    let dims = rows[0].len();
    let mut means = Vec::new();
    let mut scatters = Vec::new();
    for own in shares.column_iter() {
        let weighted = || rows.iter().zip(own.iter().copied());
        let mean = weighted()
            .map(|(row, share)| row * share)
            .sum::<DVector<f64>>()
            / own.sum();
        let products =
            weighted().map(|(row, share)| (row - &mean) * (row - &mean).transpose() * share);
        scatters.push(products.sum::<DMatrix<f64>>());
        means.push(mean);
    }
    let pooled = scatters.iter().sum::<DMatrix<f64>>() / rows.len() as f64;
    DMatrix::from_fn(rows.len(), means.len(), |row, at| {
        let mass = shares.column(at).sum();
        let matrix = match covariance {
            Covariance::Shared => pooled.clone(),
            Covariance::Full => {
                (&scatters[at] + &pooled * gaussian::POOLED_ROWS) / (mass + gaussian::POOLED_ROWS)
            }
        } + DMatrix::identity(dims, dims) * floor;
        let step = &rows[row] - &means[at];
        let volume = (TAU.powi(dims as i32) * matrix.determinant()).sqrt();
        let squared = step.dot(&(matrix.try_inverse().unwrap() * &step));
        mass / rows.len() as f64 * (-squared / 2.0).exp() / volume
    })
}

#[test]
fn steps_match_the_textbook_on_every_instruction_set() {
    const FLOOR: f64 = 0.01;
    let matrix = blobs(45, 3, 2, 1.0, 1);
    let rows: Vec<_> = matrix
        .rows()
        .into_iter()
        .map(|row| DVector::from_vec(row.to_vec()))
        .collect();
    let points = &Points::new(matrix.iter().copied().collect(), 3);
    let floor = &(Array2::eye(3) * FLOOR);
    let progress = &Progress::default();
    for level in levels() {
        for covariance in [Covariance::Shared, Covariance::Full] {
            let ground = Ground {
                rows: Rows {
                    points,
                    level,
                    progress,
                },
                floor,
            };
            let mut climb = Climb::from_partition(ground, covariance, &in_turns(45, 2))
                .unwrap()
                .unwrap();
            let mut shares = DMatrix::from_fn(45, 2, |row, at| f64::from(row % 2 == at));
            for _ in 0..2 {
                shares = plain_densities(&rows, &shares, covariance, FLOOR);
                let mut log_likelihood = 0.0;
                for mut row in shares.row_iter_mut() {
                    let density = row.sum();
                    log_likelihood += density.ln();
                    row /= density;
                }
                assert_close(climb.expectation.log_likelihood, log_likelihood, 1e-6);
                climb.advance(1).unwrap();
            }
        }
    }
}

#[test]
fn long_clusters_side_by_side_are_parted_and_share_a_covariance() {
    let mut matrix = blobs(200, 2, 1, 0.0, 2);
    for (row, mut values) in matrix.rows_mut().into_iter().enumerate() {
        values[0] *= 20.0;
        values[1] += 7.0 * (row % 2) as f64;
    }
    assert!(agreement(&matrix, 2) > 0.97);
    assert_eq!(fit(&matrix, 2).covariance, Covariance::Shared);
}

#[test]
fn a_tight_cluster_inside_a_loose_one_gets_its_own_covariance() {
    let mut matrix = blobs(200, 3, 1, 0.0, 3);
    matrix
        .slice_mut(ndarray::s![..;2, ..])
        .mapv_inplace(|value| value * 10.0);
    assert!(agreement(&matrix, 2) > 0.9);
    assert_eq!(fit(&matrix, 2).covariance, Covariance::Full);
}

#[test]
fn wide_repeated_and_extreme_columns_do_no_harm() {
    assert_eq!(agreement(&blobs(30, 100, 3, 2.0, 4), 3), 1.0);
    let plain = blobs(60, 2, 3, 12.0, 5);
    let mut redundant = plain.select(Axis(1), &[0, 1, 0, 1]);
    redundant.column_mut(3).fill(7.0);
    for scale in [1.0, 1e-140, 1e140] {
        assert_eq!(agreement(&(&redundant * scale), 3), 1.0);
    }
}

#[test]
fn a_coin_toss_column_does_not_outweigh_real_clusters() {
    let mut matrix = blobs(200, 2, 1, 0.0, 6);
    for (row, mut values) in matrix.rows_mut().into_iter().enumerate() {
        values[0] += 10.0 * (row % 2) as f64;
        values[1] = f64::from(values[1] > 0.0);
    }
    assert_eq!(agreement(&matrix, 2), 1.0);
}

#[test]
fn a_small_far_cluster_is_not_lost_to_the_sample() {
    let mut matrix = blobs(12_000, 2, 1, 0.0, 7);
    matrix[[5000, 0]] += 500.0;
    assert_eq!(run(&matrix, &[2])[0].sizes(), [11_999, 1]);
}

proptest! {
    #![proptest_config(cases(12))]

    #[test]
    fn no_cluster_is_empty_up_to_the_number_of_distinct_rows(rows in 3..40usize, dims in 1..4usize, seed: u64) {
        let matrix = blobs(rows, dims, 2, 1.0, seed).mapv(|value| value.round().clamp(-1.0, 1.0));
        let ks: Vec<usize> = (2..=euclidean(&matrix).distinct_rows(100)).collect();
        prop_assert_eq!(run(&matrix, &ks).iter().map(Partition::k).collect::<Vec<_>>(), ks);
    }
}

#[test]
fn a_k_does_not_depend_on_the_other_ks_or_the_threads() {
    let matrix = blobs(150, 3, 1, 0.0, 9);
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(1)
        .build()
        .unwrap();
    assert_eq!(
        pool.install(|| run(&matrix, &[2, 4]))[1],
        run(&matrix, &[4])[0]
    );
}

#[test]
fn fitting_stops_when_cancelled_midway() {
    let geometry = euclidean(&blobs(200, 3, 3, 2.0, 10));
    let ks: Vec<usize> = (2..=12).collect();
    assert_stops_midway(|progress| Mixtures.cluster(task(&*geometry, &ks, progress)));
}
