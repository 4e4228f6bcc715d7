//! The groups that real gaps separate, whatever their shape, size or density.
//!
//! A `sketch` of a sample becomes a `graph` of nearest neighbours. `split` has `density`, k-means and
//! mixtures propose pieces, `merge` joins those whose `border` is no gap, and what is left is split again.
//! A border is a gap if its `saddle` is low enough, or a `valley` runs along it. Then `place` gives every
//! row its group. Groups too small for the sample are found as `islands`.

mod border;
mod density;
mod discriminant;
mod graph;
mod islands;
mod merge;
mod piece;
mod place;
mod saddle;
mod sketch;
mod split;
mod valley;

use super::{Clusterer, Task, draw_rows};
use crate::error::Result;
use crate::geometry::{Form, Geometry, Space};
use crate::partition::{Grouping, Partition};
use crate::progress::Progress;
use crate::random::Stream;
use border::{Origin, Survey};
use graph::Graph;
pub use merge::Gaps;
use sketch::Sketch;
use split::Depth;

/// With fewer, chance leaves gaps as wide as real ones.
pub const FEWEST_ROWS: usize = 30;
/// Enough for fifty groups, or for thin shapes among noise. The work grows with its square.
const SAMPLE: usize = 4000;
/// Testing given borders needs so many rows of each cluster, and this many in all.
const TESTED_PER_CLUSTER: usize = 300;
const LEAST_TESTED: usize = 1500;

pub struct Groups;

impl Clusterer for Groups {
    /// One grouping, with however many groups there are, whatever k are asked for.
    fn cluster(&self, task: Task<'_>) -> Result<Vec<Grouping>> {
        let partition = find(task.geometry, task.seed, task.progress)?;
        Ok(vec![Grouping::new(task.geometry, partition)])
    }
}

/// Fewer rows than this are a few far rows, not a group. It grows with the table, as chance clumps do.
fn least_group(rows: usize) -> usize {
    const LEAST: usize = 8;
    LEAST.max(rows.isqrt() / 3)
}

/// A category's levels touch through its commonest one. Inside a part where that one is rare, they would fall apart
/// into groups that only repeat the category.
fn depth(geometry: &dyn Geometry) -> Depth {
    match geometry.form() {
        Form::Gower(gower) if gower.categories().next().is_some() => Depth::Once,
        _ => Depth::Repeated,
    }
}

/// Every row in its group; a single group if there are no gaps.
pub fn find(geometry: &dyn Geometry, seed: u64, progress: &Progress) -> Result<Partition> {
    progress.begin("Finding groups", 0);
    let progress = &progress.silent();
    let space = geometry.density_points();
    let islands = islands::find(space, SAMPLE, least_group(space.len()), seed, progress)?;
    let mut island_of = vec![None; space.len()];
    for (island, rows) in islands.iter().enumerate() {
        for &row in rows {
            island_of[row] = Some(island);
        }
    }
    let mainland: Vec<usize> = (0..space.len())
        .filter(|&row| island_of[row].is_none())
        .collect();

    let sketch = Sketch::new(geometry, &sample(&mainland, SAMPLE, seed), seed, progress)?;
    let graph = Graph::new(&sketch.points);
    let groups = split::all(
        &graph,
        least_group(graph.len()),
        depth(geometry),
        seed,
        progress,
    )?;
    let placed = place::all(space, &sketch, &graph, &groups, progress)?;
    let codes = island_of
        .iter()
        .zip(placed)
        .map(|(island, group)| Some(island.map_or(group as usize, |island| groups.len() + island)));
    Ok(Partition::from_codes(codes, groups.len() + islands.len()))
}

/// Whether the borders between the clusters are gaps; `None` when there are too few rows to tell.
/// A few far rows neither make a gap nor spoil one.
pub fn gaps(geometry: &dyn Geometry, partition: &Partition, seed: u64) -> Option<Gaps> {
    if partition.covered() < FEWEST_ROWS {
        return None;
    }

    let assigned: Vec<usize> = partition.assigned().map(|(row, _)| row).collect();
    let rows = sample(
        &assigned,
        (TESTED_PER_CLUSTER * partition.k()).clamp(LEAST_TESTED, SAMPLE),
        seed,
    );
    let mut sampled = vec![Vec::new(); partition.k()];
    for (point, &row) in (0..).zip(&rows) {
        sampled[partition.labels()[row] as usize].push(point);
    }

    let least = least_group(rows.len());
    let mut pieces = Vec::new();
    let mut islands = 0;
    for (cluster, points) in sampled.into_iter().enumerate() {
        if points.len() >= least {
            pieces.push(points);
        } else if partition.sizes()[cluster] >= least_group(assigned.len()) {
            islands += usize::from(is_island(geometry.density_points(), partition, cluster));
        }
    }
    // Clusters too small to be tested may be few, but not the bulk of the rows.
    let tested: usize = pieces.iter().map(Vec::len).sum();
    if pieces.len() + islands < 2 || 2 * tested < rows.len() {
        return Some(Gaps::Absent);
    }
    let sketch = Sketch::of_sample(geometry, &rows, seed).ok()?;

    let graph = Graph::new(&sketch.points);
    let survey = Survey::new(&graph, &pieces.concat(), least, Origin::Centres);
    Some(merge::judge(&survey, pieces))
}

fn is_island(space: &Space, partition: &Partition, cluster: usize) -> bool {
    let members = partition.assigned().filter(|&(_, own)| own == cluster);
    let members: Vec<usize> = members.map(|(row, _)| row).collect();
    islands::around(space, &members).is_some()
}

/// At most `most` of the rows, in their order.
pub fn sample(rows: &[usize], most: usize, seed: u64) -> Vec<usize> {
    let drawn = draw_rows(rows.len(), most, &mut Stream::GapSample.generator(seed));
    drawn.into_iter().map(|at| rows[at]).collect()
}

#[cfg(test)]
mod tests;
