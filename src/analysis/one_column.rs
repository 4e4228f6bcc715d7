//! Clusters that tell no more than one column does.

use ndarray::{Array1, Axis};

use super::clustering::Clustering;
use super::study::Study;
use crate::geometry::{Form, Gower};
use crate::partition::Partition;

/// With this share of the variance between clusters, a column leaves the others no say.
const DECIDING_SHARE: f64 = 0.9;
/// Any two clusters in a plane may happen to lie along an axis.
const FEWEST_FEATURES: usize = 3;
/// A column that is constant within each cluster has all its variance between them, but for rounding.
const ALL_BETWEEN: f64 = 1.0 - 1e-9;

/// Numbers are table columns.
#[derive(Clone, Debug, PartialEq)]
pub enum OneColumn {
    /// It alone has one value in each cluster.
    Repeated { column: usize },
    /// It has this share of the variance between the clusters.
    Decides { column: usize, share: f64 },
}

impl OneColumn {
    pub(super) fn find(study: &Study, clustering: &Clustering) -> Option<Self> {
        let columns = &study.features.columns;
        if clustering.is_given() || columns.len() < 2 {
            return None;
        }
        if let Form::Gower(gower) = study.geometry.form() {
            return repeated_category(study, gower, clustering.partition());
        }
        if study.settings.pca.is_some() {
            // A dimension is then not a column.
            return None;
        }
        let between = variance_between(study, clustering)?;
        let all_between = between.sum();
        let within = clustering.grouping.inertia()? / study.geometry.len() as f64;
        if between.len() != columns.len() || all_between <= 0.0 {
            return None;
        }

        let mut repeated = Vec::new();
        for (feature, share) in study.variance_shares.iter().enumerate() {
            let variance = share * (all_between + within);
            if variance > 0.0 && between[feature] >= ALL_BETWEEN * variance {
                repeated.push(columns[feature]);
            }
        }
        if let [column] = repeated[..] {
            return Some(Self::Repeated { column });
        }

        let widest = (0..between.len()).max_by(|&a, &b| between[a].total_cmp(&between[b]))?;
        let share = between[widest] / all_between;
        let is_telling =
            columns.len() >= FEWEST_FEATURES || study.variance_shares[widest] >= DECIDING_SHARE;
        (is_telling && share >= DECIDING_SHARE).then_some(Self::Decides {
            column: columns[widest],
            share,
        })
    }
}

fn repeated_category(study: &Study, gower: &Gower, partition: &Partition) -> Option<OneColumn> {
    let firsts = partition.first_rows();
    let mut repeated = Vec::new();
    for (&feature, codes) in study.features.categories.iter().zip(gower.categories()) {
        let varies = firsts.iter().any(|&first| codes[first] != codes[firsts[0]]);
        let mut points = partition.assigned();
        if varies && points.all(|(point, cluster)| codes[point] == codes[firsts[cluster]]) {
            repeated.push(study.features.columns[feature]);
        }
    }
    match repeated[..] {
        [column] => Some(OneColumn::Repeated { column }),
        _ => None,
    }
}

/// In each dimension, the variance that the rows would have at their clusters' centres.
fn variance_between(study: &Study, clustering: &Clustering) -> Option<Array1<f64>> {
    let space = study.geometry.coordinates()?;
    let centers = clustering.grouping.moments_in(space).centers();
    let rows = study.geometry.len() as f64;
    let sizes = clustering.partition().sizes();
    let weights: Array1<f64> = sizes.iter().map(|&size| size as f64 / rows).collect();
    let weights = weights.insert_axis(Axis(1));
    let mean = (&centers * &weights).sum_axis(Axis(0));
    Some(((centers - mean).pow2() * weights).sum_axis(Axis(0)))
}
