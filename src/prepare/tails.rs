//! Long tails, and the unit of the log scale that draws them in.

use ndarray::{ArrayView1, s};

/// Evenly spaced rows up to this many show a column's shape.
const MOST_ROWS: usize = 10_000;
/// That of the exponential distribution. Past it, a few rows hold most of the variance.
const LONG_SKEWNESS: f64 = 2.0;
/// The 95th percentile over the median: 1.9 for evenly spread amounts, and 4.3 for exponential ones.
const STRETCHED: f64 = 3.0;

/// The shape of one column without gaps.
pub struct Tail {
    sample: Vec<f64>,
}

impl Tail {
    pub fn of(column: ArrayView1<'_, f64>) -> Self {
        let step = column.len().div_ceil(MOST_ROWS).max(1);
        Self {
            sample: column.slice(s![..;step]).to_vec(),
        }
    }

    pub fn is_long(&self) -> bool {
        let count = self.sample.len() as f64;
        let mean = self.sample.iter().sum::<f64>() / count;
        // In units of the largest, so that the cubes stay in range.
        let largest = self.sample.iter().fold(0.0, |most, it| it.abs().max(most));
        let moment = |power| {
            let deviations = self.sample.iter().map(|value| (value - mean) / largest);
            deviations.map(|it| it.powi(power)).sum::<f64>() / count
        };
        moment(3) > LONG_SKEWNESS * moment(2).powf(1.5)
    }

    /// Whether many rows make up the tail, and not just a few far ones.
    pub fn is_stretched(&self) -> bool {
        self.size_at(0.95) > STRETCHED * self.size_at(0.5)
    }

    /// Where the log scale turns linear. It comes from the values, so their units do not matter.
    pub fn unit(&self) -> f64 {
        self.size_at(0.25)
    }

    /// A quantile of the sizes other than 0, or 1 if there is none.
    fn size_at(&self, share: f64) -> f64 {
        let sizes = self.sample.iter().map(|value| value.abs());
        let mut sizes: Vec<f64> = sizes.filter(|&size| size > 0.0).collect();
        if sizes.is_empty() {
            return 1.0;
        }
        let place = (share * (sizes.len() - 1) as f64) as usize;
        *sizes.select_nth_unstable_by(place, f64::total_cmp).1
    }
}
