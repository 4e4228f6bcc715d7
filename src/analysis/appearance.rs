//! Keeping a cluster's colour and place from one clustering to the next.

use std::collections::HashSet;

use crate::partition::{Partition, heirs, overlaps};

/// Each cluster's colour, and the order of the clusters in a plot.
#[derive(Clone)]
pub struct Appearance {
    pub colors: Vec<usize>,
    pub order: Vec<usize>,
}

/// Where a cluster goes: at its parent's place, behind the parent's heir if it is not that itself.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Slot {
    of_parent: usize,
    is_newcomer: bool,
}

impl Appearance {
    pub fn plain(k: usize) -> Self {
        Self {
            colors: (0..k).collect(),
            order: (0..k).collect(),
        }
    }

    /// The same colours, with the clusters in the order of their numbers.
    pub fn in_own_order(mut self) -> Self {
        self.order.sort_unstable();
        self
    }

    /// Each cluster's place in the order.
    pub fn places(&self) -> Vec<usize> {
        let mut places = vec![0; self.order.len()];
        for (place, &cluster) in self.order.iter().enumerate() {
            places[cluster] = place;
        }
        places
    }

    /// Given that this is how `own` appears, a cluster of `next` takes over from the one that it overlaps most.
    pub fn pass_on(&self, own: &Partition, next: &Partition) -> Self {
        let shared = overlaps(own, next);
        let own_places = self.places();
        let mut places = vec![
            Slot {
                of_parent: usize::MAX,
                is_newcomer: true
            };
            next.k()
        ];
        // Backward, so that the largest overlap has the last word.
        for cell in shared.iter().rev() {
            places[cell.second].of_parent = own_places[cell.first];
        }
        let mut inherited = vec![None; next.k()];
        for heir in heirs(&shared) {
            places[heir.second] = Slot {
                of_parent: own_places[heir.first],
                is_newcomer: false,
            };
            inherited[heir.second] = Some(self.colors[heir.first]);
        }
        let mut order: Vec<usize> = (0..next.k()).collect();
        order.sort_by_key(|&cluster| places[cluster]);

        let taken: HashSet<usize> = inherited.iter().flatten().copied().collect();
        let mut unused = (0..).filter(|color| !taken.contains(color));
        let mut colors = Vec::new();
        for color in inherited {
            colors.extend(color.or_else(|| unused.next()));
        }
        Self { colors, order }
    }
}
