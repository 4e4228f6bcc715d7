//! Asking for what the screen needs, and holding the replies for just as long as they apply.

use std::mem::discriminant;
use std::sync::Arc;

use ratatui::layout::Size;

use super::{App, Effect, Prompt};
use crate::analysis::profile::{CrossTable, ProfileTable};
use crate::analysis::{Choice, Clustering, Profile, Projection, Study};
use crate::score::RowScore;
use crate::tui::job::{Job, Lane};
use crate::tui::layout::{Pane, View, curve_of, inside_border, list_height, split_map};
use crate::tui::query::{ByAddress, Histogram, Query, Reply, Sort, Splits};
use crate::tui::raster::Raster;
use crate::words::quoted;

/// The rows scored ahead of the rest change in steps of this many, so that most scrolling needs no new ones.
const SPOT_STEP: usize = 16;

struct Exchange {
    query: Query,
    reply: Option<Reply>,
}

/// At most one query of each kind, with its reply once that has come.
#[derive(Default)]
pub struct Replies {
    exchanges: Vec<Exchange>,
    /// It stays until the next has come, or a step of k would wipe the map and send all of it again.
    last_raster: Option<Arc<Raster>>,
}

impl Replies {
    fn received(&self) -> impl Iterator<Item = &Reply> {
        self.exchanges.iter().filter_map(|it| it.reply.as_ref())
    }

    fn pending(&self) -> impl Iterator<Item = &Query> {
        self.exchanges
            .iter()
            .filter(|it| it.reply.is_none())
            .map(|it| &it.query)
    }

    fn reply_to(&self, query: &Query) -> Option<&Reply> {
        self.exchanges
            .iter()
            .find(|it| it.query == *query)?
            .reply
            .as_ref()
    }

    pub fn is_waiting(&self) -> bool {
        self.pending().next().is_some()
    }

    pub fn is_sorting(&self) -> bool {
        self.pending()
            .any(|query| matches!(query, Query::Order(..)))
    }

    pub fn is_resampling(&self) -> bool {
        self.pending()
            .any(|query| matches!(query, Query::Stability(..)))
    }

    fn stability(&self) -> Option<&[f64]> {
        self.received().find_map(|reply| match reply {
            Reply::Stability(stability) => Some(stability.as_slice()),
            _ => None,
        })
    }

    pub fn change(&self) -> Option<&str> {
        self.received().find_map(|reply| match reply {
            Reply::Change(change) => Some(change.as_str()),
            _ => None,
        })
    }

    pub fn profiles(&self) -> Option<&[Profile]> {
        self.received().find_map(|reply| match reply {
            Reply::Profiles(profiles) => Some(profiles.as_slice()),
            _ => None,
        })
    }

    pub fn profile_table(&self) -> Option<&ProfileTable> {
        self.received().find_map(|reply| match reply {
            Reply::ProfileTable(table) => Some(table),
            _ => None,
        })
    }

    pub fn cross_table(&self) -> Option<&CrossTable> {
        self.received().find_map(|reply| match reply {
            Reply::CrossTable(table) => table.as_ref(),
            _ => None,
        })
    }

    pub fn projection(&self) -> Option<&Projection> {
        self.received().find_map(|reply| match reply {
            Reply::Projection(it) if !it.shows_little() => Some(it.as_ref()),
            _ => None,
        })
    }

    /// Of the present projection at this size. For a moment after a step, it is still of the k before.
    pub fn raster(&self, size: Size) -> Option<&Raster> {
        let raster = self.last_raster.as_deref()?;
        let is_of_projection = std::ptr::eq(&*raster.projection, self.projection()?);
        (is_of_projection && raster.size == size).then_some(raster)
    }

    pub fn splits(&self) -> Option<&Splits> {
        self.received().find_map(|reply| match reply {
            Reply::Splits(splits) => Some(splits),
            _ => None,
        })
    }

    pub fn histograms(&self) -> Option<&[Histogram]> {
        self.received().find_map(|reply| match reply {
            Reply::Histograms(histograms) => Some(histograms.as_slice()),
            _ => None,
        })
    }

