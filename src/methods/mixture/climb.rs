//! Expectation-maximisation: one mixture on its way up to a local optimum.

use ndarray::Array2;

use super::gaussian::{self, Covariance, Gaussian, Sums};
use super::pass::{Expectation, Rows};
use crate::error::Result;
use crate::partition::Partition;

/// A climb ends when a step gains less log-likelihood than this for each row.
const TOLERANCE: f64 = 3e-4;

/// Rows to fit, and the covariance that is added to every cluster's.
#[derive(Clone, Copy)]
pub struct Ground<'a> {
    pub rows: Rows<'a>,
    pub floor: &'a Array2<f64>,
}

pub struct Climb<'a> {
    ground: Ground<'a>,
    pub covariance: Covariance,
    pub components: Vec<Gaussian>,
    /// Of the rows under `components`.
    pub expectation: Expectation,
    has_ended: bool,
}

impl<'a> Climb<'a> {
    pub fn new(
        ground: Ground<'a>,
        covariance: Covariance,
        components: Vec<Gaussian>,
    ) -> Result<Self> {
        Ok(Self {
            expectation: ground.rows.expect(&components)?,
            ground,
            covariance,
            components,
            has_ended: false,
        })
    }

    /// Starts from a partition's clusters, unless rounding breaks their covariances.
    pub fn from_partition(
        ground: Ground<'a>,
        covariance: Covariance,
        partition: &Partition,
    ) -> Result<Option<Self>> {
        let sums = Sums::of_clusters(ground.rows.points, partition);
        Self::from_sums(ground, covariance, &sums)
    }

    pub fn from_sums(
        ground: Ground<'a>,
        covariance: Covariance,
        sums: &[Sums],
    ) -> Result<Option<Self>> {
        gaussian::estimate(sums, covariance, ground.floor)
            .map(|components| Self::new(ground, covariance, components))
            .transpose()
    }

    /// Takes up to this many steps, but none that would leave a cluster without rows.
    pub fn advance(&mut self, steps: usize) -> Result<()> {
        let least_gain = TOLERANCE * self.ground.rows.points.len() as f64;
        for _ in 0..steps {
            if self.has_ended {
                break;
            }
            self.has_ended = true;
            let estimate =
                gaussian::estimate(&self.expectation.sums, self.covariance, self.ground.floor);
            let Some(components) = estimate else { break };
            let next = Self::new(self.ground, self.covariance, components)?;
            if next.empty_clusters() <= self.empty_clusters() {
                let gain = next.expectation.log_likelihood - self.expectation.log_likelihood;
                *self = next;
                self.has_ended = gain < least_gain;
            }
        }
        Ok(())
    }

    fn empty_clusters(&self) -> usize {
        self.expectation
            .has_rows
            .iter()
            .filter(|&&has| !has)
            .count()
    }

    /// The Bayesian information criterion; lower is better.
    fn bic(&self) -> f64 {
        let points = self.ground.rows.points;
        let parameters = self
            .covariance
            .parameters(self.components.len(), points.dims());
        parameters as f64 * (points.len() as f64).ln() - 2.0 * self.expectation.log_likelihood
    }
}

/// Of the climbs with the fewest empty clusters, the one with the lowest BIC.
pub fn best<'a>(climbs: impl IntoIterator<Item = Climb<'a>>) -> Option<Climb<'a>> {
    climbs.into_iter().min_by(|a, b| {
        let by_empties = a.empty_clusters().cmp(&b.empty_clusters());
        by_empties.then(a.bic().total_cmp(&b.bic()))
    })
}
