//! An order of the rows in which every clustering's clusters come in long runs, so that one
//! running sum of distances serves them all.

use rayon::prelude::*;

use crate::partition::Partition;

/// Rows in a block: few enough that a position in it fits a byte.
pub const BLOCK: usize = 128;
/// Using each distance for both its rows needs a sum for every row and cluster. Past this much
/// memory, each distance is measured twice.
pub(super) const SYMMETRY_BYTES: usize = 256 << 20;
/// Fewer are not worth handing to another thread.
const LEAST_BLOCKS_PER_TASK: usize = 16;

pub struct Runs {
    /// The rows, sorted by their tuple of labels.
    pub order: Vec<u32>,
    pub blocks: Vec<Block>,
    /// Where each clustering's clusters begin among all slots; the last entry is the number of slots.
    pub first_slots: Vec<usize>,
}

/// How to share out the distances to one block of `order`.
pub struct Block {
    /// The positions after which some label changes, the block's end included.
    pub cuts: Vec<u8>,
    shares: Vec<Share>,
    /// Those of each share in turn.
    spans: Vec<Span>,
}

/// The part of a block that is in one cluster.
struct Share {
    slot: u32,
    spans: u8,
}

/// A run of one cluster: what the running sum gains between two cuts, 0 being the block's start.
#[derive(Clone, Copy)]
pub struct Span {
    pub from: u8,
    pub to: u8,
}

impl Runs {
    /// Of all rows but those `left_out`, which are ascending.
    pub fn new(partitions: &[&Partition], left_out: &[u32]) -> Self {
        let mut order = sort_by_labels(partitions);
        order.retain(|row| left_out.binary_search(row).is_err());
        let first_slots = starts(partitions.iter().map(|partition| partition.k()));
        let blocks = order
            .par_chunks(BLOCK)
            .with_min_len(LEAST_BLOCKS_PER_TASK)
            .map(|rows| Block::new(rows, partitions, &first_slots))
            .collect();
        Self {
            order,
            blocks,
            first_slots,
        }
    }

    /// A slot is one cluster of one clustering.
    pub fn slots(&self) -> usize {
        self.first_slots[self.first_slots.len() - 1]
    }

    /// Whether a table of so many rows has room for each distance to serve both its rows.
    pub fn may_go_both_ways(&self, rows: usize) -> bool {
        rows * self.slots() * size_of::<f64>() <= SYMMETRY_BYTES
    }

    /// Where each of a table's `rows` is in the order; 0 for one that was left out.
    pub fn positions(&self, rows: usize) -> Vec<u32> {
        let mut positions = vec![0; rows];
        for (position, &row) in (0..).zip(&self.order) {
            positions[row as usize] = position;
        }
        positions
    }

    pub fn rows(&self, block: usize) -> &[u32] {
        &self.order[block * BLOCK..self.order.len().min((block + 1) * BLOCK)]
    }
}

/// A radix sort, least significant label first.
fn sort_by_labels(partitions: &[&Partition]) -> Vec<u32> {
    let mut order: Vec<u32> = (0..partitions[0].labels().len() as u32).collect();
    let mut spare = order.clone();
    for partition in partitions.iter().rev() {
        let mut next = starts(partition.sizes().iter().copied());
        for &row in &order {
            let place = &mut next[partition.labels()[row as usize] as usize];
            spare[*place] = row;
            *place += 1;
        }
        std::mem::swap(&mut order, &mut spare);
    }
    order
}

/// Where each of some lengths begins when they are laid end to end, and then their total.
fn starts(lengths: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut starts = vec![0];
    let mut total = 0;
    for length in lengths {
        total += length;
        starts.push(total);
    }
    starts
}

impl Block {
    fn new(rows: &[u32], partitions: &[&Partition], first_slots: &[usize]) -> Self {
        let mut cuts = Vec::new();
        let mut spans = Vec::new();
        // For each clustering, the cut at which its current run began.
        let mut opened = vec![0; partitions.len()];
        for (at, &row) in rows.iter().enumerate() {
            let next_row = rows.get(at + 1);
            let next_cut = cuts.len() as u8 + 1;
            let mut any_run_ends = false;
            for (which, partition) in partitions.iter().enumerate() {
                let labels = partition.labels();
                if next_row.is_some_and(|&next| labels[next as usize] == labels[row as usize]) {
                    continue;
                }
                if let Some(cluster) = partition.cluster_of(row as usize) {
                    let span = Span {
                        from: opened[which],
                        to: next_cut,
                    };
                    spans.push(((first_slots[which] + cluster) as u32, span));
                }
                opened[which] = next_cut;
                any_run_ends = true;
            }
            if any_run_ends {
                cuts.push(at as u8 + 1);
            }
        }
        Self::by_slot(cuts, spans)
    }

    /// Each slot that has rows in the block, with their runs.
    #[inline(always)]
    pub fn shares(&self) -> impl Iterator<Item = (usize, &[Span])> {
        let mut rest = self.spans.as_slice();
        self.shares.iter().map(move |share| {
            let spans;
            (spans, rest) = rest.split_at(usize::from(share.spans));
            (share.slot as usize, spans)
        })
    }

    fn by_slot(cuts: Vec<u8>, mut slotted: Vec<(u32, Span)>) -> Self {
        slotted.sort_unstable_by_key(|&(slot, _)| slot);
        let mut groups: Vec<_> = slotted.chunk_by(|a, b| a.0 == b.0).collect();
        // Loops of equal length in a row are ones whose end the processor can predict.
        groups.sort_by_key(|group| group.len());
        let mut shares = Vec::with_capacity(groups.len());
        let mut spans = Vec::with_capacity(slotted.len());
        for group in groups {
            shares.push(Share {
                slot: group[0].0,
                spans: group.len() as u8,
            });
            spans.extend(group.iter().map(|&(_, span)| span));
        }
        Self {
            cuts,
            shares,
            spans,
        }
    }
}
