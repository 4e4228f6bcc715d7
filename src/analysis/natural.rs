//! The natural groups, and how a clustering stands to them.

use crate::partition::{Comparison, Partition, heirs, overlaps};

/// From this adjusted Rand index up, two partitions differ only in rows along their borders.
const SAME_RAND: f64 = 0.95;
/// Below this, more than the borders differ.
const SIMILAR_RAND: f64 = 0.8;
/// Clusters nest in larger ones when all but the rows along the borders keep to one parent.
const NESTED_SHARE: f64 = 0.95;
/// A cluster this many times smaller than an even share is a few odd rows, not a group.
const TINY: usize = 10;

/// What the search for groups came to.
pub struct NaturalGroups {
    /// A single group if there are none.
    pub partition: Partition,
    /// How the sweep's method fares at their k; `None` if it was not tried.
    pub agreement: Option<Agreement>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Agreement {
    Same,
    /// It finds each group, and draws the borders elsewhere.
    OtherBorders,
    /// It spends clusters on a few far rows.
    FarRows,
    /// It cuts across the groups.
    OtherShapes,
}

impl Agreement {
    /// `found` has as many clusters as there are groups.
    pub fn between(groups: &Partition, found: &Partition) -> Self {
        let comparison = Comparison::new(groups, found);
        let matched = heirs(&comparison.overlaps)
            .into_iter()
            .filter(|heir| 2 * heir.rows > groups.sizes()[heir.first])
            .count();
        // The index alone would overlook a small group that is lost.
        let finds_each = matched == groups.k();
        if finds_each && comparison.adjusted_rand >= SAME_RAND {
            Self::Same
        } else if tiny_clusters(found).len() > tiny_clusters(groups).len() {
            Self::FarRows
        } else if finds_each && comparison.adjusted_rand >= SIMILAR_RAND {
            Self::OtherBorders
        } else {
            Self::OtherShapes
        }
    }
}

/// Whether `fine` has more clusters, each of which lies within one of `coarse`.
pub fn nests_in(fine: &Partition, coarse: &Partition) -> bool {
    if fine.k() <= coarse.k() {
        return false;
    }
    let mut with_parent = vec![0; fine.k()];
    for cell in overlaps(fine, coarse) {
        with_parent[cell.first] = cell.rows.max(with_parent[cell.first]);
    }
    with_parent.iter().sum::<usize>() as f64 >= NESTED_SHARE * fine.covered() as f64
}

pub fn tiny_clusters(partition: &Partition) -> Vec<usize> {
    let covered = partition.covered();
    let mut tiny = Vec::new();
    for (cluster, &size) in partition.sizes().iter().enumerate() {
        if size == 1 || TINY * size * partition.k() < covered {
            tiny.push(cluster);
        }
    }
    tiny
}
