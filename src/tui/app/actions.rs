//! What each key does.

use std::sync::Arc;

use super::cursor::Landing;
use super::{App, Effect, Page, Prompt};
use crate::tui::job::Lane;
use crate::tui::keys::{self, Action, Key};
use crate::tui::layout::{Pane, View};
use crate::tui::query::{ByAddress, Query, Sort};
use crate::tui::view;

impl App {
    pub(super) fn press(&mut self, key: Key) {
        self.message = None;
        match (keys::action_for(key), key) {
            // These work whatever is open.
            (Some(Action::Quit), Key::Control(_)) => self.effects.push(Effect::Exit(Ok(0))),
            (Some(Action::Suspend), _) => self.effects.push(Effect::Suspend),
            (Some(Action::Repaint), _) => self.effects.push(Effect::Repaint),
            (action, _) => match (self.prompt.take(), self.page, action) {
                (Some(prompt), ..) => self.type_key(prompt, key),
                (None, Some((page, top)), Some(action)) => self.act_on_page(page, top, action),
                (None, None, Some(action)) => self.act(action),
                (None, _, None) => {}
            },
        }
    }

    fn act_on_page(&mut self, page: Page, top: usize, action: Action) {
        let body = self.layout().body;
        let step = match action {
            Action::Move(step) | Action::Vertical(step) => step,
            Action::Page(halves) => halves * body.height.saturating_sub(2) as isize / 2,
            _ => {
                self.page = None;
                let reopens = matches!(
                    (page, action),
                    (Page::Help, Action::Help) | (Page::Verdict, Action::Verdict)
                );
                if !reopens && !matches!(action, Action::Back | Action::Open) {
                    self.act(action);
                }
                return;
            }
        };
        self.page = Some((
            page,
            top.saturating_add_signed(step)
                .min(view::page_overflow(self, page, body)),
        ));
    }

    fn act(&mut self, action: Action) {
        match action {
            Action::StepK(step) => self.step_k(step),
            // A table of k grows downward, a chart upward.
            Action::Vertical(step) if self.focus == Pane::Chart && self.chart_is_table => {
                self.step_k(step)
            }
            Action::Vertical(step) if matches!(self.focus, Pane::Chart | Pane::Plot) => {
                self.step_k(-step)
            }
            Action::Vertical(step) | Action::Move(step) => self.move_cursor(step),
            Action::Best => {
                (self.has_moved, self.came_from) = (false, None);
                self.settle_choice();
            }
            Action::Page(halves) => self.turn_page(halves),
            Action::Pan(step) => self.first_column = self.first_column.saturating_add_signed(step),
            Action::Sort => {
                let sort = match self.sort {
                    Sort::Input => Sort::Cluster,
                    Sort::Cluster => Sort::Worst,
                    Sort::Worst => Sort::Input,
                };
                self.sort_by(sort, Landing::Top);
            }
            Action::Search => self.prompt = Some(Prompt::Search(String::new())),
            Action::FindNext { backward } => self.find_next(backward),
            Action::Focus(step) => {
                let panes = self.view.panes();
                let at = panes
                    .iter()
                    .position(|&pane| pane == self.focus)
                    .unwrap_or(0);
                self.focus = panes[(at + panes.len()).saturating_add_signed(step) % panes.len()];
            }
            Action::Show(view) => self.show(view),
            Action::Zoom => self.zoomed = !self.zoomed,
            Action::ChartTable => {
                self.chart_is_table = !self.chart_is_table;
                if self.layout().area_of(Pane::Chart).is_none() {
                    self.show(View::Rows);
                }
            }
            Action::Open => self.open(),
            Action::Verdict => self.page = Some((Page::Verdict, 0)),
            Action::Help => self.page = Some((Page::Help, 0)),
            Action::Metric => self.next_metric(),
            Action::Scale => self.next_scale(),
            Action::Missing => self.next_missing(),
            Action::ToggleFeature => self.toggle_feature(),
            Action::ToggleKMeans => self.toggle_kmeans(),
            Action::Exclude => self.exclude(false),
            Action::ExcludeCluster => self.exclude(true),
            Action::Undo => self.undo(),
            Action::Export => self.begin_export(),
            Action::CopyCommand => self.copy_command(),
            Action::Back if self.is_exporting => self.effects.push(Effect::Stop(Lane::Export)),
            Action::Back if self.zoomed || self.chart_is_table => {
                (self.zoomed, self.chart_is_table) = (false, false)
            }
            Action::Back => self.show(View::Rows),
            Action::Quit if self.is_exporting && !self.quits_after_export => {
                self.quits_after_export = true;
                self.message =
                    Some("Quitting once the export is written. q again drops it.".to_owned());
            }
            Action::Quit => self.effects.push(Effect::Exit(Ok(0))),
            Action::Suspend | Action::Repaint => {}
        }
    }

    pub(super) fn show(&mut self, view: View) {
        (self.view, self.focus, self.zoomed) = (view, view.panes()[0], false);
    }

    fn open(&mut self) {
        match (self.focus, self.cursor_cluster()) {
            (Pane::Chart, _) => self.chart_is_table = !self.chart_is_table,
            (Pane::Columns, _) => self.toggle_labels(),
            (Pane::Clusters, Some(cluster)) => {
                self.sort_by(Sort::Cluster, Landing::Cluster(cluster));
                (self.view, self.focus) = (View::Rows, Pane::Data);
            }
            (Pane::Map, _) => (self.view, self.focus) = (View::Rows, Pane::Data),
            _ => {}
        }
    }

    fn copy_command(&mut self) {
        if let Some((study, clustering)) = self.shown() {
            let (study, clustering) = (
                ByAddress(Arc::clone(study)),
                ByAddress(Arc::clone(&clustering.named)),
            );
            self.ask(Query::Command {
                input: self.input.clone(),
                study,
                clustering,
                ascii: self.theme.ascii,
            });
        }
    }
}
