//! The inner loops of a sketch: what some cells add to the mean distances from a panel's rows.

use fearless_simd::{Simd, SimdBase, SimdFloat, f32x16};

use super::sketch::StandIn;
use crate::geometry::{arc_length, arc_slope, for_each_squared};
use crate::score::hulls::SHORTEST_LENGTH;
use crate::score::tile::LANES;

/// Cells summed in f32 before their total joins the rest in f64.
pub const CELLS_PER_SUM: usize = 64;

/// Totals over cells, for each row of a panel.
#[derive(Default)]
pub struct Totals {
    pub distance: [f64; LANES],
    pub squared_shortfall: [f64; LANES],
    pub largest_possible_shortfall: [f64; LANES],
}

impl Totals {
    #[inline(always)]
    pub fn add_straight<S: Simd>(&mut self, simd: S, panel: &[f32], cells: &[StandIn]) {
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

    /// An arc's shortfall is how far it lies under its tangent at the cell's mean squared chord. Near a point and
    /// near its opposite that is as on a plane, and in between it is less, so the same limit holds.
    #[inline(always)]
    pub fn add_arcs<S: Simd>(&mut self, simd: S, panel: &[f32], cells: &[StandIn], unit: f64) {
        let to_centers = squares(simd, panel, cells, |cell| &cell.center);
        let to_witnesses = squares(simd, panel, cells, |cell| &cell.witness);
        let area = unit * unit;
        for (at, cell) in cells.iter().enumerate() {
            let variance = f64::from(cell.variance) * area;
            let share = f64::from(cell.share) / unit;
            let weight = 2.0 * f64::from(cell.witness_weight) / unit;
            for lane in 0..LANES {
                let mean_square = f64::from(to_centers[at][lane]) * area + variance;
                let square = f64::from(to_witnesses[at][lane]) * area;
                let arc = arc_length(mean_square);
                let slope = arc_slope(mean_square);
                let shortfall =
                    weight * (arc + slope * (square - mean_square) - arc_length(square));
                self.distance[lane] += share * arc - shortfall;
                self.squared_shortfall[lane] += shortfall * shortfall;
                let most = &mut self.largest_possible_shortfall[lane];
                *most = most.max(4.0 * variance * slope * share);
            }
        }
    }
}

/// The squared distances from a panel's rows to one place in each cell.
#[inline(always)]
fn squares<S: Simd>(
    simd: S,
    panel: &[f32],
    cells: &[StandIn],
    place: impl Fn(&StandIn) -> &[f32],
) -> [[f32; LANES]; CELLS_PER_SUM] {
    let mut squares = [[0.0; LANES]; CELLS_PER_SUM];
    for_each_squared(
        simd,
        panel,
        cells.len(),
        #[inline(always)]
        |at| place(&cells[at]),
        #[inline(always)]
        |at, squared| squared.store_array(&mut squares[at]),
    );
    squares
}
