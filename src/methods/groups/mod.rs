//! The groups that real gaps separate.

mod gaps;

use super::kmeans::KMeans;
use super::{Clusterer, Effort, Task};
use crate::error::Result;
use crate::geometry::Geometry;
use crate::partition::{Grouping, Partition};
use crate::progress::Progress;
use crate::score::Scorer;
use crate::settings::SWEEP_STEP;
pub use gaps::{FEWEST_ROWS, are_clear as has_clear_gaps, sample};

/// Every row in its group; a single group if there are no gaps.
pub fn find(geometry: &dyn Geometry, seed: u64, progress: &Progress) -> Result<Partition> {
    let ks: Vec<usize> = (2..=geometry.distinct_rows(SWEEP_STEP)).collect();
    let mut groupings = KMeans.cluster(Task {
        geometry,
        ks: &ks,
        seed,
        effort: Effort::Thorough,
        progress,
    })?;
    let scores = Scorer { geometry, progress }.exact(&groupings.iter().collect::<Vec<_>>())?;
    let best = (0..ks.len())
        .rev()
        .max_by(|&a, &b| scores[a].mean.total_cmp(&scores[b].mean));
    let best = best.map(|best| groupings.swap_remove(best).partition);
    let clear = best.filter(|best| has_clear_gaps(geometry, best, seed) == Some(true));
    Ok(clear.unwrap_or_else(|| Partition::from_codes((0..geometry.len()).map(|_| Some(0)), 1)))
}

pub struct Groups;

impl Clusterer for Groups {
    /// One grouping, with however many groups there are, whatever k are asked for.
    fn cluster(&self, task: Task<'_>) -> Result<Vec<Grouping>> {
        let partition = find(task.geometry, task.seed, task.progress)?;
        Ok(vec![Grouping::new(task.geometry, partition)])
    }
}
