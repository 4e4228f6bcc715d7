use ndarray::{Array2, Axis, array};
use proptest::prelude::*;

use super::*;
use crate::testing::{assert_close, assert_stops_midway, blobs, cases, levels, normal, rng};

const THOROUGH: Plan = Plan {
    seed: 0,
    effort: Effort::Thorough,
};

fn run(matrix: &Array2<f64>, ks: &[usize]) -> Vec<Grouping> {
    cluster(
        &Space::new(matrix.to_shared()),
        ks,
        THOROUGH,
        &Progress::default(),
    )
    .unwrap()
}

fn plain_inertia(matrix: &Array2<f64>, labels: &[usize]) -> f64 {
    let spread = |cluster: usize| {
        let rows = matrix.select(
            Axis(0),
            &(0..labels.len())
                .filter(|&row| labels[row] == cluster)
                .collect::<Vec<_>>(),
        );
        rows.mean_axis(Axis(0))
            .map_or(0.0, |mean| (&rows - &mean).mapv(|step| step * step).sum())
    };
    (0..=*labels.iter().max().unwrap()).map(spread).sum()
}

proptest! {
    #![proptest_config(cases(24))]

    #[test]
    fn tiny_tables_get_the_best_of_all_partitions(rows in 4..8usize, dims in 1..4usize, k in 2..4usize, seed: u64) {
        let matrix = blobs(rows, dims, 1, 0.0, seed);
        let labels = |code: usize| (0..rows as u32).map(|row| code / k.pow(row) % k).collect::<Vec<_>>();
        let best = (0..k.pow(rows as u32)).map(|code| plain_inertia(&matrix, &labels(code))).fold(f64::INFINITY, f64::min);
        assert_close(run(&matrix, &[k])[0].inertia().unwrap(), best, 1e-9);
    }

    #[test]
    fn no_cluster_is_empty_up_to_the_number_of_distinct_rows(rows in 5..2500usize, seed: u64) {
        let matrix = blobs(rows, 2, 2, 1.0, seed).mapv(|value| value.round().clamp(-1.0, 1.0) * 0.1);
        let distinct = Space::new(matrix.to_shared()).distinct_rows(100);
        let ks: Vec<usize> = (2..=distinct).collect();
        let found = run(&matrix, &ks);
        prop_assert_eq!(found.iter().map(|grouping| grouping.partition.k()).collect::<Vec<_>>(), ks);
        prop_assert!(found.last().is_none_or(|finest| finest.inertia().unwrap() == 0.0));
    }
}

#[test]
fn every_cluster_of_a_grid_is_found_on_every_instruction_set() {
    let mut rng = rng(1);
    let truth: Vec<usize> = (0..7003).map(|row| row % 49).collect();
    let matrix = Array2::from_shape_fn((truth.len(), 2), |(row, dim)| {
        6.0 * [truth[row] % 7, truth[row] / 7][dim] as f64 + normal(&mut rng)
    });
    for level in levels() {
        let mut space = Space::new(matrix.to_shared());
        space.level = level;
        assert!(
            cluster(&space, &[49], THOROUGH, &Progress::default()).unwrap()[0]
                .inertia()
                .unwrap()
                <= plain_inertia(&matrix, &truth)
        );
    }
}

#[test]
fn at_a_large_k_every_row_ends_with_its_nearest_centre() {
    let matrix = blobs(7000, 3, 6, 4.0, 8);
    let space = Space::new(matrix.to_shared());
    for grouping in run(&matrix, &[12, 70]) {
        let centers = grouping.moments_in(&space).centers();
        for (row, own) in grouping.partition.assigned() {
            let squares = (&centers - &matrix.row(row)).powi(2).sum_axis(Axis(1));
            let least = squares.iter().copied().fold(f64::INFINITY, f64::min);
            // The last step may still move the centres by a hair.
            assert!(squares[own].sqrt() <= least.sqrt() + 0.02, "row {row}");
        }
    }
}

#[test]
fn a_small_far_cluster_is_not_lost_among_many_rows() {
    let mut matrix = blobs(30_000, 3, 2, 8.0, 2);
    for row in [11, 4000, 29_000] {
        matrix[[row, 0]] += 500.0;
    }
    assert!(run(&matrix, &[3])[0].partition.sizes().contains(&3));
}

#[test]
fn a_quick_search_finds_plain_blobs() {
    let space = Space::new(blobs(400, 6, 4, 9.0, 5).into_shared());
    let truth = Partition::from_codes((0..400).map(|row| Some(row % 4)), 4);
    assert_eq!(quick(&space, 4, 0, &Progress::default()).unwrap(), truth);
}

#[test]
fn tight_clusters_far_apart_are_told_apart() {
    let matrix = array![
        [0.0],
        [1.0],
        [10.0],
        [11.0],
        [1e12],
        [1e12 + 1.0],
        [1e12 + 10.0],
        [1e12 + 11.0]
    ];
    assert_eq!(
        run(&matrix, &[4])[0].partition.labels(),
        [0, 0, 1, 1, 2, 2, 3, 3]
    );
}

#[test]
fn a_k_does_not_depend_on_the_other_ks_or_the_threads() {
    let matrix = blobs(4000, 5, 1, 0.0, 3);
    let alone = [12, 6].map(|k| run(&matrix, &[k]).remove(0).partition);
    for threads in [1, 3] {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        let together = pool.install(|| run(&matrix, &[3, 14, 12, 6]));
        assert_eq!(together[2].partition, alone[0]);
        assert_eq!(together[3].partition, alone[1]);
    }
}

#[test]
fn clustering_stops_when_cancelled_midway() {
    let ks: Vec<usize> = (2..=20).collect();
    // Without a summary, and with one.
    for rows in [1000, 5000] {
        let space = Space::new(blobs(rows, 4, 3, 2.0, 4).into_shared());
        assert_stops_midway(|progress| cluster(&space, &ks, THOROUGH, progress));
    }
}
