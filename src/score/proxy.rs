//! A cheap stand-in for every row's silhouette, and the estimates that a sample's errors give.

use super::mean::MeanScore;
use crate::partition::Partition;

/// So many rows give a cluster a fair estimate.
pub const FROM_EACH_CLUSTER: usize = 50;
/// Student's t for 95% at that many rows.
const T_95: f64 = 2.01;
/// The proxies are kept in f32, so no estimate is closer than this.
const LEAST_MARGIN: f64 = 1e-6;

/// The root-mean-square silhouette of every row, and its mean in each cluster.
pub struct Proxy {
    pub rows: Vec<f32>,
    means: Vec<f64>,
}

impl Proxy {
    pub fn new(partition: &Partition, rows: Vec<f32>) -> Self {
        let mut means = vec![0.0; partition.k()];
        for (row, cluster) in partition.assigned() {
            means[cluster] += f64::from(rows[row]);
        }
        for (sum, &size) in means.iter_mut().zip(partition.sizes()) {
            *sum /= size as f64;
        }
        Self { rows, means }
    }

    /// The mean of a cluster of `size` rows, from some of those rows and their exact scores.
    pub fn estimate(
        &self,
        cluster: usize,
        size: usize,
        scored: impl Iterator<Item = (usize, f64)>,
    ) -> MeanScore {
        let errors: Vec<f64> = scored
            .map(|(row, s)| s - f64::from(self.rows[row]))
            .collect();
        let count = errors.len() as f64;
        let bias = errors.iter().sum::<f64>() / count;
        let variance = central_moment(&errors, bias, 2);
        let skew =
            central_moment(&errors, bias, 3).abs() / variance.powf(1.5).max(f64::MIN_POSITIVE);
        // Skewed errors need a wider interval (Johnson's correction).
        let t = students_t(count);
        let reach = t + skew * (2.0 * t * t + 1.0) / (6.0 * count.sqrt());
        let unsampled_share = 1.0 - count / size as f64;
        let standard_error = (variance / count * unsampled_share).sqrt();
        MeanScore {
            mean: (self.means[cluster] + bias).clamp(-1.0, 1.0),
            margin: (reach * standard_error).max(LEAST_MARGIN),
        }
    }
}

/// For 95%, within a percent from three rows on, and never under that for a fair estimate.
fn students_t(rows: f64) -> f64 {
    /// The normal value, and then those of the powers of one over the degrees of freedom.
    const TERMS: [f64; 4] = [1.96, 2.37, 2.82, 3.6];
    let inverse = 1.0 / (rows - 1.0);
    let t = TERMS
        .iter()
        .rev()
        .fold(0.0, |sum, term| sum * inverse + term);
    t.max(T_95)
}

fn central_moment(values: &[f64], mean: f64, power: i32) -> f64 {
    let total: f64 = values.iter().map(|value| (value - mean).powi(power)).sum();
    total / (values.len() as f64 - 1.0)
}
