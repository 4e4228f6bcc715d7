//! One pass over the rows: which component each is likeliest from, and the sums for the next estimate (the E step).
//!
//! Rows are taken a panel at a time, one in each vector lane, in pieces whose size does not depend on the threads.

use fearless_simd::{Level, Simd, SimdBase, SimdFloat, dispatch, f64x8};
use rayon::prelude::*;

use super::Placement;
use super::gaussian::{Gaussian, Sums, triangle};
use crate::error::Result;
use crate::geometry::{Points, Real};
use crate::progress::Progress;

const LANES: usize = <f64 as Real>::LANES;
/// Rows in one piece of parallel work.
const PIECE: usize = 512 * LANES;
/// A component whose log density is this far under the best has no share of the row worth counting.
const NEGLIGIBLE: f64 = -20.0;

type Lanes = [f64; LANES];

#[derive(Clone, Copy)]
pub struct Rows<'a> {
    pub points: &'a Points<f64>,
    pub level: Level,
    pub progress: &'a Progress,
}

pub struct Expectation {
    pub log_likelihood: f64,
    pub sums: Vec<Sums>,
    /// Whether each component is the likeliest for some row.
    pub has_rows: Vec<bool>,
}

impl Rows<'_> {
    pub fn expect(self, components: &[Gaussian]) -> Result<Expectation> {
        let mut pieces = self.in_pieces(|first, count| {
            dispatch!(self.level, simd => expect_piece(simd, self.points, first, count, components))
        })?;
        let mut whole = pieces.remove(0);
        for piece in pieces {
            whole.log_likelihood += piece.log_likelihood;
            for (at, sums) in piece.sums.iter().enumerate() {
                whole.sums[at].add(sums);
                whole.has_rows[at] |= piece.has_rows[at];
            }
        }
        Ok(whole)
    }

    pub fn assign(self, components: &[Gaussian]) -> Result<Vec<Placement>> {
        let pieces = self.in_pieces(|first, count| {
            dispatch!(self.level, simd => assign_piece(simd, self.points, first, count, components))
        })?;
        Ok(pieces.concat())
    }

    /// `work` is given a piece's first row and its number of rows.
    fn in_pieces<T: Send>(self, work: impl Fn(usize, usize) -> T + Sync) -> Result<Vec<T>> {
        let rows = self.points.len();
        (0..rows.div_ceil(PIECE))
            .into_par_iter()
            .map(|piece| {
                self.progress.check()?;
                let first = piece * PIECE;
                Ok(work(first, PIECE.min(rows - first)))
            })
            .collect()
    }
}

/// A panel's rows as each component sees them.
struct Views<S: Simd> {
    /// For each component in turn, the steps from its mean.
    steps: Vec<f64x8<S>>,
    /// For each component, the log of its weighted density.
    logs: Vec<Lanes>,
}

impl<S: Simd> Views<S> {
    #[inline(always)]
    fn new(simd: S, k: usize, dims: usize) -> Self {
        Self {
            steps: vec![f64x8::splat(simd, 0.0); k * dims],
            logs: vec![[0.0; LANES]; k],
        }
    }

    #[inline(always)]
    fn look_at(&mut self, simd: S, panel: &[f64], components: &[Gaussian]) {
        let dims = panel.len() / LANES;
        let zero = f64x8::splat(simd, 0.0);
        for (at, component) in components.iter().enumerate() {
            let steps = &mut self.steps[at * dims..][..dims];
            for ((step, lanes), &mean) in steps
                .iter_mut()
                .zip(panel.chunks_exact(LANES))
                .zip(&component.mean)
            {
                *step = f64x8::from_slice(simd, lanes) - mean;
            }
            let mut squares = zero;
            for dim in 0..dims {
                let mut normal = zero;
                for (&factor, step) in component.whitener[triangle(dim)..][..=dim]
                    .iter()
                    .zip(&steps[..=dim])
                {
                    normal = step.mul_add(f64x8::splat(simd, factor), normal);
                }
                squares = normal.mul_add(normal, squares);
            }
            (squares * -0.5 + component.log_peak).store_slice(&mut self.logs[at]);
        }
    }

    #[inline(always)]
    fn likeliest(&self, lane: usize) -> Placement {
        let mut best = Placement {
            component: 0,
            log_density: self.logs[0][lane],
        };
        for (at, logs) in self.logs.iter().enumerate() {
            if logs[lane] > best.log_density {
                best = Placement {
                    component: at,
                    log_density: logs[lane],
                };
            }
        }
        best
    }
}

