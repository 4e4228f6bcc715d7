//! Everything that can happen to the explorer.

use std::path::PathBuf;
use std::sync::Arc;

use crossterm::event::KeyEvent;
use ratatui::layout::Size;

use super::query::{Answer, Query};
use crate::analysis::{Outcome, Study};
use crate::error::Result;
use crate::table::Table;

pub enum Event {
    Key(KeyEvent),
    Resized(Size),
    /// The process was continued, and the terminal may have been used meanwhile.
    Resumed,
    /// A signal or a hang-up, with the exit status for it.
    Ended(u8),
    /// Some thread panicked.
    Crashed,
    Loaded(Result<Arc<Table>>),
    /// News from the analysis with this number.
    Analysis(u64, Step),
    Answered(Query, Answer),
    Exported(Result<PathBuf>),
}

pub enum Step {
    Prepared(Arc<Study>),
    Improved(Outcome),
    Finished(Result<()>),
}
