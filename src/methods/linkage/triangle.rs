//! The mean distances between clusters: half a matrix, in f32, that frees a row with each merge.

use rayon::prelude::*;

use crate::error::Result;
use crate::geometry::Geometry;
use crate::progress::Progress;

/// Minima kept side by side, so that the compiler can use vectors.
const SEPARATE_MINIMA: usize = 32;
/// Fewer are not worth handing to another thread.
const LEAST_ROWS_PER_TASK: usize = 1024;
/// Keeps the unit's inverse finite when all rows are the same.
const LEAST_UNIT: f64 = 1e-300;

/// A cluster's distances to the later ones. Those to absorbed clusters are infinite.
pub struct Row {
    pub cluster: usize,
    distances: Vec<f32>,
}

impl Row {
    pub fn to(&self, later: usize) -> f32 {
        self.distances[later - self.cluster - 1]
    }

    fn to_mut(&mut self, later: usize) -> &mut f32 {
        &mut self.distances[later - self.cluster - 1]
    }

    pub fn least(&self) -> f32 {
        least(&self.distances)
    }

    /// The later clusters that are no further than `reach`, ascending.
    pub fn within(&self, reach: f32) -> impl Iterator<Item = usize> {
        within(&self.distances, reach).map(|at| self.cluster + 1 + at)
    }
}

pub struct Triangle {
    /// Those of the clusters not yet absorbed, ascending.
    rows: Vec<Row>,
    /// What a distance of 1 here is in the geometry.
    pub unit: f64,
}

impl Triangle {
    /// Advances `progress` by one for each pair.
    pub fn of(geometry: &dyn Geometry, progress: &Progress) -> Result<Self> {
        let count = geometry.len();
        let mut from_first = vec![0.0; count];
        geometry.distances(0, 0, &mut from_first);
        let furthest = from_first.iter().copied().fold(LEAST_UNIT, f64::max);
        // Scaling by a power of two rounds nothing.
        let unit = furthest.log2().floor().exp2();
        let shrink = unit.recip();
        let measure = |wide: &mut Vec<f64>, cluster: usize| {
            let wide = &mut wide[cluster + 1..];
            if !wide.is_empty() {
                geometry.distances(cluster, cluster + 1, wide);
            }
            progress.advance(wide.len())?;
            let narrow = |distance: &f64| ((distance * shrink) as f32).min(f32::MAX);
            let distances = wide.iter().map(narrow).collect();
            Ok(Row { cluster, distances })
        };
        let rows = (0..count)
            .into_par_iter()
            .map_init(|| vec![0.0; count], measure)
            .collect::<Result<_>>()?;
        Ok(Self { rows, unit })
    }

    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    fn place(&self, cluster: usize) -> usize {
        self.rows.partition_point(|row| row.cluster < cluster)
    }

    pub fn row(&self, cluster: usize) -> &Row {
        &self.rows[self.place(cluster)]
    }

    /// `share` is the absorbed cluster's part of their rows.
    pub fn merge(&mut self, kept: usize, absorbed: usize, share: f64) {
        let mix = |a: f32, b: f32| ((1.0 - share) * f64::from(a) + share * f64::from(b)) as f32;
        let kept_at = self.place(kept);
        let absorbed_at = self.place(absorbed);
        let gone = self.rows.remove(absorbed_at);
        let (earlier, rest) = self.rows[..absorbed_at].split_at_mut(kept_at);
        let (own, between) = rest.split_at_mut(1);
        let own = &mut own[0];

        // Each of these steps misses the cache, which is where the time goes.
        let mut mix_earlier = || {
            let rows = earlier.par_iter_mut().with_min_len(LEAST_ROWS_PER_TASK);
            rows.for_each(|row| {
                let to_absorbed = std::mem::replace(row.to_mut(absorbed), f32::INFINITY);
                *row.to_mut(kept) = mix(row.to(kept), to_absorbed);
            });
        };
        let mut mix_own = || {
            for row in between.iter_mut() {
                let to_absorbed = std::mem::replace(row.to_mut(absorbed), f32::INFINITY);
                *own.to_mut(row.cluster) = mix(own.to(row.cluster), to_absorbed);
            }
            *own.to_mut(absorbed) = f32::INFINITY;
            let later = &mut own.distances[absorbed - kept..];
            for (distance, &other) in later.iter_mut().zip(&gone.distances) {
                *distance = mix(*distance, other);
            }
        };
        if absorbed_at < LEAST_ROWS_PER_TASK {
            mix_earlier();
            mix_own();
        } else {
            rayon::join(mix_earlier, mix_own);
        }
    }
}

fn least(values: &[f32]) -> f32 {
    let lesser = |a: f32, b: f32| if a < b { a } else { b };
    let (chunks, rest) = values.as_chunks::<SEPARATE_MINIMA>();
    let mut minima = [f32::INFINITY; SEPARATE_MINIMA];
    for chunk in chunks {
        for (minimum, &value) in minima.iter_mut().zip(chunk) {
            *minimum = lesser(*minimum, value);
        }
    }
    let candidates = minima.iter().chain(rest).copied();
    candidates.fold(f32::INFINITY, lesser)
}

/// The places of the values up to `reach`, which are expected to be few.
pub fn within(values: &[f32], reach: f32) -> impl Iterator<Item = usize> {
    // Without an early exit, the compiler can use vectors.
    let has_any = move |chunk: &[f32]| chunk.iter().fold(false, |any, &at| any | (at <= reach));
    (values.chunks(SEPARATE_MINIMA).enumerate())
        .filter(move |(_, chunk)| has_any(chunk))
        .flat_map(|(at, chunk)| (at * SEPARATE_MINIMA..).zip(chunk))
        .filter(move |&(_, &value)| value <= reach)
        .map(|(at, _)| at)
}
