use ndarray::Array2;

use super::*;
use crate::partition::Grouping;
use crate::settings::Metric;
use crate::testing::{self, assert_close, blobs, levels, oracle};

const ROWS: usize = 3000;
/// The oracle is slow, so it checks every so many rows.
const STRIDE: usize = 23;

type Labels = Vec<Option<usize>>;

fn by(label: impl Fn(usize) -> usize) -> Labels {
    (0..ROWS).map(label).map(Some).collect()
}

fn scores(space: &Space, labels: &Labels) -> Vec<RowScore> {
    let partition = Partition::from_keys(labels.iter().copied());
    score(space, &[&partition], &Progress::default())
        .unwrap()
        .remove(0)
}

#[track_caller]
fn assert_space_matches_oracle(space: &Space, labels: &Labels) {
    let found = scores(space, labels);
    assert!(!found.iter().any(RowScore::is_blank));
    for row in (0..ROWS).step_by(STRIDE) {
        if labels[row].is_none() {
            continue;
        }
        let [a, b, s] = oracle(space.matrix(), labels, Metric::Euclidean, row);
        assert_close(found[row].s(), s, 1e-6);
        assert_close(found[row].b(), b, 1e-6 * b);
        assert_eq!(found[row].a().is_none(), a.is_nan());
        if let Some(got) = found[row].a() {
            assert_close(got, a, 1e-6 * a);
        }
    }
}

#[track_caller]
fn assert_matches_oracle(matrix: Array2<f64>, labels: &Labels) {
    assert_space_matches_oracle(&Space::new(matrix.into_shared()), labels);
}

#[test]
fn blobs_match_the_oracle_on_every_instruction_set() {
    for dims in [2, 3] {
        let mut space = Space::new(blobs(ROWS, dims, 3, 12.0, 1).into_shared());
        for level in levels() {
            space.level = level;
            assert_space_matches_oracle(&space, &by(|row| row % 3));
        }
    }
}

#[test]
fn skewed_and_heavy_tailed_rows_match_the_oracle() {
    let normal = blobs(ROWS, 3, 1, 0.0, 2);
    let skewed = normal.mapv(|value| (2.0 * value).exp());
    let by_size = by(|row| skewed.row(row).sum().ln().clamp(0.0, 3.0) as usize);
    assert_matches_oracle(skewed, &by_size);
    assert_matches_oracle(normal.mapv(f64::recip), &by(|row| row % 2));
}

#[test]
fn copies_and_rows_on_a_line_match_the_oracle() {
    let base = blobs(ROWS, 2, 2, 3.0, 3);
    let mostly_zero =
        Array2::from_shape_fn(base.dim(), |at| if at.0 % 5 == 0 { base[at] } else { 0.0 });
    assert_matches_oracle(mostly_zero.clone(), &by(|row| row % 2));
    assert_matches_oracle(mostly_zero, &by(|row| (row % 5).min(2)));
    assert_matches_oracle(base.mapv(f64::round), &by(|row| row % 2));
    for slope in [0.0, 2.0] {
        let line =
            Array2::from_shape_fn(base.dim(), |(row, dim)| base[[row, 0]] * [1.0, slope][dim]);
        assert_matches_oracle(line, &by(|row| row % 2));
    }
}

/// Every group is seen side on, so the errors of the expansions all have one sign.
#[test]
fn parallel_lines_match_the_oracle() {
    let lines = Array2::from_shape_fn((ROWS, 2), |(row, dim)| [row, row % 2 * 600][dim] as f64);
    assert_matches_oracle(lines, &by(|row| row % 2));
}

#[test]
fn far_and_vast_numbers_match_the_oracle() {
    let base = blobs(ROWS, 2, 4, 3.0, 4);
    let changes: [fn(usize, f64) -> f64; 5] = [
        |_, value| value + 1e13,
        |_, value| value + 1e16,
        |row, value| value + (row % 2) as f64 * 1e12,
        |row, value| if row == 5 { -1e100 } else { value },
        |row, value| value * [1e148, 1e-148][row % 2],
    ];
    for change in changes {
        let matrix = Array2::from_shape_fn(base.dim(), |at| change(at.0, base[at]));
        assert_matches_oracle(matrix, &by(|row| row % 4));
    }
}

#[test]
fn lone_rows_rows_left_out_and_many_clusters_match_the_oracle() {
    let matrix = blobs(ROWS, 2, 300, 40.0, 5);
    let unbalanced = by(|row| [1, 30, 100].partition_point(|&end| end <= row));
    let with_gaps = (0..ROWS)
        .map(|row| (row % 11 != 0).then_some(row % 3))
        .collect();
    for labels in [unbalanced, with_gaps, by(|row| row % 300)] {
        assert_matches_oracle(matrix.clone(), &labels);
    }
}

#[test]
fn threads_do_not_change_a_bit() {
    let space = Space::new(blobs(ROWS, 2, 3, 4.0, 6).into_shared());
    let labels = by(|row| row % 3);
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
        let found = pool.build().unwrap().install(|| scores(&space, &labels));
        found
            .iter()
            .map(|score| (score.a(), score.b(), score.neighbor()))
            .collect::<Vec<_>>()
    });
    assert_eq!(one, three);
}

#[test]
fn scoring_stops_when_cancelled_midway() {
    let space = Space::new(blobs(ROWS, 3, 3, 3.0, 7).into_shared());
    let partition = Partition::from_keys(by(|row| row % 3).into_iter());
    testing::assert_stops_midway(|progress| score(&space, &[&partition; 8], progress));
}

#[test]
fn shuffled_labels_do_not_lie_apart() {
    let space = Space::new(blobs(ROWS, 2, 100, 40.0, 8).into_shared());
    for (labels, apart) in [(by(|row| row % 100), true), (by(|row| row / 30), false)] {
        let grouping = Grouping::in_space(&space, Partition::from_keys(labels.into_iter()));
        assert_eq!(lie_apart(&space, grouping.moments_in(&space)), apart);
    }
}
