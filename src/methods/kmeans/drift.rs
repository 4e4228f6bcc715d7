//! Momentum for Lloyd's iteration. A mean that keeps drifting one way, as when a cloud is being
//! cut, is overshot to save steps.

use crate::geometry::Real;

/// The share of its last move that a mean is pushed on by. Under 1, so that a push dies away.
const MOMENTUM: f64 = 0.8;

/// Where the means were at the last step, and how they had moved to get there.
pub struct Drift<T> {
    means: Vec<T>,
    moves: Vec<T>,
}

impl<T: Real> Drift<T> {
    pub fn new(centers: &[T]) -> Self {
        Self {
            means: centers.to_vec(),
            moves: vec![T::default(); centers.len()],
        }
    }

    /// Pushes on each mean that has moved the same way twice, and tells whether any has.
    pub fn overshoot(&mut self, means: &mut [T], dims: usize) -> bool {
        let mut any_pushed = false;
        let history = self.means.chunks_mut(dims).zip(self.moves.chunks_mut(dims));
        for (mean, (earlier, last_move)) in means.chunks_mut(dims).zip(history) {
            if record_move(mean, earlier, last_move) > T::default() {
                for (value, &moved) in mean.iter_mut().zip(&*last_move) {
                    *value += moved * T::from_f64(MOMENTUM);
                }
                any_pushed = true;
            }
        }
        any_pushed
    }
}

/// Brings one mean's history up to date, and returns the dot product of its last two moves.
fn record_move<T: Real>(mean: &[T], earlier: &mut [T], last_move: &mut [T]) -> T {
    let mut agreement = T::default();
    for ((&value, earlier), moved) in mean.iter().zip(earlier).zip(last_move) {
        let step = value - *earlier;
        agreement += *moved * step;
        *moved = step;
        *earlier = value;
    }
    agreement
}
