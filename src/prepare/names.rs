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

/// What an export adds after those when the scores are estimates.
pub const MARGIN_COLUMN: &str = "silhouette_margin";

/// What an export adds last when a model placed the rows.
pub const FAR_COLUMN: &str = "far";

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
const YEARS: [&str; 7] = ["year", "yr", "yob", "season", "jahr", "année", "año"];
const TIMES: [&str; 5] = ["time", "timestamp", "datetime", "epoch", "ts"];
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
            let starts_word = character.is_uppercase() && previous.is_lowercase();
            let starts_number = character.is_numeric() && previous.is_alphabetic();
            if starts_word || starts_number {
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

    fn has_any(&self, wanted: &[&str]) -> bool {
        self.0.iter().any(|word| wanted.contains(&word.as_str()))
    }

    pub fn is(&self, wanted: &str) -> bool {
        self.0 == [wanted]
    }

    pub fn names_an_id(&self) -> bool {
        let last = self.last();
        // `lines of code` is a count.
        let ends_in_id = IDS.contains(&last) && !self.has_any(&["of", "per"]);
        let starts_with_id = self.0.first().is_some_and(|first| first == "id");
        let has_owner = last
            .strip_suffix("id")
            .is_some_and(|owner| OWNERS.contains(&owner));
        ends_in_id || starts_with_id || has_owner || last.ends_with("nummer")
    }

    /// An id of a thing, as against a postcode or a product code, which many things share.
    pub fn names_an_identity(&self) -> bool {
        self.names_an_id() && (self.last().ends_with("id") || self.has_any(&["id"]))
    }

    pub fn names_an_index(&self) -> bool {
        INDEXES.contains(&self.0.join(" ").as_str())
    }

    /// `class`, `true_label`, `kmeans_3` or `cluster_k4`, but not `class_size` or `n_clusters`.
    pub fn names_a_class(&self) -> bool {
        let is_tag = |word: &str| word == "k" || word.chars().all(char::is_numeric);
        let noun = self.0.iter().rfind(|word| !is_tag(word));
        noun.is_some_and(|noun| CLASSES.contains(&noun.as_str())) && !self.has_any(&COUNTS)
    }

    pub fn names_a_latitude(&self) -> bool {
        self.has_any(&["lat", "latitude"])
    }

    pub fn names_a_longitude(&self) -> bool {
        self.has_any(&["lon", "long", "lng", "longitude"])
    }

    pub fn names_a_year(&self) -> bool {
        self.has_any(&YEARS)
    }

    pub fn names_a_day(&self) -> bool {
        self.has_any(&DAYS) || self.last() == "on"
    }

    pub fn names_a_moment(&self) -> bool {
        self.names_a_day() || self.has_any(&TIMES) || self.last() == "at"
    }
}

/// The names of the columns that an earlier export added.
pub fn result_columns(table: &Table) -> HashSet<String> {
    // Any table may have a `cluster`, so an export is known by its last column.
    let [.., telltale] = RESULT_COLUMNS;
    let mut results = HashSet::new();
    for (at, column) in table.columns.iter().enumerate() {
        if let Some(suffix) = column.name.strip_prefix(telltale)
            && is_export_suffix(suffix)
        {
            results.extend(RESULT_COLUMNS.map(|name| format!("{name}{suffix}")));
            // Anywhere else, these are the table's own.
            let mut following = table.columns[at + 1..].iter().peekable();
            for optional in [MARGIN_COLUMN, FAR_COLUMN] {
                let name = format!("{optional}{suffix}");
                if following.next_if(|next| next.name == name).is_some() {
                    results.insert(name);
                }
            }
        }
    }
    results
}

/// Nothing for a first export, and `_2`, `_3` and so on for exports of exports.
fn is_export_suffix(suffix: &str) -> bool {
    match suffix.strip_prefix('_') {
        Some(number) => number.parse::<u32>().is_ok(),
        None => suffix.is_empty(),
    }
}
