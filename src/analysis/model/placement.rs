//! A table's rows, put into a model's clusters.

use std::sync::Arc;

use super::Model;
use crate::analysis::auto_scale::{ScaleReason, Scaling};
use crate::analysis::clustering::NamedPartition;
use crate::analysis::study::{Study, variance_shares};
use crate::error::{Error, Result};
use crate::geometry;
use crate::methods::{Placed, Trees};
use crate::partition::Partition;
use crate::prepare::Replay;
use crate::progress::Progress;
use crate::settings::{MAX_K, Missing, Scale, Settings};
use crate::table::Table;
use crate::words::count;

pub struct Placement {
    pub model: Model,
    /// It has only the clusters that got a row, in the model's order.
    pub partition: Partition,
    /// For each of those, its place in the model.
    pub clusters: Vec<usize>,
    /// For each point, whether it lies outside all the clusters.
    pub far: Vec<bool>,
    /// One for each of the model's clusters: its own, or those of `--names`.
    first_names: Vec<String>,
}

impl Placement {
    fn new(model: Model, placed: Placed, settings: &Settings) -> Self {
        let codes = placed.clusters.iter().map(|&it| Some(it as usize));
        let partition = Partition::from_codes(codes, model.clusters.len());
        let first_rows = partition.first_rows().iter();
        let mut clusters: Vec<usize> = first_rows.map(|&it| placed.clusters[it] as usize).collect();
        let mut order: Vec<usize> = (0..clusters.len()).collect();
        order.sort_unstable_by_key(|&at| clusters[at]);
        clusters.sort_unstable();
        Self {
            first_names: if settings.names.is_empty() {
                model.names()
            } else {
                settings.names.clone()
            },
            model,
            partition: partition.reordered(&order),
            clusters,
            far: placed.far,
        }
    }

    /// A silhouette needs two clusters, and some row that is not alone.
    pub fn has_scores(&self) -> bool {
        (2..self.partition.covered()).contains(&self.partition.k())
    }

    /// Those that the partition's clusters start with.
    pub(in crate::analysis) fn cluster_names(&self) -> Vec<String> {
        let name = |&cluster: &usize| self.first_names[cluster].clone();
        self.clusters.iter().map(name).collect()
    }

    /// One for each of the model's clusters, as `placed` now calls those that it has.
    pub fn names(&self, placed: &NamedPartition) -> Vec<String> {
        let mut names = self.first_names.clone();
        for (&cluster, name) in self.clusters.iter().zip(&placed.cluster_names) {
            names[cluster].clone_from(name);
        }
        names
    }

    /// The share of the placed rows in each of the model's clusters.
    pub fn shares(&self) -> Vec<f64> {
        let mut shares = vec![0.0; self.model.clusters.len()];
        for (&cluster, &size) in self.clusters.iter().zip(self.partition.sizes()) {
            shares[cluster] = size as f64 / self.partition.covered() as f64;
        }
        shares
    }
}

/// The table as the model prepares it, with each row placed.
pub fn study(
    model: Model,
    table: Arc<Table>,
    settings: Settings,
    progress: &Progress,
) -> Result<Study> {
    model.check_settings(&settings)?;
    progress.begin("Preparing", 1);
    let metric = model.metric;
    let fitted = &model.preparation;
    let replay = Replay::new(fitted, &table, metric)?;
    let (mut features, mut matrix) = replay.select(&settings)?;
    let variance_shares = variance_shares(&features, matrix.view());
    replay.project(&mut features.preparation, &mut matrix);
    features.admit(&table, &mut matrix)?;
    features.suit(metric, &mut matrix)?;
    progress.advance(1)?;

    let rows = replay.as_fitted(matrix.clone());
    let placed = model
        .placer
        .place(metric, rows.view(), &fitted.categories(), progress)?;
    drop(rows);
    let mut logged: Vec<usize> = fitted
        .logged()
        .iter()
        .map(|&at| replay.columns[at])
        .collect();
    logged.sort_unstable();
    let geometry = geometry::with_categories(metric, matrix, &features.categories);
    Ok(Study {
        scaling: Scaling {
            applied: model.scale,
            reason: ScaleReason::Model,
            long_tailed: Vec::new(),
        },
        placement: Some(Placement::new(model, placed, &settings)),
        table,
        settings,
        metric,
        features,
        label_columns: Vec::new(),
        logged,
        max_k: geometry.distinct_rows(MAX_K),
        geometry,
        variance_shares,
        trees: Trees::default(),
    })
}

impl Model {
    /// Refuses the options that ask for something else than the model does.
    pub fn check_settings(&self, settings: &Settings) -> Result<()> {
        let gaps = [Missing::Auto, Missing::Drop, self.preparation.remedy()];
        let contradictions = [
            ("--k", "clusters", !settings.ks.is_empty()),
            ("--method", "clusters", !settings.methods.is_empty()),
            ("--labels", "clusters", !settings.labels.is_empty()),
            ("--columns", "features", !settings.columns.is_empty()),
            ("--ignore", "features", !settings.ignore.is_empty()),
            ("--pca", "features", settings.pca.is_some()),
            (
                "--metric",
                "metric",
                settings.metric.is_some_and(|it| it != self.metric),
            ),
            (
                "--scale",
                "scaling",
                ![Scale::Auto, self.scale].contains(&settings.scale),
            ),
            ("--log", "scaling", !settings.log.is_empty()),
            (
                "--missing",
                "way to fill a gap",
                !gaps.contains(&settings.missing),
            ),
        ];
        for (option, part, is_contradicted) in contradictions {
            if is_contradicted {
                return Err(Error::Usage(format!(
                    "{option} cannot be used with --model, which has its own {part}"
                )));
            }
        }
        if ![0, self.clusters.len()].contains(&settings.names.len()) {
            return Err(Error::Usage(format!(
                "--names: {} for the model's {}",
                count(settings.names.len(), "name"),
                count(self.clusters.len(), "cluster")
            )));
        }
        Ok(())
    }
}
