//! Naming clusters, and keeping the names as outcomes come and go.

use std::sync::Arc;

use super::{App, Prompt};
use crate::analysis::{Choice, NamedPartition, Outcome};
use crate::tui::layout::View;
use crate::tui::query::{ByAddress, Query};
use crate::words::quoted;

/// The cluster whose name is being typed.
#[derive(Clone, Debug, PartialEq)]
pub struct NamePrompt {
    pub choice: Choice,
    pub cluster: usize,
    pub present: String,
    pub typed: String,
    /// `None` until it has been worked out.
    pub suggestion: Option<String>,
}

/// A clustering as the analysis hands it out, and the same under the user's names.
struct Renaming {
    source: Arc<NamedPartition>,
    renamed: Arc<NamedPartition>,
}

/// Names belong to sets of rows: other settings may give other clusters, and an undo these again.
#[derive(Default)]
pub struct Names {
    renamings: Vec<Renaming>,
}

impl Renaming {
    fn knows(&self, named: &Arc<NamedPartition>) -> bool {
        Arc::ptr_eq(named, &self.source) || Arc::ptr_eq(named, &self.renamed)
    }

    fn is_of(&self, named: &Arc<NamedPartition>) -> bool {
        self.knows(named)
            || (self.source.choice == named.choice && self.source.partition() == named.partition())
    }

    fn apply(&mut self, outcome: &mut Outcome) {
        let mut clusterings = outcome.clusterings.iter();
        let Some(at) = clusterings.position(|it| self.is_of(&it.named)) else {
            return;
        };
        let named = Arc::clone(&outcome.clusterings[at].named);
        if !self.knows(&named) {
            self.renamed = renamed(outcome, &named, self.renamed.cluster_names.clone());
            self.source = named;
        }
        // The very same value each time, so that the replies about it stay good.
        outcome.clusterings[at].named = Arc::clone(&self.renamed);
    }
}

fn renamed(
    outcome: &Outcome,
    source: &Arc<NamedPartition>,
    names: Vec<String>,
) -> Arc<NamedPartition> {
    let outcome = outcome.with_names(source.choice, names);
    let clustering = outcome.find(source.choice);
    Arc::clone(clustering.map_or(source, |it| &it.named))
}

impl Names {
    pub(super) fn apply(&mut self, outcome: &mut Outcome) {
        for renaming in &mut self.renamings {
            renaming.apply(outcome);
        }
    }

    fn give(&mut self, outcome: &mut Outcome, source: Arc<NamedPartition>, names: Vec<String>) {
        let renamed = renamed(outcome, &source, names);
        match self.renamings.iter_mut().find(|it| it.is_of(&source)) {
            Some(earlier) => earlier.renamed = renamed,
            None => self.renamings.push(Renaming { source, renamed }),
        }
        self.apply(outcome);
    }
}

impl App {
    /// Of a cluster at any k of the method on screen.
    pub fn name_in_tree(&self, k: usize, cluster: usize) -> &str {
        let choice = Choice::Found(self.method(), k);
        let clustering = self.outcome().and_then(|outcome| outcome.find(choice));
        let name = clustering.and_then(|it| it.cluster_names.get(cluster));
        name.map_or("", String::as_str)
    }

    fn cluster_to_name(&self) -> Option<usize> {
        let (study, clustering) = self.shown()?;
        match self.arrangement.view {
            View::Clusters | View::Profile => self.cursor_cluster(),
            View::Rows | View::Map => {
                let (_, cluster) = clustering.locate(&study.features, self.cursor_row()).ok()?;
                Some(cluster)
            }
            View::Tree => {
                let branches = &self.replies.splits()?.flows.branches;
                let branch = branches.get(self.cursors.branches.at)?;
                Some(branch.at(self.tree_level()?)?.cluster)
            }
            View::Columns => None,
        }
    }

    pub(super) fn begin_naming(&mut self) {
        let Some(((study, clustering), cluster)) = self.shown().zip(self.cluster_to_name()) else {
            return self.say("The cursor is on no cluster. 2 lists them.");
        };
        let query = Query::Suggestions(ByAddress::of(study), clustering.clone());
        self.dialog.prompt = Some(Prompt::Name(NamePrompt {
            choice: clustering.choice,
            cluster,
            present: clustering.cluster_names[cluster].clone(),
            typed: String::new(),
            suggestion: None,
        }));
        // A later answer must not take the screen away from the clusters being named.
        self.selection.has_moved = true;
        self.ask(query);
    }

    pub(super) fn suggest(&mut self, suggestions: &[String]) {
        if let Some(Prompt::Name(prompt)) = &mut self.dialog.prompt {
            prompt.suggestion = suggestions.get(prompt.cluster).cloned();
        }
    }

    pub(super) fn give_name(&mut self, prompt: &NamePrompt, name: &str) {
        let Some(outcome) = &mut self.computation.outcome else {
            return;
        };
        let Some(source) = outcome.find(prompt.choice).map(|it| Arc::clone(&it.named)) else {
            return;
        };
        let mut names = source.cluster_names.clone();
        if name != prompt.present && names.iter().any(|other| other == name) {
            return self.say(format!("Another cluster is called {}.", quoted(name)));
        }
        name.clone_into(&mut names[prompt.cluster]);
        self.names.give(outcome, source, names);
    }
}
