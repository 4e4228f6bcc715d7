//! A row's mean distance to a cluster, from the cluster's cells.
//!
//! The root-mean-square distance r to a cell's rows follows from its centre and variance v. Their
//! mean distance is exactly r less the mean of (d − r)² / 2r, which is small. That shortfall is
//! measured on one random row of the cell, its witness, so the estimate has no bias whatever the
//! cell's shape. A row at e from the centre is drawn in proportion to e² + v, and as
//! (d − r)² ≤ 2 (e² + v), no cell's weighted shortfall passes 2v / r, however heavy the tails.
//!
//! The cells' errors are thus independent and bounded. The error given for their sum has the form
//! of Bernstein's bound: some standard errors, plus the most that any one cell could be off.

use std::ops::Range;

use fearless_simd::{Simd, SimdBase, SimdFloat, f32x16};
use rand::RngExt;
use rayon::prelude::*;

use super::cut::{Cell, Cut};
use crate::geometry::{for_each_squared, squared_distance};
use crate::random::Generator;
use crate::score::tile::LANES;

/// The margin has to hold for each of millions of rows.
const STANDARD_ERRORS: f64 = 6.0;
/// Cells summed in f32 before their total joins the rest in f64.
const CELLS_PER_SUM: usize = 64;
/// The share of a distance that arithmetic in f32 may cost.
const ARITHMETIC_ERROR: f64 = 2e-5;
/// The squares of lengths much shorter than this are lost in f32.
const SHORTEST_LENGTH: f32 = 1e-15;

/// A mean distance, in the narrow rows' unit.
#[derive(Clone, Copy)]
pub struct Mean {
    pub value: f64,
    pub error: f64,
}

/// What stands for one cluster.
pub struct Sketch {
    stand_ins: Vec<StandIn>,
    center: Vec<f32>,
    variance: f64,
    /// What rounding the rows and the centres to f32 can do to a mean distance.
    rounding: f64,
}

/// What stands for one cell.
struct StandIn {
    center: Vec<f32>,
    witness: Vec<f32>,
    variance: f32,
    /// The cell's share of the cluster's rows.
    share: f32,
    /// The share, halved, over how much likelier the witness was than in an even draw.
    witness_weight: f32,
}

/// Totals over cells, for each row of a panel.
#[derive(Default)]
struct Totals {
    distance: [f64; LANES],
    squared_shortfall: [f64; LANES],
    largest_possible_shortfall: [f64; LANES],
}

impl StandIn {
    /// `draw` is uniform in 0..1.
    fn new(cell: &Cell, cluster_size: usize, draw: f64) -> Self {
        let center = cell.narrow_center();
        let variance = cell.variance();
        let mut left = draw * 2.0 * cell.scatter;
        let mut witness = center.as_slice();
        let mut odds = 0.0;
        for row in cell.rows() {
            witness = row;
            odds = squared_distance(row, &center) + variance;
            left -= odds;
            if left <= 0.0 {
                break;
            }
        }
        let share = cell.size() as f64 / cluster_size as f64;
        let weight = if odds > 0.0 { variance / odds } else { 0.0 };
        Self {
            witness: witness.to_vec(),
            center,
            variance: variance as f32,
            share: share as f32,
            witness_weight: (share * weight) as f32,
        }
    }
}

impl Sketch {
    pub fn new(cut: &Cut, rng: &mut Generator) -> Self {
        let draws: Vec<f64> = cut.cells.iter().map(|_| rng.random()).collect();
        let stand_ins = cut
            .cells
            .par_iter()
            .zip(draws)
            .map(|(cell, draw)| StandIn::new(cell, cut.size, draw))
            .collect();
        let origin = vec![0.0; cut.center.len()];
        let reach = (squared_distance(&cut.center, &origin) + cut.variance).sqrt();
        Self {
            stand_ins,
            center: cut.center.clone(),
            variance: cut.variance,
            rounding: 2.0 * f64::from(f32::EPSILON) * reach + f64::from(SHORTEST_LENGTH),
        }
    }

    #[inline(always)]
    pub fn center(&self) -> &[f32] {
        &self.center
    }

    /// A mean distance lies between that to the centre and the root-mean-square one.
    pub fn bounds(&self, squared_to_center: f32) -> Range<f64> {
        let squared = f64::from(squared_to_center);
        let highest = (squared + self.variance).sqrt();
        let slack = self.rounding + ARITHMETIC_ERROR * highest;
        squared.sqrt() - slack..highest + slack
    }

    /// The mean distance from each of a panel's rows.
    #[inline(always)]
    pub fn measure<S: Simd>(&self, simd: S, panel: &[f32]) -> [Mean; LANES] {
        let mut totals = Totals::default();
        for stand_ins in self.stand_ins.chunks(CELLS_PER_SUM) {
            totals.add(simd, panel, stand_ins);
        }
        std::array::from_fn(|lane| {
            let value = totals.distance[lane];
            let by_chance = STANDARD_ERRORS * totals.squared_shortfall[lane].sqrt()
                + totals.largest_possible_shortfall[lane];
            let error = by_chance + self.rounding + ARITHMETIC_ERROR * value;
            Mean { value, error }
        })
    }
}

impl Totals {
    #[inline(always)]
    fn add<S: Simd>(&mut self, simd: S, panel: &[f32], cells: &[StandIn]) {
        let zero = f32x16::splat(simd, 0.0);
        let shortest = f32x16::splat(simd, SHORTEST_LENGTH);
        let mut roots = [zero; CELLS_PER_SUM];
        for_each_squared(
            simd,
            panel,
            cells.len(),
            #[inline(always)]
            |at| cells[at].center.as_slice(),
            #[inline(always)]
            |at, squared| roots[at] = (squared + cells[at].variance).sqrt(),
        );

        let mut distance = zero;
        let mut squares = zero;
        let mut largest = zero;
        for_each_squared(
            simd,
            panel,
            cells.len(),
            #[inline(always)]
            |at| cells[at].witness.as_slice(),
            #[inline(always)]
            |at, squared| {
                let cell = &cells[at];
                let inverse = f32x16::splat(simd, 1.0) / roots[at].max(shortest);
                let gap = squared.sqrt() - roots[at];
                let shortfall = gap * inverse * gap * cell.witness_weight;
                distance += roots[at] * cell.share - shortfall;
                squares += shortfall * shortfall;
                largest = largest.max(inverse * cell.variance * (2.0 * cell.share));
            },
        );

        let distance = distance.to_array();
        let squares = squares.to_array();
        let largest = largest.to_array();
        for lane in 0..LANES {
            self.distance[lane] += f64::from(distance[lane]);
            self.squared_shortfall[lane] += f64::from(squares[lane]);
            let most = &mut self.largest_possible_shortfall[lane];
            *most = most.max(f64::from(largest[lane]));
        }
    }
}
