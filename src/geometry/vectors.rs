//! Distances that are a norm of the difference between two rows.

use std::sync::OnceLock;

use super::columns::Columns;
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
    /// Made only for the methods that ask for single distances.
    columns: OnceLock<Columns>,
}

impl Vectors {
    pub fn new(space: Space, norm: Norm) -> Self {
        Self {
            space,
            norm,
            columns: OnceLock::new(),
        }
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
        let columns = self
            .columns
            .get_or_init(|| Columns::new(self.space.matrix()));
        let square = |step: f64| step * step;
        match self.norm {
            Norm::Euclidean => columns.sum(row, first, out, square, f64::sqrt),
            Norm::Squared { factor } => columns.sum(row, first, out, square, |sum| factor * sum),
            Norm::Manhattan => columns.sum(row, first, out, f64::abs, |sum| sum),
        }
    }

    fn form(&self) -> Form<'_> {
        Form::Vectors(&self.space, self.norm)
    }
}
