//! The Map view: the rows on a plane, with a shape and a colour for each cluster.

use super::canvas::{BOLD, CURSOR, Canvas, PLAIN};
use crate::analysis::Clustering;
use crate::report::facts::Grid;
use crate::tui::app::App;
use crate::tui::layout::split_map;
use crate::tui::query::map_cell;
use crate::words::{clip, percent, thousands};

pub fn draw(app: &App, focused: bool, canvas: &mut Canvas<'_>) {
    let Some((study, clustering)) = app.shown() else {
        return canvas.pane("Map", "", focused).placeholder("computing…");
    };
    let (map_area, legend_area) = split_map(canvas.area);
    legend(
        app,
        clustering,
        &mut canvas.part(legend_area).pane("Clusters", "", false),
    );

    let mut canvas = canvas.part(map_area);
    let title = format!("Map, {}", clustering.title());
    let Some(projection) = app.replies.projection() else {
        return canvas.pane(&title, "", focused).placeholder("computing…");
    };
    let [across, up] = projection.axes.each_ref().map(|axis| clip(axis, 24));
    let mut canvas = canvas.pane(
        &format!(
            "{title} · shows {} of the variance",
            percent(projection.share)
        ),
        &format!("→ {across}  ↑ {up}"),
        focused,
    );

    let (theme, width) = (canvas.theme, canvas.width().max(1));
    let patches = app.replies.patches();
    for (at, patch) in patches
        .unwrap_or_default()
        .iter()
        .enumerate()
        .filter(|(_, patch)| patch.points > 0 || patch.has_unlabelled)
    {
        let color = clustering.appearance.colors[patch.cluster as usize];
        let (symbol, style) = match patch.points {
            0 => (".", theme.faint()),
            // In a crowded cell there is always some negative row, so it takes a fair share of them to mark it.
            points if 5 * patch.negative >= points => ("×", BOLD),
            _ => (theme.shape(color), theme.cluster(color)),
        };
        canvas.put(at % width, at / width, symbol, style);
    }
    if let Ok(point) = study.features.point_of(app.cursor_row()) {
        let (x, y) = map_cell(projection.places[point], canvas.area.as_size());
        canvas.put(x.into(), y.into(), "@", CURSOR.bold());
    }
}

fn legend(app: &App, clustering: &Clustering, canvas: &mut Canvas<'_>) {
    let (theme, mark) = (canvas.theme, clustering.scores.mark());
    let listed =
        &clustering.appearance.order[..clustering.k().min(canvas.height().saturating_sub(5))];
    let row = |&cluster: &usize| {
        let (size, mean) = (
            clustering.partition().sizes()[cluster],
            clustering.scores.clusters[cluster].mean,
        );
        vec![
            clip(&clustering.cluster_names[cluster], 9),
            thousands(size),
            format!("{mark}{mean:.2}"),
        ]
    };
    canvas.put_grid(3, &Grid::new(["<", "rows", "s"], listed.iter().map(row)));
    for (y, color) in (1..).zip(
        listed
            .iter()
            .map(|&cluster| clustering.appearance.colors[cluster]),
    ) {
        canvas.put(1, y, theme.shape(color), theme.cluster(color));
    }
    let y = listed.len() + 1;
    if listed.len() < clustering.k() {
        canvas.put(
            3,
            y,
            &format!("and {} more", clustering.k() - listed.len()),
            theme.faint(),
        );
    }
    let unlabelled = if clustering.partition().left_out() > 0 {
        "  . no label"
    } else {
        " s"
    };
    canvas.put(1, y + 1, &format!("× {mark}negative{unlabelled}"), PLAIN);
    canvas.put(1, y + 2, &format!("@ row {}", app.cursor_row() + 1), PLAIN);
    let caption = app.study().and_then(|study| {
        study
            .caption(study.features.point_of(app.cursor_row()).ok()?)
            .1
    });
    canvas.put(3, y + 3, &caption.unwrap_or_default(), theme.faint());
}
