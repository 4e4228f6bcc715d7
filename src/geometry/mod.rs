//! The rows as points, and the vector kernel that k-means and scoring share.

mod kernel;
mod points;
mod repeats;
mod space;

pub use kernel::{Real, for_each_squared, squared_distance};
pub use points::{Points, pack};
pub use repeats::Repeats;
pub use space::Space;
