//! A table made ready for clustering under one set of settings.

use std::sync::Arc;

use ndarray::{ArcArray2, ArrayView2};

use super::auto_scale::{Scaling, Unscaled};
use super::model::{self, Model, Placement};
use crate::error::{Error, Result, refuse};
use crate::geometry::{self, Geometry};
use crate::methods::{self, Effort, Task, Trees};
use crate::partition::Grouping;
use crate::prepare::{self, Features, Role, Spread};
use crate::progress::Progress;
use crate::score::Scorer;
use crate::settings::{MAX_K, Method, Metric, Missing, Settings};
use crate::table::Table;
use crate::words::{quoted, thousands};

pub struct Study {
    pub table: Arc<Table>,
    pub settings: Settings,
    /// The one that applies, whether asked for or chosen.
    pub metric: Metric,
    pub features: Features,
    /// The table column of each given labelling.
    pub label_columns: Vec<usize>,
    pub scaling: Scaling,
    pub(super) logged: Vec<usize>,
    pub geometry: Box<dyn Geometry>,
    /// Each feature's share of the total variance, after scaling.
    pub variance_shares: Vec<f64>,
    /// The largest valid k.
    pub max_k: usize,
    pub trees: Trees,
    /// Under `--model`, where it put the rows. That is then the only clustering.
    pub placement: Option<Placement>,
}

impl Study {
    /// `kept` is a scaling decided earlier, which then stands in for `--scale`.
    pub fn new(
        table: Arc<Table>,
        mut settings: Settings,
        kept: Option<Scaling>,
        progress: &Progress,
    ) -> Result<Self> {
        if let Some(fault) = super::naming::fault_in(&settings.names) {
            return Err(Error::Usage(format!("--names: {fault}")));
        }
        if let Some(file) = &settings.model {
            return model::study(Model::read(file)?, table, settings, progress);
        }
        progress.begin("Preparing", 4);
        let (mut features, mut matrix) = Features::select(&table, &settings)?;
        let metric = features.metric;
        settings.resolve_methods(metric);
        super::plan::check_metric(&settings, metric)?;
        let name = |feature: usize| table.columns[features.columns[feature]].name.clone();
        prepare::check_range(&features.spreads, |feature| quoted(&name(feature)))?;
        progress.advance(1)?;

        let mut logged = chosen_logs(&table, &settings, &features)?;
        let mut spreads = features.spreads.clone();
        take_logs(&logged, &mut features, &mut matrix, &mut spreads);
        let scaling = match kept {
            Some(scaling) => scaling,
            None => {
                let unscaled = Unscaled {
                    matrix: matrix.view(),
                    spreads: &spreads,
                    table: &table,
                    metric,
                    columns: &features.columns,
                };
                Scaling::choose(&unscaled, &settings, progress)?
            }
        };
        if settings.log.is_empty() {
            logged.clone_from(&scaling.long_tailed);
            logged.retain(|column| features.columns.binary_search(column).is_ok());
            take_logs(&logged, &mut features, &mut matrix, &mut spreads);
        }
        features
            .preparation
            .scale(scaling.applied, &spreads, &mut matrix);
        // After this a dimension is no longer a feature.
        let mut shares = None;
        if let Some(count) = settings.pca {
            shares = Some(variance_shares(&features, matrix.view()));
            features.preparation.project(count, &mut matrix, progress)?;
        }
        features.admit(&table, &mut matrix)?;
        features.suit(metric, &mut matrix)?;
        progress.advance(1)?;
        let variance_shares = shares.unwrap_or_else(|| variance_shares(&features, matrix.view()));
        progress.advance(1)?;

        let geometry = geometry::with_categories(metric, matrix, &features.categories);
        let distinct = geometry.distinct_rows(MAX_K + 1);
        check_ks(&settings, metric, distinct)?;
        Ok(Self {
            label_columns: table.find_columns("--labels", &settings.labels)?,
            table,
            settings,
            metric,
            features,
            scaling,
            logged,
            geometry,
            variance_shares,
            max_k: distinct.min(MAX_K),
            trees: Trees::default(),
            placement: None,
        })
    }

    pub fn cluster(
        &self,
        method: Method,
        ks: &[usize],
        progress: &Progress,
    ) -> Result<Vec<Grouping>> {
        methods::of(method).cluster(Task {
            geometry: &*self.geometry,
            ks,
            seed: self.settings.seed,
            effort: Effort::Thorough,
            progress,
            trees: Some(&self.trees),
        })
    }

    pub fn scorer<'a>(&'a self, progress: &'a Progress) -> Scorer<'a> {
        Scorer {
            geometry: &*self.geometry,
            progress,
        }
    }

    /// What was done with gaps. Never [`Missing::Auto`].
    pub fn applied_missing(&self) -> Missing {
        self.features.missing
    }

    /// How many of the rows used had a gap filled.
    pub fn rows_filled(&self) -> usize {
        self.features.rows_filled
    }

    /// The table columns that were put on a log scale one by one.
    pub fn logged(&self) -> Vec<usize> {
        self.logged.clone()
    }

    /// An id column whose values repeat, and how many rows share an id with another.
    pub fn repeated_ids(&self) -> Option<(usize, usize)> {
        self.features.repeated_ids(&self.table)
    }

