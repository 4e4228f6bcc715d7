//! The nearest centre of every point.

use fearless_simd::{Select, Simd, SimdBase, SimdMask, dispatch};
use rayon::prelude::*;

use super::contenders::{self, Contenders};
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
    contenders: Contenders,
}

/// A point whose centre changed, and the centre that it had.
pub struct Departure {
    pub point: usize,
    pub from: usize,
}

/// Which centres a point is measured against.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Field {
    All,
    /// Those that came near at the last scan of all.
    Contenders,
}

/// The part of a [`Nearest`] for the points from `first` on.
struct Piece<'a, T> {
    first: usize,
    labels: &'a mut [T],
    distances: &'a mut [T],
    contenders: &'a mut [u64],
}

impl<T: Real> Nearest<T> {
    pub fn label(&self, point: usize) -> usize {
        to_label(self.labels[point])
    }

    pub fn set_label(&mut self, point: usize, label: usize) {
        self.labels[point] = T::from_f64(label as f64);
        self.contenders.admit(point / T::LANES, label);
    }

    /// The nearest of `centers` to each point.
    pub fn among(data: WeightedPoints<'_, T>, centers: &[T]) -> Result<Self> {
        let panels = data.points.len().div_ceil(T::LANES);
        let mut nearest = Self {
            labels: vec![T::default(); panels * T::LANES],
            distances: vec![T::default(); panels * T::LANES],
            contenders: Contenders::new(panels, centers.len() / data.points.dims()),
        };
        nearest.scan::<false, false>(data, centers, Field::All)?;
        Ok(nearest)
    }

    /// The nearest centre to each point other than the one that it has. Ordered points look only among their contenders.
    pub fn runners_up(&self, data: WeightedPoints<'_, T>, centers: &[T]) -> Result<Self> {
        let field = if data.is_ordered {
            Field::Contenders
        } else {
            Field::All
        };
        let mut others = self.clone();
        others.scan::<true, false>(data, centers, field)?;
        Ok(others)
    }

    /// Moves each point to its nearest centre, and lists the moves in order. An ordered point may miss a centre
    /// that has come from far, until a later step.
    pub fn update(&mut self, data: WeightedPoints<'_, T>, centers: &[T]) -> Result<Vec<Departure>> {
        self.contenders.count_step();
        let field = if data.is_ordered && self.contenders.are_fresh() {
            Field::Contenders
        } else {
            Field::All
        };
        self.scan::<false, true>(data, centers, field)
    }

    /// With `SKIP_OWN` a point may not keep its centre. Departures are listed only with `LIST`.
    fn scan<const SKIP_OWN: bool, const LIST: bool>(
        &mut self,
        data: WeightedPoints<'_, T>,
        centers: &[T],
        field: Field,
    ) -> Result<Vec<Departure>> {
        let panels = (PIECE / (centers.len() + POINT_OVERHEAD))
            .max(1)
            .div_ceil(T::LANES);
        let step = panels * T::LANES;
        let words = panels * self.contenders.words_per_panel;
        let scan_piece = |piece: Piece<'_, T>| -> Result<Vec<Departure>> {
            data.progress.check()?;
            Ok(
                dispatch!(data.level, simd => scan::<_, T, SKIP_OWN, LIST>(simd, data, centers, field, piece)),
            )
        };
        if self.labels.len() <= step {
            return scan_piece(Piece {
                first: 0,
                labels: &mut self.labels,
                distances: &mut self.distances,
                contenders: &mut self.contenders.bits,
            });
        }
        let chunks = (
            self.labels.par_chunks_mut(step),
            self.distances.par_chunks_mut(step),
            self.contenders.bits.par_chunks_mut(words),
        );
        let departures = chunks
            .into_par_iter()
            .enumerate()
            .map(|(at, (labels, distances, contenders))| {
                scan_piece(Piece {
                    first: at * step,
                    labels,
                    distances,
                    contenders,
                })
            })
            .collect::<Result<Vec<_>>>()?;
        Ok(departures.into_iter().flatten().collect())
    }
}

#[inline(always)]
fn to_label<T: Real>(label: T) -> usize {
    label.into() as u32 as usize
}

#[inline(always)]
fn scan<S: Simd, T: Real, const SKIP_OWN: bool, const LIST: bool>(
    simd: S,
    data: WeightedPoints<'_, T>,
    centers: &[T],
    field: Field,
    piece: Piece<'_, T>,
) -> Vec<Departure> {
    let dims = data.points.dims();
    let words = piece.contenders.len() / (piece.labels.len() / T::LANES);
    let reach = T::from_f64(contenders::reach(dims));
    let infinity = T::Vector::<S>::splat(simd, T::INFINITY);
    let numbers = (0u32..).map(|number| T::from_f64(number.into()));
    let centers: Vec<(&[T], T)> = centers.chunks(dims).zip(numbers).collect();
    let mut measured = centers.clone();
    let mut squares = vec![infinity; centers.len()];
    let mut departures = Vec::new();
    let outputs = piece
        .labels
        .chunks_exact_mut(T::LANES)
        .zip(piece.distances.chunks_exact_mut(T::LANES))
        .zip(piece.contenders.chunks_exact_mut(words));
    let panels = data.points.panels_from(piece.first);
    for (at, (panel, ((labels, distances), set))) in panels.zip(outputs).enumerate() {
        if field == Field::Contenders {
            contenders::choose(set, &centers, &mut measured);
        }
        let measured = measured.as_slice();
        let squares = &mut squares[..measured.len()];
        let before = T::Vector::<S>::from_slice(simd, labels);
        let mut label = T::Vector::<S>::splat(simd, T::default());
        let mut least = infinity;
        for_each_squared(
            simd,
            panel,
            measured.len(),
            #[inline(always)]
            |at| measured[at].0,
            #[inline(always)]
            |at, squared| {
                let candidate = T::Vector::<S>::splat(simd, measured[at].1);
                let squared = if SKIP_OWN {
                    candidate.simd_eq(before).select(infinity, squared)
                } else {
                    squares[at] = squared;
                    squared
                };
                label = squared.simd_lt(least).select(candidate, label);
                least = least.min(squared);
            },
        );
        if data.is_ordered && field == Field::All && !SKIP_OWN {
            contenders::note::<S, T>(squares, least * reach, set);
        }
        let mut changed = if LIST {
            label.simd_ne(before).to_bitmask()
        } else {
            0
        };
        while changed != 0 {
            let lane = changed.trailing_zeros() as usize;
            changed &= changed - 1;
            let point = piece.first + at * T::LANES + lane;
            // The last panel is padded.
            if point < data.points.len() {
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
