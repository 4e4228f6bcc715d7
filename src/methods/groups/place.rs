//! From the groups of the sample to a group for every row.

use rayon::prelude::*;

use super::graph::{Graph, NEAR};
use super::piece::Piece;
use super::sketch::Sketch;
use crate::error::Result;
use crate::geometry::{Neighbors, Points, Space};
use crate::progress::Progress;

/// Rows placed between two looks at whether to stop.
const PIECE: usize = 4096;
/// The nearest centre is a smoother rule than the nearest point, and a quicker one. It serves convex groups if it moves few
/// points, and cuts hardly more links.
const MOST_MOVED: f64 = 0.15;
const MOST_CUT: f64 = 1.2;
/// The centres settle within a few rounds of moving to their points' means.
const ROUNDS: usize = 5;

pub fn all(
    space: &Space,
    sketch: &Sketch,
    graph: &Graph,
    groups: &[Vec<u32>],
    progress: &Progress,
) -> Result<Vec<u32>> {
    if groups.len() == 1 {
        return Ok(vec![0; space.len()]);
    }
    let mut labels = vec![0; graph.len()];
    for (group, points) in (0..).zip(groups) {
        for &point in points {
            labels[point as usize] = group;
        }
    }
    let are_convex = groups
        .iter()
        .all(|points| Piece::new(graph, points.clone()).is_convex(graph));
    let centers = are_convex
        .then(|| fitting_centers(graph, &labels, groups.len()))
        .flatten();
    let place = |first: usize| {
        progress.check()?;
        let places = sketch.locate(space, first..space.len().min(first + PIECE));
        Ok(match &centers {
            Some(centers) => nearest(centers, &places),
            None => nearest(&graph.points, &places)
                .iter()
                .map(|&point| labels[point as usize])
                .collect(),
        })
    };
    let firsts = (0..space.len()).into_par_iter().step_by(PIECE);
    Ok(firsts
        .map(place)
        .collect::<Result<Vec<Vec<u32>>>>()?
        .concat())
}

fn nearest(rows: &Points<f32>, places: &[f32]) -> Vec<u32> {
    Neighbors::find(rows, places, 1)
        .iter()
        .map(|nearest| nearest[0].row)
        .collect()
}

/// A centre for each group, if those tell the groups apart as well as the points do.
fn fitting_centers(graph: &Graph, labels: &[u32], k: usize) -> Option<Points<f32>> {
    let all: Vec<u32> = (0..graph.len() as u32).collect();
    let places = graph.points.gather(&all);
    let mut centers = means(graph, labels, k)?;
    for _ in 0..ROUNDS {
        centers = means(graph, &nearest(&centers, &places), k)?;
    }
    let by_centers = nearest(&centers, &places);
    let moved = labels
        .iter()
        .zip(&by_centers)
        .filter(|(a, b)| a != b)
        .count();
    let fits = moved as f64 <= MOST_MOVED * labels.len() as f64
        && cut(graph, &by_centers) <= MOST_CUT * cut(graph, labels);
    fits.then_some(centers)
}

/// `None` if a group has no points.
fn means(graph: &Graph, labels: &[u32], k: usize) -> Option<Points<f32>> {
    let mut groups = vec![Vec::new(); k];
    for (point, &label) in (0..).zip(labels) {
        groups[label as usize].push(point);
    }
    let mut means = Vec::new();
    for points in groups {
        points.first()?;
        means.extend(
            Piece::new(graph, points)
                .center
                .iter()
                .map(|&value| value as f32),
        );
    }
    Some(Points::new(means, graph.points.dims()))
}

/// How many links between near neighbours join two groups.
fn cut(graph: &Graph, labels: &[u32]) -> f64 {
    let mut crossing = 0;
    for (point, &label) in (0..).zip(labels) {
        let near = graph.links(point).iter().take(NEAR);
        crossing += near
            .filter(|link| labels[link.row as usize] != label)
            .count();
    }
    crossing as f64
}
