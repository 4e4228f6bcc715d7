//! Which panes there are, and where they go.
//!
//! ```text
//!  file · rows · features · scaling · metric                    progress
//!  the verdict
//! ┌ Chart ─────┐┌ Plot ─────────────────────────────────────────────────┐
//! └────────────┘└───────────────────────────────────────────────────────┘
//! ┌ Data ─────────────────────────────────┐┌ Scores ────────────────────┐
//! └───────────────────────────────────────┘└────────────────────────────┘
//!  the cursor row's working, a message or a prompt
//!  keys
//! ```

use ratatui::layout::{Rect, Size};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    Rows,
    Clusters,
    Map,
    Columns,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pane {
    Chart,
    Plot,
    Data,
    Scores,
    Clusters,
    Map,
    Columns,
}

impl View {
    /// The panes that can have the focus, the first having it at first.
    pub fn panes(self) -> &'static [Pane] {
        match self {
            Self::Rows => &[Pane::Chart, Pane::Plot, Pane::Data, Pane::Scores],
            Self::Clusters => &[Pane::Clusters, Pane::Chart, Pane::Plot],
            Self::Map => &[Pane::Map],
            Self::Columns => &[Pane::Columns],
        }
    }
}

/// What the layout depends on.
pub struct Request {
    pub size: Size,
    pub view: View,
    pub focus: Pane,
    pub zoomed: bool,
    /// The width that the k chart would like, and whether it is a table.
    pub chart: (u16, bool),
}

pub struct Layout {
    pub title: Rect,
    pub verdict: Rect,
    pub body: Rect,
    pub panes: Vec<(Pane, Rect)>,
    pub status: Rect,
    pub keys: Rect,
}

/// The first `height` lines and the rest.
pub fn cut_top(area: Rect, height: u16) -> (Rect, Rect) {
    let height = height.min(area.height);
    (
        Rect { height, ..area },
        Rect {
            y: area.y + height,
            height: area.height - height,
            ..area
        },
    )
}

/// The first `width` columns and the rest.
pub fn cut_left(area: Rect, width: u16) -> (Rect, Rect) {
    let width = width.min(area.width);
    (
        Rect { width, ..area },
        Rect {
            x: area.x + width,
            width: area.width - width,
            ..area
        },
    )
}

/// The map's own pane, and its legend's if there is room.
pub fn split_map(area: Rect) -> (Rect, Rect) {
    cut_left(
        area,
        if area.width >= 70 {
            area.width - 28
        } else {
            area.width
        },
    )
}

impl Layout {
    pub fn new(request: &Request) -> Self {
        let Size { width, height } = request.size;
        let (title, rest) = cut_top(Rect::new(0, 0, width, height), 1);
        let (verdict, rest) = cut_top(
            rest,
            match height {
                ..20 => 1,
                20..32 => 2,
                _ => 3,
            },
        );
        let (body, rest) = cut_top(
            rest,
            rest.height.saturating_sub(if height < 10 { 1 } else { 2 }),
        );
        let (status, keys) = cut_top(rest, 1);
        Self {
            title,
            verdict,
            body,
            panes: panes(request, body),
            status,
            keys,
        }
    }

    pub fn area_of(&self, pane: Pane) -> Option<Rect> {
        self.panes
            .iter()
            .find(|placed| placed.0 == pane)
            .map(|placed| placed.1)
    }
}

fn panes(request: &Request, body: Rect) -> Vec<(Pane, Rect)> {
    let (focus, wide) = (request.focus, body.width >= 64);
    let charts = |area: Rect| {
        let (wanted, is_table) = request.chart;
        let (chart, plot) = cut_left(
            area,
            if is_table {
                wanted
            } else {
                wanted.min(area.width * 2 / 5 + 1)
            },
        );
        match (wide, plot.width >= 30) {
            (true, true) => vec![(Pane::Chart, chart), (Pane::Plot, plot)],
            _ => vec![(
                if focus == Pane::Plot || (focus != Pane::Chart && !is_table) {
                    Pane::Plot
                } else {
                    Pane::Chart
                },
                area,
            )],
        }
    };
    let tables = |area: Rect| {
        let (data, scores) = cut_left(
            area,
            area.width
                .saturating_sub(if area.width >= 130 { 58 } else { 44 }),
        );
        if wide {
            vec![(Pane::Data, data), (Pane::Scores, scores)]
        } else {
            vec![(
                if focus == Pane::Data {
                    focus
                } else {
                    Pane::Scores
                },
                area,
            )]
        }
    };
    let in_chart = matches!(focus, Pane::Chart | Pane::Plot);
    match request.view {
        // The two tables share their rows, so they zoom together.
        View::Rows if !in_chart && (request.zoomed || body.height < 14) => tables(body),
        _ if request.zoomed => vec![(focus, body)],
        View::Rows if body.height >= 14 => {
            let (top, bottom) = cut_top(body, (body.height / 2 + 2).min(26));
            [charts(top), tables(bottom)].concat()
        }
        View::Clusters if body.height >= 30 => {
            let (top, bottom) = cut_top(body, (body.height - 20).min(18));
            [charts(top), vec![(Pane::Clusters, bottom)]].concat()
        }
        _ if in_chart => charts(body),
        _ => vec![(focus, body)],
    }
}
