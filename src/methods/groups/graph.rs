//! Each point's nearest neighbours, and the density that they tell of.

use ndarray::Array2;

use crate::geometry::{Neighbor, Neighbors, Points};

/// Chance leaves no gap, even along a curve, that so many neighbours cannot reach across.
const NEIGHBORS: usize = 32;
/// The neighbours that a point's own density and the dimension are judged by.
pub const NEAR: usize = 10;
/// Keeps the logarithms of copies' distances finite.
const LEAST_DISTANCE: f32 = 1e-18;

pub struct Graph {
    pub points: Points<f32>,
    /// Each list starts with the point itself, or a copy.
    neighbors: Neighbors,
    /// The log of each point's mean distance to its near neighbours. Times the dimension, it is minus the log of density.
    pub thinness: Vec<f64>,
}

impl Graph {
    /// There must be two points.
    pub fn new(points: &Array2<f64>) -> Self {
        let values: Vec<f32> = points.iter().map(|&value| value as f32).collect();
        let points = Points::new(values.clone(), points.ncols());
        let neighbors = Neighbors::find(&points, &values, points.len().min(NEIGHBORS + 1));
        let near = NEAR.min(neighbors.count() - 1);
        let thinness = neighbors
            .iter()
            .map(|list| log_distance(mean_distance(&list[1..=near])))
            .collect();
        Self {
            points,
            neighbors,
            thinness,
        }
    }

    pub fn len(&self) -> usize {
        self.points.len()
    }

    pub fn point(&self, point: u32) -> &[f32] {
        self.points.row(point as usize)
    }

    pub fn matrix(&self, points: &[u32]) -> Array2<f64> {
        Array2::from_shape_fn((points.len(), self.points.dims()), |(at, dim)| {
            self.point(points[at])[dim].into()
        })
    }

    #[inline]
    pub fn links(&self, point: u32) -> &[Neighbor] {
        &self.neighbors.of(point as usize)[1..]
    }

    /// How many links each point has.
    pub fn degree(&self) -> usize {
        self.neighbors.count() - 1
    }

    /// The distance to a point's `scale`-th neighbour.
    #[inline]
    pub fn radius(&self, point: u32, scale: usize) -> f32 {
        self.links(point)[scale - 1].distance
    }

    /// The radius at which a link is first inside the dense rows: both its ends must be, too.
    #[inline]
    pub fn reach(&self, point: u32, link: Neighbor, scale: usize) -> f32 {
        link.distance
            .max(self.radius(point, scale))
            .max(self.radius(link.row, scale))
    }

    /// How many dimensions these points fill near themselves: 1 on a curve, 2 on a sheet. Levina and Bickel's estimate.
    pub fn dimension(&self, points: &[u32]) -> f64 {
        let near = NEAR.min(self.degree());
        let mut growth = 0.0;
        for &point in points {
            let outer = self.radius(point, near).max(LEAST_DISTANCE);
            let inner = &self.links(point)[..near - 1];
            let ratios = inner
                .iter()
                .map(|link| f64::from(outer / link.distance.max(LEAST_DISTANCE)));
            growth += ratios.product::<f64>().ln();
        }
        let estimate = (points.len() * (near - 1)) as f64 / growth.max(f64::MIN_POSITIVE);
        estimate.clamp(1.0, self.points.dims() as f64)
    }
}

pub fn mean_distance(neighbors: &[Neighbor]) -> f32 {
    neighbors
        .iter()
        .map(|neighbor| neighbor.distance)
        .sum::<f32>()
        / neighbors.len() as f32
}

pub fn log_distance(distance: f32) -> f64 {
    f64::from(distance.max(LEAST_DISTANCE)).ln()
}
