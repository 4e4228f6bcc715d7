//! The choices in reading and in picking features that could be wrong.

use super::study::Study;
use crate::table::{Column, Note};

/// Labels count from −1, 0 or 1, and seldom go past this.
const HIGHEST_LABEL: f64 = 50.0;

/// Numbers are table columns.
pub enum Doubt<'a> {
    Reading(&'a Note),
    /// Mostly numbers, but with too many strays to be used.
    Spoiled(Vec<usize>),
    /// Features that could be another tool's labels.
    LikeLabels(Vec<usize>),
}

pub fn doubts(study: &Study) -> Vec<Doubt<'_>> {
    let Study {
        table,
        settings,
        features,
        ..
    } = study;
    let doubtful = table.notes.iter().filter(|note| note.is_doubtful());
    let mut doubts: Vec<Doubt<'_>> = doubtful.map(Doubt::Reading).collect();
    if !settings.columns.is_empty() || settings.model.is_some() {
        return doubts;
    }

    let mut spoiled = Vec::new();
    for (at, column) in table.columns.iter().enumerate() {
        if column.is_spoiled() && !column.attached && !settings.labels.contains(&column.name) {
            spoiled.push(at);
        }
    }
    if !spoiled.is_empty() {
        doubts.push(Doubt::Spoiled(spoiled));
    }

    let mut suspects = features.columns.clone();
    suspects.retain(|&at| is_like_labels(&table.columns[at]));
    // Where most features look so, they are ratings or counts.
    let are_odd_ones = (1..=features.columns.len() / 2).contains(&suspects.len());
    if are_odd_ones && !settings.labels.is_empty() {
        doubts.push(Doubt::LikeLabels(suspects));
    }
    doubts
}

fn is_like_labels(column: &Column) -> bool {
    let tally = column.tally;
    tally.whole && tally.min.abs() <= 1.0 && tally.max <= HIGHEST_LABEL
}
