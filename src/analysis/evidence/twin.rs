//! Unclustered twins of some rows: the same values in each column, and the same correlations between the
//! columns' normal scores.
//!
//! The scores are stirred by a random rotation of the rows, which makes them Gaussian and leaves their
//! covariance exactly as it is. Fresh draws from that covariance would add chance correlations to those that it
//! already has, and so make the twins of small or wide tables look more clustered than noise.

use ndarray::{Array2, ArrayView1, ArrayView2};
use rand::Rng;
use rand::seq::SliceRandom;

/// Each stir leaves 41% of the rows' excess kurtosis, so these leave under a thousandth.
const STIRS: usize = 8;

pub fn of(rows: ArrayView2<'_, f64>, rng: &mut impl Rng) -> Array2<f64> {
    let orders: Vec<_> = rows.columns().into_iter().map(ascending).collect();
    let mut twin = normal_scores(&orders, rows.nrows());
    for _ in 0..STIRS {
        stir(&mut twin, rng);
    }
    for (mut column, order) in twin.columns_mut().into_iter().zip(orders) {
        for ((_, row), (value, _)) in ascending(column.view()).into_iter().zip(order) {
            column[row] = value;
        }
    }
    twin
}

/// From each column in ascending order. Equal values share the mean of their scores.
fn normal_scores(orders: &[Vec<(f64, usize)>], rows: usize) -> Array2<f64> {
    let quantiles: Vec<f64> = (0..rows)
        .map(|rank| normal_quantile((rank as f64 + 0.5) / rows as f64))
        .collect();
    let mut scores = Array2::zeros((rows, orders.len()));
    for (dim, order) in orders.iter().enumerate() {
        let mut rank = 0;
        for ties in order.chunk_by(|a, b| a.0 == b.0) {
            let total: f64 = quantiles[rank..][..ties.len()].iter().sum();
            for &(_, row) in ties {
                scores[[row, dim]] = total / ties.len() as f64;
            }
            rank += ties.len();
        }
    }
    scores
}

/// Deals the rows into threes and reflects each through the mean of its three, which keeps means and covariances.
pub fn stir(rows: &mut Array2<f64>, rng: &mut impl Rng) {
    let dims = rows.ncols();
    let mut starts: Vec<usize> = (0..rows.nrows()).map(|row| row * dims).collect();
    starts.shuffle(rng);
    let values = rows.as_slice_mut().unwrap_or_default();
    for three in starts.as_chunks::<3>().0 {
        for dim in 0..dims {
            let mean = three.iter().map(|start| values[start + dim]).sum::<f64>() / 3.0;
            for start in three {
                values[start + dim] = 2.0 * mean - values[start + dim];
            }
        }
    }
}

/// Each value with its row, the lowest first.
fn ascending(column: ArrayView1<'_, f64>) -> Vec<(f64, usize)> {
    let mut order: Vec<(f64, usize)> = column.iter().copied().zip(0..).collect();
    order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    order
}

/// By Tukey's lambda distribution, which at this shape is within about 1% of the normal.
fn normal_quantile(share: f64) -> f64 {
    const LAMBDA: f64 = 0.14;
    const SCALE: f64 = 4.91;
    SCALE * (share.powf(LAMBDA) - (1.0 - share).powf(LAMBDA))
}
