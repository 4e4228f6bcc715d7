//! The nearest few rows to each of some places, by measuring to all of them.

use fearless_simd::{Level, Select, Simd, SimdBase, SimdMask, dispatch, f32x16, u32x16};
use rayon::prelude::*;

use super::kernel::{Real, for_each_squared};
use super::points::{Points, pack};

const LANES: usize = <f32 as Real>::LANES;
/// Places measured together. Their distances stay in cache until the nearest are picked.
const BATCH: usize = 8;
/// Multiply-adds that are worth a thread.
const LEAST_WORK: usize = 1 << 20;
/// What picking among a row's distances costs, in multiply-adds.
const PICKING: usize = 4;

type Lanes = [f32; LANES];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Neighbor {
    pub row: u32,
    pub distance: f32,
}

/// For each place, its `count` nearest rows, the nearest first.
pub struct Neighbors {
    found: Vec<Neighbor>,
    count: usize,
}

impl Neighbors {
    /// `places` are laid end to end. `count` is from 1 to the number of rows.
    pub fn find(rows: &Points<f32>, places: &[f32], count: usize) -> Self {
        let dims = rows.dims();
        let level = Level::new();
        let mut found = vec![Neighbor::default(); places.len() / dims * count];
        let step = (LEAST_WORK / (rows.len() * (dims + PICKING)))
            .max(1)
            .next_multiple_of(LANES);
        let tasks = places
            .par_chunks(step * dims)
            .zip(found.par_chunks_mut(step * count));
        tasks.for_each(|(places, found)| match count {
            1 => dispatch!(level, simd => search_for_few::<_, 1>(simd, rows, places, found)),
            2 => dispatch!(level, simd => search_for_few::<_, 2>(simd, rows, places, found)),
            _ => dispatch!(level, simd => search(simd, rows, places, count, found)),
        });
        Self { found, count }
    }

    pub fn count(&self) -> usize {
        self.count
    }

    pub fn of(&self, place: usize) -> &[Neighbor] {
        &self.found[place * self.count..][..self.count]
    }

    pub fn iter(&self) -> impl Iterator<Item = &[Neighbor]> {
        self.found.chunks(self.count)
    }
}

/// With a place in each lane, the nearest `COUNT` so far stay in registers and no distance need be stored.
#[inline(always)]
fn search_for_few<S: Simd, const COUNT: usize>(
    simd: S,
    rows: &Points<f32>,
    places: &[f32],
    found: &mut [Neighbor],
) {
    let dims = rows.dims();
    let mut panel = vec![0.0; dims * LANES];
    for (places, found) in places
        .chunks(LANES * dims)
        .zip(found.chunks_mut(LANES * COUNT))
    {
        pack(places.chunks(dims), &mut panel);
        let mut least = [f32x16::splat(simd, f32::INFINITY); COUNT];
        let mut nearest = [u32x16::splat(simd, 0); COUNT];
        let mut row = u32x16::splat(simd, 0);
        for_each_squared(
            simd,
            &panel,
            rows.len(),
            #[inline(always)]
            |row| rows.row(row),
            #[inline(always)]
            |_, squared| {
                for rank in (1..COUNT).rev() {
                    let by_now = squared.simd_lt(least[rank]).select(row, nearest[rank]);
                    nearest[rank] = squared
                        .simd_lt(least[rank - 1])
                        .select(nearest[rank - 1], by_now);
                    least[rank] = least[rank].min(least[rank - 1].max(squared));
                }
                nearest[0] = squared.simd_lt(least[0]).select(row, nearest[0]);
                least[0] = least[0].min(squared);
                row += 1;
            },
        );
        for (lane, found) in found.chunks_mut(COUNT).enumerate() {
            for (rank, neighbor) in found.iter_mut().enumerate() {
                neighbor.row = nearest[rank][lane];
                neighbor.distance = least[rank][lane].sqrt();
            }
        }
    }
}

