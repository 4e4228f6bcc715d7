//! The rows on a plane, for the map.

use ndarray::{Array1, Array2, ArrayView1, Axis, s};
use rand::RngExt;

use super::study::Study;
use crate::error::{Result, refuse};
use crate::geometry::Space;
use crate::prepare::Spread;
use crate::progress::Progress;
use crate::random::Stream;
use crate::words::percent;

/// The axes are fitted on about this many values, and then applied to all.
const FITTED_CELLS: usize = 2_000_000;
/// But on no fewer rows than this, however wide they are.
const FEWEST_FITTED_ROWS: usize = 500;
/// If two components are so alike that this many steps cannot part them, either will do.
const MAX_STEPS: usize = 100;
/// A smaller change in a component's strength moves no row on the map.
const TOLERANCE: f64 = 1e-6;

pub struct Projection {
    /// Each point's place, from 0 to 1 across and up.
    pub places: Vec<[f32; 2]>,
    pub axes: [String; 2],
    /// The share of the variance that the two axes show.
    pub share: f64,
}

impl Projection {
    /// The first two principal components; with two features or one, the features themselves.
    pub fn new(study: &Study, progress: &Progress) -> Result<Self> {
        let Some(space) = study.geometry.coordinates() else {
            refuse!("the map needs rows with coordinates");
        };
        let matrix = space.matrix();
        let names: Vec<String> = study
            .features
            .names(&study.table)
            .take(3)
            .map(str::to_owned)
            .collect();
        match &names[..] {
            [only] => {
                let order = Array1::range(0.0, matrix.nrows() as f64, 1.0);
                let axes = [only.clone(), "row order".to_owned()];
                Ok(Self::frame([matrix.column(0), order.view()], axes, 1.0))
            }
            [first, second] => {
                let axes = [first.clone(), second.clone()];
                Ok(Self::frame([matrix.column(0), matrix.column(1)], axes, 1.0))
            }
            _ => Self::principal(space, progress),
        }
    }

    fn principal(space: &Space, progress: &Progress) -> Result<Self> {
        let matrix = space.matrix();
        // Values near 1 keep their squares in range.
        let unit = space.narrow.unit;
        let longest_stride = matrix.nrows().div_ceil(FEWEST_FITTED_ROWS);
        let stride = (matrix.len() / FITTED_CELLS).clamp(1, longest_stride);
        let sample = matrix.slice(s![..;stride, ..]);
        let mean = sample.mean_axis(Axis(0)).unwrap_or_default();
        let centered = (&sample - &mean) / unit;
        let first = component(&centered, None, progress)?;
        let second = component(&centered, Some(&first), progress)?;

        let mut squares = 0.0;
        let mut sum = Array1::zeros(matrix.ncols());
        let mut offset = mean.clone();
        let mut scores = [Vec::new(), Vec::new()];
        for row in matrix.rows() {
            ndarray::azip!((offset in &mut offset, value in row, mean in &mean) *offset = (value - mean) / unit);
            squares += offset.dot(&offset);
            sum += &offset;
            scores[0].push(offset.dot(&first));
            scores[1].push(offset.dot(&second));
        }
        let rows = matrix.nrows() as f64;
        let variance = (squares / rows - sum.dot(&sum) / rows / rows).max(f64::MIN_POSITIVE);
        let scores = scores.map(Array1::from);
        let shares = [0, 1].map(|axis| (scores[axis].var(0.0) / variance).min(1.0));
        let axes = [0, 1].map(|axis| format!("PC{} {}", axis + 1, percent(shares[axis])));
        let share = (shares[0] + shares[1]).min(1.0);
        Ok(Self::frame(
            [scores[0].view(), scores[1].view()],
            axes,
            share,
        ))
    }

    fn frame(values: [ArrayView1<'_, f64>; 2], axes: [String; 2], share: f64) -> Self {
        let spreads = values.map(|values| Spread::of_columns(values.insert_axis(Axis(1)))[0]);
        let place = |axis: usize, point: usize| {
            let spread = spreads[axis];
            if spread.range() > 0.0 {
                ((values[axis][point] - spread.min) / spread.range()) as f32
            } else {
                0.5
            }
        };
        let places = (0..values[0].len())
            .map(|point| [place(0, point), place(1, point)])
            .collect();
        Self {
            places,
            axes,
            share,
        }
    }
}

/// The direction of most variance, at right angles to `other`, by power iteration.
fn component(
    centered: &Array2<f64>,
    other: Option<&Array1<f64>>,
    progress: &Progress,
) -> Result<Array1<f64>> {
    let mut generator = Stream::Projection.generator(0);
    let mut direction = Array1::from_shape_fn(centered.ncols(), |_| generator.random::<f64>());
    let mut strength = 0.0;
    for _ in 0..MAX_STEPS {
        progress.check()?;
        let mut next = Array1::zeros(centered.ncols());
        for row in centered.rows() {
            next.scaled_add(row.dot(&direction), &row);
        }
        if let Some(other) = other {
            // Twice, since once leaves a trace of the other when little else remains.
            for _ in 0..2 {
                let along = next.dot(other);
                next.scaled_add(-along, other);
            }
        }
        let length = next.dot(&next).sqrt();
        direction = next / length.max(f64::MIN_POSITIVE);
        if (length - strength).abs() <= TOLERANCE * length {
            break;
        }
        strength = length;
    }
    Ok(if direction.sum() < 0.0 {
        -direction
    } else {
        direction
    })
}
