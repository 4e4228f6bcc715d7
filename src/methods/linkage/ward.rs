//! Ward's linkage from the clusters' means, with no matrix.
//!
//! A merge brings no cluster nearer to a third, so all pairs that are each other's nearest can merge
//! in one round, and only the clusters that pointed at them need a new search. A search runs in f32,
//! and decides in f64 among the few candidates that f32 cannot rule out.

use fearless_simd::{Simd, SimdBase, SimdFloat, SimdMask, dispatch, f32x16};
use rayon::prelude::*;

use super::leaves;
use super::tree::Join;
use crate::error::Result;
use crate::geometry::{Real, Space, for_each_squared, pack, squared_distance};
use crate::partition::Partition;
use crate::progress::Progress;

const LANES: usize = f32::LANES;
/// A candidate is ruled out only if f32 puts it this much too far, in squared distance.
const MARGIN: f64 = 1.002;
/// (d + a + b)² ≤ 1.001 d² + 2002 (a² + b²), where a and b are how far rounding moved two means.
const SLACK_PER_SQUARED_ROUNDING: f64 = 2010.0;
/// Covers the squares that underflow in f32.
const LEAST_SLACK: f64 = 1e-30;
/// A round searches for this many clusters for each merge of the last. Where most point at one
/// central cluster, searching for all of them after each of its merges would take cubic time.
const SEARCHES_PER_MERGE: usize = 12;
const LEAST_SEARCHES: usize = 4 * LANES;

/// A cluster's best partner. Ordered by cost, and then by the earlier partner.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Partner {
    /// The inertia that their merge would add.
    cost: f64,
    cluster: usize,
}

/// The clusters, each in the place of its first leaf.
struct Clusters<'a> {
    space: &'a Space,
    /// Those not yet absorbed, ascending.
    live: Vec<usize>,
    sizes: Vec<f64>,
    /// Measured from a central row, since means far from zero would lose digits with each merge.
    means: Vec<f64>,
    narrow_means: Vec<f32>,
    inverse_sizes: Vec<f32>,
    /// How much each f32 mean's rounding could add to a squared distance, beyond the margin.
    slacks: Vec<f32>,
}

pub fn joins(space: &Space, leaves: &Partition, progress: &Progress) -> Result<Vec<Join>> {
    let count = leaves.k();
    // The work left goes with the square of the clusters left.
    progress.begin("Clustering", count * count);
    let mut clusters = Clusters::new(space, leaves);
    let mut partners: Vec<Option<usize>> = vec![None; count];
    // No partner of a cluster costs less than its last one did.
    let mut floors = vec![0.0f64; count];
    let mut has_merged = vec![false; count];
    let mut joins = Vec::with_capacity(count);
    let mut searches = count;
    while clusters.live.len() > 1 {
        let before = clusters.live.len();
        let mut seekers = clusters.live.clone();
        seekers.retain(|&cluster| partners[cluster].is_none());
        let all_had_partners = seekers.is_empty();
        if seekers.len() > searches {
            seekers.select_nth_unstable_by(searches, |&a, &b| floors[a].total_cmp(&floors[b]));
            seekers.truncate(searches);
        }
        for (&seeker, partner) in seekers.iter().zip(clusters.partners(&seekers, progress)?) {
            partners[seeker] = Some(partner.cluster);
            floors[seeker] = partner.cost;
        }

        let pairs = mutual_pairs(&clusters.live, &partners);
        for &[kept, absorbed] in &pairs {
            joins.push(Join {
                kept,
                absorbed,
                height: (2.0 * floors[kept]).sqrt(),
            });
            clusters.merge(kept, absorbed);
            has_merged[kept] = true;
            has_merged[absorbed] = true;
        }
        clusters.live.retain(|&at| clusters.sizes[at] > 0.0);
        for &cluster in &clusters.live {
            partners[cluster].take_if(|partner| has_merged[*partner]);
        }
        has_merged.fill(false);
        if all_had_partners && pairs.is_empty() {
            // Rounding has left old partners in a ring, which searches among the same clusters cannot form.
            partners.fill(None);
        }
        searches = LEAST_SEARCHES.max(SEARCHES_PER_MERGE * pairs.len());
        progress.advance(before.pow(2) - clusters.live.len().pow(2))?;
    }
    Ok(joins)
}

fn mutual_pairs(live: &[usize], partners: &[Option<usize>]) -> Vec<[usize; 2]> {
    live.iter()
        .filter_map(|&cluster| Some([cluster, partners[cluster]?]))
        .filter(|&[cluster, partner]| cluster < partner && partners[partner] == Some(cluster))
        .collect()
}

impl<'a> Clusters<'a> {
    fn new(space: &'a Space, leaves: &Partition) -> Self {
        let count = leaves.k();
        let means = leaves::means(space, leaves);
        let mut clusters = Self {
            space,
            live: (0..count).collect(),
            sizes: leaves.sizes().iter().map(|&size| size as f64).collect(),
            narrow_means: vec![0.0; means.len()],
            means,
            inverse_sizes: vec![0.0; count],
            slacks: vec![0.0; count],
        };
        let origin = space.row(central_row(space));
        for mean in clusters.means.chunks_mut(space.dims()) {
            for (value, origin) in mean.iter_mut().zip(origin) {
                *value -= origin;
            }
        }
        for cluster in 0..count {
            clusters.narrow(cluster);
        }
        clusters
    }

