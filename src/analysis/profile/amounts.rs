//! Each cluster's means, beside those of all rows.

use ndarray::Array1;

use crate::analysis::{Study, places};
use crate::partition::Partition;
use crate::prepare::Role;
use crate::settings::Metric;

/// A cluster's mean in one table column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trait {
    pub column: usize,
    pub mean: f64,
    /// The mean of all rows.
    pub overall: f64,
    /// How far apart the two are.
    pub sds: f64,
}

impl Trait {
    fn new(column: usize, mean: f64, overall: f64, sd: f64) -> Self {
        Self {
            column,
            mean,
            overall,
            sds: if sd > 0.0 { (mean - overall) / sd } else { 0.0 },
        }
    }
}

/// Each cluster's mean of each feature, in the file's own units. A category has none, and a given matrix no features.
pub fn centers(study: &Study, partition: &Partition) -> Vec<Vec<Option<f64>>> {
    let features = &study.features;
    let mut centers = Vec::new();
    for means in features.centers(&study.table, partition) {
        let amount = |feature| (!features.is_category(feature)).then(|| means[feature]);
        centers.push((0..means.len()).map(amount).collect::<Vec<_>>());
    }
    if study.metric == Metric::Haversine {
        for (center, members) in centers.iter_mut().zip(partition.members()) {
            for (mean, &column) in center.iter_mut().zip(&features.columns) {
                *mean = mean_degrees(study, column, &members).or(*mean);
            }
        }
    }
    centers
}

/// Longitudes keep to the file's own convention: from −180°, or from 0°.
fn mean_degrees(study: &Study, column: usize, points: &[u32]) -> Option<f64> {
    let angles = numbers(study, column, points);
    let counts_from_zero = angles.iter().any(|&angle| angle > 180.0);
    let lowest = if counts_from_zero { 0.0 } else { -180.0 };
    (!angles.is_empty()).then(|| places::mean_angle(&angles, lowest))
}

/// For each cluster, the traits of the numeric features; for a given matrix, those of the attached numbers.
pub fn traits(study: &Study, partition: &Partition) -> Vec<Vec<Trait>> {
    if study.metric == Metric::Precomputed {
        return attached_traits(study, partition);
    }
    let features = &study.features;
    let mut traits = vec![Vec::new(); partition.k()];
    for (own, center) in traits.iter_mut().zip(centers(study, partition)) {
        for ((mean, &column), all) in center
            .into_iter()
            .zip(&features.columns)
            .zip(&features.spreads)
        {
            own.extend(mean.map(|mean| Trait::new(column, mean, all.mean, all.sd)));
        }
    }
    traits
}

fn attached_traits(study: &Study, partition: &Partition) -> Vec<Vec<Trait>> {
    let members = partition.members();
    let everyone: Vec<u32> = (0..study.geometry.len() as u32).collect();
    let mut traits = vec![Vec::new(); partition.k()];
    for column in (0..study.table.columns.len()).filter(|&at| is_attached_amount(study, at)) {
        let all = Array1::from(numbers(study, column, &everyone));
        let Some(overall) = all.mean() else {
            continue;
        };
        let sd = all.std(0.0);
        for (own, points) in traits.iter_mut().zip(&members) {
            let mean = Array1::from(numbers(study, column, points)).mean();
            own.extend(mean.map(|mean| Trait::new(column, mean, overall, sd)));
        }
    }
    traits
}

fn is_attached_amount(study: &Study, at: usize) -> bool {
    let column = &study.table.columns[at];
    let has_other_use = study.label_columns.contains(&at)
        || matches!(
            study.features.roles[at].role,
            Role::Id | Role::Date | Role::Category
        );
    column.attached && column.tally.is_numeric() && !has_other_use
}

/// These points' values in a table column, without the gaps.
fn numbers(study: &Study, column: usize, points: &[u32]) -> Vec<f64> {
    let Study {
        table, features, ..
    } = study;
    let is_code = |value: f64| {
        features
            .codes
            .iter()
            .any(|code| code.column == column && code.value == value)
    };
    let rows = points
        .iter()
        .map(|&point| features.rows[point as usize] as usize);
    rows.map(|row| table.numbers[[row, column]])
        .filter(|&value| value.is_finite() && !is_code(value))
        .collect()
}
