//! Whether there are clear gaps between clusters: is the stretch midway between neighbouring
//! centres much emptier than the stretches around them?

use std::collections::BTreeSet;

use ndarray::{Array2, Axis};
use rand::RngExt;
use rand::seq::SliceRandom;
use rayon::prelude::*;

use crate::geometry::{Geometry, Space, squared_distance};
use crate::partition::Partition;
use crate::random::Stream;

/// With fewer, chance leaves gaps as wide as real ones.
pub const FEWEST_ROWS: usize = 30;
/// Enough to see any gap that matters, and quick.
const MOST_ROWS: usize = 2000;
/// Rows count as near a centre, or near the middle, within this share of the way between centres.
const REACH: f64 = 1.0 / 6.0;
/// The middle of a gap, against the emptier end.
const GAP: Dip = Dip {
    share: 0.6,
    errors: 2.0,
};
/// Looking everywhere finds chance dips too, so one off the middle must be far deeper.
const VALLEY: Dip = Dip {
    share: 0.25,
    errors: 3.5,
};
/// Slices of one cloud taper toward the side they share, which empties the middle with no gap
/// there. Among the rows that look straight at that side, the middle keeps more than this share.
const FACING_SHARE: f64 = 0.85;
/// Steps under this share of a column's range are rounding.
const LEAST_STEP: f64 = 1e-9;

/// As many of the rows as the test looks at.
pub fn sample(mut rows: Vec<usize>, seed: u64) -> Vec<usize> {
    if rows.len() <= MOST_ROWS {
        return rows;
    }
    let mut generator = Stream::GapSample.generator(seed);
    rows.partial_shuffle(&mut generator, MOST_ROWS).0.to_vec()
}

/// `None` when there are too few rows to tell, or they have no coordinates.
pub fn are_clear(geometry: &dyn Geometry, partition: &Partition, seed: u64) -> Option<bool> {
    let rows = sample(partition.assigned().map(|(row, _)| row).collect(), seed);
    if rows.len() < FEWEST_ROWS {
        return None;
    }
    let points = blurred(geometry.coordinates()?, &rows, seed);
    let sampled = Partition::from_codes(
        rows.iter().map(|&row| partition.cluster_of(row)),
        partition.k(),
    );
    let clusters = Cluster::all(&points, &sampled);
    let pairs = nearest_pairs(&clusters);

    let mut all = Counts::default();
    let mut facing = Counts::default();
    let mut valleys = 0;
    for &(a, b) in &pairs {
        let spots = spots_between(&clusters, a, b);
        let places: Vec<f64> = spots.iter().map(|spot| spot.place).collect();
        let facing_places: Vec<f64> = spots
            .iter()
            .filter(|spot| spot.faces)
            .map(|spot| spot.place)
            .collect();
        all.add(&places);
        facing.add(&facing_places);
        valleys += usize::from(has_deep_valley(&places));
    }
    let is_taper = facing.middle > FACING_SHARE * facing.ends;
    let has_gap = !is_taper && GAP.holds(all.middle, all.ends);
    Some(has_gap || 2 * valleys > pairs.len())
}

