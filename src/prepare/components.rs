//! Principal components, fitted once.

use ndarray::{ArcArray2, Array1, Array2, ArrayView2, Axis, s};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::algebra::{self, Axes};
use crate::error::Result;
use crate::progress::Progress;

/// Up to this many features or rows, their products are decomposed outright, which is exact.
const FEW: usize = 512;
/// Past that, enough rounds of iteration to part axes of like strength.
const MOST_ROUNDS: usize = 200;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "SavedComponents", try_from = "SavedComponents")]
pub struct Components {
    mean: Array1<f64>,
    /// One in each row, the strongest first.
    directions: Array2<f64>,
    /// The share of the variance that they hold together.
    pub share: f64,
}

impl Components {
    pub fn fit(matrix: ArrayView2<'_, f64>, count: usize, progress: &Progress) -> Result<Self> {
        let mean = matrix.mean_axis(Axis(0)).unwrap_or_default();
        let mut centered = &matrix - &mean;
        // In units of the largest, so that the products stay in range.
        centered /= centered.fold(f64::MIN_POSITIVE, |most, value| value.abs().max(most));
        let rows = matrix.nrows() as f64;
        let axes = if matrix.ncols() <= FEW {
            algebra::eigen((centered.t().dot(&centered) / rows).view())
        } else if matrix.nrows() <= FEW {
            axes_of_few_rows(centered.view(), count)
        } else {
            algebra::principal_axes(centered.view(), count, MOST_ROUNDS, progress)?
        };
        let count = count.min(axes.strengths.len());
        let total = centered.fold(0.0, |sum, value| sum + value * value) / rows;
        let directions = axes.directions.slice(s![.., ..count]).reversed_axes();
        Ok(Self {
            mean,
            directions: directions.as_standard_layout().into_owned(),
            share: axes.strengths.slice(s![..count]).sum() / total.max(f64::MIN_POSITIVE),
        })
    }

    pub fn count(&self) -> usize {
        self.directions.nrows()
    }

    /// How many features they are made of.
    pub fn width(&self) -> usize {
        self.mean.len()
    }

    /// Row by row, so that a row gets the same bits wherever it comes.
    pub fn project(&self, matrix: ArrayView2<'_, f64>) -> ArcArray2<f64> {
        let mut scores = Array2::zeros((matrix.nrows(), self.count()));
        let slots = scores.as_slice_mut().unwrap_or_default();
        let rows = slots.par_chunks_mut(self.count()).enumerate();
        rows.for_each(|(row, slots)| {
            let centered = &matrix.row(row) - &self.mean;
            for (slot, direction) in slots.iter_mut().zip(self.directions.rows()) {
                *slot = direction.dot(&centered);
            }
        });
        scores.into_shared()
    }
}

/// The rows' products with each other have the same eigenvalues as the far larger covariance.
fn axes_of_few_rows(centered: ArrayView2<'_, f64>, count: usize) -> Axes {
    let rows = centered.nrows();
    let count = count.min(rows);
    let among_rows = algebra::eigen((centered.dot(&centered.t()) / rows as f64).view());
    let stretched = centered
        .t()
        .dot(&among_rows.directions.slice(s![.., ..count]));
    // Unlike dividing by their lengths, this also gives a direction to an axis of no strength.
    let directions = algebra::to_nalgebra(stretched.view()).qr().q();
    Axes {
        directions: algebra::from_nalgebra(&directions),
        strengths: among_rows.strengths.slice_move(s![..count]),
    }
}

#[derive(Serialize, Deserialize)]
struct SavedComponents {
    mean: Vec<f64>,
    directions: Vec<Vec<f64>>,
    share: f64,
}

impl From<Components> for SavedComponents {
    fn from(components: Components) -> Self {
        Self {
            mean: components.mean.to_vec(),
            directions: components
                .directions
                .outer_iter()
                .map(|it| it.to_vec())
                .collect(),
            share: components.share,
        }
    }
}

impl TryFrom<SavedComponents> for Components {
    type Error = &'static str;

    fn try_from(saved: SavedComponents) -> std::result::Result<Self, Self::Error> {
        let width = saved.mean.len();
        if saved.directions.is_empty() || saved.directions.iter().any(|it| it.len() != width) {
            return Err("the components do not fit their mean");
        }
        let shape = (saved.directions.len(), width);
        Ok(Self {
            directions: Array2::from_shape_fn(shape, |(row, at)| saved.directions[row][at]),
            mean: saved.mean.into(),
            share: saved.share,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{assert_close, blobs};

    #[test]
    fn few_wide_rows_keep_their_distances_in_all_their_components() {
        let matrix = blobs(6, FEW + 1, 3, 2.0, 1);
        let components = Components::fit(matrix.view(), 8, &Progress::default()).unwrap();
        let scores = components.project(matrix.view());
        assert_close(components.share, 1.0, 1e-9);
        for row in 1..6 {
            let wanted = (&matrix.row(row) - &matrix.row(0)).pow2().sum();
            let found = (&scores.row(row) - &scores.row(0)).pow2().sum();
            assert_close(found, wanted, 1e-9 * wanted);
        }
        let covariance = scores.t().dot(&scores);
        assert!(covariance.diag().iter().is_sorted_by(|a, b| a >= b));
        assert_close(covariance[[0, 1]], 0.0, 1e-9 * covariance[[0, 0]]);
    }
}
