//! `--scale auto`: leave the numbers alone unless units or a long tail would decide the clusters.

use ndarray::{ArrayView1, ArrayView2, Axis};
use rayon::prelude::*;

use crate::error::Result;
use crate::geometry;
use crate::methods::groups;
use crate::prepare::{Spread, Tail};
use crate::progress::Progress;

use crate::settings::{Metric, Scale, Settings};
use crate::table::Table;

/// Up to this many features are separate measurements, each of which should count.
const FEW_FEATURES: usize = 20;
/// A feature this many times narrower than the widest has no say at all.
const DROWNED: f64 = 100.0;
/// Clusters seldom make a feature more than this many times as wide as the median one.
const DOMINANT: f64 = 8.0;
/// A feature that leads the variance is suspect from this many times the median width.
const WIDE: f64 = 3.0;
/// No pixel or gene has this share of the variance, as one measurement among others may.
const LEADING_SHARE: f64 = 0.2;
/// A subset of centred rows can have a mean this many SDs from 0.
const CENTRED: f64 = 0.5;
/// Gains and losses lie about 0 too, and a few may come widest first by chance, but their means are not this near it.
const CENTRED_ON_PURPOSE: f64 = 0.01;
/// Two features may be a drawing, whose proportions matter.
const PLANE: usize = 2;
/// So many of the widest features are searched for clusters. If all have some, so will the rest.
const MOST_SEARCHED: usize = 3;

#[derive(Clone, Debug, PartialEq)]
pub struct Scaling {
    /// Never [`Scale::Auto`].
    pub applied: Scale,
    pub reason: ScaleReason,
    /// The table columns that go on a log scale first, for their long tails.
    pub long_tailed: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ScaleReason {
    Chosen,
    /// Decided before a change in the explorer, after which `auto` would decide otherwise.
    Kept,
    /// The metric takes the numbers as they are.
    Metric,
    Model,
    GivenLabels,
    OneFeature,
    Centred,
    Alike,
    WideByClusters {
        feature: String,
    },
    LongTail {
        feature: String,
    },
    UnitsDiffer {
        wide: String,
        narrow: String,
        ratio: f64,
    },
}

/// The features that a scaling is chosen for.
pub struct Unscaled<'a> {
    pub matrix: ArrayView2<'a, f64>,
    pub spreads: &'a [Spread],
    pub table: &'a Table,
    pub metric: Metric,
    /// The table column of each feature.
    pub columns: &'a [usize],
}

impl Scaling {
    pub fn choose(
        features: &Unscaled<'_>,
        settings: &Settings,
        progress: &Progress,
    ) -> Result<Self> {
        let reason = features.judge(settings, progress)?;
        let applied = match reason {
            ScaleReason::Chosen => settings.scale,
            ScaleReason::UnitsDiffer { .. } | ScaleReason::LongTail { .. } => Scale::Zscore,
            _ => Scale::None,
        };
        let mut long_tailed = Vec::new();
        if applied == Scale::Zscore && settings.scale == Scale::Auto && settings.log.is_empty() {
            let all = (0..features.columns.len()).into_par_iter();
            let long = all.filter(|&at| features.long_tail(at).is_some());
            long_tailed = long.map(|at| features.columns[at]).collect();
        }
        Ok(Self {
            applied,
            reason,
            long_tailed,
        })
    }
}

