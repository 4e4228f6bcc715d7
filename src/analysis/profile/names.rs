//! What sets a cluster apart, in short phrases, and the names that those suggest.

use std::collections::{HashMap, HashSet};

use super::columns::{has_telling_text, is_feature, is_flag};
use super::{MakeUp, Profile, Trait, profiles};
use crate::analysis::{Clustering, Study};
use crate::settings::Metric;
use crate::words::{clip, percent};

/// A cluster's mean that is fewer SDs from the overall one does not set it apart.
const NOTABLE_SDS: f64 = 0.3;
/// Three phrases with names so long fit on a line.
const WIDEST_NAME: usize = 24;
/// One keyword seldom names a topic.
const KEYWORDS_IN_A_NAME: usize = 2;
/// A cluster can go by a level that this much of it has, without the figure.
const DOMINANT_SHARE: f64 = 0.75;
/// A longer name is a description.
const MOST_PARTS_IN_A_NAME: usize = 3;

/// One for each cluster. No two are the same, and none has a comma, which would split it in `--names`.
pub fn suggested_names(study: &Study, clustering: &Clustering) -> Vec<String> {
    let candidates: Vec<Vec<String>> = profiles(study, clustering)
        .iter()
        .map(|profile| candidates(study, profile))
        .collect();
    let mut holders: HashMap<&String, usize> = HashMap::new();
    for name in candidates.iter().flatten() {
        *holders.entry(name).or_default() += 1;
    }
    let mut taken = HashSet::new();
    let mut names = Vec::new();
    for (cluster, own) in candidates.iter().enumerate() {
        let stem = own
            .iter()
            .find(|&name| holders[name] == 1)
            .unwrap_or(&own[0]);
        let mut name = stem.clone();
        while taken.contains(&name) {
            name = format!("{name} {}", cluster + 1);
        }
        taken.insert(name.clone());
        names.push(name);
    }
    names
}

/// Ever longer names: at least one.
fn candidates(study: &Study, profile: &Profile) -> Vec<String> {
    let phrases = phrases(study, profile, Wording::Name);
    let prefers_words = has_telling_text(study) || phrases.is_empty();
    let names = if prefers_words && !profile.keywords.is_empty() {
        beginnings(&profile.keywords, KEYWORDS_IN_A_NAME, " ")
    } else if !phrases.is_empty() {
        beginnings(&phrases, 1, " & ")
    } else if profile.traits.is_empty() {
        let (row, caption) = study.caption(profile.typical[0]);
        let example = caption.unwrap_or_else(|| format!("row {row}"));
        vec![format!("like {}", clip(&example, WIDEST_NAME))]
    } else {
        vec!["average".to_owned()]
    };
    names.iter().map(|name| name.replace(',', "")).collect()
}

fn beginnings(parts: &[String], fewest: usize, joint: &str) -> Vec<String> {
    let most = parts.len().min(MOST_PARTS_IN_A_NAME);
    (fewest.min(most)..=most)
        .map(|count| parts[..count].join(joint))
        .collect()
}

/// The notable ones, the largest first. Categories that only describe count where there are no features.
pub fn differences(study: &Study, profile: &Profile) -> Vec<String> {
    phrases(study, profile, Wording::Description)
}

#[derive(Clone, Copy, PartialEq)]
enum Wording {
    Description,
    Name,
}

fn phrases(study: &Study, profile: &Profile, wording: Wording) -> Vec<String> {
    let mut found = Vec::new();
    for amount in &profile.traits {
        found.push((amount.sds.abs(), amount_phrase(study, amount)));
    }
    for make_up in &profile.make_up {
        let counts = study.metric == Metric::Precomputed || is_feature(study, make_up.column);
        if counts && let Some(phrase) = level_phrase(study, make_up, wording) {
            found.push((make_up.sds, phrase));
        }
    }
    found.retain(|(sds, _)| *sds >= NOTABLE_SDS);
    found.sort_by(|a, b| b.0.total_cmp(&a.0));
    found.into_iter().map(|(_, phrase)| phrase).collect()
}

fn amount_phrase(study: &Study, amount: &Trait) -> String {
    let name = column_name(study, amount.column);
    if is_flag(study, amount.column) {
        format!("{} {name}", percent(amount.mean))
    } else if amount.sds > 0.0 {
        format!("high {name}")
    } else {
        format!("low {name}")
    }
}

fn level_phrase(study: &Study, make_up: &MakeUp, wording: Wording) -> Option<String> {
    let (level, share) = make_up.shares.get(make_up.telling)?;
    let name = column_name(study, make_up.column);
    let flag = is_flag(study, make_up.column).then(|| level.parse::<f64>());
    Some(match flag {
        Some(Ok(1.0)) => format!("{} {name}", percent(*share)),
        Some(Ok(0.0)) => format!("{} {name}", percent(1.0 - share)),
        _ if wording == Wording::Name && *share >= DOMINANT_SHARE => {
            format!("{name} {}", clip(level, WIDEST_NAME))
        }
        _ => format!("{name} {} {}", percent(*share), clip(level, WIDEST_NAME)),
    })
}

fn column_name(study: &Study, column: usize) -> String {
    clip(&study.table.columns[column].name, WIDEST_NAME)
}
