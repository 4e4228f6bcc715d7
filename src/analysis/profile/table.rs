//! Every column against every cluster.

use rayon::prelude::*;

use super::amounts;
use super::columns::{self, Kind};
use super::levels::Category;
use crate::analysis::Study;
use crate::partition::Partition;

pub struct ProfileTable {
    /// The most telling columns first. A category's lines stay together, in the order of its levels.
    pub lines: Vec<ProfileLine>,
}

/// A column of numbers, or one level of a category. Its figures leave out gaps, and rows in no cluster.
#[derive(Clone, Debug, PartialEq)]
pub struct ProfileLine {
    /// The table column.
    pub column: usize,
    pub level: Option<String>,
    /// Whether the column was clustered on.
    pub is_feature: bool,
    /// Whether the figures are shares from 0 to 1: a level's, or that of the ones in a column of 0 and 1.
    pub is_share: bool,
    pub overall: f64,
    /// One for each cluster: NaN where it has only gaps.
    pub values: Vec<f64>,
    /// How far each value is above `overall`, in SDs of all rows. It is 0 where there is no value.
    pub sds: Vec<f32>,
}

impl ProfileTable {
    pub fn new(study: &Study, partition: &Partition) -> Self {
        let mut profiles =
            amounts::profile(study, partition, &columns::of_kind(study, Kind::Amount));
        let categories = columns::of_kind(study, Kind::Category).into_par_iter();
        profiles.par_extend(
            categories.filter_map(|column| Category::read(study, column).profile(study, partition)),
        );
        profiles.sort_by_key(|profile| profile.lines[0].column);
        profiles.sort_by(|a, b| b.explained.total_cmp(&a.explained));
        let lines = profiles.into_iter().flat_map(|profile| profile.lines);
        Self {
            lines: lines.collect(),
        }
    }
}

/// The lines of one column: at least one.
pub(super) struct ColumnProfile {
    pub lines: Vec<ProfileLine>,
    /// The share of the column's variance that lies between clusters.
    explained: f64,
}

impl ColumnProfile {
    pub fn new(lines: Vec<ProfileLine>, between: f64, variance: f64) -> Self {
        let explained = finite_or_zero(between / variance);
        Self { lines, explained }
    }
}

/// The variance that is left when each row is replaced by its cluster's value.
pub(super) fn variance_between(values: &[f64], counts: &[usize], overall: f64) -> f64 {
    let mut squares = 0.0;
    for (value, &count) in values.iter().zip(counts) {
        if count > 0 {
            squares += count as f64 * (value - overall).powi(2);
        }
    }
    squares / counts.iter().sum::<usize>() as f64
}

pub(super) fn distances(values: &[f64], overall: f64, variance: f64) -> Vec<f32> {
    let sd = variance.sqrt();
    values
        .iter()
        .map(|value| finite_or_zero((value - overall) / sd) as f32)
        .collect()
}

/// A column that never varies sets nothing apart.
fn finite_or_zero(ratio: f64) -> f64 {
    if ratio.is_finite() { ratio } else { 0.0 }
}
