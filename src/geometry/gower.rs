//! Gower's distance: the mean over the features of |difference| / range for a number, and 0 or 1 for a category.

use std::cmp::Reverse;
use std::sync::OnceLock;

use ndarray::{Array2, ArrayView2, Axis, s};

use super::columns::Columns;
use super::space::Space;
use super::{Form, Geometry};

/// Squaring shrinks a typical difference of numbers to under half, and a category's not at all. This evens them.
const NUMBER_WEIGHT: f64 = 1.5;
/// Rarer levels get no axis, which keeps the points of a wide table small.
const MOST_AXES: usize = 7;

pub struct Gower {
    /// The numbers, from 0 to 1, and then the categories' codes. So no term of a distance is above 1.
    pub columns: Columns,
    pub numbers: usize,
    points: OnceLock<Space>,
}

impl Gower {
    pub fn new(rows: ArrayView2<'_, f64>, categories: &[usize]) -> Self {
        let mut order: Vec<usize> = (0..rows.ncols()).collect();
        order.sort_by_key(|column| categories.contains(column));
        let mut columns = Columns::new(rows.select(Axis(1), &order).view());
        let numbers = order.len() - categories.len();
        for dim in 0..numbers {
            let column = columns.column_mut(dim);
            let min = column.iter().copied().fold(f64::INFINITY, f64::min);
            let max = column.iter().copied().fold(f64::NEG_INFINITY, f64::max);
            for value in column {
                *value = if max > min {
                    (*value - min) / (max - min)
                } else {
                    0.0
                };
            }
        }
        Self {
            columns,
            numbers,
            points: OnceLock::new(),
        }
    }

    pub fn number_rows(&self) -> ArrayView2<'_, f64> {
        self.columns.rows().slice_move(s![.., ..self.numbers])
    }

    /// Each category's codes.
    pub fn categories(&self) -> impl Iterator<Item = &[f64]> {
        (self.numbers..self.columns.dims()).map(|dim| self.columns.column(dim))
    }

    /// An axis for each number, and for each level but the commonest. Leaving that one out makes every other level its
    /// neighbour, so that a category alone makes no gaps once the search for groups has blurred it.
    fn embed(&self) -> Space {
        let mut axes: Vec<(&[f64], Option<f64>)> = (0..self.numbers)
            .map(|dim| (self.columns.column(dim), None))
            .collect();
        for codes in self.categories() {
            let levels = commonest_levels(codes);
            // A category of one level still gets an axis, in case there is no other.
            let skipped = usize::from(levels.len() > 1);
            axes.extend(
                levels
                    .into_iter()
                    .skip(skipped)
                    .take(MOST_AXES)
                    .map(|level| (codes, Some(level as f64))),
            );
        }
        let value = |(row, axis): (usize, usize)| match axes[axis] {
            (numbers, None) => NUMBER_WEIGHT * numbers[row],
            (codes, Some(level)) => f64::from(codes[row] == level),
        };
        Space::new(Array2::from_shape_fn((self.len(), axes.len()), value).into_shared())
    }
}

/// One more than the highest code.
pub fn level_count(codes: &[f64]) -> usize {
    codes
        .iter()
        .map(|&code| code as usize + 1)
        .max()
        .unwrap_or(0)
}

fn commonest_levels(codes: &[f64]) -> Vec<usize> {
    let mut counts = vec![0; level_count(codes)];
    for &code in codes {
        counts[code as usize] += 1;
    }
    let mut levels: Vec<usize> = (0..counts.len())
        .filter(|&level| counts[level] > 0)
        .collect();
    levels.sort_by_key(|&level| Reverse(counts[level]));
    levels
}

impl Geometry for Gower {
    fn len(&self) -> usize {
        self.columns.len()
    }

    fn distinct_rows(&self, most: usize) -> usize {
        self.columns.distinct_rows(most)
    }

    fn coordinates(&self) -> Option<&Space> {
        None
    }

    fn points(&self) -> &Space {
        super::lazily(&self.points, || self.embed())
    }

    fn distances(&self, row: usize, first: usize, out: &mut [f64]) {
        let share = 1.0 / self.columns.dims() as f64;
        let term = |step: f64| if step.abs() < 1.0 { step.abs() } else { 1.0 };
        self.columns.sum(row, first, out, term, |sum| sum * share);
    }

    fn form(&self) -> Form<'_> {
        Form::Gower(self)
    }

    fn subset(&self, rows: &[usize]) -> Box<dyn Geometry> {
        Box::new(Self {
            columns: self.columns.subset(rows),
            numbers: self.numbers,
            points: OnceLock::new(),
        })
    }
}
