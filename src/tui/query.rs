//! What the views need that takes a pass over the rows, and so must not be worked out while drawing.

use std::ops::Deref;
use std::sync::Arc;
use std::time::Duration;

use ratatui::layout::Size;

use super::raster::Raster;
use crate::analysis::profile::{CrossTable, ProfileTable, suggested_names};
use crate::analysis::{
    self, Clustering, Flows, NamedPartition, Profile, Projection, Study, evidence,
};
use crate::error::Result;
use crate::progress::Progress;
use crate::report::{command, facts};
use crate::score::RowScore;
use crate::settings::{Input, Method};
use crate::table::Table;

pub const BINS: usize = 10;
pub type Histogram = [u32; BINS];
/// Scores are sorted as whole numbers of these steps, which keeps 0 to 2 within 32 bits.
const RANK_STEPS: f64 = 1e9;
/// A user who has stayed this long at a k is not just passing it.
const DWELL: Duration = Duration::from_millis(200);

/// A shared value that equals only itself.
pub struct ByAddress<T>(pub Arc<T>);

impl<T> ByAddress<T> {
    pub fn of(shared: &Arc<T>) -> Self {
        Self(Arc::clone(shared))
    }
}

impl<T> Clone for ByAddress<T> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<T> PartialEq for ByAddress<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Deref for ByAddress<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Sort {
    #[default]
    Input,
    Cluster,
    Worst,
}

impl Sort {
    pub fn next(self) -> Self {
        match self {
            Self::Input => Self::Cluster,
            Self::Cluster => Self::Worst,
            Self::Worst => Self::Input,
        }
    }
}

#[derive(Clone, PartialEq)]
pub enum Query {
    Order(ByAddress<Study>, Clustering, Sort),
    /// The exact scores of these points, ahead of the rest.
    Spot(ByAddress<Study>, ByAddress<NamedPartition>, Vec<u32>),
    EveryRow(RowsOf),
    Change(ByAddress<NamedPartition>, ByAddress<NamedPartition>),
    Profiles(ByAddress<Study>, Clustering),
    ProfileTable(ByAddress<Study>, ByAddress<NamedPartition>),
    /// Of the category in this column.
    CrossTable(ByAddress<Study>, ByAddress<NamedPartition>, usize),
    /// A name for each cluster.
    Suggestions(ByAddress<Study>, Clustering),
    Stability(ByAddress<Study>, Method, ByAddress<NamedPartition>),
    Projection(ByAddress<Study>),
    /// In place of a projection that shows little.
    Separation(ByAddress<Study>, ByAddress<NamedPartition>),
    Raster(ByAddress<Projection>, Clustering, Size),
    /// The tree of one method's clusterings, which are in the order of their k.
    Splits(ByAddress<Study>, Method, Vec<ByAddress<NamedPartition>>),
    Histograms(ByAddress<Table>),
    Search(Search),
    Command {
        input: Input,
        study: ByAddress<Study>,
        clustering: ByAddress<NamedPartition>,
        ascii: bool,
    },
}

/// A clustering's rows, which stay the same while its means are refined and its clusters named.
#[derive(Clone)]
pub struct RowsOf {
    pub study: ByAddress<Study>,
    pub clustering: Clustering,
}

impl PartialEq for RowsOf {
    fn eq(&self, other: &Self) -> bool {
        self.study == other.study && self.clustering.choice == other.clustering.choice
    }
}

#[derive(Clone, PartialEq)]
pub struct Search {
    pub table: ByAddress<Table>,
    pub order: Option<ByAddress<Order>>,
    pub text: String,
    /// The place to start after.
    pub from: usize,
    pub backward: bool,
}

pub enum Reply {
    Order(Arc<Order>),
    Spot(Vec<RowScore>),
    EveryRow(Clustering),
    Change(String),
    Profiles(Vec<Profile>),
    ProfileTable(ProfileTable),
    CrossTable(Option<CrossTable>),
    Suggestions(Vec<String>),
    Stability(Vec<f64>),
    Projection(Arc<Projection>),
    Raster(Arc<Raster>),
    Splits(Splits),
    Histograms(Vec<Histogram>),
    Found(Option<usize>),
    Command(String),
}

pub struct Splits {
    pub flows: Flows,
    /// For a linkage, the height of the split into each k from 2 on.
    pub heights: Option<Vec<f64>>,
}

/// The table's rows in some order, and each row's place in it.
pub struct Order {
    pub rows: Vec<u32>,
    pub places: Vec<u32>,
}

