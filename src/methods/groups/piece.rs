//! Some of the graph's points that may be a group, and their shape.

use std::cell::OnceCell;

use super::graph::{Graph, log_distance, mean_distance};
use super::saddle;
use crate::algebra::quantile;
use crate::geometry::{Neighbors, Points};
use crate::random::SPREADER;

/// So many midpoints of two points show whether a piece has hollows.
const MIDPOINTS: usize = 100;
/// A midpoint is in a hollow if its fourth neighbour is twice as far as is usual in the piece.
const HOLLOW_SCALE: usize = 4;
const HOLLOW_RADIUS: f32 = 2.0;
/// A Gaussian has about half this share of its midpoints in such thin places.
const MOST_HOLLOW: f64 = 0.04;
/// The log of how much thinner than usual a peaked piece's centre may seem by chance.
const CENTRE_SLACK: f64 = 0.1;

pub struct Piece {
    pub points: Vec<u32>,
    pub center: Vec<f64>,
    rows: OnceCell<Points<f32>>,
    is_convex: OnceCell<bool>,
    /// Its usual radius at each of the saddle's scales.
    pub usual_radii: [OnceCell<f32>; saddle::SCALES.len()],
}

impl Piece {
    pub fn new(graph: &Graph, points: Vec<u32>) -> Self {
        let mut center = vec![0.0; graph.points.dims()];
        for &point in &points {
            for (sum, &value) in center.iter_mut().zip(graph.point(point)) {
                *sum += f64::from(value);
            }
        }
        for sum in &mut center {
            *sum /= points.len() as f64;
        }
        Self {
            points,
            center,
            rows: OnceCell::new(),
            is_convex: OnceCell::new(),
            usual_radii: Default::default(),
        }
    }

    pub fn len(&self) -> usize {
        self.points.len()
    }

    pub fn rows(&self, graph: &Graph) -> &Points<f32> {
        self.rows
            .get_or_init(|| Points::new(graph.points.gather(&self.points), graph.points.dims()))
    }

    /// The radius that this share of its points lie within.
    pub fn usual_radius(&self, graph: &Graph, scale: usize, share: f64) -> f32 {
        quantile(
            self.points
                .iter()
                .map(|&point| graph.radius(point, scale))
                .collect(),
            share,
        )
    }

    /// Whether the lines between its points stay inside it. Seen along a line, a bent piece has valleys of its own.
    pub fn is_convex(&self, graph: &Graph) -> bool {
        *self.is_convex.get_or_init(|| {
            let scale = HOLLOW_SCALE.min(self.len() - 1);
            let hollow = HOLLOW_RADIUS * self.usual_radius(graph, scale, 0.5);
            let nearest = Neighbors::find(self.rows(graph), &self.midpoints(graph), scale);
            let in_hollows = nearest
                .iter()
                .filter(|list| list[scale - 1].distance > hollow)
                .count();
            in_hollows as f64 <= MOST_HOLLOW * MIDPOINTS as f64
        })
    }

    fn midpoints(&self, graph: &Graph) -> Vec<f32> {
        let mut midpoints = Vec::new();
        for pair in 1..=MIDPOINTS {
            // One end goes evenly through the points, and the other jumps about.
            let jump = ((pair as u64).wrapping_mul(SPREADER) >> 32) as usize;
            let a = graph.point(self.points[(pair - 1) * self.len() / MIDPOINTS]);
            let b = graph.point(self.points[(jump * self.len()) >> 32]);
            midpoints.extend(a.iter().zip(b).map(|(a, b)| a.midpoint(*b)));
        }
        midpoints
    }

    /// Whether its centre is at least as dense as its usual point.
    pub fn is_peaked(&self, graph: &Graph, dimension: f64) -> bool {
        let count = (self.len() / 4).clamp(2, graph.degree());
        let center: Vec<f32> = self.center.iter().map(|&value| value as f32).collect();
        let at_center = mean_distance(Neighbors::find(&graph.points, &center, count).of(0));
        let at_points = self
            .points
            .iter()
            .map(|&point| mean_distance(&graph.links(point)[..count]));
        let usual = quantile(at_points.collect(), 0.5);
        dimension * (log_distance(at_center) - log_distance(usual)) < CENTRE_SLACK
    }
}
