//! A finished tree, and its cuts.

use super::leaves::Leaves;
use crate::partition::Partition;

/// A merge as a linkage finds it. A cluster goes by its first leaf, so `kept` is below `absorbed`.
#[derive(Clone, Copy)]
pub struct Join {
    pub kept: usize,
    pub absorbed: usize,
    pub height: f64,
}

/// Two clusters becoming one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Merge {
    /// Each side's first row, the earlier one first. A cut gives that row the side's label.
    pub first_rows: [usize; 2],
    /// The mean distance between the sides; for Ward, the root of twice the inertia that the merge adds.
    pub height: f64,
}

pub struct Tree {
    leaves: Partition,
    is_summary: bool,
    merges: Vec<Merge>,
}

impl Tree {
    /// Each join must come after those that made its two clusters.
    pub(super) fn new(leaves: Leaves, joins: Vec<Join>) -> Self {
        let first_rows = leaves.partition.first_rows();
        let mut heights = vec![0.0; first_rows.len()];
        let mut merges = Vec::with_capacity(joins.len());
        for join in joins {
            let sides = [join.kept, join.absorbed];
            // Rounding must not put a merge below its parts.
            let height = (join.height.max(heights[join.kept])).max(heights[join.absorbed]);
            merges.push(Merge {
                first_rows: sides.map(|leaf| first_rows[leaf]),
                height,
            });
            heights[join.kept] = height;
        }
        merges.sort_by(|a, b| a.height.total_cmp(&b.height));
        Self {
            is_summary: leaves.is_summary,
            leaves: leaves.partition,
            merges,
        }
    }

    /// The largest k that the tree can be cut at.
    pub fn leaves(&self) -> usize {
        self.leaves.k()
    }

    /// How many cells stood for the rows, if there were too many rows for an exact tree.
    pub fn summary_size(&self) -> Option<usize> {
        self.is_summary.then(|| self.leaves())
    }

    /// From the lowest to the root. Copies of a row may share a leaf, and then have no merge.
    pub fn merges(&self) -> &[Merge] {
        &self.merges
    }

    /// The merges that join the clusters of `cut(k)` into one, from the lowest to the root.
    pub fn top(&self, k: usize) -> &[Merge] {
        &self.merges()[self.leaves().saturating_sub(k.max(1))..]
    }

    /// The rows in k clusters, or in the leaves if those are fewer.
    pub fn cut(&self, k: usize) -> Partition {
        let leaf_of = self.leaves.labels();
        let below = self.merges.len() - self.top(k).len();
        let mut roots: Vec<usize> = (0..self.leaves()).collect();
        // From the top down, so that the kept side already knows its root.
        for merge in self.merges[..below].iter().rev() {
            let [kept, absorbed] = merge.first_rows.map(|row| leaf_of[row] as usize);
            roots[absorbed] = roots[kept];
        }
        let codes = leaf_of.iter().map(|&leaf| Some(roots[leaf as usize]));
        Partition::from_codes(codes, roots.len())
    }
}
