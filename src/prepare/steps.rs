//! The steps from a file's numbers to the rows that are clustered. Each is fitted once, and can
//! then be applied to any rows with the same features.

use ndarray::{ArcArray2, ArrayView1};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::components::Components;
use super::directions;
use super::donors::Donors;
use super::spread::Spread;
use super::tails::Tail;
use crate::algebra::median;
use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::settings::{Metric, Scale};

/// Fewer values than this are not worth a thread.
const CELLS_PER_TASK: usize = 4096;
/// A huge value over a tiny unit must stay finite.
const LARGEST_RATIO: f64 = 1e300;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Step {
    /// Makes a gap of each of its feature's codes.
    Blank(Vec<Vec<f64>>),
    /// Puts a similar row's value in each gap.
    Borrow(Donors),
    /// asinh(x / unit), for the features that have a unit: a log that is defined at 0 and below.
    Log(Vec<Option<f64>>),
    /// Puts its feature's value in each gap.
    Fill(Vec<f64>),
    /// ln(1 + |x|), with the sign of x, for all features but these.
    SignedLog {
        except: Vec<usize>,
    },
    /// Replaces the features with their principal components.
    Project(Components),
    /// Puts latitude before longitude.
    Reverse,
    /// Takes the row's own mean from it.
    CenterRow,
    Rescale(Vec<Rescaling>),
    /// Leaves a row that is all zero as it is.
    UnitLength,
}

/// (x − origin) / width, or 0 for a feature with one value.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rescaling {
    origin: f64,
    width: f64,
}

impl Rescaling {
    const NONE: Self = Self {
        origin: 0.0,
        width: 1.0,
    };
}

impl Step {
    pub fn medians(matrix: &ArcArray2<f64>, categories: &[usize]) -> Self {
        Self::Fill(Self::middles(matrix, categories))
    }

    /// Each feature's median. A category has none, and gets its commonest level.
    pub(super) fn middles(matrix: &ArcArray2<f64>, categories: &[usize]) -> Vec<f64> {
        let middle = |at: usize| {
            if categories.contains(&at) {
                commonest(matrix.column(at))
            } else {
                median(matrix.column(at).iter().copied()).unwrap_or(0.0)
            }
        };
        (0..matrix.ncols()).into_par_iter().map(middle).collect()
    }

    pub(super) fn is_about_gaps(&self) -> bool {
        matches!(self, Self::Blank(_) | Self::Borrow(_) | Self::Fill(_))
    }

    pub(super) fn is_scaling(&self) -> bool {
        matches!(
            self,
            Self::Log(_) | Self::SignedLog { .. } | Self::Rescale(_)
        )
    }

    /// Whether it scales so many features, and leaves the codes of these categories alone.
    pub(super) fn suits(&self, width: usize, categories: &[usize]) -> bool {
        match self {
            Self::Log(units) => {
                units.len() == width
                    && units.iter().flatten().all(|&unit| unit > 0.0)
                    && categories.iter().all(|&at| units[at].is_none())
            }
            Self::SignedLog { except } => except == categories,
            Self::Rescale(all) => {
                all.len() == width && categories.iter().all(|&at| all[at] == Rescaling::NONE)
            }
            _ => false,
        }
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
        if let Self::Project(components) = self {
            *matrix = components.project(matrix.view());
            return;
        }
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
            Self::SignedLog { except } => {
                for (at, value) in row.iter_mut().enumerate() {
                    if !except.contains(&at) {
                        *value = value.abs().ln_1p().copysign(*value);
                    }
                }
            }
            // It changes the number of columns, so `apply` takes it for the whole matrix.
            Self::Project(_) => {}
            Self::Reverse => row.reverse(),
            Self::CenterRow => center(row),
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
    /// The features that hold codes, which no scaling touches.
    pub(super) categories: Vec<usize>,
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
            Scale::Zscore => self.rescale(Step::zscore(spreads), matrix),
            Scale::Minmax => self.rescale(Step::minmax(spreads), matrix),
            Scale::Log => {
                let except = self.categories.clone();
                self.take(Step::SignedLog { except }, matrix);
                self.rescale(Step::zscore(&Spread::of_columns(matrix.view())), matrix);
            }
        }
    }

    fn rescale(&mut self, mut step: Step, matrix: &mut ArcArray2<f64>) {
        if let Step::Rescale(rescalings) = &mut step {
            for &feature in &self.categories {
                rescalings[feature] = Rescaling::NONE;
            }
        }
        self.take(step, matrix);
    }

    /// Replaces the features with their first `count` principal components.
    pub fn project(
        &mut self,
        count: usize,
        matrix: &mut ArcArray2<f64>,
        progress: &Progress,
    ) -> Result<()> {
        let features = matrix.ncols();
        if count > features {
            return Err(Error::Usage(format!(
                "--pca: there can be no more components than features, of which there are {features}"
            )));
        }
        let components = Components::fit(matrix.view(), count, progress)?;
        self.take(Step::Project(components), matrix);
        Ok(())
    }

    /// The principal components that stand in for the features, if any do.
    pub fn components(&self) -> Option<&Components> {
        self.steps.iter().find_map(|step| match step {
            Step::Project(components) => Some(components),
            _ => None,
        })
    }

    /// Brings the rows to the form that the metric's geometry expects, and lists those that it cannot measure.
    pub fn suit(&mut self, metric: Metric, matrix: &mut ArcArray2<f64>) -> Vec<usize> {
        if metric.compares_directions() {
            let tolerance = directions::tolerance(matrix.view());
            if metric == Metric::Correlation {
                self.take(Step::CenterRow, matrix);
            }
            self.take(Step::UnitLength, matrix);
            directions::merge_rounded(matrix, tolerance);
        } else if metric != Metric::Braycurtis {
            return Vec::new();
        }
        let is_zero = |&row: &usize| matrix.row(row).iter().all(|&value| value == 0.0);
        (0..matrix.nrows()).filter(is_zero).collect()
    }
}

fn center(row: &mut [f64]) {
    // By way of the first value, so that a flat row comes to exactly zero.
    let first = row[0];
    let mean = row.iter().map(|value| value - first).sum::<f64>() / row.len() as f64;
    for value in row {
        *value = (*value - first) - mean;
    }
}

/// Of the codes that are present, and the first of those that tie.
fn commonest(codes: ArrayView1<'_, f64>) -> f64 {
    let levels = codes.fold(0.0, |most, code| code.max(most)) as usize + 1;
    let mut counts = vec![0_usize; levels];
    for &code in codes.iter().filter(|code| !code.is_nan()) {
        counts[code as usize] += 1;
    }
    (0..levels)
        .rev()
        .max_by_key(|&code| counts[code])
        .unwrap_or(0) as f64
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
