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

use ratatui::layout::{Margin, Rect, Size};

use crate::analysis::Choice;
use crate::settings::Method;

/// The columns of the labels on a vertical axis.
pub const AXIS_WIDTH: usize = 4;
/// The columns that a labelling's bar would like, since a name goes under it.
pub const GIVEN_SLOT: usize = 9;
/// The lines, or columns, that a pane's border takes.
pub const BORDERS: u16 = 2;
/// A list's borders and its headings.
const LIST_FRAME: u16 = BORDERS + 1;
/// Below this width, or height, two panes would both be too small to read, so one shows.
const SIDE_BY_SIDE_WIDTH: u16 = 64;
const STACKED_HEIGHT: u16 = 14;
/// A narrower plot has no room for its clusters' labels.
const NARROWEST_PLOT: u16 = 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    Rows,
    Clusters,
    Map,
    Columns,
    Profile,
    Tree,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pane {
    Chart,
    Plot,
    Data,
    Scores,
    Clusters,
    Detail,
    Map,
    Columns,
    Profile,
    Tree,
}

impl View {
    pub fn name(self) -> &'static str {
        match self {
            Self::Rows => "rows",
            Self::Clusters => "clusters",
            Self::Map => "map",
            Self::Columns => "columns",
            Self::Profile => "profile",
            Self::Tree => "tree",
        }
    }

    /// The panes that can have the focus, the first having it at first.
    pub fn panes(self) -> &'static [Pane] {
        match self {
            Self::Rows => &[Pane::Chart, Pane::Plot, Pane::Data, Pane::Scores],
            Self::Clusters => &[Pane::Clusters, Pane::Detail, Pane::Chart, Pane::Plot],
            Self::Map => &[Pane::Map],
            Self::Columns => &[Pane::Columns],
            Self::Profile => &[Pane::Profile],
            Self::Tree => &[Pane::Tree],
        }
    }
}

/// The panes as the user has arranged them.
#[derive(Clone, Copy)]
pub struct Arrangement {
    pub view: View,
    pub focus: Pane,
    pub zoomed: bool,
    pub chart_is_table: bool,
    /// Whether the profile has passed the focus on to the cross-table under it.
    pub is_in_cross_table: bool,
}

impl Default for Arrangement {
    fn default() -> Self {
        Self {
            view: View::Rows,
            focus: Pane::Chart,
            zoomed: false,
            chart_is_table: false,
            is_in_cross_table: false,
        }
    }
}

impl Arrangement {
    pub fn show(&mut self, view: View) {
        self.view = view;
        self.focus = view.panes()[0];
        self.zoomed = false;
    }

    pub fn focus_on_data(&mut self) {
        self.view = View::Rows;
        self.focus = Pane::Data;
    }

    pub fn move_focus(&mut self, step: isize) {
        let panes = self.view.panes();
        let at = panes
            .iter()
            .position(|&pane| pane == self.focus)
            .unwrap_or(0);
        self.focus = panes[(at + panes.len()).saturating_add_signed(step) % panes.len()];
    }
}

/// Whether its bar in the k chart carries a name in place of a k.
pub fn has_name(choice: Choice) -> bool {
    matches!(choice, Choice::Given(_) | Choice::Found(Method::Groups, _))
}

/// The method of a bar that is one of a run over k.
pub fn curve_of(choice: Choice) -> Option<Method> {
    match choice {
        Choice::Found(method, _) if !has_name(choice) => Some(method),
        _ => None,
    }
}

