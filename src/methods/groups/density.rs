//! Pieces of any shape: the dense rows, joined from the densest outward until two large sides meet in a thin place.

use super::graph::{Graph, log_distance};

/// A side must be denser than the meeting place by so many standard errors of one density, and of its own mean.
/// They only propose, and are lenient: the borders are tested afterwards.
const MEETING_ERRORS: f64 = 1.5;
const SIDE_ERRORS: f64 = 2.5;

#[derive(Clone, Copy)]
struct Side {
    /// Itself, for the point that stands for the side.
    parent: u32,
    size: usize,
    /// The sum of its points' log radii.
    log_radii: f64,
}

struct Edge {
    reach: f32,
    length: f32,
    ends: [u32; 2],
}

/// `scale` is how many neighbours a density rests on.
pub fn pieces(
    graph: &Graph,
    points: &[u32],
    dimension: f64,
    scale: usize,
    least: usize,
) -> Vec<Vec<u32>> {
    let alone = |point| Side {
        parent: point,
        size: 1,
        log_radii: log_distance(graph.radius(point, scale)),
    };
    let mut sides: Vec<Side> = (0..graph.len() as u32).map(alone).collect();
    for edge in edges(graph, points, scale) {
        let a = root(&mut sides, edge.ends[0]);
        let b = root(&mut sides, edge.ends[1]);
        if a == b {
            continue;
        }
        let stands_apart = |side: Side| {
            let size = side.size as f64;
            let contrast = || dimension * (log_distance(edge.reach) - side.log_radii / size);
            side.size >= least.max(scale)
                && contrast() > MEETING_ERRORS / (scale as f64).sqrt() + SIDE_ERRORS / size.sqrt()
        };
        if !(stands_apart(sides[a]) && stands_apart(sides[b])) {
            sides[a].parent = b as u32;
            sides[b].size += sides[a].size;
            sides[b].log_radii += sides[a].log_radii;
        }
    }
    let mut pieces = vec![Vec::new(); graph.len()];
    for &point in points {
        pieces[root(&mut sides, point)].push(point);
    }
    pieces.retain(|piece| !piece.is_empty());
    pieces
}

/// The links among the points, from the densest to the thinnest.
fn edges(graph: &Graph, points: &[u32], scale: usize) -> Vec<Edge> {
    /// Longer links seldom join anything that shorter ones have not, and pieces left apart are tested anyway.
    const LINKS: usize = 12;
    let mut is_inside = vec![false; graph.len()];
    for &point in points {
        is_inside[point as usize] = true;
    }
    let mut edges = Vec::new();
    // The length of the last link that each point has listed.
    let mut listed = vec![0.0; graph.len()];
    for &point in points {
        let inside = graph
            .links(point)
            .iter()
            .filter(|link| is_inside[link.row as usize]);
        for &link in inside.take(LINKS) {
            listed[point as usize] = link.distance;
            let is_listed_by_other_end = link.distance < listed[link.row as usize];
            if is_listed_by_other_end {
                continue;
            }
            edges.push(Edge {
                reach: graph.reach(point, link, scale),
                length: link.distance,
                ends: [point, link.row],
            });
        }
    }
    // Among a thin point's links, which all have its own radius, the shortest comes first.
    edges.sort_unstable_by_key(|edge| {
        u64::from(edge.reach.to_bits()) << 32 | u64::from(edge.length.to_bits())
    });
    edges
}

fn root(sides: &mut [Side], point: u32) -> usize {
    let mut at = point as usize;
    while sides[at].parent as usize != at {
        sides[at].parent = sides[sides[at].parent as usize].parent;
        at = sides[at].parent as usize;
    }
    at
}
