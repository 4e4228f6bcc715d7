//! Which cluster each row is in, where those clusters lie, and how two partitions relate.

mod grouping;
mod labels;
mod moments;
mod overlap;
mod set;

pub use grouping::Grouping;
pub use labels::Partition;
pub use moments::Moments;
pub use overlap::{Comparison, Shared, heirs, overlaps};
pub use set::ClusterSet;
