//! Each cluster's make-up in a category column.

use rayon::prelude::*;

use crate::analysis::Study;
use crate::partition::{Partition, overlaps};
use crate::prepare::Labelling;
use crate::settings::Noise;

/// As many as a line has room for.
const MOST_LEVELS: usize = 3;

/// The commonest values of a category column in one cluster, with their shares of its rows.
pub struct MakeUp {
    pub column: usize,
    pub shares: Vec<(String, f64)>,
    /// The one of those that is furthest above its share of all rows.
    pub telling: usize,
    /// How far, in SDs of having that value or not. So it can be ranked with a mean's.
    pub sds: f64,
}

/// A category column, read once to serve any number of clusterings.
pub struct Category {
    column: usize,
    levels: Labelling,
}

impl Category {
    pub fn read(study: &Study, column: usize) -> Self {
        let levels = Labelling::group(&study.table, &study.features, column, Noise::Keep);
        Self { column, levels }
    }

    /// The features that are categories.
    pub fn features(study: &Study) -> Vec<Self> {
        let features = &study.features;
        let categories = features.categories.par_iter();
        categories
            .map(|&feature| Self::read(study, features.columns[feature]))
            .collect()
    }

    /// One for each cluster.
    pub fn make_up(&self, partition: &Partition) -> Vec<MakeUp> {
        let levels = &self.levels.partition;
        let empty = |_| MakeUp {
            column: self.column,
            shares: Vec::new(),
            telling: 0,
            sds: 0.0,
        };
        let mut clusters: Vec<MakeUp> = (0..partition.k()).map(empty).collect();
        for cell in overlaps(partition, levels) {
            let own = &mut clusters[cell.first];
            if own.shares.len() == MOST_LEVELS {
                continue;
            }
            let share = cell.rows as f64 / partition.sizes()[cell.first] as f64;
            let overall = levels.sizes()[cell.second] as f64 / levels.labels().len() as f64;
            let sd = (overall * (1.0 - overall)).sqrt();
            if sd > 0.0 && (share - overall) / sd > own.sds {
                own.telling = own.shares.len();
                own.sds = (share - overall) / sd;
            }
            own.shares
                .push((self.levels.names[cell.second].clone(), share));
        }
        clusters
    }
}
