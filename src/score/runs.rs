//! An order of the rows in which every clustering's clusters come in long runs, so that one
//! running sum of distances serves them all.

use rayon::prelude::*;

use crate::partition::Partition;

/// Rows in a block.
pub const BLOCK: usize = 128;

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
    pub spans: Vec<Span>,
}

/// A run of one cluster: what the running sum gains between two cuts, 0 being the block's start.
pub struct Span {
    pub slot: u32,
    pub from: u8,
    pub to: u8,
}

impl Runs {
    pub fn new(partitions: &[&Partition]) -> Self {
        let mut order: Vec<u32> = (0..partitions[0].labels().len() as u32).collect();
        let mut spare = order.clone();
        // A radix sort, least significant label first.
        for partition in partitions.iter().rev() {
            let mut next = starts(partition.sizes().iter().copied());
            for &row in &order {
                let place = &mut next[partition.labels()[row as usize] as usize];
                spare[*place] = row;
                *place += 1;
            }
            std::mem::swap(&mut order, &mut spare);
        }
        let first_slots = starts(partitions.iter().map(|partition| partition.k()));
        let block = |rows| Block::new(rows, partitions, &first_slots);
        Self {
            blocks: order
                .par_chunks(BLOCK)
                .with_min_len(16)
                .map(block)
                .collect(),
            order,
            first_slots,
        }
    }

    pub fn slots(&self) -> usize {
        self.first_slots[self.first_slots.len() - 1]
    }

    pub fn rows(&self, block: usize) -> &[u32] {
        &self.order[block * BLOCK..self.order.len().min((block + 1) * BLOCK)]
    }
}

/// Where each of some lengths begins when they are laid end to end, and then their total.
fn starts(lengths: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut starts = vec![0];
    lengths.for_each(|length| starts.push(starts[starts.len() - 1] + length));
    starts
}

impl Block {
    fn new(rows: &[u32], partitions: &[&Partition], first_slots: &[usize]) -> Self {
        let (mut cuts, mut spans) = (Vec::new(), Vec::new());
        let mut opened = vec![0; partitions.len()];
        for (at, &row) in rows.iter().enumerate() {
            let to = cuts.len() as u8 + 1;
            let mut cut = false;
            for ((partition, from), first_slot) in
                partitions.iter().zip(&mut opened).zip(first_slots)
            {
                let labels = partition.labels();
                if rows
                    .get(at + 1)
                    .is_none_or(|&next| labels[next as usize] != labels[row as usize])
                {
                    let slot = partition
                        .cluster_of(row as usize)
                        .map(|cluster| (first_slot + cluster) as u32);
                    spans.extend(slot.map(|slot| Span {
                        slot,
                        from: *from,
                        to,
                    }));
                    (*from, cut) = (to, true);
                }
            }
            cuts.extend(cut.then_some(at as u8 + 1));
        }
        Self { cuts, spans }
    }
}