/// Each cluster with its nearest, the lower number first.
fn nearest_pairs(clusters: &[Cluster<'_>]) -> BTreeSet<(usize, usize)> {
    let mut pairs = BTreeSet::new();
    for (own, cluster) in clusters.iter().enumerate() {
        let apart = |other: usize| squared_distance(&cluster.center, &clusters[other].center);
        let others = (0..clusters.len()).filter(|&other| other != own);
        if let Some(other) = others.min_by(|&a, &b| apart(a).total_cmp(&apart(b))) {
            pairs.insert((own.min(other), own.max(other)));
        }
    }
    pairs
}

/// The rows of two clusters on the line from `a`'s centre to `b`'s.
fn spots_between(clusters: &[Cluster<'_>], a: usize, b: usize) -> Vec<Spot> {
    let thirds = (0..clusters.len()).filter(|&third| third != a && third != b);
    let thirds: Vec<&Cluster<'_>> = thirds.map(|third| &clusters[third]).collect();
    let mut spots = clusters[a].spots_toward(&clusters[b], &thirds);
    for spot in clusters[b].spots_toward(&clusters[a], &thirds) {
        spots.push(Spot {
            place: 1.0 - spot.place,
            ..spot
        });
    }
    spots
}

/// Over all pairs, the rows near the emptier centre and the rows midway.
#[derive(Default)]
struct Counts {
    ends: f64,
    middle: f64,
}

impl Counts {
    fn add(&mut self, places: &[f64]) {
        let near = |mark| count_near(places, mark, REACH);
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

/// One count is at most a `share` of another, and lower by so many standard errors.
struct Dip {
    share: f64,
    errors: f64,
}

impl Dip {
    fn holds(&self, low: f64, high: f64) -> bool {
        low <= self.share * high && high - low > self.errors * (high + low).sqrt()
    }
}

/// A cluster made of two groups has few rows at its centre, and its gap is off the middle.
fn has_deep_valley(places: &[f64]) -> bool {
    let count_at = |twelfths: i32| count_near(places, f64::from(twelfths) / 12.0, 1.0 / 12.0);
    let counts: Vec<f64> = (-4..=16).map(count_at).collect();
    let peak = |side: &[f64]| side.iter().copied().fold(0.0, f64::max);
    // From a quarter to three quarters of the way.
    (7..=13).any(|at| VALLEY.holds(counts[at], peak(&counts[..at]).min(peak(&counts[at..]))))
}

/// The rows, each value spread over its column's smallest step. Otherwise rating scales look clustered.
fn blurred(space: &Space, rows: &[usize], seed: u64) -> Array2<f64> {
    let points = space.matrix().select(Axis(0), rows);
    let dims = (0..space.dims()).into_par_iter();
    let steps: Vec<f64> = dims
        .map(|dim| smallest_step(points.column(dim).to_vec()))
        .collect();
    let mut generator = Stream::GapBlur.generator(seed);
    Array2::from_shape_fn(points.dim(), |(row, dim)| {
        points[[row, dim]] + steps[dim] * (generator.random::<f64>() - 0.5)
    })
}

fn smallest_step(mut values: Vec<f64>) -> f64 {
    values.sort_unstable_by(f64::total_cmp);
    let least = LEAST_STEP * (values[values.len() - 1] - values[0]);
    let steps = values.windows(2).map(|pair| pair[1] - pair[0]);
    steps
        .filter(|&step| step > least)
        .reduce(f64::min)
        .unwrap_or(0.0)
}

/// Where a row falls on the line from its own centre, at 0, to another, at 1.
#[derive(Clone, Copy)]
struct Spot {
    place: f64,
    /// Moved along the line to the middle, the row is in no third cluster.
    faces: bool,
}

struct Cluster<'a> {
    rows: Vec<&'a [f64]>,
    center: Vec<f64>,
}

impl<'a> Cluster<'a> {
    /// Those of two rows or more.
    fn all(points: &'a Array2<f64>, partition: &Partition) -> Vec<Self> {
        let row = |at: usize| points.row(at).to_slice().unwrap_or_default();
        let centers = partition.means(points.ncols(), |at| row(at).iter().copied());
        let mut clusters = Vec::new();
        for (members, center) in partition.members().into_iter().zip(centers.rows()) {
            if members.len() > 1 {
                let rows = members.iter().map(|&at| row(at as usize)).collect();
                clusters.push(Self {
                    rows,
                    center: center.to_vec(),
                });
            }
        }
        clusters
    }

    /// A row is left out of its own centre, or in many dimensions it would pull the line toward itself.
    fn spots_toward(&self, other: &Self, thirds: &[&Self]) -> Vec<Spot> {
        let pull = 1.0 / (self.rows.len() - 1) as f64;
        let mut line = vec![0.0; self.center.len()];
        let mut moved = line.clone();
        let mut spots = Vec::new();
        for row in &self.rows {
            let mut along = 0.0;
            let mut length = 0.0;
            for (dim, step) in line.iter_mut().enumerate() {
                let origin = self.center[dim] + (self.center[dim] - row[dim]) * pull;
                *step = other.center[dim] - origin;
                along += (row[dim] - origin) * *step;
                length += *step * *step;
            }
            let place = along / length;
            for (dim, moved) in moved.iter_mut().enumerate() {
                *moved = row[dim] + (0.5 - place) * line[dim];
            }
            let reach = squared_distance(&moved, &other.center);
            let faces = thirds
                .iter()
                .all(|third| squared_distance(&moved, &third.center) >= reach);
            spots.push(Spot { place, faces });
        }
        spots
    }
}
