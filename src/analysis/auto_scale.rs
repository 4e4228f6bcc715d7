//! `--scale auto`: leave the numbers alone unless their units plainly differ.

use ndarray::{ArrayView1, ArrayView2, Axis};

use super::gaps;
use crate::error::Result;
use crate::geometry::Space;
use crate::methods::kmeans;
use crate::prepare::Features;
use crate::progress::Progress;
use crate::score::Scorer;
use crate::settings::{Metric, Scale, Settings};
use crate::table::Table;
use crate::words::{measure, quoted, thousands};

#[derive(Clone, Debug, PartialEq)]
pub struct Scaling {
    /// Never [`Scale::Auto`].
    pub applied: Scale,
    pub reason: String,
}

impl Scaling {
    pub fn choose(
        table: &Table,
        features: &Features,
        matrix: ArrayView2<'_, f64>,
        settings: &Settings,
        progress: &Progress,
    ) -> Result<Self> {
        let scaling = |applied, reason: &str| {
            Ok(Self {
                applied,
                reason: reason.to_owned(),
            })
        };
        let spreads = &features.spreads;
        let mut by_width: Vec<usize> = (0..spreads.len())
            .filter(|&at| spreads[at].sd > 0.0)
            .collect();
        by_width.sort_by(|&a, &b| spreads[a].sd.total_cmp(&spreads[b].sd));
        if settings.scale != Scale::Auto {
            return scaling(settings.scale, "you chose it");
        } else if settings.metric == Metric::Cosine {
            return scaling(Scale::None, "cosine compares directions");
        } else if !settings.finds_clusters() {
            return scaling(
                Scale::None,
                "given labels are scored as other tools score them",
            );
        } else if by_width.len() < 2 {
            return scaling(Scale::None, "only one feature varies");
        } else if by_width
            .iter()
            .all(|&at| spreads[at].mean.abs() <= spreads[at].sd / 2.0)
        {
            return scaling(Scale::None, "the features are already centred");
        }
        let (narrowest, median, widest) = (
            by_width[0],
            by_width[(by_width.len() - 1) / 2],
            by_width[by_width.len() - 1],
        );
        let name = |at: usize| quoted(&table.columns[features.columns[at]].name);
        let ratio = |other: usize| spreads[widest].sd / spreads[other].sd;
        let times = |ratio: f64| {
            if ratio < 1e7 {
                thousands(ratio.round() as usize)
            } else {
                measure(ratio)
            }
        };
        let wider = |other| {
            format!(
                "{} spreads {} times as wide as {}",
                name(widest),
                times(ratio(other)),
                name(other)
            )
        };
        if spreads.len() <= 20 && ratio(narrowest) > 100.0 {
            scaling(Scale::Zscore, &wider(narrowest))
        } else if matrix.nrows() < gaps::FEWEST_ROWS || ratio(median) <= 8.0 {
            scaling(Scale::None, "the features spread alike")
        } else if has_gaps_alone(matrix.column(widest), settings.seed, &progress.silent())? {
            scaling(
                Scale::None,
                &format!("clusters, not units, make {} wide", name(widest)),
            )
        } else {
            scaling(Scale::Zscore, &wider(median))
        }
    }
}

/// The gap test on one column, at its own best k.
fn has_gaps_alone(column: ArrayView1<'_, f64>, seed: u64, progress: &Progress) -> Result<bool> {
    let sample = column.select(Axis(0), &gaps::sample((0..column.len()).collect(), seed));
    let space = Space::new(sample.insert_axis(Axis(1)).into_shared());
    let ks: Vec<usize> = (2..=space.distinct_rows(10)).collect();
    let groupings = kmeans::cluster(&space, &ks, seed, progress)?;
    let scores = Scorer {
        space: &space,
        metric: Metric::Euclidean,
        progress,
    }
    .exact(&groupings.iter().collect::<Vec<_>>())?;
    let best = (0..ks.len())
        .rev()
        .max_by(|&a, &b| scores[a].mean.total_cmp(&scores[b].mean));
    Ok(
        best.and_then(|best| gaps::are_clear(&space, &groupings[best].partition, seed))
            == Some(true),
    )
}
