//! The cursors in the rows, the clusters and the columns.

use std::ops::Range;
use std::sync::Arc;

use super::App;
use crate::tui::layout::{Pane, View};
use crate::tui::query::{ByAddress, Order, Query, Search, Sort, places_after};
use crate::tui::view;
use crate::words::quoted;

/// A place in a list, and the part of the list in view.
#[derive(Clone, Copy, Default)]
pub struct Cursor {
    pub at: usize,
    top: usize,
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
        (self.length, self.height) = (length, height.max(1));
        self.at = self.at.min(length.saturating_sub(1));
        self.top = self
            .top
            .min(length.saturating_sub(self.height))
            .clamp(self.at.saturating_sub(self.height - 1), self.at);
    }
}

#[derive(Clone, Copy)]
pub enum Landing {
    Top,
    Cluster(usize),
}

impl App {
    pub fn row_at(&self, place: usize) -> usize {
        self.order
            .as_ref()
            .map_or(place, |order| order.rows[place] as usize)
    }

    pub fn cursor_row(&self) -> usize {
        self.row_at(self.rows.at)
    }

    pub fn cursor_cluster(&self) -> Option<usize> {
        self.clustering()?
            .appearance
            .order
            .get(self.clusters.at)
            .copied()
    }

    pub(super) fn keep_cursors_in_view(&mut self) {
        let layout = self.layout();
        let height = |pane| {
            layout
                .area_of(pane)
                .map_or(0, |area| view::list_height(self, pane, area))
        };
        let (rows, clusters, columns) = (
            height(Pane::Data).max(height(Pane::Scores)),
            height(Pane::Clusters),
            height(Pane::Columns),
        );
        if let Some(table) = &self.table {
            self.rows
                .fit(table.rows(), if self.view == View::Rows { rows } else { 1 });
            self.columns.fit(table.columns.len(), columns);
            self.first_column = self.first_column.min(table.columns.len() - 1);
        }
        if let Some(k) = self.clustering().map(|clustering| clustering.k()) {
            self.clusters.fit(k, clusters);
        }
    }

    fn cursor(&mut self) -> &mut Cursor {
        match self.view {
            View::Rows | View::Map => &mut self.rows,
            View::Clusters => &mut self.clusters,
            View::Columns => &mut self.columns,
        }
    }

    pub(super) fn move_cursor(&mut self, step: isize) {
        let cursor = self.cursor();
        cursor.at = cursor
            .at
            .saturating_add_signed(step)
            .min(cursor.length.saturating_sub(1));
    }

    pub(super) fn turn_page(&mut self, halves: isize) {
        let cursor = self.cursor();
        let step = halves.signum() * (halves.abs() * cursor.height as isize / 2).max(1);
        cursor.top = cursor.top.saturating_add_signed(step);
        self.move_cursor(step);
    }

    pub(super) fn go_to_row(&mut self, row: usize) {
        self.rows.at = self
            .order
            .as_ref()
            .map_or(row, |order| order.places[row] as usize);
    }

    pub(super) fn sort_by(&mut self, sort: Sort, landing: Landing) {
        (self.sort, self.landing) = (sort, Some(landing));
        self.answers.forget_order();
        if sort == Sort::Input {
            self.landing = None;
            self.set_order(None);
        }
    }

    /// The cursor keeps its row, unless it was sent somewhere or is watching the top of a sorted list.
    pub(super) fn set_order(&mut self, order: Option<Arc<Order>>) {
        let (row, watches_top) = (self.cursor_row(), self.rows.at == 0 && order.is_some());
        let offset = self.rows.at.saturating_sub(self.rows.top);
        self.order = order;
        match (self.landing.take(), self.clustering()) {
            (Some(Landing::Cluster(cluster)), Some(clustering)) => {
                let before = clustering
                    .appearance
                    .order
                    .iter()
                    .take_while(|&&other| other != cluster);
                self.rows.at = before
                    .map(|&other| clustering.partition().sizes()[other])
                    .sum();
                self.rows.top = self.rows.at;
            }
            (None, _) if !watches_top => {
                self.go_to_row(row);
                self.rows.top = self.rows.at.saturating_sub(offset);
            }
            _ => self.rows.at = 0,
        }
    }

    pub(super) fn find_next(&mut self, backward: bool) {
        let Some(table) = self.table.clone().filter(|_| !self.search.is_empty()) else {
            return;
        };
        if self.view == View::Columns {
            let wanted = self.search.to_lowercase();
            let mut places = places_after(self.columns.at, table.columns.len(), backward);
            match places.find(|&at| table.columns[at].name.to_lowercase().contains(&wanted)) {
                Some(at) => self.columns.at = at,
                None => {
                    self.message = Some(format!("No column's name has {}.", quoted(&self.search)))
                }
            }
        } else {
            let search = Search {
                table: ByAddress(table),
                order: self.order.clone().map(ByAddress),
                text: self.search.clone(),
                from: self.rows.at,
                backward,
            };
            self.ask(Query::Search(search));
        }
    }
}
