//! What a map shows.

use crate::analysis::{Plane, Projection};
use crate::words::{clip, percent};

/// A phrase to follow the map's title.
pub fn map_remark(projection: &Projection) -> String {
    let share = percent(projection.share);
    match projection.plane {
        Plane::Features => format!("shows {share} of the variance"),
        Plane::Components => format!("shows {share} of the variance that PCA kept"),
        Plane::Distances => "drawn from the distances".to_owned(),
        Plane::Places => "the places".to_owned(),
        Plane::Separating => "flatters the clusters".to_owned(),
    }
}

/// Which way is which, or else how the plane was chosen. Names are cut to `widest`.
pub fn map_axes(projection: &Projection, widest: usize) -> String {
    if projection.plane == Plane::Separating {
        return "the plane that best separates them".to_owned();
    }
    let [across, up] = projection.axes.each_ref().map(|axis| clip(axis, widest));
    format!("→ {across}  ↑ {up}")
}
