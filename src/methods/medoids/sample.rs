//! Weighted rows that stand for all of them.

use rand::RngExt;

use crate::random::Generator;

pub struct Sample {
    pub rows: Vec<usize>,
    /// How many rows each stands for.
    pub weights: Vec<f64>,
}

impl Sample {
    pub fn whole(rows: usize) -> Self {
        Self {
            rows: (0..rows).collect(),
            weights: vec![1.0; rows],
        }
    }

    /// About `size` rows. Half are drawn by their distance from some centres, so that small far clusters survive.
    pub fn draw(distances: &[f64], size: usize, rng: &mut Generator) -> Self {
        let even_share = 1.0 / distances.len() as f64;
        let mean: f64 = distances.iter().map(|distance| distance * even_share).sum();
        let is_telling = mean.is_normal();
        let mut rows = Vec::new();
        let mut weights = Vec::new();
        for (row, distance) in distances.iter().enumerate() {
            let remoteness = if is_telling { distance / mean } else { 1.0 };
            let chance = (size as f64 * even_share * remoteness.midpoint(1.0)).min(1.0);
            if rng.random::<f64>() < chance {
                rows.push(row);
                weights.push(1.0 / chance);
            }
        }
        Self { rows, weights }
    }

    /// The same sample in a subset that begins with its rows.
    pub fn leading(&self) -> Self {
        Self {
            rows: (0..self.rows.len()).collect(),
            weights: self.weights.clone(),
        }
    }
}
