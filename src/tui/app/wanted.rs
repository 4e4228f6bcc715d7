//! What the present screen needs worked out.

use ratatui::layout::Size;

use super::App;
use crate::analysis::{Choice, Clustering, Study};
use crate::tui::layout::{Pane, View, curve_of, inside_border, list_height, split_map};
use crate::tui::query::{ByAddress, Query, Reply, Sort};

/// The rows scored ahead of the rest change in steps of this many, so that most scrolling needs no new ones.
const SPOT_STEP: usize = 16;

impl App {
    /// The queries whose replies the present screen would show.
    pub(super) fn wanted(&self) -> Vec<Query> {
        let view = self.arrangement.view;
        let mut wanted = Vec::new();
        if view == View::Columns
            && let Some(table) = &self.table
        {
            wanted.push(Query::Histograms(ByAddress::of(table)));
        }
        wanted.extend(self.tree_query());
        let Some((study, clustering)) = self.shown() else {
            return wanted;
        };
        let study = ByAddress::of(study);
        let named = ByAddress::of(&clustering.named);
        if self.sorting.sort != Sort::Input {
            wanted.push(Query::Order(
                study.clone(),
                clustering.clone(),
                self.sorting.sort,
            ));
        }
        if !clustering.has_every_row() && matches!(view, View::Rows | View::Map) {
            let points = self.points_near_view(&study, clustering);
            wanted.push(Query::Spot(study.clone(), named.clone(), points));
        }
        if let Some(earlier) = self.earlier_clustering() {
            wanted.push(Query::Change(ByAddress::of(&earlier.named), named.clone()));
        }
        if matches!(view, View::Clusters | View::Profile) {
            let table = Query::ProfileTable(study.clone(), named.clone());
            if view == View::Profile
                && self.replies.reply_to(&table).is_some()
                && let Some(line) = self.cursor_line().filter(|line| line.is_share)
            {
                wanted.push(Query::CrossTable(study.clone(), named.clone(), line.column));
            }
            wanted.push(table);
        }
        if view == View::Clusters {
            wanted.push(Query::Profiles(study.clone(), clustering.clone()));
            if clustering.stability().is_none()
                && let Some(method) = clustering.method()
            {
                wanted.push(Query::Stability(study.clone(), method, named));
            }
        }
        if let Some(area) = self.layout().area_of(Pane::Map) {
            let (map, _) = split_map(area);
            wanted.extend(self.map_queries(study, clustering, inside_border(map).as_size()));
        }
        wanted
    }

    /// Each needs the reply to the one before it.
    fn map_queries(
        &self,
        study: ByAddress<Study>,
        clustering: &Clustering,
        size: Size,
    ) -> Vec<Query> {
        let mut queries = Vec::new();
        let separation = Query::Separation(study.clone(), ByAddress::of(&clustering.named));
        for query in [Query::Projection(study), separation] {
            let reply = self.replies.reply_to(&query);
            queries.push(query);
            let Some(Reply::Projection(projection)) = reply else {
                break;
            };
            if !projection.shows_little() {
                queries.push(Query::Raster(
                    ByAddress::of(projection),
                    clustering.clone(),
                    size,
                ));
                break;
            }
        }
        queries
    }

    /// The method's k for as far as their branches fit the pane, and always to the one on screen.
    fn tree_query(&self) -> Option<Query> {
        let mut deepest = list_height(self.layout().area_of(Pane::Tree)?);
        if let Choice::Found(_, k) = self.selection.choice {
            deepest = deepest.max(k);
        }
        let outcome = self.outcome()?;
        let method = self.method();
        let mut levels = Vec::new();
        for clustering in &outcome.clusterings {
            let fits = levels.is_empty() || clustering.k() <= deepest;
            if clustering.method() == Some(method) && fits {
                levels.push(ByAddress::of(&clustering.named));
            }
        }
        let study = ByAddress::of(&outcome.study);
        (!levels.is_empty()).then_some(Query::Splits(study, method, levels))
    }

    /// The level of the tree that is the clustering on screen.
    pub fn tree_level(&self) -> Option<usize> {
        curve_of(self.selection.choice)?;
        let flows = &self.replies.splits()?.flows;
        flows.level_of(self.clustering()?.k())
    }

    /// What the one on screen is compared with: where the user came from, or else the one before it.
    fn earlier_clustering(&self) -> Option<&Clustering> {
        let outcome = self.outcome()?;
        let present = self.selection.choice;
        let left = self.selection.came_from.and_then(|it| outcome.find(it));
        let step_before = self.steps().into_iter().rfind(|&step| step < present);
        let before = step_before.and_then(|step| outcome.find(step));
        left.or(before).filter(|it| it.choice != present)
    }

    fn points_near_view(&self, study: &Study, clustering: &Clustering) -> Vec<u32> {
        let visible = self.cursors.rows.visible();
        let first = visible.start / SPOT_STEP * SPOT_STEP;
        let end = study.table.rows().min(first + visible.len() + SPOT_STEP);
        let mut points = Vec::new();
        for place in first..end {
            if let Ok((point, _)) = clustering.locate(&study.features, self.sorting.row_at(place)) {
                points.push(point as u32);
            }
        }
        points
    }
}
