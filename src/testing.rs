//! What the unit tests share: the plain oracle, seeded data and short cuts through the engine.

use std::sync::Arc;

use fearless_simd::{Level, Simd};
use ndarray::{Array2, ArrayView1, ArrayView2};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::analysis::{EXACT_UP_TO, Outcome, Study, Sweep};
use crate::error::Result;
use crate::geometry::Geometry;
use crate::methods::{Effort, Task};
use crate::progress::Progress;
use crate::settings::{Metric, ReadOptions, Settings};
use crate::table::Table;

pub const PENGUINS: &str = include_str!("../data/penguins.csv");
pub const FIVE_POINTS: &str = include_str!("../data/five-points.csv");

pub fn rng(seed: u64) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(seed)
}

pub fn normal(rng: &mut impl rand::Rng) -> f64 {
    (-2.0 * (1.0 - rng.random::<f64>()).ln()).sqrt()
        * (std::f64::consts::TAU * rng.random::<f64>()).cos()
}

/// Unit Gaussians around `groups` random centres; row `i` is in group `i % groups`.
pub fn blobs(rows: usize, dims: usize, groups: usize, spread: f64, seed: u64) -> Array2<f64> {
    let mut rng = rng(seed);
    let centers = Array2::from_shape_simple_fn((groups, dims), || spread * normal(&mut rng));
    Array2::from_shape_fn((rows, dims), |(row, dim)| {
        centers[[row % groups, dim]] + normal(&mut rng)
    })
}

pub fn to_csv(matrix: &Array2<f64>) -> String {
    let header: Vec<String> = (1..=matrix.ncols())
        .map(|column| format!("x{column}"))
        .collect();
    let rows = matrix
        .rows()
        .into_iter()
        .map(|row| row.iter().map(f64::to_string).collect::<Vec<_>>());
    [header]
        .into_iter()
        .chain(rows)
        .map(|cells| cells.join(",") + "\n")
        .collect()
}

/// Property tests run the same cases every time.
pub fn cases(count: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config {
        cases: count,
        rng_seed,
        failure_persistence: None,
        max_shrink_iters: 64,
        ..Default::default()
    }
}

/// Every instruction set that this machine has.
pub fn levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let older = [
        best.as_sse2().map(Simd::level),
        best.as_sse4_2().map(Simd::level),
        best.as_avx2().map(Simd::level),
    ];
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    let older = [None::<fearless_simd::Fallback>.map(Simd::level)];
    let mut levels: Vec<Level> = older.into_iter().flatten().chain([best]).collect();
    levels.dedup_by_key(|level| std::mem::discriminant(level));
    levels
}

/// One row's a, b and s, straight from their definitions. a is NaN for a row that is alone.
pub fn oracle(
    rows: ArrayView2<'_, f64>,
    labels: &[Option<usize>],
    metric: Metric,
    row: usize,
) -> [f64; 3] {
    oracle_by(|a, b| plain_distance(rows, metric, &[], a, b), labels, row)
}

/// The distance between two rows, straight from its definition.
pub fn plain_distance(
    rows: ArrayView2<'_, f64>,
    metric: Metric,
    categories: &[usize],
    a: usize,
    b: usize,
) -> f64 {
    let (u, v) = (rows.row(a), rows.row(b));
    let steps = || u.iter().zip(v).map(|(u, v)| (u - v).abs());
    let cosine = |u: ArrayView1<'_, f64>, v: ArrayView1<'_, f64>| {
        let (u_length, v_length) = (u.dot(&u).sqrt(), v.dot(&v).sqrt());
        u.iter()
            .zip(v)
            .map(|(u, v)| (u / u_length - v / v_length).powi(2))
            .sum::<f64>()
            / 2.0
    };
    match metric {
        Metric::Euclidean => steps().map(|step| step * step).sum::<f64>().sqrt(),
        Metric::Sqeuclidean => steps().map(|step| step * step).sum(),
        Metric::Manhattan => steps().sum(),
        Metric::Cosine => cosine(u, v),
        Metric::Correlation => cosine(
            (&u - u.mean().unwrap()).view(),
            (&v - v.mean().unwrap()).view(),
        ),
        Metric::Braycurtis => steps().sum::<f64>() / (u.sum() + v.sum()),
        Metric::Precomputed => rows[[a, b]],
        Metric::Haversine => {
            let haversine = |dim: usize| ((u[dim] - v[dim]).to_radians() / 2.0).sin().powi(2);
            let across = u[0].to_radians().cos() * v[0].to_radians().cos() * haversine(1);
            2.0 * 6371.0088 * (haversine(0) + across).sqrt().min(1.0).asin()
        }
        Metric::Gower => {
            let term = |(dim, step): (usize, f64)| {
                let column = rows.column(dim);
                let range = column.fold(f64::MIN, |a, &b| a.max(b))
                    - column.fold(f64::MAX, |a, &b| a.min(b));
                if step == 0.0 || categories.contains(&dim) {
                    f64::from(step > 0.0)
                } else {
                    step / range
                }
            };
            steps().enumerate().map(term).sum::<f64>() / rows.ncols() as f64
        }
    }
}

