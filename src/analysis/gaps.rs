//! Whether there are clear gaps between clusters: is the stretch midway between neighbouring
//! centres much emptier than the stretches around them?

use std::collections::BTreeSet;

use ndarray::Axis;
use rand::RngExt;
use rand::seq::SliceRandom;
use rayon::prelude::*;

use crate::distance::{Space, squared_distance};
use crate::kmeans::stream;
use crate::partition::Partition;

pub const FEWEST_ROWS: usize = 30;
const MOST_ROWS: usize = 2000;

/// As many of the rows as the test looks at.
pub fn sample(mut rows: Vec<usize>, seed: u64) -> Vec<usize> {
    if rows.len() <= MOST_ROWS { rows } else { rows.partial_shuffle(&mut stream(seed, 1, 1), MOST_ROWS).0.to_vec() }
}

/// `None` when there are too few rows to tell.
pub fn are_clear(space: &Space, partition: &Partition, seed: u64) -> Option<bool> {
    let rows = sample(partition.assigned().map(|(row, _)| row).collect(), seed);
    if rows.len() < FEWEST_ROWS {
        return None;
    }
    let points = blurred(space, &rows, seed);
    let sampled = Partition::from_codes(rows.iter().map(|&row| partition.cluster_of(row)), partition.k());
    let cluster = |members: Vec<u32>| Cluster::new(members.iter().map(|&at| points[at as usize].as_slice()).collect());
    let clusters: Vec<Cluster<'_>> =
        sampled.members().into_iter().filter(|members| members.len() > 1).map(cluster).collect();

    let nearest = |own: usize| {
        let others = (0..clusters.len()).filter(|&other| other != own);
        let gaps = others.map(|other| (squared_distance(&clusters[own].center, &clusters[other].center), other));
        gaps.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, other)| (own.min(other), own.max(other)))
    };
    let (mut ends, mut middle) = (0.0, 0.0);
    for (a, b) in (0..clusters.len()).filter_map(nearest).collect::<BTreeSet<_>>() {
        let from_a = clusters[a].places_toward(&clusters[b]);
        let places: Vec<f64> = from_a.chain(clusters[b].places_toward(&clusters[a]).map(|place| 1.0 - place)).collect();
        let near = |mark: f64| places.iter().filter(|&&place| (place - mark).abs() <= 1.0 / 6.0).count() as f64;
        ends += near(0.0).min(near(1.0));
        middle += near(0.5);
    }
    Some(middle <= 0.6 * ends && ends - middle > 2.0 * f64::sqrt(ends + middle))
}

/// The rows, each value spread over its column's smallest step. Otherwise rating scales look clustered.
fn blurred(space: &Space, rows: &[usize], seed: u64) -> Vec<Vec<f64>> {
    let points = space.matrix().select(Axis(0), rows);
    let step = |dim: usize| {
        let mut values = points.column(dim).to_vec();
        values.sort_unstable_by(f64::total_cmp);
        let least = 1e-9 * (values[values.len() - 1] - values[0]);
        values.windows(2).map(|pair| pair[1] - pair[0]).filter(|&gap| gap > least).reduce(f64::min).unwrap_or(0.0)
    };
    let steps: Vec<f64> = (0..space.dims()).into_par_iter().map(step).collect();
    let mut rng = stream(seed, 1, 2);
    let blur = |&row: &usize| {
        space.row(row).iter().zip(&steps).map(|(value, step)| value + step * (rng.random::<f64>() - 0.5)).collect()
    };
    rows.iter().map(blur).collect()
}

struct Cluster<'a> {
    rows: Vec<&'a [f64]>,
    center: Vec<f64>,
}

impl<'a> Cluster<'a> {
    fn new(rows: Vec<&'a [f64]>) -> Self {
        let mut center = vec![0.0; rows[0].len()];
        for row in &rows {
            center.iter_mut().zip(*row).for_each(|(sum, value)| *sum += value / rows.len() as f64);
        }
        Self { rows, center }
    }

    /// Where each row falls on the line from this centre, at 0, to the other, at 1. A row is left
    /// out of its own centre, or in many dimensions it would pull the line toward itself.
    fn places_toward(&self, other: &Self) -> impl Iterator<Item = f64> {
        let pull = 1.0 / (self.rows.len() - 1) as f64;
        self.rows.iter().map(move |row| {
            let (mut along, mut length) = (0.0, 0.0);
            for ((value, own), far) in row.iter().zip(&self.center).zip(&other.center) {
                let origin = own + (own - value) * pull;
                along += (value - origin) * (far - origin);
                length += (far - origin) * (far - origin);
            }
            along / length
        })
    }
}
