//! From a table to a matrix: which columns and rows are used, and the steps taken on their values.

mod codes;
mod directions;
mod donors;
mod features;
mod gaps;
mod ids;
mod labels;
mod losses;
mod names;
mod roles;
mod spread;
mod steps;
mod tails;

pub use features::Features;
pub use labels::Labelling;
pub use losses::{LeftOut, Loss};
pub use names::RESULT_COLUMNS;
pub use roles::{Assignment, Reason};
pub use roles::{Role, assign_roles};
pub use spread::{Spread, check_range};
pub use steps::Preparation;
pub use tails::Tail;

/// Whether a cell is there to be read as a word or a label.
fn is_present(cell: &&str) -> bool {
    !crate::table::number::is_absent(cell)
}

#[cfg(test)]
mod tests;
