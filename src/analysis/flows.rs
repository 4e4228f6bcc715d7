//! How clusters carry on and split from each k to the next.

use crate::partition::{Partition, Shared, heirs, overlaps};

/// The clusters of several partitions, strung into branches. Level 0 is all rows as one cluster.
pub struct Flows {
    /// The k of each level.
    pub ks: Vec<usize>,
    /// From the top of a drawing down. A branch lies under its parent, and no two cross.
    pub branches: Vec<Branch>,
}

/// A cluster and its heirs at the levels that follow.
pub struct Branch {
    /// The level of its first stage.
    pub start: usize,
    /// The place of the branch that gave it most of its first rows.
    pub parent: Option<usize>,
    pub stages: Vec<Stage>,
}

/// A branch at one level.
pub struct Stage {
    pub cluster: usize,
    pub rows: usize,
    pub first_point: usize,
    /// The clusters of the level before that its rows were in, the largest share first.
    pub sources: Vec<Shared>,
    /// How many of its rows came along the branch, or from its parent.
    pub inherited: usize,
}

impl Branch {
    pub fn at(&self, level: usize) -> Option<&Stage> {
        self.stages.get(level.checked_sub(self.start)?)
    }
}

impl Flows {
    /// The partitions cover the same rows, and are in the order of their k. There must be one.
    pub fn new(partitions: &[&Partition]) -> Self {
        let rows = partitions[0].labels().len();
        let whole = Partition::from_codes((0..rows).map(|_| Some(0)), 1);
        let trunk = Branch {
            start: 0,
            parent: None,
            stages: vec![Stage {
                cluster: 0,
                rows,
                first_point: 0,
                sources: Vec::new(),
                inherited: rows,
            }],
        };
        let mut flows = Self {
            ks: vec![1],
            branches: vec![trunk],
        };
        let mut coarse = &whole;
        for &fine in partitions {
            flows.add_level(coarse, fine);
            coarse = fine;
        }
        flows
    }

    pub fn level_of(&self, k: usize) -> Option<usize> {
        self.ks.iter().position(|&other| other == k)
    }

    /// The stage at this level of the branch at `place`, or of the one that it later splits from.
    pub fn ancestor(&self, place: usize, level: usize) -> Option<&Stage> {
        let mut branch = &self.branches[place];
        while branch.start > level {
            branch = &self.branches[branch.parent?];
        }
        branch.at(level)
    }

    fn add_level(&mut self, coarse: &Partition, fine: &Partition) {
        let level = self.ks.len();
        self.ks.push(fine.k());
        let shared = overlaps(coarse, fine);
        let heirs = heirs(&shared);
        for (cluster, &rows) in fine.sizes().iter().enumerate() {
            let mut sources = shared.clone();
            sources.retain(|cell| cell.second == cluster);
            let heir = heirs.iter().find(|cell| cell.second == cluster);
            let Some(&origin) = heir.or(sources.first()) else {
                continue;
            };
            let Some(place) = self.place_of(level - 1, origin.first) else {
                continue;
            };
            let stage = Stage {
                cluster,
                rows,
                first_point: fine.first_rows()[cluster],
                sources,
                inherited: origin.rows,
            };
            match heir {
                Some(_) => self.branches[place].stages.push(stage),
                None => self.branch_off(place, level, stage),
            }
        }
    }

    fn place_of(&self, level: usize, cluster: usize) -> Option<usize> {
        self.branches
            .iter()
            .position(|branch| branch.at(level).is_some_and(|it| it.cluster == cluster))
    }

    /// The newest branch goes right under its parent, so the older ones pass to the left of it.
    fn branch_off(&mut self, parent: usize, level: usize, stage: Stage) {
        for branch in &mut self.branches {
            branch.parent = branch.parent.map(|it| it + usize::from(it > parent));
        }
        let branch = Branch {
            start: level,
            parent: Some(parent),
            stages: vec![stage],
        };
        self.branches.insert(parent + 1, branch);
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::testing::rng;

    fn partition(labels: &str) -> Partition {
        Partition::from_keys(labels.bytes().map(Some))
    }

    #[test]
    fn the_larger_part_carries_a_branch_on() {
        let levels = ["aaaaabbb", "aaaaabbc", "aaaddbbc"].map(partition);
        let flows = Flows::new(&levels.each_ref());
        let sizes = |branch: &Branch| branch.stages.iter().map(|it| it.rows).collect();
        let found: Vec<(Option<usize>, Vec<usize>)> = flows
            .branches
            .iter()
            .map(|branch| (branch.parent, sizes(branch)))
            .collect();
        let expected = [
            (None, vec![8, 5, 5, 3]),
            (Some(0), vec![2]),
            (Some(0), vec![3, 2, 2]),
            (Some(2), vec![1, 1]),
        ];
        assert_eq!(found, expected);
    }

    #[test]
    fn every_cluster_is_on_one_branch_and_no_branches_cross() {
        for seed in 0..50 {
            let mut rng = rng(seed);
            let mut levels = Vec::new();
            for k in [2, 3, 4, 7, 8] {
                let codes = (0..40).map(|_| Some(rng.random_range(0..k)));
                levels.push(Partition::from_codes(codes, k));
            }
            let flows = Flows::new(&levels.iter().collect::<Vec<_>>());
            for (level, partition) in (1..).zip(&levels) {
                let mut sizes = vec![0; partition.k()];
                for stage in flows.branches.iter().filter_map(|it| it.at(level)) {
                    sizes[stage.cluster] += stage.sources.iter().map(|it| it.rows).sum::<usize>();
                }
                assert_eq!(sizes, partition.sizes());
            }
            for (place, branch) in flows.branches.iter().enumerate().skip(1) {
                let between = &flows.branches[branch.parent.unwrap() + 1..place];
                assert!(between.iter().all(|other| other.start >= branch.start));
            }
        }
    }
}
