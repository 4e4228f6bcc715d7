//! Silhouette scores and k-means for the rows of a matrix: the engine of the `silhouette` program.
//!
//! ```
//! use ndarray::array;
//! use silhouette::Metric;
//!
//! let rows = array![[-7.36, 6.37], [3.08, -6.78], [5.03, -8.31], [-1.93, -0.92], [-8.86, 6.60]];
//!
//! let given = silhouette::score(rows.view(), &["A", "B", "B", "C", "A"], Metric::Euclidean)?;
//! assert!((given.mean - 0.6238).abs() < 1e-4);
//! assert_eq!(given.rows[3].s(), 0.0); // alone in its cluster
//!
//! let labels = silhouette::kmeans(rows.view(), 2, 0)?;
//! assert_eq!(labels, [0, 1, 1, 1, 0]);
//! # Ok::<(), silhouette::Error>(())
//! ```

// Data flows down this list, and a module uses only those above it: see docs/architecture.md.
mod error;

mod progress;
mod random;
mod settings;
mod words;

mod algebra;
mod table;

mod geometry;
mod partition;

mod prepare;

mod methods;
mod score;

mod analysis;

mod report;

mod tui;

mod api;
#[doc(hidden)]
pub mod cli;

#[cfg(test)]
mod testing;

pub use api::{Silhouette, kmeans, read_features, score};
pub use error::Error;
pub use score::RowScore;
pub use settings::Metric;
