//! A summary and its rows in an order that puts near ones side by side, so that a panel has few contenders.

use super::search;
use super::solution::Solution;
use super::summary::Summary;
use super::weighted::WeightedPoints;
use crate::error::Result;
use crate::geometry::{Points, Real};
use crate::partition::Partition;

/// The means are sorted by regions of about so many, and those by larger ones.
const REGION_SIZES: [usize; 2] = [16, 128];

pub struct Ordered<T> {
    pub summary: Summary<T>,
    rows: Points<T>,
    /// Where each of the table's rows is among them.
    places: Vec<u32>,
}

impl<T: Real> Ordered<T> {
    /// `cells` has a cluster for each mean that the summary is to have.
    pub fn new(rows: WeightedPoints<'_, T>, cells: &Partition, seed: u64) -> Result<Self> {
        let summary = Summary::of(rows, cells.k(), |row| cells.labels()[row] as usize);
        let mut order: Vec<u32> = (0..cells.k() as u32).collect();
        for size in REGION_SIZES {
            let k = cells.k().div_ceil(size);
            let regions = search::glance(summary.weighted(rows), k, seed)?.swap_remove(0);
            order.sort_by_key(|&mean| regions.nearest.label(mean as usize));
        }

        let members = cells.members();
        let mut row_order = Vec::with_capacity(rows.points.len());
        for &mean in &order {
            row_order.extend_from_slice(&members[mean as usize]);
        }
        let mut places = vec![0; row_order.len()];
        for (place, &row) in (0..).zip(&row_order) {
            places[row as usize] = place;
        }
        Ok(Self {
            summary: summary.select(&order),
            rows: rows.points.select(&row_order),
            places,
        })
    }

    /// In place of the table's `rows`.
    pub fn weighted<'a>(&'a self, rows: WeightedPoints<'a, T>) -> WeightedPoints<'a, T> {
        WeightedPoints {
            points: &self.rows,
            is_ordered: true,
            ..rows
        }
    }

    /// A solution on these rows, as a partition of the table's.
    pub fn restore(&self, solution: &Solution<'_, T>) -> Partition {
        let label = |&place: &u32| Some(solution.nearest.label(place as usize));
        Partition::from_codes(self.places.iter().map(label), solution.k())
    }
}
