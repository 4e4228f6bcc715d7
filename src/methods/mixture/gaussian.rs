//! A mixture's components, and their estimates from sums over rows: the M step.

use std::f64::consts::TAU;

use nalgebra::DMatrix;
use ndarray::Array2;

use crate::geometry::Points;
use crate::partition::Partition;

/// Each cluster's own covariance counts this many rows of the pooled one, so that a few rows cannot make it flat.
pub const POOLED_ROWS: f64 = 1.0;
/// Keeps a component that has lost all its rows finite.
const LEAST_MASS: f64 = 1e-9;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Covariance {
    /// One for all clusters.
    Shared,
    /// One for each.
    Full,
}

impl Covariance {
    /// How many free parameters a mixture has.
    pub fn parameters(self, k: usize, dims: usize) -> usize {
        let matrices = match self {
            Self::Shared => 1,
            Self::Full => k,
        };
        (k - 1) + k * dims + matrices * triangle(dims)
    }
}

/// The entries in a lower triangle. Triangles are stored row after row, so this is also where a row starts.
#[inline(always)]
pub fn triangle(dims: usize) -> usize {
    dims * (dims + 1) / 2
}

#[derive(Clone, Debug, PartialEq)]
pub struct Gaussian {
    pub mean: Vec<f64>,
    /// The lower triangle that turns a step from the mean into independent unit normals.
    pub whitener: Vec<f64>,
    /// The log of the component's weight times its density at its mean.
    pub log_peak: f64,
}

impl Gaussian {
    /// `None` unless the covariance is positive definite.
    fn new(weight: f64, mean: Vec<f64>, covariance: DMatrix<f64>) -> Option<Self> {
        let dims = mean.len();
        let root = covariance.cholesky()?.unpack();
        let inverse = root.solve_lower_triangular(&DMatrix::identity(dims, dims))?;
        let log_volume: f64 = root.diagonal().iter().map(|sd| sd.ln()).sum();
        let places = (0..dims).flat_map(|row| (0..=row).map(move |column| (row, column)));
        Some(Self {
            mean,
            whitener: places.map(|place| inverse[place]).collect(),
            log_peak: weight.ln() - log_volume - dims as f64 / 2.0 * TAU.ln(),
        })
    }
}

/// Weighted sums of one component's rows, taken as steps from an anchor near them, which keeps their precision.
#[derive(Clone)]
pub struct Sums {
    pub anchor: Vec<f64>,
    pub mass: f64,
    pub steps: Vec<f64>,
    /// The lower triangle of the steps' products.
    pub products: Vec<f64>,
}

impl Sums {
    pub fn about(anchor: &[f64]) -> Self {
        Self {
            anchor: anchor.to_vec(),
            mass: 0.0,
            steps: vec![0.0; anchor.len()],
            products: vec![0.0; triangle(anchor.len())],
        }
    }

    pub fn of_clusters(points: &Points<f64>, partition: &Partition) -> Vec<Self> {
        let firsts = partition.first_rows().iter();
        let mut clusters: Vec<Self> = firsts.map(|&row| Self::about(points.row(row))).collect();
        let mut step = vec![0.0; points.dims()];
        for (row, cluster) in partition.assigned() {
            let sums = &mut clusters[cluster];
            sums.mass += 1.0;
            for (dim, value) in points.row(row).iter().enumerate() {
                let own = value - sums.anchor[dim];
                step[dim] = own;
                sums.steps[dim] += own;
                for (product, other) in sums.products[triangle(dim)..].iter_mut().zip(&step[..=dim])
                {
                    *product += own * other;
                }
            }
        }
        clusters
    }

    /// Both must have the same anchor.
    pub fn add(&mut self, other: &Self) {
        self.mass += other.mass;
        let own = self.steps.iter_mut().chain(&mut self.products);
        for (sum, part) in own.zip(other.steps.iter().chain(&other.products)) {
            *sum += part;
        }
    }

    fn safe_mass(&self) -> f64 {
        self.mass.max(LEAST_MASS)
    }

    fn mean(&self) -> Vec<f64> {
        let pairs = self.anchor.iter().zip(&self.steps);
        pairs
            .map(|(anchor, sum)| anchor + sum / self.safe_mass())
            .collect()
    }

    /// The sum of products about the mean.
    fn scatter(&self) -> DMatrix<f64> {
        let dims = self.steps.len();
        DMatrix::from_fn(dims, dims, |a, b| {
            self.products[triangle(a.max(b)) + a.min(b)]
                - self.steps[a] * self.steps[b] / self.safe_mass()
        })
    }
}

/// The components that fit these sums, with `floor` added to each covariance. `None` if rounding breaks one.
pub fn estimate(
    sums: &[Sums],
    covariance: Covariance,
    floor: &Array2<f64>,
) -> Option<Vec<Gaussian>> {
    let floor = crate::algebra::to_nalgebra(floor.view());
    let total: f64 = sums.iter().map(Sums::safe_mass).sum();
    let scatters: Vec<_> = sums.iter().map(Sums::scatter).collect();
    let pooled = scatters.iter().sum::<DMatrix<f64>>() / total;
    let mut components = Vec::with_capacity(sums.len());
    for (own, scatter) in sums.iter().zip(scatters) {
        let matrix = match covariance {
            Covariance::Shared => pooled.clone(),
            Covariance::Full => (scatter + &pooled * POOLED_ROWS) / (own.mass + POOLED_ROWS),
        };
        components.push(Gaussian::new(
            own.safe_mass() / total,
            own.mean(),
            matrix + &floor,
        )?);
    }
    Some(components)
}
