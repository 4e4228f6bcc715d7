//! Splitting points at their gaps, and then each part again.

use rayon::prelude::*;

use super::border::{Origin, Survey};
use super::discriminant;
use super::graph::Graph;
use super::piece::Piece;
use super::{density, merge};
use crate::error::Result;
use crate::geometry::{self, Space};
use crate::methods::mixture::Mixtures;
use crate::methods::{Clusterer, Effort, Task, quick_kmeans};
use crate::partition::Partition;
use crate::progress::Progress;
use crate::settings::Metric;

/// Few neighbours follow thin shapes, and many see shallow valleys.
const DENSITY_SCALES: [usize; 3] = [3, 10, 30];
/// One of these is near any number of groups, since pieces are joined again and parts are split again.
const KS: [usize; 7] = [2, 3, 4, 6, 9, 14, 22];
const MIXTURE_KS: [usize; 2] = [2, 3];
/// Smaller pieces have too few points for a valley between them to be believed.
const LEAST_PIECE: usize = 12;

/// Up to this many points, a thorough search for a mixture costs next to nothing.
const FEW_POINTS: usize = 500;

type Parts = Vec<Vec<u32>>;

struct Search<'a> {
    graph: &'a Graph,
    least: usize,
    depth: Depth,
    seed: u64,
    progress: &'a Progress,
}

/// Whether the parts of a split are searched in their turn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    Once,
    Repeated,
}

/// The points of each group, none of which has fewer than `least`.
pub fn all(
    graph: &Graph,
    least: usize,
    depth: Depth,
    seed: u64,
    progress: &Progress,
) -> Result<Parts> {
    Search {
        graph,
        least,
        depth,
        seed,
        progress,
    }
    .groups((0..graph.len() as u32).collect())
}

impl Search<'_> {
    fn groups(&self, points: Vec<u32>) -> Result<Parts> {
        let parts = self.split(&points)?;
        if parts.len() < 2 {
            return Ok(vec![points]);
        }
        if self.depth == Depth::Once {
            return Ok(parts);
        }
        let groups: Vec<Parts> = parts
            .into_par_iter()
            .map(|part| self.groups(part))
            .collect::<Result<_>>()?;
        Ok(groups.concat())
    }

    /// Each kind of proposal is tried in turn, the surest first, until one finds parts that can be split on from there.
    fn split(&self, points: &[u32]) -> Result<Parts> {
        if points.len() < 2 * self.least {
            return Ok(Vec::new());
        }
        let mut survey = Survey::new(self.graph, points, self.least, Origin::Density);
        let mut best = Vec::new();
        for origin in [Origin::Density, Origin::Centres, Origin::Mixture] {
            survey.origin = origin;
            let proposals = match origin {
                Origin::Density => self.by_density(&survey, points),
                Origin::Centres => self.by_kmeans(points)?,
                Origin::Mixture => self.by_mixtures(points)?,
            };
            let parts = self.most_parts(&survey, proposals)?;
            if parts.len() > best.len() {
                best = parts;
            }
            // A bent part may be several blobs, which are easier to tell apart while their neighbours are there.
            let is_convex =
                |part: &Vec<u32>| Piece::new(self.graph, part.clone()).is_convex(self.graph);
            if best.len() > 1 && best.iter().all(is_convex) {
                break;
            }
        }
        Ok(best)
    }

    fn most_parts(&self, survey: &Survey<'_>, proposals: Vec<Parts>) -> Result<Parts> {
        let merge = |pieces| merge::until_gaps(survey, pieces, self.progress);
        let merged: Vec<Parts> = proposals
            .into_par_iter()
            .map(merge)
            .collect::<Result<_>>()?;
        // Backward, so that the first wins a tie.
        Ok(merged
            .into_iter()
            .rev()
            .max_by_key(Vec::len)
            .unwrap_or_default())
    }

    fn by_density(&self, survey: &Survey<'_>, points: &[u32]) -> Vec<Parts> {
        let scales = DENSITY_SCALES
            .into_par_iter()
            .filter(|&scale| 2 * scale < points.len());
        scales
            .map(|scale| density::pieces(self.graph, points, survey.dimension, scale, self.least))
            .collect()
    }

    fn by_kmeans(&self, points: &[u32]) -> Result<Vec<Parts>> {
        let space = Space::new(self.graph.matrix(points).into_shared());
        let most = space.distinct_rows((points.len() / self.least.max(LEAST_PIECE)).max(2));
        let ks = KS.into_par_iter().filter(|&k| k <= most);
        ks.map(|k| {
            Ok(parts(
                points,
                &quick_kmeans(&space, k, self.seed, self.progress)?,
            ))
        })
        .collect()
    }

    fn by_mixtures(&self, points: &[u32]) -> Result<Vec<Parts>> {
        let (components, _) = discriminant::components(
            &self.graph.matrix(points),
            discriminant::fitted_dims(points.len()),
        );
        if components.ncols() < 2 {
            return Ok(Vec::new());
        }
        let geometry = &*geometry::of(Metric::Euclidean, components.into_shared());
        let most = geometry.distinct_rows((points.len() / discriminant::LEAST_FITTED).max(1));
        let ks: Vec<usize> = MIXTURE_KS.into_iter().filter(|&k| k <= most).collect();
        let effort = if self.graph.len() <= FEW_POINTS {
            Effort::Thorough
        } else {
            Effort::Quick
        };
        let task = Task {
            geometry,
            ks: &ks,
            seed: self.seed,
            effort,
            progress: self.progress,
            trees: None,
        };
        // A mixture that cannot be fitted proposes nothing.
        let groupings = Mixtures.cluster(task).unwrap_or_default();
        self.progress.check()?;
        Ok(groupings
            .iter()
            .map(|grouping| parts(points, &grouping.partition))
            .collect())
    }
}

fn parts(points: &[u32], partition: &Partition) -> Parts {
    let mut parts = partition.members();
    for member in parts.iter_mut().flatten() {
        *member = points[*member as usize];
    }
    parts
}
