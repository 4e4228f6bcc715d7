//! Whether the border between two pieces is a gap.

use super::discriminant::{self, LEAST_FITTED};
use super::graph::{Graph, mean_distance};
use super::piece::Piece;
use super::saddle::{self, Pair};
use super::valley::{Demand, Line, Spot};

use crate::geometry::{Neighbors, Points};

/// The margin of a border that is beyond doubt.
pub const CLEAR: f64 = 9.0;
/// No further test is needed past this margin.
const ENOUGH: f64 = 3.0;

/// Between two Gaussians three SDs apart.
const SHALLOW: Demand = Demand {
    depth: 0.7,
    thinner: Some(0.25),
};
/// So narrow that it parts two convex pieces even if it is dense.
const NECK: Demand = Demand {
    depth: 0.3,
    thinner: None,
};

/// Distances to the nearest points thin out by up to half at any border, so these must go deeper.
const BENT: Demand = Demand {
    depth: 0.3,
    thinner: Some(0.4),
};
/// Along one of many dimensions, a valley hardly shows in the distances between neighbours.
const HIDDEN: Demand = Demand {
    depth: 0.6,
    thinner: None,
};
/// Up to this dimension, it does.
pub const FEW_DIMENSIONS: f64 = 2.5;

/// A bent valley takes this much off its margin for being the second try, and as much again unless the pieces are blobs.
const SECOND_TRY: f64 = 0.5;
/// Two bent pieces can meet at two chance breaks, which deepen one valley together.
const BOTH_BENT: f64 = 1.5;
/// Unless the pieces are blobs, it counts only if the saddle came this near to being a gap.
const NEAR_MISS: f64 = -2.2;
/// Nearer still, if neither is a blob and the border was not drawn through the thinnest places:
/// two halves of a ring have such a valley.
const NEAR_MISS_OF_HALVES: f64 = -1.0;
/// A point faces the other piece if no third is nearer than this share of the way.
const FACING: f32 = 1.2;
/// A point's distance to a piece is its mean distance to this many of its points.
const NEAREST: usize = 2;
/// Blobs whose border lies in no dip at all, as most do that are tried, are spared the dear test.
const SLIGHT: Demand = Demand {
    depth: 0.9,
    thinner: None,
};

/// Where the pieces come from, which decides how much luck could be in their borders.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// The thinnest places among all the points.
    Density,
    /// Drawn without regard to density, as k-means draws them.
    Centres,
    /// Fitted in any direction.
    Mixture,
}

/// What the borders among some of the graph's points are judged by.
#[derive(Clone, Copy)]
pub struct Survey<'a> {
    pub graph: &'a Graph,
    pub points: usize,
    pub dimension: f64,
    /// The fewest points that can be a group.
    pub least: usize,
    pub origin: Origin,
}

impl<'a> Survey<'a> {
    pub fn new(graph: &'a Graph, points: &[u32], least: usize, origin: Origin) -> Self {
        Self {
            graph,
            points: points.len(),
            dimension: graph.dimension(points),
            least,
            origin,
        }
    }

    /// Whether a gap has already set these points apart from others.
    pub fn is_part(&self) -> bool {
        self.points < self.graph.len()
    }

    /// By how many standard errors the border is more of a gap than chance would make it; 0 if it is none.
    pub fn margin(&self, pair: Pair<'_>) -> f64 {
        let graph = self.graph;
        let least = if self.origin == Origin::Mixture {
            self.least.max(LEAST_FITTED)
        } else {
            self.least
        };
        if pair.pieces.iter().any(|piece| piece.len() < least) {
            return 0.0;
        }
        let saddle = saddle::margin(graph, pair, self.dimension, NEAR_MISS);
        if saddle > 0.0 {
            return CLEAR;
        }
        let size = pair.pieces[0].len() + pair.pieces[1].len();
        let straight = self.straight_line(pair);
        let along = |demand| {
            straight
                .as_ref()
                .map_or(0.0, |line| line.valley(demand, size))
        };
        let is_worth_testing = saddle > NEAR_MISS
            || self.origin != Origin::Centres
            || self.dimension > FEW_DIMENSIONS
            || along(SLIGHT) > 0.0;
        if !is_worth_testing {
            return 0.0;
        }

        let are_convex = pair.pieces.iter().all(|piece| piece.is_convex(graph));
        let are_blobs = are_convex
            && pair
                .pieces
                .iter()
                .all(|piece| piece.is_peaked(graph, self.dimension));
        let mut margin = if are_convex { along(NECK) } else { 0.0 };
        if margin > 0.0 && !self.is_neck(pair, size) {
            margin = 0.0;
        }

        if are_blobs {
            margin = margin.max(along(SHALLOW));
        }
        if are_blobs && self.origin == Origin::Mixture {
            // A mixture puts its border in the best of all directions, so unless it fits better, a valley there is luck.
            let Some(line) = self.discriminant_line(pair) else {
                return 0.0;
            };
            if self.dimension > FEW_DIMENSIONS {
                return line.valley(HIDDEN, size);
            }
            margin = margin.max(line.valley(SHALLOW, size));
        }
        if margin < ENOUGH && (are_blobs || self.is_near_miss(pair, saddle)) {
            let searched = if self.origin == Origin::Density {
                self.points
            } else {
                size
            };
            let bent = self
                .bent_line(pair, are_blobs)
                .map_or(0.0, |line| line.valley(BENT, searched));
            margin = margin.max(bent - self.cost_of_bending(pair, are_blobs));
        }
        margin
    }

