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

use std::f32::consts::FRAC_PI_2;

use fearless_simd::Simd;
use rand::RngExt;
use rayon::prelude::*;

use super::cut::{Cell, Cut};
use super::totals::{CELLS_PER_SUM, Totals};
use crate::geometry::squared_distance;
use crate::random::Generator;
use crate::score::hulls::ARITHMETIC_ERROR;
use crate::score::tile::LANES;

/// The margin has to hold for each of millions of rows.
const STANDARD_ERRORS: f64 = 6.0;
/// The share of a distance that f32 may cost over the globe, where an arc to the far side is much less sure than its chord.
const ARITHMETIC_ERROR_OF_ARCS: f32 = 5e-4;

/// Which way distances run between the narrow rows.
#[derive(Clone, Copy)]
pub enum Way {
    Straight,
    /// One unit of the rows is so many km.
    OverGlobe {
        unit: f64,
    },
}

impl Way {
    /// The most that it can be longer than the straight way, as a factor.
    pub fn stretch(self) -> f32 {
        match self {
            Self::Straight => 1.0,
            Self::OverGlobe { .. } => FRAC_PI_2,
        }
    }
}

/// A mean distance, in the narrow rows' unit.
#[derive(Clone, Copy)]
pub struct Mean {
    pub value: f64,
    pub error: f64,
}

/// What stands for one cluster.
pub struct Sketch {
    way: Way,
    stand_ins: Vec<StandIn>,
    /// What rounding the rows and the centres to f32 can do to a mean distance.
    rounding: f64,
}

/// What stands for one cell.
pub struct StandIn {
    pub center: Vec<f32>,
    pub witness: Vec<f32>,
    pub variance: f32,
    /// The cell's share of the cluster's rows.
    pub share: f32,
    /// The share, halved, over how much likelier the witness was than in an even draw.
    pub witness_weight: f32,
}

impl StandIn {
    /// `draw` is uniform in 0..1.
    fn new(cell: &Cell<'_>, cluster_size: usize, draw: f64) -> Self {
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
    pub fn new(cut: &Cut<'_>, way: Way, rounding: f32, rng: &mut Generator) -> Self {
        let draws: Vec<f64> = cut.cells.iter().map(|_| rng.random()).collect();
        let stand_ins = cut
            .cells
            .par_iter()
            .zip(draws)
            .map(|(cell, draw)| StandIn::new(cell, cut.size, draw))
            .collect();

        Self {
            way,
            stand_ins,
            rounding: rounding.into(),
        }
    }

    /// What rounding can do to a mean distance.
    #[inline(always)]
    fn slack(&self, distance: f64) -> f64 {
        let share = match self.way {
            Way::Straight => ARITHMETIC_ERROR,
            Way::OverGlobe { .. } => ARITHMETIC_ERROR_OF_ARCS,
        };
        self.rounding + f64::from(share) * distance
    }

    /// The mean distance from each of a panel's rows.
    #[inline(always)]
    pub fn measure<S: Simd>(&self, simd: S, panel: &[f32]) -> [Mean; LANES] {
        let mut totals = Totals::default();
        for stand_ins in self.stand_ins.chunks(CELLS_PER_SUM) {
            match self.way {
                Way::Straight => totals.add_straight(simd, panel, stand_ins),
                Way::OverGlobe { unit } => totals.add_arcs(simd, panel, stand_ins, unit),
            }
        }
        std::array::from_fn(|lane| {
            let value = totals.distance[lane];
            let by_chance = STANDARD_ERRORS * totals.squared_shortfall[lane].sqrt()
                + totals.largest_possible_shortfall[lane];
            let error = by_chance + self.slack(value);
            Mean { value, error }
        })
    }
}
