//! Which clusters can matter to a row, from their centres and variances alone.
//!
//! A row's mean distance to a cluster lies between its distance to the centre and its root-mean-square one.

use fearless_simd::{Select, Simd, SimdBase, SimdFloat, SimdMask, f32x16};

use super::tile::LANES;
use crate::geometry::{Space, for_each_squared, squared_distance};
use crate::partition::Partition;

/// The share of a distance that arithmetic in f32 may cost.
pub const ARITHMETIC_ERROR: f32 = 2e-5;
/// The squares of lengths much shorter than this are lost in f32.
pub const SHORTEST_LENGTH: f32 = 1e-15;

/// The clusters of one partition, in the narrow rows' unit.
pub struct Hulls<'a> {
    space: &'a Space,
    partition: &'a Partition,
    centers: Vec<f32>,
    variances: Vec<f32>,
    /// What rounding each one's rows and centre to f32 can do to a mean distance.
    pub roundings: Vec<f32>,
}

impl<'a> Hulls<'a> {
    pub fn of(space: &'a Space, partition: &'a Partition) -> Self {
        let points = &space.narrow.points;
        let dims = space.dims();
        let means = partition.means(dims, |row| {
            points.row(row).iter().map(|&value| f64::from(value))
        });
        let centers: Vec<f32> = means.iter().map(|&mean| mean as f32).collect();
        let mut scatters = vec![0.0; partition.k()];
        for (row, cluster) in partition.assigned() {
            scatters[cluster] +=
                squared_distance(points.row(row), &centers[cluster * dims..][..dims]);
        }
        let mut variances = Vec::with_capacity(partition.k());
        let mut roundings = Vec::with_capacity(partition.k());
        for (cluster, mean) in means.rows().into_iter().enumerate() {
            let variance = scatters[cluster] / partition.sizes()[cluster] as f64;
            let reach = (mean.dot(&mean) + variance).sqrt() as f32;
            variances.push(variance as f32);
            roundings.push(2.0 * f32::EPSILON * reach + SHORTEST_LENGTH);
        }
        Self {
            space,
            partition,
            centers,
            variances,
            roundings,
        }
    }

    /// For each cluster, whether it has one of a panel's `rows` or could be the neighbor of one.
    /// No distance is more than `stretch` times the straight one.
    #[inline(always)]
    pub fn relevant<S: Simd>(
        &self,
        simd: S,
        rows: &[u32],
        panel: &[f32],
        stretch: f32,
    ) -> Vec<bool> {
        let dims = self.space.dims();
        let mut own = [-1.0; LANES];
        // Nothing is relevant to a spare lane.
        let mut leeway = [f32::NEG_INFINITY; LANES];
        for (lane, &row) in rows.iter().enumerate() {
            own[lane] = self.partition.labels()[row as usize] as f32;
            leeway[lane] = 2.0 * self.space.narrow.rounding[row as usize];
        }
        let own = f32x16::load_array_ref(simd, &own);
        let infinity = f32x16::splat(simd, f32::INFINITY);

        let mut lowest = Vec::with_capacity(self.partition.k());
        let mut highest_b = infinity;
        for_each_squared(
            simd,
            panel,
            self.partition.k(),
            #[inline(always)]
            |cluster| &self.centers[cluster * dims..],
            #[inline(always)]
            |cluster, squared| {
                let is_own = own.simd_eq(cluster as f32);
                let highest = (squared + self.variances[cluster]).sqrt() * stretch;
                let slack = highest * ARITHMETIC_ERROR + self.roundings[cluster];
                highest_b = highest_b.min(is_own.select(infinity, highest + slack));
                lowest.push(is_own.select(-infinity, squared.sqrt() - slack * 2.0));
            },
        );
        let limit = highest_b + f32x16::load_array_ref(simd, &leeway);
        let mut relevant = Vec::with_capacity(lowest.len());
        for lowest in lowest {
            relevant.push(lowest.simd_le(limit).any_true());
        }
        relevant
    }
}
