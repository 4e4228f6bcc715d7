//! The cursors in the rows, the clusters, the columns, the profile and the tree.

use std::ops::{Range, RangeInclusive};

use ratatui::layout::Rect;

use super::App;
use crate::analysis::profile::ProfileLine;
use crate::tui::layout::{self, Pane, View};
use crate::tui::page;

#[derive(Default)]
pub struct Cursors {
    pub rows: Cursor,
    pub clusters: Cursor,
    pub columns: Cursor,
    pub branches: Cursor,
    pub profile: Cursor,
    /// How far the cluster's detail is scrolled.
    pub detail_top: usize,
    /// How far the data table is scrolled sideways.
    pub first_column: usize,
    /// The same for the cross-table beside the list of clusters.
    pub first_crossed: usize,
}

/// A place in a list, and the part of the list in view.
#[derive(Clone, Copy, Default)]
pub struct Cursor {
    pub at: usize,
    pub(super) top: usize,
    height: usize,
    length: usize,
}

impl Cursor {
    pub fn visible(&self) -> Range<usize> {
        self.top..self.length.min(self.top + self.height)
    }

    /// Its line in a pane whose first line has the headings.
    pub fn line(&self) -> usize {
        self.at - self.top + 1
    }

    fn fit(&mut self, length: usize, height: usize) {
        self.length = length;
        self.height = height.max(1);
        self.at = self.at.min(length.saturating_sub(1));
        let last_top = length.saturating_sub(self.height);
        let first_top_with_cursor = self.at.saturating_sub(self.height - 1);
        self.top = self.top.min(last_top).clamp(first_top_with_cursor, self.at);
    }
}

/// So many halves of a page, and at least a line.
pub(super) fn page_step(halves: isize, height: usize) -> isize {
    halves.signum() * (halves.abs() * height as isize / 2).max(1)
}

impl App {
    pub fn cursor_row(&self) -> usize {
        self.sorting.row_at(self.cursors.rows.at)
    }

    pub fn cursor_cluster(&self) -> Option<usize> {
        let at = self.cursors.clusters.at;
        (at < self.clustering()?.k()).then_some(at)
    }

    pub fn cursor_line(&self) -> Option<&ProfileLine> {
        self.replies
            .profile_table()?
            .lines
            .get(self.cursors.profile.at)
    }

    /// How many levels the cross-table under the profile has, if there is one.
    fn cross_table_lines(&self) -> Option<usize> {
        Some(self.replies.cross_table()?.levels.len())
    }

    /// The heat map's area and the cross-table's.
    pub fn split_profile(&self) -> (Rect, Rect) {
        let area = self.layout().area_of(Pane::Profile).unwrap_or_default();
        layout::split_profile(area, self.cross_table_lines(), self.arrangement)
    }

    /// The lines of the profile that are the levels of the cursor's category.
    pub(super) fn lines_of_levels(&self) -> Option<RangeInclusive<usize>> {
        let column = self
            .cursor_line()
            .filter(|line| line.level.is_some())?
            .column;
        let lines = &self.replies.profile_table()?.lines;
        let first = lines.iter().position(|line| line.column == column)?;
        let last = lines.iter().rposition(|line| line.column == column)?;
        Some(first..=last)
    }

    pub(super) fn keep_cursors_in_view(&mut self) {
        if self.arrangement.view != View::Profile || self.lines_of_levels().is_none() {
            self.arrangement.is_in_cross_table = false;
        }
        let placed = self.layout();
        let area_of = |pane| placed.area_of(pane).unwrap_or_default();
        let zoomed = self.arrangement.zoomed;
        if let Some(table) = &self.table {
            let data = layout::list_height(area_of(Pane::Data));
            let scores = layout::list_height(area_of(Pane::Scores));
            self.cursors.rows.fit(table.rows(), data.max(scores));

            let area = area_of(Pane::Columns);
            let reading = match self.study() {
                Some(study) if !area.is_empty() => page::reading_lines(study, area).len(),
                _ => 1,
            };
            let (_, list) = layout::split_columns(area, reading, zoomed);
            self.cursors
                .columns
                .fit(table.columns.len(), layout::list_height(list));
            self.cursors.first_column = self.cursors.first_column.min(table.columns.len() - 1);
        }
        if let Some(splits) = self.replies.splits() {
            let height = layout::list_height(area_of(Pane::Tree));
            self.cursors
                .branches
                .fit(splits.flows.branches.len(), height);
        }
        if let Some(k) = self.clustering().map(|clustering| clustering.k()) {
            let height = layout::list_height(area_of(Pane::Clusters));
            self.cursors.clusters.fit(k, height);
            self.cursors.first_crossed = self.cursors.first_crossed.min(k - 1);
        }
        if let Some(table) = self.replies.profile_table() {
            let (heat, _) = self.split_profile();
            self.cursors
                .profile
                .fit(table.lines.len(), layout::list_height(heat));
        }
        if self.arrangement.focus != Pane::Detail {
            self.cursors.detail_top = 0;
        }
    }

    fn cursor(&mut self) -> &mut Cursor {
        match self.arrangement.view {
            View::Rows | View::Map => &mut self.cursors.rows,
            View::Clusters => &mut self.cursors.clusters,
            View::Profile => &mut self.cursors.profile,
            View::Tree => &mut self.cursors.branches,
            View::Columns => &mut self.cursors.columns,
        }
    }

    /// Sideways: through the clusters where they stand side by side or one at a time, else the table.
    pub(super) fn pan(&mut self, step: isize) {
        let is_crossed = self.clustering().is_some_and(|it| it.comparison.is_some());
        let place = match self.arrangement.view {
            _ if is_crossed && self.arrangement.focus == Pane::Clusters => {
                &mut self.cursors.first_crossed
            }
            View::Clusters | View::Profile => &mut self.cursors.clusters.at,
            _ => &mut self.cursors.first_column,
        };
        *place = place.saturating_add_signed(step);
    }

    fn scroll_detail(&mut self, step: isize) {
        // The replies may still be those of the k before the last key.
        self.ask_for_what_shows();
        let most = self.detail_text().map_or(0, |text| text.overflow());
        let top = self.cursors.detail_top.min(most);
        self.cursors.detail_top = top.saturating_add_signed(step).min(most);
    }

    pub(super) fn move_cursor(&mut self, step: isize) {
        if self.arrangement.focus == Pane::Detail {
            return self.scroll_detail(step);
        }
        if self.arrangement.is_in_cross_table
            && let Some(levels) = self.lines_of_levels()
        {
            let at = self.cursors.profile.at.saturating_add_signed(step);
            self.cursors.profile.at = at.clamp(*levels.start(), *levels.end());
            return;
        }
        let cursor = self.cursor();
        cursor.at = cursor
            .at
            .saturating_add_signed(step)
            .min(cursor.length.saturating_sub(1));
    }

    pub(super) fn turn_page(&mut self, halves: isize) {
        if self.arrangement.focus == Pane::Detail {
            let area = self.layout().area_of(Pane::Detail).unwrap_or_default();
            return self.scroll_detail(page_step(halves, layout::list_height(area)));
        }
        if self.arrangement.is_in_cross_table {
            let (_, area) = self.split_profile();
            return self.move_cursor(page_step(halves, layout::list_height(area)));
        }
        let cursor = self.cursor();
        let step = page_step(halves, cursor.height);
        cursor.top = cursor.top.saturating_add_signed(step);
        self.move_cursor(step);
    }

    pub(super) fn go_to_row(&mut self, row: usize) {
        self.cursors.rows.at = self.sorting.place_of(row);
    }
}
