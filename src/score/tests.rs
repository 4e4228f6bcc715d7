use fearless_simd::Level;
use ndarray::{Array2, array};
use proptest::prelude::*;
use rand::RngExt;

use super::*;
use crate::geometry::{self, Space, Vectors};
use crate::prepare::Preparation;
use crate::settings::Metric;
use crate::testing::{self, assert_close, blobs, cases, levels, normal, oracle, rng};

const METRICS: [Metric; 4] = [
    Metric::Euclidean,
    Metric::Sqeuclidean,
    Metric::Manhattan,
    Metric::Cosine,
];

type Labels = Vec<Option<usize>>;

fn by(rows: usize, label: impl FnMut(usize) -> usize) -> Labels {
    (0..rows).map(label).map(Some).collect()
}

fn group(space: &Space, labels: &Labels) -> Grouping {
    Grouping::in_space(space, Partition::from_keys(labels.iter().copied()))
}

fn exact(rows: &Array2<f64>, labellings: &[Labels], metric: Metric, level: Level) -> Vec<Scores> {
    let mut matrix = rows.to_shared();
    Preparation::default().suit(metric, &mut matrix);
    let Form::Vectors(_, norm) = geometry::of(metric, matrix.clone()).form() else {
        panic!("{metric:?} is no norm")
    };
    let mut space = Space::new(matrix);
    space.level = level;
    let groupings: Vec<Grouping> = labellings
        .iter()
        .map(|labels| group(&space, labels))
        .collect();
    Scorer {
        geometry: &Vectors::new(space, norm),
        progress: &Progress::default(),
    }
    .exact(&groupings.iter().collect::<Vec<_>>())
    .unwrap()
}

fn bits(score: RowScore) -> (Option<u64>, u64) {
    (score.a().map(f64::to_bits), score.b().to_bits())
}

/// Every row and every mean, on every instruction set.
fn assert_matches_oracle(rows: &Array2<f64>, labellings: &[Labels], metric: Metric) {
    let found: Vec<Vec<Scores>> = levels()
        .into_iter()
        .map(|level| exact(rows, labellings, metric, level))
        .collect();
    for (which, labels) in labellings.iter().enumerate() {
        let partition = Partition::from_keys(labels.iter().copied());
        let mut sums = vec![0.0; partition.k()];
        let assigned: Vec<(usize, usize)> = partition.assigned().collect();
        let wanted: Vec<[f64; 3]> = assigned
            .par_iter()
            .map(|&(row, _)| oracle(rows.view(), labels, metric, row))
            .collect();
        for (&(row, cluster), [a, b, s]) in assigned.iter().zip(wanted) {
            sums[cluster] += s;
            for got in found.iter().map(|scores| scores[which].row(row).unwrap()) {
                assert_close(got.s(), s, 1e-5);
                assert_close(got.b(), b, 1e-5 * b);
                assert_eq!(got.a().is_none(), a.is_nan());
                if let Some(got) = got.a() {
                    assert_close(got, a, 1e-5 * a);
                }
            }
        }
        for scores in found.iter().map(|scores| &scores[which]) {
            assert_close(
                scores.mean,
                sums.iter().sum::<f64>() / partition.covered() as f64,
                1e-6,
            );
            for ((cluster, sum), &size) in scores.clusters.iter().zip(&sums).zip(partition.sizes())
            {
                assert_close(cluster.mean, sum / size as f64, 1e-6);
            }
        }
    }
}

proptest! {
    #![proptest_config(cases(48))]

    #[test]
    fn small_tables_match_the_oracle(rows in 4..70usize, dims in 1..20usize, k in 2..12usize, metric in 0..4usize, exponent in -149..149i32, seed: u64) {
        let matrix = blobs(rows, dims, 3, 2.0, seed) * 10f64.powi(exponent) / 4.0;
        let mut rng = rng(seed);
        let labels = by(rows, |row| if row < 2 { row } else { rng.random_range(0..k) });
        assert_matches_oracle(&matrix, &[labels], METRICS[metric]);
    }
}

