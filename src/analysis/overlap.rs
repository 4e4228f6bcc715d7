//! How two clusterings of the same rows relate: agreement, inheritance of colour and place, splits.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::clustering::NamedPartition;
use crate::partition::Partition;
use crate::words::{clip, list};

/// How many rows a cluster of one partition shares with a cluster of another.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shared {
    pub first: usize,
    pub second: usize,
    pub rows: usize,
}

/// Every pair of clusters that shares rows, the largest overlap first.
pub fn overlaps(first: &Partition, second: &Partition) -> Vec<Shared> {
    let mut shared = Vec::new();
    let mut counts = vec![0; second.k() + 1];
    for (own, members) in first.members().into_iter().enumerate() {
        let mut met = Vec::new();
        for other in members
            .into_iter()
            .map(|row| second.labels()[row as usize] as usize)
        {
            met.extend((counts[other] == 0).then_some(other));
            counts[other] += 1;
        }
        let cells = met.into_iter().map(|other| Shared {
            first: own,
            second: other,
            rows: std::mem::take(&mut counts[other]),
        });
        shared.extend(cells.filter(|cell| cell.second < second.k()));
    }
    shared.sort_by_key(|cell| Reverse(cell.rows));
    shared
}

/// Given labels against k-means at the same k, on the rows that both cover.
pub struct Comparison {
    pub adjusted_rand: f64,
    pub overlaps: Vec<Shared>,
}

impl Comparison {
    pub fn new(given: &Partition, kmeans: &Partition) -> Self {
        let overlaps = overlaps(given, kmeans);
        let pairs = |rows: usize| rows as f64 * (rows as f64 - 1.0) / 2.0;
        let (mut firsts, mut seconds) = (vec![0; given.k()], vec![0; kmeans.k()]);
        for cell in &overlaps {
            firsts[cell.first] += cell.rows;
            seconds[cell.second] += cell.rows;
        }
        let within = |sizes: &[usize]| sizes.iter().copied().map(pairs).sum::<f64>();
        let both: f64 = overlaps.iter().map(|cell| pairs(cell.rows)).sum();
        let expected = within(&firsts) * within(&seconds) / pairs(firsts.iter().sum());
        let most = within(&firsts).midpoint(within(&seconds));
        Self {
            adjusted_rand: if most > expected {
                (both - expected) / (most - expected)
            } else {
                1.0
            },
            overlaps,
        }
    }

    /// The rows that one given cluster shares with each of the first `k` of k-means.
    pub fn row(&self, given: usize, k: usize) -> Vec<usize> {
        let mut row = vec![0; k];
        self.overlaps
            .iter()
            .filter(|cell| cell.first == given && cell.second < k)
            .for_each(|cell| row[cell.second] = cell.rows);
        row
    }
}

/// Each cluster's colour, and the order of the clusters in a plot.
pub struct Appearance {
    pub colors: Vec<usize>,
    pub order: Vec<usize>,
}

impl Appearance {
    /// Each cluster's place in the order.
    pub fn places(&self) -> Vec<usize> {
        let mut places = vec![0; self.order.len()];
        self.order
            .iter()
            .enumerate()
            .for_each(|(place, &cluster)| places[cluster] = place);
        places
    }

    /// A cluster takes over from the one of `model` that it overlaps most; a new one goes beside its parent.
    pub fn after(model: Option<&NamedPartition>, partition: &Partition) -> Self {
        let mut order: Vec<usize> = (0..partition.k()).collect();
        let Some(model) = model else {
            return Self {
                colors: order.clone(),
                order,
            };
        };
        let shared = overlaps(model.partition(), partition);
        let place_of = model.appearance.places();

        let mut places = vec![(usize::MAX, true); partition.k()];
        shared
            .iter()
            .rev()
            .for_each(|cell| places[cell.second] = (place_of[cell.first], true));
        let mut colors = vec![None; partition.k()];
        for heir in heirs(&shared) {
            (places[heir.second], colors[heir.second]) = (
                (place_of[heir.first], false),
                Some(model.appearance.colors[heir.first]),
            );
        }
        order.sort_by_key(|&cluster| places[cluster]);
        let taken: HashSet<usize> = colors.iter().flatten().copied().collect();
        let mut fresh = (0..).filter(|color| !taken.contains(color));
        Self {
            colors: colors
                .into_iter()
                .filter_map(|color| color.or_else(|| fresh.next()))
                .collect(),
            order,
        }
    }
}

/// Clusters matched one to one, largest overlap first.
fn heirs(shared: &[Shared]) -> Vec<Shared> {
    let (mut firsts, mut seconds) = (HashSet::new(), HashSet::new());
    let free = |cell: &Shared| {
        !firsts.contains(&cell.first) && seconds.insert(cell.second) && firsts.insert(cell.first)
    };
    shared.iter().copied().filter(free).collect()
}

/// Which cluster split, or which merged, on the way from one clustering to another.
pub fn describe_change(from: &NamedPartition, to: &NamedPartition) -> String {
    let splits = to.k() >= from.k();
    let (coarse, fine) = if splits { (from, to) } else { (to, from) };
    let shared = overlaps(coarse.partition(), fine.partition());
    let heirs = heirs(&shared);
    let matched: HashSet<usize> = heirs.iter().map(|heir| heir.second).collect();
    let name = |of: &NamedPartition, cluster: usize| clip(&of.cluster_names[cluster], 16);

    let change = match shared.iter().find(|cell| !matched.contains(&cell.second)) {
        None => {
            let kept = heirs.iter().map(|heir| heir.rows).sum::<usize>() as f64
                / shared.iter().map(|cell| cell.rows).sum::<usize>().max(1) as f64;
            format!(
                "{} of the rows stay with their cluster",
                crate::words::percent(kept)
            )
        }
        Some(new) if 3 * new.rows >= 2 * fine.partition().sizes()[new.second] => {
            let is_part = |cell: &&Shared| {
                cell.first == new.first
                    && (2 * cell.rows > fine.partition().sizes()[cell.second]
                        || heirs.contains(cell))
            };
            let mut parts: Vec<usize> = shared
                .iter()
                .filter(is_part)
                .map(|cell| cell.second)
                .collect();
            parts.sort_unstable();
            let (whole, parts) = (
                name(coarse, new.first),
                list(parts.into_iter().map(|part| name(fine, part)), 4),
            );
            if splits {
                format!("cluster {whole} split into {parts}")
            } else {
                format!("clusters {parts} merged into {whole}")
            }
        }
        Some(new) => {
            let sources = shared
                .iter()
                .filter(|cell| cell.second == new.second && 10 * cell.rows >= new.rows);
            let (own, others) = (
                name(fine, new.second),
                list(sources.map(|cell| name(coarse, cell.first)), 3),
            );
            if splits {
                format!("cluster {own} formed from parts of {others}")
            } else {
                format!("cluster {own} was shared out to {others}")
            }
        }
    };
    let more = match fine.k() - coarse.k() {
        0 | 1 => "",
        _ => ", among other changes",
    };
    format!("From {}: {change}{more}.", from.title())
}
