//! One set of centres, and the two kinds of step that take it to a local optimum.

use fearless_simd::Level;

use super::assign::Nearest;
use crate::error::Result;
use crate::geometry::{Points, Real, squared_distance};
use crate::progress::Progress;

const MAX_LLOYD_STEPS: usize = 300;
const MAX_HARTIGAN_ROUNDS: usize = 20;
const MOMENTUM: f64 = 0.8;

/// The points to cluster, each standing for one row or for `weights` rows.
#[derive(Clone, Copy)]
pub struct Data<'a, T> {
    pub points: &'a Points<T>,
    pub weights: Option<&'a [T]>,
    pub level: Level,
    pub progress: &'a Progress,
}

impl<T: Real> Data<'_, T> {
    pub fn weight(&self, point: usize) -> f64 {
        self.weights.map_or(1.0, |weights| weights[point].into())
    }

    /// The weighted sum of one value for each point.
    pub fn total(&self, values: &[T]) -> f64 {
        let values = &values[..self.points.len()];
        // Separate sums let the compiler use vectors.
        let mut sums = [0.0; 8];
        for (at, eight) in values.chunks(8).enumerate() {
            match self.weights {
                Some(weights) => {
                    let products = eight
                        .iter()
                        .zip(&weights[at * 8..])
                        .map(|(&value, &weight)| (value * weight).into());
                    sums.iter_mut()
                        .zip(products)
                        .for_each(|(sum, product): (_, f64)| *sum += product);
                }
                None => sums
                    .iter_mut()
                    .zip(eight)
                    .for_each(|(sum, &value)| *sum += value.into()),
            }
        }
        sums.iter().sum()
    }
}

/// The running sum and weight of each cluster's points.
#[derive(Clone)]
pub struct Totals {
    sums: Vec<f64>,
    pub masses: Vec<f64>,
}

impl Totals {
    pub fn of<T: Real>(data: Data<'_, T>, k: usize, label: impl Fn(usize) -> usize) -> Self {
        let mut totals = Self {
            sums: vec![0.0; k * data.points.dims()],
            masses: vec![0.0; k],
        };
        for point in 0..data.points.len() {
            totals.add(label(point), data.points.row(point), data.weight(point));
        }
        totals
    }

    fn add<T: Real>(&mut self, cluster: usize, row: &[T], weight: f64) {
        self.masses[cluster] += weight;
        for (sum, &value) in self.sums[cluster * row.len()..].iter_mut().zip(row) {
            *sum += weight * value.into();
        }
    }

    pub fn mean<T: Real>(&self, cluster: usize, dims: usize) -> impl Iterator<Item = T> {
        let share = 1.0 / self.masses[cluster];
        self.sums[cluster * dims..][..dims]
            .iter()
            .map(move |sum| T::from_f64(sum * share))
    }
}

/// Where the means were at the last step, and how they had moved to get there.
struct Drift<T> {
    means: Vec<T>,
    moves: Vec<T>,
}

impl<T: Real> Drift<T> {
    fn new(centers: &[T]) -> Self {
        Self {
            means: centers.to_vec(),
            moves: vec![T::default(); centers.len()],
        }
    }

    /// Pushes on each mean that has moved the same way twice, and tells whether any has.
    fn overshoot(&mut self, means: &mut [T], dims: usize) -> bool {
        let mut any = false;
        for ((means, earlier), moves) in means
            .chunks_mut(dims)
            .zip(self.means.chunks_mut(dims))
            .zip(self.moves.chunks_mut(dims))
        {
            let mut agreement = T::default();
            for ((&mean, earlier), moved) in means.iter().zip(earlier).zip(&mut *moves) {
                agreement += *moved * (mean - *earlier);
                (*moved, *earlier) = (mean - *earlier, mean);
            }
            if agreement > T::default() {
                means
                    .iter_mut()
                    .zip(moves)
                    .for_each(|(mean, moved)| *mean += *moved * T::from_f64(MOMENTUM));
                any = true;
            }
        }
        any
    }
}

/// No cluster is ever empty.
#[derive(Clone)]
pub struct Fit<'a, T> {
    pub data: Data<'a, T>,
    centers: Vec<T>,
    pub nearest: Nearest<T>,
    totals: Totals,
    inertia: f64,
}