/// The same as [`oracle`], under any distance between two rows' numbers.
pub fn oracle_by(
    distance: impl Fn(usize, usize) -> f64,
    labels: &[Option<usize>],
    row: usize,
) -> [f64; 3] {
    let mut totals = vec![(0.0, 0.0); labels.iter().flatten().max().unwrap() + 1];
    for (other, label) in labels.iter().enumerate().filter(|&(other, _)| other != row) {
        if let Some(label) = *label {
            totals[label] = (
                totals[label].0 + distance(row, other),
                totals[label].1 + 1.0,
            );
        }
    }
    let mut means: Vec<f64> = totals.iter().map(|(sum, count)| sum / count).collect();
    let a = means.remove(labels[row].unwrap());
    let b = means.into_iter().fold(f64::INFINITY, f64::min);
    [
        a,
        b,
        if a.is_nan() || a.max(b) == 0.0 {
            0.0
        } else {
            (b - a) / a.max(b)
        },
    ]
}

pub fn table(content: impl AsRef<[u8]>) -> Result<Table> {
    Table::parse(
        content.as_ref().to_vec(),
        &ReadOptions::default(),
        &Progress::default(),
    )
}

pub fn study(text: &str, settings: Settings) -> Result<Arc<Study>> {
    Study::new(Arc::new(table(text)?), settings, None, &Progress::default()).map(Arc::new)
}

pub fn analyse(text: &str, settings: Settings) -> Result<Outcome> {
    let progress = Progress::default();
    let mut sweep = Sweep::new(study(text, settings)?, EXACT_UP_TO, &progress);
    sweep.run().map(|()| sweep.outcome())
}

pub fn task<'a>(geometry: &'a dyn Geometry, ks: &'a [usize], progress: &'a Progress) -> Task<'a> {
    Task {
        geometry,
        ks,
        seed: 0,
        effort: Effort::Thorough,
        progress,
        trees: None,
    }
}

pub fn with_ks(ks: impl IntoIterator<Item = usize>) -> Settings {
    Settings {
        ks: ks.into_iter().collect(),
        ..Settings::default()
    }
}

pub fn with_labels(labels: &str) -> Settings {
    Settings {
        labels: vec![labels.to_owned()],
        ..Settings::default()
    }
}

#[track_caller]
pub fn assert_close(got: f64, wanted: f64, tolerance: f64) {
    assert!(
        (got - wanted).abs() <= tolerance,
        "{got} is not within {tolerance} of {wanted}"
    );
}

#[track_caller]
pub fn assert_refused<T>(result: Result<T>, words: &str) {
    let Err(error) = result else {
        panic!("accepted, where a refusal with {words:?} was due")
    };
    assert!(error.to_string().contains(words), "{error} lacks {words:?}");
}

/// Cancels `work` once it has reported some progress, and checks that it fails and leaves the rest undone.
pub fn assert_stops_midway<T: Send>(work: impl Fn(&Progress) -> Result<T> + Sync) {
    // The work may outrun the watcher, which shows nothing either way.
    const ATTEMPTS: usize = 100;
    let fraction = |progress: &Progress| progress.status().map_or(0.0, |status| status.fraction);
    // With one thread, little is under way when the cancellation comes.
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(1)
        .build()
        .unwrap();
    for _ in 0..ATTEMPTS {
        let progress = Progress::default();
        let (done_when_cancelled, result) = std::thread::scope(|scope| {
            let worker = scope.spawn(|| pool.install(|| work(&progress)));
            while fraction(&progress) == 0.0 && !worker.is_finished() {
                std::thread::yield_now();
            }
            progress.cancel();
            (fraction(&progress), worker.join().unwrap())
        });
        if done_when_cancelled > 0.0 && done_when_cancelled < 0.5 {
            assert_refused(result, "stopped");
            assert!(fraction(&progress) < 1.0, "the work ran to its end");
            return;
        }
    }
    panic!("the work was never caught in its first half");
}
