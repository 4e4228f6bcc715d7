//! The direction that best tells two Gaussian pieces apart.

use ndarray::{Array1, Array2, ArrayView1, Axis, s};

use crate::algebra;

/// With fewer points for each dimension, a mixture finds a gap in anything.
const POINTS_PER_DIMENSION: usize = 15;
const MOST_FITTED_DIMS: usize = 10;
/// It can also wrap itself around any few points.
pub const LEAST_FITTED: usize = 20;

/// How many principal components a mixture of so many points may use.
pub fn fitted_dims(points: usize) -> usize {
    (points / POINTS_PER_DIMENSION).min(MOST_FITTED_DIMS)
}

/// The first principal components, and the variance of each.
pub fn components(rows: &Array2<f64>, most: usize) -> (Array2<f64>, Array1<f64>) {
    /// A component this much weaker than the first is rounding.
    const FLAT: f64 = 1e-10;
    let centered = algebra::centered(rows.view());
    let axes = algebra::eigen((centered.t().dot(&centered) / rows.nrows() as f64).view());
    let real = axes
        .strengths
        .iter()
        .filter(|&&strength| strength > FLAT * axes.strengths[0])
        .count();
    let count = most.min(real);
    (
        centered.dot(&axes.directions.slice(s![.., ..count])),
        axes.strengths.slice(s![..count]).to_owned(),
    )
}

/// Each row's place along Fisher's direction between the `firsts` and the rest, from a fit that it was held out of.
/// `None` if two Gaussians fit no better than one, by BIC.
pub fn places(rows: &Array2<f64>, firsts: usize, dims: usize) -> Option<Array1<f64>> {
    let (scores, variances) = components(rows, dims);
    let whitened = scores / variances.sqrt();
    let count = rows.nrows() as f64;
    // That direction is also the regression of the side on the rows, whose held-out values have a closed form.
    let mean_side = (count - firsts as f64) / count;
    let sides = Array1::from_shape_fn(rows.nrows(), |at| f64::from(at >= firsts) - mean_side);
    let slopes = whitened.t().dot(&sides) / count;
    let fitted = whitened.dot(&slopes);
    let leverages = whitened.map_axis(Axis(1), |row| (1.0 + row.dot(&row)) / count);
    let held_out = (&fitted - &(&leverages * &sides)) / (1.0 - leverages);

    // The second Gaussian costs a mean and a weight.
    let cost = (whitened.ncols() + 1) as f64 * count.ln() / 2.0;
    (gain(fitted.view(), firsts) > cost && held_out.iter().all(|place| place.is_finite()))
        .then_some(held_out)
}

/// The log-likelihood of a Gaussian for each side, of one width, less that of one for both.
/// In the other directions the two models are the same.
fn gain(places: ArrayView1<'_, f64>, firsts: usize) -> f64 {
    let count = places.len() as f64;
    let (first, second) = places.split_at(Axis(0), firsts);
    let sides = [first, second].map(|side| {
        (
            side.len() as f64 / count,
            side.mean().unwrap_or(0.0),
            side.var(0.0),
        )
    });
    let within: f64 = sides
        .iter()
        .map(|(weight, _, variance)| weight * variance)
        .sum();
    let mut of_two = -count * within.ln() / 2.0;
    for place in places {
        let density = |&(weight, mean, _): &(f64, f64, f64)| {
            weight * (-(place - mean).powi(2) / (2.0 * within)).exp()
        };
        of_two += sides
            .iter()
            .map(density)
            .sum::<f64>()
            .max(f64::MIN_POSITIVE)
            .ln();
    }
    of_two + count * (places.var(0.0).ln() + 1.0) / 2.0
}
