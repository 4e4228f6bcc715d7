//! The answer in two lines of 80 columns.

use super::naming::{has_other_methods, title};
use crate::analysis::model::Placement;
use crate::analysis::{Basis, Clustering, Miss, Outcome};
use crate::settings::Method;
use crate::words::{clip, count, quoted};

/// Unclustered data often scores this far from its own baseline.
const LEVEL_WITH_BASELINE: f64 = 0.01;
/// Tables with known groups score about this far above theirs.
const WELL_ABOVE_BASELINE: f64 = 0.1;

pub fn headline(outcome: &Outcome) -> String {
    let answer = outcome.answer();
    if let Some(placement) = &outcome.study.placement {
        return placed(placement, answer);
    }
    let score = answer.scores.describe();
    match outcome.verdict.basis {
        Basis::Score if outcome.verdict.groups == Some(1) => {
            let lead = match outcome.verdict.structure {
                None => "Too few rows to find groups",
                Some(_) => "No natural groups",
            };
            format!("{lead}. {}", by_score(outcome, ""))
        }
        Basis::Score => {
            let has_gaps = outcome.verdict.structure == Some(true);
            by_score(outcome, if has_gaps { ", with clear gaps" } else { "" })
        }
        Basis::Groups(miss) => groups(outcome, miss),
        Basis::Slices => slices(outcome),
        Basis::Flat | Basis::Drift => format!(
            "No natural groups, and no k stands out. If you need slices, {} (mean s {score}) is the simplest that does as well as any.",
            title(outcome, answer)
        ),
    }
}

fn placed(placement: &Placement, answer: &Clustering) -> String {
    let rows = count(answer.partition().covered(), "row");
    let all = placement.model.clusters.len();
    let clusters = match &answer.cluster_names[..] {
        [only] => format!("the model's cluster {}", clip(only, 30)),
        some if some.len() < all => format!("{} of the model's {all} clusters", some.len()),
        _ => format!("the model's {all} clusters"),
    };
    if !placement.has_scores() {
        return format!(
            "{rows} placed in {clusters}; there are too few rows or clusters to score."
        );
    }
    let score = answer.scores.describe();
    format!("{rows} placed in {clusters} (mean s {score} among these rows).")
}

fn groups(outcome: &Outcome, miss: Option<Miss>) -> String {
    let answer = outcome.answer();
    let kind = match answer.has_clear_gaps(&outcome.study) {
        Some(true) => " with clear gaps",
        Some(false) => " that touch",
        None => "",
    };
    let lead = format!(
        "{} groups{kind} (mean s {})",
        answer.k(),
        answer.scores.describe()
    );
    let best = outcome.best();
    let Some(miss) = miss else {
        let next = if answer.is_groups() {
            Some(best).filter(|best| !best.is_groups())
        } else {
            runner_up(outcome)
        };
        return match next {
            Some(next) => format!("{lead}; next is {}.", with_score(outcome, next)),
            None => format!("{lead}."),
        };
    };
    let rival = with_score(outcome, best);
    match miss {
        Miss::ScoresLower => format!("{lead}. No k finds them; the best is {rival}."),
        Miss::FarRows => {
            format!("{lead}. {rival} scores higher only by splitting off a few far rows.")
        }
        Miss::Lumps => format!("{lead}. {rival} scores higher only because it lumps them."),
        Miss::Cuts => format!("{lead}. {rival} scores higher, but cuts through them."),
        Miss::NotRound => format!(
            "{lead}. They are not round, so the silhouette undersells them; {}.",
            cut_by_best(outcome)
        ),
    }
}

fn cut_by_best(outcome: &Outcome) -> String {
    let best = outcome.best();
    let k = best.k();
    let method = best.method().unwrap_or(Method::KMeans).title();
    if k == outcome.answer().k() {
        format!("even at k = {k}, {method} cuts through them")
    } else if has_other_methods(outcome) {
        format!("the best k for {method}, {k}, cuts through them")
    } else {
        format!("the best k, {k}, cuts through them")
    }
}

fn slices(outcome: &Outcome) -> String {
    let answer = outcome.answer();
    let claim = if outcome.verdict.answer == outcome.verdict.best {
        "scores best"
    } else {
        "is the soundest"
    };
    let against_baseline = match answer.baseline().map(|it| answer.scores.mean - it) {
        None => "",
        Some(excess) if excess >= WELL_ABOVE_BASELINE => ", well above unclustered data",
        Some(excess) if excess > LEVEL_WITH_BASELINE => ", a little above unclustered data",
        Some(_) => ", no better than unclustered data",
    };
    format!(
        "No natural groups. If you need slices, {} {claim} (mean s {}){against_baseline}.",
        title(outcome, answer),
        answer.scores.describe()
    )
}

fn by_score(outcome: &Outcome, gaps: &str) -> String {
    let best = outcome.best();
    let score = best.scores.describe();
    let answer = outcome.answer();
    // The best is the sweep's own, which a method tried beside it can beat.
    if answer.choice != best.choice {
        return format!(
            "Best is {} (mean s {}); the sweep's best is {} ({score}){gaps}.",
            full_name(answer),
            answer.scores.describe(),
            full_name(best)
        );
    }
    let Some(next) = runner_up(outcome) else {
        return format!("{} has mean s {score}{gaps}.", title(outcome, best));
    };
    let ks = [best, next].map(|it| it.k().to_string());
    let (lead, [best_name, next_name]) =
        match best.method().filter(|_| best.method() == next.method()) {
            Some(Method::KMeans) if !has_other_methods(outcome) => ("Best k is".to_owned(), ks),
            Some(method) => (format!("Best k for {} is", method.title()), ks),
            None => ("Best is".to_owned(), [best, next].map(full_name)),
        };
    let place = if best.may_tie_with(next) {
        "tied with it so far is"
    } else {
        "next is"
    };
    let next_score = next.scores.describe();
    format!("{lead} {best_name} (mean s {score}){gaps}; {place} {next_name} ({next_score}).")
}

fn runner_up(outcome: &Outcome) -> Option<&Clustering> {
    outcome.verdict.runner_up.map(|at| &outcome.clusterings[at])
}

fn with_score(outcome: &Outcome, clustering: &Clustering) -> String {
    format!(
        "{} ({})",
        title(outcome, clustering),
        clustering.scores.describe()
    )
}

fn full_name(clustering: &Clustering) -> String {
    let source = match clustering.method() {
        Some(method) => method.title().to_owned(),
        None => quoted(&clip(&clustering.name, 24)),
    };
    format!("{source} with k = {}", clustering.k())
}
