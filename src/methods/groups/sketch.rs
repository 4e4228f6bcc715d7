//! A sample of the rows, made fit for measuring density: blurred, and in few dimensions.

use std::collections::BTreeMap;

use ndarray::{Array1, Array2, ArrayView2, ArrayViewMut1, Axis};
use rand::RngExt;
use rayon::prelude::*;

use crate::algebra::{self, quantile};
use crate::error::Result;
use crate::geometry::{Geometry, Neighbors, Points, Space};
use crate::progress::Progress;
use crate::random::{Generator, Stream};

/// Further components hold mostly noise, which hides the gaps in the first ones.
const MOST_DIMS: usize = 24;
/// Only the subspace matters here, not its axes.
const PCA_ROUNDS: usize = 2;
/// A level spreads halfway to the next, but no further than this many times its reach on the other side.
/// That closes the widening steps of a log scale, and leaves a real hole open.
const MOST_LOPSIDED: f64 = 2.0;
/// A table of up to this many points, each repeated so often, is those points.
const FEW_POINTS: usize = 50;
const MANY_COPIES: usize = 5;
/// Such points are spread over this share of the usual width, only so that their copies differ.
const POINT_BLUR: f64 = 1e-3;
/// Fewer repeats than this share of the rows are accidents, and no sign of rounding.
const LATTICE_REPEATS: f64 = 0.03;
/// A blur of one step closes a lattice only along its own axes. This many steps close it at any slant.
const SLANTED_BLUR: f64 = 1.75;
/// Two steps that differ by less than this share are even.
const EVEN: f64 = 1e-6;

pub struct Sketch {
    /// One for each sampled row.
    pub points: Array2<f64>,
    /// The mean and the principal axes, if the rows were too wide.
    reduction: Option<(Array1<f64>, Array2<f64>)>,
}

impl Sketch {
    pub fn new(
        geometry: &dyn Geometry,
        rows: &[usize],
        seed: u64,
        progress: &Progress,
    ) -> Result<Self> {
        let space = geometry.density_points();

        let narrow = &space.narrow.points;
        let mut points = Array2::from_shape_fn((rows.len(), space.dims()), |(at, dim)| {
            f64::from(narrow.row(rows[at])[dim])
        });
        let strength = if is_few_points(space, rows) {
            POINT_BLUR
        } else {
            1.0
        };
        if geometry.is_slanted() {
            let draw = space.dims();
            let generator = &mut Stream::Groups { draw }.generator(seed);
            let width = strength * SLANTED_BLUR * grain(&points);
            points.mapv_inplace(|value| value + width * (generator.random::<f64>() - 0.5));
        }
        let columns: Vec<_> = points.axis_iter_mut(Axis(1)).collect();
        columns
            .into_par_iter()
            .enumerate()
            .for_each(|(draw, column)| {
                blur(
                    column,
                    strength,
                    &mut Stream::Groups { draw }.generator(seed),
                );
            });
        if space.dims() <= MOST_DIMS {
            return Ok(Self {
                points,
                reduction: None,
            });
        }
        let mean = points.mean_axis(Axis(0)).unwrap_or_default();
        points -= &mean;
        let axes =
            algebra::principal_axes(points.view(), MOST_DIMS, PCA_ROUNDS, progress)?.directions;
        Ok(Self {
            points: points.dot(&axes),
            reduction: Some((mean, axes)),
        })
    }

    /// A sketch that no other row will be placed in. Rows without coordinates are then spared points for all.
    pub fn of_sample(geometry: &dyn Geometry, rows: &[usize], seed: u64) -> Result<Self> {
        let progress = &Progress::default();
        if geometry.coordinates().is_some() {
            return Self::new(geometry, rows, seed, progress);
        }
        let every: Vec<usize> = (0..rows.len()).collect();
        Self::new(&*geometry.subset(rows), &every, seed, progress)
    }

