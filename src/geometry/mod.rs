//! How far apart two rows are, and the vector kernel that methods and scoring share.

mod bray_curtis;
mod columns;
mod embedding;
mod far;
mod given;
mod globe;
mod gower;
mod kernel;
mod neighbors;
mod points;
mod repeats;
mod space;
mod vectors;

use std::sync::OnceLock;

use ndarray::ArcArray2;

use crate::settings::Metric;
use bray_curtis::BrayCurtis;
pub use columns::Columns;
use given::Given;
use globe::Globe;
pub use globe::{arc_length, arc_slope, on_globe};
pub use gower::{Gower, level_count};
pub use kernel::{Real, for_each_squared, squared_distance};
pub use neighbors::{Neighbor, Neighbors};
pub use points::{Points, pack};
pub use repeats::{Repeats, RowKey};
pub use space::Space;
pub use vectors::{Norm, Vectors};

/// Prepared rows and the distances between them.
pub trait Geometry: Send + Sync {
    fn len(&self) -> usize;

    /// The number of distinct rows, counted no further than `most`.
    fn distinct_rows(&self, most: usize) -> usize;

    /// The rows as points whose means are meaningful, if they are. Centres, inertia and k-means need this.
    fn coordinates(&self) -> Option<&Space>;

    /// Points that lie to each other much as the rows do: the coordinates, if there are any.
    fn points(&self) -> &Space;

    /// The points among which gaps are sought. Where they can, their axes follow the columns, so that the steps
    /// between rounded values can be told from gaps.
    fn density_points(&self) -> &Space {
        self.points()
    }

    /// Whether those points were made from distances, and so have their axes at a slant.
    fn is_slanted(&self) -> bool {
        matches!(self.form(), Form::Globe(_) | Form::Computed | Form::Stored)
    }

    /// Writes the distance from one row to each of the rows from `first` on, as many as `out` holds.
    fn distances(&self, row: usize, first: usize, out: &mut [f64]);

    fn form(&self) -> Form<'_>;

    /// The geometry of just these rows, in this order.
    fn subset(&self, rows: &[usize]) -> Box<dyn Geometry>;
}

/// What is known about a geometry's distances, which decides how fast they can be summed.
#[derive(Clone, Copy)]
pub enum Form<'a> {
    Vectors(&'a Space, Norm),
    Gower(&'a Gower),
    /// They are the arcs between these points. Each pair must be worked out, unless an estimate will do.
    Globe(&'a Space),
    /// Nothing: each pair must be worked out.
    Computed,
    /// Nothing, but each pair need only be looked up.
    Stored,
}

/// The geometry of rows that were prepared for this metric.
pub fn of(metric: Metric, matrix: ArcArray2<f64>) -> Box<dyn Geometry> {
    with_categories(metric, matrix, &[])
}

/// The same, where these columns hold the codes of categories, counted from 0.
pub fn with_categories(
    metric: Metric,
    matrix: ArcArray2<f64>,
    categories: &[usize],
) -> Box<dyn Geometry> {
    let vectors = |matrix, norm| Box::new(Vectors::new(Space::new(matrix), norm));
    match metric {
        Metric::Euclidean => vectors(matrix, Norm::Euclidean),
        Metric::Sqeuclidean => vectors(matrix, Norm::Squared { factor: 1.0 }),
        Metric::Manhattan => vectors(matrix, Norm::Manhattan),
        // Between unit vectors, 1 − cos is half the squared distance.
        Metric::Cosine | Metric::Correlation => vectors(matrix, Norm::Squared { factor: 0.5 }),
        Metric::Gower => Box::new(Gower::new(matrix.view(), categories)),
        Metric::Braycurtis => Box::new(BrayCurtis::new(Columns::new(matrix.view()))),
        Metric::Haversine => Box::new(Globe::new(matrix.view())),
        Metric::Precomputed => Box::new(Given::new(matrix)),
    }
}

/// Made on first use. No lock is held meanwhile, since a thread that waits for its parallel part may take up other
/// work that asks for the same value.
fn lazily<T>(cell: &OnceLock<T>, make: impl FnOnce() -> T) -> &T {
    if let Some(value) = cell.get() {
        return value;
    }
    let value = make();
    cell.get_or_init(|| value)
}

#[cfg(test)]
mod tests;
