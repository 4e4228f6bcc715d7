//! Checking where an export goes, and writing it.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use super::analysis::EXACT_AT_ONCE;
use crate::analysis::model::Model;
use crate::analysis::{Choice, Clustering, Outcome, Sweep};
use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::report::{Destination, Format, Report, facts};
use crate::settings::Input;
use crate::tui::event::Event;
use crate::tui::format::{Product, ending_of};

pub struct ExportJob {
    pub input: Input,
    pub outcome: Outcome,
    pub chosen: Clustering,
    pub target: Target,
    pub wants_exact_rows: bool,
}

/// Where an export goes, and in what form.
#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    pub destination: Destination,
    pub product: Product,
    /// Whether writing would replace something.
    pub exists: bool,
}

pub struct Saved {
    pub path: PathBuf,
    /// A model is handed on, so the user must hear if it holds rows' values.
    pub is_model_with_rows: bool,
    /// How many of its own rows a model puts in another cluster.
    pub misplaced_rows: usize,
    pub has_estimated_rows: bool,
}

/// The same outcome with every baseline, and the stability of one clustering.
fn with_evidence(outcome: &Outcome, choice: Choice, progress: &Progress) -> Result<Outcome> {
    let mut sweep = Sweep::new(Arc::clone(&outcome.study), EXACT_AT_ONCE, progress)
        .watched(outcome.clusterings.clone(), &|_| {});
    sweep.add_evidence(choice)?;
    Ok(sweep.outcome())
}

impl Target {
    pub(super) fn check(name: &str, input: &Input) -> Result<Self> {
        let path = match (name.strip_prefix("~/"), std::env::home_dir()) {
            (Some(rest), Some(home)) => home.join(rest),
            _ => PathBuf::from(name),
        };
        let Some(ending) = ending_of(name) else {
            return Err(Error::Write {
                path,
                cause: facts::UNKNOWN_ENDING.to_owned(),
            });
        };
        Ok(Self {
            destination: Destination::new(&path, input)?,
            product: ending.product,
            exists: path.exists(),
        })
    }
}

impl ExportJob {
    pub fn needs_scoring(&self) -> bool {
        let has_rows = if self.wants_exact_rows {
            self.chosen.exact_rows().is_some()
        } else {
            self.chosen.has_every_row()
        };
        self.target.product == Product::Report(Format::Csv) && !has_rows
    }

    pub(super) fn run(&self, progress: &Progress, send: &dyn Fn(Event)) -> Result<Saved> {
        let mut saved = Saved {
            path: self.target.destination.path().to_owned(),
            is_model_with_rows: false,
            misplaced_rows: 0,
            has_estimated_rows: false,
        };
        match self.target.product {
            Product::Report(Format::Csv) => {
                let scored = self.scored(progress)?;
                saved.has_estimated_rows = scored.row_estimates().is_some();
                self.write_report(Format::Csv, scored, progress, send)?;
            }
            Product::Report(format) => {
                self.write_report(format, self.chosen.clone(), progress, send)?
            }
            Product::Model => {
                let model = Model::fit(&self.outcome.study, &self.chosen)?;
                saved.is_model_with_rows = model.holds_rows();
                saved.misplaced_rows = model.misplaced_rows();
                self.write(progress, send, |out| model.write(out))?;
            }
        }
        Ok(saved)
    }

    /// The chosen clustering with estimates for its rows if those will do, and else with exact scores.
    fn scored(&self, progress: &Progress) -> Result<Clustering> {
        let study = &self.outcome.study;
        let mut scored = self.chosen.clone();
        if !self.wants_exact_rows {
            scored = scored.with_every_row(study, progress)?;
            if scored.row_estimates().is_some() {
                return Ok(scored);
            }
        }
        scored.scores = match scored.exact_rows() {
            Some(exact) => Arc::clone(exact),
            None => {
                let mut exact = study.scorer(progress).exact(&[&scored.grouping])?;
                Arc::new(exact.swap_remove(0))
            }
        };
        Ok(scored)
    }

    fn write_report(
        &self,
        format: Format,
        mut chosen: Clustering,
        progress: &Progress,
        send: &dyn Fn(Event),
    ) -> Result<()> {
        let mut outcome = self.outcome.clone();
        if !matches!(format, Format::Csv | Format::Profile) {
            outcome = with_evidence(&outcome, chosen.choice, progress)?;
            chosen = outcome.find(chosen.choice).cloned().unwrap_or(chosen);
        }
        let report = Report {
            input: &self.input,
            outcome: &outcome,
            chosen: &chosen,
            ascii: false,
        };
        self.write(progress, send, |out| {
            report.write(format, chosen.row_estimates(), out, progress)
        })
    }

    fn write(
        &self,
        progress: &Progress,
        send: &dyn Fn(Event),
        content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        let written = self.target.destination.write(progress, |out| {
            send(Event::ExportOpened);
            content(out)
        });
        if let Err(error) = written {
            // A stop reaches the writer as a failure to write.
            progress.check()?;
            return Err(error);
        }
        Ok(())
    }
}
