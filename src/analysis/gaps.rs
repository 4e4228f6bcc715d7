//! Whether there are clear gaps between clusters: is the stretch midway between neighbouring
//! centres much emptier than the stretches around them?

use std::collections::BTreeSet;

use ndarray::Axis;
use rand::RngExt;
use rand::seq::SliceRandom;
use rayon::prelude::*;

use crate::geometry::{Space, squared_distance};
use crate::partition::Partition;
use crate::random::Stream;

pub const FEWEST_ROWS: usize = 30;
const MOST_ROWS: usize = 2000;

/// As many of the rows as the test looks at.
pub fn sample(mut rows: Vec<usize>, seed: u64) -> Vec<usize> {
    if rows.len() <= MOST_ROWS {
        rows
    } else {
        rows.partial_shuffle(&mut Stream::GapSample.generator(seed), MOST_ROWS)
            .0
            .to_vec()
    }
}

/// `None` when there are too few rows to tell.
pub fn are_clear(space: &Space, partition: &Partition, seed: u64) -> Option<bool> {
    let rows = sample(partition.assigned().map(|(row, _)| row).collect(), seed);
    if rows.len() < FEWEST_ROWS {
        return None;
    }
    let points = blurred(space, &rows, seed);
    let sampled = Partition::from_codes(
        rows.iter().map(|&row| partition.cluster_of(row)),
        partition.k(),
    );
    let cluster = |members: Vec<u32>| {
        Cluster::new(
            members
                .iter()
                .map(|&at| points[at as usize].as_slice())
                .collect(),
        )
    };
    let clusters: Vec<Cluster<'_>> = sampled
        .members()
        .into_iter()
        .filter(|members| members.len() > 1)
        .map(cluster)
        .collect();

    let nearest = |own: usize| {
        let others = (0..clusters.len()).filter(|&other| other != own);
        let gaps = others.map(|other| {
            (
                squared_distance(&clusters[own].center, &clusters[other].center),
                other,
            )
        });
        gaps.min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, other)| (own.min(other), own.max(other)))
    };
    let pairs: BTreeSet<_> = (0..clusters.len()).filter_map(nearest).collect();
    let (mut all, mut facing, mut valleys) = (Counts::default(), Counts::default(), 0);
    for &(a, b) in &pairs {
        let thirds: Vec<&Cluster<'_>> = (0..clusters.len())
            .filter(|&third| third != a && third != b)
            .map(|third| &clusters[third])
            .collect();
        let from_b = clusters[b]
            .places_toward(&clusters[a], &thirds)
            .map(|(place, faces)| (1.0 - place, faces));
        let found: Vec<(f64, bool)> = clusters[a]
            .places_toward(&clusters[b], &thirds)
            .chain(from_b)
            .collect();
        let places: Vec<f64> = found.iter().map(|found| found.0).collect();
        all.add(&places);
        facing.add(
            &found
                .iter()
                .filter(|found| found.1)
                .map(|found| found.0)
                .collect::<Vec<_>>(),
        );
        valleys += usize::from(has_deep_valley(&places));
    }
    // Slices of one cloud taper toward the side they share, which empties the middle with no gap
    // there. Among the rows that look straight at that side, it does not.
    let is_real = facing.middle <= 0.85 * facing.ends;
    Some((is_real && is_emptier(all.middle, all.ends, 0.6, 2.0)) || 2 * valleys > pairs.len())
}

/// Over all pairs, the rows near the emptier centre and the rows midway.
#[derive(Default)]
struct Counts {
    ends: f64,
    middle: f64,
}

impl Counts {
    fn add(&mut self, places: &[f64]) {
        let near = |mark| count_near(places, mark, 1.0 / 6.0);
        self.ends += near(0.0).min(near(1.0));
        self.middle += near(0.5);
    }
}

fn count_near(places: &[f64], mark: f64, reach: f64) -> f64 {
    places
        .iter()
        .filter(|&&place| (place - mark).abs() <= reach)
        .count() as f64
}

/// Whether one count is at most a `share` of another, and lower by so many standard errors.
fn is_emptier(low: f64, high: f64, share: f64, errors: f64) -> bool {
    low <= share * high && high - low > errors * (high + low).sqrt()
}

/// A cluster made of two groups has few rows at its centre, and its gap is off the middle. Looking
/// everywhere finds chance dips too, so this asks for far more.
fn has_deep_valley(places: &[f64]) -> bool {
    let counts: Vec<f64> = (-4..=16)
        .map(|twelfths| count_near(places, f64::from(twelfths) / 12.0, 1.0 / 12.0))
        .collect();
    let peak = |side: &[f64]| side.iter().copied().fold(0.0, f64::max);
    // From a quarter to three quarters of the way.
    (7..=13).any(|at| {
        is_emptier(
            counts[at],
            peak(&counts[..at]).min(peak(&counts[at..])),
            0.25,
            3.5,
        )
    })
}

/// The rows, each value spread over its column's smallest step. Otherwise rating scales look clustered.
fn blurred(space: &Space, rows: &[usize], seed: u64) -> Vec<Vec<f64>> {
    let points = space.matrix().select(Axis(0), rows);
    let step = |dim: usize| {
        let mut values = points.column(dim).to_vec();
        values.sort_unstable_by(f64::total_cmp);
        let least = 1e-9 * (values[values.len() - 1] - values[0]);
        values
            .windows(2)
            .map(|pair| pair[1] - pair[0])
            .filter(|&gap| gap > least)
            .reduce(f64::min)
            .unwrap_or(0.0)
    };
    let steps: Vec<f64> = (0..space.dims()).into_par_iter().map(step).collect();
    let mut rng = Stream::GapBlur.generator(seed);
    let blur = |&row: &usize| {
        space
            .row(row)
            .iter()
            .zip(&steps)
            .map(|(value, step)| value + step * (rng.random::<f64>() - 0.5))
            .collect()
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
            center
                .iter_mut()
                .zip(*row)
                .for_each(|(sum, value)| *sum += value / rows.len() as f64);
        }
        Self { rows, center }
    }

    /// Where each row falls on the line from this centre, at 0, to the other, at 1. A row is left
    /// out of its own centre, or in many dimensions it would pull the line toward itself.
    ///
    /// With it, whether the row faces the other: moved along the line to the middle, it is in no third cluster.
    fn places_toward(&self, other: &Self, thirds: &[&Self]) -> impl Iterator<Item = (f64, bool)> {
        let pull = 1.0 / (self.rows.len() - 1) as f64;
        let mut moved = vec![0.0; self.center.len()];
        self.rows.iter().map(move |row| {
            let (mut along, mut length) = (0.0, 0.0);
            for (((value, own), far), step) in row
                .iter()
                .zip(&self.center)
                .zip(&other.center)
                .zip(&mut moved)
            {
                let origin = own + (own - value) * pull;
                *step = far - origin;
                along += (value - origin) * *step;
                length += *step * *step;
            }
            let place = along / length;
            moved
                .iter_mut()
                .zip(*row)
                .for_each(|(step, value)| *step = value + (0.5 - place) * *step);
            let reach = squared_distance(&moved, &other.center);
            (
                place,
                thirds
                    .iter()
                    .all(|third| squared_distance(&moved, &third.center) >= reach),
            )
        })
    }
}
