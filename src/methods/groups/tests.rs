use std::f64::consts::TAU;

use ndarray::Array2;
use rand::RngExt;

use super::*;
use crate::geometry;
use crate::methods::quick_kmeans;
use crate::partition::Comparison;
use crate::random::Generator;
use crate::settings::Metric;
use crate::testing::{normal, rng};

/// `draw` gives a row of a group; each group has so many rows.
fn drawn(
    sizes: &[usize],
    seed: u64,
    draw: impl Fn(usize, &mut Generator) -> Vec<f64>,
) -> (Box<dyn Geometry>, Partition) {
    let mut rng = rng(seed);
    let truth: Vec<usize> = sizes
        .iter()
        .enumerate()
        .flat_map(|(group, &size)| vec![group; size])
        .collect();
    let rows: Vec<Vec<f64>> = truth.iter().map(|&group| draw(group, &mut rng)).collect();
    let matrix = Array2::from_shape_vec((rows.len(), rows[0].len()), rows.concat()).unwrap();
    (
        geometry::of(Metric::Euclidean, matrix.into_shared()),
        Partition::from_keys(truth.iter().map(Some)),
    )
}

#[track_caller]
fn assert_found((geometry, truth): (Box<dyn Geometry>, Partition), least_agreement: f64) {
    let found = find(&*geometry, 0, &Progress::default()).unwrap();
    assert_eq!(found.k(), truth.k(), "{:?}", found.sizes());
    let agreement = Comparison::new(&truth, &found).adjusted_rand;
    assert!(agreement >= least_agreement, "{agreement}");
}

fn on_ring(group: usize, rng: &mut Generator) -> Vec<f64> {
    let angle = TAU * rng.random::<f64>();
    let radius = 1.0 + 2.0 * group as f64 + 0.1 * normal(rng);
    vec![radius * angle.cos(), radius * angle.sin()]
}

fn in_row(dims: usize, apart: f64) -> impl Fn(usize, &mut Generator) -> Vec<f64> {
    move |group, rng| {
        (0..dims)
            .map(|dim| normal(rng) + if dim == 0 { apart * group as f64 } else { 0.0 })
            .collect()
    }
}

#[test]
fn shapes_are_found_whole() {
    assert_found(drawn(&[200, 400, 600], 1, on_ring), 1.0);

    let on_spiral = |arm: usize, rng: &mut Generator| {
        let turn = 2.0 + 9.0 * rng.random::<f64>().sqrt();
        let angle = turn + TAU * arm as f64 / 2.0;
        vec![
            turn * angle.cos() + 0.2 * normal(rng),
            turn * angle.sin() + 0.2 * normal(rng),
        ]
    };
    assert_found(drawn(&[600, 600], 2, on_spiral), 1.0);
}

#[test]
fn blobs_are_found_in_any_dimension_and_of_any_size_or_density() {
    for dims in [1, 2, 8, 60] {
        assert_found(drawn(&[100, 100, 100], 3, in_row(dims, 7.0)), 0.97);
    }
    let uneven = |group: usize, rng: &mut Generator| {
        let (center, width) = [(0.0, 1.0), (8.0, 0.3), (30.0, 3.0)][group];
        vec![center + width * normal(rng), width * normal(rng)]
    };
    assert_found(drawn(&[2000, 50, 200], 4, uneven), 0.99);
}

#[test]
fn groups_that_touch_are_found() {
    assert_found(drawn(&[400, 400], 5, in_row(4, 4.0)), 0.85);
    let side_by_side = |group: usize, rng: &mut Generator| {
        vec![
            10.0 * normal(rng),
            normal(rng) + 5.0 * group as f64,
            6.0 * normal(rng),
            6.0 * normal(rng),
        ]
    };
    assert_found(drawn(&[200, 200], 6, side_by_side), 0.9);
}

#[test]
fn far_rows_are_no_group_but_a_small_one_in_a_large_table_is() {
    let (geometry, _) = drawn(&[300, 3], 7, in_row(3, 50.0));
    assert_eq!(find(&*geometry, 0, &Progress::default()).unwrap().k(), 1);
    let (geometry, truth) = drawn(&[60_000, 100], 8, in_row(3, 20.0));
    assert_eq!(gaps(&*geometry, &truth, 0), Some(Gaps::Clear));
    assert_found((geometry, truth), 0.98);
}

#[test]
fn repeated_points_are_groups_and_the_levels_of_a_scale_are_not() {
    assert_found(
        drawn(&[20; 4], 0, |group, _| {
            vec![(group % 2) as f64, (group / 2) as f64]
        }),
        1.0,
    );
    let (ratings, _) = drawn(&[100; 5], 0, |group, _| vec![group as f64]);
    assert_eq!(find(&*ratings, 0, &Progress::default()).unwrap().k(), 1);
}

#[test]
fn clouds_have_no_groups() {
    let kinds: [fn(&mut Generator) -> f64; 5] = [
        |rng| rng.random(),
        |rng| normal(rng),
        |rng| normal(rng).exp(),
        |rng| rng.random_range(1..6).into(),
        |rng| normal(rng).exp().round().asinh(),
    ];
    let mut alarms = Vec::new();
    for (kind, value) in kinds.iter().enumerate() {
        for (seed, (rows, dims)) in
            (0..).zip([(60, 1), (600, 1), (60, 2), (600, 2), (200, 5), (200, 30)])
        {
            let (geometry, _) = drawn(&[rows], seed, |_, rng| {
                (0..dims).map(|_| value(rng)).collect()
            });
            if find(&*geometry, 0, &Progress::default()).unwrap().k() > 1 {
                alarms.push((kind, rows, dims));
            }
        }
    }
    assert!(alarms.len() <= 1, "{alarms:?}");
}

#[test]
fn borders_through_dense_rows_are_never_clear_gaps() {
    let (geometry, truth) = drawn(&[300, 600], 9, on_ring);
    assert_eq!(gaps(&*geometry, &truth, 0), Some(Gaps::Clear));
    for k in [2, 3, 8, 30] {
        let slices = quick_kmeans(geometry.points(), k, 0, &Progress::default()).unwrap();
        assert_eq!(gaps(&*geometry, &slices, 0), Some(Gaps::Absent), "{k}");
    }
}
