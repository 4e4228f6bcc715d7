//! What each cluster is like, in the file's own terms.

use super::clustering::Clustering;
use super::study::Study;
use crate::partition::overlaps;
use crate::prepare::{Labelling, Role, Spread};
use crate::score::Scores;
use crate::settings::Noise;

// As many of each as the Clusters view has room for.
const MOST_TRAITS: usize = 12;
const MOST_CATEGORIES: usize = 6;
const MOST_LEVELS: usize = 3;
const MOST_ROWS: usize = 6;

pub struct Profile {
    /// In the file's own units, in the order of the features.
    pub center: Vec<f64>,
    /// The features whose mean here is furthest from that of all rows, and by how many SDs.
    pub traits: Vec<(usize, f64)>,
    pub make_up: Vec<MakeUp>,
    /// The points with the highest scores, best first.
    pub typical: Vec<usize>,
    /// The points with the lowest scores, worst first.
    pub doubtful: Vec<usize>,
}

/// The commonest values of a category column in one cluster, with their shares of its rows.
pub struct MakeUp {
    pub column: usize,
    pub shares: Vec<(String, f64)>,
}

pub fn profiles(study: &Study, clustering: &Clustering) -> Vec<Profile> {
    let Study {
        table, features, ..
    } = study;
    let partition = clustering.partition();
    let mut profiles = Vec::new();
    for (center, mut members) in features
        .centers(table, partition)
        .into_iter()
        .zip(partition.members())
    {
        let size = members.len();
        profiles.push(Profile {
            typical: extremes(
                &mut members,
                size.div_ceil(2),
                &clustering.scores,
                End::Best,
            ),
            doubtful: extremes(&mut members, size / 2, &clustering.scores, End::Worst),
            traits: traits(&center, &features.spreads),
            center,
            make_up: Vec::new(),
        });
    }

    let mut categories: Vec<usize> = (0..features.roles.len()).collect();
    categories.retain(|&column| features.roles[column].role == Role::Category);
    categories.retain(|&column| table.columns[column].name != clustering.name);
    for column in categories.into_iter().take(MOST_CATEGORIES) {
        for (profile, shares) in profiles
            .iter_mut()
            .zip(level_shares(study, clustering, column))
        {
            profile.make_up.push(MakeUp { column, shares });
        }
    }
    profiles
}

fn traits(center: &[f64], spreads: &[Spread]) -> Vec<(usize, f64)> {
    let mut traits = Vec::new();
    for (feature, (mean, all)) in center.iter().zip(spreads).enumerate() {
        let sds = if all.sd > 0.0 {
            (mean - all.mean) / all.sd
        } else {
            0.0
        };
        traits.push((feature, sds));
    }
    traits.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
    traits.truncate(MOST_TRAITS);
    traits
}

#[derive(Clone, Copy, PartialEq)]
enum End {
    Best,
    Worst,
}

/// At most `count` members from one end of their scores. It reorders `members`.
fn extremes(members: &mut [u32], count: usize, scores: &Scores, end: End) -> Vec<usize> {
    let sign = if end == End::Best { -1.0 } else { 1.0 };
    let key = |point: u32| sign * scores.rank_key(point as usize);
    let order = |&a: &u32, &b: &u32| key(a).total_cmp(&key(b)).then(a.cmp(&b));
    let count = count.min(MOST_ROWS);
    members.select_nth_unstable_by(count.saturating_sub(1), order);
    members[..count].sort_by(order);
    members[..count]
        .iter()
        .map(|&point| point as usize)
        .collect()
}

/// For each cluster, a column's commonest values.
fn level_shares(study: &Study, clustering: &Clustering, column: usize) -> Vec<Vec<(String, f64)>> {
    let partition = clustering.partition();
    let levels = Labelling::group(&study.table, &study.features, column, Noise::Keep);
    let mut shares = vec![Vec::new(); partition.k()];
    for cell in overlaps(partition, &levels.partition) {
        if shares[cell.first].len() < MOST_LEVELS {
            let share = cell.rows as f64 / partition.sizes()[cell.first] as f64;
            shares[cell.first].push((levels.names[cell.second].clone(), share));
        }
    }
    shares
}
