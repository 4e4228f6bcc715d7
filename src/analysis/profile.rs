//! What each cluster is like, in the file's own terms.

use super::overlap::overlaps;
use super::{Clustering, Study};
use crate::prepare::{Labelling, Role};
use crate::settings::Noise;

const MOST_TRAITS: usize = 12;
const MOST_CATEGORIES: usize = 6;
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
    let (features, partition) = (&study.features, clustering.partition());
    let profile = |(center, mut members): (Vec<f64>, Vec<u32>)| {
        let distances = center.iter().zip(&features.spreads).map(|(mean, all)| {
            if all.sd > 0.0 {
                (mean - all.mean) / all.sd
            } else {
                0.0
            }
        });
        let mut traits: Vec<(usize, f64)> = distances.enumerate().collect();
        traits.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
        traits.truncate(MOST_TRAITS);
        let size = members.len();
        let mut extremes = |count: usize, sign: f32| {
            let order = |a: &u32, b: &u32| {
                let key = |&point: &u32| sign * clustering.scores.rank_key(point as usize);
                key(a).total_cmp(&key(b)).then(a.cmp(b))
            };
            let count = count.min(MOST_ROWS);
            members.select_nth_unstable_by(count.saturating_sub(1), order);
            members[..count].sort_by(order);
            members[..count]
                .iter()
                .map(|&point| point as usize)
                .collect()
        };
        Profile {
            typical: extremes(size.div_ceil(2), -1.0),
            doubtful: extremes(size / 2, 1.0),
            center,
            traits,
            make_up: Vec::new(),
        }
    };
    let mut profiles: Vec<Profile> = features
        .centers(&study.table, partition)
        .into_iter()
        .zip(partition.members())
        .map(profile)
        .collect();

    let is_category = |&column: &usize| {
        features.roles[column].role == Role::Category
            && study.table.columns[column].name != clustering.name
    };
    for column in (0..features.roles.len())
        .filter(is_category)
        .take(MOST_CATEGORIES)
    {
        let values = Labelling::group(&study.table, features, column, Noise::Keep);
        profiles.iter_mut().for_each(|profile| {
            profile.make_up.push(MakeUp {
                column,
                shares: Vec::new(),
            })
        });
        for cell in overlaps(partition, &values.partition) {
            if let Some(make_up) = profiles[cell.first]
                .make_up
                .last_mut()
                .filter(|make_up| make_up.shares.len() < 3)
            {
                make_up.shares.push((
                    values.names[cell.second].clone(),
                    cell.rows as f64 / partition.sizes()[cell.first] as f64,
                ));
            }
        }
    }
    profiles
}
