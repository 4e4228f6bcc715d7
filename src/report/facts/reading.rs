//! How the file was read and prepared.

use crate::analysis::profile::text_column;
use crate::analysis::{self, Doubt, ScaleReason, Study};
use crate::prepare::{Loss, MetricReason, Reason, Role};
use crate::settings::{Metric, Scale, name_of};
use crate::words::{clip, count, list, measure, percent, quoted, thousands};

/// A larger ratio reads better with an exponent.
const LARGEST_PLAIN_RATIO: f64 = 1e7;
/// More columns than this are only counted.
const MOST_NAMED: usize = 3;

/// `342 of 344 rows · 4 features · z-scored · euclidean`
pub fn overview(study: &Study) -> String {
    let used = study.features.rows.len();
    let all = study.table.rows();
    let rows = if used == all {
        count(all, "row")
    } else {
        format!("{} of {}", thousands(used), count(all, "row"))
    };
    if study.metric == Metric::Precomputed {
        return format!("{rows} · given distances");
    }
    let mut features = count(study.features.columns.len(), "feature");
    if let Some(components) = study.features.preparation.components() {
        features += &format!(" as {}", count(components.count(), "component"));
    }
    let logs = match study.logged().len() {
        0 => String::new(),
        logged => format!("{} logged, ", thousands(logged)),
    };
    format!(
        "{rows} · {features} · {logs}{} · {}",
        scale_word(study.scaling.applied),
        name_of(&study.metric)
    )
}

fn scale_word(scale: Scale) -> &'static str {
    match scale {
        Scale::Auto | Scale::None => "unscaled",
        Scale::Zscore => "z-scored",
        Scale::Minmax => "min-max scaled",
        Scale::Log => "log-scaled",
    }
}

pub fn scale_reason(study: &Study) -> String {
    match &study.scaling.reason {
        ScaleReason::Chosen => "you chose it".to_owned(),
        ScaleReason::Model => "the model has it so".to_owned(),
        ScaleReason::Kept => "it is kept from before your changes".to_owned(),
        ScaleReason::Metric => own_scale(study.metric).to_owned(),
        ScaleReason::GivenLabels => "given labels are scored as other tools score them".to_owned(),
        ScaleReason::OneFeature => "only one feature varies".to_owned(),
        ScaleReason::Centred => "the features are already centred".to_owned(),
        ScaleReason::Alike => "the features spread alike".to_owned(),
        ScaleReason::WideByClusters { feature } => {
            format!("clusters, not units, make {} wide", quoted(feature))
        }
        ScaleReason::LongTail { feature } => format!("{} has a long tail", quoted(feature)),
        ScaleReason::UnitsDiffer {
            wide,
            narrow,
            ratio,
        } => {
            let times = if *ratio < LARGEST_PLAIN_RATIO {
                thousands(ratio.round() as usize)
            } else {
                measure(*ratio)
            };
            format!(
                "{} spreads {times} times as wide as {}",
                quoted(wide),
                quoted(narrow)
            )
        }
    }
}

fn own_scale(metric: Metric) -> &'static str {
    match metric {
        Metric::Correlation => "correlation compares the shapes of rows",
        Metric::Gower => "Gower divides each number by its range",
        Metric::Braycurtis => "Bray-Curtis compares amounts as they are",
        Metric::Haversine => "degrees are measured on the globe",
        Metric::Precomputed => "the distances are given",
        _ => "cosine compares directions",
    }
}

/// Why `auto` came to this metric, unless it is just the usual one.
fn metric(study: &Study) -> Option<String> {
    let reason = match study.features.metric_reason {
        MetricReason::Chosen | MetricReason::Usual => return None,
        MetricReason::Square => "the table is a square of distances between its rows".to_owned(),
        MetricReason::Places => "the features are a latitude and a longitude".to_owned(),
        MetricReason::CategoryChosen { column } => {
            format!("{} is a category", names(study, &[column]))
        }
        MetricReason::NoNumbers => "there are categories and no numbers".to_owned(),
        MetricReason::MostlyCategories {
            categories,
            numbers,
        } => format!(
            "{categories} categories outnumber {}",
            count(numbers, "numeric feature")
        ),
        MetricReason::GivenLabels { passed_over } => format!(
            "given labels are scored as other tools score them; --metric {} may suit this table",
            name_of(&passed_over)
        ),
    };
    Some(format!(
        "the metric is {}, because {reason}",
        name_of(&study.metric)
    ))
}

fn components(study: &Study) -> Option<String> {
    let components = study.features.preparation.components()?;
    if study.placement.is_some() {
        let kept = count(components.count(), "principal component");
        return Some(format!("reduced to the model's {kept}"));
    }
    Some(format!(
        "reduced to {}, with {} of the variance",
        count(components.count(), "principal component"),
        percent(components.share)
    ))
}

