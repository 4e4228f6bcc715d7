//! The work that the explorer hands to background threads.

use std::mem::Discriminant;
use std::sync::Arc;
use std::time::Duration;

use super::event::{Event, Step};
use super::query::Query;
use crate::analysis::{Clustering, Outcome, Scaling, Study, Sweep};
use crate::error::Result;
use crate::progress::Progress;
use crate::report::{Destination, Format, Report};
use crate::settings::{Input, Settings};
use crate::table::Table;

/// With more rows, the exact pass takes long enough for an estimate to be worth showing first.
const EXACT_AT_ONCE: usize = 30_000;
/// With more values than this, a sweep takes seconds.
const MANY_CELLS: usize = 5_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lane {
    Analysis,
    Export,
    Query(Discriminant<Query>),
}

pub enum Job {
    Load(Input),
    Analyse(Box<Analysis>),
    Ask(Query),
    Export(Export),
}

pub struct Analysis {
    pub number: u64,
    pub table: Arc<Table>,
    pub settings: Settings,
    pub scaling: Option<Scaling>,
    /// What is done already under these settings.
    pub study: Option<Arc<Study>>,
    pub clusterings: Vec<Clustering>,
    /// Values of k beyond the settings', the most urgent first.
    pub extra: Vec<usize>,
}

pub struct Export {
    pub outcome: Outcome,
    pub chosen: Clustering,
    pub format: Format,
    pub destination: Destination,
}

impl Job {
    pub fn lane(&self) -> Lane {
        match self {
            Self::Load(_) | Self::Analyse(_) => Lane::Analysis,
            Self::Ask(query) => Lane::Query(std::mem::discriminant(query)),
            Self::Export(_) => Lane::Export,
        }
    }

    /// How long the next frame may wait for the result.
    pub fn patience(&self) -> Duration {
        Duration::from_millis(if matches!(self, Self::Ask(_)) { 2 } else { 30 })
    }

    pub fn run(self, progress: &Progress, send: &dyn Fn(Event)) {
        match self {
            Self::Load(input) => send(Event::Loaded(Table::open(&input, progress).map(Arc::new))),
            Self::Analyse(analysis) => {
                let number = analysis.number;
                let send = |step| send(Event::Analysis(number, step));
                send(Step::Finished(analysis.run(progress, &send)));
            }
            // The only error is cancellation, by a newer query that will be answered.
            Self::Ask(query) => query
                .answer(progress)
                .into_iter()
                .for_each(|answer| send(Event::Answered(query.clone(), answer))),
            Self::Export(export) => send(Event::Exported(
                export
                    .run(progress)
                    .map(|()| export.destination.path().to_owned()),
            )),
        }
    }
}

impl Analysis {
    fn run(self, progress: &Progress, send: &dyn Fn(Step)) -> Result<()> {
        let study = self.study.map_or_else(
            || Study::new(self.table, self.settings, self.scaling, progress).map(Arc::new),
            Ok,
        )?;
        send(Step::Prepared(Arc::clone(&study)));
        let (is_resumed, is_slow, ks) = (
            !self.clusterings.is_empty(),
            study.cells() > MANY_CELLS,
            study.settings.first_ks(),
        );
        let watcher = |outcome| send(Step::Improved(outcome));
        let mut sweep =
            Sweep::new(study, EXACT_AT_ONCE, progress).watched(self.clusterings, &watcher);
        if is_resumed {
            sweep.preview(&self.extra[..self.extra.len().min(1)])?;
        } else if is_slow {
            // One plot to look at while the others are found.
            sweep.preview(&ks[..ks.len().min(1)])?;
        }
        if is_slow {
            ks.chunks(10).try_for_each(|ks| sweep.preview(ks))?;
        }
        sweep.run()?;
        self.extra.chunks(10).try_for_each(|ks| sweep.add(ks))?;
        sweep.refine()
    }
}

impl Export {
    pub fn needs_scoring(&self) -> bool {
        self.format == Format::Csv && !self.chosen.scores.is_exact()
    }

    fn run(&self, progress: &Progress) -> Result<()> {
        let mut chosen = self.chosen.clone();
        if self.needs_scoring() {
            chosen.scores = Arc::new(
                self.outcome
                    .study
                    .scorer(progress)
                    .exact(&[&chosen.grouping])?
                    .swap_remove(0),
            );
        }
        let report = Report {
            outcome: &self.outcome,
            chosen: &chosen,
            ascii: false,
        };
        self.destination
            .write(|out| report.write(self.format, out, progress))
            .or_else(|error| progress.check().and(Err(error)))
    }
}
