//! A mean silhouette and how well it is known.

/// Margins are shown to three decimals.
const THOUSANDTHS: f64 = 1e3;

#[derive(Clone, Copy)]
pub struct MeanScore {
    pub mean: f64,
    /// The half-width of the mean's 95% interval; 0 when exact.
    pub margin: f64,
}

impl MeanScore {
    /// The mean over all rows, from each cluster's. The clusters' errors are independent.
    pub fn pooled(clusters: &[Self], sizes: &[usize]) -> Self {
        let rows = sizes.iter().sum::<usize>() as f64;
        let sized = || clusters.iter().zip(sizes);
        let total: f64 = sized()
            .map(|(cluster, &size)| cluster.mean * size as f64)
            .sum();
        let squares: f64 = sized()
            .map(|(cluster, &size)| (cluster.margin * size as f64).powi(2))
            .sum();
        Self {
            mean: total / rows,
            margin: squares.sqrt() / rows,
        }
    }
}

/// `0.532`, or for an estimate `≈0.532 ±0.002`.
pub fn describe(mean: f64, margin: f64) -> String {
    if mean.is_nan() {
        "–".to_owned()
    } else if margin > 0.0 {
        // Rounded up, so that a margin never reads as zero.
        let margin = (margin * THOUSANDTHS).ceil() / THOUSANDTHS;
        format!("≈{mean:.3} ±{margin:.3}")
    } else {
        format!("{mean:.3}")
    }
}
