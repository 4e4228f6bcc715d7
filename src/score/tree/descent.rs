//! Finds each row's lowest mean distance to a cluster, on the way down a tree of those rows.
//!
//! Each box drops the clusters that cannot be nearest anywhere in it, and moves onto a grid
//! whatever part of the others is smooth across it. Its halves inherit the grid and the rest.

use std::sync::Arc;

use fearless_simd::{Level, dispatch};

use super::NO_CLUSTER;
use super::bounds::{AXES, Bounds, Vector};
use super::grid::Grid;
use super::nodes::{Node, Point, Tree};
use super::probes::Probes;
use super::source::{Group, Source};
use crate::error::Result;
use crate::progress::Progress;

/// A box with no more rows than a grid has points is better summed at its rows.
const BATCH_ROWS: usize = 128;
/// A grid's error changes sign across its box, so it adds up more slowly than an expansion's.
const GRID_LENIENCE: f64 = 4.0;

#[derive(Clone, Copy)]
pub struct Nearest {
    pub mean: f64,
    pub cluster: u32,
}

/// The total distance to one cluster, across one box.
struct Field<'a> {
    source: &'a Source,
    /// The part that is settled.
    smooth: Option<Arc<Grid>>,
    /// The groups that it leaves out.
    rough: Vec<&'a Group>,
}

pub struct Descent<'a> {
    pub level: Level,
    pub progress: &'a Progress,
}

impl Descent<'_> {
    /// For each of the tree's points, the nearest source that it does not skip; on a tie, the first.
    pub fn nearest<T: Sync>(&self, tree: &Tree<T>, sources: &[Source]) -> Result<Vec<Nearest>> {
        let fields: Vec<Field<'_>> = sources
            .iter()
            .map(|source| Field {
                source,
                smooth: None,
                rough: vec![&source.tree.root],
            })
            .collect();
        let none = Nearest {
            mean: f64::INFINITY,
            cluster: NO_CLUSTER,
        };
        let mut found = vec![none; tree.points.len()];
        self.descend(&tree.root, &tree.points, &fields, &mut found)?;
        Ok(found)
    }

    /// Fills `found`, which is for the node's rows alone.
    fn descend<T: Sync>(
        &self,
        node: &Node<T>,
        points: &[Point],
        inherited: &[Field<'_>],
        found: &mut [Nearest],
    ) -> Result<()> {
        let contenders = contenders(node, inherited);
        let own_points = &points[node.span.clone()];
        if node.span.len() <= BATCH_ROWS {
            return self.finish(own_points, &node.bounds, &contenders, found);
        }
        let mut fields = Vec::with_capacity(contenders.len());
        for field in contenders {
            self.progress.check()?;
            fields.push(self.settle(field, &node.bounds));
        }
        let Some([lower, upper]) = node.children.as_deref() else {
            let fields: Vec<&Field<'_>> = fields.iter().collect();
            return self.finish(own_points, &node.bounds, &fields, found);
        };
        let (in_lower, in_upper) = found.split_at_mut(lower.span.len());
        let halves = rayon::join(
            || self.descend(lower, points, &fields, in_lower),
            || self.descend(upper, points, &fields, in_upper),
        );
        halves.0.and(halves.1)
    }

    /// The same field in a smaller box, with all that is smooth there moved onto its grid.
    fn settle<'a>(&self, field: &Field<'a>, bounds: &Bounds) -> Field<'a> {
        let source = field.source;
        let reach = source.reach(bounds);
        let side = bounds.longest_side();
        let mut unsorted = field.rough.clone();
        let mut settled = Vec::new();
        let mut rough = Vec::new();
        while let Some(group) = unsorted.pop() {
            let error = Grid::error(bounds, bounds.gap(&group.bounds));
            if error <= GRID_LENIENCE * source.allowance(group, reach) {
                settled.push(group);
                continue;
            }
            match &group.children {
                Some(children) if group.bounds.longest_side() > side => {
                    unsorted.extend(children.iter());
                }
                _ => rough.push(group),
            }
        }
        let smooth = if settled.is_empty() {
            field.smooth.clone()
        } else {
            let mut probes = Grid::probes(bounds);
            self.add(field, settled, bounds, &mut probes);
            Some(Arc::new(Grid::new(bounds, &probes)))
        };
        Field {
            source,
            smooth,
            rough,
        }
    }

    /// Sums each field at the rows themselves, and keeps each row's lowest mean.
    fn finish(
        &self,
        points: &[Point],
        bounds: &Bounds,
        fields: &[&Field<'_>],
        found: &mut [Nearest],
    ) -> Result<()> {
        // Steps from the origin, since steps from a far corner would round the rows.
        let positions: Vec<Vector> = points.iter().map(|point| point.position).collect();
        let mut probes = Probes::new([0.0; AXES], &positions);
        for field in fields {
            self.progress.check()?;
            probes.clear();
            self.add(field, field.rough.clone(), bounds, &mut probes);
            let cluster = field.source.cluster;
            for ((nearest, point), sum) in found.iter_mut().zip(points).zip(probes.sums()) {
                let mean = sum / field.source.size();
                if cluster != point.skips && mean < nearest.mean {
                    *nearest = Nearest { mean, cluster };
                }
            }
        }
        self.progress.advance(points.len())
    }

    /// Adds to each probe the field's smooth part and the distances to some of its other groups.
    fn add(
        &self,
        field: &Field<'_>,
        mut groups: Vec<&Group>,
        bounds: &Bounds,
        probes: &mut Probes,
    ) {
        dispatch!(self.level, simd => {
            if let Some(grid) = &field.smooth {
                grid.add_to(simd, probes);
            }
            field.source.add_groups(simd, &mut groups, bounds, probes);
        });
    }
}

/// The fields that could be the lowest for some row of the node.
fn contenders<'a, 'b, T>(node: &Node<T>, fields: &'b [Field<'a>]) -> Vec<&'b Field<'a>> {
    let mut reaches = Vec::with_capacity(fields.len());
    let mut lowest = f64::INFINITY;
    let mut second_lowest = f64::INFINITY;
    for field in fields {
        if node.skips != Some(field.source.cluster) {
            let reach = field.source.reach(&node.bounds);
            second_lowest = second_lowest.min(lowest.max(reach.most));
            lowest = lowest.min(reach.most);
            reaches.push((field, reach));
        }
    }
    // Where the rows skip different clusters, some may skip the lowest.
    let ceiling = match node.skips {
        Some(_) => lowest,
        None => second_lowest,
    };
    reaches
        .into_iter()
        .filter(|(_, reach)| reach.least <= ceiling)
        .map(|(field, _)| field)
        .collect()
}
