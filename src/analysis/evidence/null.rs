//! What an unclustered twin is under each metric.

use ndarray::{ArcArray2, Array1, Array2, ArrayViewMut1, Axis, s};
use rand::Rng;

use super::twin;
use crate::analysis::{Study, places};
use crate::geometry::{self, Form, Geometry, Gower, level_count};
use crate::prepare::Preparation;
use crate::settings::Metric;

/// Rounds of ordering the levels. A rough order keeps most of what the categories share.
const ORDERING_ROUNDS: usize = 8;

/// A given matrix has no columns to stir, and one column is its own twin.
pub fn exists(study: &Study) -> bool {
    let coordinates = study.geometry.coordinates();
    let dims = coordinates.map_or(study.features.columns.len(), |space| space.dims());
    study.metric != Metric::Precomputed && dims > 1
}

pub fn twin_of(study: &Study, points: &[usize], rng: &mut impl Rng) -> Box<dyn Geometry> {
    if let Form::Gower(gower) = study.geometry.form() {
        return gower_twin(gower, points, rng);
    }
    let mut sample = match study.geometry.coordinates() {
        Some(space) => space.matrix().select(Axis(0), points).into_shared(),
        None => prepare_again(study, points),
    };
    if study.metric == Metric::Haversine {
        sample = places::degrees(sample.view()).into_shared();
    }
    let mut matrix = twin::of(sample.view(), rng).into_shared();
    if study.metric.compares_directions() {
        Preparation::default().suit(study.metric, &mut matrix);
    }
    geometry::of(study.metric, matrix)
}

/// These points as their geometry was given them.
fn prepare_again(study: &Study, points: &[usize]) -> ArcArray2<f64> {
    let Study {
        table, features, ..
    } = study;
    let cell = |(at, feature): (usize, usize)| {
        table.numbers[[
            features.rows[points[at]] as usize,
            features.columns[feature],
        ]]
    };
    let mut matrix = ArcArray2::from_shape_fn((points.len(), features.columns.len()), cell);
    for step in &features.preparation.steps {
        step.apply(&mut matrix);
    }
    matrix
}

/// Each level stands for a stretch of a normal score, as each number does.
fn gower_twin(gower: &Gower, points: &[usize], rng: &mut impl Rng) -> Box<dyn Geometry> {
    let mut sample = gower.columns.rows().select(Axis(0), points);
    order_levels(&mut sample, gower.numbers);
    let twin = twin::of(sample.view(), rng);

    // Two more rows, which are then dropped, give each number the range that it has in the whole table.
    let mut matrix = Array2::zeros((points.len() + 2, twin.ncols()));
    matrix.slice_mut(s![..points.len(), ..]).assign(&twin);
    matrix.slice_mut(s![-1, ..gower.numbers]).fill(1.0);
    let categories: Vec<usize> = (gower.numbers..twin.ncols()).collect();
    let own: Vec<usize> = (0..points.len()).collect();
    geometry::with_categories(Metric::Gower, matrix.into_shared(), &categories).subset(&own)
}

/// Renumbers the levels of the columns from `numbers` on, along the trend that the columns share most. In their order of
/// appearance, two categories that go together could seem unrelated, and their twins would score too low.
fn order_levels(rows: &mut Array2<f64>, numbers: usize) {
    let mut trend = rows.sum_axis(Axis(1));
    for _ in 0..ORDERING_ROUNDS {
        trend = standardized(trend);
        let mut next = Array1::zeros(rows.nrows());
        for (dim, mut column) in rows.columns_mut().into_iter().enumerate() {
            if dim >= numbers {
                rank_levels(&mut column, &trend);
            }
            let scores = standardized(column.to_owned());
            next.scaled_add(scores.dot(&trend), &scores);
        }
        trend = next;
    }
}

/// Replaces each code with its level's rank by the mean trend of its rows.
fn rank_levels(codes: &mut ArrayViewMut1<'_, f64>, trend: &Array1<f64>) {
    let levels = level_count(&codes.to_vec());
    let mut sums = vec![0.0; levels];
    let mut counts = vec![0.0_f64; levels];
    for (&code, value) in codes.iter().zip(trend) {
        sums[code as usize] += value;
        counts[code as usize] += 1.0;
    }
    let mean = |level: usize| sums[level] / counts[level].max(1.0);
    let mut order: Vec<usize> = (0..levels).collect();
    order.sort_by(|&a, &b| mean(a).total_cmp(&mean(b)));
    let mut ranks = vec![0.0; levels];
    for (rank, level) in order.into_iter().enumerate() {
        ranks[level] = rank as f64;
    }
    codes.mapv_inplace(|code| ranks[code as usize]);
}

fn standardized(values: Array1<f64>) -> Array1<f64> {
    let mean = values.mean().unwrap_or_default();
    let sd = values.std(0.0);
    let shrink = if sd > 0.0 { 1.0 / sd } else { 0.0 };
    (values - mean) * shrink
}
