//! The positions at which distances are summed, laid out for vector instructions.

use std::array::from_fn;

use fearless_simd::{Simd, SimdBase, SimdFloat, f64x8};

use super::bounds::{AXES, Place, Vector};

const LANES: usize = 8;

/// One vector's worth of probes.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Panel {
    steps: [[f64; LANES]; AXES],
    sums: [f64; LANES],
}

/// Positions, as steps from one corner, each with a running sum.
pub struct Probes {
    pub corner: Vector,
    pub panels: Vec<Panel>,
}

impl Probes {
    /// Spare lanes repeat their panel's first step.
    pub fn new(corner: Vector, steps: &[Vector]) -> Self {
        let panels = steps.chunks(LANES).map(|steps| Panel {
            steps: from_fn(|axis| from_fn(|lane| steps.get(lane).unwrap_or(&steps[0])[axis])),
            sums: [0.0; LANES],
        });
        Self {
            corner,
            panels: panels.collect(),
        }
    }

    pub fn clear(&mut self) {
        for panel in &mut self.panels {
            panel.sums = [0.0; LANES];
        }
    }

    /// In the order of the steps, followed by those of the spare lanes.
    pub fn sums(&self) -> impl Iterator<Item = f64> {
        self.panels.iter().flat_map(|panel| panel.sums)
    }

    /// Adds to each sum the distance to a place, `count` times.
    #[inline(always)]
    pub fn add_copies<S: Simd>(&mut self, simd: S, place: &Place, count: f64) {
        for panel in &mut self.panels {
            let way = panel.way_from(simd, self.corner, place);
            panel.add(simd, squared_lengths(way).sqrt() * count);
        }
    }

    /// Adds to each sum the distance to each position.
    #[inline(always)]
    pub fn add_each<S: Simd>(&mut self, simd: S, positions: impl Iterator<Item = Vector> + Clone) {
        for panel in &mut self.panels {
            let [x, y, z] = panel.steps(simd);
            let mut total = f64x8::splat(simd, 0.0);
            for position in positions.clone() {
                let way = [
                    x + (self.corner[0] - position[0]),
                    y + (self.corner[1] - position[1]),
                    z + (self.corner[2] - position[2]),
                ];
                total += squared_lengths(way).sqrt();
            }
            panel.add(simd, total);
        }
    }
}

impl Panel {
    #[inline(always)]
    fn steps<S: Simd>(&self, simd: S) -> [f64x8<S>; AXES] {
        [
            f64x8::load_array_ref(simd, &self.steps[0]),
            f64x8::load_array_ref(simd, &self.steps[1]),
            f64x8::load_array_ref(simd, &self.steps[2]),
        ]
    }

    /// The way from a place to each probe, whose steps are from `corner`.
    #[inline(always)]
    pub fn way_from<S: Simd>(&self, simd: S, corner: Vector, place: &Place) -> [f64x8<S>; AXES] {
        let [x, y, z] = self.steps(simd);
        [
            x + (corner[0] - place.corner[0]) - place.step[0],
            y + (corner[1] - place.corner[1]) - place.step[1],
            z + (corner[2] - place.corner[2]) - place.step[2],
        ]
    }

    #[inline(always)]
    pub fn add<S: Simd>(&mut self, simd: S, more: f64x8<S>) {
        (f64x8::load_array_ref(simd, &self.sums) + more).store_array(&mut self.sums);
    }
}

#[inline(always)]
pub fn squared_lengths<S: Simd>([x, y, z]: [f64x8<S>; AXES]) -> f64x8<S> {
    x.mul_add(x, y.mul_add(y, z * z))
}
