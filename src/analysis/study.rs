//! A table made ready for clustering under one set of settings.

use std::sync::Arc;

use super::auto_scale::Scaling;
use crate::distance::Space;
use crate::error::{Error, Result, refuse};
use crate::features::{self, Features, Spread};
use crate::progress::Progress;
use crate::score::Scorer;
use crate::settings::{MAX_K, Metric, Settings};
use crate::table::Table;
use crate::words::{quoted, thousands};

pub struct Study {
    pub table: Arc<Table>,
    pub settings: Settings,
    pub features: Features,
    pub scaling: Scaling,
    pub space: Space,
    /// Each feature's share of the total variance, after scaling.
    pub variance_shares: Vec<f64>,
    /// The largest valid k.
    pub max_k: usize,
}

impl Study {
    /// `kept` is a scaling decided earlier, which then stands in for `--scale`.
    pub fn new(table: Arc<Table>, settings: Settings, kept: Option<Scaling>, progress: &Progress) -> Result<Self> {
        progress.begin("Preparing", 4);
        let (mut features, mut matrix) = Features::select(&table, &settings)?;
        features::check_range(&features.spreads, |at| quoted(&table.columns[features.columns[at]].name))?;
        progress.advance(1)?;
        let scaling =
            kept.map_or_else(|| Scaling::choose(&table, &features, matrix.view(), &settings, progress), Ok)?;
        features::rescale(&mut matrix, &features.spreads, scaling.applied);
        if settings.metric == Metric::Cosine {
            features.drop_zero_rows(&table, &mut matrix)?;
            features::to_unit_length(&mut matrix);
        }
        progress.advance(1)?;
        let variances: Vec<f64> =
            Spread::of_columns(matrix.view()).iter().map(|spread| spread.sd * spread.sd).collect();
        let total = variances.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        progress.advance(1)?;
        let space = Space::new(matrix);
        let distinct = space.distinct_rows(MAX_K + 1);
        if distinct < 2 && settings.runs_kmeans() {
            let sameness = if settings.metric == Metric::Cosine { "point the same way" } else { "are identical" };
            refuse!("all rows {sameness} in their features, and 2 clusters need 2 distinct rows");
        }
        if distinct > MAX_K && settings.ks.last().is_some_and(|&k| k > MAX_K) {
            return Err(Error::Usage(format!("--k: the limit for k-means is {}", thousands(MAX_K))));
        }
        if settings.labels.is_empty() && settings.ks.first().is_some_and(|&k| k > distinct) {
            refuse!("--k: with {distinct} distinct rows, k can be 2 to {distinct}");
        }
        let variance_shares = variances.iter().map(|variance| variance / total).collect();
        Ok(Self { table, settings, features, scaling, space, variance_shares, max_k: distinct.min(MAX_K) })
    }

    pub fn scorer<'a>(&'a self, progress: &'a Progress) -> Scorer<'a> {
        Scorer { space: &self.space, metric: self.settings.metric, progress }
    }

    /// A point by its row number, with what the table calls it if anything.
    pub fn caption(&self, point: usize) -> (usize, Option<String>) {
        let row = self.features.rows[point] as usize;
        let text = self.features.caption.map(|column| self.table.cell(row, column).trim().to_owned());
        (row + 1, text.filter(|text| !text.is_empty()))
    }

    /// Among numbers, a stray word counts as missing too.
    pub fn missing_cells(&self, column: usize) -> usize {
        let tally = self.table.columns[column].tally;
        let has_numbers = tally.is_numeric() || self.variance_share(column).is_some();
        self.table.rows() - tally.numbers - if has_numbers { 0 } else { tally.words }
    }

    /// A column's share of the total variance, if it is a feature.
    pub fn variance_share(&self, column: usize) -> Option<f64> {
        self.features.columns.binary_search(&column).ok().map(|feature| self.variance_shares[feature])
    }
}