    /// Two arcs pile up at the ends of a straight line, as two blobs do. Only a real neck also shows along the way.
    fn is_neck(&self, pair: Pair<'_>, size: usize) -> bool {
        self.dimension > FEW_DIMENSIONS
            || self
                .bent_line(pair, true)
                .is_some_and(|line| line.valley(NECK, size) > 0.0)
    }

    fn cost_of_bending(&self, pair: Pair<'_>, are_blobs: bool) -> f64 {
        if are_blobs {
            SECOND_TRY
        } else if pair.pieces.iter().any(|piece| piece.is_convex(self.graph)) {
            2.0 * SECOND_TRY
        } else {
            BOTH_BENT
        }
    }

    fn is_near_miss(&self, pair: Pair<'_>, saddle: f64) -> bool {
        let is_blob = |piece: &&Piece| {
            piece.is_convex(self.graph) && piece.is_peaked(self.graph, self.dimension)
        };
        let could_be_halves = || self.origin != Origin::Density && !pair.pieces.iter().any(is_blob);
        saddle > NEAR_MISS_OF_HALVES || (saddle > NEAR_MISS && !could_be_halves())
    }

    fn spot(&self, point: u32, side: usize, place: f64) -> Spot {
        Spot {
            place,
            is_second: side == 1,
            thinness: self.dimension * self.graph.thinness[point as usize],
        }
    }

    /// From one centre to the other. A point is left out of its own, or in many dimensions it would pull the line its way.
    fn straight_line(&self, pair: Pair<'_>) -> Option<Line> {
        let mut spots = Vec::new();
        for (side, piece) in pair.pieces.iter().enumerate() {
            let stretch = (piece.len() as f64 / (piece.len() - 1) as f64).powi(2);
            for &point in &piece.points {
                let mut squares = pair
                    .pieces
                    .map(|piece| squared_distance(self.graph.point(point), &piece.center));
                squares[side] *= stretch;
                spots.push(self.spot(point, side, squares[0] - squares[1]));
            }
        }
        Line::new(spots)
    }

    /// Across the border, however it bends: how much nearer each point is to the second piece than to the first.
    ///
    /// Two lengths of one curve would seem to face each other across the turns between them. So unless the pieces
    /// are blobs, only the points count that have no third piece in the way.
    fn bent_line(&self, pair: Pair<'_>, are_blobs: bool) -> Option<Line> {
        let graph = self.graph;
        let thirds = (!are_blobs).then(|| self.thirds(pair)).flatten();
        let mut spots = Vec::new();
        for (side, piece) in pair.pieces.iter().enumerate() {
            let places = graph.points.gather(&piece.points);
            let to_other = Neighbors::find(pair.pieces[1 - side].rows(graph), &places, NEAREST);
            let to_third = thirds
                .as_ref()
                .map(|thirds| Neighbors::find(thirds, &places, 1));
            for (at, &point) in piece.points.iter().enumerate() {
                let other = to_other.of(at);
                if to_third
                    .as_ref()
                    .is_some_and(|third| other[0].distance >= FACING * third.of(at)[0].distance)
                {
                    continue;
                }
                let depth =
                    f64::from(mean_distance(other) - self.distance_to_own(pair, side, point));
                spots.push(self.spot(point, side, if side == 0 { -depth } else { depth }));
            }
        }
        Line::new(spots)
    }

    fn discriminant_line(&self, pair: Pair<'_>) -> Option<Line> {
        let firsts = pair.pieces[0].len();
        let points = [&pair.pieces[0].points[..], &pair.pieces[1].points].concat();
        let places = discriminant::places(
            &self.graph.matrix(&points),
            firsts,
            discriminant::fitted_dims(self.points),
        )?;
        let spots = places
            .into_iter()
            .enumerate()
            .map(|(at, place)| self.spot(points[at], usize::from(at >= firsts), place));
        Line::new(spots.collect())
    }

    fn distance_to_own(&self, pair: Pair<'_>, side: usize, point: u32) -> f32 {
        let links = self.graph.links(point);
        let mut own = links
            .iter()
            .filter(|link| pair.owners[link.row as usize] == pair.numbers[side]);
        let furthest = links[links.len() - 1];
        (0..NEAREST)
            .map(|_| own.next().unwrap_or(&furthest).distance)
            .sum::<f32>()
            / NEAREST as f32
    }

    /// The graph's points that are in neither piece, if there are any.
    fn thirds(&self, pair: Pair<'_>) -> Option<Points<f32>> {
        let all = 0..self.graph.len() as u32;
        let others: Vec<u32> = all
            .filter(|&point| !pair.numbers.contains(&pair.owners[point as usize]))
            .collect();
        (!others.is_empty())
            .then(|| Points::new(self.graph.points.gather(&others), self.graph.points.dims()))
    }
}

fn squared_distance(point: &[f32], center: &[f64]) -> f64 {
    point
        .iter()
        .zip(center)
        .map(|(&value, center)| (f64::from(value) - center).powi(2))
        .sum()
}
