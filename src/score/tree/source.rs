//! One cluster, as the rows to which distances are summed, and the error allowed in those sums.

use fearless_simd::Simd;

use super::bounds::{Bounds, squared_length};
use super::expansion::Expansion;
use super::nodes::{Node, Point, Tree};
use super::probes::Probes;
use crate::error::Result;
use crate::progress::Progress;

/// The most that one group may move the mean distance to its cluster, as a share of that mean.
/// Hundreds of groups make up a mean, but their bounds assume the worst direction for every row and
/// their errors differ in sign, so together they move s(i) by about 1e-6 at worst.
const TOLERANCE: f64 = 5e-8;
/// Rounding moves the centre by less than this share of the cluster's radius.
const CENTER_ROUNDING: f64 = 1e-8;

/// Some rows of a cluster that lie together.
pub type Group = Node<Expansion>;

pub struct Source {
    pub cluster: u32,
    pub tree: Tree<Expansion>,
    /// The mean distance from the centre to the rows, and the root of its mean square.
    mean_radius: f64,
    rms_radius: f64,
}

/// What the mean distance to a cluster lies between, anywhere in a box.
#[derive(Clone, Copy)]
pub struct Reach {
    pub least: f64,
    pub most: f64,
}

impl Source {
    pub fn new(cluster: u32, points: Vec<Point>, progress: &Progress) -> Result<Self> {
        let tree = Tree::new(points, Expansion::new, progress)?;
        let share = 1.0 / tree.points.len() as f64;
        let mut mean_radius = 0.0;
        let mut variance = 0.0;
        for point in &tree.points {
            let square = squared_length(tree.root.summary.center.to(point.position));
            mean_radius += share * square.sqrt();
            variance += share * square;
        }
        Ok(Self {
            cluster,
            tree,
            mean_radius,
            rms_radius: variance.sqrt(),
        })
    }

    pub fn size(&self) -> f64 {
        self.tree.points.len() as f64
    }

    /// A mean distance is at least the distance to the centre, and at most the root mean square.
    /// By the triangle inequality, it is also at least half the mean radius.
    pub fn reach(&self, bounds: &Bounds) -> Reach {
        let whole = &self.tree.root.summary;
        let nearest = bounds.nearest(&whole.center);
        let farthest = bounds.farthest(&whole.center);
        let slack = CENTER_ROUNDING * whole.radius;
        let by_squares = squared_length([farthest, self.rms_radius, 0.0]).sqrt();
        let by_triangle = farthest + self.mean_radius;
        Reach {
            least: (nearest.max(self.mean_radius / 2.0) - slack).max(0.0),
            most: by_squares.min(by_triangle) + slack,
        }
    }

    /// How far off the mean distance to a group may be. The fewer its rows, the less that matters.
    pub fn allowance(&self, group: &Group, reach: Reach) -> f64 {
        let share = group.span.len() as f64 / self.size();
        TOLERANCE * reach.least / share
    }

    /// Adds to each probe, all within `bounds`, its total distance to the groups. Empties the list.
    #[inline(always)]
    pub fn add_groups<S: Simd>(
        &self,
        simd: S,
        groups: &mut Vec<&Group>,
        bounds: &Bounds,
        probes: &mut Probes,
    ) {
        let reach = self.reach(bounds);
        while let Some(group) = groups.pop() {
            let expansion = &group.summary;
            let allowance = self.allowance(group, reach);
            if expansion.radius <= allowance {
                probes.add_copies(simd, &expansion.center, group.span.len() as f64);
            } else if expansion.error(bounds.nearest(&expansion.center)) <= allowance {
                expansion.add_to(simd, probes);
            } else if let Some(children) = &group.children {
                groups.extend(children.iter());
            } else {
                let points = &self.tree.points[group.span.clone()];
                probes.add_each(simd, points.iter().map(|point| point.position));
            }
        }
    }
}
