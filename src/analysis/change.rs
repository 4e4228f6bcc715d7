//! The main difference between a clustering and a finer one.

use std::collections::HashSet;

use crate::partition::{Partition, Shared, heirs, overlaps};

/// A cluster that gave under a tenth of what the largest source gave is not worth naming.
const MINOR_SOURCE: usize = 10;

#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    /// Every cluster has its match, and this share of the rows stays with it.
    Matched { kept: f64 },
    /// One coarse cluster holds these fine ones.
    Split { whole: usize, parts: Vec<usize> },
    /// A fine cluster draws on these coarse ones.
    Formed { new: usize, sources: Vec<usize> },
}

impl Change {
    pub fn between(coarse: &Partition, fine: &Partition) -> Self {
        let shared = overlaps(coarse, fine);
        let heirs = heirs(&shared);
        let matched: HashSet<usize> = heirs.iter().map(|heir| heir.second).collect();
        let Some(new) = shared.iter().find(|cell| !matched.contains(&cell.second)) else {
            let kept = total_rows(&heirs) as f64 / total_rows(&shared).max(1) as f64;
            return Self::Matched { kept };
        };

        let has_one_parent = 3 * new.rows >= 2 * fine.sizes()[new.second];
        if !has_one_parent {
            let is_source =
                |cell: &&Shared| cell.second == new.second && MINOR_SOURCE * cell.rows >= new.rows;
            let sources = shared
                .iter()
                .filter(is_source)
                .map(|cell| cell.first)
                .collect();
            return Self::Formed {
                new: new.second,
                sources,
            };
        }
        let mut parts = Vec::new();
        for cell in shared.iter().filter(|cell| cell.first == new.first) {
            let is_mostly_inside = 2 * cell.rows > fine.sizes()[cell.second];
            if is_mostly_inside || heirs.contains(cell) {
                parts.push(cell.second);
            }
        }
        parts.sort_unstable();
        Self::Split {
            whole: new.first,
            parts,
        }
    }
}

fn total_rows(cells: &[Shared]) -> usize {
    cells.iter().map(|cell| cell.rows).sum()
}
