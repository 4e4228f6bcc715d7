//! The Tree view: how clusters split as k grows, with a line for each branch.

use ratatui::style::Style;

use super::canvas::{BOLD, Canvas, PLAIN};
use crate::analysis::{Branch, Clustering, Flows, Stage};
use crate::tui::app::App;
use crate::tui::query::Splits;
use crate::words::{measure, thousands};

/// After the cursor's mark.
const LEFT: usize = 2;
/// A cluster that has less than this share of its rows from the branch is drawn as a mix.
const MOSTLY: f64 = 0.8;
/// Between two sizes: a fork, and the mark of a mix or of the k on screen.
const LINK_WIDTH: usize = 3;
/// Each fork of a dendrogram keeps a column for itself and one for the cut.
const FORK_WIDTH: usize = 2;
/// A leaf's size, and the cluster on screen that it is part of.
const LEAF_LABEL_WIDTH: usize = 22;
/// Where rows have names, that of a leaf's first row follows.
const LEAF_NAME_WIDTH: usize = 14;

pub fn draw(app: &App, focused: bool, canvas: &mut Canvas<'_>) {
    let title = format!("Tree, {}", app.method().title());
    let Some(Splits { flows, heights }) = app.replies.splits() else {
        let reason = if app.is_waiting() {
            "computing…"
        } else {
            "Only a method with a k has a tree. M runs one."
        };
        return canvas.pane(&title, "", focused).placeholder(reason);
    };
    let drawing = Drawing {
        app,
        flows,
        marked: app.tree_level().zip(app.clustering()),
    };
    let mut remark = match heights {
        Some(heights) => drawing.about_cut(heights),
        None => "rows in each cluster  ~ a mix of several".to_owned(),
    };
    let cursor = app.cursors.branches;
    if cursor.visible().len() < flows.branches.len() {
        remark = format!("{} of {} · {remark}", cursor.at + 1, flows.branches.len());
    }
    let mut canvas = canvas.pane(&title, &remark, focused);
    match heights {
        Some(heights) => drawing.dendrogram(heights, &mut canvas),
        None => drawing.sizes_by_k(&mut canvas),
    }
    canvas.mark_cursor(cursor.line(), false);
}

struct Drawing<'a> {
    app: &'a App,
    flows: &'a Flows,
    /// The clustering on screen with its level, if it is in the tree.
    marked: Option<(usize, &'a Clustering)>,
}

