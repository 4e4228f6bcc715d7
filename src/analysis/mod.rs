//! From features to a decision. The explorer and every report go through here.
//!
//! A [`Study`] is a table prepared under some settings. A [`Sweep`] finds and scores its
//! clusterings, and hands out [`Outcome`]s: unchanging snapshots, each with a verdict.
//! Everything here is a value; `report::facts` puts it into words.

mod answer;
mod appearance;
mod auto_scale;
mod change;
mod clustering;
mod doubts;
mod every_row;
pub mod evidence;
mod findings;
mod flows;
pub mod model;
mod naming;
mod natural;
mod one_column;
mod places;
mod plan;
pub mod profile;
mod projection;
mod study;
mod sweep;
mod verdict;

pub use answer::{Basis, Miss};
pub use auto_scale::{ScaleReason, Scaling};
pub use change::Change;
pub use clustering::{Choice, Clustering, NamedPartition};
pub use doubts::{Doubt, doubts};
pub use findings::{DISSOLVES, Finding, TinyClusters};
pub use flows::{Branch, Flows, Stage};
pub use one_column::OneColumn;
pub use profile::{Category, MakeUp, Profile, centers, profiles};
pub use projection::{Plane, Projection};
pub use study::Study;
pub use sweep::{EXACT_UP_TO, Sweep};
pub use verdict::Outcome;

#[cfg(test)]
mod defaults_tests;
#[cfg(test)]
mod tests;
