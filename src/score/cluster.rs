//! What the row scores of one cluster add up to.

use std::cmp::Reverse;

use super::mean::{MeanScore, describe};
use super::{Curve, RowScore};

/// Keeps rounding from putting equal scores below their own mean.
const SLACK: f64 = 1e-9;

pub struct ClusterScore {
    pub mean: f64,
    pub margin: f64,
    /// Whether most of its rows score below the clustering's mean.
    pub weak: bool,
    pub negative_share: f64,
    /// The most common neighbor of its rows, and the share of them that have it.
    pub leans_toward: (usize, f64),
    pub curve: Curve,
}

impl ClusterScore {
    /// `overall` is the clustering's mean.
    pub(super) fn new(
        rows: impl ExactSizeIterator<Item = RowScore>,
        mean: MeanScore,
        overall: f64,
        votes: &mut NeighborVotes,
    ) -> Self {
        let count = rows.len();
        let mut below = 0;
        let mut negative = 0;
        let mut scores = Vec::with_capacity(count);
        for row in rows {
            let s = row.s();
            below += usize::from(s < overall - SLACK);
            negative += usize::from(s < 0.0);
            scores.push(s as f32);
            votes.add(row.neighbor());
        }
        let leans_toward = match votes.take_winner() {
            Some((neighbor, votes)) => (neighbor, f64::from(votes) / count as f64),
            None => (0, 0.0),
        };
        Self {
            mean: mean.mean,
            margin: mean.margin,
            weak: 2 * below > count,
            negative_share: negative as f64 / count as f64,
            leans_toward,
            curve: Curve::of(scores),
        }
    }

    pub fn describe(&self) -> String {
        describe(self.mean, self.margin)
    }
}

/// Counts the neighbors of one cluster's rows at a time. Clearing only the counts that were used
/// keeps a great many clusters from costing their square.
pub(super) struct NeighborVotes {
    counts: Vec<u32>,
    named: Vec<usize>,
}

impl NeighborVotes {
    pub fn new(k: usize) -> Self {
        Self {
            counts: vec![0; k],
            named: Vec::new(),
        }
    }

    fn add(&mut self, neighbor: usize) {
        if self.counts[neighbor] == 0 {
            self.named.push(neighbor);
        }
        self.counts[neighbor] += 1;
    }

    /// The neighbor with the most votes, the lowest on a tie, and its votes. Starts a new count.
    fn take_winner(&mut self) -> Option<(usize, u32)> {
        let winner = self
            .named
            .iter()
            .map(|&neighbor| (neighbor, self.counts[neighbor]))
            .max_by_key(|&(neighbor, votes)| (votes, Reverse(neighbor)));
        for neighbor in self.named.drain(..) {
            self.counts[neighbor] = 0;
        }
        winner
    }
}