impl Unscaled<'_> {
    fn judge(&self, settings: &Settings, progress: &Progress) -> Result<ScaleReason> {
        if settings.scale != Scale::Auto {
            return Ok(ScaleReason::Chosen);
        }
        if self.metric.has_own_scale() {
            return Ok(ScaleReason::Metric);
        }
        if !settings.finds_clusters() {
            return Ok(ScaleReason::GivenLabels);
        }
        let mut by_width: Vec<usize> = (0..self.spreads.len())
            .filter(|&at| self.sd(at) > 0.0)
            .collect();
        by_width.sort_by(|&a, &b| self.sd(a).total_cmp(&self.sd(b)));
        let [narrowest, .., widest] = by_width[..] else {
            return Ok(ScaleReason::OneFeature);
        };
        let is_drowned =
            self.spreads.len() <= FEW_FEATURES && self.ratio(widest, narrowest) > DROWNED;
        let furthest_mean = if is_drowned {
            CENTRED_ON_PURPOSE
        } else {
            CENTRED
        };
        if self.are_components(furthest_mean) {
            return Ok(ScaleReason::Centred);
        }
        if is_drowned {
            return Ok(self.units_differ(widest, narrowest));
        }
        if self.matrix.nrows() < groups::FEWEST_ROWS {
            return Ok(ScaleReason::Alike);
        }

        let median = by_width[(by_width.len() - 1) / 2];
        let mut reason = ScaleReason::Alike;
        for &wide in by_width.iter().rev().take(MOST_SEARCHED) {
            let Some(suspicion) = self.suspect(wide, median, settings) else {
                break;
            };
            let within =
                sd_within_groups(self.matrix.column(wide), settings.seed, &progress.silent())?;
            // Clusters explain a width only if each of them is of an ordinary width.
            if within.is_none_or(|sd| sd > self.limit(wide) * self.sd(median)) {
                return Ok(suspicion);
            }
            reason = ScaleReason::WideByClusters {
                feature: self.name(widest),
            };
        }
        Ok(reason)
    }

    /// Why a feature would have too much say, unless it is clusters that make it wide.
    fn suspect(&self, wide: usize, median: usize, settings: &Settings) -> Option<ScaleReason> {
        if self.ratio(wide, median) > self.limit(wide) {
            return Some(self.units_differ(wide, median));
        }
        let may_log = self.leads(wide) && settings.log.is_empty();
        let is_stretched = may_log && self.long_tail(wide)?.is_stretched();
        is_stretched.then(|| ScaleReason::LongTail {
            feature: self.name(wide),
        })
    }

    fn leads(&self, at: usize) -> bool {
        let variances = (0..self.spreads.len()).map(|other| self.ratio(other, at).powi(2));
        1.0 / variances.sum::<f64>() >= LEADING_SHARE
    }

    /// How many times as wide as the median one a feature may be.
    fn limit(&self, at: usize) -> f64 {
        if self.leads(at) && self.spreads.len() > PLANE {
            WIDE
        } else {
            DOMINANT
        }
    }

    /// Embeddings and principal components lie about 0, and their widths mean something. The
    /// first are many, and the second come widest first.
    fn are_components(&self, furthest_mean: f64) -> bool {
        let is_centred =
            |spread: &Spread| spread.min < 0.0 && spread.mean.abs() <= furthest_mean * spread.sd;
        let mut varying = self.spreads.iter().filter(|spread| spread.sd > 0.0);
        let narrow_in_turn = self.spreads.is_sorted_by(|a, b| a.sd >= b.sd);
        varying.all(is_centred) && (self.spreads.len() > FEW_FEATURES || narrow_in_turn)
    }

    /// The tail of a feature that is never negative, if it is long and there are rows enough to tell.
    fn long_tail(&self, at: usize) -> Option<Tail> {
        if self.spreads[at].min < 0.0 || self.matrix.nrows() < groups::FEWEST_ROWS {
            return None;
        }
        Some(Tail::of(self.matrix.column(at))).filter(Tail::is_long)
    }

    fn units_differ(&self, wide: usize, narrow: usize) -> ScaleReason {
        ScaleReason::UnitsDiffer {
            wide: self.name(wide),
            narrow: self.name(narrow),
            ratio: self.ratio(wide, narrow),
        }
    }

    fn sd(&self, at: usize) -> f64 {
        self.spreads[at].sd
    }

    fn ratio(&self, one: usize, other: usize) -> f64 {
        self.sd(one) / self.sd(other)
    }

    fn name(&self, at: usize) -> String {
        self.table.columns[self.columns[at]].name.clone()
    }
}

/// One column's pooled SD inside the groups that it has by itself, if it has any.
fn sd_within_groups(
    column: ArrayView1<'_, f64>,
    seed: u64,
    progress: &Progress,
) -> Result<Option<f64>> {
    /// Enough to see one column's groups, and quick.
    const SAMPLE: usize = 2000;
    let all: Vec<usize> = (0..column.len()).collect();
    let rows = groups::sample(&all, SAMPLE, seed);
    let sample = column.select(Axis(0), &rows);
    let points = sample.clone().insert_axis(Axis(1)).into_shared();
    let found = groups::find(&*geometry::of(Metric::Euclidean, points), seed, progress)?;
    if found.k() < 2 {
        return Ok(None);
    }
    let means = found.means(1, |point| std::iter::once(sample[point]));
    let squares = found
        .assigned()
        .map(|(point, group)| (sample[point] - means[[group, 0]]).powi(2));
    Ok(Some((squares.sum::<f64>() / sample.len() as f64).sqrt()))
}
