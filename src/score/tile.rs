//! The inner loops of the pairwise pass: distances from one panel to one block of rows.
//!
//! Every distance is raised by a small power of two, the floor, which puts it on a grid
//! coarse enough for its f64 sums to be exact. Exact sums do not depend on their order, so
//! scores are the same to the last bit for any threads, symmetry or set of clusterings.

use fearless_simd::{Simd, SimdBase, SimdFloat, SimdWiden, f32x4, f32x16, f64x8};

use super::runs::{BLOCK, Block};
use crate::geometry::{Real, for_each_squared};

pub const LANES: usize = <f32 as Real>::LANES;

/// The distances from a panel's rows to each row of a block.
#[derive(Clone)]
#[repr(align(64))]
pub struct Strip([[f32; LANES]; BLOCK]);

/// A sum of distances for each row of a panel.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Sums([[f64; 8]; 2]);

/// The running sums at a block's cuts. There is one for every byte, so that a lookup needs no check.
pub type Marks = [Sums; 256];

impl Sums {
    /// For a cluster that is too far to matter.
    pub const ENDLESS: Self = Self([[f64::INFINITY; 8]; 2]);

    /// Those of the first or the second half of the panel.
    #[inline(always)]
    pub fn half<S: Simd>(&self, simd: S, half: usize) -> f64x8<S> {
        f64x8::load_array_ref(simd, &self.0[half])
    }

    pub fn add_to_lane(&mut self, lane: usize, distance: f64) {
        self.0.as_flattened_mut()[lane] += distance;
    }

    pub fn add(&mut self, other: &Self) {
        let sums = self.0.as_flattened_mut();
        for (sum, other) in sums.iter_mut().zip(other.0.as_flattened()) {
            *sum += other;
        }
    }
}

/// The floor for so many rows that lie within `radius` of the origin. Distances are then multiples
/// of floor / 2²³ whose total is under floor × 2³⁰, which 53 bits hold.
pub fn floor_for(rows: usize, radius: f32) -> f32 {
    radius * rows.next_power_of_two() as f32 / (1 << 28) as f32
}

impl Strip {
    pub const EMPTY: Self = Self([[0.0; LANES]; BLOCK]);

    /// Fills the strip with squared distances.
    #[inline(always)]
    pub fn measure<S: Simd>(&mut self, simd: S, panel: &[f32], sources: &[&[f32]]) {
        for_each_squared(
            simd,
            panel,
            sources.len().min(BLOCK),
            #[inline(always)]
            |at| sources[at],
            #[inline(always)]
            |at, squared| squared.store_array(&mut self.0[at]),
        );
    }

    /// Adds each distance to the slot of its cluster in every clustering, if that is wanted. `marks` is scratch space.
    ///
    /// Given a floor, it first turns the squares into raised distances. Here the slow roots overlap with the additions.
    #[inline(always)]
    pub fn share_out<S: Simd>(
        &mut self,
        simd: S,
        floor: Option<f32>,
        block: &Block,
        is_wanted: impl Fn(usize) -> bool,
        marks: &mut Marks,
        slots: &mut [Sums],
    ) {
        let mut low = f64x8::splat(simd, 0.0);
        let mut high = f64x8::splat(simd, 0.0);
        let mut from = 0;
        for (&cut, mark) in block.cuts.iter().zip(&mut marks[1..]) {
            for lanes in &mut self.0[from..usize::from(cut)] {
                let mut distances = f32x16::load_array_ref(simd, lanes);
                if let Some(floor) = floor {
                    distances = distances.sqrt() + floor;
                    distances.store_array(lanes);
                }
                let halves = distances.widen();
                low += halves.0;
                high += halves.1;
            }
            mark.0 = [low.to_array(), high.to_array()];
            from = usize::from(cut);
        }
        for (slot, spans) in block.shares() {
            if !is_wanted(slot) {
                continue;
            }
            let sums = &mut slots[slot];
            let mut low = sums.half(simd, 0);
            let mut high = sums.half(simd, 1);
            for span in spans {
                let from = &marks[usize::from(span.from)];
                let to = &marks[usize::from(span.to)];
                low += to.half(simd, 0) - from.half(simd, 0);
                high += to.half(simd, 1) - from.half(simd, 1);
            }
            sums.0 = [low.to_array(), high.to_array()];
        }
    }

    /// Copies the distances into the strips that see them from the other side, where this
    /// strip's panel is number `panel` of its block.
    #[inline(always)]
    pub fn mirror<S: Simd>(&self, simd: S, panel: usize, mirrored: &mut [Strip]) {
        for (square, strip) in self.0.as_chunks::<LANES>().0.iter().zip(mirrored) {
            let Some(target) = strip.0.as_chunks_mut::<LANES>().0.get_mut(panel) else {
                return;
            };
            // Transposes the square, four rows by four at a time.
            for down in (0..LANES).step_by(4) {
                for across in (0..LANES).step_by(4) {
                    let a = f32x4::from_slice(simd, &square[down][across..across + 4]);
                    let b = f32x4::from_slice(simd, &square[down + 1][across..across + 4]);
                    let c = f32x4::from_slice(simd, &square[down + 2][across..across + 4]);
                    let d = f32x4::from_slice(simd, &square[down + 3][across..across + 4]);
                    let (ac_low, ac_high) = a.interleave(c);
                    let (bd_low, bd_high) = b.interleave(d);
                    let (first, second) = ac_low.interleave(bd_low);
                    let (third, fourth) = ac_high.interleave(bd_high);
                    first.store_slice(&mut target[across][down..down + 4]);
                    second.store_slice(&mut target[across + 1][down..down + 4]);
                    third.store_slice(&mut target[across + 2][down..down + 4]);
                    fourth.store_slice(&mut target[across + 3][down..down + 4]);
                }
            }
        }
    }
}
