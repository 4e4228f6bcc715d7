//! The rows on a plane, for the map.

mod linear;

use ndarray::{Array1, ArrayView1, Axis};

use super::places;
use super::study::Study;
use crate::error::Result;
use crate::partition::Partition;
use crate::prepare::Spread;
use crate::progress::Progress;
use crate::settings::Metric;
use crate::words::percent;
use linear::{Cloud, Shadow};

/// On a plane with less of the variance, even distinct clusters lie on top of each other.
const LITTLE_VARIANCE: f64 = 0.25;

pub struct Projection {
    /// Each point's place, from 0 to 1 across and up.
    pub places: Vec<[f32; 2]>,
    pub axes: [String; 2],
    pub plane: Plane,
    /// The share of the points' variance that the two axes show.
    pub share: f64,
}

/// What the axes are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Plane {
    /// The features themselves, or their first principal components.
    Features,
    /// The first of the components that `--pca` kept.
    Components,
    /// The principal axes of points that lie about as far apart as the rows do.
    Distances,
    /// Longitude and latitude.
    Places,
    /// The one on which the centres of one clustering lie furthest apart.
    Separating,
}

impl Projection {
    /// The map that serves every clustering, unless it [shows little](Self::shows_little).
    pub fn new(study: &Study, progress: &Progress) -> Result<Self> {
        let space = study.geometry.points();
        if study.metric == Metric::Haversine {
            let degrees = places::degrees(space.matrix());
            let axes = ["longitude", "latitude"].map(str::to_owned);
            let values = [degrees.column(1), degrees.column(0)];
            return Ok(Self::frame(values, axes, Plane::Places, 1.0));
        }

        let plane = if study.geometry.coordinates().is_none() {
            Plane::Distances
        } else if study.settings.pca.is_some() {
            Plane::Components
        } else {
            Plane::Features
        };
        let matrix = space.matrix();
        let name = |dim: usize| dimension_name(study, plane, dim);
        if space.dims() == 1 {
            let order = Array1::range(0.0, matrix.nrows() as f64, 1.0);
            let axes = [name(0), "row order".to_owned()];
            return Ok(Self::frame(
                [matrix.column(0), order.view()],
                axes,
                plane,
                1.0,
            ));
        }
        if space.dims() == 2 && plane == Plane::Features {
            let values = [matrix.column(0), matrix.column(1)];
            return Ok(Self::frame(values, [name(0), name(1)], plane, 1.0));
        }

        let cloud = Cloud::new(space);
        let shadow = cloud.cast(&cloud.principal_plane(progress)?, progress)?;
        let axes = [0, 1].map(|axis| match plane {
            Plane::Distances => name(axis),
            _ => format!("PC{} {}", axis + 1, percent(shadow.shares[axis])),
        });
        Ok(Self::of_shadow(&shadow, axes, plane))
    }

    /// Whether [`Self::separating`] should be shown in its place.
    pub fn shows_little(&self) -> bool {
        self.plane != Plane::Separating && self.share < LITTLE_VARIANCE
    }

    /// The plane that best separates these clusters, and so flatters them. The points must span a plane.
    pub fn separating(study: &Study, partition: &Partition, progress: &Progress) -> Result<Self> {
        let cloud = Cloud::new(study.geometry.points());
        let directions = cloud.separating_plane(partition, progress)?;
        let axes = [1, 2].map(|axis| format!("axis {axis}"));
        let shadow = cloud.cast(&directions, progress)?;
        Ok(Self::of_shadow(&shadow, axes, Plane::Separating))
    }

    fn of_shadow(shadow: &Shadow, axes: [String; 2], plane: Plane) -> Self {
        let values = [shadow.scores.column(0), shadow.scores.column(1)];
        Self::frame(values, axes, plane, shadow.shares.sum().min(1.0))
    }

    fn frame(
        values: [ArrayView1<'_, f64>; 2],
        axes: [String; 2],
        plane: Plane,
        share: f64,
    ) -> Self {
        let spreads = values.map(|values| Spread::of_columns(values.insert_axis(Axis(1)))[0]);
        let place = |axis: usize, point: usize| {
            let spread = spreads[axis];
            if spread.range() > 0.0 {
                ((values[axis][point] - spread.min) / spread.range()) as f32
            } else {
                0.5
            }
        };
        let places = (0..values[0].len())
            .map(|point| [place(0, point), place(1, point)])
            .collect();
        Self {
            places,
            axes,
            plane,
            share,
        }
    }
}

fn dimension_name(study: &Study, plane: Plane, dim: usize) -> String {
    match plane {
        Plane::Features => study.table.columns[study.features.columns[dim]]
            .name
            .clone(),
        Plane::Components => format!("PC{}", dim + 1),
        _ => format!("axis {}", dim + 1),
    }
}

#[cfg(test)]
mod tests;
