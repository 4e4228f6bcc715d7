//! Whether each cluster comes back when the method runs on resampled rows.
//!
//! Rows are drawn without repeats, which would look like dense spots, and cluster by cluster, so that none is missed.

use rand::{Rng, RngExt};

use super::compact;
use super::trial::{self, ROWS_PER_CLUSTER, Trial};
use crate::analysis::Study;
use crate::error::Result;
use crate::methods::draw_rows;
use crate::partition::{Partition, overlaps};
use crate::progress::Progress;
use crate::random::Stream;
use crate::settings::Method;

/// As many distinct rows as a bootstrap has, for which the usual limits of 0.6 and 0.85 were set.
const BOOTSTRAP_SHARE: f64 = 0.632;
const ROUNDS: usize = 16;

/// A gap shows only among enough rows, so the search for groups keeps more of them, and has fewer rounds.
const GROUPS: Resampling = Resampling {
    rounds: 4,
    share: 0.8,
    most_rows: 3000,
    least_per_cluster: 60,
};

struct Resampling {
    rounds: usize,
    /// Of each cluster's rows, where the table is small enough.
    share: f64,
    most_rows: usize,
    /// A larger table's clusters are not thinned below this.
    least_per_cluster: usize,
}

impl Resampling {
    fn of(method: Method, partition: &Partition) -> Self {
        if method == Method::Groups {
            return GROUPS;
        }
        Self {
            rounds: ROUNDS,
            share: BOOTSTRAP_SHARE,
            most_rows: trial::sample_size(method, partition.covered(), partition.k()),
            least_per_cluster: ROWS_PER_CLUSTER,
        }
    }

    /// Some rows of every cluster, ascending.
    fn draw(&self, method: Method, members: &[Vec<u32>], rng: &mut impl Rng) -> Vec<usize> {
        let covered: usize = members.iter().map(Vec::len).sum();
        let thinning = self.most_rows as f64 / covered as f64;
        let least = self
            .least_per_cluster
            .min(trial::largest_sample(method).div_ceil(members.len()));
        let mut rows = Vec::new();
        for cluster in members {
            let size = cluster.len() as f64;
            let count = (size * thinning)
                .max(least as f64)
                .min(size * self.share)
                .ceil();
            let drawn = draw_rows(cluster.len(), count as usize, rng);
            rows.extend(drawn.into_iter().map(|at| cluster[at] as usize));
        }
        rows.sort_unstable();
        rows
    }
}

/// Each cluster's mean Jaccard overlap with its best match among the clusters of resampled rows.
pub fn stability(
    study: &Study,
    method: Method,
    partition: &Partition,
    progress: &Progress,
) -> Result<Vec<f64>> {
    let resampling = Resampling::of(method, partition);
    let members = partition.members();
    progress.begin("Resampling", resampling.rounds);
    let compact = compact::of(&*study.geometry, method);
    let whole = compact.as_deref().unwrap_or(&*study.geometry);
    let rounds = trial::run_rounds(resampling.rounds, progress, |round, progress| {
        let mut rng = Stream::Resample { round }.generator(study.settings.seed);
        let rows = resampling.draw(method, &members, &mut rng);
        let geometry = &*whole.subset(&rows);
        let trial = Trial::new(geometry, method, rng.random(), progress);
        let known = trial::restrict(partition, &rows);
        let matches = best_matches(&known, &trial.recluster(&known)?);
        // The sample numbers its clusters afresh.
        let mut by_cluster = vec![0.0; partition.k()];
        for (&first, overlap) in known.first_rows().iter().zip(matches) {
            by_cluster[partition.labels()[rows[first]] as usize] = overlap;
        }
        Ok(by_cluster)
    })?;
    let total = |cluster: usize| rounds.iter().map(|round| round[cluster]).sum::<f64>();
    Ok((0..partition.k())
        .map(|cluster| total(cluster) / rounds.len() as f64)
        .collect())
}

/// For each known cluster, its largest Jaccard overlap with a found one.
pub(super) fn best_matches(known: &Partition, found: &Partition) -> Vec<f64> {
    let mut best = vec![0.0; known.k()];
    for shared in overlaps(known, found) {
        let either = known.sizes()[shared.first] + found.sizes()[shared.second] - shared.rows;
        best[shared.first] = f64::max(best[shared.first], shared.rows as f64 / either as f64);
    }
    best
}