    fn mean(&self, cluster: usize) -> &[f64] {
        &self.means[cluster * self.space.dims()..][..self.space.dims()]
    }

    /// Brings a cluster's f32 copy up to date.
    fn narrow(&mut self, cluster: usize) {
        let dims = self.space.dims();
        let mut squared_rounding = 0.0;
        for at in cluster * dims..(cluster + 1) * dims {
            let wide = self.means[at] / self.space.narrow.unit;
            self.narrow_means[at] = wide as f32;
            squared_rounding += (wide - f64::from(wide as f32)).powi(2);
        }
        self.slacks[cluster] = (SLACK_PER_SQUARED_ROUNDING * squared_rounding + LEAST_SLACK) as f32;
        self.inverse_sizes[cluster] = self.sizes[cluster].recip() as f32;
    }

    fn merge(&mut self, kept: usize, absorbed: usize) {
        let dims = self.space.dims();
        self.sizes[kept] += self.sizes[absorbed];
        let share = self.sizes[absorbed] / self.sizes[kept];
        self.sizes[absorbed] = 0.0;
        for dim in 0..dims {
            let step = self.means[absorbed * dims + dim] - self.means[kept * dims + dim];
            self.means[kept * dims + dim] += share * step;
        }
        self.narrow(kept);
    }

    /// Makes `cluster` the seeker's best partner if it is better.
    fn consider(&self, seeker: usize, cluster: usize, best: &mut Partner) {
        let sizes = [self.sizes[seeker], self.sizes[cluster]];
        let weight = sizes[0] * sizes[1] / (sizes[0] + sizes[1]);
        let cost = weight * squared_distance(self.mean(seeker), self.mean(cluster));
        let partner = Partner { cost, cluster };
        if cluster != seeker && partner < *best {
            *best = partner;
        }
    }

    /// The better of the clusters on either side, which spares a search of sorted rows most candidates.
    fn first_guess(&self, seeker: usize) -> Partner {
        let mut best = Partner {
            cost: f64::INFINITY,
            cluster: usize::MAX,
        };
        let at = self.live.partition_point(|&cluster| cluster < seeker);
        for &cluster in self.live[at.saturating_sub(1)..].iter().take(3) {
            self.consider(seeker, cluster, &mut best);
        }
        best
    }

    /// The cost in f32's units above which a candidate cannot beat `best`.
    fn limit(&self, best: Partner) -> f32 {
        let unit = self.space.narrow.unit;
        (best.cost / unit / unit * MARGIN) as f32
    }

    fn partners(&self, seekers: &[usize], progress: &Progress) -> Result<Vec<Partner>> {
        let panels = seekers.par_chunks(LANES).map(|seekers| {
            progress.check()?;
            Ok(dispatch!(self.space.level, simd => self.search(simd, seekers)))
        });
        Ok(panels.collect::<Result<Vec<_>>>()?.concat())
    }

    /// The best partners of up to a panel of clusters.
    #[inline(always)]
    fn search<S: Simd>(&self, simd: S, seekers: &[usize]) -> Vec<Partner> {
        let dims = self.space.dims();
        let narrow_mean = |cluster: usize| &self.narrow_means[cluster * dims..][..dims];
        let mut panel = vec![0.0; dims * LANES];
        pack(seekers.iter().map(|&at| narrow_mean(at)), &mut panel);
        let mut best: Vec<Partner> = seekers.iter().map(|&at| self.first_guess(at)).collect();
        let mut limits = [0.0; LANES];
        let mut inverse_sizes = [0.0; LANES];
        // No candidate passes in a spare lane.
        let mut slacks = [f32::NEG_INFINITY; LANES];
        for (lane, &seeker) in seekers.iter().enumerate() {
            limits[lane] = self.limit(best[lane]);
            inverse_sizes[lane] = self.inverse_sizes[seeker];
            slacks[lane] = self.slacks[seeker];
        }
        let inverse_sizes = f32x16::from_slice(simd, &inverse_sizes);
        let slacks = f32x16::from_slice(simd, &slacks);
        for_each_squared::<S, f32>(
            simd,
            &panel,
            self.live.len(),
            #[inline(always)]
            |at| narrow_mean(self.live[at]),
            #[inline(always)]
            |at, squared| {
                let cluster = self.live[at];
                let reach = (inverse_sizes + self.inverse_sizes[cluster]).mul_add(
                    f32x16::from_slice(simd, &limits),
                    slacks + self.slacks[cluster],
                );
                let lanes = squared.simd_le(reach).to_bitmask();
                if lanes != 0 {
                    self.decide(seekers, lanes, cluster, &mut best, &mut limits);
                }
            },
        );
        best
    }

    /// Weighs a candidate in f64 for the seekers whose bits are set in `lanes`.
    #[cold]
    fn decide(
        &self,
        seekers: &[usize],
        mut lanes: u64,
        cluster: usize,
        best: &mut [Partner],
        limits: &mut [f32],
    ) {
        while lanes != 0 {
            let lane = lanes.trailing_zeros() as usize;
            lanes &= lanes - 1;
            self.consider(seekers[lane], cluster, &mut best[lane]);
            limits[lane] = self.limit(best[lane]);
        }
    }
}

/// The row nearest to the median, which is the origin of the space's f32 points.
fn central_row(space: &Space) -> usize {
    let median = vec![0.0; space.dims()];
    let offset = |row: usize| squared_distance(space.narrow.points.row(row), &median).to_bits();
    (0..space.len()).min_by_key(|&row| offset(row)).unwrap_or(0)
}
