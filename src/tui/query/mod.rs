//! What the views need that takes a pass over the rows, and so must not be worked out while drawing.

mod order;
mod raster;
mod search;

use std::ops::Deref;
use std::sync::Arc;

use ratatui::layout::Size;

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
pub use order::{Order, Sort};
pub use raster::{Mark, Raster, map_cell};
pub use search::{Search, places_after};

pub const BINS: usize = 10;
pub type Histogram = [u32; BINS];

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

#[derive(Clone, PartialEq)]
pub enum Query {
    Order(ByAddress<Study>, Clustering, Sort),
    /// The exact scores of these points, ahead of the rest.
    Spot(ByAddress<Study>, ByAddress<NamedPartition>, Vec<u32>),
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

pub enum Reply {
    Order(Arc<Order>),
    Spot(Vec<RowScore>),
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

impl Query {
    pub fn run(&self, progress: &Progress) -> Result<Reply> {
        Ok(match self {
            Self::Order(study, clustering, sort) => {
                Reply::Order(Arc::new(order::order(study, clustering, *sort)))
            }
            Self::Spot(study, clustering, points) => Reply::Spot(
                study
                    .scorer(progress)
                    .rows(clustering.partition(), points)?,
            ),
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
