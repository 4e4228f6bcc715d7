//! The rows on a plane, coloured and named by cluster.
//!
//! Each small square of the plane draws one of its rows, so the size does not grow with the rows and no far row is
//! lost. That row is picked without regard to its cluster: the commonest cluster would hide how much they overlap.

use std::collections::BTreeMap;
use std::fmt::Write;

use ::svg::Node;
use ::svg::node::element::{Group, Path, Rectangle};

use super::draw::{
    Anchor, BOTTOM, FAINT, HALF_TEXT_HEIGHT, MARGIN, TOP, axis_title, cluster_color, heading,
    label, round, with_halo,
};
use crate::analysis::{Clustering, Projection};
use crate::random::SPREADER;
use crate::report::facts;
use crate::words::clip;

pub const WIDTH: f64 = 720.0;
/// Keeps the outermost dots and names inside the frame.
const PADDING: f64 = 22.0;
/// Squares across and up, from about 7 pixels, which the largest dots fill, to 11.
const GRIDS: [[usize; 2]; 3] = [[90, 50], [72, 40], [59, 33]];
/// More would only paint the clusters solid. The last grid has no more squares than this.
const MOST_DOTS: usize = 2000;
const _: () = assert!(GRIDS[2][0] * GRIDS[2][1] <= MOST_DOTS);
/// For one row, a few, and many.
const DOT_SIZES: [f64; 3] = [4.5, 6.0, 8.0];
/// Up to so many rows there is room to draw every dot larger.
const FEW_ROWS: usize = 100;
const FEW_ROWS_ZOOM: f64 = 1.8;
const LEFT_OUT_COLOR: &str = "#cccccc";

/// More names would cover the rows.
const MOST_NAMED: usize = 60;
const LONGEST_NAME: usize = 24;
const LONGEST_AXIS: usize = 40;
/// Of bold text, about.
const CHARACTER_WIDTH: f64 = 8.0;
const NAME_HEIGHT: f64 = 14.0;

pub fn draw(projection: &Projection, clustering: &Clustering) -> Group {
    let frame = Rectangle::new()
        .set("x", MARGIN)
        .set("y", TOP)
        .set("width", WIDTH - 2.0 * MARGIN)
        .set("height", BOTTOM - TOP)
        .set("fill", "none")
        .set("stroke", FAINT);
    let title = format!("Map: {}", facts::map_remark(projection));
    let axes = facts::map_axes(projection, LONGEST_AXIS);
    let mut map = Group::new().add(heading(0.0, &title)).add(frame);
    add_dots(&mut map, projection, clustering);
    add_names(&mut map, projection, clustering);
    map.add(axis_title(0.0, WIDTH, &axes))
}

fn pixel([across, up]: [f32; 2]) -> (f64, f64) {
    let left = MARGIN + PADDING;
    let foot = BOTTOM - PADDING;
    let x = left + (WIDTH - 2.0 * left) * f64::from(across);
    let y = foot - (foot - TOP - PADDING) * f64::from(up);
    (x, y)
}

#[derive(Clone, Copy, Default)]
struct Square {
    rows: usize,
    /// The one that is drawn.
    point: usize,
}

/// Those that hold any row, on the finest grid where they are few enough.
fn squares(places: &[[f32; 2]]) -> Vec<Square> {
    GRIDS
        .into_iter()
        .map(|grid| squares_of(grid, places))
        .find(|squares| squares.len() <= MOST_DOTS)
        .unwrap_or_default()
}

fn squares_of([columns, lines]: [usize; 2], places: &[[f32; 2]]) -> Vec<Square> {
    let step = |share: f32, steps: usize| ((share * steps as f32) as usize).min(steps - 1);
    let mut squares = vec![Square::default(); columns * lines];
    for (point, &[across, up]) in places.iter().enumerate() {
        let at = step(up, lines) * columns + step(across, columns);
        let square = &mut squares[at];
        if square.rows == 0 || lot(point) < lot(square.point) {
            square.point = point;
        }
        square.rows += 1;
    }
    squares.retain(|square| square.rows > 0);
    squares
}

/// Fibonacci hashing, so that a table sorted by cluster does not favour its first.
fn lot(point: usize) -> u64 {
    (point as u64).wrapping_mul(SPREADER)
}

