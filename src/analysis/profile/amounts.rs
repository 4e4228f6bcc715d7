//! Each cluster's means, beside those of all rows.

use rayon::prelude::*;

use super::columns::{self, Kind, Numbers};
use super::table::{ColumnProfile, ProfileLine};
use crate::analysis::{Study, places};
use crate::partition::Partition;
use crate::settings::Metric;

/// Neighbouring columns share cache lines, and so many columns' sums still fit in the cache.
const MOST_COLUMNS_PER_TASK: usize = 64;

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

/// Each cluster's mean of each feature, in the file's own units. A category has none, and a given matrix no features.
pub fn centers(study: &Study, partition: &Partition) -> Vec<Vec<Option<f64>>> {
    let features = &study.features;
    let mut centers = Vec::new();
    for means in features.centers(partition) {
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
    let numbers = Numbers::new(study, column);
    let rows = points
        .iter()
        .map(|&point| study.features.rows[point as usize]);
    let angles: Vec<f64> = rows.filter_map(|row| numbers.get(row as usize)).collect();
    let counts_from_zero = angles.iter().any(|&angle| angle > 180.0);
    let lowest = if counts_from_zero { 0.0 } else { -180.0 };
    (!angles.is_empty()).then(|| places::mean_angle(&angles, lowest))
}

/// For each cluster, the traits of the numeric features; for a given matrix, those of the attached numbers.
pub fn traits(study: &Study, partition: &Partition) -> Vec<Vec<Trait>> {
    let mut amounts = columns::of_kind(study, Kind::Amount);
    if study.metric != Metric::Precomputed {
        amounts.retain(|&column| columns::is_feature(study, column));
    }
    let mut traits = vec![Vec::new(); partition.k()];
    for line in profile(study, partition, &amounts)
        .iter()
        .flat_map(|it| &it.lines)
    {
        for (cluster, own) in traits.iter_mut().enumerate() {
            if !line.values[cluster].is_nan() {
                own.push(Trait {
                    column: line.column,
                    mean: line.values[cluster],
                    overall: line.overall,
                    sds: f64::from(line.sds[cluster]),
                });
            }
        }
    }
    traits
}

/// The means of these table columns, over the cells that the file has.
pub fn profile(study: &Study, partition: &Partition, columns: &[usize]) -> Vec<ColumnProfile> {
    let per_thread = columns.len().div_ceil(rayon::current_num_threads());
    columns
        .par_chunks(per_thread.clamp(1, MOST_COLUMNS_PER_TASK))
        .flat_map_iter(|columns| profile_together(study, partition, columns))
        .collect()
}

/// In one pass over the rows.
fn profile_together(study: &Study, partition: &Partition, columns: &[usize]) -> Vec<ColumnProfile> {
    let numbers: Vec<Numbers<'_>> = columns.iter().map(|&at| Numbers::new(study, at)).collect();
    let mut sums = vec![Sums::new(partition.k()); columns.len()];
    for (point, cluster) in partition.assigned() {
        let row = study.features.rows[point] as usize;
        for (sums, numbers) in sums.iter_mut().zip(&numbers) {
            if let Some(value) = numbers.get(row) {
                sums.add(cluster, value);
            }
        }
    }
    std::iter::zip(columns, sums)
        .filter_map(|(&column, sums)| profile_column(study, partition, column, &sums))
        .collect()
}

/// `None` if no clustered row has a number there.
fn profile_column(
    study: &Study,
    partition: &Partition,
    column: usize,
    sums: &Sums,
) -> Option<ColumnProfile> {
    sums.origin?;
    let counts: Vec<usize> = sums.clusters.iter().map(|total| total.count).collect();
    let rows = counts.iter().sum::<usize>() as f64;
    let mut means: Vec<f64> = sums.clusters.iter().map(Total::mean).collect();
    let mut overall = sums.clusters.iter().map(|total| total.sum).sum::<f64>() / rows;
    let variance = (sums.squares / rows - (sums.offsets / rows).powi(2)).max(0.0);
    let between = super::table::variance_between(&means, &counts, overall);

    if study.metric == Metric::Haversine && columns::is_feature(study, column) {
        let members = partition.members();
        for (mean, points) in means.iter_mut().zip(&members) {
            *mean = mean_degrees(study, column, points).unwrap_or(f64::NAN);
        }
        overall = mean_degrees(study, column, &members.concat())?;
    }
    let line = ProfileLine {
        column,
        level: None,
        is_feature: columns::is_feature(study, column),
        is_share: columns::is_flag(study, column),
        overall,
        sds: super::table::distances(&means, overall, variance),
        values: means,
    };
    Some(ColumnProfile::new(vec![line], between, variance))
}

#[derive(Clone, Copy, Default)]
struct Total {
    sum: f64,
    count: usize,
}

impl Total {
    fn mean(&self) -> f64 {
        self.sum / self.count as f64
    }
}

/// One column's running sums.
#[derive(Clone)]
struct Sums {
    clusters: Vec<Total>,
    /// The first value. Spread is measured from it, so that a large common part cancels before it is squared.
    origin: Option<f64>,
    offsets: f64,
    squares: f64,
}

impl Sums {
    fn new(k: usize) -> Self {
        Self {
            clusters: vec![Total::default(); k],
            origin: None,
            offsets: 0.0,
            squares: 0.0,
        }
    }

    fn add(&mut self, cluster: usize, value: f64) {
        let total = &mut self.clusters[cluster];
        total.sum += value;
        total.count += 1;
        let offset = value - *self.origin.get_or_insert(value);
        self.offsets += offset;
        self.squares += offset * offset;
    }
}
