//! Whether a row's numbers are a statistic of other rows.

use std::ops::Range;

use ndarray::{Array2, ArrayView1, s};

use crate::algebra::median;

/// Each is a pass over the rows, and this many columns settle the matter.
const COLUMNS_CHECKED: usize = 32;
/// A sum may have been taken before rounding, so it may always be off by this share.
const SLACK: f64 = 2e-3;
/// Small whole numbers are more often exact than rounded, so rounding explains no more than this share of a sum.
const MOST_ROUNDING_OF_A_SUM: f64 = 0.02;
/// A mean that is rounded by more than this share of its column's range could be any row's value.
const MOST_ROUNDING_OF_A_RANGE: f64 = 0.1;
/// Digits past these are the noise of arithmetic.
const MOST_DECIMALS: i32 = 9;
/// A sum that is not this many times each of its rows is chance.
const LEAST_GROWTH: f64 = 1.2;
/// With no label to go by, the sums of fewer rows or columns agree too often by chance.
const FEWEST_ROWS_UNLABELLED: usize = 4;
const FEWEST_SUMS_UNLABELLED: usize = 2;

#[derive(Clone, Copy, PartialEq)]
pub enum Statistic {
    Sum,
    Mean,
    Median,
    Deviation,
    Least,
    Greatest,
    Count,
}

/// One number of the row in question, with the same column of the other rows.
struct Claim<'a> {
    value: f64,
    column: ArrayView1<'a, f64>,
}

pub struct Evidence<'a> {
    claims: Vec<Claim<'a>>,
    rows: usize,
}

impl<'a> Evidence<'a> {
    pub fn new(numbers: &'a Array2<f64>, row: usize, others: Range<usize>) -> Self {
        // A zero is the sum of any empty column, so it shows nothing.
        let claims = (0..numbers.ncols())
            .filter(|&at| numbers[[row, at]].abs() > 0.0)
            .take(COLUMNS_CHECKED)
            .map(|at| Claim {
                value: numbers[[row, at]],
                column: numbers.slice(s![others.clone(), at]),
            });
        Self {
            claims: claims.collect(),
            rows: others.len(),
        }
    }

    /// Whether the numbers agree with a label that names this statistic.
    pub fn bears_out(&self, statistic: Statistic) -> bool {
        let agreeing = self.count(|claim| claim.is(statistic));
        // One number that repeats the only other row's is chance.
        if agreeing == 0 || (agreeing == 1 && self.rows == 1) {
            return false;
        }
        match statistic {
            Statistic::Sum => 2 * agreeing > self.claims.len() || self.has_sums_and_rates(),
            _ => agreeing == self.claims.len(),
        }
    }

    /// Whether the sums speak for themselves.
    pub fn shows_a_total(&self) -> bool {
        let sums = self.count(Claim::is_clear_sum);
        self.rows >= FEWEST_ROWS_UNLABELLED
            && sums >= FEWEST_SUMS_UNLABELLED
            && 2 * sums >= self.claims.len()
    }

    /// A total's rates and prices do not add up, but lie among those of its rows.
    fn has_sums_and_rates(&self) -> bool {
        let is_sum_or_rate = |claim: &Claim<'_>| claim.is(Statistic::Sum) || claim.is_in_range();
        self.claims.iter().any(Claim::is_clear_sum) && self.claims.iter().all(is_sum_or_rate)
    }

    fn count(&self, holds: impl Fn(&Claim<'a>) -> bool) -> usize {
        self.claims.iter().filter(|claim| holds(claim)).count()
    }
}

impl Claim<'_> {
    fn values(&self) -> impl Iterator<Item = f64> {
        self.column.iter().copied().filter(|value| !value.is_nan())
    }

    fn least(&self) -> f64 {
        self.values().fold(f64::NAN, f64::min)
    }

    fn greatest(&self) -> f64 {
        self.values().fold(f64::NAN, f64::max)
    }

    fn is_in_range(&self) -> bool {
        (self.least()..=self.greatest()).contains(&self.value)
    }

    /// Checking the size first spares most tables the sum.
    fn is_clear_sum(&self) -> bool {
        let size = self.value.abs();
        self.values().all(|other| LEAST_GROWTH * other.abs() < size)
            && (self.values().sum::<f64>() - self.value).abs() <= SLACK * size
    }

    fn is(&self, statistic: Statistic) -> bool {
        let count = self.values().count() as f64;
        let sum: f64 = self.values().sum();
        let mean = sum / count;
        let computed = match statistic {
            Statistic::Sum => return (sum - self.value).abs() <= self.rounding_of_sum(count),
            Statistic::Count => return count == self.value,
            Statistic::Mean => mean,
            Statistic::Median => median(self.values()).unwrap_or(f64::NAN),
            Statistic::Least => self.least(),
            Statistic::Greatest => self.greatest(),
            Statistic::Deviation => {
                let squares: f64 = self.values().map(|value| (value - mean).powi(2)).sum();
                (squares / (count - 1.0)).sqrt()
            }
        };
        let range = self.greatest() - self.least();
        let rounding = half_step(self.value).min(MOST_ROUNDING_OF_A_RANGE * range);
        let noise = 10f64.powi(-MOST_DECIMALS) * self.value.abs();
        (computed - self.value).abs() <= rounding + noise
    }

    /// The rows' rounding errors partly cancel, so they grow as the root of their number.
    fn rounding_of_sum(&self, count: f64) -> f64 {
        let size = self.value.abs();
        let rounding = half_step(self.value) * (1.0 + count.sqrt());
        rounding
            .min(MOST_ROUNDING_OF_A_SUM * size)
            .max(SLACK * size)
    }
}

/// Half a unit of the last decimal that the value has.
fn half_step(value: f64) -> f64 {
    let is_enough = |&decimals: &i32| {
        let scale = 10f64.powi(decimals);
        (value * scale).round() / scale == value
    };
    let decimals = (0..MOST_DECIMALS).find(is_enough).unwrap_or(MOST_DECIMALS);
    0.5 * 10f64.powi(-decimals)
}
