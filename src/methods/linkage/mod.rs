//! Ward's and average linkage: one tree of merges, which is cut at every k.
//!
//! Of two equally good merges, the one with the earlier rows comes first.

mod average;
mod leaves;
mod tree;
mod triangle;
mod ward;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;

use super::{Clusterer, Task};
use crate::error::{Result, refuse};
use crate::partition::Grouping;
use crate::settings::Method;
use crate::words::thousands;
use leaves::Leaves;
pub use tree::Tree;

/// The most leaves that a tree is built on. Time grows with their square, as does average linkage's memory.
const MOST_LEAVES: usize = 20_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linkage {
    Ward,
    Average,
}

impl Linkage {
    fn method(self) -> Method {
        match self {
            Self::Ward => Method::Ward,
            Self::Average => Method::Average,
        }
    }

    fn build(self, task: Task<'_>, most_leaves: usize) -> Result<Tree> {
        let space = match (self, task.geometry.coordinates()) {
            (Self::Ward, None) => refuse!("Ward needs rows with coordinates; try average linkage"),
            (Self::Ward, space) => space,
            (Self::Average, _) => None,
        };
        let leaves = Leaves::of(task, most_leaves)?;
        let joins = match space {
            Some(space) => ward::joins(space, &leaves.partition, task.progress)?,
            None => {
                let geometry = leaves.geometry(task.geometry);
                let geometry = geometry.as_deref().unwrap_or(task.geometry);
                average::joins(geometry, leaves.partition.sizes(), task.progress)?
            }
        };
        Ok(Tree::new(leaves, joins))
    }

    fn tree(self, task: Task<'_>) -> Result<Arc<Tree>> {
        if let Some(tree) = task.trees.and_then(|trees| trees.get(self.method())) {
            return Ok(tree);
        }
        let tree = Arc::new(self.build(task, MOST_LEAVES)?);
        if let Some(trees) = task.trees {
            trees.lock().insert(self.method(), Arc::clone(&tree));
        }
        Ok(tree)
    }
}

impl Clusterer for Linkage {
    fn cluster(&self, task: Task<'_>) -> Result<Vec<Grouping>> {
        let Some(&largest) = task.ks.iter().max() else {
            return Ok(Vec::new());
        };
        let tree = self.tree(task)?;
        if largest > tree.leaves() {
            let most = thousands(tree.leaves());
            refuse!("--k: the tree of these rows has only {most} leaves");
        }
        task.ks
            .par_iter()
            .map(|&k| {
                task.progress.check()?;
                Ok(Grouping::new(task.geometry, tree.cut(k)))
            })
            .collect()
    }
}

/// The trees built so far for one geometry and seed.
#[derive(Default)]
pub struct Trees(Mutex<BTreeMap<Method, Arc<Tree>>>);

impl Trees {
    /// Never waits for a tree that is being built.
    pub fn get(&self, method: Method) -> Option<Arc<Tree>> {
        self.lock().get(&method).cloned()
    }

    fn lock(&self) -> MutexGuard<'_, BTreeMap<Method, Arc<Tree>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests;
