//! What each cluster is like, in the file's own terms.

mod amounts;
mod columns;
mod keywords;
mod levels;
mod names;
mod table;

use super::clustering::Clustering;
use super::study::Study;
use crate::prepare::Role;
pub use amounts::{Trait, centers};
pub use columns::{has_telling_text, text_column};
pub use keywords::keywords;
pub use levels::{Category, CrossTable, MakeUp};
pub use names::{differences, suggested_names};
pub use table::{ProfileLine, ProfileTable};

// As many of each as the Clusters view has room for.
const MOST_TRAITS: usize = 12;
const MOST_CATEGORIES: usize = 6;
const MOST_ROWS: usize = 6;

pub struct Profile {
    /// The numbers whose mean here is furthest from that of all rows, in the file's own units.
    pub traits: Vec<Trait>,
    /// The category features, the most telling first, and then the categories that only describe.
    pub make_up: Vec<MakeUp>,
    /// The words that set its texts apart, the most telling first.
    pub keywords: Vec<String>,
    /// The points with the highest scores, best first.
    pub typical: Vec<usize>,
    /// The points with the lowest scores, worst first.
    pub doubtful: Vec<usize>,
}

pub fn profiles(study: &Study, clustering: &Clustering) -> Vec<Profile> {
    let partition = clustering.partition();
    let mut profiles = Vec::new();
    for (mut traits, mut members) in amounts::traits(study, partition)
        .into_iter()
        .zip(partition.members())
    {
        traits.sort_by(|a, b| b.sds.abs().total_cmp(&a.sds.abs()));
        traits.truncate(MOST_TRAITS);
        let size = members.len();
        profiles.push(Profile {
            typical: extremes(&mut members, size.div_ceil(2), clustering, End::Best),
            doubtful: extremes(&mut members, size / 2, clustering, End::Worst),
            traits,
            make_up: Vec::new(),
            keywords: Vec::new(),
        });
    }
    for (profile, words) in profiles.iter_mut().zip(keywords(study, partition)) {
        profile.keywords = words;
    }

    let mut categories = Category::features(study);
    let features = categories.len();
    for column in describing_categories(study, clustering) {
        categories.push(Category::read(study, column));
    }
    for category in categories {
        for (profile, make_up) in profiles.iter_mut().zip(category.make_up(partition)) {
            profile.make_up.push(make_up);
        }
    }
    for profile in &mut profiles {
        profile.make_up[..features].sort_by(|a, b| b.sds.total_cmp(&a.sds));
    }
    profiles
}

fn describing_categories(study: &Study, clustering: &Clustering) -> Vec<usize> {
    let roles = &study.features.roles;
    let mut columns: Vec<usize> = (0..roles.len()).collect();
    columns.retain(|&column| roles[column].role == Role::Category);
    columns.retain(|&column| study.table.columns[column].name != clustering.name);
    columns.truncate(MOST_CATEGORIES);
    columns
}

#[derive(Clone, Copy, PartialEq)]
enum End {
    Best,
    Worst,
}

/// At most `count` members from one end of their scores. It reorders `members`.
fn extremes(members: &mut [u32], count: usize, clustering: &Clustering, end: End) -> Vec<usize> {
    let sign = if end == End::Best { -1.0 } else { 1.0 };
    let key = |point: u32| sign * clustering.rank_key(point as usize);
    let order = |&a: &u32, &b: &u32| key(a).total_cmp(&key(b)).then(a.cmp(&b));
    let count = count.min(MOST_ROWS);
    members.select_nth_unstable_by(count.saturating_sub(1), order);
    members[..count].sort_by(order);
    members[..count]
        .iter()
        .map(|&point| point as usize)
        .collect()
}

#[cfg(test)]
mod tests;
