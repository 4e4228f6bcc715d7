//! The steps from a file's numbers to the rows that are clustered. Each is fitted once, and can
//! then be applied to any rows with the same features.

use ndarray::{ArcArray2, ArrayView1};
use rayon::prelude::*;

use super::directions;
use super::donors::Donors;
use super::spread::Spread;
use super::tails::Tail;
use crate::settings::{Metric, Scale};

/// Fewer values than this are not worth a thread.
const CELLS_PER_TASK: usize = 4096;
/// A huge value over a tiny unit must stay finite.
const LARGEST_RATIO: f64 = 1e300;

#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    /// Makes a gap of each of its feature's codes.
    Blank(Vec<Vec<f64>>),
    /// Puts a similar row's value in each gap.
    Borrow(Donors),
    /// asinh(x / unit), for the features that have a unit: a log that is defined at 0 and below.
    Log(Vec<Option<f64>>),
    /// Puts its feature's value in each gap.
    Fill(Vec<f64>),
    /// ln(1 + |x|), with the sign of x.
    SignedLog,
    Rescale(Vec<Rescaling>),
    /// Leaves a row that is all zero as it is.
    UnitLength,
}

/// (x − origin) / width, or 0 for a feature with one value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rescaling {
    origin: f64,
    width: f64,
}

impl Step {
    pub fn medians(matrix: &ArcArray2<f64>) -> Self {
        let columns = (0..matrix.ncols()).into_par_iter();
        Self::Fill(
            columns
                .map(|column| median(matrix.column(column)))
                .collect(),
        )
    }

    fn rescale(spreads: &[Spread], rescaling: impl Fn(&Spread) -> Rescaling) -> Self {
        Self::Rescale(spreads.iter().map(rescaling).collect())
    }

    fn zscore(spreads: &[Spread]) -> Self {
        Self::rescale(spreads, |spread| Rescaling {
            origin: spread.mean,
            width: spread.sd,
        })
    }

    fn minmax(spreads: &[Spread]) -> Self {
        Self::rescale(spreads, |spread| Rescaling {
            origin: spread.min,
            width: spread.range(),
        })
    }

    pub fn apply(&self, matrix: &mut ArcArray2<f64>) {
        let dims = matrix.ncols();
        let values = matrix.as_slice_mut().unwrap_or_default();
        let rows = values
            .par_chunks_mut(dims)
            .with_min_len(1 + CELLS_PER_TASK / dims);
        rows.for_each(|row| self.apply_to_row(row));
    }

    fn apply_to_row(&self, row: &mut [f64]) {
        match self {
            Self::Blank(codes) => {
                for (value, codes) in row.iter_mut().zip(codes) {
                    if codes.contains(value) {
                        *value = f64::NAN;
                    }
                }
            }
            Self::Borrow(donors) => donors.fill(row),
            Self::Log(units) => {
                for (value, unit) in row.iter_mut().zip(units) {
                    if let Some(unit) = unit {
                        *value = (*value / unit).clamp(-LARGEST_RATIO, LARGEST_RATIO).asinh();
                    }
                }
            }
            Self::Fill(fills) => {
                for (value, &fill) in row.iter_mut().zip(fills) {
                    if value.is_nan() {
                        *value = fill;
                    }
                }
            }
            Self::SignedLog => {
                for value in row {
                    *value = value.abs().ln_1p().copysign(*value);
                }
            }
            Self::Rescale(rescalings) => {
                for (value, &Rescaling { origin, width }) in row.iter_mut().zip(rescalings) {
                    *value = if width > 0.0 {
                        (*value - origin) / width
                    } else {
                        0.0
                    };
                }
            }
            Self::UnitLength => to_unit_length(row),
        }
    }
}

/// The steps that were taken, in order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Preparation {
    pub steps: Vec<Step>,
}

impl Preparation {
    /// Applies the step to the rows that it was fitted on, and records it.
    pub fn take(&mut self, step: Step, matrix: &mut ArcArray2<f64>) {
        step.apply(matrix);
        self.steps.push(step);
    }

    /// Puts some features on a log scale.
    pub fn log(&mut self, features: &[usize], matrix: &mut ArcArray2<f64>) {
        let mut units = vec![None; matrix.ncols()];
        for &feature in features {
            units[feature] = Some(Tail::of(matrix.column(feature)).unit());
        }
        self.take(Step::Log(units), matrix);
    }

    /// `spreads` are those of the matrix.
    pub fn scale(&mut self, scale: Scale, spreads: &[Spread], matrix: &mut ArcArray2<f64>) {
        match scale {
            Scale::Auto | Scale::None => {}
            Scale::Zscore => self.take(Step::zscore(spreads), matrix),
            Scale::Minmax => self.take(Step::minmax(spreads), matrix),
            Scale::Log => {
                self.take(Step::SignedLog, matrix);
                self.take(Step::zscore(&Spread::of_columns(matrix.view())), matrix);
            }
        }
    }

    /// Brings the rows to the form that the metric's geometry expects, and lists those that it cannot measure.
    pub fn suit(&mut self, metric: Metric, matrix: &mut ArcArray2<f64>) -> Vec<usize> {
        if !metric.compares_directions() {
            return Vec::new();
        }
        let tolerance = directions::tolerance(matrix.view());
        self.take(Step::UnitLength, matrix);
        directions::merge_rounded(matrix, tolerance);
        let is_zero = |&row: &usize| matrix.row(row).iter().all(|&value| value == 0.0);
        (0..matrix.nrows()).filter(is_zero).collect()
    }
}

fn to_unit_length(row: &mut [f64]) {
    let mut largest = 0.0;
    for value in row.iter() {
        if value.abs() > largest {
            largest = value.abs();
        }
    }
    if largest == 0.0 {
        return;
    }
    // Dividing by the largest first keeps the squares in range, and gives rows in one direction the same bits.
    for value in row.iter_mut() {
        *value /= largest;
    }
    let view = ndarray::aview1(row);
    let shrink = 1.0 / view.dot(&view).sqrt();
    for value in row {
        *value *= shrink;
    }
}

/// Of the values that are present; 0 if none is.
fn median(column: ArrayView1<'_, f64>) -> f64 {
    let mut values: Vec<f64> = column
        .iter()
        .copied()
        .filter(|value| !value.is_nan())
        .collect();
    let count = values.len();
    if count == 0 {
        return 0.0;
    }
    let (below, &mut upper, _) = values.select_nth_unstable_by(count / 2, f64::total_cmp);
    if count % 2 == 1 {
        return upper;
    }
    let lower = below.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    upper.midpoint(lower)
}
