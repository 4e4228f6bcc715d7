//! Moves centres just enough to give back k-means' own labels.
//!
//! k-means stops once a step gains next to nothing, so on a large table a few rows on a border are nearer to another
//! cluster's mean. Centres that keep them all lie close by: those of the last step.

use super::nearest::{Nearest, Prototype};
use crate::geometry::squared_distance;
use crate::partition::Partition;

/// Backstops for labels that no centres give, as rounding can leave them.
const MOST_PASSES: usize = 64;
const MOST_SWEEPS: usize = 1000;
/// Moving a border a little past its row ends the search in far fewer sweeps. From 2 on it would never settle.
const OVERSHOOT: f64 = 1.8;
/// A row must be nearer to its own centre by this share, so that rounding cannot undo it.
const LEAST_LEAD: f64 = 1e-12;

/// A row that has been found on the wrong side of the border with a rival cluster.
struct Dispute {
    point: Vec<f64>,
    own: usize,
    rival: usize,
}

/// The centres that misplace fewest rows. Each pass over all rows finds disputes, and all so far are then settled.
pub fn nudge<'a>(means: Nearest<'a>, partition: &Partition) -> Nearest<'a> {
    let labels = partition.labels();
    let mut disputes = Vec::new();
    let mut faults = means.misplaced(labels, partition.k());
    let mut fewest = faults.len();
    let mut best = means.prototypes.clone();
    let mut current = means;
    for _ in 0..MOST_PASSES {
        if faults.is_empty() {
            return current;
        }
        disputes.extend(faults.iter().map(|&row| Dispute {
            point: current.points.row(row).to_vec(),
            own: labels[row] as usize,
            rival: current.clusters[row] as usize,
        }));
        let mut centres = current.prototypes;
        for _ in 0..MOST_SWEEPS {
            if !sweep(&disputes, &mut centres) {
                break;
            }
        }
        current = Nearest::new(current.distance, current.points, centres);
        faults = current.misplaced(labels, partition.k());
        if faults.len() < fewest {
            fewest = faults.len();
            best.clone_from(&current.prototypes);
        }
    }
    Nearest::new(current.distance, current.points, best)
}

/// Draws each disputed row's own centre towards it and pushes its rival away. Tells whether any moved.
fn sweep(disputes: &[Dispute], centres: &mut [Prototype]) -> bool {
    let mut moved = false;
    for Dispute { point, own, rival } in disputes {
        let to_own = squared_distance(point, &centres[*own].point);
        let to_rival = squared_distance(point, &centres[*rival].point);
        let lag = (to_own - to_rival) / (to_own + to_rival);
        if lag > -LEAST_LEAD {
            // Moving both by a share of their distances takes twice that share off the lag.
            let share = OVERSHOOT * (lag + 2.0 * LEAST_LEAD) / 2.0;
            draw(&mut centres[*own].point, point, share);
            draw(&mut centres[*rival].point, point, -share);
            moved = true;
        }
    }
    moved
}

fn draw(centre: &mut [f64], towards: &[f64], share: f64) {
    for (value, target) in centre.iter_mut().zip(towards) {
        *value += share * (target - *value);
    }
}