fn scaling(study: &Study) -> String {
    format!(
        "{}, because {}",
        scale_word(study.scaling.applied),
        scale_reason(study)
    )
}

fn logs(study: &Study) -> Option<String> {
    let logged = study.logged();
    if logged.is_empty() {
        return None;
    }
    let reason = if study.placement.is_some() {
        "as in the model"
    } else if study.settings.log.is_empty() {
        "for a long tail"
    } else {
        "as you chose"
    };
    Some(format!(
        "on a log scale, {reason}: {}",
        names(study, &logged)
    ))
}

/// How rows are compared, and why, a phrase each.
fn measuring(study: &Study) -> impl Iterator<Item = String> {
    let phrases = [
        metric(study),
        Some(scaling(study)),
        logs(study),
        components(study),
    ];
    phrases.into_iter().flatten()
}

fn keyword_source(study: &Study) -> Option<String> {
    let name = names(study, &[text_column(study)?]);
    Some(format!(
        "keywords come from {name}: in a large cluster, from a random sample of its texts"
    ))
}

/// The flags that the defaults kept out of the features.
fn flags(study: &Study) -> Option<String> {
    let roles = &study.features.roles;
    let mut flags: Vec<usize> = (0..roles.len())
        .filter(|&at| roles[at].reason == Reason::Flag)
        .collect();
    flags.retain(|&at| {
        !study
            .settings
            .ignore
            .contains(&study.table.columns[at].name)
    });
    if flags.is_empty() || !study.settings.columns.is_empty() {
        return None;
    }
    Some(format!(
        "taken as a category, since two values would split the rows by themselves: {}",
        names(study, &flags)
    ))
}

fn names(study: &Study, columns: &[usize]) -> String {
    let names = columns
        .iter()
        .map(|&at| quoted(&study.table.columns[at].name));
    list(names, MOST_NAMED)
}

fn doubt_phrases(study: &Study) -> Vec<String> {
    let phrase = |doubt: Doubt<'_>| match doubt {
        Doubt::Reading(note) => note.to_string(),
        Doubt::Spoiled(columns) => format!(
            "not used, for too many cells that are not numbers: {}; --columns overrules that",
            names(study, &columns)
        ),
        Doubt::LikeLabels(columns) => format!(
            "used as features, though they could be labels: {}; --ignore keeps them out",
            names(study, &columns)
        ),
    };
    analysis::doubts(study).into_iter().map(phrase).collect()
}

/// The reader's notes that leave no doubt.
fn plain_notes(study: &Study) -> impl Iterator<Item = String> {
    let notes = study.table.notes.iter();
    notes
        .filter(|note| !note.is_doubtful())
        .map(ToString::to_string)
}

/// The choices that could be wrong, a sentence each.
pub fn doubts(study: &Study) -> impl Iterator<Item = String> {
    doubt_phrases(study)
        .into_iter()
        .map(|phrase| sentence(&phrase))
}

/// Everything that was skipped, doubted or left out, a phrase each.
pub fn notes(study: &Study) -> Vec<String> {
    let mut notes: Vec<String> = plain_notes(study).collect();
    notes.extend(doubt_phrases(study));
    notes.extend(study.features.losses.iter().map(Loss::to_string));
    notes.extend(flags(study));
    notes.extend(metric(study));
    notes.extend(logs(study));
    notes.extend(components(study));
    notes
}

/// How the file was read and what that cost, a sentence each.
pub fn reading(study: &Study) -> Vec<String> {
    let mut phrases = vec![format!("read as {}", study.table.format)];
    phrases.extend(study.table.notes.iter().map(ToString::to_string));
    phrases.extend(study.features.losses.iter().map(Loss::to_string));
    phrases.extend(flags(study));
    phrases.extend(measuring(study));
    phrases.extend(keyword_source(study));
    phrases.iter().map(|phrase| sentence(phrase)).collect()
}

/// What was left out and how the rest was scaled, in brief.
pub fn preparation(study: &Study) -> String {
    let mut unused = Vec::new();
    for (column, assignment) in study.table.columns.iter().zip(&study.features.roles) {
        if assignment.role != Role::Feature {
            unused.push(clip(&column.name, 20));
        }
    }
    let mut phrases = Vec::new();
    if !unused.is_empty() {
        phrases.push(format!("not used: {}", list(unused, 4)));
    }
    for (at, loss) in study.features.losses.iter().enumerate() {
        if at == 0 || matches!(loss, Loss::Coded { .. }) {
            phrases.push(loss.brief());
        }
    }
    phrases.extend(measuring(study));
    phrases.extend(plain_notes(study));
    let sentences: Vec<String> = phrases.iter().map(|phrase| sentence(phrase)).collect();
    sentences.join(" ")
}

fn sentence(phrase: &str) -> String {
    let mut characters = phrase.chars();
    match characters.next() {
        Some(first) => format!("{}{}.", first.to_uppercase(), characters.as_str()),
        None => String::new(),
    }
}