    /// Points times features: a measure of how long work on it takes.
    pub fn cells(&self) -> usize {
        self.geometry.len() * self.features.columns.len()
    }

    /// A point by its row number, with what the table calls it if anything.
    pub fn caption(&self, point: usize) -> (usize, Option<String>) {
        let row = self.features.rows[point] as usize;
        let cell = self
            .features
            .caption
            .map(|column| self.table.cell(row, column).trim().to_owned());
        (row + 1, cell.filter(|cell| !cell.is_empty()))
    }

    /// Among numbers, a stray word counts as missing too. In a category, `None` is a level.
    pub fn missing_cells(&self, column: usize) -> usize {
        let tally = self.table.columns[column].tally;
        let feature = self.features.columns.binary_search(&column);
        let has_levels = match feature {
            Ok(feature) => self.features.is_category(feature),
            Err(_) => self.features.roles[column].role == Role::Category,
        };
        let present = if has_levels {
            tally.with_level()
        } else if feature.is_ok() || tally.is_numeric() {
            tally.numbers
        } else {
            tally.numbers + tally.words
        };
        self.table.rows() - present + self.features.coded_cells(column)
    }

    /// A column's share of the total variance, if it is a feature.
    pub fn variance_share(&self, column: usize) -> Option<f64> {
        let feature = self.features.columns.binary_search(&column).ok()?;
        Some(self.variance_shares[feature])
    }
}

/// The table columns that `--log` names, ascending.
fn chosen_logs(table: &Table, settings: &Settings, features: &Features) -> Result<Vec<usize>> {
    if settings.log == ["none"] && !features.names(table).any(|name| name == "none") {
        return Ok(Vec::new());
    }
    let mut columns = table.find_columns("--log", &settings.log)?;
    columns.sort_unstable();
    for &column in &columns {
        let feature = features.columns.binary_search(&column);
        if feature.is_ok_and(|feature| features.is_category(feature)) {
            let name = quoted(&table.columns[column].name);
            return Err(Error::Usage(format!("--log: {name} is a category")));
        }
        if feature.is_err() {
            let name = quoted(&table.columns[column].name);
            let reason = &features.roles[column].reason;
            return Err(Error::Usage(format!(
                "--log: {name} is not a feature ({reason})"
            )));
        }
    }
    Ok(columns)
}

/// Puts these table columns on a log scale, and keeps `spreads` those of the matrix.
fn take_logs(
    columns: &[usize],
    features: &mut Features,
    matrix: &mut ArcArray2<f64>,
    spreads: &mut Vec<Spread>,
) {
    if columns.is_empty() {
        return;
    }
    let place = |column| features.columns.binary_search(column).ok();
    let places: Vec<usize> = columns.iter().filter_map(place).collect();
    features.preparation.log(&places, matrix);
    *spreads = Spread::of_columns(matrix.view());
}

pub(super) fn variance_shares(features: &Features, matrix: ArrayView2<'_, f64>) -> Vec<f64> {
    let variances: Vec<f64> = match features.metric {
        Metric::Precomputed => vec![1.0; features.columns.len()],
        Metric::Gower => gower_variances(features, matrix),
        Metric::Haversine => {
            let mut variances = super::places::variances(matrix).to_vec();
            // The matrix has latitude first, whatever the features' order.
            if features
                .place
                .is_some_and(|[latitude, longitude]| longitude < latitude)
            {
                variances.reverse();
            }
            variances
        }
        _ => Spread::of_columns(matrix).iter().map(variance).collect(),
    };
    let total = variances.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    variances.iter().map(|variance| variance / total).collect()
}

fn variance(spread: &Spread) -> f64 {
    spread.sd * spread.sd
}

/// Half the mean squared difference between two rows, as Gower measures each feature's.
fn gower_variances(features: &Features, matrix: ArrayView2<'_, f64>) -> Vec<f64> {
    let mut variances = Vec::new();
    for (feature, spread) in Spread::of_columns(matrix).iter().enumerate() {
        if !features.is_category(feature) {
            variances.push((spread.sd / spread.range().max(f64::MIN_POSITIVE)).powi(2));
            continue;
        }
        let mut shares = vec![0.0; spread.max as usize + 1];
        for &code in matrix.column(feature) {
            shares[code as usize] += 1.0 / matrix.nrows() as f64;
        }
        let matching: f64 = shares.iter().map(|share| share * share).sum();
        variances.push((1.0 - matching).max(0.0) / 2.0);
    }
    variances
}

/// Refuses a request that leaves nothing to compute, or goes past the limit.
fn check_ks(settings: &Settings, metric: Metric, distinct: usize) -> Result<()> {
    if distinct < 2 && settings.finds_clusters() {
        let sameness = if metric.compares_directions() {
            "point the same way"
        } else {
            "are identical"
        };
        refuse!("all rows {sameness} in their features, and 2 clusters need 2 distinct rows");
    }
    if distinct > MAX_K && settings.ks.last().is_some_and(|&k| k > MAX_K) {
        let method = settings.method_under(metric).title();
        return Err(Error::Usage(format!(
            "--k: the limit for {method} is {}",
            thousands(MAX_K)
        )));
    }
    if settings.labels.is_empty() && settings.ks.first().is_some_and(|&k| k > distinct) {
        refuse!("--k: with {distinct} distinct rows, k can be 2 to {distinct}");
    }
    Ok(())
}
