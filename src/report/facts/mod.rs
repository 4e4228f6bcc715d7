//! The analysis put into words: the sentences and small tables that the screen and the reports share.

mod change;
mod clusters;
mod grid;
mod headline;
mod map;
mod marks;
mod naming;
mod progress;
mod reading;
mod tables;
mod verdict;

pub use crate::analysis::profile::has_telling_text;
pub use change::change;
pub use clusters::{clusters, make_up};
pub use grid::Grid;
pub use headline::headline;
pub use map::{map_axes, map_remark};
pub use marks::{DISSOLVES, NOTABLE_SDS, SOLID, has_baseline, legend, looks_weak, mark, stability};
pub use progress::progress_bar;
pub use reading::{doubts, notes, overview, preparation, reading, scale_reason};
pub use tables::{
    COLUMN_HEADINGS, SCORE_HEADINGS, agreement, by_k, column_cells, cross_table, crossed,
    score_cells,
};
pub use verdict::{caveats, finding, verdict};

/// Why a file's name tells no format.
pub const UNKNOWN_ENDING: &str = "the name must end in .csv, .html, .json, .svg or .txt";