impl Query {
    pub fn run(&self, progress: &Progress) -> Result<Reply> {
        Ok(match self {
            Self::Order(study, clustering, sort) => {
                Reply::Order(Arc::new(order(study, clustering, *sort)))
            }
            Self::Spot(study, clustering, points) => Reply::Spot(
                study
                    .scorer(progress)
                    .rows(clustering.partition(), points)?,
            ),
            Self::EveryRow(RowsOf { study, clustering }) => {
                std::thread::sleep(DWELL);
                progress.check()?;
                Reply::EveryRow(clustering.with_every_row(study, progress)?)
            }
            Self::Change(from, to) => Reply::Change(facts::change(from, to)),
            Self::Profiles(study, clustering) => {
                Reply::Profiles(analysis::profiles(study, clustering))
            }
            Self::ProfileTable(study, clustering) => {
                Reply::ProfileTable(ProfileTable::new(study, clustering.partition()))
            }
            Self::CrossTable(study, clustering, column) => {
                Reply::CrossTable(CrossTable::new(study, clustering.partition(), *column))
            }
            Self::Suggestions(study, clustering) => {
                Reply::Suggestions(suggested_names(study, clustering))
            }
            Self::Stability(study, method, clustering) => Reply::Stability(evidence::stability(
                study,
                *method,
                clustering.partition(),
                progress,
            )?),
            Self::Projection(study) => {
                Reply::Projection(Arc::new(Projection::new(study, progress)?))
            }
            Self::Separation(study, clustering) => {
                let projection = Projection::separating(study, clustering.partition(), progress)?;
                Reply::Projection(Arc::new(projection))
            }
            Self::Raster(projection, clustering, size) => {
                Reply::Raster(Arc::new(Raster::new(projection, clustering, *size)))
            }
            Self::Splits(study, method, levels) => Reply::Splits(splits(study, *method, levels)),
            Self::Histograms(table) => Reply::Histograms(histograms(table)),
            Self::Search(search) => Reply::Found(search.run(progress)?),
            Self::Command {
                input,
                study,
                clustering,
                ascii,
            } => Reply::Command(command::reproduce(input, study, clustering, *ascii)),
        })
    }
}

fn splits(study: &Study, method: Method, levels: &[ByAddress<NamedPartition>]) -> Splits {
    let partitions: Vec<_> = levels.iter().map(|level| level.partition()).collect();
    let flows = Flows::new(&partitions);
    let deepest = flows.ks[flows.ks.len() - 1];
    // With a k missing, a fork would stand for several heights.
    let has_every_k = flows.ks.len() == deepest;
    let tree = study.trees.get(method).filter(|_| has_every_k);
    let heights = tree.map(|tree| tree.top(deepest).iter().rev().map(|it| it.height).collect());
    Splits { flows, heights }
}

/// By cluster it follows the plot. Rows that were left out come last.
fn order(study: &Study, clustering: &Clustering, sort: Sort) -> Order {
    let place_of = clustering.appearance.places();
    let mut keyed: Vec<(u64, u32)> = (0..study.table.rows() as u32)
        .map(|row| (u64::MAX, row))
        .collect();
    for (point, cluster) in clustering.partition().assigned() {
        let worst_first = ((f64::from(clustering.rank_key(point)) + 1.0) * RANK_STEPS) as u64;
        let best_first = u64::from(u32::MAX) - worst_first;
        let key = match sort {
            Sort::Worst => worst_first,
            _ => (place_of[cluster] as u64) << u32::BITS | best_first,
        };
        keyed[study.features.rows[point] as usize].0 = key;
    }
    keyed.sort_unstable();
    let rows: Vec<u32> = keyed.into_iter().map(|(_, row)| row).collect();
    let mut places = vec![0; rows.len()];
    for (place, &row) in (0..).zip(&rows) {
        places[row as usize] = place;
    }
    Order { rows, places }
}

fn histograms(table: &Table) -> Vec<Histogram> {
    let mut histograms = vec![[0; BINS]; table.numbers.ncols()];
    for row in table.numbers.rows() {
        for ((bins, column), value) in histograms.iter_mut().zip(&table.columns).zip(row) {
            if value.is_nan() {
                continue;
            }
            let share = (value - column.tally.min) / (column.tally.max - column.tally.min);
            bins[((share * BINS as f64) as usize).min(BINS - 1)] += 1;
        }
    }
    histograms
}

/// Every place in a list, from the one after `from` round to `from` itself.
pub fn places_after(from: usize, length: usize, backward: bool) -> impl Iterator<Item = usize> {
    (1..=length).map(move |step| (from + if backward { length - step } else { step }) % length)
}

impl Search {
    /// The next row with the text in some cell, in either case, going round the end.
    fn run(&self, progress: &Progress) -> Result<Option<usize>> {
        let wanted = self.text.to_lowercase();
        let mut cells = String::new();
        for place in places_after(self.from, self.table.rows(), self.backward) {
            progress.check()?;
            let row = self
                .order
                .as_ref()
                .map_or(place, |order| order.rows[place] as usize);
            cells.clear();
            self.table
                .for_each_cell(row, 0..self.table.columns.len(), |cell| {
                    cells.extend([cell, "\n"])
                });
            if cells.to_lowercase().contains(&wanted) {
                return Ok(Some(row));
            }
        }
        Ok(None)
    }
}
