//! What each key does.

use super::cursor::page_step;
use super::export::ExportState;
use super::sorting::Landing;
use super::{App, Effect, Prompt};
use crate::tui::job::Lane;
use crate::tui::keys::{self, Action, Key};
use crate::tui::layout::{Pane, View};
use crate::tui::page::Page;
use crate::tui::query::{ByAddress, Query, Sort};

impl App {
    pub(super) fn press(&mut self, key: Key) {
        self.dialog.message = None;
        let action = keys::action_for(key);
        // These work whatever is open.
        match (action, key) {
            (Some(Action::Quit), Key::Control(_)) => return self.effects.push(Effect::Exit(Ok(0))),
            (Some(Action::Suspend), _) => return self.effects.push(Effect::Suspend),
            (Some(Action::Repaint), _) => return self.effects.push(Effect::Repaint),
            _ => {}
        }
        if let ExportState::Checking { held_keys } = &mut self.export {
            held_keys.push(key);
        } else if let Some(prompt) = self.dialog.prompt.take() {
            self.type_key(prompt, key);
        } else if let Some(action) = action {
            self.export_subject = None;
            match self.dialog.page {
                Some((page, top)) => self.act_on_page(page, top, action),
                None => self.act(action),
            }
        }
    }

    fn act_on_page(&mut self, page: Page, top: usize, action: Action) {
        let text = self.page_text(page);
        let step = match action {
            Action::Move(step) | Action::Vertical(step) => step,
            Action::Page(halves) => page_step(halves, text.height),
            _ => return self.close_page(page, action),
        };
        let top = top.saturating_add_signed(step).min(text.overflow());
        self.dialog.page = Some((page, top));
    }

    /// Any key that does not scroll closes the page, and most then do their usual work.
    fn close_page(&mut self, page: Page, action: Action) {
        self.dialog.page = None;
        let opener = match page {
            Page::Help => Action::Help,
            Page::Verdict => Action::Verdict,
            Page::Row(_) => Action::OpenRow,
        };
        if ![opener, Action::Back, Action::Open].contains(&action) {
            self.act(action);
        }
    }

    fn act(&mut self, action: Action) {
        match action {
            Action::StepK(step) => self.step_k(step),
            Action::Vertical(step) => self.move_vertically(step),
            Action::Move(step) => self.move_cursor(step),
            Action::Answer => self.follow_answer(),
            Action::Page(halves) => self.turn_page(halves),
            Action::Pan(step) => self.pan(step),
            Action::Sort => self.sort_by(self.sorting.sort.next(), Landing::Top),
            Action::Search => self.dialog.prompt = Some(Prompt::Search(String::new())),
            Action::FindNext { backward } => self.find_next(backward),
            Action::Focus(step) => self.move_focus(step),
            Action::Show(view) => self.arrangement.show(view),
            Action::Zoom => self.arrangement.zoomed = !self.arrangement.zoomed,
            Action::ChartTable => self.toggle_chart_table(),
            Action::Open => self.open(),
            Action::OpenRow => self.open_row(),
            Action::Name => self.begin_naming(),
            Action::Verdict => self.dialog.page = Some((Page::Verdict, 0)),
            Action::Help => self.dialog.page = Some((Page::Help, 0)),
            Action::Method => self.next_method(),
            Action::Metric => self.next_metric(),
            Action::Scale => self.next_scale(),
            Action::Components => self.next_components(),
            Action::Log => self.toggle_log(),
            Action::Missing => self.next_missing(),
            Action::ToggleFeature => self.toggle_feature(),
            Action::ToggleMethod => self.toggle_method(),
            Action::Exclude => self.exclude_at_cursor(),
            Action::ExcludeCluster => self.exclude_cursor_cluster(),
            Action::Undo => self.undo(),
            Action::Export => self.begin_export(),
            Action::CopyCommand => self.copy_command(),
            Action::Back => self.back(),
            Action::Quit => self.quit(),
            Action::Suspend | Action::Repaint => {}
        }
    }

    fn move_vertically(&mut self, step: isize) {
        match self.arrangement.focus {
            // A table of k grows downward, a chart upward.
            Pane::Chart if self.arrangement.chart_is_table => self.step_k(step),
            Pane::Chart | Pane::Plot => self.step_k(-step),
            _ => self.move_cursor(step),
        }
    }

    fn move_focus(&mut self, step: isize) {
        if self.arrangement.view == View::Profile {
            let arrangement = self.arrangement;
            self.arrangement.is_in_cross_table =
                !arrangement.is_in_cross_table && self.lines_of_levels().is_some();
        } else {
            self.arrangement.move_focus(step);
        }
    }

    fn toggle_chart_table(&mut self) {
        self.arrangement.chart_is_table = !self.arrangement.chart_is_table;
        if self.layout().area_of(Pane::Chart).is_none() {
            self.arrangement.show(View::Rows);
        }
    }

    fn back(&mut self) {
        if self.is_exporting() {
            self.effects.push(Effect::Stop(Lane::Export));
        } else if self.arrangement.is_in_cross_table {
            self.arrangement.is_in_cross_table = false;
        } else if self.arrangement.zoomed || self.arrangement.chart_is_table {
            self.arrangement.zoomed = false;
            self.arrangement.chart_is_table = false;
        } else {
            self.arrangement.show(View::Rows);
        }
    }

    fn open(&mut self) {
        match (self.arrangement.focus, self.cursor_cluster()) {
            (Pane::Chart, _) => self.arrangement.chart_is_table = !self.arrangement.chart_is_table,
            (Pane::Columns, _) => self.toggle_labels(),
            (Pane::Clusters | Pane::Detail | Pane::Profile, Some(cluster)) => {
                self.sort_by(Sort::Cluster, Landing::Cluster(cluster));
                self.arrangement.focus_on_data();
            }
            (Pane::Data | Pane::Scores, _) => self.open_row(),
            (Pane::Map, _) => self.arrangement.focus_on_data(),
            _ => {}
        }
    }

    fn open_row(&mut self) {
        if !matches!(self.arrangement.view, View::Rows | View::Map) {
            self.say("The cursor is on no row. 1 lists them.");
        } else if self.table.is_some() {
            self.dialog.page = Some((Page::Row(self.cursor_row()), 0));
        }
    }

    fn copy_command(&mut self) {
        if let Some((study, clustering)) = self.shown() {
            self.ask(Query::Command {
                input: self.input.clone(),
                study: ByAddress::of(study),
                clustering: ByAddress::of(&clustering.named),
                ascii: self.theme.ascii,
            });
        }
    }
}
