//! A smooth function on a box, known at its Chebyshev points and interpolated between them.

use fearless_simd::{Simd, SimdBase, SimdFloat, f64x8};

use super::bounds::{AXES, Bounds, Place, length};
use super::probes::Probes;

/// Points along each side.
const ORDER: usize = 5;
/// The roots of the fifth Chebyshev polynomial, moved to between 0 and 1.
const SHARES: [f64; ORDER] = [
    0.024_471_741_852_423_234,
    0.206_107_373_853_763_43,
    0.5,
    0.793_892_626_146_236_6,
    0.975_528_258_147_576_8,
];
/// Along a side of length s, the distance to a row g away is interpolated to within this times
/// s⁵ / g⁴: its fifth Taylor coefficient is under 0.083, and the points divide that by 2⁹.
const FAR_ERROR: f64 = 0.083 / 512.0;
/// Even a row inside the box costs no more than about this share of its diagonal.
const NEAR_ERROR: f64 = 0.15;

pub struct Grid {
    bounds: Bounds,
    /// In the order of [`Grid::probes`].
    values: Vec<f64>,
}

/// A side of no length needs only one point.
fn shares_along(side: f64) -> &'static [f64] {
    if side > 0.0 { &SHARES } else { &SHARES[..1] }
}

impl Grid {
    /// The points of a box at which a grid needs its function.
    pub fn probes(bounds: &Bounds) -> Probes {
        let sides = bounds.sides();
        let mut steps = Vec::with_capacity(ORDER.pow(AXES as u32));
        for z in shares_along(sides[2]) {
            for y in shares_along(sides[1]) {
                for x in shares_along(sides[0]) {
                    steps.push([x * sides[0], y * sides[1], z * sides[2]]);
                }
            }
        }
        Probes::new(bounds.low, &steps)
    }

    /// From the sums at those points.
    pub fn new(bounds: &Bounds, probes: &Probes) -> Self {
        Self {
            bounds: *bounds,
            values: probes.sums().collect(),
        }
    }

    /// How far off a grid on this box can be about the distance to a row that lies `gap` outside it.
    pub fn error(bounds: &Bounds, gap: f64) -> f64 {
        let sides = bounds.sides();
        let near = NEAR_ERROR * length(sides);
        if gap == 0.0 {
            return near;
        }
        let far: f64 = sides.iter().map(|side| side * (side / gap).powi(4)).sum();
        near.min(FAR_ERROR * far)
    }

    /// Adds the function's value to each probe. They must lie in the box.
    #[inline(always)]
    pub fn add_to<S: Simd>(&self, simd: S, probes: &mut Probes) {
        let sides = self.bounds.sides();
        let [columns, lines, layers] = sides.map(|side| shares_along(side).len());
        let low = Place {
            corner: self.bounds.low,
            step: [0.0; AXES],
        };
        let zero = f64x8::splat(simd, 0.0);
        for panel in &mut probes.panels {
            let way = panel.way_from(simd, probes.corner, &low);
            let by_x = weights(simd, way[0], sides[0]);
            let by_y = weights(simd, way[1], sides[1]);
            let by_z = weights(simd, way[2], sides[2]);
            let mut total = zero;
            let mut values = self.values.as_slice();
            for z in &by_z[..layers] {
                let mut layer = zero;
                for y in &by_y[..lines] {
                    let mut line = zero;
                    for (x, &value) in by_x.iter().zip(&values[..columns]) {
                        line = x.mul_add(value, line);
                    }
                    values = &values[columns..];
                    layer = y.mul_add(line, layer);
                }
                total = z.mul_add(layer, total);
            }
            panel.add(simd, total);
        }
    }
}

/// Lagrange's weight of each point of a side, at these steps along it.
#[inline(always)]
fn weights<S: Simd>(simd: S, steps: f64x8<S>, side: f64) -> [f64x8<S>; ORDER] {
    let mut weights = [f64x8::splat(simd, 1.0); ORDER];
    if side > 0.0 {
        let shares = steps / side;
        for (at, weight) in weights.iter_mut().enumerate() {
            for (other, share) in SHARES.into_iter().enumerate() {
                if other != at {
                    *weight *= (shares - share) * (1.0 / (SHARES[at] - share));
                }
            }
        }
    }
    weights
}