/// [`Sums`], lane by lane.
struct LaneSums<S: Simd> {
    mass: f64x8<S>,
    steps: Vec<f64x8<S>>,
    products: Vec<f64x8<S>>,
}

impl<S: Simd> LaneSums<S> {
    #[inline(always)]
    fn new(simd: S, dims: usize) -> Self {
        let zero = f64x8::splat(simd, 0.0);
        Self {
            mass: zero,
            steps: vec![zero; dims],
            products: vec![zero; triangle(dims)],
        }
    }

    #[inline(always)]
    fn add(&mut self, steps: &[f64x8<S>], shares: f64x8<S>) {
        self.mass += shares;
        for (dim, &step) in steps.iter().enumerate() {
            let weighted = step * shares;
            self.steps[dim] += weighted;
            for (product, &other) in self.products[triangle(dim)..][..=dim]
                .iter_mut()
                .zip(&steps[..=dim])
            {
                *product = weighted.mul_add(other, *product);
            }
        }
    }

    fn total(&self, anchor: &[f64]) -> Sums {
        let total = |lanes: &f64x8<S>| lanes.as_slice().iter().sum::<f64>();
        Sums {
            anchor: anchor.to_vec(),
            mass: total(&self.mass),
            steps: self.steps.iter().map(total).collect(),
            products: self.products.iter().map(total).collect(),
        }
    }
}

#[inline(always)]
fn expect_piece<S: Simd>(
    simd: S,
    points: &Points<f64>,
    first: usize,
    count: usize,
    components: &[Gaussian],
) -> Expectation {
    let k = components.len();
    let dims = points.dims();
    let mut views = Views::new(simd, k, dims);
    let mut sums: Vec<_> = (0..k).map(|_| LaneSums::new(simd, dims)).collect();
    let mut shares = vec![[0.0; LANES]; k];
    let mut has_rows = vec![false; k];
    let mut log_likelihood = 0.0;
    for (done, panel) in (0..count).step_by(LANES).zip(points.panels_from(first)) {
        views.look_at(simd, panel, components);
        // The lanes that pad the last panel keep no share.
        shares.fill([0.0; LANES]);
        let mut totals: f64 = 1.0;
        for lane in 0..LANES.min(count - done) {
            let best = views.likeliest(lane);
            has_rows[best.component] = true;
            log_likelihood += best.log_density;
            totals *= share_out(&views.logs, lane, best.log_density, &mut shares);
        }
        // Each is between 1 and k, so one logarithm serves the whole panel.
        log_likelihood += totals.ln();
        for (at, shares) in shares.iter().enumerate() {
            if *shares != [0.0; LANES] {
                sums[at].add(
                    &views.steps[at * dims..][..dims],
                    f64x8::from_slice(simd, shares),
                );
            }
        }
    }
    let pairs = sums.iter().zip(components);
    Expectation {
        log_likelihood,
        sums: pairs
            .map(|(sums, component)| sums.total(&component.mean))
            .collect(),
        has_rows,
    }
}

/// Writes each component's share of one row, and returns the row's density as a multiple of the highest, whose log is `peak`.
#[inline(always)]
fn share_out(logs: &[Lanes], lane: usize, peak: f64, shares: &mut [Lanes]) -> f64 {
    let mut total = 0.0;
    for (logs, shares) in logs.iter().zip(&mut *shares) {
        let behind = logs[lane] - peak;
        if behind > NEGLIGIBLE {
            shares[lane] = behind.exp();
            total += shares[lane];
        }
    }
    let scale = 1.0 / total;
    for shares in shares {
        shares[lane] *= scale;
    }
    total
}

#[inline(always)]
fn assign_piece<S: Simd>(
    simd: S,
    points: &Points<f64>,
    first: usize,
    count: usize,
    components: &[Gaussian],
) -> Vec<Placement> {
    let mut views = Views::new(simd, components.len(), points.dims());
    let mut assigned = Vec::with_capacity(count);
    for (done, panel) in (0..count).step_by(LANES).zip(points.panels_from(first)) {
        views.look_at(simd, panel, components);
        for lane in 0..LANES.min(count - done) {
            assigned.push(views.likeliest(lane));
        }
    }
    assigned
}
