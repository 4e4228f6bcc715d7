//! The Map view: the rows on a plane, with a shape and a colour for each cluster.

use super::canvas::{BOLD, CURSOR, Canvas, PLAIN};
use crate::analysis::{Clustering, Study};
use crate::report::facts::{self, Grid};
use crate::tui::app::App;
use crate::tui::layout::{inside_border, split_map};
use crate::tui::query::{Mark, Raster, map_cell};
use crate::words::{clip, count, thousands};

/// Names are cut to these, so that both axes, and a cluster's figures, fit on a line.
const WIDEST_AXIS_NAME: usize = 24;
const WIDEST_CLUSTER_NAME: usize = 9;
/// The legend's headings, and the four lines under its clusters.
const LEGEND_FIXED_LINES: usize = 5;

pub fn draw(app: &App, focused: bool, canvas: &mut Canvas<'_>) {
    let Some((study, clustering)) = app.shown() else {
        return canvas.pane("Map", "", focused).placeholder("computing…");
    };
    let (map_area, legend_area) = split_map(canvas.area);
    draw_legend(app, study, clustering, &mut canvas.part(legend_area));

    let mut canvas = canvas.part(map_area);
    let title = format!("Map, {}", clustering.title());
    let raster = app.replies.raster(inside_border(map_area).as_size());
    let Some(projection) = app.replies.projection() else {
        return match raster {
            Some(earlier) => draw_marks(
                earlier,
                &mut canvas.pane("Map", "computing the next…", focused),
            ),
            None => canvas.pane(&title, "", focused).placeholder("computing…"),
        };
    };
    let title = format!("{title} · {}", facts::map_remark(projection));
    let axes = facts::map_axes(projection, WIDEST_AXIS_NAME);
    let mut canvas = canvas.pane(&title, &axes, focused);
    if let Some(raster) = raster {
        draw_marks(raster, &mut canvas);
    }
    if let Ok(point) = study.features.point_of(app.cursor_row()) {
        let (x, y) = map_cell(projection.places[point], canvas.area.as_size());
        canvas.put(x.into(), y.into(), "@", CURSOR.bold());
    }
}

fn draw_marks(raster: &Raster, canvas: &mut Canvas<'_>) {
    let theme = canvas.theme;
    let width = canvas.width().max(1);
    for (at, &mark) in raster.marks.iter().enumerate() {
        let (symbol, style) = match mark {
            Mark::Empty => continue,
            Mark::Unlabelled => (".", theme.faint()),
            Mark::Negative => ("×", BOLD),
            Mark::Cluster(color) => (theme.shape(color), theme.cluster(color)),
        };
        canvas.put(at % width, at / width, symbol, style);
    }
}

fn draw_legend(app: &App, study: &Study, clustering: &Clustering, canvas: &mut Canvas<'_>) {
    let mut canvas = canvas.pane("Clusters", "", false);
    let faint = canvas.theme.faint();
    let room = canvas.height().saturating_sub(LEGEND_FIXED_LINES);
    let clusters: Vec<usize> = (0..clustering.k()).collect();
    let (listed, unlisted) = clusters.split_at(clustering.k().min(room));
    let rows = listed
        .iter()
        .map(|&cluster| legend_row(clustering, cluster));
    let mut grid = Grid::new(["<", "rows", "s"], rows);
    if !clustering.scores.is_defined() {
        grid.remove("s");
    }
    canvas.put_grid(3, &grid);
    canvas.put_shapes(clustering, listed);

    let y = listed.len() + 1;
    if !unlisted.is_empty() {
        canvas.put(3, y, &count(unlisted.len(), "other cluster"), faint);
    }
    let mark = clustering.rank_mark();
    let key = if clustering.partition().left_out() > 0 {
        format!("× {mark}negative  . no label")
    } else {
        format!("× {mark}negative s")
    };
    canvas.put(1, y + 1, &key, PLAIN);
    canvas.put(1, y + 2, &format!("@ row {}", app.cursor_row() + 1), PLAIN);
    if let Ok(point) = study.features.point_of(app.cursor_row())
        && let (_, Some(caption)) = study.caption(point)
    {
        canvas.put(3, y + 3, &caption, faint);
    }
}

fn legend_row(clustering: &Clustering, cluster: usize) -> Vec<String> {
    let mean = clustering.scores.clusters[cluster].mean;
    vec![
        clip(&clustering.cluster_names[cluster], WIDEST_CLUSTER_NAME),
        thousands(clustering.partition().sizes()[cluster]),
        format!("{}{mean:.2}", clustering.scores.mark()),
    ]
}
