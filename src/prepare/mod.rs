//! From a table to a matrix: which columns and rows are used, and the steps taken on their values.

mod codes;
mod components;
mod directions;
mod domain;
mod donors;
mod features;
mod fitted;
mod gaps;
mod given;
mod ids;
mod labels;
mod levels;
mod losses;
mod names;
mod roles;
mod spread;
mod steps;
mod tails;

pub use domain::check_domain;
pub use features::{Features, Replay};
pub use fitted::FittedPreparation;
pub use given::settle_distances;
pub use labels::Labelling;
pub use losses::{LeftOut, Loss};
pub use names::{FAR_COLUMN, MARGIN_COLUMN, RESULT_COLUMNS};
pub use roles::{Assignment, MetricReason, Reason};
pub use roles::{Role, assign_roles, cast};
pub use spread::{Spread, check_range};
pub use steps::Preparation;
pub use tails::Tail;

#[cfg(test)]
mod kinds_tests;
#[cfg(test)]
mod tests;