    fn spot_score(&self, clustering: &Clustering, point: usize) -> Option<RowScore> {
        for exchange in &self.exchanges {
            if let Query::Spot(_, of, points) = &exchange.query
                && let Some(Reply::Spot(scores)) = &exchange.reply
                && Arc::ptr_eq(&of.0, &clustering.named)
            {
                let at = points.iter().position(|&other| other as usize == point)?;
                return Some(scores[at]);
            }
        }
        None
    }

    pub(super) fn forget_order(&mut self) {
        self.exchanges
            .retain(|it| !matches!(it.query, Query::Order(..)));
    }
}

impl App {
    /// A point's score, from the clustering or from having been scored ahead of the rest.
    pub fn score_of(&self, clustering: &Clustering, point: usize) -> Option<RowScore> {
        clustering
            .row_score(point)
            .or_else(|| self.replies.spot_score(clustering, point))
    }

    /// Of each cluster on screen. The analysis works out only the answer's.
    pub fn stability(&self) -> Option<&[f64]> {
        self.clustering()?.stability().or(self.replies.stability())
    }

    pub(super) fn ask(&mut self, query: Query) {
        let exchanges = &mut self.replies.exchanges;
        exchanges.retain(|it| discriminant(&it.query) != discriminant(&query));
        exchanges.push(Exchange {
            query: query.clone(),
            reply: None,
        });
        self.start(Job::Ask(query));
    }

    pub(super) fn ask_for_what_shows(&mut self) {
        let wanted = self.wanted();
        for exchange in std::mem::take(&mut self.replies.exchanges) {
            if self.outlasts_its_screen(&exchange.query) || wanted.contains(&exchange.query) {
                self.replies.exchanges.push(exchange);
            } else if exchange.reply.is_none() {
                self.effects.push(Effect::Stop(Lane::of(&exchange.query)));
            }
        }
        for query in wanted {
            if self.replies.exchanges.iter().all(|it| it.query != query) {
                self.ask(query);
            }
        }
    }

    fn outlasts_its_screen(&self, query: &Query) -> bool {
        match query {
            Query::Search(_) | Query::Command { .. } | Query::Histograms(_) => true,
            Query::Suggestions(..) => matches!(self.dialog.prompt, Some(Prompt::Name(_))),
            // Dear to redo, and good for every k.
            Query::Projection(of) => self.study().is_some_and(|study| Arc::ptr_eq(study, &of.0)),
            _ => false,
        }
    }

    /// The queries whose replies the present screen would show.
    fn wanted(&self) -> Vec<Query> {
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
        wanted.extend(self.every_row_query());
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

    pub(super) fn receive(&mut self, query: Query, reply: Reply) {
        // Keys may have changed what is wanted since the queries were last looked over.
        self.ask_for_what_shows();
        let mut exchanges = self.replies.exchanges.iter();
        let Some(at) = exchanges.position(|it| it.query == query && it.reply.is_none()) else {
            return;
        };
        match &reply {
            Reply::Order(order) => self.set_order(Some(Arc::clone(order))),
            Reply::Raster(raster) => self.replies.last_raster = Some(Arc::clone(raster)),
            Reply::EveryRow(scored) => self.keep_rows(scored.clone()),
            Reply::Found(Some(row)) => {
                self.go_to_row(*row);
                if self.arrangement.view == View::Clusters {
                    self.arrangement.show(View::Rows);
                }
            }
            Reply::Found(None) => self.say(format!("No row has {}.", quoted(&self.dialog.search))),
            Reply::Suggestions(names) => self.suggest(names),
            Reply::Command(command) => {
                self.say(format!("Copied: {command}"));
                self.effects.push(Effect::Copy(command.clone()));
            }
            _ => {}
        }
        let is_profile = matches!(reply, Reply::ProfileTable(_));
        self.replies.exchanges[at].reply = Some(reply);
        if is_profile && self.dialog.search_awaits_profile {
            self.dialog.search_awaits_profile = false;
            if self.arrangement.view == View::Profile {
                self.find_next(false);
            }
        }
    }
}
