//! A set of clusters in one word.

/// At least the clusters that were put in: those that are a multiple of 64 apart share a bit.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct ClusterSet(u64);

impl ClusterSet {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(u64::MAX);

    pub fn insert(&mut self, cluster: usize) {
        self.0 |= 1u64.rotate_left(cluster as u32);
    }

    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn may_meet(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn may_contain(self, cluster: usize) -> bool {
        self.0.rotate_right(cluster as u32) & 1 == 1
    }
}
