//! The distance from saved points to any rows.
//!
//! The arithmetic follows the geometries step for step, so that a row which ties between two medoids still ties.

use fearless_simd::dispatch;
use ndarray::{Array2, ArrayView2};
use serde::{Deserialize, Serialize};

use crate::error::{Result, refuse};
use crate::geometry::{Columns, arc_length, on_globe};
use crate::settings::Metric;

/// The names of variants and fields are those of saved models.
#[derive(Serialize, Deserialize, Clone, Debug, PartialEq)]
#[serde(rename_all = "lowercase")]
pub enum Distance {
    Euclidean,
    Sqeuclidean,
    Manhattan,
    Braycurtis,
    /// Points are x, y and z, in km from the Earth's middle.
    Haversine,
    /// Points hold numbers as shares of these ranges, and codes where a column has none.
    Gower {
        ranges: Vec<Option<Range>>,
    },
}

#[derive(Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
pub struct Range {
    min: f64,
    max: f64,
}

impl Range {
    fn of(rows: ArrayView2<'_, f64>, dim: usize) -> Self {
        let column = rows.column(dim);
        Self {
            min: column.iter().copied().fold(f64::INFINITY, f64::min),
            max: column.iter().copied().fold(f64::NEG_INFINITY, f64::max),
        }
    }

    fn share(self, value: f64) -> f64 {
        if self.max > self.min {
            (value - self.min) / (self.max - self.min)
        } else {
            0.0
        }
    }
}

impl Distance {
    pub fn fit(metric: Metric, rows: ArrayView2<'_, f64>, categories: &[usize]) -> Result<Self> {
        Ok(match metric {
            Metric::Euclidean => Self::Euclidean,
            Metric::Sqeuclidean | Metric::Cosine | Metric::Correlation => Self::Sqeuclidean,
            Metric::Manhattan => Self::Manhattan,
            Metric::Braycurtis => Self::Braycurtis,
            Metric::Haversine => Self::Haversine,
            Metric::Gower => {
                let range = |dim| (!categories.contains(&dim)).then(|| Range::of(rows, dim));
                let ranges = (0..rows.ncols()).map(range).collect();
                Self::Gower { ranges }
            }
            Metric::Precomputed => refuse!("a matrix of distances cannot place new rows"),
        })
    }

    /// The distance to a mean. Means part the rows by straight lines even where the score is Manhattan.
    pub fn to_centres(&self) -> Self {
        match self {
            Self::Manhattan => Self::Euclidean,
            other => other.clone(),
        }
    }

    /// Whether this could have been fitted under that metric and those categories.
    pub fn suits(&self, metric: Metric, categories: &[usize]) -> bool {
        match self {
            Self::Euclidean => matches!(metric, Metric::Euclidean | Metric::Manhattan),
            Self::Sqeuclidean => metric == Metric::Sqeuclidean || metric.compares_directions(),
            Self::Manhattan => metric == Metric::Manhattan,
            Self::Braycurtis => metric == Metric::Braycurtis,
            Self::Haversine => metric == Metric::Haversine,
            Self::Gower { ranges } => {
                let agrees = |dim: usize| ranges[dim].is_none() == categories.contains(&dim);
                metric == Metric::Gower && (0..ranges.len()).all(agrees)
            }
        }
    }

    /// How many values a point has, if rows of so many columns can be measured at all.
    pub fn point_len(&self, dims: usize) -> Option<usize> {
        match self {
            Self::Haversine => (dims == 2).then_some(3),
            Self::Gower { ranges } => (dims > 0 && dims == ranges.len()).then_some(dims),
            _ => (dims > 0).then_some(dims),
        }
    }

    /// The distance of a row that is `factor` times as far away.
    pub fn stretch(&self, distance: f64, factor: f64) -> f64 {
        match self {
            Self::Sqeuclidean => distance * factor * factor,
            _ => distance * factor,
        }
    }

    /// Prepared rows as points.
    pub fn points(&self, rows: ArrayView2<'_, f64>) -> Array2<f64> {
        match self {
            Self::Haversine => on_globe(rows),
            Self::Gower { ranges } => Array2::from_shape_fn(rows.dim(), |(row, dim)| {
                let value = rows[[row, dim]];
                ranges[dim].map_or(value, |range| range.share(value))
            }),
            _ => rows.to_owned(),
        }
    }

    /// Writes the distance from `point` to each point of the block.
    pub fn measure(&self, point: &[f64], block: &Block, out: &mut [f64]) {
        dispatch!(block.columns.level, _simd => self.measure_inline(point, block, out));
    }

    #[inline(always)]
    fn measure_inline(&self, point: &[f64], block: &Block, out: &mut [f64]) {
        let every = 0..point.len();
        let square = |step: f64| step * step;
        out.fill(0.0);
        match self {
            Self::Sqeuclidean => block.add(point, every, out, square),
            Self::Manhattan => block.add(point, every, out, f64::abs),
            Self::Euclidean => {
                block.add(point, every, out, square);
                finish(out, f64::sqrt);
            }
            Self::Haversine => {
                block.add(point, every, out, square);
                finish(out, arc_length);
            }
            Self::Braycurtis => {
                block.add(point, every, out, f64::abs);
                let own = total(point.iter());
                for (sum, total) in out.iter_mut().zip(&block.totals) {
                    *sum /= own + total;
                }
            }
            Self::Gower { ranges } => {
                // A number beyond its range counts in full, so that it can make its row far.
                let numbers = every.clone().filter(|&dim| ranges[dim].is_some());
                block.add(point, numbers, out, f64::abs);
                let categories = every.filter(|&dim| ranges[dim].is_none());
                block.add(point, categories, out, |step| f64::from(step != 0.0));
                let share = 1.0 / point.len() as f64;
                finish(out, |sum| sum * share);
            }
        }
    }
}

#[inline(always)]
fn finish(sums: &mut [f64], change: impl Fn(f64) -> f64) {
    for sum in sums {
        *sum = change(*sum);
    }
}

/// Never zero, so that two rows which are all zero are 0 apart.
fn total<'a>(counts: impl Iterator<Item = &'a f64>) -> f64 {
    counts.sum::<f64>().max(f64::MIN_POSITIVE)
}

/// A few points, laid out to be measured together.
pub struct Block {
    columns: Columns,
    /// Only for Bray and Curtis's distance.
    totals: Vec<f64>,
}

impl Block {
    /// So many stay in the cache while every saved point is measured against them.
    pub const ROWS: usize = 256;

    pub fn new(distance: &Distance, points: ArrayView2<'_, f64>) -> Self {
        let mut totals = Vec::new();
        if *distance == Distance::Braycurtis {
            totals.extend(points.rows().into_iter().map(|row| total(row.iter())));
        }
        let columns = Columns::new(points);
        Self { columns, totals }
    }

    #[inline(always)]
    fn add(
        &self,
        point: &[f64],
        dims: impl Iterator<Item = usize>,
        sums: &mut [f64],
        term: impl Fn(f64) -> f64,
    ) {
        for dim in dims {
            let own = point[dim];
            for (sum, value) in sums.iter_mut().zip(self.columns.column(dim)) {
                *sum += term(value - own);
            }
        }
    }
}
