//! Squared distances from a panel of rows, one in each vector lane, to other rows.
//!
//! Differences are taken directly. The dot-product form is no faster on processors with
//! separate add and multiply units, and it loses close rows that lie far from the origin.

use fearless_simd::{Simd, SimdBase, SimdFloat, SimdFloatElement, f32x16, f64x8};

/// Dimensions summed before their total joins the rest, so that long f32 sums do not drift.
const DIMS_PER_SUM: usize = 64;

/// A precision that the kernel runs at.
pub trait Real: SimdFloatElement + Into<f64> + Send + Sync + 'static {
    const LANES: usize;
    const INFINITY: Self;
    type Vector<S: Simd>: SimdFloat<S, Element = Self>;

    fn from_f64(value: f64) -> Self;
}

impl Real for f32 {
    const LANES: usize = 16;
    const INFINITY: Self = f32::INFINITY;
    type Vector<S: Simd> = f32x16<S>;

    #[inline(always)]
    fn from_f64(value: f64) -> Self {
        value as f32
    }
}

impl Real for f64 {
    const LANES: usize = 8;
    const INFINITY: Self = f64::INFINITY;
    type Vector<S: Simd> = f64x8<S>;

    #[inline(always)]
    fn from_f64(value: f64) -> Self {
        value
    }
}

/// Calls `each(index, distances)` for `index` in `0..count`, in order, with the squared
/// distances from the panel's rows to `row(index)`.
///
/// Everything here must be inlined into the caller's `dispatch!` to get its instruction set.
#[inline(always)]
pub fn for_each_squared<'a, S: Simd, T: Real>(
    simd: S,
    panel: &[T],
    count: usize,
    row: impl Fn(usize) -> &'a [T],
    mut each: impl FnMut(usize, T::Vector<S>),
) {
    let mut at = 0;
    // Eight registers of sums fill the multiply-add pipelines: eight rows where a panel's lanes fit one, else four.
    while size_of::<S::f32s>() == size_of::<T::Vector<S>>() && at + 8 <= count {
        let rows = [
            row(at),
            row(at + 1),
            row(at + 2),
            row(at + 3),
            row(at + 4),
            row(at + 5),
            row(at + 6),
            row(at + 7),
        ];
        let [a, b, c, d, e, f, g, h] = squared(simd, panel, rows);
        each(at, a);
        each(at + 1, b);
        each(at + 2, c);
        each(at + 3, d);
        each(at + 4, e);
        each(at + 5, f);
        each(at + 6, g);
        each(at + 7, h);
        at += 8;
    }

    while at + 4 <= count {
        let [a, b, c, d] = squared(
            simd,
            panel,
            [row(at), row(at + 1), row(at + 2), row(at + 3)],
        );
        each(at, a);
        each(at + 1, b);
        each(at + 2, c);
        each(at + 3, d);
        at += 4;
    }
    if at + 2 <= count {
        let [a, b] = squared(simd, panel, [row(at), row(at + 1)]);
        each(at, a);
        each(at + 1, b);
        at += 2;
    }
    if at < count {
        let [a] = squared(simd, panel, [row(at)]);
        each(at, a);
    }
}

/// The squared distances from the panel's rows to each of `rows`.
#[inline(always)]
fn squared<S: Simd, T: Real, const N: usize>(
    simd: S,
    panel: &[T],
    rows: [&[T]; N],
) -> [T::Vector<S>; N] {
    let dims = panel.len() / T::LANES;
    let mut totals = partial(simd, panel, rows, 0, dims.min(DIMS_PER_SUM));
    let mut from = DIMS_PER_SUM;
    while from < dims {
        let parts = partial(simd, panel, rows, from, (dims - from).min(DIMS_PER_SUM));
        for at in 0..N {
            totals[at] += parts[at];
        }
        from += DIMS_PER_SUM;
    }
    totals
}

/// The part of [`squared`] that comes from `dims` dimensions, starting at `from`.
#[inline(always)]
fn partial<S: Simd, T: Real, const N: usize>(
    simd: S,
    panel: &[T],
    mut rows: [&[T]; N],
    from: usize,
    dims: usize,
) -> [T::Vector<S>; N] {
    for row in &mut rows {
        *row = &row[from..][..dims];
    }
    let mut sums = [T::Vector::<S>::splat(simd, T::default()); N];
    for (dim, lanes) in (0..dims).zip(panel[from * T::LANES..].chunks_exact(T::LANES)) {
        let lanes = T::Vector::<S>::from_slice(simd, lanes);
        for at in 0..N {
            let step = lanes - rows[at][dim];
            sums[at] = step.mul_add(step, sums[at]);
        }
    }
    sums
}

/// The squared distance between one pair of rows, for work too small to fill a panel.
pub fn squared_distance<T: Real>(a: &[T], b: &[T]) -> f64 {
    let square = |a: T, b: T| (a - b).into() * (a - b).into();
    let (a_fours, a_rest) = a.as_chunks::<4>();
    let (b_fours, b_rest) = b.as_chunks::<4>();
    // Separate sums let the compiler use vectors.
    let mut sums = [0.0; 4];
    for (a, b) in a_fours.iter().zip(b_fours) {
        sums = std::array::from_fn(|lane| sums[lane] + square(a[lane], b[lane]));
    }
    let rest = a_rest.iter().zip(b_rest).map(|(&a, &b)| square(a, b));
    sums.iter().sum::<f64>() + rest.sum::<f64>()
}
