//! `--scale auto`: leave the numbers alone unless their units plainly differ.

use ndarray::{ArrayView1, ArrayView2, Axis};

use crate::error::Result;
use crate::geometry;
use crate::methods::groups;
use crate::prepare::Spread;
use crate::progress::Progress;

use crate::settings::{Metric, Scale, Settings};

/// Up to this many features are separate measurements, each of which should count.
const FEW_FEATURES: usize = 20;
/// A feature this many times narrower than the widest has no say at all.
const DROWNED: f64 = 100.0;
/// Clusters seldom make a feature more than this many times as wide as the median one.
const DOMINANT: f64 = 8.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Scaling {
    /// Never [`Scale::Auto`].
    pub applied: Scale,
    pub reason: ScaleReason,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ScaleReason {
    Chosen,
    /// Decided before a change in the explorer, after which `auto` would decide otherwise.
    Kept,
    Directions,
    GivenLabels,
    OneFeature,
    Centred,
    Alike,
    WideByClusters {
        feature: String,
    },
    UnitsDiffer {
        wide: String,
        narrow: String,
        ratio: f64,
    },
}

impl Scaling {
    /// `name` gives a feature's name.
    pub fn choose(
        matrix: ArrayView2<'_, f64>,
        spreads: &[Spread],
        name: impl Fn(usize) -> String,
        settings: &Settings,
        progress: &Progress,
    ) -> Result<Self> {
        let unscaled = |reason| {
            Ok(Self {
                applied: Scale::None,
                reason,
            })
        };
        if settings.scale != Scale::Auto {
            return Ok(Self {
                applied: settings.scale,
                reason: ScaleReason::Chosen,
            });
        }
        if settings.metric.compares_directions() {
            return unscaled(ScaleReason::Directions);
        }
        if !settings.finds_clusters() {
            return unscaled(ScaleReason::GivenLabels);
        }
        let mut by_width: Vec<usize> = (0..spreads.len())
            .filter(|&at| spreads[at].sd > 0.0)
            .collect();
        by_width.sort_by(|&a, &b| spreads[a].sd.total_cmp(&spreads[b].sd));
        let [narrowest, .., widest] = by_width[..] else {
            return unscaled(ScaleReason::OneFeature);
        };
        if by_width
            .iter()
            .all(|&at| spreads[at].mean.abs() <= spreads[at].sd / 2.0)
        {
            return unscaled(ScaleReason::Centred);
        }

        let median = by_width[(by_width.len() - 1) / 2];
        let ratio = |other: usize| spreads[widest].sd / spreads[other].sd;
        let zscored = |other: usize| {
            let reason = ScaleReason::UnitsDiffer {
                wide: name(widest),
                narrow: name(other),
                ratio: ratio(other),
            };
            Ok(Self {
                applied: Scale::Zscore,
                reason,
            })
        };
        if spreads.len() <= FEW_FEATURES && ratio(narrowest) > DROWNED {
            zscored(narrowest)
        } else if matrix.nrows() < groups::FEWEST_ROWS || ratio(median) <= DOMINANT {
            unscaled(ScaleReason::Alike)
        } else if has_gaps_alone(matrix.column(widest), settings.seed, &progress.silent())? {
            unscaled(ScaleReason::WideByClusters {
                feature: name(widest),
            })
        } else {
            zscored(median)
        }
    }
}

/// Whether one column has groups by itself.
fn has_gaps_alone(column: ArrayView1<'_, f64>, seed: u64, progress: &Progress) -> Result<bool> {
    let rows = groups::sample((0..column.len()).collect(), seed);
    let sample = column.select(Axis(0), &rows).insert_axis(Axis(1));
    let geometry = &*geometry::of(Metric::Euclidean, sample.into_shared());
    Ok(groups::find(geometry, seed, progress)?.k() > 1)
}
