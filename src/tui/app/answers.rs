//! Asking for what the screen needs, and holding the answers for just as long as they apply.

use std::mem::discriminant;
use std::sync::Arc;

use ratatui::layout::Margin;

use super::{App, Effect};
use crate::analysis::Clustering;
use crate::score::RowScore;
use crate::tui::job::{Job, Lane};
use crate::tui::layout::{Pane, View, split_map};
use crate::tui::query::{Answer, ByAddress, Query, Sort};
use crate::words::quoted;

/// At most one query of each kind, with its answer once that has come.
#[derive(Default)]
pub struct Answers(Vec<(Query, Option<Answer>)>);

impl Answers {
    pub fn is_waiting(&self) -> bool {
        self.0.iter().any(|(_, answer)| answer.is_none())
    }

    /// The first answer that `pick` takes.
    pub fn find<'a, T>(&'a self, pick: impl Fn(&'a Answer) -> Option<T>) -> Option<T> {
        self.0.iter().find_map(|(_, answer)| pick(answer.as_ref()?))
    }

    pub fn is_sorting(&self) -> bool {
        self.0
            .iter()
            .any(|(query, answer)| matches!(query, Query::Order(..)) && answer.is_none())
    }

    pub(super) fn forget_order(&mut self) {
        self.0
            .retain(|(query, _)| !matches!(query, Query::Order(..)));
    }
}

impl App {
    /// A point's exact score, from the clustering or from having been scored ahead of the rest.
    pub fn score_of(&self, clustering: &Clustering, point: usize) -> Option<RowScore> {
        clustering.scores.row(point).or_else(|| {
            self.answers.0.iter().find_map(|asked| match asked {
                (Query::Spot(_, of, points), Some(Answer::Spot(scores)))
                    if Arc::ptr_eq(&of.0, &clustering.named) =>
                {
                    points
                        .iter()
                        .position(|&other| other as usize == point)
                        .map(|at| scores[at])
                }
                _ => None,
            })
        })
    }

    pub(super) fn ask(&mut self, query: Query) {
        self.answers
            .0
            .retain(|(other, _)| discriminant(other) != discriminant(&query));
        self.answers.0.push((query.clone(), None));
        self.effects.push(Effect::Start(Job::Ask(query)));
    }

    pub(super) fn ask_for_what_shows(&mut self) {
        let wanted = self.wanted();
        let study = self.study().cloned().map(ByAddress);
        for (query, answer) in std::mem::take(&mut self.answers.0) {
            let stays = match &query {
                Query::Search(_) | Query::Command { .. } | Query::Histograms(_) => true,
                // Dear to redo, and good for every k.
                Query::Projection(of) => study.as_ref() == Some(of),
                _ => wanted.contains(&query),
            };
            match (stays, answer) {
                (true, answer) => self.answers.0.push((query, answer)),
                (false, None) => self
                    .effects
                    .push(Effect::Stop(Lane::Query(discriminant(&query)))),
                (false, Some(_)) => {}
            }
        }
        for query in wanted {
            if self.answers.0.iter().all(|(asked, _)| *asked != query) {
                self.ask(query);
            }
        }
    }

    fn wanted(&self) -> Vec<Query> {
        let histograms = self
            .table
            .clone()
            .filter(|_| self.view == View::Columns)
            .map(|table| Query::Histograms(ByAddress(table)));
        let (Some((study, clustering)), Some(outcome)) = (self.shown(), self.outcome()) else {
            return histograms.into_iter().collect();
        };
        let (study, named) = (
            || ByAddress(Arc::clone(study)),
            || ByAddress(Arc::clone(&clustering.named)),
        );

        let before = outcome
            .clusterings
            .iter()
            .rfind(|other| other.choice < self.choice);
        let from = self
            .came_from
            .and_then(|choice| outcome.find(choice))
            .or(before)
            .filter(|from| from.choice != self.choice);
        let map = self
            .layout()
            .area_of(Pane::Map)
            .map(|area| split_map(area).0.inner(Margin::new(1, 1)).as_size());
        let projection = self.answers.0.iter().find_map(|asked| match asked {
            (Query::Projection(of), Some(Answer::Projection(projection))) if *of == study() => {
                Some(ByAddress(Arc::clone(projection)))
            }
            _ => None,
        });
        let queries = [
            histograms,
            (self.sort != Sort::Input)
                .then(|| Query::Order(study(), clustering.clone(), self.sort)),
            self.spot_points(clustering)
                .map(|points| Query::Spot(study(), named(), points)),
            from.map(|from| Query::Change(ByAddress(Arc::clone(&from.named)), named())),
            (self.view == View::Clusters).then(|| Query::Profiles(study(), clustering.clone())),
            map.map(|_| Query::Projection(study())),
            projection
                .zip(map)
                .map(|(projection, size)| Query::Raster(projection, clustering.clone(), size)),
        ];
        queries.into_iter().flatten().collect()
    }

    /// Under an estimate, the points of the rows in view and near it. The set changes in
    /// steps, so that most scrolling needs no new one.
    fn spot_points(&self, clustering: &Clustering) -> Option<Vec<u32>> {
        const STEP: usize = 16;
        let study = self.study().filter(|_| {
            !clustering.scores.is_exact() && matches!(self.view, View::Rows | View::Map)
        })?;
        let visible = self.rows.visible();
        let first = visible.start / STEP * STEP;
        let places = first..study.table.rows().min(first + visible.len() + STEP);
        Some(
            places
                .filter_map(|place| {
                    Some(
                        clustering
                            .locate(&study.features, self.row_at(place))
                            .ok()?
                            .0 as u32,
                    )
                })
                .collect(),
        )
    }

    pub(super) fn receive(&mut self, query: Query, answer: Answer) {
        // Keys may have changed what is wanted since the queries were last looked over.
        self.ask_for_what_shows();
        let Some(at) = self
            .answers
            .0
            .iter()
            .position(|(asked, answer)| *asked == query && answer.is_none())
        else {
            return;
        };
        match &answer {
            Answer::Order(order) => self.set_order(Some(Arc::clone(order))),
            Answer::Found(Some(row)) => {
                self.go_to_row(*row);
                if self.view == View::Clusters {
                    self.show(View::Rows);
                }
            }
            Answer::Found(None) => {
                self.message = Some(format!("No row has {}.", quoted(&self.search)))
            }
            Answer::Command(command) => {
                self.message = Some(format!("Copied: {command}"));
                self.effects.push(Effect::Copy(command.clone()));
            }
            _ => {}
        }
        self.answers.0[at].1 = Some(answer);
    }
}
