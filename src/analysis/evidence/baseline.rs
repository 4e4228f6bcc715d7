//! What unclustered rows with the same columns and correlations would score.

use std::collections::BTreeMap;

use rand::RngExt;

use super::trial::{self, Curve, Trial};
use super::{compact, null};
use crate::analysis::Study;
use crate::error::Result;
use crate::methods::draw_rows;
use crate::progress::Progress;
use crate::random::Stream;
use crate::settings::Method;

/// The rows of all twins together. A small twin's score varies more, so there are more of them.
const TWIN_ROWS: usize = 3000;
const FEWEST_TWINS: usize = 4;
const MOST_TWINS: usize = 6;

/// The mean silhouette of unclustered twins at one k.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Baseline {
    pub mean: f64,
    /// The standard deviation from one twin to the next.
    pub spread: f64,
}

/// The baseline of each k. There is none for a given matrix, for one column (which is its own twin),
/// for a method that takes no k, or where the twins have too few distinct rows.
pub fn baseline(
    study: &Study,
    method: Method,
    ks: &[usize],
    progress: &Progress,
) -> Result<Vec<Option<Baseline>>> {
    if method == Method::Groups || !null::exists(study) {
        return Ok(vec![None; ks.len()]);
    };
    let mut baselines = BTreeMap::new();
    for (size, batch) in trial::by_sample_size(method, study.geometry.len(), ks) {
        let curves = twin_curves(study, method, size, &batch, progress)?;
        for k in batch {
            if let Some((mean, spread)) = trial::mean_and_sd(&curves, k) {
                baselines.insert(k, Baseline { mean, spread });
            }
        }
    }
    Ok(ks.iter().map(|k| baselines.get(k).copied()).collect())
}

fn twin_curves(
    study: &Study,
    method: Method,
    size: usize,
    ks: &[usize],
    progress: &Progress,
) -> Result<Vec<Curve>> {
    let count = (TWIN_ROWS / size).clamp(FEWEST_TWINS, MOST_TWINS);
    progress.begin("Finding the baseline", count);
    trial::run_rounds(count, progress, |twin, progress| {
        let mut rng = Stream::Baseline { twin }.generator(study.settings.seed);
        // Each twin has its own sample, so that no one sample's chance correlations are in all of them.
        let rows = draw_rows(study.geometry.len(), size, &mut rng);
        let twin = null::twin_of(study, &rows, &mut rng);
        let geometry = &*compact::of(&*twin, method).unwrap_or(twin);
        let trial = Trial::new(geometry, method, rng.random(), progress);
        trial.score(&trial.cluster(ks)?)
    })
}
