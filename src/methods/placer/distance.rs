//! The distance from saved points to any rows.
//!
//! The arithmetic follows the geometries step for step, so that a row which ties between two medoids still ties.

use std::array::from_fn;

use fearless_simd::{Level, dispatch};
use ndarray::{Array2, ArrayView2, Axis};
use serde::{Deserialize, Serialize};

use crate::error::{Result, refuse};
use crate::geometry::{arc_length, on_globe};
use crate::settings::Metric;

/// So many rows' sums stay in registers while a point's terms are added to them.
const TILE_ROWS: usize = 32;

/// A value for each row of a tile.
type Lanes = [f64; TILE_ROWS];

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
        self.to_nearest(&[point], block, out);
    }

    /// Writes, for each point of the block, its distance to the nearest of `points`. There must be some.
    pub fn to_nearest(&self, points: &[&[f64]], block: &Block, out: &mut [f64]) {
        dispatch!(block.level, _simd => {
            for (tile, out) in block.tiles.iter().zip(out.chunks_mut(TILE_ROWS)) {
                let least = self.least_ranks(points, tile);
                for (distance, rank) in out.iter_mut().zip(least) {
                    *distance = self.of_rank(rank);
                }
            }
        });
    }

    /// A rank grows with the distance, and lacks only its last step, which the nearest point alone needs.
    #[inline(always)]
    fn least_ranks(&self, points: &[&[f64]], tile: &Tile) -> Lanes {
        let mut least = [f64::INFINITY; TILE_ROWS];
        match self {
            Self::Sqeuclidean | Self::Euclidean | Self::Haversine => {
                for point in points {
                    lower(&mut least, tile.sums(point, |step| step * step));
                }
            }
            Self::Manhattan => {
                for point in points {
                    lower(&mut least, tile.sums(point, f64::abs));
                }
            }
            Self::Braycurtis => {
                for point in points {
                    let sums = tile.sums(point, f64::abs);
                    let own = total(point.iter());
                    lower(&mut least, from_fn(|at| sums[at] / (own + tile.totals[at])));
                }
            }
            Self::Gower { ranges } => {
                for point in points {
                    lower(&mut least, tile.gower_sums(point, ranges));
                }
            }
        }
        least
    }

    #[inline(always)]
    fn of_rank(&self, rank: f64) -> f64 {
        match self {
            Self::Sqeuclidean | Self::Manhattan | Self::Braycurtis => rank,
            Self::Euclidean => rank.sqrt(),
            Self::Haversine => arc_length(rank),
            Self::Gower { ranges } => rank * (1.0 / ranges.len() as f64),
        }
    }
}

#[inline(always)]
fn lower(least: &mut Lanes, ranks: Lanes) {
    for (least, rank) in least.iter_mut().zip(ranks) {
        *least = if rank < *least { rank } else { *least };
    }
}

/// Never zero, so that two rows which are all zero are 0 apart.
fn total<'a>(counts: impl Iterator<Item = &'a f64>) -> f64 {
    counts.sum::<f64>().max(f64::MIN_POSITIVE)
}

/// A few points, laid out to be measured together.
pub struct Block {
    tiles: Vec<Tile>,
    level: Level,
}

impl Block {
    /// So many stay in the cache while every saved point is measured against them.
    pub const ROWS: usize = 256;

    pub fn new(distance: &Distance, points: ArrayView2<'_, f64>) -> Self {
        let tiles = points.axis_chunks_iter(Axis(0), TILE_ROWS);
        Self {
            tiles: tiles.map(|points| Tile::new(distance, points)).collect(),
            level: Level::new(),
        }
    }
}

/// Up to [`TILE_ROWS`] points, column by column.
struct Tile {
    columns: Vec<Lanes>,
    /// Only for Bray and Curtis's distance.
    totals: Lanes,
}

impl Tile {
    fn new(distance: &Distance, points: ArrayView2<'_, f64>) -> Self {
        let mut columns = vec![[0.0; TILE_ROWS]; points.ncols()];
        let mut totals = [0.0; TILE_ROWS];
        for (at, point) in points.rows().into_iter().enumerate() {
            for (column, &value) in columns.iter_mut().zip(point) {
                column[at] = value;
            }
            if matches!(distance, Distance::Braycurtis) {
                totals[at] = total(point.iter());
            }
        }
        Self { columns, totals }
    }

    #[inline(always)]
    fn sums(&self, point: &[f64], term: impl Fn(f64) -> f64) -> Lanes {
        let mut sums = [0.0; TILE_ROWS];
        for (column, &own) in self.columns.iter().zip(point) {
            add(&mut sums, column, own, &term);
        }
        sums
    }

    /// The numbers and then the categories. A number beyond its range counts in full, so that it can make its row far.
    #[inline(always)]
    fn gower_sums(&self, point: &[f64], ranges: &[Option<Range>]) -> Lanes {
        let mut sums = [0.0; TILE_ROWS];
        let dims = self.columns.iter().zip(point).zip(ranges);
        for ((column, &own), range) in dims.clone() {
            if range.is_some() {
                add(&mut sums, column, own, f64::abs);
            }
        }
        for ((column, &own), range) in dims {
            if range.is_none() {
                add(&mut sums, column, own, |step| f64::from(step != 0.0));
            }
        }
        sums
    }
}

#[inline(always)]
fn add(sums: &mut Lanes, column: &Lanes, own: f64, term: impl Fn(f64) -> f64) {
    for (sum, value) in sums.iter_mut().zip(column) {
        *sum += term(value - own);
    }
}
