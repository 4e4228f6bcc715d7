//! Each cluster's make-up in a category column.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::columns::{self, Kind};
use super::table::{self, ColumnProfile, ProfileLine};
use crate::analysis::Study;
use crate::partition::{Comparison, Partition, Shared, overlaps};
use crate::prepare::Labelling;
use crate::settings::Noise;

/// As many as a line has room for.
const MOST_LEVELS: usize = 3;
/// A column with more values than this is nearly an id, so a table has only its commonest.
const MOST_TABLED_LEVELS: usize = 1000;

/// The commonest values of a category column in one cluster, with their shares of its rows that have one.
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
        let cells = overlaps(partition, levels);
        let margins = Margins::new(&cells, partition.k(), levels.k());
        for cell in cells {
            let own = &mut clusters[cell.first];
            if own.shares.len() == MOST_LEVELS {
                continue;
            }
            let share = cell.rows as f64 / margins.clusters[cell.first] as f64;
            let overall = margins.overall(cell.second);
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

    /// A line for each level. `None` if no clustered row has one.
    pub(super) fn profile(&self, study: &Study, partition: &Partition) -> Option<ColumnProfile> {
        let cells = overlaps(partition, &self.levels.partition);
        let margins = Margins::new(&cells, partition.k(), self.levels.names.len());
        let mut lines = Vec::new();
        let mut between = 0.0;
        let mut total = 0.0;
        for (level, counts) in margins.tabulate(&cells) {
            let shares: Vec<f64> = std::iter::zip(counts, &margins.clusters)
                .map(|(count, &rows)| count as f64 / rows as f64)
                .collect();
            let overall = margins.overall(level);
            let variance = overall * (1.0 - overall);
            between += table::variance_between(&shares, &margins.clusters, overall);
            total += variance;
            lines.push(ProfileLine {
                column: self.column,
                level: Some(self.levels.names[level].clone()),
                is_feature: columns::is_feature(study, self.column),
                is_share: true,
                overall,
                sds: table::distances(&shares, overall, variance),
                values: shares,
            });
        }
        (!lines.is_empty()).then(|| ColumnProfile::new(lines, between, total))
    }
}

/// A category against a clustering, on the rows that have both a level and a cluster.
pub struct CrossTable {
    pub levels: Vec<String>,
    /// Level by cluster.
    pub counts: Vec<Vec<usize>>,
    pub adjusted_rand: f64,
}

impl CrossTable {
    /// `None` unless the table column is a category or a flag, and some clustered row has a level.
    pub fn new(study: &Study, partition: &Partition, column: usize) -> Option<Self> {
        let kind = columns::kind(study, column)?;
        if kind != Kind::Category && !columns::is_flag(study, column) {
            return None;
        }
        let Labelling {
            partition: by_level,
            names,
            ..
        } = Category::read(study, column).levels;
        let comparison = Comparison::new(partition, &by_level);
        let margins = Margins::new(&comparison.overlaps, partition.k(), names.len());
        let (levels, counts) = margins
            .tabulate(&comparison.overlaps)
            .into_iter()
            .map(|(level, counts)| (names[level].clone(), counts))
            .unzip();
        (margins.rows > 0).then_some(Self {
            levels,
            counts,
            adjusted_rand: comparison.adjusted_rand,
        })
    }
}

/// The totals of the overlaps of clusters with levels.
struct Margins {
    clusters: Vec<usize>,
    levels: Vec<usize>,
    rows: usize,
}

impl Margins {
    fn new(cells: &[Shared], k: usize, levels: usize) -> Self {
        let mut margins = Self {
            clusters: vec![0; k],
            levels: vec![0; levels],
            rows: 0,
        };
        for cell in cells {
            margins.clusters[cell.first] += cell.rows;
            margins.levels[cell.second] += cell.rows;
            margins.rows += cell.rows;
        }
        margins
    }

    fn overall(&self, level: usize) -> f64 {
        self.levels[level] as f64 / self.rows as f64
    }

    /// The levels that occur, in order, each with its rows in every cluster.
    fn tabulate(&self, cells: &[Shared]) -> Vec<(usize, Vec<usize>)> {
        let mut kept: Vec<usize> = (0..self.levels.len()).collect();
        kept.retain(|&level| self.levels[level] > 0);
        kept.sort_by_key(|&level| Reverse(self.levels[level]));
        kept.truncate(MOST_TABLED_LEVELS);
        kept.sort_unstable();
        let mut counts = vec![vec![0; self.clusters.len()]; kept.len()];
        for cell in cells {
            if let Ok(place) = kept.binary_search(&cell.second) {
                counts[place][cell.first] = cell.rows;
            }
        }
        kept.into_iter().zip(counts).collect()
    }
}
