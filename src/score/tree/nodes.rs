//! A k-d tree whose nodes carry a summary of their rows.

use std::ops::Range;

use super::bounds::{AXES, Bounds, Vector};
use crate::error::Result;
use crate::geometry::Space;
use crate::progress::Progress;

/// Fewer rows are summed about as quickly as they are summarised.
const LEAF_ROWS: usize = 32;
/// Fewer are not worth handing to another thread.
const LEAST_ROWS_PER_TASK: usize = 4096;

#[derive(Clone, Copy)]
pub struct Point {
    pub position: Vector,
    pub row: u32,
    /// The cluster that does not count as this row's nearest.
    pub skips: u32,
}

impl Point {
    pub fn new(space: &Space, row: usize, skips: u32) -> Self {
        let values = space.row(row);
        Self {
            position: std::array::from_fn(|axis| values.get(axis).copied().unwrap_or(0.0)),
            row: row as u32,
            skips,
        }
    }
}

pub struct Tree<T> {
    /// Each node's are side by side.
    pub points: Vec<Point>,
    pub root: Node<T>,
}

pub struct Node<T> {
    /// Where its rows are among the tree's points.
    pub span: Range<usize>,
    pub bounds: Bounds,
    /// The cluster that all its rows skip, if they agree.
    pub skips: Option<u32>,
    pub summary: T,
    /// A leaf has few rows, or any number of copies of one.
    pub children: Option<Box<[Node<T>; 2]>>,
}

type Summarise<T> = fn(&[Point], &Bounds) -> T;

impl<T: Send> Tree<T> {
    /// There must be at least one point.
    pub fn new(
        mut points: Vec<Point>,
        summarise: Summarise<T>,
        progress: &Progress,
    ) -> Result<Self> {
        let root = Node::new(&mut points, 0, summarise, progress)?;
        Ok(Self { points, root })
    }
}

impl<T: Send> Node<T> {
    fn new(
        points: &mut [Point],
        first: usize,
        summarise: Summarise<T>,
        progress: &Progress,
    ) -> Result<Self> {
        progress.check()?;
        let bounds = Bounds::around(points.iter().map(|point| point.position));
        let skips = points[0].skips;
        let all_agree = points.iter().all(|point| point.skips == skips);
        let mut node = Self {
            span: first..first + points.len(),
            bounds,
            skips: all_agree.then_some(skips),
            summary: summarise(points, &bounds),
            children: None,
        };
        if points.len() <= LEAF_ROWS || bounds.longest_side() == 0.0 {
            return Ok(node);
        }
        let cut = halve(points, &bounds);
        let (lower, upper) = points.split_at_mut(cut);
        let mut lower = || Self::new(lower, first, summarise, progress);
        let mut upper = || Self::new(upper, first + cut, summarise, progress);
        let halves = if node.span.len() >= LEAST_ROWS_PER_TASK {
            rayon::join(lower, upper)
        } else {
            (lower(), upper())
        };
        node.children = Some(Box::new([halves.0?, halves.1?]));
        Ok(node)
    }
}

/// Moves the points in the lower half of the box to the front, and counts them. Cutting the longest
/// side in the middle, rather than at the median, keeps boxes square and soon sheds far rows.
fn halve(points: &mut [Point], bounds: &Bounds) -> usize {
    let sides = bounds.sides();
    let axis = (0..AXES)
        .max_by(|&a, &b| sides[a].total_cmp(&sides[b]))
        .unwrap_or(0);
    // Between neighbouring floats the middle rounds to an end, and neither half may be empty.
    let low = bounds.low[axis];
    let middle = (low + sides[axis] / 2.0).max(low.next_up());
    let mut cut = 0;
    for at in 0..points.len() {
        // Swapping every point spares a branch that could not be predicted.
        let is_lower = points[at].position[axis] < middle;
        points.swap(at, cut);
        cut += usize::from(is_lower);
    }
    cut
}
