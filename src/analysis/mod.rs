//! From features to a decision. The explorer and every report go through here.
//!
//! A [`Study`] is a table prepared under some settings. A [`Sweep`] finds and scores its
//! clusterings, and hands out [`Outcome`]s: unchanging snapshots, each with a verdict.

mod auto_scale;
mod clustering;
mod gaps;
mod overlap;
mod profile;
mod projection;
mod study;
mod sweep;
mod verdict;

pub use auto_scale::Scaling;
pub use clustering::{Choice, Clustering, NamedPartition};
pub use overlap::{Comparison, describe_change};
pub use profile::{Profile, profiles};
pub use projection::Projection;
pub use study::Study;
pub use sweep::{EXACT_UP_TO, Outcome, Sweep};
pub use verdict::Verdict;

#[cfg(test)]
mod tests;
