//! The total distance to a group of rows, as a series in the group's size over its distance.
//!
//! Seen from r away along the unit vector e, a row at d from the centre is at the distance
//! r − p + q / 2r + pq / 2r² + …, where p = e·d and q = |d|² − p². Over the group p averages to
//! zero, and the next two terms are polynomials in e whose coefficients are the group's moments.

use fearless_simd::{Simd, SimdBase, SimdFloat, f64x8};

use super::bounds::{AXES, Bounds, Place, squared_length};
use super::nodes::Point;
use super::probes::{Probes, squared_lengths};

/// The term of order n is at most this times |d|ⁿ / rⁿ⁻¹, for every n from 4 on.
const LARGEST_COEFFICIENT: f64 = 1.0 / 8.0;

pub struct Expansion {
    pub center: Place,
    /// The distance from the centre to the farthest row.
    pub radius: f64,
    count: f64,
    /// The moments are in this unit, so that they neither overflow nor vanish.
    unit: f64,
    /// The total of q / 2, by xx, xy, xz, yy, yz, zz.
    second: [f64; 6],
    /// The total of pq / 2, by xxx, xxy, xxz, xyy, xyz, xzz, yyy, yyz, yzz, zzz.
    third: [f64; 10],
    /// The mean of |d|⁴.
    fourth: f64,
}

/// Totals of the products of a group's coordinates, in the order of [`Expansion`]'s coefficients.
#[derive(Default)]
struct Products {
    second: [f64; 6],
    third: [f64; 10],
    fourth: f64,
    largest_square: f64,
}

impl Products {
    fn of(points: &[Point], center: &Place, unit: f64) -> Self {
        let shrink = 1.0 / unit;
        let mut totals = Self::default();
        for point in points {
            let way = center.to(point.position).map(|value| value * shrink);
            let [x, y, z] = way;
            let second = [x * x, x * y, x * z, y * y, y * z, z * z];
            for (at, product) in second.into_iter().enumerate() {
                totals.second[at] += product;
                totals.third[at] += x * product;
            }
            let [.., yy, yz, zz] = second;
            for (total, product) in
                totals.third[6..]
                    .iter_mut()
                    .zip([y * yy, y * yz, y * zz, z * zz])
            {
                *total += product;
            }
            let square = squared_length(way);
            totals.fourth += square * square;
            totals.largest_square = totals.largest_square.max(square);
        }
        totals
    }

    /// The coefficients of |d|²|e|² − (e·d)².
    fn second_order(&self) -> [f64; 6] {
        let [xx, xy, xz, yy, yz, zz] = self.second;
        [yy + zz, -2.0 * xy, -2.0 * xz, xx + zz, -2.0 * yz, xx + yy]
    }

    /// The coefficients of e·d times that.
    fn third_order(&self) -> [f64; 10] {
        let [xxx, xxy, xxz, xyy, xyz, xzz, yyy, yyz, yzz, zzz] = self.third;
        [
            xyy + xzz,
            yyy + yzz - 2.0 * xxy,
            yyz + zzz - 2.0 * xxz,
            xxx + xzz - 2.0 * xyy,
            -6.0 * xyz,
            xxx + xyy - 2.0 * xzz,
            xxy + yzz,
            xxz + zzz - 2.0 * yyz,
            xxy + yyy - 2.0 * yzz,
            xxz + yyz,
        ]
    }
}

impl Expansion {
    pub fn new(points: &[Point], bounds: &Bounds) -> Self {
        let count = points.len() as f64;
        let mut total = [0.0; AXES];
        for point in points {
            total =
                std::array::from_fn(|axis| total[axis] + (point.position[axis] - bounds.low[axis]));
        }
        let center = Place {
            corner: bounds.low,
            step: total.map(|total| total / count),
        };
        let unit = bounds.longest_side().max(f64::MIN_POSITIVE);
        let products = Products::of(points, &center, unit);
        Self {
            center,
            radius: unit * products.largest_square.sqrt(),
            count,
            unit,
            second: products.second_order().map(|total| total / 2.0),
            third: products.third_order().map(|total| total / 2.0),
            fourth: products.fourth / count,
        }
    }

    /// A bound on the error in the mean distance, from at least this far from the centre.
    pub fn error(&self, distance: f64) -> f64 {
        if distance <= self.radius {
            return f64::INFINITY;
        }
        let first_dropped = self.fourth * self.unit * (self.unit / distance).powi(3);
        LARGEST_COEFFICIENT * first_dropped / (1.0 - self.radius / distance)
    }

    /// Adds to each probe its total distance to the group. None may be at the centre.
    #[inline(always)]
    pub fn add_to<S: Simd>(&self, simd: S, probes: &mut Probes) {
        let [xx, xy, xz, yy, yz, zz] = self.second;
        let [xxx, xxy, xxz, xyy, xyz, xzz, yyy, yyz, yzz, zzz] = self.third;
        for panel in &mut probes.panels {
            let way = panel.way_from(simd, probes.corner, &self.center);
            let distance = squared_lengths(way).sqrt();
            let inverse = f64x8::splat(simd, 1.0) / distance;
            let x = way[0] * inverse;
            let y = way[1] * inverse;
            let z = way[2] * inverse;

            let by_x = x.mul_add(xx, y.mul_add(xy, z * xz));
            let by_y = y.mul_add(yy, z * yz);
            let second = x.mul_add(by_x, y.mul_add(by_y, z * z * zz));

            let by_xx = x.mul_add(xxx, y.mul_add(xxy, z * xxz));
            let by_yy = x.mul_add(xyy, y.mul_add(yyy, z * yyz));
            let by_zz = x.mul_add(xzz, y.mul_add(yzz, z * zzz));
            let mixed = x * y * z * xyz;
            let third =
                (x * x).mul_add(by_xx, (y * y).mul_add(by_yy, (z * z).mul_add(by_zz, mixed)));

            let ratio = inverse * self.unit;
            let spread = third.mul_add(ratio, second) * ratio * self.unit;
            panel.add(simd, distance.mul_add(self.count, spread));
        }
    }
}
