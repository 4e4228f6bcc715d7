//! Bray and Curtis's distance between rows of counts: the sum of their differences over the sum of both.

use std::sync::OnceLock;

use fearless_simd::dispatch;
use ndarray::Axis;

use super::columns::Columns;
use super::space::Space;
use super::{Form, Geometry, embedding};

pub struct BrayCurtis {
    columns: Columns,
    totals: Vec<f64>,
    points: OnceLock<Space>,
    roots: OnceLock<Space>,
}

impl BrayCurtis {
    /// No value may be negative.
    pub fn new(columns: Columns) -> Self {
        // Two rows that are all zero are then 0 apart.
        let totals = columns
            .rows()
            .sum_axis(Axis(1))
            .iter()
            .map(|total| total.max(f64::MIN_POSITIVE))
            .collect();
        Self {
            columns,
            totals,
            points: OnceLock::new(),
            roots: OnceLock::new(),
        }
    }
}

impl Geometry for BrayCurtis {
    fn len(&self) -> usize {
        self.columns.len()
    }

    fn distinct_rows(&self, most: usize) -> usize {
        self.columns.distinct_rows(most)
    }

    fn coordinates(&self) -> Option<&Space> {
        None
    }

    fn points(&self) -> &Space {
        super::lazily(&self.points, || embedding::from_distances(self))
    }

    /// Square roots of counts lie to each other much as this distance has it.
    fn density_points(&self) -> &Space {
        super::lazily(&self.roots, || {
            let roots = self.columns.rows().as_standard_layout().sqrt();
            Space::new(roots.into_shared())
        })
    }

    fn is_slanted(&self) -> bool {
        false
    }

    fn distances(&self, row: usize, first: usize, out: &mut [f64]) {
        self.columns.sum(row, first, out, f64::abs, |sum| sum);
        let own = self.totals[row];
        dispatch!(self.columns.level, _simd => {
            for (distance, total) in out.iter_mut().zip(&self.totals[first..]) {
                *distance /= own + total;
            }
        });
    }

    fn form(&self) -> Form<'_> {
        Form::Computed
    }

    fn subset(&self, rows: &[usize]) -> Box<dyn Geometry> {
        Box::new(Self::new(self.columns.subset(rows)))
    }
}
