//! One set of centres, and the two kinds of step that take it to a local optimum.

use super::assign::{Departure, Nearest};
use super::drift::Drift;
use super::weighted::{ClusterSums, WeightedPoints};
use crate::error::Result;
use crate::geometry::{Real, squared_distance};

/// While optima are searched for, Lloyd's iteration stops when a step gains less than this share of the inertia.
pub const SEARCH_TOLERANCE: f64 = 1e-5;
/// Backstops for a descent that creeps on without meeting its tolerance.
const MAX_LLOYD_STEPS: usize = 300;
const MAX_HARTIGAN_ROUNDS: usize = 20;
/// A round of single moves costs several of Lloyd's steps, so it must gain this many times as much.
const HARTIGAN_TOLERANCE_FACTOR: f64 = 10.0;
/// The mean of a smaller cluster jumps with each point, and has no drift to follow.
const LEAST_POINTS_TO_DRIFT: usize = 100;

/// Centres, with the points that belong to each. No cluster is ever empty.
#[derive(Clone)]
pub struct Solution<'a, T> {
    pub data: WeightedPoints<'a, T>,
    centers: Vec<T>,
    pub nearest: Nearest<T>,
    totals: ClusterSums,
    inertia: f64,
}

impl<'a, T: Real> Solution<'a, T> {
    pub fn new(data: WeightedPoints<'a, T>, centers: Vec<T>) -> Result<Self> {
        let nearest = Nearest::among(data, &centers)?;
        let k = centers.len() / data.points.dims();
        let totals = ClusterSums::of(data, k, |point| nearest.label(point));
        let mut solution = Self {
            inertia: data.total(&nearest.distances),
            data,
            centers,
            nearest,
            totals,
        };
        solution.fill_empty_clusters();
        Ok(solution)
    }

    pub fn k(&self) -> usize {
        self.totals.masses.len()
    }

    pub fn centers(&self) -> &[T] {
        &self.centers
    }

    pub fn center(&self, cluster: usize) -> &[T] {
        let dims = self.data.points.dims();
        &self.centers[cluster * dims..][..dims]
    }

    pub fn inertia(&self) -> f64 {
        self.inertia
    }

    /// What a point adds to the inertia.
    pub fn error(&self, point: usize) -> f64 {
        self.data.weight(point) * self.nearest.distances[point].into()
    }

    /// What moving each centre to the nearest of another solution's would add to the inertia.
    pub fn distance_to(&self, other: &Self) -> f64 {
        (0..self.k())
            .map(|own| self.totals.masses[own] * other.gap_to(self.center(own)))
            .sum()
    }

    /// The squared distance from a place to the nearest centre.
    fn gap_to(&self, place: &[T]) -> f64 {
        (0..self.k())
            .map(|cluster| squared_distance(place, self.center(cluster)))
            .fold(f64::INFINITY, f64::min)
    }

    pub fn labels(&self) -> impl Iterator<Item = usize> {
        (0..self.data.points.len()).map(|point| self.nearest.label(point))
    }

    /// Lloyd's iteration: centres go to their means, then points to their nearest centres.
    pub fn converge(&mut self, tolerance: f64) -> Result<()> {
        let dims = self.data.points.dims();
        let may_drift = self.data.points.len() > LEAST_POINTS_TO_DRIFT * self.k();
        let mut drift = Drift::new(&self.centers);
        for step in 1..=MAX_LLOYD_STEPS {
            let mut gain = 0.0;
            for cluster in 0..self.k() {
                gain += self.recenter(cluster);
            }
            let is_last = gain <= tolerance * self.inertia || step == MAX_LLOYD_STEPS;
            let mut overshot = false;
            if may_drift && !is_last {
                overshot = drift.overshoot(&mut self.centers, dims);
            }
            let departures = self.nearest.update(self.data, &self.centers)?;
            self.update_totals(&departures);
            self.fill_empty_clusters();
            // Here the inertia only scales the tolerance, and after the first step it changes little.
            if step == 1 {
                self.inertia = self.data.total(&self.nearest.distances);
            }
            if is_last || (departures.is_empty() && !overshot) {
                break;
            }
        }
        self.inertia = self.data.total(&self.nearest.distances);
        Ok(())
    }

