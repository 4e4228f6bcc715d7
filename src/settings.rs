//! What the user chose.

use std::fmt;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

/// The largest k that a method is run for. Given labels may have any number of clusters.
pub const MAX_K: usize = 1000;
/// The default sweep goes up to this k, and then on by as many at a time.
pub const SWEEP_STEP: usize = 10;

/// A way to find clusters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, ValueEnum)]
pub enum Method {
    /// The groups that real gaps separate, of any shape; it takes no k
    Groups,
    /// Round clusters about their means
    #[value(name = "kmeans")]
    KMeans,
    /// Gaussian clusters, which may be long and may touch
    Mixture,
    /// Clusters about their most central rows, under any metric
    Medoids,
    /// A tree that joins the clusters which add least variance
    Ward,
    /// A tree that joins the clusters with the least mean distance
    Average,
}

impl Method {
    /// As it is written in a sentence.
    pub fn title(self) -> &'static str {
        match self {
            Self::Groups => "groups",
            Self::KMeans => "k-means",
            Self::Mixture => "mixture",
            Self::Medoids => "medoids",
            Self::Ward => "Ward",
            Self::Average => "average linkage",
        }
    }

    pub fn works_under(self, metric: Metric) -> bool {
        metric.has_coordinates() || matches!(self, Self::Groups | Self::Medoids | Self::Average)
    }
}

/// How the distance between two rows is measured.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Metric {
    /// Straight-line distance
    #[default]
    Euclidean,
    /// Its square, as Spark reports
    Sqeuclidean,
    /// The sum of absolute differences
    Manhattan,
    /// One minus the cosine of the angle between two rows
    Cosine,
    /// One minus the correlation between two rows
    Correlation,
    /// The mean difference over numbers, as shares of their ranges, and over categories
    Gower,
    /// The share of two rows' counts that they do not have in common
    Braycurtis,
    /// Kilometres over the globe, from latitude and longitude
    Haversine,
    /// The table is a matrix of distances
    Precomputed,
}

impl Metric {
    /// Whether only a row's direction counts, and not its length.
    pub(crate) fn compares_directions(self) -> bool {
        matches!(self, Self::Cosine | Self::Correlation)
    }

    /// Whether the mean of some rows is a place, as k-means, Ward and mixtures need.
    pub(crate) fn has_coordinates(self) -> bool {
        !matches!(self, Self::Gower | Self::Braycurtis | Self::Precomputed)
    }

    /// Whether the numbers are taken as they are unless a scaling is asked for.
    pub(crate) fn has_own_scale(self) -> bool {
        !matches!(self, Self::Euclidean | Self::Sqeuclidean | Self::Manhattan)
    }

