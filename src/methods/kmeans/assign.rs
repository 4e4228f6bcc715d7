//! The nearest centre of every point.

use fearless_simd::{Select, Simd, SimdBase, SimdMask, dispatch};
use rayon::prelude::*;

use super::weighted::WeightedPoints;
use crate::error::Result;
use crate::geometry::{Real, for_each_squared};

/// Multiply-adds in one piece of parallel work.
const PIECE: usize = 1 << 21;
/// What a point costs besides its distances, in multiply-adds.
const POINT_OVERHEAD: usize = 32;

/// A centre for each point, and the squared distance to it. Both are padded to whole panels.
#[derive(Clone)]
pub struct Nearest<T> {
    /// Held as floats, so that they share vector masks with the distances.
    labels: Vec<T>,
    pub distances: Vec<T>,
}

/// A point whose centre changed, and the centre that it had.
pub struct Departure {
    pub point: usize,
    pub from: usize,
}

impl<T: Real> Nearest<T> {
    pub fn new(points: usize) -> Self {
        let padded = points.next_multiple_of(T::LANES);
        Self {
            labels: vec![T::default(); padded],
            distances: vec![T::default(); padded],
        }
    }

    pub fn label(&self, point: usize) -> usize {
        to_label(self.labels[point])
    }

    pub fn set_label(&mut self, point: usize, label: usize) {
        self.labels[point] = T::from_f64(label as f64);
    }

    /// The nearest of `centers` to each point.
    pub fn among(data: WeightedPoints<'_, T>, centers: &[T]) -> Result<Self> {
        let mut nearest = Self::new(data.points.len());
        nearest.scan::<false, false>(data, centers)?;
        Ok(nearest)
    }

    /// The nearest centre to each point other than the one that it has.
    pub fn runners_up(&self, data: WeightedPoints<'_, T>, centers: &[T]) -> Result<Self> {
        let mut others = self.clone();
        others.scan::<true, false>(data, centers)?;
        Ok(others)
    }

    /// Moves each point to its nearest centre, and lists the moves in order.
    pub fn update(&mut self, data: WeightedPoints<'_, T>, centers: &[T]) -> Result<Vec<Departure>> {
        self.scan::<false, true>(data, centers)
    }

    /// With `SKIP_OWN` a point may not keep its centre. Departures are listed only with `LIST`.
    fn scan<const SKIP_OWN: bool, const LIST: bool>(
        &mut self,
        data: WeightedPoints<'_, T>,
        centers: &[T],
    ) -> Result<Vec<Departure>> {
        let step = (PIECE / (centers.len() + POINT_OVERHEAD))
            .max(1)
            .next_multiple_of(T::LANES);
        let scan_piece = |piece: usize,
                          labels: &mut [T],
                          distances: &mut [T]|
         -> Result<Vec<Departure>> {
            data.progress.check()?;
            let first = piece * step;
            Ok(
                dispatch!(data.level, simd => scan::<_, T, SKIP_OWN, LIST>(simd, data, centers, first, labels, distances)),
            )
        };
        if self.labels.len() <= step {
            return scan_piece(0, &mut self.labels, &mut self.distances);
        }
        let departures = self
            .labels
            .par_chunks_mut(step)
            .zip(self.distances.par_chunks_mut(step))
            .enumerate()
            .map(|(piece, (labels, distances))| scan_piece(piece, labels, distances))
            .collect::<Result<Vec<_>>>()?;
        Ok(departures.into_iter().flatten().collect())
    }
}

#[inline(always)]
fn to_label<T: Real>(label: T) -> usize {
    label.into() as u32 as usize
}

/// Fills `labels` and `distances`, which are those of the points from `first` on.
#[inline(always)]
fn scan<S: Simd, T: Real, const SKIP_OWN: bool, const LIST: bool>(
    simd: S,
    data: WeightedPoints<'_, T>,
    centers: &[T],
    first: usize,
    labels: &mut [T],
    distances: &mut [T],
) -> Vec<Departure> {
    let dims = data.points.dims();
    let points = data.points.len();
    let k = centers.len() / dims;
    let infinity = T::Vector::<S>::splat(simd, T::INFINITY);
    let mut departures = Vec::new();
    let outputs = labels
        .chunks_exact_mut(T::LANES)
        .zip(distances.chunks_exact_mut(T::LANES));
    for (at, (panel, (labels, distances))) in
        data.points.panels_from(first).zip(outputs).enumerate()
    {
        let before = T::Vector::<S>::from_slice(simd, labels);
        let mut candidate = T::Vector::<S>::splat(simd, T::default());
        let mut label = candidate;
        let mut least = infinity;
        for_each_squared(
            simd,
            panel,
            k,
            #[inline(always)]
            |center| &centers[center * dims..],
            #[inline(always)]
            |_, squared| {
                let squared = if SKIP_OWN {
                    candidate.simd_eq(before).select(infinity, squared)
                } else {
                    squared
                };
                label = squared.simd_lt(least).select(candidate, label);
                least = least.min(squared);
                candidate += T::from(1u8);
            },
        );
        let mut changed = if LIST {
            label.simd_ne(before).to_bitmask()
        } else {
            0
        };
        while changed != 0 {
            let lane = changed.trailing_zeros() as usize;
            changed &= changed - 1;
            let point = first + at * T::LANES + lane;
            // The last panel is padded.
            if point < points {
                departures.push(Departure {
                    point,
                    from: to_label(labels[lane]),
                });
            }
        }
        label.store_slice(labels);
        least.store_slice(distances);
    }
    departures
}
