//! What a tree starts from: the distinct rows, or small cells of them if they are too many.

use crate::error::Result;
use crate::geometry::{Geometry, RowKey, Space, squared_distance};
use crate::methods::{Task, kmeans};
use crate::partition::Partition;

/// A summary has a cell for every this many leaves of the largest exact tree, since every row is compared with every cell.
const LEAVES_PER_CELL: usize = 5;

pub struct Leaves {
    pub partition: Partition,
    pub is_summary: bool,
}

impl Leaves {
    pub fn of(task: Task<'_>, most: usize) -> Result<Self> {
        let rows = task.geometry.len();
        let exact = match task.geometry.coordinates() {
            Some(space) if rows <= most || space.distinct_rows(most + 1) <= most => {
                let keys = (0..rows).map(|row| Some(RowKey(space.row(row))));
                Some(Partition::from_keys(keys))
            }
            None if rows <= most => Some(Partition::from_codes((0..rows).map(Some), rows)),
            _ => None,
        };
        let is_summary = exact.is_none();
        let partition = match exact {
            Some(partition) => partition,
            None => {
                task.progress.begin("Summarising", 0);
                let size = most / LEAVES_PER_CELL;
                kmeans::cells(task.geometry.points(), size, task.seed, task.progress)?
            }
        };
        Ok(Self {
            partition,
            is_summary,
        })
    }

    /// The geometry of one row for each leaf, unless that is `rows` itself.
    pub fn geometry(&self, rows: &dyn Geometry) -> Option<Box<dyn Geometry>> {
        if self.is_summary {
            Some(rows.subset(&self.central_rows(rows.points())))
        } else if self.partition.k() < rows.len() {
            Some(rows.subset(self.partition.first_rows()))
        } else {
            None
        }
    }

    /// The row nearest to each leaf's mean.
    fn central_rows(&self, space: &Space) -> Vec<usize> {
        let means = means(space, &self.partition);
        let mut central = self.partition.first_rows().to_vec();
        let mut least = vec![f64::INFINITY; central.len()];
        for (row, leaf) in self.partition.assigned() {
            let mean = &means[leaf * space.dims()..][..space.dims()];
            let squared = squared_distance(space.row(row), mean);
            if squared < least[leaf] {
                least[leaf] = squared;
                central[leaf] = row;
            }
        }
        central
    }
}

/// Each leaf's mean, one after another. That of copies is exactly their row.
pub fn means(space: &Space, leaves: &Partition) -> Vec<f64> {
    leaves.anchored_means(space.matrix()).into_iter().collect()
}
