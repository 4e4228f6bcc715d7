//! Points for rows that have only distances: classical scaling of some landmarks, with every row placed by its
//! distances to them (de Silva and Tenenbaum's method).

use ndarray::{Array2, Axis, s};
use rayon::prelude::*;

use super::Geometry;
use super::space::Space;
use crate::algebra;
use crate::random::Stream;

const LANDMARKS: usize = 160;
const MOST_DIMS: usize = 16;
/// A weaker axis holds only the rounding of the distances, or their failure to be Euclidean.
const WEAKEST: f64 = 1e-3;
/// Rows placed together.
const PIECE: usize = 2048;

pub fn from_distances(geometry: &dyn Geometry) -> Space {
    let count = geometry.len();
    let mut generator = Stream::Landmarks.generator(0);
    let landmarks =
        rand::seq::index::sample(&mut generator, count, LANDMARKS.min(count)).into_vec();
    let own = geometry.subset(&landmarks);
    let every: Vec<usize> = (0..landmarks.len()).collect();
    let among = distances(&*own, &every, 0, every.len());
    // Values near 1 keep their squares in range.
    let unit = among.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
    let squares = (among / unit).pow2();
    let means = squares
        .mean_axis(Axis(1))
        .unwrap_or_default()
        .insert_axis(Axis(1));
    let axes = algebra::eigen((algebra::centered((&squares - &means).view()) * -0.5).view());

    let strongest = axes.strengths[0].max(f64::MIN_POSITIVE);
    let dims = axes
        .strengths
        .iter()
        .filter(|&&strength| strength > WEAKEST * strongest)
        .count()
        .clamp(1, MOST_DIMS);
    let widths = axes
        .strengths
        .slice(s![..dims])
        .mapv(|strength| strength.max(WEAKEST * strongest).sqrt());
    let placing = &axes.directions.slice(s![.., ..dims]) / &widths * (-0.5 * unit);

    let mut points = Array2::zeros((count, dims));
    let pieces: Vec<_> = points.axis_chunks_iter_mut(Axis(0), PIECE).collect();
    pieces
        .into_par_iter()
        .enumerate()
        .for_each(|(piece, mut points)| {
            let squares =
                (distances(geometry, &landmarks, piece * PIECE, points.nrows()) / unit).pow2();
            points.assign(&(squares - &means).t().dot(&placing));
        });
    Space::new(points.into_shared())
}

/// A row for each of `from`, with its distances to `count` rows from `first` on.
fn distances(geometry: &dyn Geometry, from: &[usize], first: usize, count: usize) -> Array2<f64> {
    let mut distances = Array2::zeros((from.len(), count));
    for (&row, mut out) in from.iter().zip(distances.rows_mut()) {
        geometry.distances(row, first, out.as_slice_mut().unwrap_or_default());
    }
    distances
}
