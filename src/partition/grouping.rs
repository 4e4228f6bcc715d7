//! What a method returns and what scoring takes.

use std::sync::OnceLock;

use super::labels::Partition;
use super::moments::Moments;
use crate::geometry::{Geometry, Space};

/// A partition, with its moments if its rows have coordinates.
#[derive(Clone)]
pub struct Grouping {
    pub partition: Partition,
    moments: OnceLock<Moments>,
    medoids: Option<Vec<usize>>,
}

impl Grouping {
    pub fn new(geometry: &dyn Geometry, partition: Partition) -> Self {
        match geometry.coordinates() {
            Some(space) => Self::in_space(space, partition),
            None => Self {
                partition,
                moments: OnceLock::new(),
                medoids: None,
            },
        }
    }

    pub fn in_space(space: &Space, partition: Partition) -> Self {
        let moments = Moments::of(space, &partition).into();
        Self {
            partition,
            moments,
            medoids: None,
        }
    }

    /// The same grouping, whose clusters gather around these points, in cluster order.
    pub fn around(self, medoids: Vec<usize>) -> Self {
        let medoids = Some(medoids);
        Self { medoids, ..self }
    }

    /// The point that stands for each cluster, if the method chose any. No row is nearer to another cluster's.
    pub fn medoids(&self) -> Option<&[usize]> {
        self.medoids.as_deref()
    }

    /// `space` holds the rows that were partitioned.
    pub fn moments_in(&self, space: &Space) -> &Moments {
        self.moments
            .get_or_init(|| Moments::of(space, &self.partition))
    }

    pub fn inertia(&self) -> Option<f64> {
        Some(self.moments.get()?.inertia(&self.partition))
    }
}
