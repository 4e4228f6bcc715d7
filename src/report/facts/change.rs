//! What split, or what merged, on the way from one clustering to another.

use crate::analysis::{Change, NamedPartition};
use crate::words::{clip, list, percent};

pub fn change(from: &NamedPartition, to: &NamedPartition) -> String {
    let splits = to.k() >= from.k();
    let (coarse, fine) = if splits { (from, to) } else { (to, from) };
    let change = match Change::between(coarse.partition(), fine.partition()) {
        Change::Matched { kept } => {
            format!("{} of the rows stay with their cluster", percent(kept))
        }
        Change::Split { whole, parts } => {
            let whole = names(coarse, &[whole], 1);
            let parts = names(fine, &parts, 4);
            if splits {
                format!("cluster {whole} split into {parts}")
            } else {
                format!("clusters {parts} merged into {whole}")
            }
        }
        Change::Formed { new, sources } => {
            let new = names(fine, &[new], 1);
            let sources = names(coarse, &sources, 3);
            if splits {
                format!("cluster {new} formed from parts of {sources}")
            } else {
                format!("cluster {new} was shared out to {sources}")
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

fn names(of: &NamedPartition, clusters: &[usize], most: usize) -> String {
    list(
        clusters
            .iter()
            .map(|&cluster| clip(&of.cluster_names[cluster], 16)),
        most,
    )
}
