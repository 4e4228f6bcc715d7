//! The best clustering, and every reason not to trust it too far.

use super::{Clustering, Study, gaps};
use crate::words::{clip, count, list, list_by, percent, quoted, thousands};

const NEAR_TIE: f64 = 0.03;
const NEAR_THE_BEST: f64 = 0.1;

#[derive(Clone)]
pub struct Verdict {
    /// A place among the clusterings.
    pub best: usize,
    /// Whether the best shows clear gaps; `None` for too few rows.
    pub structure: Option<bool>,
    pub headline: String,
    /// The gravest first.
    pub findings: Vec<Finding>,
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub kind: &'static str,
    pub text: String,
}

/// The highest score; on a tie, the smaller k.
pub fn best_of(clusterings: &[Clustering]) -> usize {
    ranked(clusterings)[0]
}

fn ranked(clusterings: &[Clustering]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..clusterings.len()).collect();
    // Scores that are equal by definition can differ in their last bits.
    order.sort_by_key(|&at| {
        (
            (-clusterings[at].scores.mean * 1e12).round() as i64,
            clusterings[at].k(),
        )
    });
    order
}

impl Verdict {
    pub fn new(study: &Study, clusterings: &[Clustering]) -> Self {
        let order = ranked(clusterings);
        let best = &clusterings[order[0]];
        let others: Vec<&Clustering> = order[1..].iter().map(|&at| &clusterings[at]).collect();
        let structure = *best
            .gaps
            .get_or_init(|| gaps::are_clear(&study.space, best.partition(), study.settings.seed));
        let no_gaps = "There are no clear gaps between these clusters: they may be slices of one cloud, or groups that touch.";
        let findings = [
            ("tiny_cluster", tiny_cluster(study, best)),
            (
                "no_gaps",
                (structure == Some(false)).then(|| no_gaps.to_owned()),
            ),
            ("still_rising", still_rising(study, clusterings, best)),
            ("near_tie", near_tie(best, &others)),
            ("weak_clusters", weak_clusters(best)),
            ("k_capped", k_capped(study)),
        ];
        let findings = order
            .iter()
            .map(|&at| ("coverage", coverage(&clusterings[at])))
            .chain(findings);
        let findings = findings
            .filter_map(|(kind, text)| Some(Finding { kind, text: text? }))
            .collect();
        Self {
            best: order[0],
            structure,
            headline: headline(best, others.first().copied(), structure),
            findings,
        }
    }
}

fn headline(best: &Clustering, next: Option<&Clustering>, structure: Option<bool>) -> String {
    let gaps = if structure == Some(true) {
        ", with clear gaps"
    } else {
        ""
    };
    let score = best.scores.describe();
    let Some(next) = next else {
        return format!("{} has mean s {score}{gaps}.", best.title());
    };
    let (lead, names) = match best.is_given() || next.is_given() {
        true => (
            "Best is",
            [best, next].map(|it| {
                if it.is_given() {
                    format!("{} with k = {}", quoted(&it.name), it.k())
                } else {
                    format!("k-means with k = {}", it.k())
                }
            }),
        ),
        false => ("Best k is", [best, next].map(|it| it.k().to_string())),
    };
    let place = if cannot_tell(best, next) {
        "tied with it so far is"
    } else {
        "next is"
    };
    format!(
        "{lead} {} (mean s {score}){gaps}; {place} {} ({}).",
        names[0],
        names[1],
        next.scores.describe()
    )
}

fn cannot_tell(best: &Clustering, other: &Clustering) -> bool {
    best.scores.mean - other.scores.mean < best.scores.margin + other.scores.margin
        && !(best.scores.is_exact() && other.scores.is_exact())
}

fn near_tie(best: &Clustering, others: &[&Clustering]) -> Option<String> {
    // Given labels that k-means finds again are a confirmation, not a rival.
    let is_rival =
        |other: &Clustering| other.k() != best.k() || (other.is_given() && best.is_given());
    let is_close = |other: &Clustering| {
        best.scores.mean - other.scores.mean <= NEAR_TIE || cannot_tell(best, other)
    };
    let close: Vec<&Clustering> = others
        .iter()
        .copied()
        .filter(|other| is_rival(other) && is_close(other))
        .collect();
    let names = list(close.iter().map(|other| other.title()), 4);
    let (verb, noun) = if close.len() == 1 {
        ("scores", "it is")
    } else {
        ("score", "they are")
    };
    Some(match cannot_tell(best, close.first()?) {
        true => format!(
            "{names} {verb} within {NEAR_TIE} of the best, and the top two are tied until the estimates narrow."
        ),
        false => format!("{names} {verb} within {NEAR_TIE} of the best, so {noun} about as good."),
    })
}

