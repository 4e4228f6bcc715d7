//! The signs and single words that single out a clustering or a cluster.

pub use crate::analysis::DISSOLVES;
use crate::analysis::{Choice, Clustering, Outcome};

pub const ANSWER_MARK: &str = "★";
pub const BEST_MARK: &str = "+";

/// Kaufman and Rousseeuw see no real structure at or under this mean.
const NO_STRUCTURE: f64 = 0.25;
/// Hennig's limit for the mean Jaccard overlap under resampling.
pub const SOLID: f64 = 0.85;

/// From this many SDs off the overall figure, a cluster's has an arrow, which reads without colour.
pub const NOTABLE_SDS: f32 = 0.3;

/// The best has a mark of its own only where it is not the answer.
pub fn mark(outcome: &Outcome, choice: Choice) -> &'static str {
    if choice == outcome.answer().choice {
        ANSWER_MARK
    } else if choice == outcome.best().choice {
        BEST_MARK
    } else {
        ""
    }
}

/// What the marks in use mean, a phrase each.
pub fn legend(outcome: &Outcome) -> Vec<String> {
    let mut phrases = vec![format!("{ANSWER_MARK} answer")];
    if outcome.best() != outcome.answer() {
        phrases.push(format!("{BEST_MARK} best"));
    }
    phrases
}

pub fn has_baseline(outcome: &Outcome) -> bool {
    outcome.clusterings.iter().any(|it| it.baseline().is_some())
}

/// Whether to call a cluster weak: some cluster is always under the mean, so it must also score low.
/// A natural group that is not round scores low without being so.
pub fn looks_weak(clustering: &Clustering, cluster: usize) -> bool {
    let score = &clustering.scores.clusters[cluster];
    let is_low = score.mean <= NO_STRUCTURE || score.mean < clustering.scores.mean / 2.0;
    score.weak && is_low && !clustering.is_groups()
}

/// `0.97 solid`, `0.72` or `0.41 dissolves`.
pub fn stability(overlap: f64) -> String {
    if overlap < DISSOLVES {
        format!("{overlap:.2} dissolves")
    } else if overlap > SOLID {
        format!("{overlap:.2} solid")
    } else {
        format!("{overlap:.2}")
    }
}
