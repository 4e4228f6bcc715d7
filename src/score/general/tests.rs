use ndarray::{Array2, s};

use super::*;
use crate::geometry;
use crate::settings::Metric;
use crate::testing::{assert_close, blobs, oracle_by, plain_distance};

/// Past [`FEW_ROWS`], and off the size of a block.
const ROWS: usize = 1171;

type Labels = Vec<Option<usize>>;

fn labellings() -> [Labels; 3] {
    let by = |label: fn(usize) -> Option<usize>| (0..ROWS).map(label).collect();
    [
        by(|row| Some(row % 3)),
        by(|row| (row % 11 != 0).then_some(row % 7)),
        by(|row| Some(row.min(2))),
    ]
}

fn partitions() -> [Partition; 3] {
    labellings().map(|labels| Partition::from_keys(labels.into_iter()))
}

fn tables() -> [(Metric, Array2<f64>); 3] {
    let world =
        blobs(ROWS, 2, 3, 2.0, 1).mapv(|value| 89.0 * value.sin()) * ndarray::array![1.0, 2.0];
    // Centimetres apart, which the grid for a whole globe cannot tell.
    let mut yard = blobs(ROWS, 2, 3, 2.0, 2) * 1e-7;
    yard.slice_mut(s![1, ..]).fill(80.0);
    [
        (Metric::Haversine, world),
        (Metric::Haversine, yard),
        (Metric::Braycurtis, blobs(ROWS, 5, 3, 2.0, 3).abs()),
    ]
}

fn scores_of(
    geometry: &dyn Geometry,
    partitions: &[&Partition],
    rows: &[u32],
) -> Vec<Vec<RowScore>> {
    score(geometry, partitions, rows, &Progress::default()).unwrap()
}

fn every_row() -> Vec<u32> {
    (0..ROWS as u32).collect()
}

#[test]
fn rows_in_runs_match_the_oracle() {
    for (metric, matrix) in tables() {
        let geometry = geometry::of(metric, matrix.to_shared());
        let found = scores_of(&*geometry, &partitions().each_ref(), &every_row());
        let plain = |one, other| plain_distance(matrix.view(), metric, &[], one, other);
        for (labels, scores) in labellings().iter().zip(found) {
            for row in (0..ROWS).step_by(13).filter(|&row| labels[row].is_some()) {
                let [a, b, s] = oracle_by(plain, labels, row);
                assert_close(scores[row].s(), s, 1e-6);
                assert_close(scores[row].b(), b, 1e-6 * b);
                assert_eq!(scores[row].a().is_none(), a.is_nan());
            }
        }
    }
}

#[test]
fn neither_other_rows_nor_other_clusterings_change_a_bit() {
    let bits = |score: &RowScore| (score.a().map(f64::to_bits), score.b().to_bits());
    let partitions = partitions();
    let some_rows: Vec<u32> = (0..ROWS as u32).step_by(9).collect();
    for (metric, matrix) in tables() {
        let geometry = geometry::of(metric, matrix.into_shared());
        let together = scores_of(&*geometry, &partitions.each_ref(), &every_row());
        for (partition, together) in partitions.iter().zip(together) {
            let alone = scores_of(&*geometry, &[partition], &some_rows).remove(0);
            for (&row, score) in some_rows.iter().zip(&alone) {
                assert_eq!(bits(score), bits(&together[row as usize]));
            }
        }
    }
}

#[test]
fn ordinary_rows_are_not_scored_twice() {
    let [(metric, world), ..] = tables();
    let geometry = geometry::of(metric, world.into_shared());
    let found = ordered::score(
        &*geometry,
        &partitions().each_ref(),
        &every_row(),
        &Progress::default(),
    );
    assert!(!found.unwrap().concat().iter().any(RowScore::is_blank));
}
