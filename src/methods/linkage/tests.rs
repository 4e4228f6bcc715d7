use ndarray::{Array2, array};
use proptest::prelude::*;

use super::*;
use crate::geometry::{self, Geometry, Space};
use crate::partition::Partition;
use crate::progress::Progress;
use crate::settings::Metric;
use crate::testing::{assert_close, assert_stops_midway, blobs, cases, levels, task};

const LINKAGES: [Linkage; 2] = [Linkage::Ward, Linkage::Average];

fn euclidean(matrix: &Array2<f64>) -> Box<dyn Geometry> {
    geometry::of(Metric::Euclidean, matrix.to_shared())
}

fn build(linkage: Linkage, geometry: &dyn Geometry, most_leaves: usize) -> Tree {
    let progress = Progress::default();
    linkage
        .build(task(geometry, &[2], &progress), most_leaves)
        .unwrap()
}

/// The height of a merge, straight from its definition.
fn plain_height(linkage: Linkage, geometry: &dyn Geometry, a: &[u32], b: &[u32]) -> f64 {
    let mean = |a: &[u32], b: &[u32], power: i32| {
        let mut total = 0.0;
        let mut distance = [0.0];
        for &row in a {
            for &other in b {
                geometry.distances(row as usize, other as usize, &mut distance);
                total += distance[0].powi(power);
            }
        }
        total / (a.len() * b.len()) as f64
    };
    match linkage {
        Linkage::Average => mean(a, b, 1),
        Linkage::Ward => {
            let between_means = mean(a, b, 2) - (mean(a, a, 2) + mean(b, b, 2)) / 2.0;
            let weight = (a.len() * b.len()) as f64 / (a.len() + b.len()) as f64;
            (2.0 * weight * between_means).sqrt()
        }
    }
}

/// Each step from one cut to the next must merge a pair that no other is closer than.
fn assert_greedy(linkage: Linkage, geometry: &dyn Geometry) {
    let tree = build(linkage, geometry, MOST_LEAVES);
    assert_eq!(tree.leaves(), geometry.distinct_rows(usize::MAX));
    assert_eq!(tree.summary_size(), None);
    for k in 2..=tree.leaves() {
        let cut = tree.cut(k);
        let members = cut.members();
        assert_eq!(members.len(), k);
        let height = |a: usize, b: usize| plain_height(linkage, geometry, &members[a], &members[b]);
        let pairs = (0..k).flat_map(|b| (0..b).map(move |a| (a, b)));
        let least = pairs.map(|(a, b)| height(a, b)).fold(f64::MAX, f64::min);

        let merge = tree.top(k)[0];
        let [a, b] = merge.first_rows.map(|row| cut.cluster_of(row).unwrap());
        assert_close(height(a, b) / least, 1.0, 1e-9);
        assert_close(merge.height / least, 1.0, 1e-6);
        let merged = cut
            .assigned()
            .map(|(_, at)| Some(if at == b { a } else { at }));
        assert_eq!(tree.cut(k - 1), Partition::from_codes(merged, k));
    }
}

proptest! {
    #![proptest_config(cases(16))]

    #[test]
    fn every_merge_is_the_best(rows in 2..45usize, dims in 1..6usize, seed: u64) {
        let matrix = blobs(rows, dims, 3, 2.0, seed);
        assert_greedy(Linkage::Ward, &*euclidean(&matrix));
        for metric in [Metric::Euclidean, Metric::Manhattan, Metric::Sqeuclidean] {
            assert_greedy(Linkage::Average, &*geometry::of(metric, matrix.to_shared()));
        }
    }

    #[test]
    fn ties_and_copies_leave_every_merge_the_best(rows in 2..60usize, dims in 1..4usize, seed: u64) {
        let matrix = blobs(rows, dims, 2, 1.0, seed).mapv(f64::round);
        for linkage in LINKAGES {
            assert_greedy(linkage, &*euclidean(&matrix));
        }
    }

    #[test]
    fn rows_too_close_for_f32_merge_in_order(size in -100..100i32, seed: u64) {
        let mut matrix = blobs(30, 2, 2, 1.0, seed);
        matrix.slice_mut(ndarray::s![..12, 0]).mapv_inplace(|value| value + 1e7);
        matrix *= 10f64.powi(size);
        assert_greedy(Linkage::Average, &*euclidean(&matrix));
        let tree = build(Linkage::Ward, &*euclidean(&matrix), MOST_LEAVES);
        let near = matrix.slice(ndarray::s![..12, ..]);
        let alone = build(Linkage::Ward, &*euclidean(&(&near - &near.row(0))), MOST_LEAVES);
        let among_near = tree.merges().iter().filter(|merge| merge.first_rows[1] < 12);
        let rows = |merge: &tree::Merge| merge.first_rows;
        prop_assert!(among_near.map(rows).eq(alone.merges().iter().map(rows)));
    }
}

