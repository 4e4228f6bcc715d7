//! How far each k's score would move with other rows of the same kind, and another seed.

use std::collections::BTreeMap;

use rand::RngExt;

use super::compact;
use super::trial::{self, Curve, Trial};
use crate::analysis::Study;
use crate::error::Result;
use crate::methods::draw_rows;
use crate::partition::Grouping;
use crate::progress::Progress;
use crate::random::Stream;
use crate::settings::Method;

/// Enough for a standard deviation to within about a quarter.
const ROUNDS: usize = 8;

/// The standard deviation of each k's mean silhouette, for a table of the study's size.
/// It is 0 where it cannot be measured: half the rows do not make k clusters, or the method takes no k.
pub fn curve_noise(
    study: &Study,
    method: Method,
    ks: &[usize],
    progress: &Progress,
) -> Result<Vec<f64>> {
    if method == Method::Groups {
        return Ok(vec![0.0; ks.len()]);
    }
    let rows = study.geometry.len();
    let mut noise = BTreeMap::new();
    for (size, batch) in trial::by_sample_size(method, rows, ks) {
        let curves = curves_of_halves(study, method, size, &batch, progress)?;
        // The halves of a sample vary about it as much as it varies about its source.
        let to_table = (size as f64 / rows as f64).sqrt();
        for k in batch {
            if let Some((_, sd)) = trial::mean_and_sd(&curves, k) {
                noise.insert(k, sd * to_table);
            }
        }
    }
    Ok(ks
        .iter()
        .map(|k| noise.get(k).copied().unwrap_or(0.0))
        .collect())
}

/// The scores of random halves of one sample.
fn curves_of_halves(
    study: &Study,
    method: Method,
    size: usize,
    ks: &[usize],
    progress: &Progress,
) -> Result<Vec<Curve>> {
    progress.begin("Resampling", ROUNDS);
    let generator = |round| Stream::Resample { round }.generator(study.settings.seed);
    let rows = draw_rows(study.geometry.len(), size, &mut generator(ROUNDS));
    let sample = study.geometry.subset(&rows);
    let sample = &*compact::of(&*sample, method).unwrap_or(sample);
    // Each half also starts from these, so that a quick search's mishaps do not count as noise.
    let silent = progress.silent();
    let whole = Trial::new(sample, method, study.settings.seed, &silent).quick();
    // A tree does not search, and one serves every k.
    let is_tree = matches!(method, Method::Ward | Method::Average);
    let references = whole.cluster(if is_tree { &[] } else { ks })?;

    trial::run_rounds(ROUNDS, progress, |round, progress| {
        let mut rng = generator(round);
        let half = draw_rows(size, size.div_ceil(2), &mut rng);
        let geometry = &*sample.subset(&half);
        let trial = Trial::new(geometry, method, rng.random(), progress).quick();
        if is_tree {
            return trial.score(&trial.cluster(ks)?);
        }
        let mut groupings = Vec::new();
        for reference in &references {
            let k = reference.partition.k();
            let known = trial::restrict(&reference.partition, &half);
            if known.k() == k && geometry.distinct_rows(k) == k {
                groupings.push(Grouping::new(geometry, trial.recluster(&known)?));
            } else {
                groupings.extend(trial.cluster(&[k])?);
            }
        }
        trial.score(&groupings)
    })
}
