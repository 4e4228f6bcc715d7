//! The rows on a plane, for the map.

use ndarray::{Array1, Array2, ArrayView1, Axis, s};
use rand::RngExt;

use super::Study;
use crate::error::Result;
use crate::prepare::Spread;
use crate::progress::Progress;
use crate::random::Stream;
use crate::words::percent;

/// The axes are fitted on about this many values, and then applied to all.
const FITTED_CELLS: usize = 2_000_000;
const MAX_STEPS: usize = 100;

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
        let matrix = study.space.matrix();
        let names: Vec<&str> = study.features.names(&study.table).take(3).collect();
        match names[..] {
            [only] => {
                return Ok(Self::fit(
                    [
                        matrix.column(0),
                        Array1::range(0.0, matrix.nrows() as f64, 1.0).view(),
                    ],
                    [only, "row order"],
                    1.0,
                ));
            }
            [first, second] => {
                return Ok(Self::fit(
                    [matrix.column(0), matrix.column(1)],
                    [first, second],
                    1.0,
                ));
            }
            _ => {}
        }
        let stride = (matrix.len() / FITTED_CELLS).clamp(1, matrix.nrows().div_ceil(500));
        let sample = matrix.slice(s![..;stride, ..]);
        let mean = sample.mean_axis(Axis(0)).unwrap_or_default();
        let centered = (&sample - &mean) / study.space.narrow.unit;
        let first = component(&centered, None, progress)?;
        let second = component(&centered, Some(&first), progress)?;

        let (mut total, mut sum) = (0.0, Array1::zeros(matrix.ncols()));
        let mut offset = mean.clone();
        let mut scores = [Vec::new(), Vec::new()];
        for row in matrix.rows() {
            ndarray::azip!((offset in &mut offset, value in row, mean in &mean) *offset = (value - mean) / study.space.narrow.unit);
            total += offset.dot(&offset);
            sum += &offset;
            scores[0].push(offset.dot(&first));
            scores[1].push(offset.dot(&second));
        }
        let rows = matrix.nrows() as f64;
        let total = (total / rows - sum.dot(&sum) / rows / rows).max(f64::MIN_POSITIVE);
        let scores = scores.map(Array1::from);
        let shares = [0, 1].map(|axis| (scores[axis].var(0.0) / total).min(1.0));
        let axes = [0, 1].map(|axis| format!("PC{} {}", axis + 1, percent(shares[axis])));
        Ok(Self::fit(
            [scores[0].view(), scores[1].view()],
            [&axes[0], &axes[1]],
            (shares[0] + shares[1]).min(1.0),
        ))
    }

    fn fit(values: [ArrayView1<'_, f64>; 2], axes: [&str; 2], share: f64) -> Self {
        let spreads = values.map(|values| Spread::of_columns(values.insert_axis(Axis(1)))[0]);
        let place = |axis: usize, point: usize| match spreads[axis] {
            Spread { min, max, .. } if max > min => {
                ((values[axis][point] - min) / (max - min)) as f32
            }
            _ => 0.5,
        };
        Self {
            places: (0..values[0].len())
                .map(|point| [place(0, point), place(1, point)])
                .collect(),
            axes: axes.map(str::to_owned),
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
    let mut rng = Stream::Projection.generator(0);
    let mut direction = Array1::from_shape_fn(centered.ncols(), |_| rng.random::<f64>());
    let mut strength = 0.0;
    for _ in 0..MAX_STEPS {
        progress.check()?;
        let mut next = Array1::zeros(centered.ncols());
        centered
            .rows()
            .into_iter()
            .for_each(|row| next.scaled_add(row.dot(&direction), &row));
        // Twice, since once leaves a trace of the other when little else remains.
        for other in other.into_iter().chain(other) {
            let along = next.dot(other);
            next.scaled_add(-along, other);
        }
        let length = next.dot(&next).sqrt();
        direction = next / length.max(f64::MIN_POSITIVE);
        if (length - std::mem::replace(&mut strength, length)).abs() <= 1e-6 * length {
            break;
        }
    }
    Ok(if direction.sum() < 0.0 {
        -direction
    } else {
        direction
    })
}