fn still_rising(study: &Study, clusterings: &[Clustering], best: &Clustering) -> Option<String> {
    let [.., before, last] = clusterings else {
        return None;
    };
    let rises =
        !before.is_given() && last.scores.mean > before.scores.mean && last.k() < study.max_k;
    (rises && best.scores.mean - last.scores.mean <= NEAR_THE_BEST).then(|| {
        format!(
            "The score is still rising at k = {}, where the range ends: try a larger k.",
            last.k()
        )
    })
}

fn tiny_cluster(study: &Study, best: &Clustering) -> Option<String> {
    let partition = best.partition();
    let is_tiny = |cluster: usize| {
        partition.sizes()[cluster] == 1
            || 10 * partition.sizes()[cluster] * partition.k() < partition.covered()
    };
    let tiny: Vec<usize> = (0..partition.k())
        .filter(|&cluster| is_tiny(cluster))
        .collect();
    let rows: usize = tiny.iter().map(|&cluster| partition.sizes()[cluster]).sum();
    if rows == 0 {
        return None;
    }
    let name = |(point, _)| match study.caption(point) {
        (row, Some(text)) => format!("{row} ({})", clip(&text, 24)),
        (row, None) => row.to_string(),
    };
    let named = list_by(
        partition
            .assigned()
            .filter(|&(_, cluster)| is_tiny(cluster)),
        5,
        name,
    );
    let title = best.title();
    Some(match (rows, tiny.len() + 1 == partition.k()) {
        (1, _)
            if partition.cluster_of(0).is_some_and(is_tiny)
                && study.features.rows[0] == 0
                && study.table.could_have_header() =>
        {
            format!("{title} splits off row 1; if that is the header, pass --header yes.")
        }
        (1, true) => {
            format!("{title} wins by splitting off row {named}; leave it out to see the rest.")
        }
        (_, true) => {
            format!("{title} wins by splitting off rows {named}; leave them out to see the rest.")
        }
        (1, false) => format!("{title} puts row {named} in a cluster of its own."),
        (_, false) => format!(
            "{title} has {}, holding rows {named}.",
            count(tiny.len(), "tiny cluster")
        ),
    })
}

fn weak_clusters(best: &Clustering) -> Option<String> {
    let clusters = best.scores.clusters.iter().zip(&best.cluster_names);
    let weak: Vec<String> = clusters
        .filter(|(it, _)| it.weak && it.mean < best.scores.mean / 2.0)
        .map(|(_, name)| clip(name, 20))
        .collect();
    let (noun, verb) = if weak.len() == 1 {
        ("Cluster", "scores")
    } else {
        ("Clusters", "score")
    };
    (best.k() > 2 && !weak.is_empty()).then(|| {
        format!(
            "{noun} {} {verb} under half the mean, a hint of too many clusters.",
            list(weak, 5)
        )
    })
}

fn k_capped(study: &Study) -> Option<String> {
    let most = study.max_k;
    study
        .settings
        .ks
        .last()
        .filter(|&&k| k > most)
        .map(|_| format!("k above {most} was dropped: there are only {most} distinct rows."))
}

fn coverage(clustering: &Clustering) -> Option<String> {
    let (partition, noise) = (clustering.partition(), clustering.noise);
    let causes = [
        (noise, "labelled -1"),
        (partition.left_out() - noise, "blank"),
    ];
    let causes = list(
        causes
            .iter()
            .filter(|cause| cause.0 > 0)
            .map(|(rows, cause)| format!("{} {cause}", thousands(*rows))),
        2,
    );
    let share = percent(partition.left_out() as f64 / partition.labels().len() as f64);
    (partition.left_out() > 0).then(|| {
        format!(
            "{} leaves out {share} of the rows ({causes}), which can flatter its score.",
            quoted(&clustering.name)
        )
    })
}
