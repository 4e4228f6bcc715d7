//! Ways to cluster the rows.

pub mod groups;
mod kmeans;
mod linkage;
mod medoids;
mod mixture;
mod placer;

use crate::error::Result;
use crate::geometry::Geometry;
use crate::partition::{Grouping, Partition};
use crate::progress::Progress;
use crate::settings::Method;
pub use kmeans::quick as quick_kmeans;
pub use linkage::Trees;
pub use placer::{Placed, Placer};

/// How hard a method looks for its best optimum.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// For a clustering that is shown.
    Thorough,
    /// A start or two, for the many clusterings that only serve to judge another.
    Quick,
}

/// What a method is asked for.
#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub geometry: &'a dyn Geometry,
    /// All at once, so that work can be shared. None is above the number of distinct rows.
    pub ks: &'a [usize],
    pub seed: u64,
    pub effort: Effort,
    pub progress: &'a Progress,
    /// Where a linkage keeps its tree for later calls with this geometry and seed.
    pub trees: Option<&'a Trees>,
}

pub trait Clusterer {
    /// One grouping for each k. Each depends only on the rows, the seed and its own k.
    fn cluster(&self, task: Task<'_>) -> Result<Vec<Grouping>>;

    /// The clustering at the k of `known`, which covers every row, in place of the task's. A method that
    /// searches also starts from `known`, so that a quick search cannot miss an optimum that was found before.
    fn recluster(&self, task: Task<'_>, known: &Partition) -> Result<Partition> {
        let ks = &[known.k()];
        Ok(self.cluster(Task { ks, ..task })?.swap_remove(0).partition)
    }
}

pub fn of(method: Method) -> &'static dyn Clusterer {
    match method {
        Method::Groups => &groups::Groups,
        Method::KMeans => &kmeans::KMeans,
        Method::Medoids => &medoids::Medoids,
        Method::Ward => &linkage::Linkage::Ward,
        Method::Average => &linkage::Linkage::Average,
        Method::Mixture => &mixture::Mixtures,
    }
}

/// A sample for a method to run on: up to `most` different rows, ascending.
pub fn draw_rows(rows: usize, most: usize, rng: &mut impl rand::Rng) -> Vec<usize> {
    let mut drawn = rand::seq::index::sample(rng, rows, most.min(rows)).into_vec();
    drawn.sort_unstable();
    drawn
}
