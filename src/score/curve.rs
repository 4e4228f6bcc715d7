//! The shape of one cluster in the silhouette plot.

/// More points than any screen or figure can show.
const MOST_POINTS: usize = 400;

/// Evenly spaced quantiles of a cluster's scores, from the highest to the lowest.
pub struct Curve(Vec<f32>);

impl Curve {
    /// There must be a score.
    pub fn of(mut scores: Vec<f32>) -> Self {
        scores.sort_unstable_by(|a, b| b.total_cmp(a));
        let count = scores.len();
        let points = count.min(MOST_POINTS);
        let score_at = |point: usize| scores[point * (count - 1) / (points - 1).max(1)];
        Self((0..points).map(score_at).collect())
    }

    pub fn points(&self) -> &[f32] {
        &self.0
    }

    /// The score a `share` of the way from the best row to the worst.
    pub fn quantile(&self, share: f64) -> f64 {
        let at = (share * self.0.len() as f64) as usize;
        f64::from(self.0[at.min(self.0.len() - 1)])
    }
}
