//! The public functions: thin, checked entrances to the engine.

use std::hash::Hash;

use ndarray::{ArcArray2, ArrayView2};

use crate::error::{Error, refuse};
use crate::geometry::{self, Geometry};
use crate::methods::{self, Effort, Task};
use crate::partition::{Grouping, Partition};
use crate::prepare::{self, Features, Preparation, Spread};
use crate::progress::Progress;
use crate::score::{RowScore, Scorer};
use crate::settings::{MAX_K, Method, Metric, ReadOptions, Settings, name_of};
use crate::table::Table;

/// The exact silhouette of one clustering.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Silhouette {
    /// The mean of s(i) over all rows.
    pub mean: f64,
    /// The mean of s(i) in each cluster, in the order of their first rows.
    pub cluster_means: Vec<f64>,
    /// a(i), b(i) and s(i) of each row.
    pub rows: Vec<RowScore>,
}

/// Scores the clustering that gives `labels[i]` to row `i`, on rayon's current thread pool.
///
/// Each s(i) is within 1e-5 of the plain f64 definition, and each mean within 1e-6.
///
/// # Errors
///
/// If there is not one label for each row, there are fewer than two clusters, a value is not
/// finite or is beyond ±1e151, or the metric cannot measure the rows:
///
/// - [`Metric::Cosine`] takes no row that is all zero, and [`Metric::Correlation`] none of one value.
/// - [`Metric::Braycurtis`] takes no negative value, and no row that is all zero.
/// - [`Metric::Haversine`] takes two columns, latitude and then longitude, in degrees.
/// - [`Metric::Precomputed`] takes a symmetric matrix of distances with a zero diagonal.
///
/// Under [`Metric::Gower`] every column is a number.
pub fn score<L: Hash + Eq>(
    rows: ArrayView2<'_, f64>,
    labels: &[L],
    metric: Metric,
) -> Result<Silhouette, Error> {
    let partition = Partition::from_keys(labels.iter().map(Some));
    if labels.len() != rows.nrows() {
        refuse!(
            "there are {} labels for {} rows",
            labels.len(),
            rows.nrows()
        );
    } else if partition.k() < 2 {
        refuse!("a silhouette needs at least 2 clusters");
    }
    let geometry = &*checked_geometry(rows, metric)?;
    let scorer = Scorer {
        geometry,
        progress: &Progress::default(),
    };
    let scores = scorer
        .exact(&[&Grouping::new(geometry, partition)])?
        .swap_remove(0);
    Ok(Silhouette {
        mean: scores.mean,
        cluster_means: scores.clusters.iter().map(|cluster| cluster.mean).collect(),
        rows: (0..rows.nrows())
            .filter_map(|row| scores.row(row))
            .collect(),
    })
}

/// Each row's k-means cluster, counted from 0 in the order of first rows. The same `seed` gives the same result.
///
/// # Errors
///
/// If `k` is below 2, above the number of distinct rows or above 1,000, or a value is not
/// finite or is beyond ±1e151.
pub fn kmeans(rows: ArrayView2<'_, f64>, k: usize, seed: u64) -> Result<Vec<usize>, Error> {
    let geometry = &*checked_geometry(rows, Metric::Euclidean)?;
    let most = geometry.distinct_rows(MAX_K);
    if most < 2 {
        refuse!("all rows are identical, and 2 clusters need 2 distinct rows");
    }
    if !(2..=most).contains(&k) {
        refuse!("k must be from 2 to {most} for these rows");
    }
    let task = Task {
        geometry,
        ks: &[k],
        seed,
        effort: Effort::Thorough,
        progress: &Progress::default(),
        trees: None,
    };
    let grouping = methods::of(Method::KMeans).cluster(task)?.swap_remove(0);
    Ok(grouping
        .partition
        .assigned()
        .map(|(_, cluster)| cluster)
        .collect())
}

/// Reads a file's content as the program does under the Euclidean metric, and returns the names of its features
/// and their unscaled values. Rows with missing values are left out.
///
/// # Errors
///
/// If the content is not a table with a numeric column and two complete rows.
pub fn read_features(content: Vec<u8>) -> Result<(Vec<String>, ArcArray2<f64>), Error> {
    let table = Table::parse(content, &ReadOptions::default(), &Progress::default())?;
    let settings = Settings {
        metric: Some(Metric::Euclidean),
        ..Settings::default()
    };
    let (features, matrix) = Features::select(&table, &settings)?;
    Ok((features.names(&table).map(str::to_owned).collect(), matrix))
}

fn checked_geometry(rows: ArrayView2<'_, f64>, metric: Metric) -> Result<Box<dyn Geometry>, Error> {
    if rows.is_empty() || !rows.iter().all(|value| value.is_finite()) {
        refuse!("the matrix must have rows and columns, and only finite values");
    }
    prepare::check_range(&Spread::of_columns(rows), |column| {
        format!("column {column}")
    })?;
    let mut matrix = rows.as_standard_layout().to_shared();
    let cell = |row, column| format!("row {row}, column {column}");
    prepare::check_domain(metric, rows, cell)?;
    if metric == Metric::Precomputed {
        if !rows.is_square() {
            refuse!("a matrix of distances must have a column for each row");
        }
        let mut distances = matrix.into_owned();
        prepare::settle_distances(&mut distances, cell)?;
        matrix = distances.into_shared();
    }
    if let Some(row) = Preparation::default().suit(metric, &mut matrix).first() {
        let content = match metric {
            Metric::Correlation => "one value",
            _ => "zero",
        };
        refuse!(
            "row {row} is all {content}, so it has no {} distance",
            name_of(&metric)
        );
    }
    Ok(geometry::of(metric, matrix))
}
