//! Ways to cluster the rows.

pub mod groups;
mod kmeans;

use crate::error::Result;
use crate::geometry::Geometry;
use crate::partition::Grouping;
use crate::progress::Progress;
use crate::settings::Method;

/// What a method is asked for.
#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub geometry: &'a dyn Geometry,
    /// All at once, so that work can be shared. None is above the number of distinct rows.
    pub ks: &'a [usize],
    pub seed: u64,
    pub progress: &'a Progress,
}

pub trait Clusterer {
    /// One grouping for each k. Each depends only on the rows, the seed and its own k.
    fn cluster(&self, task: Task<'_>) -> Result<Vec<Grouping>>;
}

pub fn of(method: Method) -> &'static dyn Clusterer {
    match method {
        Method::Groups => &groups::Groups,
        Method::KMeans | Method::Mixture => &kmeans::KMeans,
    }
}