#[test]
fn the_single_pass_matches_the_oracle_at_sizes_off_the_vector_width() {
    for (rows, dims) in [(1001, 2), (1153, 3), (1039, 17), (1027, 67)] {
        let mut rng = rng(rows as u64);
        let with_gaps = (0..rows)
            .map(|row| (row % 11 != 0).then_some(row % 4))
            .collect();
        let labellings = [
            by(rows, |row| row % 3),
            by(rows, |_| rng.random_range(0..9)),
            by(rows, |row| usize::from(row == 7)),
            with_gaps,
        ];
        assert_matches_oracle(
            &blobs(rows, dims, 3, 3.0, 1),
            &labellings,
            Metric::Euclidean,
        );
    }
}

/// Tables that lie far from the origin, span a vast range or repeat their rows.
fn hard_tables(rows: usize) -> [Array2<f64>; 6] {
    let base = blobs(rows, 2, 4, 3.0, 2);
    let shifted = |offset: &dyn Fn(usize) -> f64| {
        Array2::from_shape_fn(base.dim(), |(row, dim)| {
            base[[row, dim]] + offset(row) * (dim + 1) as f64
        })
    };
    [
        shifted(&|_| 1.7e9),
        shifted(&|row| (row % 2) as f64 * 1e9),
        shifted(&|row| (row % 2) as f64 * 300.0),
        shifted(&|row| if row == 5 { 1e100 } else { 0.0 }),
        Array2::from_shape_fn(base.dim(), |(row, dim)| {
            base[[row, dim]] * if row % 2 == 0 { 1e148 } else { 1e-148 }
        }),
        base.mapv(|value| (value / 3.0).round() * 0.1 + 0.05),
    ]
}

#[test]
fn hard_numbers_keep_their_precision() {
    let rows = 1030;
    let labellings = [by(rows, |row| row % 4), by(rows, |row| row % 2)];
    for table in hard_tables(rows) {
        for metric in [Metric::Euclidean, Metric::Sqeuclidean, Metric::Manhattan] {
            assert_matches_oracle(&table, &labellings, metric);
        }
    }
}

#[test]
fn a_few_extreme_values_are_set_apart_to_the_same_effect() {
    let rows = 1300;
    let far_rows = [5, 600, 1299];
    let with_far_rows_alone = by(
        rows,
        |row| if far_rows.contains(&row) { 3 } else { row % 3 },
    );
    let labellings = [by(rows, |row| row % 4), with_far_rows_alone];
    for extreme in [999_999.0, -1e9, 1e12, 1e30] {
        let mut table = blobs(rows, 3, 3, 3.0, 9);
        for row in far_rows {
            table[[row, row % 2]] = extreme;
        }
        assert_eq!(
            Space::new(table.to_shared()).narrow.far.rows,
            [5, 600, 1299]
        );
        assert_matches_oracle(&table, &labellings, Metric::Euclidean);
    }
}

/// How far a mean cosine distance may be from the oracle's.
///
/// Between nearly parallel rows, the rounding of the unit vectors is a large part of the distance.
/// In two columns, ours are off by up to 2.5 ε and the oracle's by 1.5 ε, so a chord between two
/// rows differs by up to 8 ε. A distance is half its chord's square.
fn cosine_tolerance(mean: f64) -> f64 {
    let chord_error = 8.0 * f64::EPSILON;
    let chord = (2.0 * mean).sqrt();
    1e-9 * mean + chord_error * (chord + chord_error / 2.0)
}

#[test]
fn cosine_loses_no_more_on_hard_numbers_than_its_unit_vectors_do() {
    let rows = 300;
    let labellings = [by(rows, |row| row % 4), by(rows, |row| row % 2)];
    for table in hard_tables(rows) {
        for level in levels() {
            let found = exact(&table, &labellings, Metric::Cosine, level);
            for (scores, labels) in found.iter().zip(&labellings) {
                for row in 0..rows {
                    let [a, b, s] = oracle(table.view(), labels, Metric::Cosine, row);
                    let got = scores.row(row).unwrap();
                    assert_close(got.a().unwrap(), a, cosine_tolerance(a));
                    assert_close(got.b(), b, cosine_tolerance(b));
                    assert_close(
                        got.s(),
                        s,
                        (cosine_tolerance(a) + cosine_tolerance(b)) / a.max(b),
                    );
                }
            }
        }
    }
}

