//! The work that the explorer hands to background threads.

mod analysis;
mod export;

use std::mem::Discriminant;
use std::sync::Arc;
use std::time::Duration;

use super::event::{Event, News};
use super::query::Query;
use crate::progress::Progress;
use crate::settings::Input;
use crate::table::Table;
use analysis::EXACT_AT_ONCE;
pub use analysis::{AnalysisJob, RowsJob};
pub use export::{ExportJob, Saved, Target};

/// A frame waits this long for a query, which is too short to feel under a held key.
const QUERY_PATIENCE: Duration = Duration::from_millis(2);
/// A frame waits this long for other work, which on a small table is enough to finish it.
const WORK_PATIENCE: Duration = Duration::from_millis(30);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lane {
    Analysis,
    Export,
    Query(Discriminant<Query>),
}

pub enum Job {
    Load(Input),
    Analyse(Box<AnalysisJob>),
    ScoreRows(RowsJob),
    Ask(Query),
    /// Finds out whether an export can go to the name that was typed.
    CheckTarget {
        name: String,
        input: Input,
    },
    Export(Box<ExportJob>),
}

impl Job {
    pub fn lane(&self) -> Lane {
        match self {
            Self::Load(_) | Self::Analyse(_) | Self::ScoreRows(_) => Lane::Analysis,
            Self::Ask(query) => Lane::Query(std::mem::discriminant(query)),
            Self::CheckTarget { .. } | Self::Export(_) => Lane::Export,
        }
    }

    /// How long the next frame may wait for the result.
    pub fn patience(&self) -> Duration {
        match self {
            Self::Ask(_) | Self::ScoreRows(_) => QUERY_PATIENCE,
            // It could not finish in time, so waiting would only make the key slow.
            Self::Analyse(job) if job.table.rows() > EXACT_AT_ONCE => QUERY_PATIENCE,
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
            Self::ScoreRows(job) => {
                // The only error is cancellation, by whatever takes its place.
                if let Ok(scored) = job.run(progress) {
                    send(Event::Analysis(job.number, News::RowsScored(scored)));
                }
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
