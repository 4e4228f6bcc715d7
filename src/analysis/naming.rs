//! The user's own names for clusters.

use std::collections::HashSet;
use std::sync::Arc;

use super::clustering::{Choice, Clustering, NamedPartition};
use super::verdict::Outcome;
use crate::error::{Error, Result};
use crate::words::{count, quoted};

/// What found clusters are called until they are named.
pub(super) fn numbers(k: usize) -> Vec<String> {
    (1..=k).map(|number| number.to_string()).collect()
}

/// Why these names could not tell clusters apart, if they could not.
pub(super) fn fault_in(names: &[String]) -> Option<String> {
    let mut seen = HashSet::new();
    for (at, name) in names.iter().enumerate() {
        if name.trim().is_empty() {
            return Some(format!("name {} is empty", at + 1));
        }
        if !seen.insert(name) {
            return Some(format!("{} is the name of two clusters", quoted(name)));
        }
    }
    None
}

pub(super) fn check_count(names: &[String], clustering: &NamedPartition) -> Result<()> {
    if names.len() == clustering.k() {
        return Ok(());
    }
    Err(Error::Usage(format!(
        "--names: {} for the {} of the answer, {}",
        count(names.len(), "name"),
        count(clustering.k(), "cluster"),
        clustering.title()
    )))
}

impl Clustering {
    /// There must be a name for each cluster.
    pub(super) fn rename(&mut self, names: Vec<String>) {
        if names == self.cluster_names {
            return;
        }
        let named = Arc::make_mut(&mut self.named);
        named.is_renamed = named.is_given() || names != numbers(named.k());
        named.cluster_names = names;
    }
}

impl Outcome {
    /// The same, with these names for one clustering's clusters, in the order of their numbers.
    /// Nothing changes unless that clustering is here and has as many clusters.
    pub fn with_names(&self, choice: Choice, names: Vec<String>) -> Self {
        let mut outcome = self.clone();
        let found = outcome
            .clusterings
            .iter_mut()
            .find(|it| it.choice == choice);
        if let Some(clustering) = found.filter(|it| it.k() == names.len()) {
            clustering.rename(names);
        }
        outcome
    }
}
