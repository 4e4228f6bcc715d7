//! Asking for what the screen needs, and holding the replies for just as long as they apply.

use std::mem::discriminant;
use std::sync::Arc;

use ratatui::layout::Size;

use super::{App, Effect, Prompt};
use crate::analysis::profile::{CrossTable, ProfileTable};
use crate::analysis::{Clustering, Profile, Projection};
use crate::score::RowScore;
use crate::tui::job::{Job, Lane};
use crate::tui::layout::View;
use crate::tui::query::{Histogram, Query, Raster, Reply, Splits};
use crate::words::quoted;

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

    pub(super) fn reply_to(&self, query: &Query) -> Option<&Reply> {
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

    /// The latest of this size. Just after a step, it is still that of the k before.
    pub fn raster(&self, size: Size) -> Option<&Raster> {
        self.last_raster
            .as_deref()
            .filter(|raster| raster.size == size)
    }

    pub(super) fn forget_raster(&mut self) {
        self.last_raster = None;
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
            if self.outlasts_its_screen(&exchange) || wanted.contains(&exchange.query) {
                self.replies.exchanges.push(exchange);
            } else if exchange.reply.is_none() {
                let lane = Lane::Query(discriminant(&exchange.query));
                self.effects.push(Effect::Stop(lane));
            }
        }
        for query in wanted {
            if self.replies.exchanges.iter().all(|it| it.query != query) {
                self.ask(query);
            }
        }
    }

    fn outlasts_its_screen(&self, exchange: &Exchange) -> bool {
        match &exchange.query {
            Query::Search(_) | Query::Histograms(_) => true,
            // Once answered, it would only keep its study from being freed.
            Query::Command { .. } => exchange.reply.is_none(),
            Query::Suggestions(..) => matches!(self.dialog.prompt, Some(Prompt::Name(_))),
            // Dear to redo, and good for every k.
            Query::Projection(of) => self.study().is_some_and(|study| Arc::ptr_eq(study, &of.0)),
            _ => false,
        }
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
