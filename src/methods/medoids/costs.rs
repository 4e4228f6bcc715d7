//! What it would cost each of some rows, the clients, to belong to each of some others, the candidates.

use rayon::prelude::*;

use super::sample::Sample;
use crate::error::Result;
use crate::geometry::Geometry;
use crate::progress::Progress;

/// Candidates are tried this many at a time: few enough for their sums to stay in vector registers.
pub const LANES: usize = 32;
/// No cost is higher, so that a sum of a million stays finite in f32.
pub const CEILING: f32 = 1e32;
/// Candidates measured in one call, which spreads the call's own cost.
const STRETCH: usize = 16 * LANES;

pub type Lanes = [f32; LANES];

/// Distances times the clients' weights. Weighing them once here keeps weights out of the search.
pub struct Costs {
    /// For each `LANES` candidates, an entry for each client. Spare lanes hold the ceiling.
    blocks: Vec<Vec<Lanes>>,
    /// The row in each lane. A block that is not full may be followed by others.
    rows: Vec<Option<usize>>,
}

/// Turns a geometry's distances into costs.
#[derive(Clone, Copy)]
pub struct Meter<'a> {
    pub geometry: &'a dyn Geometry,
    /// A typical distance, so that costs lie well within the range of f32.
    pub unit: f64,
    pub progress: &'a Progress,
}

impl Meter<'_> {
    /// The first `candidates` rows as candidates, so that a row and its lane have the same number.
    pub fn leading(self, candidates: usize, clients: &Sample) -> Result<Costs> {
        let mut blocks = vec![Vec::new(); candidates.div_ceil(LANES)];
        let stretches = blocks.par_chunks_mut(STRETCH / LANES).enumerate();
        stretches.try_for_each(|(stretch, blocks)| {
            let first = stretch * STRETCH;
            self.fill_stretch(first, STRETCH.min(candidates - first), clients, blocks);
            self.progress.check()
        })?;
        let rows = (0..candidates).map(Some).collect();
        Ok(Costs { blocks, rows })
    }

    fn fill_stretch(self, first: usize, len: usize, clients: &Sample, blocks: &mut [Vec<Lanes>]) {
        for block in blocks.iter_mut() {
            block.reserve_exact(clients.rows.len());
        }
        let mut distances = [f64::INFINITY; STRETCH];
        for (&client, weight) in clients.rows.iter().zip(&clients.weights) {
            self.geometry
                .distances(client, first, &mut distances[..len]);
            let factor = weight / self.unit;
            for (block, distances) in blocks.iter_mut().zip(distances.as_chunks::<LANES>().0) {
                block.push(std::array::from_fn(|lane| cost(distances[lane] * factor)));
            }
        }
    }

    /// Adds candidates to costs whose clients are the geometry's last rows, one for each weight.
    pub fn extend(self, costs: &mut Costs, candidates: &[usize], weights: &[f64]) -> Result<()> {
        let blocks: Vec<Vec<Lanes>> = candidates
            .par_chunks(LANES)
            .map(|rows| self.block(rows, weights))
            .collect::<Result<_>>()?;
        costs.rows.resize(costs.blocks.len() * LANES, None);
        costs.rows.extend(candidates.iter().copied().map(Some));
        costs.blocks.extend(blocks);
        Ok(())
    }

    fn block(self, candidates: &[usize], weights: &[f64]) -> Result<Vec<Lanes>> {
        self.progress.check()?;
        let mut first = self.geometry.len() - weights.len();
        let mut block = Vec::with_capacity(weights.len());
        let mut distances = vec![[f64::INFINITY; STRETCH + PADDING]; LANES];
        for weights in weights.chunks(STRETCH) {
            for (&row, out) in candidates.iter().zip(&mut distances) {
                self.geometry
                    .distances(row, first, &mut out[..weights.len()]);
            }
            for (client, weight) in weights.iter().enumerate() {
                let factor = weight / self.unit;
                block.push(std::array::from_fn(|lane| {
                    cost(distances[lane][client] * factor)
                }));
            }
            first += weights.len();
        }
        Ok(block)
    }
}

/// Lines that lie a power of two apart would compete for one place in the cache.
const PADDING: usize = 8;

#[inline(always)]
fn cost(weighed: f64) -> f32 {
    lesser(weighed as f32, CEILING)
}

/// One vector instruction, which `f32::min` is not.
#[inline(always)]
pub fn lesser(one: f32, other: f32) -> f32 {
    if one < other { one } else { other }
}

impl Costs {
    pub fn empty() -> Self {
        Self {
            blocks: Vec::new(),
            rows: Vec::new(),
        }
    }

    /// The same candidates, with one in every `parts` clients.
    pub fn part(&self, part: usize, parts: usize) -> Self {
        let thin = |block: &Vec<Lanes>| block.iter().skip(part).step_by(parts).copied().collect();
        Self {
            blocks: self.blocks.iter().map(thin).collect(),
            rows: self.rows.clone(),
        }
    }

    pub fn candidates(&self) -> usize {
        self.rows.len()
    }

    pub fn clients(&self) -> usize {
        self.blocks.first().map_or(0, Vec::len)
    }

    pub fn blocks(&self) -> &[Vec<Lanes>] {
        &self.blocks
    }

    pub fn row(&self, candidate: usize) -> Option<usize> {
        *self.rows.get(candidate)?
    }

    pub fn rows(&self, candidates: &[usize]) -> Vec<usize> {
        candidates
            .iter()
            .filter_map(|&candidate| self.row(candidate))
            .collect()
    }

    pub fn candidate(&self, row: usize) -> Option<usize> {
        self.rows.iter().position(|&own| own == Some(row))
    }

    pub fn get(&self, candidate: usize, client: usize) -> f32 {
        self.blocks[candidate / LANES][client][candidate % LANES]
    }

    /// One candidate's cost to each client.
    pub fn column(&self, candidate: usize) -> Vec<f32> {
        let block = &self.blocks[candidate / LANES];
        block.iter().map(|lanes| lanes[candidate % LANES]).collect()
    }
}
