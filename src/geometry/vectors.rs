//! Distances that are a norm of the difference between two rows.

use super::space::Space;
use super::{Form, Geometry};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Norm {
    Euclidean,
    /// The squared Euclidean distance, times a factor.
    Squared {
        factor: f64,
    },
    Manhattan,
}

pub struct Vectors {
    space: Space,
    norm: Norm,
}

impl Vectors {
    pub fn new(space: Space, norm: Norm) -> Self {
        Self { space, norm }
    }
}

impl Geometry for Vectors {
    fn len(&self) -> usize {
        self.space.len()
    }

    fn distinct_rows(&self, most: usize) -> usize {
        self.space.distinct_rows(most)
    }

    fn coordinates(&self) -> Option<&Space> {
        Some(&self.space)
    }

    fn subset(&self, rows: &[usize]) -> Box<dyn Geometry> {
        let matrix = self.space.matrix().select(ndarray::Axis(0), rows);
        Box::new(Self::new(Space::new(matrix.into_shared()), self.norm))
    }

    fn points(&self) -> &Space {
        &self.space
    }

    fn distances(&self, row: usize, first: usize, out: &mut [f64]) {
        let own = self.space.row(row);
        for (other, distance) in (first..).zip(out) {
            let other = self.space.row(other);
            *distance = match self.norm {
                Norm::Euclidean => super::squared_distance(own, other).sqrt(),
                Norm::Squared { factor } => factor * super::squared_distance(own, other),
                Norm::Manhattan => own.iter().zip(other).map(|(a, b)| (a - b).abs()).sum(),
            };
        }
    }

    fn form(&self) -> Form<'_> {
        Form::Vectors(&self.space, self.norm)
    }
}
