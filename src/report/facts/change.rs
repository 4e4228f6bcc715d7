//! What split, or what merged, on the way from one clustering to another.

use super::naming::numbered;
use crate::analysis::{Change, NamedPartition};
use crate::words::{clip, percent};

/// Only the clusters of `to` are named, since the same number means other rows in `from`.
pub fn change(from: &NamedPartition, to: &NamedPartition) -> String {
    let splits = to.k() >= from.k();
    let (coarse, fine) = if splits { (from, to) } else { (to, from) };
    let change = match Change::between(coarse.partition(), fine.partition()) {
        Change::Matched { kept } => {
            format!("{} of the rows stay with their cluster", percent(kept))
        }
        Change::Split { whole, parts } => {
            if splits {
                format!("one cluster split into {}", names(to, &parts, 4))
            } else {
                let whole = names(to, &[whole], 1);
                format!("{} merged into cluster {whole}", how_many(&parts))
            }
        }
        Change::Formed { new, sources } => {
            if splits {
                let new = names(to, &[new], 1);
                format!("cluster {new} formed from parts of {}", how_many(&sources))
            } else {
                format!("one cluster was shared out to {}", names(to, &sources, 3))
            }
        }
    };
    let more = if fine.k() > coarse.k() + 1 {
        ", among other changes"
    } else {
        ""
    };
    format!("From {}: {change}{more}.", from.title())
}

/// In words, since a figure would be taken for a cluster's number.
fn how_many(clusters: &[usize]) -> &'static str {
    match clusters.len() {
        1 => "one cluster",
        2 => "two clusters",
        3 => "three clusters",
        _ => "several clusters",
    }
}

fn names(of: &NamedPartition, clusters: &[usize], most: usize) -> String {
    numbered(clusters, most, "cluster", |cluster| {
        clip(&of.cluster_names[cluster], 16)
    })
}