    /// What `--method auto` sweeps.
    pub(crate) fn usual_method(self) -> Method {
        if self.has_coordinates() {
            Method::KMeans
        } else {
            Method::Medoids
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scale {
    /// Z-score only when units or a long tail would decide the clusters
    #[default]
    Auto,
    /// The numbers as they are
    None,
    /// Mean 0 and population SD 1
    Zscore,
    /// From 0 to 1
    Minmax,
    /// Signed log1p, then z-score
    Log,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Missing {
    /// Leave rows out while that costs a tenth of them or less, and else fill from the nearest
    #[default]
    Auto,
    /// Leave the row out
    Drop,
    /// Fill in the column's median
    Median,
    /// Fill in from the most similar rows
    Nearest,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Noise {
    /// Leave them out, unless that leaves one cluster
    #[default]
    Drop,
    /// Score them as a cluster
    Keep,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Example {
    /// The Palmer penguins
    Penguins,
    /// Five points and four given clusterings
    FivePoints,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Decimal {
    /// 1,234.5
    #[value(alias = ".", alias = "dot")]
    Point,
    /// 1.234,5
    #[value(alias = ",")]
    Comma,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Delimiter {
    /// One ASCII character between cells.
    Byte(u8),
    /// Any run of tabs.
    Tabs,
    /// Any run of spaces and tabs.
    Spaces,
    /// Two or more spaces, so that a cell can hold single ones.
    Gaps,
    /// Each line is one cell.
    Lines,
}

impl Delimiter {
    /// In order of preference, when two read a file equally well.
    pub const NAMED: [(&str, Self); 8] = [
        ("tab", Self::Byte(b'\t')),
        ("semicolon", Self::Byte(b';')),
        ("pipe", Self::Byte(b'|')),
        ("comma", Self::Byte(b',')),
        ("tabs", Self::Tabs),
        ("space", Self::Spaces),
        ("gaps", Self::Gaps),
        ("none", Self::Lines),
    ];
}

impl fmt::Display for Delimiter {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (Self::NAMED.iter().find(|(_, named)| named == self), self) {
            (None, Self::Byte(byte)) => write!(out, "{}", char::from(*byte)),
            (named, _) => out.write_str(named.map_or("", |(name, _)| name)),
        }
    }
}

/// The name of a choice, as typed on the command line.
pub fn name_of(choice: &impl ValueEnum) -> String {
    choice
        .to_possible_value()
        .map(|value| value.get_name().to_owned())
        .unwrap_or_default()
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    File(PathBuf),
    Stdin,
    Example(Example),
}

/// Overrules for the reader's guesses.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ReadOptions {
    pub delimiter: Option<Delimiter>,
    pub decimal: Option<Decimal>,
    pub header: Option<bool>,
    pub skip: Option<usize>,
    pub sheet: Option<String>,
    /// More spellings of missing, or `none`.
    pub na: Vec<String>,
    /// Whether the file's columns become the rows.
    pub transpose: bool,
}

/// Where the table comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Input {
    pub source: Source,
    pub attach: Option<PathBuf>,
    /// The file of [`Settings::model`], which no output may replace.
    pub model: Option<PathBuf>,
    pub options: ReadOptions,
    /// Becomes [`Settings::exclude`] once the table is read.
    pub exclude: RowList,
}

/// Rows as the user listed them. They stay ranges until the table's length is known, so that a huge one costs nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RowList {
    /// Counted from 0.
    pub ranges: Vec<RangeInclusive<usize>>,
    /// Those that the list was read from.
    pub files: Vec<PathBuf>,
}

impl RowList {
    /// Ascending and without repeats. It ends at the first row that the table lacks, which is enough to refuse it.
    pub fn rows(&self, table_rows: usize) -> Vec<usize> {
        let mut ranges = self.ranges.clone();
        ranges.sort_unstable_by_key(|range| *range.start());
        let mut rows: Vec<usize> = Vec::new();
        for range in ranges {
            let first_unlisted = rows.last().map_or(0, |last| last + 1);
            for row in first_unlisted.max(*range.start())..=*range.end() {
                rows.push(row);
                if row >= table_rows {
                    return rows;
                }
            }
        }
        rows
    }
}

/// A saved model, held as it was read so that every study of a run has the same one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ModelFile {
    pub path: PathBuf,
    pub bytes: Arc<[u8]>,
}

/// What is done with the table.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    /// Ascending. Empty asks for the default sweep, or for no k-means when there are `labels`.
    pub ks: Vec<usize>,
    /// As asked for, without repeats. Empty is `auto`.
    pub methods: Vec<Method>,
    /// Whether k-means is in that list only for an `auto`, and so gives way to what the metric allows.
    pub kmeans_is_auto: bool,
    /// Whether to work out the baseline and stability; `None` leaves it to the other settings.
    pub evidence: Option<bool>,
    pub labels: Vec<String>,
    pub noise: Noise,
    /// The label that means noise, in place of -1.
    pub noise_label: Option<String>,
    pub columns: Vec<String>,
    pub ignore: Vec<String>,
    /// `None` is `auto`.
    pub metric: Option<Metric>,
    /// How many principal components stand in for the scaled features.
    pub pca: Option<usize>,
    pub scale: Scale,
    /// The columns for a log scale, or `none`. Empty leaves it to their tails.
    pub log: Vec<String>,
    pub missing: Missing,
    /// Table rows, counted from 0.
    pub exclude: Vec<usize>,
    pub seed: u64,
    /// For the answer's clusters, in the order of their numbers. Empty leaves them their numbers.
    pub names: Vec<String>,
    /// Its preparation and its clusters stand in for most of the rest.
    pub model: Option<ModelFile>,
}

impl Settings {
    /// The values of k that come first: those asked for, or the start of the default sweep.
    pub fn first_ks(&self) -> Vec<usize> {
        if self.ks.is_empty() && self.finds_clusters() {
            (2..=SWEEP_STEP).collect()
        } else {
            self.ks.clone()
        }
    }

    /// The first of the methods that take a k.
    pub fn method_under(&self, metric: Metric) -> Method {
        let mut with_k = self
            .methods
            .iter()
            .filter(|&&method| method != Method::Groups);
        with_k.next().copied().unwrap_or(metric.usual_method())
    }

    /// Whether any method runs, as against only scoring given labels.
    pub fn finds_clusters(&self) -> bool {
        let are_given = !self.labels.is_empty() || self.model.is_some();
        !are_given || !self.ks.is_empty() || !self.methods.is_empty()
    }
}
