//! Exact Euclidean scores in two or three columns, without visiting every pair.
//!
//! The mean distance to a cluster is a smooth function of position, but for the few rows close by.
//! So distant rows act in groups (`expansion`), their sum is taken at a few points of a box and
//! interpolated (`grid`), and only what is left is summed row by row (`descent`). All of it is in
//! f64, from differences between nearby values, and in an order that the rows alone decide.

mod bounds;
mod descent;
mod expansion;
mod grid;
mod nodes;
mod overlap;
mod probes;
mod source;

use rayon::prelude::*;

use super::RowScore;
use crate::error::Result;
use crate::geometry::Space;
use crate::partition::Partition;
use crate::progress::Progress;
use bounds::AXES;
use descent::Descent;
use nodes::{Point, Tree};
pub use overlap::lie_apart;
use source::Source;

/// Up to here, one pass over the pairs is as quick for a sweep's clusterings as a tree for each.
const FEW_ROWS: usize = 100_000;
/// Every row is met once for a(i) and once for b(i).
const PASSES: usize = 2;
/// Is no cluster's number.
const NO_CLUSTER: u32 = u32::MAX;

/// Whether trees beat a pass over the pairs. This looks at no clustering, so that the scores of
/// one never depend on which others are scored with it.
pub fn suits(space: &Space) -> bool {
    (2..=AXES).contains(&space.dims()) && space.len() > FEW_ROWS
}

/// For each partition, the score of every row.
pub fn score(
    space: &Space,
    partitions: &[&Partition],
    progress: &Progress,
) -> Result<Vec<Vec<RowScore>>> {
    let rows: usize = partitions
        .iter()
        .map(|partition| PASSES * partition.labels().len())
        .sum();
    progress.begin("Scoring", rows);
    partitions
        .iter()
        .map(|partition| score_one(space, partition, progress))
        .collect()
}

fn score_one(space: &Space, partition: &Partition, progress: &Progress) -> Result<Vec<RowScore>> {
    let sources = sources(space, partition, progress)?;
    let descent = Descent {
        level: space.level,
        progress,
    };
    let labels = partition.labels();
    let mut scores = vec![RowScore::BLANK; space.len()];

    let to_own = sources
        .par_iter()
        .map(|source| descent.nearest(&source.tree, std::slice::from_ref(source)))
        .collect::<Result<Vec<_>>>()?;
    for (source, found) in sources.iter().zip(to_own) {
        let own = source.cluster as usize;
        for (point, nearest) in source.tree.points.iter().zip(found) {
            scores[point.row as usize].offer(partition, own, own, nearest.mean);
        }
    }
    progress.advance(space.len() - partition.covered())?;

    let points = (0..space.len())
        .map(|row| Point::new(space, row, labels[row]))
        .collect();
    let all = Tree::new(points, |_, _| (), progress)?;
    for (point, nearest) in all.points.iter().zip(descent.nearest(&all, &sources)?) {
        let own = point.skips as usize;
        let neighbor = nearest.cluster as usize;
        scores[point.row as usize].offer(partition, own, neighbor, nearest.mean);
    }
    Ok(scores)
}

fn sources(space: &Space, partition: &Partition, progress: &Progress) -> Result<Vec<Source>> {
    let mut members: Vec<Vec<Point>> = partition
        .sizes()
        .iter()
        .map(|&size| Vec::with_capacity(size))
        .collect();
    for (row, cluster) in partition.assigned() {
        members[cluster].push(Point::new(space, row, NO_CLUSTER));
    }
    members
        .into_par_iter()
        .enumerate()
        .map(|(cluster, points)| Source::new(cluster as u32, points, progress))
        .collect()
}

#[cfg(test)]
mod tests;