#[test]
fn cosine_ignores_lengths_that_span_a_vast_range() {
    let rows = 1030;
    let [_, _, _, _, vast_range, _] = hard_tables(rows);
    let labellings = [by(rows, |row| row % 4), by(rows, |row| row % 2)];
    assert_matches_oracle(&vast_range, &labellings, Metric::Cosine);
}

#[test]
fn repeated_rows_are_visited_once_to_the_same_effect() {
    let matrix = blobs(2100, 3, 2, 2.0, 8).mapv(|value| value.round() * 0.1);
    assert!(
        Space::new(matrix.to_shared())
            .repeats
            .is_some_and(|repeats| repeats.firsts.len() > 100)
    );
    assert_matches_oracle(
        &matrix,
        &[
            by(2100, |row| row % 2),
            (0..2100)
                .map(|row| Some(row % 7).filter(|&label| label > 0))
                .collect(),
        ],
        Metric::Euclidean,
    );
}

#[test]
fn a_lone_row_and_a_row_among_its_copies_score_zero() {
    let rows = array![[5.0, 1.0], [5.0, 1.0], [5.0, 1.0], [5.0, 1.0], [9.0, 4.0]];
    for metric in METRICS {
        let scores = &exact(&rows, &[by(5, |row| row / 2)], metric, Level::new())[0];
        let [copy, lone] = [0, 4].map(|row| scores.row(row).unwrap());
        assert_eq!(
            (copy.a(), copy.b(), copy.s(), copy.neighbor()),
            (Some(0.0), 0.0, 0.0, 1)
        );
        assert_eq!((lone.a(), lone.s(), scores.mean), (None, 0.0, 0.0));
    }
}

#[test]
fn scores_have_the_same_bits_whatever_shares_the_pass_and_however_it_is_split() {
    let rows = 3000;
    let matrix = blobs(rows, 2, 5, 4.0, 3);
    let labellings = [
        by(rows, |row| row % 7),
        by(rows, |row| row % 5),
        by(rows, |row| row / 700),
    ];
    let all = |scores: &Scores| {
        (0..rows)
            .map(|row| bits(scores.row(row).unwrap()))
            .collect::<Vec<_>>()
    };
    let alone = all(&exact(&matrix, &labellings[1..2], Metric::Euclidean, Level::new())[0]);
    for threads in [1, 3] {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        assert_eq!(
            all(&pool.install(|| exact(&matrix, &labellings, Metric::Euclidean, Level::new()))[1]),
            alone
        );
    }
    let space = Space::new(matrix.into_shared());
    let scorer = Scorer {
        geometry: &*geometry::of(Metric::Euclidean, space.matrix().to_shared()),
        progress: &Progress::default(),
    };
    let ahead = scorer
        .rows(&group(&space, &labellings[1]).partition, &[2999, 4, 1500])
        .unwrap();
    assert_eq!(
        ahead.into_iter().map(bits).collect::<Vec<_>>(),
        [alone[2999], alone[4], alone[1500]]
    );
}

#[test]
fn cancelled_work_stops() {
    let (space, progress) = (
        Space::new(blobs(2000, 2, 2, 3.0, 4).into_shared()),
        Progress::default(),
    );
    progress.cancel();
    for metric in METRICS {
        let scored = Scorer {
            geometry: &*geometry::of(metric, space.matrix().to_shared()),
            progress: &progress,
        }
        .exact(&[&group(&space, &by(2000, |row| row % 2))]);
        testing::assert_refused(scored, "stopped");
    }
}

