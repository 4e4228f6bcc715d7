//! Chooses the points that stand for the clusters, and how far each cluster reaches.

use std::collections::{BTreeMap, HashMap};

use ndarray::{ArrayView2, Axis};

use super::distance::{Block, Distance};
use super::nearest::{Nearest, Prototype};
use super::nudge::nudge;
use super::{Cluster, Placer};
use crate::algebra::quantile;
use crate::geometry::RowKey;
use crate::partition::{Grouping, Partition};
use crate::settings::Method;

/// One fitted row in so many may be placed in another cluster, where a method has no rule of its own.
const ROWS_PER_MISPLACED: usize = 100;
/// Labels that the columns do not explain would else put most rows into the file, in quadratic time.
const MOST_PROTOTYPES: usize = 20_000;
/// A round adds one prototype for so many that there are. More at once would often mend the same fault twice.
const PROTOTYPES_PER_ADDED: usize = 8;
/// The rows that a cluster starts with: enough to trace a ring if it is hollow, and else a few.
const HOLLOW_SEEDS: usize = 32;
const SOLID_SEEDS: usize = 4;
/// Most rows must be no prototype, since the others' distances give the reach.
const LEAST_ROWS_PER_SEED: usize = 3;
/// A cluster is hollow if no row is within this many wide steps between its rows from its centre.
const HOLLOW_STEPS: f64 = 3.0;
const WIDE_STEP_QUANTILE: f64 = 0.9;
/// Fewer rows show neither a shape nor a spread.
const LEAST_TELLING_ROWS: usize = 10;
/// The reach covers this share of a cluster, so that a stray row of its own does not widen it.
const REACH_QUANTILE: f64 = 0.995;
/// New rows of the same kind fall a little beyond the fitted ones.
const REACH_MARGIN: f64 = 1.25;

/// The fitted rows, as points.
pub struct Fitting<'a> {
    distance: Distance,
    points: ArrayView2<'a, f64>,
    partition: &'a Partition,
    medoids: Option<&'a [usize]>,
    members: Vec<Vec<u32>>,
}

impl<'a> Fitting<'a> {
    pub fn new(distance: Distance, points: ArrayView2<'a, f64>, grouping: &'a Grouping) -> Self {
        Self {
            distance,
            points,
            partition: &grouping.partition,
            medoids: grouping.medoids(),
            members: grouping.partition.members(),
        }
    }

    pub fn placer(&self, method: Option<Method>, has_means: bool) -> Placer {
        if let Some(medoids) = self.medoids {
            let medoids = medoids.iter().enumerate();
            let prototypes = medoids.map(|(cluster, &row)| self.prototype(cluster, row));
            return self.finish(self.nearest(prototypes.collect()), true);
        }
        let mut hollow = vec![false; self.partition.k()];
        if has_means {
            let centres = Nearest::new(self.distance.to_centres(), self.points, self.centres());
            if method == Some(Method::KMeans) {
                return self.finish(nudge(centres, self.partition), self.has_uniform_cluster());
            }
            for centre in &centres.prototypes {
                hollow[centre.cluster] = self.is_hollow(centre, &centres);
            }
            if self.misplaced(&centres) <= self.allowance() && !hollow.contains(&true) {
                return self.finish(centres, self.has_uniform_cluster());
            }
        }
        self.finish(self.condense(&hollow), true)
    }

    fn prototype(&self, cluster: usize, row: usize) -> Prototype {
        let point = self.points.row(row).to_vec();
        Prototype { cluster, point }
    }

