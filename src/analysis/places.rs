//! Degrees that do not jump at the date line.

use ndarray::{Array2, ArrayView1, ArrayView2, s};

use crate::geometry::on_globe;

const TURN: f64 = 360.0;
/// Enough evenly spaced places for a share to the nearest percent.
const SPREAD_SAMPLE: usize = 20_000;

/// The latitude and longitude of points on the globe, whose axes point to 0° and to 90° east on the equator, and north.
/// The longitudes are cut where there are none for longest, so they may run past 180°.
pub fn degrees(points: ArrayView2<'_, f64>) -> Array2<f64> {
    let mut places = Array2::zeros((points.nrows(), 2));
    for (point, mut place) in points.rows().into_iter().zip(places.rows_mut()) {
        place[0] = point[2].atan2(point[0].hypot(point[1])).to_degrees();
        place[1] = point[1].atan2(point[0]).to_degrees();
    }
    let west = western_edge(places.column(1));
    for longitude in places.column_mut(1) {
        if *longitude < west {
            *longitude += TURN;
        }
    }
    places
}

/// How far places, given as latitude and longitude, spread to the north and to the east, in squared degrees of latitude.
pub fn variances(places: ArrayView2<'_, f64>) -> [f64; 2] {
    let stride = places.nrows().div_ceil(SPREAD_SAMPLE) as isize;
    let places = degrees(on_globe(places.slice(s![..;stride, ..])).view());
    let latitudes = places.column(0);
    let width_of_a_degree = latitudes.mean().unwrap_or_default().to_radians().cos();
    [
        latitudes.var(0.0),
        places.column(1).var(0.0) * width_of_a_degree.powi(2),
    ]
}

/// The longitude that follows the widest gap.
fn western_edge(longitudes: ArrayView1<'_, f64>) -> f64 {
    let mut sorted = longitudes.to_vec();
    sorted.sort_unstable_by(f64::total_cmp);
    let mut edge = sorted[0];
    let mut widest = edge + TURN - sorted[sorted.len() - 1];
    for pair in sorted.windows(2) {
        if pair[1] - pair[0] > widest {
            widest = pair[1] - pair[0];
            edge = pair[1];
        }
    }
    edge
}

/// The mean of some latitudes or longitudes, each taken the short way round from the direction that they share.
/// It is from `lowest` to a turn above that.
pub fn mean_angle(angles: &[f64], lowest: f64) -> f64 {
    let sines: f64 = angles.iter().map(|angle| angle.to_radians().sin()).sum();
    let cosines: f64 = angles.iter().map(|angle| angle.to_radians().cos()).sum();
    let opposite = sines.atan2(cosines).to_degrees() - TURN / 2.0;
    let total: f64 = angles.iter().map(|&angle| wrap(angle, opposite)).sum();
    wrap(total / angles.len() as f64, lowest)
}

fn wrap(angle: f64, lowest: f64) -> f64 {
    angle - TURN * ((angle - lowest) / TURN).floor()
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;
    use crate::testing::assert_close;

    #[test]
    fn a_degree_east_is_short_in_the_north_and_does_not_jump_at_the_date_line() {
        let [north, east] = variances(array![[59.0, 179.0], [61.0, -179.0]].view());
        assert_close(north, 1.0, 1e-9);
        assert_close(east, 0.25, 1e-9);
    }
}