    /// Where some of the space's rows lie among the points, end to end.
    pub fn locate(&self, space: &Space, rows: std::ops::Range<usize>) -> Vec<f32> {
        let count = rows.len();
        let values: Vec<f32> = rows
            .flat_map(|row| space.narrow.points.row(row))
            .copied()
            .collect();
        let (Some((mean, axes)), Ok(matrix)) = (
            &self.reduction,
            ArrayView2::from_shape((count, space.dims()), &values),
        ) else {
            return values;
        };
        let narrow = |&value: &f64| value as f32;
        (&matrix - &mean.map(narrow))
            .dot(&axes.map(narrow))
            .iter()
            .copied()
            .collect()
    }
}

/// Spreads each value over the stretch that it could have been rounded from. Otherwise ratings and counts would
/// have a gap between every two levels.
fn blur(mut column: ArrayViewMut1<'_, f64>, strength: f64, generator: &mut Generator) {
    let mut sorted: Vec<(f64, usize)> = column.iter().copied().zip(0..).collect();
    sorted.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    let levels: Vec<&[(f64, usize)]> = sorted.chunk_by(|a, b| a.0 == b.0).collect();
    let steps: Vec<f64> = levels
        .windows(2)
        .map(|pair| pair[1][0].0 - pair[0][0].0)
        .collect();
    if steps.is_empty() {
        return;
    }
    for (at, level) in levels.iter().enumerate() {
        // A value that only one row has was not rounded to.
        if level.len() == 1 {
            continue;
        }
        let down = steps[at.saturating_sub(1)];
        let up = steps[at.min(steps.len() - 1)];
        let below = down.min(MOST_LOPSIDED * up) / 2.0;
        let above = up.min(MOST_LOPSIDED * down) / 2.0;
        for &(_, row) in *level {
            column[row] += strength * (generator.random::<f64>() * (below + above) - below);
        }
    }
}

/// The step of the lattice that rounded rows lie on, or 0 if they do not. Points made from distances have it at a
/// slant, where no column shows it, so it is read from the way between a repeated point and the next.
fn grain(points: &Array2<f64>) -> f64 {
    let mut copies: BTreeMap<Vec<u32>, usize> = BTreeMap::new();
    for point in points.rows() {
        let key = point.iter().map(|&value| (value as f32).to_bits());
        *copies.entry(key.collect()).or_default() += 1;
    }
    let repeats = points.nrows() - copies.len();
    if copies.len() < 2 || (repeats as f64) < LATTICE_REPEATS * points.nrows() as f64 {
        return 0.0;
    }
    let mut distinct = Vec::new();
    let mut repeated = Vec::new();
    for (key, &count) in &copies {
        let point = key.iter().map(|&bits| f32::from_bits(bits));
        if count > 1 {
            repeated.extend(point.clone());
        }
        distinct.extend(point);
    }
    let nearest = Neighbors::find(&Points::new(distinct, points.ncols()), &repeated, 2);
    let steps = nearest.iter().map(|pair| pair[1].distance);
    f64::from(quantile(steps.collect(), 0.5))
}

/// Whether the rows are copies of a few points, and not the levels of a scale.
fn is_few_points(space: &Space, rows: &[usize]) -> bool {
    let mut points: Vec<(&[f64], usize)> = Vec::new();
    for &row in rows {
        match points
            .iter_mut()
            .find(|(point, _)| *point == space.row(row))
        {
            Some((_, copies)) => *copies += 1,
            None => points.push((space.row(row), 1)),
        }
        if points.len() > FEW_POINTS {
            return false;
        }
    }
    let is_scale =
        |dim: usize| has_even_steps(points.iter().map(|(point, _)| point[dim]).collect());
    points.iter().all(|&(_, copies)| copies >= MANY_COPIES) && !(0..space.dims()).any(is_scale)
}

fn has_even_steps(mut values: Vec<f64>) -> bool {
    values.sort_by(f64::total_cmp);
    values.dedup();
    values
        .windows(3)
        .any(|run| ((run[2] - run[1]) / (run[1] - run[0]) - 1.0).abs() < EVEN)
}
