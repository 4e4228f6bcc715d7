//! The densest way from one piece to another, and whether chance could have left it so thin.

use super::graph::{Graph, log_distance};
use super::piece::Piece;
use crate::geometry::Neighbor;
use crate::partition::ClusterSet;

/// Few neighbours see narrow gaps, and many see shallow ones.
pub const SCALES: [usize; 3] = [3, 8, 24];
/// A side's density is that of this quantile of its radii, which the noise around it hardly moves.
const USUAL: f64 = 0.4;
/// Along a curve of thousands of points, chance leaves one break of up to this many standard errors.
const ONE_BREAK: f64 = 4.5;
/// Chance does not leave a long gap: each doubling of the points that face each other takes this much off.
const PER_DOUBLING: f64 = 0.5;
/// Inside an even sheet, the thinnest ways wind far, and are this thin.
const EVEN_SHEET: f64 = 1.4;
/// Points face each other within this many times the saddle's radius.
const FACING: f32 = 1.5;
/// One spot of a border has about a fifth of a neighbourhood's points on either side, and more as the gap widens.
const SPOTS_PER_NEIGHBORHOOD: f64 = 5.0;

/// Two pieces, and the piece that each of the graph's points is in.
#[derive(Clone, Copy)]
pub struct Pair<'a> {
    pub pieces: [&'a Piece; 2],
    pub numbers: [u32; 2],
    pub owners: &'a [u32],
    /// The first pieces that each of the two was joined from.
    pub sources: [ClusterSet; 2],
    /// The first pieces that each of the graph's points has links into, unless that is only its own.
    pub contacts: &'a [ClusterSet],
}

/// By how many standard errors the saddle is thinner than chance would make it, at the most telling scale.
/// Where that is no more than `of_interest`, it may be overstated up to there.
pub fn margin(graph: &Graph, pair: Pair<'_>, dimension: f64, of_interest: f64) -> f64 {
    let smaller = pair.pieces[0].len().min(pair.pieces[1].len());
    let crossings = crossings(graph, pair);
    let mut as_one_gap = f64::NEG_INFINITY;
    let mut as_two_breaks = f64::NEG_INFINITY;

    for (at, scale) in SCALES.into_iter().enumerate() {
        if 2 * scale > smaller {
            break;
        }
        let reaches = crossings
            .iter()
            .flatten()
            .map(|&(point, link)| graph.reach(point, link, scale));
        let saddle = reaches.fold(f32::INFINITY, f32::min);
        let usual_radius = |piece: &Piece| {
            *piece.usual_radii[at].get_or_init(|| piece.usual_radius(graph, scale, USUAL))
        };
        let [a, b] = pair.pieces.map(usual_radius);
        let widening = log_distance(saddle) - log_distance(a.max(b));
        let errors = dimension * widening * (scale as f64).sqrt();
        let [a, b] = crossings
            .each_ref()
            .map(|crossings| facing(graph, crossings, scale, saddle));
        let in_one_spot = scale as f64 / SPOTS_PER_NEIGHBORHOOD * widening.exp().max(1.0);
        let spots = a.min(b) as f64 / in_one_spot;
        as_one_gap = as_one_gap.max(errors - by_chance(spots));
        as_two_breaks = as_two_breaks.max(errors - by_chance(spots / 2.0));
    }
    // Two bent pieces may close a ring, whose two breaks are not one long gap. Their shapes are dear to find.
    let is_bent = |piece: &&Piece| !piece.is_convex(graph);
    if as_one_gap > of_interest && pair.pieces.iter().all(is_bent) {
        as_two_breaks
    } else {
        as_one_gap
    }
}

/// How thin chance leaves a border of so many spots, in standard errors.
fn by_chance(spots: f64) -> f64 {
    (ONE_BREAK - PER_DOUBLING * spots.max(1.0).log2()).max(EVEN_SHEET)
}

type Crossing = (u32, Neighbor);

/// Each piece's links to the other, point by point.
fn crossings(graph: &Graph, pair: Pair<'_>) -> [Vec<Crossing>; 2] {
    [0, 1].map(|side| {
        let mut crossings = Vec::new();
        for &point in &pair.pieces[side].points {
            if !pair.contacts[point as usize].may_meet(pair.sources[1 - side]) {
                continue;
            }
            // Every link is written, and only a crossing kept, since no processor could predict a branch here.
            let mut end = crossings.len();
            crossings.resize(end + graph.degree(), Crossing::default());
            for &link in graph.links(point) {
                crossings[end] = (point, link);
                end += usize::from(pair.owners[link.row as usize] == pair.numbers[1 - side]);
            }
            crossings.truncate(end);
        }
        crossings
    })
}

/// How many points that are denser than the saddle face such a point across it.
fn facing(graph: &Graph, crossings: &[Crossing], scale: usize, saddle: f32) -> usize {
    let is_dense = |point: u32| graph.radius(point, scale) < saddle;
    let faces = |&(point, link): &Crossing| {
        link.distance < FACING * saddle && is_dense(point) && is_dense(link.row)
    };
    crossings
        .chunk_by(|a, b| a.0 == b.0)
        .filter(|links| links.iter().any(faces))
        .count()
}
