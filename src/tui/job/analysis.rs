//! Finding and scoring clusterings, in the order that gives the screen something soonest.

use std::sync::Arc;
use std::time::Duration;

use crate::analysis::{Clustering, ScaleReason, Scaling, Study, Sweep};
use crate::error::Result;
use crate::progress::Progress;
use crate::settings::{Method, Settings};
use crate::table::Table;
use crate::tui::event::News;

/// With more rows, the exact pass takes long enough for an estimate to be worth showing first.
pub const EXACT_AT_ONCE: usize = 30_000;
/// With more values than this, a sweep takes seconds.
const MANY_CELLS: usize = 5_000_000;
/// So many k share a pass over the rows, and appear on screen together.
const KS_AT_ONCE: usize = 10;
/// A user who has stayed this long at a k is not just passing it.
const DWELL: Duration = Duration::from_millis(200);
/// A wait is taken in so many parts, so that the next job need not sit it out.
const DWELL_PARTS: u32 = 20;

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

/// Gives every row of one clustering a score. It takes the place of the exact pass, since the two
/// would share the cores, and together need too much memory.
pub struct RowsJob {
    pub number: u64,
    pub study: Arc<Study>,
    pub clustering: Clustering,
}

impl RowsJob {
    pub(super) fn run(&self, progress: &Progress) -> Result<Clustering> {
        dwell(progress)?;
        self.clustering.with_every_row(&self.study, progress)
    }
}

/// Waits before work that takes much memory to start, which the next key may call off.
fn dwell(progress: &Progress) -> Result<()> {
    for _ in 0..DWELL_PARTS {
        std::thread::sleep(DWELL / DWELL_PARTS);
        progress.check()?;
    }
    Ok(())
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

    pub(super) fn run(mut self, progress: &Progress, send: &dyn Fn(News)) -> Result<()> {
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
        send(News::Refining);
        if is_resumed && is_slow {
            dwell(progress)?;
        }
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
