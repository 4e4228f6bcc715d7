//! The order in which the rows are listed.

use std::sync::Arc;

use super::App;
use crate::analysis::Clustering;
use crate::tui::query::{Order, Sort};

#[derive(Default)]
pub struct Sorting {
    pub sort: Sort,
    /// `None` is the input's order.
    pub(super) order: Option<Arc<Order>>,
    landing: Option<Landing>,
}

/// Where the cursor goes once the rows are sorted.
#[derive(Clone, Copy)]
pub enum Landing {
    Top,
    Cluster(usize),
}

impl Sorting {
    pub fn row_at(&self, place: usize) -> usize {
        self.order
            .as_ref()
            .map_or(place, |order| order.rows[place] as usize)
    }

    pub(super) fn place_of(&self, row: usize) -> usize {
        self.order
            .as_ref()
            .map_or(row, |order| order.places[row] as usize)
    }
}

impl App {
    pub(super) fn sort_by(&mut self, sort: Sort, landing: Landing) {
        self.sorting.sort = sort;
        self.replies.forget_order();
        if sort == Sort::Input {
            self.sorting.landing = None;
            self.set_order(None);
        } else {
            self.sorting.landing = Some(landing);
        }
    }

    /// The cursor keeps its row, unless it was sent somewhere or is watching the top of a sorted list.
    pub(super) fn set_order(&mut self, order: Option<Arc<Order>>) {
        let row = self.cursor_row();
        let mut cursor = self.cursors.rows;
        let watches_top = cursor.at == 0 && order.is_some();
        self.sorting.order = order;
        match (self.sorting.landing.take(), self.clustering()) {
            (Some(Landing::Cluster(cluster)), Some(clustering)) => {
                cursor.at = rows_before(clustering, cluster);
                cursor.top = cursor.at;
            }
            (None, _) if !watches_top => {
                let lines_above = cursor.at.saturating_sub(cursor.top);
                cursor.at = self.sorting.place_of(row);
                cursor.top = cursor.at.saturating_sub(lines_above);
            }
            _ => cursor.at = 0,
        }
        self.cursors.rows = cursor;
    }
}

/// The rows of the clusters that are listed before this one.
fn rows_before(clustering: &Clustering, cluster: usize) -> usize {
    let sizes = clustering.partition().sizes();
    let listed = clustering.appearance.order.iter();
    listed
        .take_while(|&&other| other != cluster)
        .map(|&other| sizes[other])
        .sum()
}