/// What the screen has to make room for.
#[derive(Clone, Copy)]
pub struct Contents {
    /// The bars of the k chart that carry a name, and those that carry a k.
    pub named: usize,
    pub found: usize,
    /// How many clusters are on screen.
    pub k: usize,
    /// The lines of the headline and of what must follow it.
    pub verdict_lines: usize,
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

pub fn inside_border(area: Rect) -> Rect {
    area.inner(Margin::new(1, 1))
}

/// The width of running text in a pane, with a space inside each border.
pub fn text_width(area: Rect) -> usize {
    area.width.saturating_sub(BORDERS + 2).into()
}

/// How many entries a pane shows of its list.
pub fn list_height(area: Rect) -> usize {
    area.height.saturating_sub(LIST_FRAME).into()
}

/// The most that the lesser of two panes may take.
fn minor_share(length: u16) -> u16 {
    length * 2 / 5
}

fn cells(count: usize) -> u16 {
    u16::try_from(count).unwrap_or(u16::MAX)
}

/// The map's own pane, and its legend's if there is room.
pub fn split_map(area: Rect) -> (Rect, Rect) {
    const LEGEND_WIDTH: u16 = 28;
    /// The legend may not squeeze the map to less than this.
    const NARROWEST_MAP: u16 = 42;
    if area.width < NARROWEST_MAP + LEGEND_WIDTH {
        return cut_left(area, area.width);
    }
    cut_left(area, area.width - LEGEND_WIDTH)
}

/// The heat map, and under it a cross-table of so many levels if there is one. With the focus, that comes first.
pub fn split_profile(area: Rect, levels: Option<usize>, arrangement: Arrangement) -> (Rect, Rect) {
    let wanted = levels.map_or(0, |levels| cells(levels).saturating_add(LIST_FRAME));
    let mut height = wanted.min(minor_share(area.height));
    if arrangement.is_in_cross_table {
        // The heat map keeps the cursor's line.
        height = height.max(wanted.min(area.height.saturating_sub(LIST_FRAME + 1)));
    }
    cut_top(area, area.height - height)
}

/// The lines on how the file was read, and the list of columns under them.
pub fn split_columns(area: Rect, reading_lines: usize, zoomed: bool) -> (Rect, Rect) {
    /// In fewer lines the list needs them all.
    const SHORTEST_SHARED: u16 = 10;
    if zoomed || area.height < SHORTEST_SHARED {
        return cut_top(area, 0);
    }
    let wanted = cells(reading_lines).saturating_add(BORDERS);
    cut_top(area, wanted.min(minor_share(area.height)))
}

impl Layout {
    pub fn new(size: Size, arrangement: Arrangement, contents: Contents) -> Self {
        // A short screen gives up the verdict's lines first, and the keys last.
        let usual_lines = match size.height {
            ..20 => 1,
            20..32 => 2,
            _ => 3,
        };
        let footer_lines = match size.height {
            ..10 => 1,
            _ => 2,
        };
        // A long verdict gets more, for as long as the panes can still be stacked.
        let spare_lines = size
            .height
            .saturating_sub(1 + STACKED_HEIGHT + footer_lines);
        let verdict_lines = cells(contents.verdict_lines)
            .min(spare_lines)
            .max(usual_lines);
        let (title, rest) = cut_top(size.into(), 1);
        let (verdict, rest) = cut_top(rest, verdict_lines);
        let (body, rest) = cut_top(rest, rest.height.saturating_sub(footer_lines));
        let (status, keys) = cut_top(rest, 1);
        Self {
            title,
            verdict,
            body,
            panes: panes(arrangement, contents, body),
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

fn panes(arrangement: Arrangement, contents: Contents, body: Rect) -> Vec<(Pane, Rect)> {
    /// Taller charts show no more, so the lists get the rest.
    const TALLEST_OVER_ROWS: u16 = 26;
    const TALLEST_OVER_CLUSTERS: u16 = 18;
    /// The clusters and their detail want this much, and charts join them only if they too can be read.
    const CLUSTERS_HEIGHT: u16 = 32;
    const SHORTEST_CHARTS: u16 = 10;

    let Arrangement {
        view,
        focus,
        zoomed,
        ..
    } = arrangement;
    let in_chart = matches!(focus, Pane::Chart | Pane::Plot);
    let can_stack = body.height >= STACKED_HEIGHT;
    match view {
        // The two tables share their rows, so they zoom together.
        View::Rows if !in_chart && (zoomed || !can_stack) => tables(focus, body),
        _ if zoomed => vec![(focus, body)],
        View::Rows if can_stack => {
            let (top, bottom) = cut_top(body, (body.height / 2 + BORDERS).min(TALLEST_OVER_ROWS));
            [charts(arrangement, contents, top), tables(focus, bottom)].concat()
        }
        View::Clusters if body.height >= CLUSTERS_HEIGHT + SHORTEST_CHARTS => {
            let (top, bottom) = cut_top(
                body,
                (body.height - CLUSTERS_HEIGHT).min(TALLEST_OVER_CLUSTERS),
            );
            [
                charts(arrangement, contents, top),
                clusters(focus, contents.k, bottom),
            ]
            .concat()
        }
        _ if in_chart => charts(arrangement, contents, body),
        View::Clusters => clusters(focus, contents.k, body),
        _ => vec![(focus, body)],
    }
}

/// The list of `k` clusters over the detail of one, or one of the two.
fn clusters(focus: Pane, k: usize, area: Rect) -> Vec<(Pane, Rect)> {
    if area.height < STACKED_HEIGHT {
        return vec![(focus, area)];
    }
    let wanted = cells(k).saturating_add(LIST_FRAME);
    let (list, detail) = cut_top(area, wanted.min(area.height / 2));
    vec![(Pane::Clusters, list), (Pane::Detail, detail)]
}

/// The k chart beside the plot, or the one of them that matters more.
fn charts(arrangement: Arrangement, contents: Contents, area: Rect) -> Vec<(Pane, Rect)> {
    let width = if arrangement.chart_is_table {
        k_table_width(contents)
    } else {
        k_bars_width(contents, area.width)
    };
    let (chart, plot) = cut_left(area, width);
    if area.width >= SIDE_BY_SIDE_WIDTH && plot.width >= NARROWEST_PLOT {
        return vec![(Pane::Chart, chart), (Pane::Plot, plot)];
    }
    let only = match arrangement.focus {
        Pane::Chart | Pane::Plot => arrangement.focus,
        _ if arrangement.chart_is_table => Pane::Chart,
        _ => Pane::Plot,
    };
    vec![(only, area)]
}

fn k_table_width(contents: Contents) -> u16 {
    const FIGURES: u16 = 74;
    const NAMES: u16 = 12;
    if contents.named > 0 {
        FIGURES + NAMES
    } else {
        FIGURES
    }
}

fn k_bars_width(contents: Contents, room: u16) -> u16 {
    /// From this width a bar can be broad enough to carry its value.
    const ROOMY: u16 = 110;
    /// The title and the legend must fit.
    const NARROWEST: u16 = 32;
    const WIDEST: u16 = 200;
    let slot = if room >= ROOMY { 4 } else { 3 };
    let bars = GIVEN_SLOT * contents.named + slot * contents.found;
    let wanted = cells(AXIS_WIDTH + bars).saturating_add(BORDERS);
    wanted.clamp(NARROWEST, WIDEST).min(minor_share(room) + 1)
}

/// The data beside the scores, or one of them.
fn tables(focus: Pane, area: Rect) -> Vec<(Pane, Rect)> {
    const SCORES_WIDTH: u16 = 44;
    /// From this width the scores can have a bar each.
    const ROOMY: u16 = 130;
    const SCORE_BARS_WIDTH: u16 = 14;
    if area.width < SIDE_BY_SIDE_WIDTH {
        let only = if focus == Pane::Data {
            Pane::Data
        } else {
            Pane::Scores
        };
        return vec![(only, area)];
    }
    let bars = if area.width >= ROOMY {
        SCORE_BARS_WIDTH
    } else {
        0
    };
    let (data, scores) = cut_left(area, area.width - SCORES_WIDTH - bars);
    vec![(Pane::Data, data), (Pane::Scores, scores)]
}
