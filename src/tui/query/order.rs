//! Sorting the rows.

use crate::analysis::{Clustering, Study};

/// Scores are sorted as whole numbers of these steps, which keeps 0 to 2 within 32 bits.
const RANK_STEPS: f64 = 1e9;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Sort {
    #[default]
    Input,
    Cluster,
    Worst,
}

impl Sort {
    pub fn next(self) -> Self {
        match self {
            Self::Input => Self::Cluster,
            Self::Cluster => Self::Worst,
            Self::Worst => Self::Input,
        }
    }
}

/// The table's rows in some order, and each row's place in it.
pub struct Order {
    pub rows: Vec<u32>,
    pub places: Vec<u32>,
}

/// By cluster it follows the plot. Rows that were left out come last.
pub(super) fn order(study: &Study, clustering: &Clustering, sort: Sort) -> Order {
    let place_of = clustering.appearance.places();
    let mut keyed: Vec<(u64, u32)> = (0..study.table.rows() as u32)
        .map(|row| (u64::MAX, row))
        .collect();
    for (point, cluster) in clustering.partition().assigned() {
        let worst_first = ((f64::from(clustering.rank_key(point)) + 1.0) * RANK_STEPS) as u64;
        let best_first = u64::from(u32::MAX) - worst_first;
        let key = match sort {
            Sort::Worst => worst_first,
            _ => (place_of[cluster] as u64) << u32::BITS | best_first,
        };
        keyed[study.features.rows[point] as usize].0 = key;
    }
    keyed.sort_unstable();
    let rows: Vec<u32> = keyed.into_iter().map(|(_, row)| row).collect();
    let mut places = vec![0; rows.len()];
    for (place, &row) in (0..).zip(&rows) {
        places[row as usize] = place;
    }
    Order { rows, places }
}