#[test]
fn intervals_cover_the_exact_value_as_often_as_they_claim() {
    const ROWS: usize = 4000;
    const TRIALS: u64 = 150;
    let mut rng = rng(5);
    let skewed = Array2::from_shape_simple_fn((ROWS, 2), || (1.2 * normal(&mut rng)).exp());
    let by_size = by(ROWS, |row| {
        skewed.row(row).sum().ln().clamp(0.0, 3.0) as usize
    });
    let uneven = by(ROWS, |row| {
        [20, 150, ROWS].partition_point(|&end| end <= row)
    });
    let unbalanced = Array2::from_shape_fn((ROWS, 3), |(row, _)| {
        2.5 * uneven[row].unwrap() as f64 + normal(&mut rng)
    });

    for (matrix, labels) in [
        (blobs(ROWS, 4, 5, 1.5, 6), by(ROWS, |row| row % 5)),
        (skewed, by_size),
        (unbalanced, uneven),
    ] {
        let space = Space::new(matrix.into_shared());
        let scorer = Scorer {
            geometry: &*geometry::of(Metric::Euclidean, space.matrix().to_shared()),
            progress: &Progress::default(),
        };
        let grouping = group(&space, &labels);
        let truth = scorer.exact(&[&grouping]).unwrap().remove(0);
        let mut means = 0;
        let mut clusters = 0;
        for seed in 0..TRIALS {
            let estimate = scorer
                .estimate(&[(&grouping, None)], 250, seed)
                .unwrap()
                .remove(0);
            assert!(estimate.margin > 0.0 && !estimate.is_exact());
            means += usize::from((estimate.mean - truth.mean).abs() <= estimate.margin);
            let pairs = estimate.clusters.iter().zip(&truth.clusters);
            clusters += pairs
                .filter(|(guess, truth)| (guess.mean - truth.mean).abs() <= guess.margin + 1e-12)
                .count();
        }
        // 95%, less two standard errors of a count over these trials.
        let least = 0.95 - 2.0 * (0.95 * 0.05 / TRIALS as f64).sqrt();
        assert!(
            means as f64 >= least * TRIALS as f64,
            "{means} of {TRIALS} means"
        );
        assert!(
            clusters as f64 >= least * (TRIALS as usize * truth.clusters.len()) as f64,
            "{clusters} cluster means"
        );
    }
}

#[test]
fn a_sample_takes_fifty_from_each_cluster_or_all_of_a_smaller_one() {
    let space = Space::new(blobs(5000, 2, 1, 0.0, 7).into_shared());
    let grouping = group(
        &space,
        &by(5000, |row| [3, 80, 5000].partition_point(|&end| end <= row)),
    );
    let scorer = Scorer {
        geometry: &*geometry::of(Metric::Euclidean, space.matrix().to_shared()),
        progress: &Progress::default(),
    };
    let estimate = scorer
        .estimate(&[(&grouping, None)], 200, 0)
        .unwrap()
        .remove(0);
    let scored =
        |rows: std::ops::Range<usize>| rows.filter(|&row| estimate.row(row).is_some()).count();
    assert_eq!((scored(0..3), scored(3..80)), (3, 50));
    assert_eq!(estimate.clusters[0].margin, 0.0);
    assert!(estimate.describe().starts_with('≈'));
}

#[test]
fn a_great_many_clusters_share_a_sample_and_keep_honest_margins() {
    const ROWS: usize = 20_000;
    const CLUSTERS: usize = 2500;
    let space = Space::new(blobs(ROWS, 4, 5, 3.0, 7).into_shared());
    let grouping = group(&space, &by(ROWS, |row| row % CLUSTERS));
    let scorer = Scorer {
        geometry: &*geometry::of(Metric::Euclidean, space.matrix().to_shared()),
        progress: &Progress::default(),
    };
    let truth = scorer.exact(&[&grouping]).unwrap().remove(0);
    let estimate = scorer
        .estimate(&[(&grouping, None)], 200, 0)
        .unwrap()
        .remove(0);
    assert_eq!(estimate.sampled_rows(), Some(4 * CLUSTERS));
    assert!((estimate.mean - truth.mean).abs() <= estimate.margin);
    let pairs = estimate.clusters.iter().zip(&truth.clusters);
    let covered = pairs.filter(|(guess, truth)| (guess.mean - truth.mean).abs() <= guess.margin);
    assert!(covered.count() as f64 >= 0.94 * CLUSTERS as f64);
}

