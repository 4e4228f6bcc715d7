//! A clustering kept apart from its rows, so that other rows can be put into its clusters.

mod file;
mod placement;

use serde::{Deserialize, Serialize};

use super::clustering::NamedPartition;
use super::naming;
use super::study::Study;
use crate::error::{Error, Result};
use crate::methods::Placer;
use crate::prepare::FittedPreparation;
use crate::settings::{Metric, Scale};
pub use placement::Placement;
pub(super) use placement::study;

/// These types are the file's schema. A change that an older release would misread needs a new version.
#[derive(Clone, Serialize, Deserialize)]
pub struct Model {
    pub clusters: Vec<ModelCluster>,
    pub metric: Metric,
    pub scale: Scale,
    /// The `--na` that the table was read with.
    pub na: Vec<String>,
    preparation: FittedPreparation,
    placer: Placer,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct ModelCluster {
    pub name: String,
    /// Of the rows that the model was fitted on.
    pub share: f64,
}

impl Model {
    /// Refuses a metric under which no new row can be placed.
    pub fn check_metric(metric: Metric) -> Result<()> {
        if metric != Metric::Precomputed {
            return Ok(());
        }
        Err(Error::Usage(
            "no model can be saved from a given matrix: it has no features by which to place a new row"
                .to_owned(),
        ))
    }

    /// Rows that a model placed give that model again, under the names that its clusters have now.
    pub fn fit(study: &Study, clustering: &NamedPartition) -> Result<Self> {
        if let Some(placement) = &study.placement {
            let mut model = placement.model.clone();
            for (cluster, name) in model.clusters.iter_mut().zip(placement.names(clustering)) {
                cluster.name = name;
            }
            return Ok(model);
        }
        Self::check_metric(study.metric)?;
        let features = &study.features;
        let partition = clustering.partition();
        let mut clusters = Vec::new();
        for (name, &size) in clustering.cluster_names.iter().zip(partition.sizes()) {
            clusters.push(ModelCluster {
                name: name.clone(),
                share: size as f64 / partition.covered() as f64,
            });
        }
        Ok(Self {
            clusters,
            metric: study.metric,
            scale: study.scaling.applied,
            na: study.table.na.listed(),
            preparation: features.fitted(&study.table)?,
            placer: Placer::fit(
                study.metric,
                features.prepared_rows().view(),
                &features.categories,
                &clustering.grouping,
                clustering.method(),
            )?,
        })
    }

    /// Whether the values of single rows can be read from it: to place new rows by, or to fill their gaps from.
    pub fn holds_rows(&self) -> bool {
        self.placer.holds_rows() || self.preparation.holds_rows()
    }

    /// How many of the rows that it was fitted on it would put in another cluster.
    pub fn misplaced_rows(&self) -> usize {
        self.placer.misplaced_rows()
    }

    pub fn names(&self) -> Vec<String> {
        self.clusters.iter().map(|it| it.name.clone()).collect()
    }

    /// Whether its parts agree with each other.
    fn check(&self) -> std::result::Result<(), String> {
        if self.clusters.len() < 2 {
            return Err("it has fewer than 2 clusters".to_owned());
        }
        if self.metric == Metric::Precomputed {
            return Err("its metric cannot place a row".to_owned());
        }
        if let Some(fault) = naming::fault_in(&self.names()) {
            return Err(fault);
        }
        if !self
            .clusters
            .iter()
            .all(|it| (0.0..=1.0).contains(&it.share))
        {
            return Err("a cluster's share is not from 0 to 1".to_owned());
        }
        self.preparation.check(self.metric)?;
        self.placer
            .check(self.preparation.dims(), self.clusters.len())
    }
}
