//! Ways to cluster the rows.

pub mod kmeans;
