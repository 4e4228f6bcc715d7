//! The work that the explorer hands to background threads.

use std::io::{self, Write};
use std::mem::Discriminant;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::event::{Event, News};
use super::format::{Product, ending_of};
use super::query::Query;
use crate::analysis::model::Model;
use crate::analysis::{Choice, Clustering, Outcome, ScaleReason, Scaling, Study, Sweep};
use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::report::{Destination, Format, Report, facts};
use crate::settings::{Input, Method, Settings};
use crate::table::Table;

/// With more rows, the exact pass takes long enough for an estimate to be worth showing first.
const EXACT_AT_ONCE: usize = 30_000;
/// With more values than this, a sweep takes seconds.
const MANY_CELLS: usize = 5_000_000;
/// So many k share a pass over the rows, and appear on screen together.
const KS_AT_ONCE: usize = 10;
/// A frame waits this long for a query, which is too short to feel under a held key.
const QUERY_PATIENCE: Duration = Duration::from_millis(2);
/// A frame waits this long for other work, which on a small table is enough to finish it.
const WORK_PATIENCE: Duration = Duration::from_millis(30);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lane {
    Analysis,
    Export,
    /// The one query that takes seconds on every core.
    EveryRow,
    Query(Discriminant<Query>),
}

impl Lane {
    pub fn of(query: &Query) -> Self {
        match query {
            Query::EveryRow(_) => Self::EveryRow,
            _ => Self::Query(std::mem::discriminant(query)),
        }
    }
}

pub enum Job {
    Load(Input),
    Analyse(Box<AnalysisJob>),
    Ask(Query),
    /// Finds out whether an export can go to the name that was typed.
    CheckTarget {
        name: String,
        input: Input,
    },
    Export(Box<ExportJob>),
}

pub struct AnalysisJob {
    pub number: u64,
    pub table: Arc<Table>,
    pub settings: Settings,
    pub scaling: Option<Scaling>,
    /// What is done already under these settings.
    pub study: Option<Arc<Study>>,
    pub clusterings: Vec<Clustering>,
    /// Methods and k beyond the settings', the most urgent first.
    pub extra: Vec<(Method, usize)>,
}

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

impl Job {
    pub fn lane(&self) -> Lane {
        match self {
            Self::Load(_) | Self::Analyse(_) => Lane::Analysis,
            Self::Ask(query) => Lane::of(query),
            Self::CheckTarget { .. } | Self::Export(_) => Lane::Export,
        }
    }

    /// How long the next frame may wait for the result.
    pub fn patience(&self) -> Duration {
        match self {
            Self::Ask(_) => QUERY_PATIENCE,
            _ => WORK_PATIENCE,
        }
    }

    pub fn run(self, progress: &Progress, send: &dyn Fn(Event)) {
        match self {
            Self::Load(input) => send(Event::Loaded(Table::open(&input, progress).map(Arc::new))),
            Self::Analyse(analysis) => {
                let number = analysis.number;
                let send = |news| send(Event::Analysis(number, news));
                send(News::Finished(analysis.run(progress, &send)));
            }
            Self::Ask(query) => {
                // The only error is cancellation, by a newer query that will get its reply.
                if let Ok(reply) = query.run(progress) {
                    send(Event::Replied(query, reply));
                }
            }
            Self::CheckTarget { name, input } => {
                send(Event::TargetChecked(Target::check(&name, &input)))
            }
            Self::Export(export) => send(Event::Exported(export.run(progress, send))),
        }
    }
}

impl AnalysisJob {
    /// An earlier scaling stays, but its reason is found afresh, since that tells of the rows in use.
    fn prepare(&self, progress: &Progress) -> Result<Study> {
        let study_with = |scaling| {
            Study::new(
                Arc::clone(&self.table),
                self.settings.clone(),
                scaling,
                progress,
            )
        };
        let Some(earlier) = &self.scaling else {
            return study_with(None);
        };
        if let Ok(fresh) = study_with(None)
            && fresh.scaling.applied == earlier.applied
        {
            return Ok(fresh);
        }
        let mut kept = earlier.clone();
        kept.reason = ScaleReason::Kept;
        study_with(Some(kept))
    }

    fn run(mut self, progress: &Progress, send: &dyn Fn(News)) -> Result<()> {
        let study = match &self.study {
            Some(study) => Arc::clone(study),
            None => Arc::new(self.prepare(progress)?),
        };
        send(News::Prepared(Arc::clone(&study)));
        let is_resumed = !self.clusterings.is_empty();
        let is_slow = study.cells() > MANY_CELLS;
        let ks = study.settings.first_ks();
        let swept = study.swept_methods();
        self.extra
            .retain(|(method, _)| method.works_under(study.metric));
        let batches = in_batches(&self.extra);
        let watcher = |outcome| send(News::Improved(outcome));
        let mut sweep =
            Sweep::new(study, EXACT_AT_ONCE, progress).watched(self.clusterings, &watcher);
        if is_resumed {
            match batches.first() {
                Some((method, ks)) if !swept.contains(method) => sweep.add_for(*method, ks)?,
                Some(_) => sweep.preview(&[self.extra[0].1])?,
                None => {}
            }
        } else if is_slow {
            // One plot to look at while the others are found.
            sweep.preview(first_alone(&ks))?;
        }
        if is_slow {
            for batch in ks.chunks(KS_AT_ONCE) {
                sweep.preview(batch)?;
            }
        }
        sweep.run()?;
        for (method, ks) in &batches {
            sweep.add_for(*method, ks)?;
        }
        // Evidence follows every plot, but comes before the exact pass, which can take minutes and change the answer.
        add_answers_evidence(&mut sweep)?;
        sweep.refine()?;
        add_answers_evidence(&mut sweep)
    }
}

/// The k that share a pass over the rows, ascending, with their method.
fn in_batches(wanted: &[(Method, usize)]) -> Vec<(Method, Vec<usize>)> {
    let mut batches = Vec::new();
    for run in wanted.chunk_by(|one, next| one.0 == next.0) {
        for batch in run.chunks(KS_AT_ONCE) {
            let mut ks: Vec<usize> = batch.iter().map(|&(_, k)| k).collect();
            ks.sort_unstable();
            batches.push((batch[0].0, ks));
        }
    }
    batches
}

fn add_answers_evidence(sweep: &mut Sweep<'_>) -> Result<()> {
    let answer = sweep.outcome().answer().choice;
    sweep.add_evidence(answer)
}

fn first_alone(ks: &[usize]) -> &[usize] {
    ks.get(..1).unwrap_or_default()
}

/// The same outcome with every baseline, and the stability of one clustering.
fn with_evidence(outcome: &Outcome, choice: Choice, progress: &Progress) -> Result<Outcome> {
    let mut sweep = Sweep::new(Arc::clone(&outcome.study), EXACT_AT_ONCE, progress)
        .watched(outcome.clusterings.clone(), &|_| {});
    sweep.add_evidence(choice)?;
    Ok(sweep.outcome())
}

impl Target {
    fn check(name: &str, input: &Input) -> Result<Self> {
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

    fn run(&self, progress: &Progress, send: &dyn Fn(Event)) -> Result<Saved> {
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
