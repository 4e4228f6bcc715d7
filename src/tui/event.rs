//! Everything that can happen to the explorer.

use std::sync::Arc;

use crossterm::event::KeyEvent;
use ratatui::layout::Size;

use super::job::{Saved, Target};
use super::query::{Query, Reply};
use crate::analysis::{Clustering, Outcome, Study};
use crate::error::Result;
use crate::table::Table;

pub enum Event {
    Key(KeyEvent),
    Pasted(String),
    Resized(Size),
    /// The process was continued, and the terminal may have been used meanwhile.
    Resumed,
    /// A signal or a hang-up, with the exit status for it.
    Ended(u8),
    /// Some thread panicked.
    Crashed,
    Loaded(Result<Arc<Table>>),
    /// News from the analysis with this number.
    Analysis(u64, News),
    Replied(Query, Reply),
    TargetChecked(Result<Target>),
    /// The export's destination is open, so a pipe has its reader.
    ExportOpened,
    Exported(Result<Saved>),
}

pub enum News {
    Prepared(Arc<Study>),
    Improved(Outcome),
    /// Every k has a score and the evidence is there. All that is left is to make estimates exact.
    Refining,
    RowsScored(Clustering),
    Finished(Result<()>),
}