impl<'a, T: Real> Fit<'a, T> {
    pub fn new(data: Data<'a, T>, centers: Vec<T>) -> Result<Self> {
        let nearest = Nearest::among(data, &centers)?;
        let totals = Totals::of(data, centers.len() / data.points.dims(), |point| {
            nearest.label(point)
        });
        let mut fit = Self {
            inertia: data.total(&nearest.distances),
            data,
            centers,
            nearest,
            totals,
        };
        fit.fill_empty_clusters();
        Ok(fit)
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

    /// What moving each centre to the nearest of another fit's would add to the inertia.
    pub fn distance_to(&self, other: &Self) -> f64 {
        let gap = |own: usize| {
            (0..other.k())
                .map(|far| squared_distance(self.center(own), other.center(far)))
                .fold(f64::INFINITY, f64::min)
        };
        (0..self.k())
            .map(|own| self.totals.masses[own] * gap(own))
            .sum()
    }

    pub fn labels(&self) -> impl Iterator<Item = usize> {
        (0..self.data.points.len()).map(|point| self.nearest.label(point))
    }

    /// Lloyd's iteration: centres go to their means, then points to their nearest centres.
    ///
    /// A mean that keeps drifting one way, as when a cloud is being cut, is overshot to save steps.
    pub fn converge(&mut self, tolerance: f64) -> Result<()> {
        let mut drift = Drift::new(&self.centers);
        for step in 1..=MAX_LLOYD_STEPS {
            let gain: f64 = (0..self.k()).map(|cluster| self.recenter(cluster)).sum();
            let is_last = gain <= tolerance * self.inertia || step == MAX_LLOYD_STEPS;
            let overshot = !is_last
                && self.data.points.len() > 100 * self.k()
                && drift.overshoot(&mut self.centers, self.data.points.dims());
            let departures = self.nearest.update(self.data, &self.centers)?;
            if size_of::<T>() == size_of::<f64>() {
                // Double precision is used on extreme ranges, where taking a far point out of a sum wrecks it.
                self.totals = Totals::of(self.data, self.k(), |point| self.nearest.label(point));
            } else {
                departures.iter().for_each(|moved| {
                    self.transfer(moved.point, moved.from, self.nearest.label(moved.point))
                });
            }
            self.fill_empty_clusters();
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
            let others = self.nearest.runners_up(self.data, &self.centers)?;
            let mut moved = false;
            for point in 0..self.data.points.len() {
                let (from, to) = (self.nearest.label(point), others.label(point));
                let pays = |fit: &Self, own: f64, other: f64| {
                    let (weight, masses) = (fit.data.weight(point), &fit.totals.masses);
                    masses[from] > weight
                        && other * (masses[to] / (masses[to] + weight))
                            < own * (masses[from] / (masses[from] - weight))
                };
                let distance =
                    |cluster| squared_distance(self.data.points.row(point), self.center(cluster));
                // The scan's distances find candidates; earlier moves may have shifted the centres since.
                if pays(
                    self,
                    self.nearest.distances[point].into(),
                    others.distances[point].into(),
                ) && pays(self, distance(from), distance(to))
                {
                    self.reassign(point, to);
                    moved = true;
                }
            }
            if !moved {
                break;
            }
            self.converge(tolerance)?;
            if before - self.inertia <= 10.0 * tolerance * before {
                break;
            }
        }
        Ok(())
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
        let (row, weight) = (self.data.points.row(point), self.data.weight(point));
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
            let spare = |&point: &usize| {
                self.totals.masses[self.nearest.label(point)] > self.data.weight(point)
            };
            let error =
                |&point: &usize| self.data.weight(point) * self.nearest.distances[point].into();
            if let Some(worst) = (0..self.data.points.len())
                .filter(spare)
                .max_by(|a, b| error(a).total_cmp(&error(b)))
            {
                let dims = self.data.points.dims();
                self.totals.sums[empty * dims..][..dims].fill(0.0);
                self.reassign(worst, empty);
                self.nearest.distances[worst] = T::default();
            }
        }
    }
}
