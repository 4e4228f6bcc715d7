//! The few centres that could win any point of a panel. Where near points lie side by side, most of
//! Lloyd's steps need measure only these.

use fearless_simd::{Simd, SimdBase, SimdMask};

use crate::geometry::Real;

const WORD: usize = u64::BITS as usize;
/// The centres creep, so their contenders are noted afresh after this many steps.
const MOST_STEPS: usize = 12;
/// Twice the share of its distance from a point that a centre may move meanwhile.
const LEEWAY: f64 = 1.5;

/// A set of centres for each panel, as bits.
#[derive(Clone)]
pub struct Contenders {
    pub bits: Vec<u64>,
    pub words_per_panel: usize,
    steps: usize,
}

impl Contenders {
    pub fn new(panels: usize, k: usize) -> Self {
        let words_per_panel = k.div_ceil(WORD);
        Self {
            bits: vec![0; panels * words_per_panel],
            words_per_panel,
            steps: 0,
        }
    }

    pub fn admit(&mut self, panel: usize, center: usize) {
        self.bits[panel * self.words_per_panel + center / WORD] |= 1 << (center % WORD);
    }

    pub fn count_step(&mut self) {
        self.steps += 1;
    }

    /// If not, the present step must note new sets.
    pub fn are_fresh(&self) -> bool {
        !self.steps.is_multiple_of(MOST_STEPS)
    }
}

/// How many times a point's least squared distance a contender's may be. In many dimensions a
/// centre's move seldom points at the point, so it changes that distance less.
pub fn reach(dims: usize) -> f64 {
    1.0 + LEEWAY / (dims as f64).sqrt()
}

/// Fills a panel's set with the centres whose squared distances are within `limit` for any point.
#[inline(always)]
pub fn note<S: Simd, T: Real>(squares: &[T::Vector<S>], limit: T::Vector<S>, set: &mut [u64]) {
    for (word, squares) in set.iter_mut().zip(squares.chunks(WORD)) {
        let mut bits = 0;
        for (bit, squared) in squares.iter().enumerate() {
            bits |= u64::from(squared.simd_le(limit).any_true()) << bit;
        }
        *word = bits;
    }
}

/// Fills `chosen` with those of `centers` that are in a panel's set.
#[inline(always)]
pub fn choose<C: Copy>(set: &[u64], centers: &[C], chosen: &mut Vec<C>) {
    chosen.clear();
    for (at, &word) in set.iter().enumerate() {
        let mut bits = word;
        while bits != 0 {
            chosen.push(centers[at * WORD + bits.trailing_zeros() as usize]);
            bits &= bits - 1;
        }
    }
}
