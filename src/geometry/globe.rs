//! Kilometres over the globe. The places are points on a ball, so their means are places too.

use std::f64::consts::{FRAC_PI_2, PI};

use ndarray::{Array2, ArrayView2, Axis};

use super::columns::Columns;
use super::space::Space;
use super::{Form, Geometry};

/// The Earth's mean radius in km.
const RADIUS: f64 = 6371.0088;
/// Up to a sine of one half, so many terms of the arcsine's series are right to 1e-11.
const TERMS: usize = 16;

pub struct Globe {
    space: Space,
    columns: Columns,
}

impl Globe {
    /// From each place's latitude and longitude, in degrees.
    pub fn new(places: ArrayView2<'_, f64>) -> Self {
        Self::of_points(on_globe(places))
    }

    fn of_points(points: Array2<f64>) -> Self {
        Self {
            columns: Columns::new(points.view()),
            space: Space::new(points.into_shared()),
        }
    }
}

/// Each latitude and longitude as a point in space, in km from the Earth's middle.
pub fn on_globe(places: ArrayView2<'_, f64>) -> Array2<f64> {
    let mut points = Array2::zeros((places.nrows(), 3));
    for (place, mut point) in places.rows().into_iter().zip(points.rows_mut()) {
        let (up, out) = place[0].to_radians().sin_cos();
        // One place must have one set of bits, be it at a pole or at 180° east or west.
        let out = if place[0].abs() == 90.0 { 0.0 } else { out };
        let (east, front) = place[1].rem_euclid(360.0).to_radians().sin_cos();
        point.assign(&ndarray::aview1(
            &[out * front, out * east, up].map(|part| RADIUS * part),
        ));
    }
    points
}

/// The way over the globe between two points, from the square of the straight way.
#[inline(always)]
pub fn arc_length(chord_squared: f64) -> f64 {
    RADIUS * angle_of(chord_squared * (0.25 / (RADIUS * RADIUS)))
}

/// How fast [`arc_length`] grows with that square. It has no limit at a point or its opposite, and stops short there.
#[inline(always)]
pub fn arc_slope(chord_squared: f64) -> f64 {
    let to_opposite = (1.0 - chord_squared * (0.25 / (RADIUS * RADIUS))).max(f32::EPSILON.into());
    0.5 / (chord_squared * to_opposite)
        .sqrt()
        .max(f32::MIN_POSITIVE.into())
}

/// The series' coefficients: asin x = x (1 + x²/6 + 3x⁴/40 + …).
const SERIES: [f64; TERMS] = {
    let mut series = [1.0; TERMS];
    let mut term = 1;
    while term < TERMS {
        let odd = (2 * term - 1) as f64;
        series[term] = series[term - 1] * odd * odd / ((odd + 1.0) * (odd + 2.0));
        term += 1;
    }
    series
};

/// The angle whose half has this squared sine, from 0 to 1. Each third of the way to π takes the identity that keeps
/// the series short. There are no branches or calls, so that the compiler can work on a vector of them.
#[inline(always)]
fn angle_of(haversine: f64) -> f64 {
    let cosine = 1.0 - 2.0 * haversine;
    let is_near = haversine < 0.5;
    let is_middling = cosine.abs() < 0.5;
    let from_end = if is_near {
        haversine
    } else {
        (1.0 - haversine).abs()
    };
    let stretch = arcsine_over_sine(if is_middling {
        cosine * cosine
    } else {
        from_end
    });
    let angle_from_end = 2.0 * from_end.sqrt() * stretch;
    let outer = if is_near {
        angle_from_end
    } else {
        PI - angle_from_end
    };
    if is_middling {
        FRAC_PI_2 - cosine * stretch
    } else {
        outer
    }
}

/// From the sine's square. Four terms at a time, so that few products wait on each other.
#[inline(always)]
fn arcsine_over_sine(square: f64) -> f64 {
    let fourth = square * square;
    let four_terms = |[a, b, c, d]: [f64; 4]| (a + b * square) + (c + d * square) * fourth;
    let (groups, _) = SERIES.as_chunks::<4>();
    let mut sum = four_terms(groups[groups.len() - 1]);
    for &group in groups.iter().rev().skip(1) {
        sum = sum * (fourth * fourth) + four_terms(group);
    }
    sum
}

impl Geometry for Globe {
    fn len(&self) -> usize {
        self.space.len()
    }

    fn distinct_rows(&self, most: usize) -> usize {
        self.space.distinct_rows(most)
    }

    fn coordinates(&self) -> Option<&Space> {
        Some(&self.space)
    }

    fn points(&self) -> &Space {
        &self.space
    }

    fn distances(&self, row: usize, first: usize, out: &mut [f64]) {
        self.columns
            .sum(row, first, out, |step| step * step, arc_length);
    }

    fn form(&self) -> Form<'_> {
        Form::Globe(&self.space)
    }

    fn subset(&self, rows: &[usize]) -> Box<dyn Geometry> {
        Box::new(Self::of_points(self.space.matrix().select(Axis(0), rows)))
    }
}