#[test]
fn a_pass_too_large_for_symmetry_gives_the_same_bits() {
    let rows = 2100;
    let matrix = blobs(rows, 3, 5, 4.0, 9);
    let ks: Vec<usize> = [5].into_iter().chain(1000..1016).collect();
    let bytes = |slots: usize| rows * slots * size_of::<f64>();
    assert!(bytes(ks.iter().sum()) > runs::SYMMETRY_BYTES);
    assert!(bytes(ks[0] + ks[1]) <= runs::SYMMETRY_BYTES);

    let labellings: Vec<Labels> = ks.iter().map(|k| by(rows, |row| row % k)).collect();
    let one_way = exact(&matrix, &labellings, Metric::Euclidean, Level::new());
    let both_ways = exact(&matrix, &labellings[..2], Metric::Euclidean, Level::new());
    for (one_way, both_ways) in one_way.iter().zip(&both_ways) {
        for row in 0..rows {
            assert_eq!(
                bits(one_way.row(row).unwrap()),
                bits(both_ways.row(row).unwrap())
            );
        }
    }
    for (scores, labels) in one_way.iter().zip(&labellings) {
        for row in [0, 1234, rows - 1] {
            let [_, _, s] = oracle(matrix.view(), labels, Metric::Euclidean, row);
            assert_close(scores.row(row).unwrap().s(), s, 1e-6);
        }
    }
}

#[test]
fn skipping_far_clusters_changes_no_bit() {
    let rows = 3000;
    let mut matrix = blobs(rows, 4, 250, 6.0, 3);
    matrix[[17, 1]] = 1e8;
    let with_gaps = (0..rows)
        .map(|row| (row % 11 != 0).then_some(row % 250))
        .collect();
    let labellings = [with_gaps, by(rows, |row| row % 125)];
    let whole = exact(&matrix, &labellings, Metric::Euclidean, Level::new());
    let space = Space::new(matrix.into_shared());
    let targets: Vec<u32> = (0..rows as u32).rev().step_by(2).collect();
    let partitions = labellings.map(|labels| group(&space, &labels).partition);
    let found = pairwise::score(
        &space,
        &partitions.each_ref(),
        Some(&targets),
        &Progress::default(),
    )
    .unwrap();
    for (which, found) in found.iter().enumerate() {
        for (&row, &score) in targets.iter().zip(found) {
            if partitions[which].cluster_of(row as usize).is_some() {
                let wanted = whole[which].row(row as usize).unwrap();
                assert_eq!(
                    (bits(score), score.neighbor()),
                    (bits(wanted), wanted.neighbor())
                );
            }
        }
    }
}

#[test]
fn very_wide_rows_match_the_oracle_under_every_metric() {
    let matrix = blobs(13, pairwise::MOST_DIMS + 3, 3, 1.0, 10);
    for metric in METRICS {
        assert_matches_oracle(&matrix, &[by(13, |row| row % 3)], metric);
    }
}

#[test]
fn many_rows_keep_their_precision_on_both_sides_of_the_widest_f32_pass() {
    let rows = 1001;
    let labels = by(rows, |row| row % 3);
    let partition = Partition::from_keys(labels.iter().copied());
    let targets = [0, 500, 1000];
    // Only f64 can meet the second tolerance.
    for (dims, tolerance) in [
        (pairwise::MOST_DIMS, 1e-6),
        (pairwise::MOST_DIMS + 1, 1e-12),
    ] {
        let space = Space::new(blobs(rows, dims, 3, 1.0, 11).into_shared());
        let found =
            pairwise::score(&space, &[&partition], Some(&targets), &Progress::default()).unwrap();
        for (got, row) in found[0].iter().zip(targets) {
            let [a, b, s] = oracle(space.matrix(), &labels, Metric::Euclidean, row as usize);
            assert_close(got.a().unwrap(), a, tolerance * a);
            assert_close(got.b(), b, tolerance * b);
            assert_close(got.s(), s, tolerance);
        }
    }
}

#[test]
fn scoring_stops_when_cancelled_midway() {
    let rows = 20_000;
    let mut matrix = blobs(rows, 8, 3, 3.0, 12).into_shared();
    Preparation::default().suit(Metric::Cosine, &mut matrix);
    let space = Space::new(matrix.clone());
    let groupings: Vec<Grouping> = (2..=20)
        .map(|k| group(&space, &by(rows, |row| row % k)))
        .collect();
    let groupings: Vec<&Grouping> = groupings.iter().collect();
    for metric in METRICS {
        let geometry = &*geometry::of(metric, matrix.clone());
        testing::assert_stops_midway(|progress| Scorer { geometry, progress }.exact(&groupings));
    }
}
