//! A table made ready for clustering under one set of settings.

use std::sync::Arc;

use super::auto_scale::Scaling;
use crate::error::{Error, Result, refuse};
use crate::geometry::Space;
use crate::prepare::{self, Features, Spread};
use crate::progress::Progress;
use crate::score::Scorer;
use crate::settings::{MAX_K, Metric, Settings};
use crate::table::Table;
use crate::words::{list, quoted, thousands};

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
    pub fn new(
        table: Arc<Table>,
        settings: Settings,
        kept: Option<Scaling>,
        progress: &Progress,
    ) -> Result<Self> {
        progress.begin("Preparing", 4);
        let (mut features, mut matrix) = Features::select(&table, &settings)?;
        prepare::check_range(&features.spreads, |at| {
            quoted(&table.columns[features.columns[at]].name)
        })?;
        progress.advance(1)?;
        let scaling = kept.map_or_else(
            || Scaling::choose(&table, &features, matrix.view(), &settings, progress),
            Ok,
        )?;
        prepare::rescale(&mut matrix, &features.spreads, scaling.applied);
        if settings.metric == Metric::Cosine {
            features.drop_zero_rows(&table, &mut matrix)?;
            prepare::to_unit_length(&mut matrix);
        }
        progress.advance(1)?;
        let variances: Vec<f64> = Spread::of_columns(matrix.view())
            .iter()
            .map(|spread| spread.sd * spread.sd)
            .collect();
        let total = variances.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        progress.advance(1)?;
        let space = Space::new(matrix);
        let distinct = space.distinct_rows(MAX_K + 1);
        if distinct < 2 && settings.finds_clusters() {
            let sameness = if settings.metric == Metric::Cosine {
                "point the same way"
            } else {
                "are identical"
            };
            refuse!("all rows {sameness} in their features, and 2 clusters need 2 distinct rows");
        }
        if distinct > MAX_K && settings.ks.last().is_some_and(|&k| k > MAX_K) {
            return Err(Error::Usage(format!(
                "--k: the limit for k-means is {}",
                thousands(MAX_K)
            )));
        }
        if settings.labels.is_empty() && settings.ks.first().is_some_and(|&k| k > distinct) {
            refuse!("--k: with {distinct} distinct rows, k can be 2 to {distinct}");
        }
        let variance_shares = variances.iter().map(|variance| variance / total).collect();
        Ok(Self {
            table,
            settings,
            features,
            scaling,
            space,
            variance_shares,
            max_k: distinct.min(MAX_K),
        })
    }

    pub fn scorer<'a>(&'a self, progress: &'a Progress) -> Scorer<'a> {
        Scorer {
            space: &self.space,
            metric: self.settings.metric,
            progress,
        }
    }

    /// A point by its row number, with what the table calls it if anything.
    pub fn caption(&self, point: usize) -> (usize, Option<String>) {
        let row = self.features.rows[point] as usize;
        let text = self
            .features
            .caption
            .map(|column| self.table.cell(row, column).trim().to_owned());
        (row + 1, text.filter(|text| !text.is_empty()))
    }

    /// The choices in reading and in picking features that could be wrong.
    pub fn doubts(&self) -> Vec<String> {
        let (columns, features) = (&self.table.columns, &self.features.columns);
        let named = |wanted: &dyn Fn(usize) -> bool| {
            list(
                (0..columns.len())
                    .filter(|&at| wanted(at))
                    .map(|at| quoted(&columns[at].name)),
                3,
            )
        };
        let mut doubts: Vec<String> = self
            .table
            .notes
            .iter()
            .filter(|note| note.is_doubtful())
            .map(|note| note.to_string())
            .collect();
        if !self.settings.columns.is_empty() {
            return doubts;
        }
        let is_spoiled = |at: usize| {
            let tally = columns[at].tally;
            !tally.is_numeric()
                && tally.numbers > tally.words
                && !columns[at].attached
                && !self.settings.labels.contains(&columns[at].name)
        };
        let is_like_labels = |at: usize| {
            columns[at].tally.whole
                && columns[at].tally.min.abs() <= 1.0
                && columns[at].tally.max <= 50.0
        };
        let has_odd_ones = !self.settings.labels.is_empty()
            && 2 * features.iter().filter(|&&at| is_like_labels(at)).count() <= features.len();
        let suspects = [
            (
                "not used, for too many cells that are not numbers",
                named(&is_spoiled),
                "--columns overrules that",
            ),
            (
                "used as features, though they could be labels",
                named(&|at| {
                    has_odd_ones && is_like_labels(at) && features.binary_search(&at).is_ok()
                }),
                "--ignore keeps them out",
            ),
        ];
        doubts.extend(
            suspects
                .iter()
                .filter(|it| !it.1.is_empty())
                .map(|(fate, names, remedy)| format!("{fate}: {names}; {remedy}")),
        );
        doubts
    }

    /// Among numbers, a stray word counts as missing too.
    pub fn missing_cells(&self, column: usize) -> usize {
        let tally = self.table.columns[column].tally;
        let has_numbers = tally.is_numeric() || self.variance_share(column).is_some();
        self.table.rows() - tally.numbers - if has_numbers { 0 } else { tally.words }
    }

    /// A column's share of the total variance, if it is a feature.
    pub fn variance_share(&self, column: usize) -> Option<f64> {
        self.features
            .columns
            .binary_search(&column)
            .ok()
            .map(|feature| self.variance_shares[feature])
    }
}
