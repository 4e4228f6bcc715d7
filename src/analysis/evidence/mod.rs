//! What a score and a cluster are worth: beside unclustered rows, and when the rows are drawn again.
//!
//! All of it runs on samples of bounded size. A result depends only on the rows, the seed and its own k.

mod baseline;
mod compact;
mod noise;
mod null;
mod stability;
mod trial;
mod twin;

pub use baseline::{Baseline, baseline};
pub use noise::curve_noise;
pub use stability::stability;

#[cfg(test)]
mod tests;
