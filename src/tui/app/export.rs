//! An export's course: name it, check the name, ask before replacing, write.

use std::sync::Arc;

use super::{App, Effect, Message, Prompt};
use crate::analysis::{Clustering, Outcome};
use crate::error::{Error, Result};
use crate::score::RowEstimates;
use crate::tui::job::{ExportJob, Job, Saved, Target};
use crate::tui::keys::Key;

/// Of each half of a suggested name, so that the whole fits a line and any file system.
const LONGEST_NAME_PART: usize = 40;

pub enum ExportState {
    Idle,
    /// What a key means depends on whether a question follows, so keys wait for the check.
    Checking {
        held_keys: Vec<Key>,
    },
    Writing {
        then_quit: bool,
        /// A pipe may never get a reader, so quitting does not wait for one.
        awaits_reader: bool,
    },
}

/// What an export is of. The sweep goes on while its name is typed, and may move the screen to another k.
pub struct Subject {
    outcome: Outcome,
    chosen: Clustering,
}

impl App {
    pub(super) fn is_exporting(&self) -> bool {
        matches!(self.export, ExportState::Writing { .. })
    }

    pub(super) fn begin_export(&mut self) {
        if self.is_exporting() {
            return self.say("An export is still running. Esc stops it.");
        }
        let Some((outcome, clustering)) = self.outcome().zip(self.clustering()) else {
            return self.say("There is nothing to export until this k is computed.");
        };
        let stem = outcome
            .study
            .table
            .name
            .split('.')
            .next()
            .unwrap_or_default();
        let what = name_part(&clustering.name.replace(" k=", "-k"));
        let suggestion = format!("{}-{what}.csv", name_part(stem));
        self.export_subject = Some(Subject {
            outcome: outcome.clone(),
            chosen: clustering.clone(),
        });
        self.dialog.prompt = Some(Prompt::Export {
            typed: String::new(),
            suggestion,
        });
    }

    pub(super) fn check_target(&mut self, name: &str) {
        self.export = ExportState::Checking {
            held_keys: Vec::new(),
        };
        self.start(Job::CheckTarget {
            name: name.to_owned(),
            input: self.input.clone(),
        });
    }

    pub(super) fn target_checked(&mut self, result: Result<Target>) {
        let state = std::mem::replace(&mut self.export, ExportState::Idle);
        match result {
            Ok(target) if target.exists => self.dialog.prompt = Some(Prompt::Replace(target)),
            Ok(target) => self.write_export(target),
            Err(error) => self.dialog.message = Some(Message::ExportFailed(error)),
        }
        if let ExportState::Checking { held_keys } = state {
            for key in held_keys {
                self.press(key);
                self.keep_cursors_in_view();
            }
        }
    }

    /// The same clustering with whatever has been computed since, if the present outcome still has it.
    fn refreshed(&self, subject: Subject) -> Subject {
        if let Some(outcome) = self.outcome()
            && let Some(chosen) = outcome.find(subject.chosen.choice)
            && Arc::ptr_eq(&chosen.named, &subject.chosen.named)
        {
            return Subject {
                outcome: outcome.clone(),
                chosen: chosen.clone(),
            };
        }
        subject
    }

    pub(super) fn write_export(&mut self, target: Target) {
        let Some(subject) = self.export_subject.take() else {
            return;
        };
        let Subject { outcome, chosen } = self.refreshed(subject);
        let job = ExportJob {
            input: self.input.clone(),
            outcome,
            chosen,
            target,
            wants_exact_rows: self.exports_exact_rows,
        };
        if job.needs_scoring() {
            // Both would want every core for the same distances.
            self.pause_analysis();
        }
        self.export = ExportState::Writing {
            then_quit: false,
            awaits_reader: job.target.destination.is_pipe(),
        };
        self.say(format!(
            "Writing {}… Esc stops it.",
            job.target.destination.path().display()
        ));
        self.start(Job::Export(Box::new(job)));
    }

    pub(super) fn export_opened(&mut self) {
        if let ExportState::Writing { awaits_reader, .. } = &mut self.export {
            *awaits_reader = false;
        }
    }

    pub(super) fn exported(&mut self, result: Result<Saved>) {
        let quits = matches!(
            self.export,
            ExportState::Writing {
                then_quit: true,
                ..
            }
        );
        self.export = ExportState::Idle;
        if quits && result.is_ok() {
            self.effects.push(Effect::Exit(Ok(0)));
        }
        match result {
            Ok(saved) => self.say(saved_message(&saved)),
            Err(Error::Cancelled) => self.say("The export was stopped, and nothing was written."),
            Err(error) => self.dialog.message = Some(Message::ExportFailed(error)),
        }
        if self.computation.is_paused {
            self.resume_analysis();
        }
    }

    /// The first request waits for an export that is being written.
    pub(super) fn quit(&mut self) {
        if let ExportState::Writing {
            then_quit: then_quit @ false,
            awaits_reader: false,
        } = &mut self.export
        {
            *then_quit = true;
            self.say("Quitting once the export is written. q again drops it.");
        } else {
            self.effects.push(Effect::Exit(Ok(0)));
        }
    }
}

fn saved_message(saved: &Saved) -> String {
    let mut caveats = Vec::new();
    if saved.is_model_with_rows {
        caveats.push("the values of some rows in it".to_owned());
    }
    if saved.misplaced_rows > 0 {
        let rows = crate::words::count(saved.misplaced_rows, "row");
        caveats.push(format!("{rows} placed in another cluster"));
    }
    if saved.has_estimated_rows {
        let margin = RowEstimates::WIDEST_MARGIN;
        caveats.push(format!("estimates of s(i) within {margin}"));
    }
    let path = saved.path.display();
    if caveats.is_empty() {
        format!("Saved {path}.")
    } else {
        format!("Saved, with {}: {path}.", caveats.join(", and "))
    }
}

fn name_part(text: &str) -> String {
    text.chars()
        .filter(|it| it.is_alphanumeric() || "-_".contains(*it))
        .take(LONGEST_NAME_PART)
        .collect()
}