    /// Converges, then makes the single moves that pay only once the centres follow them (Hartigan's).
    /// Lloyd's iteration misses those in small clusters and in many dimensions.
    pub fn settle(&mut self, tolerance: f64) -> Result<()> {
        self.converge(tolerance)?;
        for _ in 0..MAX_HARTIGAN_ROUNDS {
            let before = self.inertia;
            let moved = self.make_single_moves()?;
            if !moved {
                break;
            }
            self.converge(tolerance)?;
            if before - self.inertia <= HARTIGAN_TOLERANCE_FACTOR * tolerance * before {
                break;
            }
        }
        Ok(())
    }

    /// Moves each point to its runner-up where that pays, and tells whether any moved.
    fn make_single_moves(&mut self) -> Result<bool> {
        let others = self.nearest.runners_up(self.data, &self.centers)?;
        let mut moved = false;
        for point in 0..self.data.points.len() {
            let from = self.nearest.label(point);
            let to = others.label(point);
            let weight = self.data.weight(point);
            let own = self.nearest.distances[point].into();
            let other = others.distances[point].into();
            if !self.move_pays(weight, (from, own), (to, other)) {
                continue;
            }
            // The scan only finds candidates: earlier moves may have shifted the centres since.
            let row = self.data.points.row(point);
            let own = squared_distance(row, self.center(from));
            let other = squared_distance(row, self.center(to));
            if self.move_pays(weight, (from, own), (to, other)) {
                self.reassign(point, to);
                moved = true;
            }
        }
        Ok(moved)
    }

    /// Whether a point lowers the inertia by changing cluster, once both centres have followed.
    /// Each cluster comes with the point's squared distance to its centre.
    #[inline(always)]
    fn move_pays(&self, weight: f64, (from, own): (usize, f64), (to, other): (usize, f64)) -> bool {
        let masses = &self.totals.masses;
        if masses[from] <= weight {
            return false;
        }
        let cost_of_joining = other * (masses[to] / (masses[to] + weight));
        let gain_of_leaving = own * (masses[from] / (masses[from] - weight));
        cost_of_joining < gain_of_leaving
    }

    fn update_totals(&mut self, departures: &[Departure]) {
        // Double precision is used on extreme ranges, where taking a far point out of a sum wrecks it.
        if size_of::<T>() == size_of::<f64>() {
            self.totals = ClusterSums::of(self.data, self.k(), |point| self.nearest.label(point));
            return;
        }
        for &Departure { point, from } in departures {
            self.transfer(point, from, self.nearest.label(point));
        }
    }

    /// Puts a centre on its mean, and returns the inertia that this saves.
    fn recenter(&mut self, cluster: usize) -> f64 {
        let dims = self.data.points.dims();
        let mut shift = T::default();
        for (center, mean) in self.centers[cluster * dims..]
            .iter_mut()
            .zip(self.totals.mean::<T>(cluster, dims))
        {
            shift += (*center - mean) * (*center - mean);
            *center = mean;
        }
        shift.into() * self.totals.masses[cluster]
    }

    fn transfer(&mut self, point: usize, from: usize, to: usize) {
        let row = self.data.points.row(point);
        let weight = self.data.weight(point);
        self.totals.add(from, row, -weight);
        self.totals.add(to, row, weight);
    }

    fn reassign(&mut self, point: usize, to: usize) {
        let from = self.nearest.label(point);
        self.transfer(point, from, to);
        self.nearest.set_label(point, to);
        self.recenter(from);
        self.recenter(to);
    }

    /// Gives each empty cluster the worst-placed point that another can spare.
    fn fill_empty_clusters(&mut self) {
        for empty in 0..self.k() {
            if self.totals.masses[empty] > 0.0 {
                continue;
            }
            if let Some(worst) = self.worst_spare_point() {
                self.totals.clear_sum(empty, self.data.points.dims());
                self.reassign(worst, empty);
                self.nearest.distances[worst] = T::default();
            }
        }
    }

    fn worst_spare_point(&self) -> Option<usize> {
        let has_company = |&point: &usize| {
            self.totals.masses[self.nearest.label(point)] > self.data.weight(point)
        };
        (0..self.data.points.len())
            .filter(has_company)
            .max_by(|&a, &b| self.error(a).total_cmp(&self.error(b)))
    }
}
