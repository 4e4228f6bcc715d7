//! Distances that the table gives.

use std::sync::OnceLock;

use ndarray::ArcArray2;

use super::space::Space;
use super::{Form, Geometry, embedding};

pub struct Given {
    /// Shared with every subset, since it is the one thing here that grows with the square of the rows.
    matrix: ArcArray2<f64>,
    /// Each point's place in the matrix.
    rows: Vec<usize>,
    points: OnceLock<Space>,
}

impl Given {
    /// The matrix must be square and symmetric, with a zero diagonal.
    pub fn new(matrix: ArcArray2<f64>) -> Self {
        Self {
            rows: (0..matrix.nrows()).collect(),
            matrix,
            points: OnceLock::new(),
        }
    }
}

impl Geometry for Given {
    fn len(&self) -> usize {
        self.rows.len()
    }

    fn distinct_rows(&self, most: usize) -> usize {
        let mut distinct: Vec<usize> = Vec::new();
        for &row in &self.rows {
            if distinct.len() < most
                && distinct
                    .iter()
                    .all(|&other| self.matrix[[row, other]] > 0.0)
            {
                distinct.push(row);
            }
        }
        distinct.len()
    }

    fn coordinates(&self) -> Option<&Space> {
        None
    }

    fn points(&self) -> &Space {
        super::lazily(&self.points, || embedding::from_distances(self))
    }

    fn distances(&self, row: usize, first: usize, out: &mut [f64]) {
        let given = self.matrix.row(self.rows[row]);
        for (distance, &other) in out.iter_mut().zip(&self.rows[first..]) {
            *distance = given[other];
        }
    }

    fn form(&self) -> Form<'_> {
        Form::Stored
    }

    fn subset(&self, rows: &[usize]) -> Box<dyn Geometry> {
        let rows = rows.iter().map(|&row| self.rows[row]).collect();
        Box::new(Self {
            matrix: self.matrix.clone(),
            rows,
            points: OnceLock::new(),
        })
    }
}