#[test]
fn a_near_tie_is_decided_in_f64_and_a_true_one_by_the_earlier_rows() {
    for linkage in LINKAGES {
        let cut = |matrix| build(linkage, &*euclidean(&matrix), MOST_LEAVES).cut(2);
        assert_eq!(cut(array![[0.0], [1.0], [2.0 - 1e-10]]).labels(), [0, 1, 1]);
        assert_eq!(cut(array![[0.0], [1.0], [2.0]]).labels(), [0, 0, 1]);
    }
}

#[test]
fn threads_and_instruction_sets_change_nothing() {
    let matrix = blobs(300, 3, 3, 2.0, 1);
    let one_thread = rayon::ThreadPoolBuilder::new()
        .num_threads(1)
        .build()
        .unwrap();
    for linkage in LINKAGES {
        let usual = build(linkage, &*euclidean(&matrix), MOST_LEAVES);
        for level in levels() {
            let mut space = Space::new(matrix.to_shared());
            space.level = level;
            let geometry = geometry::Vectors::new(space, geometry::Norm::Euclidean);
            let tree = one_thread.install(|| build(linkage, &geometry, MOST_LEAVES));
            assert_eq!(tree.merges(), usual.merges());
        }
    }
}

#[test]
fn a_summary_places_every_row_and_keeps_clear_groups() {
    let mut matrix = blobs(600, 3, 1, 0.0, 2);
    for (row, mut values) in matrix.rows_mut().into_iter().enumerate() {
        values[row % 3] += 30.0;
    }
    let groups = Partition::from_codes((0..600).map(|row| Some(row % 3)), 3);
    for linkage in LINKAGES {
        let tree = build(linkage, &*euclidean(&matrix), 300);
        assert!((30..120).contains(&tree.summary_size().unwrap()));
        assert_eq!(tree.cut(3), groups);
        assert_eq!(tree.cut(1).sizes(), [600]);
    }
}

#[test]
fn many_copies_of_few_rows_need_no_summary() {
    let geometry = euclidean(&blobs(600, 1, 2, 2.0, 3).mapv(f64::round));
    for linkage in LINKAGES {
        assert_eq!(build(linkage, &*geometry, 50).summary_size(), None);
    }
}

#[test]
fn a_later_call_cuts_the_same_tree() {
    let geometry = euclidean(&blobs(40, 2, 2, 2.0, 4));
    let progress = Progress::default();
    let trees = Trees::default();
    let task = Task {
        trees: Some(&trees),
        ..task(&*geometry, &[2], &progress)
    };
    Linkage::Ward.cluster(task).unwrap();
    let tree = trees.get(Method::Ward).unwrap();
    let later = Linkage::Ward.cluster(Task { ks: &[7], ..task }).unwrap();
    assert_eq!(later[0].partition, tree.cut(7));
    assert!(Arc::ptr_eq(&tree, &trees.get(Method::Ward).unwrap()));
    assert!(trees.get(Method::Average).is_none());
}

#[test]
fn building_can_be_cancelled() {
    let geometry = euclidean(&blobs(1500, 4, 3, 2.0, 5));
    for linkage in LINKAGES {
        assert_stops_midway(|progress| linkage.cluster(task(&*geometry, &[2], progress)));
    }
}