    fn nearest(&self, prototypes: Vec<Prototype>) -> Nearest<'a> {
        Nearest::new(self.distance.clone(), self.points, prototypes)
    }

    fn misplaced(&self, nearest: &Nearest<'_>) -> usize {
        nearest
            .misplaced(self.partition.labels(), self.partition.k())
            .len()
    }

    fn allowance(&self) -> usize {
        self.partition.covered() / ROWS_PER_MISPLACED
    }

    fn centres(&self) -> Vec<Prototype> {
        let centres = self.partition.anchored_means(self.points);
        (0..self.partition.k())
            .map(|cluster| Prototype {
                cluster,
                point: centres.row(cluster).to_vec(),
            })
            .collect()
    }

    /// The centre of such a cluster is a real row.
    fn has_uniform_cluster(&self) -> bool {
        let uniform = self.partition.uniform_clusters(|row| self.points.row(row));
        uniform.contains(&true)
    }

    /// Whether the centre lies outside its cluster, as a ring's does. In many dimensions no row is near the
    /// centre, but none is near another row either.
    fn is_hollow(&self, centre: &Prototype, centres: &Nearest<'_>) -> bool {
        let members = &self.members[centre.cluster];
        if members.len() < LEAST_TELLING_ROWS {
            return false;
        }
        let distance = &centres.distance;
        let sample = spread_over(members, Block::ROWS).map(|&row| row as usize);
        let sample = self.points.select(Axis(0), &sample.collect::<Vec<_>>());
        let block = Block::new(distance, sample.view());
        let mut distances = vec![0.0; sample.nrows()];
        let mut steps = Vec::new();
        for point in sample.rows() {
            distance.measure(&point.to_vec(), &block, &mut distances);
            let others = distances.iter().copied().filter(|&step| step > 0.0);
            steps.extend(others.reduce(f64::min));
        }
        let limit = distance.stretch(quantile(steps, WIDE_STEP_QUANTILE), HOLLOW_STEPS);
        distance.measure(&centre.point, &block, &mut distances);
        distances.iter().all(|&gap| gap > limit)
    }

    /// Starts from a few rows of each cluster, and adds misplaced rows until few enough are left.
    fn condense(&self, hollow: &[bool]) -> Nearest<'a> {
        let targets = self.majority_labels();
        let mut seeds = Vec::new();
        for (members, &is_hollow) in self.members.iter().zip(hollow) {
            let wanted = if is_hollow { HOLLOW_SEEDS } else { SOLID_SEEDS };
            let count = wanted.min(members.len().div_ceil(LEAST_ROWS_PER_SEED));
            for &row in spread_over(members, count) {
                seeds.push(self.prototype(targets[row as usize] as usize, row as usize));
            }
        }
        let mut nearest = self.nearest(seeds);
        while self.misplaced(&nearest) > self.allowance() {
            let mut faults = nearest.misplaced(&targets, self.partition.k());
            // Nothing can be nearer than that.
            faults.retain(|&row| nearest.distances[row] > 0.0);
            let held = nearest.prototypes.len();
            let room = MOST_PROTOTYPES.saturating_sub(held);
            let count = held.div_ceil(PROTOTYPES_PER_ADDED).min(room);
            let added: Vec<Prototype> = spread_over(&faults, count)
                .map(|&row| self.prototype(targets[row] as usize, row))
                .collect();
            if added.is_empty() {
                break;
            }
            nearest.add(added);
        }
        nearest
    }

    /// Equal rows must be placed alike, so each gets the label that most of them have.
    fn majority_labels(&self) -> Vec<u32> {
        let key = |row: usize| RowKey(self.points.row(row).to_slice().unwrap_or_default());
        let mut labels = self.partition.labels().to_vec();
        // Only the rows that have copies vote, and each set of them goes by its first.
        let mut firsts = HashMap::with_capacity(self.partition.covered());
        let mut copies: HashMap<usize, Vec<usize>> = HashMap::new();
        for (row, _) in self.partition.assigned() {
            let first = *firsts.entry(key(row)).or_insert(row);
            if first != row {
                copies.entry(first).or_insert_with(|| vec![first]).push(row);
            }
        }
        for rows in copies.into_values() {
            let leader = commonest(rows.iter().map(|&row| labels[row]));
            for row in rows {
                labels[row] = leader;
            }
        }
        labels
    }

    fn finish(&self, nearest: Nearest<'_>, holds_rows: bool) -> Placer {
        let misplaced_rows = self.misplaced(&nearest);
        let mut clusters: Vec<Cluster> = self
            .reaches(&nearest)
            .into_iter()
            .map(|reach| Cluster {
                reach,
                points: Vec::new(),
            })
            .collect();
        for prototype in nearest.prototypes {
            clusters[prototype.cluster].points.push(prototype.point);
        }
        Placer {
            distance: nearest.distance,
            holds_rows,
            misplaced_rows,
            clusters,
        }
    }

    /// From the distances of the rows that each cluster would be given.
    fn reaches(&self, nearest: &Nearest<'_>) -> Vec<f64> {
        let mut distances = vec![Vec::new(); self.partition.k()];
        for (row, _) in self.partition.assigned() {
            distances[nearest.clusters[row] as usize].push(nearest.distances[row]);
        }
        let typical = quantile(distances.concat(), 0.5);
        let mut reaches = Vec::new();
        for distances in distances {
            let is_telling = distances.len() >= LEAST_TELLING_ROWS;
            let mut reach = quantile(distances, REACH_QUANTILE);
            if !is_telling {
                reach = reach.max(typical);
            }
            // JSON has no infinity.
            reaches.push(nearest.distance.stretch(reach, REACH_MARGIN).min(f64::MAX));
        }
        reaches
    }
}

/// Of those that tie, the first to reach its count.
fn commonest(labels: impl Iterator<Item = u32>) -> u32 {
    let mut counts = BTreeMap::new();
    let mut most = 0;
    let mut leader = 0;
    for label in labels {
        let count = counts.entry(label).or_insert(0_usize);
        *count += 1;
        if *count > most {
            most = *count;
            leader = label;
        }
    }
    leader
}

/// Up to `most` items, one from each equal stretch. The place in a stretch turns by the golden ratio, so that no
/// period in the rows' order is followed.
fn spread_over<T>(items: &[T], most: usize) -> impl Iterator<Item = &T> {
    const TURN: f64 = 0.618_033_988_749_895;
    let count = most.min(items.len());
    (0..count).map(move |at| {
        let stretch = &items[at * items.len() / count..(at + 1) * items.len() / count];
        let share = ((at + 1) as f64 * TURN).fract();
        &stretch[(share * stretch.len() as f64) as usize]
    })
}