/// One path for each size and colour, in which a dot is a line of no length.
fn add_dots(map: &mut Group, projection: &Projection, clustering: &Clustering) {
    let squares = squares(&projection.places);
    let mean_rows = projection.places.len().div_ceil(squares.len().max(1));
    let mut paths: BTreeMap<(usize, &str), String> = BTreeMap::new();
    for square in squares {
        let size = usize::from(square.rows > 1) + usize::from(square.rows > mean_rows);
        let cluster = clustering.partition().cluster_of(square.point);
        let color = cluster.map_or(LEFT_OUT_COLOR, |it| cluster_color(clustering, it));
        let (x, y) = pixel(projection.places[square.point]);
        _ = write!(paths.entry((size, color)).or_default(), "M{x:.0} {y:.0}h0");
    }
    let is_sparse = projection.places.len() <= FEW_ROWS;
    let zoom = if is_sparse { FEW_ROWS_ZOOM } else { 1.0 };
    for ((size, color), dots) in paths {
        let path = Path::new()
            .set("d", dots)
            .set("stroke", color)
            .set("stroke-width", round(zoom * DOT_SIZES[size]))
            .set("stroke-linecap", "round")
            .set("stroke-opacity", 0.8);
        map.append(path);
    }
}

/// The room that a name takes.
struct Tag {
    x: f64,
    y: f64,
    half_width: f64,
}

impl Tag {
    fn covers(&self, other: &Self) -> bool {
        (self.x - other.x).abs() < self.half_width + other.half_width
            && (self.y - other.y).abs() < NAME_HEIGHT
    }
}

/// Each name goes just above its cluster's middle row, so as not to hide it, or below if another is in the way.
fn add_names(map: &mut Group, projection: &Projection, clustering: &Clustering) {
    let members = clustering.partition().members();
    let mut taken: Vec<Tag> = Vec::new();
    for (points, name) in members
        .iter()
        .zip(&clustering.cluster_names)
        .take(MOST_NAMED)
    {
        let name = clip(name, LONGEST_NAME);
        let half_width = CHARACTER_WIDTH * name.chars().count() as f64 / 2.0;
        let (x, y) = pixel(middle(&projection.places, points));
        let x = x.max(half_width).min(WIDTH - half_width);
        let tags = [y - NAME_HEIGHT, y + NAME_HEIGHT].map(|y| Tag { x, y, half_width });
        let is_free = |tag: &Tag| !taken.iter().any(|other| other.covers(tag));
        let Some(tag) = tags.into_iter().find(is_free) else {
            continue;
        };
        let text = label(tag.x, tag.y + HALF_TEXT_HEIGHT, Anchor::Middle, &name)
            .set("font-size", 13)
            .set("font-weight", "bold");
        map.append(with_halo(text));
        taken.push(tag);
    }
}

/// The place of the row nearest to the cluster's median. The median itself lies off a cluster that is bent.
fn middle(places: &[[f32; 2]], points: &[u32]) -> [f32; 2] {
    let own = points.iter().map(|&point| places[point as usize]);
    let median = [0, 1].map(|axis| {
        let mut values: Vec<f32> = own.clone().map(|place| place[axis]).collect();
        *values
            .select_nth_unstable_by(points.len() / 2, f32::total_cmp)
            .1
    });
    let gap = |place: &[f32; 2]| (place[0] - median[0]).powi(2) + (place[1] - median[1]).powi(2);
    own.min_by(|a, b| gap(a).total_cmp(&gap(b)))
        .unwrap_or(median)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn overlapping_clusters_are_drawn_in_proportion_and_no_far_row_is_lost() {
        use rand::RngExt;

        let mut rng = crate::testing::rng(1);
        let mut places: Vec<[f32; 2]> = (0..40_000)
            .map(|_| [0.5 * rng.random::<f32>(), rng.random()])
            .collect();
        places.push([1.0, 1.0]);
        let squares = squares(&places);
        assert_eq!(squares.iter().map(|it| it.rows).sum::<usize>(), 40_001);
        assert!(squares.iter().any(|it| it.point == 40_000));
        let early = squares.iter().filter(|it| it.point < 10_000).count();
        crate::testing::assert_close(early as f64 / squares.len() as f64, 0.25, 0.03);
    }
}