impl Drawing<'_> {
    /// The branches in view, each with its line.
    fn lines(&self) -> impl Iterator<Item = (usize, &Branch)> {
        (1..).zip(&self.flows.branches[self.app.cursors.branches.visible()])
    }

    fn is_marked(&self, level: usize) -> bool {
        self.marked.is_some_and(|(marked, _)| marked == level)
    }

    /// A column for each k, as many as fit up to a little past the one on screen.
    fn sizes_by_k(&self, canvas: &mut Canvas<'_>) {
        let ks = &self.flows.ks;
        let digits = thousands(self.flows.branches[0].stages[0].rows).len();
        let slot = digits.max(2) + LINK_WIDTH;
        let room = (canvas.width().saturating_sub(LEFT) / slot).max(1);
        let wanted_end = self.marked.map_or(0, |(level, _)| level + room.min(2));
        let end = wanted_end.max(room).min(ks.len());
        let first = end.saturating_sub(room);
        let left_of = |level: usize| LEFT + (level - first) * slot;

        canvas.put(0, 0, if first > 0 { "‹k" } else { " k" }, BOLD);
        for (level, k) in ks.iter().enumerate().take(end).skip(first) {
            let mut heading = k.to_string();
            let mut style = BOLD;
            if self.is_marked(level) {
                heading.insert(0, '▼');
                style = canvas.theme.accent().bold();
            }
            canvas.put(left_of(level), 0, &format!("{heading:>slot$}"), style);
            for (y, branch) in self.lines() {
                if let Some(stage) = branch.at(level) {
                    self.draw_stage(stage, level, left_of(level), slot, y, canvas);
                }
            }
            self.draw_forks(level, left_of(level) + 1, canvas);
        }
        for (y, branch) in self.lines() {
            if (first..end).contains(&branch.start) {
                canvas.put(left_of(branch.start), y, " ", PLAIN);
            }
        }
        if end < ks.len() {
            canvas.put_right(0, "›", canvas.theme.faint());
        }
    }

    fn draw_stage(
        &self,
        stage: &Stage,
        level: usize,
        left: usize,
        slot: usize,
        y: usize,
        canvas: &mut Canvas<'_>,
    ) {
        let is_mix = (stage.inherited as f64) < MOSTLY * stage.rows as f64;
        let size = format!("{}{}", if is_mix { "~" } else { "" }, thousands(stage.rows));
        if level > 0 {
            canvas.put(left, y, &"─".repeat(slot), canvas.theme.faint());
        }
        let style = match self.marked {
            Some((marked, clustering)) if marked == level => {
                let color = clustering.appearance.colors[stage.cluster];
                canvas.theme.cluster(color).bold().reversed()
            }
            _ => PLAIN,
        };
        canvas.put(left + slot - size.len(), y, &size, style);
    }

    /// Joins the branches that start at this level to their parents, in column `x`.
    fn draw_forks(&self, level: usize, x: usize, canvas: &mut Canvas<'_>) {
        let (fork, tee) = if canvas.theme.ascii {
            ("+", "+")
        } else {
            ("┬", "├")
        };
        let branches = &self.flows.branches;
        let mut strokes = vec![""; branches.len()];
        // Upward, so that a stroke down to a lower branch is there when an upper one joins it.
        for (place, branch) in branches.iter().enumerate().rev() {
            let Some(parent) = branch.parent.filter(|_| branch.start == level) else {
                continue;
            };
            strokes[place] = if strokes[place].is_empty() {
                "╰"
            } else {
                tee
            };
            strokes[parent + 1..place].fill("│");
            strokes[parent] = fork;
        }
        for (y, stroke) in (1..).zip(&strokes[self.app.cursors.branches.visible()]) {
            canvas.put(x, y, stroke, canvas.theme.faint());
        }
    }

    /// `heights` has that of the fork into each level after the first.
    fn dendrogram(&self, heights: &[f64], canvas: &mut Canvas<'_>) {
        let named = self.app.study().filter(|it| it.features.caption.is_some());
        let labels = LEAF_LABEL_WIDTH + named.map_or(0, |_| LEAF_NAME_WIDTH);
        let room = canvas.width().saturating_sub(LEFT + labels);
        let starts = fork_columns(heights, room);
        let right = starts[starts.len() - 1].max(LEFT + room) + FORK_WIDTH;
        let faint = canvas.theme.faint();
        canvas.put(right + 1, 0, "     rows", BOLD);
        for (y, branch) in self.lines() {
            let left = starts[branch.start];
            canvas.put(left, y, &"─".repeat(right - left), faint);
            let leaf = &branch.stages[branch.stages.len() - 1];
            canvas.put(right + 1, y, &format!("{:>9}", thousands(leaf.rows)), PLAIN);
            if let Some(name) = named.and_then(|study| study.caption(leaf.first_point).1) {
                let more = if leaf.rows > 1 { ", …" } else { "" };
                canvas.put(
                    right + LEAF_LABEL_WIDTH - FORK_WIDTH,
                    y,
                    &(name + more),
                    PLAIN,
                );
            }
        }
        for (level, &x) in starts.iter().enumerate() {
            self.draw_forks(level, x, canvas);
        }
        if let Some((level, clustering)) = self.marked {
            let next = starts.get(level + 1).copied().unwrap_or(right);
            self.draw_cut(level, clustering, starts[level].midpoint(next), canvas);
            self.name_leaves(level, clustering, right + 12, canvas);
        }
    }

    fn draw_cut(&self, level: usize, clustering: &Clustering, x: usize, canvas: &mut Canvas<'_>) {
        let theme = canvas.theme;
        let label = format!("k = {} ▼", clustering.k());
        match (x + 1).checked_sub(label.chars().count()) {
            Some(left) => canvas.put(left, 0, &label, theme.accent().bold()),
            None => canvas.put(
                x,
                0,
                &format!("▼ k = {}", clustering.k()),
                theme.accent().bold(),
            ),
        };
        for (y, branch) in self.lines() {
            let (symbol, style): (&str, Style) = match branch.at(level) {
                Some(stage) => {
                    let color = clustering.appearance.colors[stage.cluster];
                    (theme.shape(color), theme.cluster(color).bold())
                }
                None => (":", theme.accent()),
            };
            canvas.put(x, y, symbol, style);
        }
    }

    /// Says of each leaf which cluster on screen it is part of.
    fn name_leaves(
        &self,
        level: usize,
        clustering: &Clustering,
        x: usize,
        canvas: &mut Canvas<'_>,
    ) {
        canvas.put(x, 0, "cluster", BOLD);
        for (y, place) in (1..).zip(self.app.cursors.branches.visible()) {
            if let Some(stage) = self.flows.ancestor(place, level) {
                let color = clustering.appearance.colors[stage.cluster];
                let name = &clustering.cluster_names[stage.cluster];
                let label = format!("{} {name}", canvas.theme.shape(color));
                canvas.put(x, y, &label, canvas.theme.cluster(color));
            }
        }
    }

    fn about_cut(&self, heights: &[f64]) -> String {
        let top = format!("heights fall from {} on the left", measure(heights[0]));
        match self.marked {
            Some((level, _)) => format!("{top} · cut under {}", measure(heights[level - 1])),
            None => top,
        }
    }
}

/// The column where each level starts: by its height, but for forks that would touch.
fn fork_columns(heights: &[f64], room: usize) -> Vec<usize> {
    let mut columns = vec![LEFT];
    for (at, height) in heights.iter().enumerate() {
        let fallen = 1.0 - height / heights[0];
        let by_height = LEFT + (fallen * room as f64).round() as usize;
        let latest = (LEFT + room).saturating_sub(FORK_WIDTH * (heights.len() - 1 - at));
        columns.push(by_height.min(latest).max(columns[at] + FORK_WIDTH));
    }
    columns
}
