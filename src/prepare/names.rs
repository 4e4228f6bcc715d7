//! What a column's name says about it.

use std::collections::HashSet;

use crate::table::Table;

/// What an export adds to each row.
pub const RESULT_COLUMNS: [&str; 5] = [
    "cluster",
    "neighbor",
    "silhouette_a",
    "silhouette_b",
    "silhouette_s",
];

const IDS: [&str; 16] = [
    "id", "no", "nr", "number", "code", "key", "uuid", "zip", "zipcode", "postcode", "phone",
    "sku", "sno", "ip", "fips", "#",
];
/// Owners of an id that people write as one word, as in `userid`.
const OWNERS: [&str; 12] = [
    "user", "customer", "cust", "client", "row", "item", "order", "product", "patient", "sample",
    "subject", "movie",
];
const INDEXES: [&str; 9] = [
    "rownames",
    "rowname",
    "row names",
    "row",
    "index",
    "idx",
    "unnamed 0",
    "index level 0",
    "level 0",
];
const CLASSES: [&str; 24] = [
    "class",
    "classes",
    "label",
    "labels",
    "cluster",
    "clusters",
    "category",
    "group",
    "segment",
    "target",
    "type",
    "species",
    "outcome",
    "kmeans",
    "dbscan",
    "hdbscan",
    "leiden",
    "gmm",
    "ward",
    "agglomerative",
    "optics",
    "louvain",
    "prediction",
    "pred",
];
const DAYS: [&str; 11] = [
    "date", "datum", "fecha", "dob", "birthday", "born", "joined", "signup", "hired", "created",
    "updated",
];
/// Words that make `cluster_…` or `number of …` a measurement after all.
const COUNTS: [&str; 5] = ["n", "num", "per", "of", "total"];

/// A name as lower-case words: `customerID` and `Customer_Id` are both `customer id`.
pub struct Words(Vec<String>);

impl Words {
    pub fn of(name: &str) -> Self {
        let mut spaced = String::new();
        let mut previous = ' ';
        for character in name.chars() {
            if (character.is_uppercase() && previous.is_lowercase())
                || (character.is_numeric() && previous.is_alphabetic())
            {
                spaced.push(' ');
            }
            spaced.extend(character.to_lowercase());
            previous = character;
        }
        let words =
            spaced.split(|character: char| !character.is_alphanumeric() && character != '#');
        Self(
            words
                .filter(|word| !word.is_empty())
                .map(str::to_owned)
                .collect(),
        )
    }

    fn last(&self) -> &str {
        self.0.last().map_or("", String::as_str)
    }

    pub fn has_any(&self, wanted: &[&str]) -> bool {
        self.0.iter().any(|word| wanted.contains(&word.as_str()))
    }

    pub fn is(&self, wanted: &str) -> bool {
        self.0 == [wanted]
    }

    pub fn names_an_id(&self) -> bool {
        let is_joined = self
            .last()
            .strip_suffix("id")
            .is_some_and(|owner| OWNERS.contains(&owner))
            || self.last().ends_with("nummer");
        // `lines of code` is a count.
        (IDS.contains(&self.last()) && !self.has_any(&["of", "per"]))
            || is_joined
            || self.0.first().is_some_and(|first| first == "id")
    }

    pub fn names_an_index(&self) -> bool {
        INDEXES.contains(&self.0.join(" ").as_str())
    }

    /// `class`, `true_label`, `kmeans_3` or `cluster_k4`, but not `class_size` or `n_clusters`.
    pub fn names_a_class(&self) -> bool {
        let is_tag = |word: &&String| *word == "k" || word.chars().all(char::is_numeric);
        self.0
            .iter()
            .rev()
            .find(|word| !is_tag(word))
            .is_some_and(|word| CLASSES.contains(&word.as_str()))
            && !self.has_any(&COUNTS)
    }

    pub fn names_a_day(&self) -> bool {
        self.has_any(&DAYS) || self.last() == "on"
    }

    pub fn names_a_moment(&self) -> bool {
        self.names_a_day()
            || self.has_any(&["time", "timestamp", "datetime", "epoch", "ts"])
            || self.last() == "at"
    }
}

/// The names of the columns that an earlier export added.
pub fn result_columns(table: &Table) -> HashSet<String> {
    let suffixes = table
        .columns
        .iter()
        .filter_map(|column| column.name.strip_prefix(RESULT_COLUMNS[4]));
    let is_ours = |suffix: &&str| {
        suffix.is_empty()
            || suffix
                .strip_prefix('_')
                .is_some_and(|number| number.parse::<u32>().is_ok())
    };
    suffixes
        .filter(is_ours)
        .flat_map(|suffix| RESULT_COLUMNS.map(|name| format!("{name}{suffix}")))
        .collect()
}