#[inline(always)]
fn search<S: Simd>(
    simd: S,
    rows: &Points<f32>,
    places: &[f32],
    count: usize,
    found: &mut [Neighbor],
) {
    let dims = rows.dims();
    let panels = rows.len().div_ceil(LANES);
    let mut squares = vec![[0.0; LANES]; BATCH * panels];
    let mut candidates = Vec::new();
    for (places, found) in places
        .chunks(BATCH * dims)
        .zip(found.chunks_mut(BATCH * count))
    {
        // A short batch repeats its last place, so that the loop below has no lengths to check.
        let last = places.len() - dims;
        let batch: [&[f32]; BATCH] =
            std::array::from_fn(|at| &places[last.min(at * dims)..][..dims]);
        for (at, panel) in rows.panels_from(0).enumerate() {
            for_each_squared(
                simd,
                panel,
                BATCH,
                #[inline(always)]
                |place| batch[place],
                #[inline(always)]
                |place, squared| squared.store_array(&mut squares[place * panels + at]),
            );
        }
        for (squares, found) in squares.chunks_mut(panels).zip(found.chunks_mut(count)) {
            squares.as_flattened_mut()[rows.len()..].fill(f32::INFINITY);
            pick(simd, squares, &mut candidates, found);
        }
    }
}

/// Fills `found` with the least of the squares. `candidates` is scratch space.
#[inline(always)]
fn pick<S: Simd>(simd: S, squares: &[Lanes], candidates: &mut Vec<u64>, found: &mut [Neighbor]) {
    let bound = bound(simd, squares, found.len());
    candidates.clear();
    for (panel, lanes) in squares.iter().enumerate() {
        let mut within = f32x16::load_array_ref(simd, lanes)
            .simd_le(bound)
            .to_bitmask();
        while within != 0 {
            let lane = within.trailing_zeros() as usize;
            within &= within - 1;
            // Squares are not negative, so their bits sort as they do.
            candidates.push(u64::from(lanes[lane].to_bits()) << 32 | (panel * LANES + lane) as u64);
        }
    }
    candidates.sort_unstable();
    for (neighbor, &candidate) in found.iter_mut().zip(candidates.iter()) {
        neighbor.row = candidate as u32;
        neighbor.distance = f32::from_bits((candidate >> 32) as u32).sqrt();
    }
}

/// A value that `count` of the squares do not exceed, and few more: the minima of separate sets are separate rows'.
#[inline(always)]
fn bound<S: Simd>(simd: S, squares: &[Lanes], count: usize) -> f32 {
    const MOST_SETS: usize = 4;
    let sets = (3 * count / 2).div_ceil(LANES);
    if sets > MOST_SETS {
        return f32::INFINITY;
    }
    let mut minima = [[f32::INFINITY; LANES]; MOST_SETS];
    for (set, minima) in minima.iter_mut().enumerate().take(sets) {
        let mut least = f32x16::splat(simd, f32::INFINITY);
        for lanes in squares.iter().skip(set).step_by(sets) {
            least = least.min(f32x16::load_array_ref(simd, lanes));
        }
        least.store_array(minima);
    }
    // Counting in vectors is quicker than selecting, whose branches no processor can predict.
    let mut bound = f32x16::splat(simd, f32::INFINITY);
    for own in &minima[..sets] {
        let own = f32x16::load_array_ref(simd, own);
        let mut not_above = u32x16::splat(simd, 0);
        for &other in minima[..sets].as_flattened() {
            not_above = own.simd_ge(other).select(not_above + 1, not_above);
        }
        bound = not_above
            .simd_ge(count as u32)
            .select(bound.min(own), bound);
    }
    bound.to_array().into_iter().fold(f32::INFINITY, f32::min)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::squared_distance;
    use crate::testing::{assert_close, blobs};

    #[test]
    fn the_nearest_rows_are_those_of_a_plain_sort() {
        for (rows, dims, count) in [
            (5, 1, 5),
            (37, 2, 1),
            (53, 5, 2),
            (300, 3, 33),
            (90, 70, 60),
        ] {
            let values: Vec<f32> = blobs(rows, dims, 3, 2.0, 1)
                .iter()
                .map(|&value| value as f32)
                .collect();
            let points = Points::new(values.clone(), dims);
            for (place, found) in Neighbors::find(&points, &values, count).iter().enumerate() {
                let apart =
                    |row: usize| squared_distance(points.row(place), points.row(row)).sqrt();
                let mut all: Vec<f64> = (0..rows).map(apart).collect();
                all.sort_by(f64::total_cmp);
                for (neighbor, wanted) in found.iter().zip(all) {
                    assert_close(neighbor.distance.into(), wanted, 1e-4);
                    assert_close(apart(neighbor.row as usize), wanted, 1e-4);
                }
            }
        }
    }
}
