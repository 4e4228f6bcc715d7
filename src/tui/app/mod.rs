//! The explorer's state. It does no input, output or long work itself: it asks for [`Effect`]s.

mod actions;
mod analysis;
mod answers;
mod changes;
mod cursor;
mod prompt;

use std::sync::Arc;

use ratatui::layout::Size;

use super::event::Event;
use super::job::{Job, Lane};
use super::layout::{Layout, Pane, Request, View};
use super::query::{Order, Sort};
use super::theme::Theme;
use crate::analysis::{Choice, Clustering, Outcome, Study};
use crate::error::Result;
use crate::report::command;
use crate::settings::{Input, Settings};
use crate::table::Table;
use analysis::{Analysis, Recipe};
use answers::Answers;
pub use cursor::Cursor;
pub use prompt::Prompt;

pub enum Effect {
    Start(Job),
    Stop(Lane),
    Copy(String),
    Suspend,
    Repaint,
    Exit(Result<u8>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Page {
    Help,
    Verdict,
}

pub struct App {
    pub input: Input,
    pub theme: Theme,
    pub size: Size,
    pub table: Option<Arc<Table>>,
    pub analysis: Analysis,
    pub answers: Answers,

    /// The clustering on screen, which follows the best until the user moves.
    pub choice: Choice,
    has_moved: bool,
    came_from: Option<Choice>,

    pub view: View,
    pub focus: Pane,
    pub zoomed: bool,
    pub chart_is_table: bool,
    /// A page over the panes, and how far it is scrolled.
    pub page: Option<(Page, usize)>,
    pub prompt: Option<Prompt>,
    /// Shown until the next key.
    pub message: Option<String>,

    pub sort: Sort,
    /// `None` is the input's order.
    order: Option<Arc<Order>>,
    /// Where the cursor goes once the rows are sorted.
    landing: Option<cursor::Landing>,
    pub rows: Cursor,
    pub clusters: Cursor,
    pub columns: Cursor,
    pub first_column: usize,
    search: String,

    is_exporting: bool,
    quits_after_export: bool,
    effects: Vec<Effect>,
}

impl App {
    pub fn new(input: Input, settings: Settings, theme: Theme, size: Size) -> Self {
        let analysis = Analysis::new(Recipe {
            settings,
            scaling: None,
        });
        Self {
            effects: vec![Effect::Start(Job::Load(input.clone()))],
            choice: analysis.choices()[0],
            input,
            theme,
            size,
            table: None,
            analysis,
            answers: Answers::default(),
            has_moved: false,
            came_from: None,
            view: View::Rows,
            focus: Pane::Chart,
            zoomed: false,
            chart_is_table: false,
            page: None,
            prompt: None,
            message: None,
            sort: Sort::Input,
            order: None,
            landing: None,
            rows: Cursor::default(),
            clusters: Cursor::default(),
            columns: Cursor::default(),
            first_column: 0,
            search: String::new(),
            is_exporting: false,
            quits_after_export: false,
        }
    }

    pub fn update(&mut self, event: Event) {
        match event {
            Event::Key(key) => self.press(key.into()),
            Event::Resized(size) => self.size = size,
            Event::Resumed => self.effects.push(Effect::Repaint),
            Event::Ended(status) => self.effects.push(Effect::Exit(Ok(status))),
            // The panic goes on from the main thread, which restores the terminal as it unwinds.
            Event::Crashed => std::panic::resume_unwind(Box::new(())),
            Event::Loaded(Ok(table)) => self.loaded(table),
            Event::Loaded(Err(error)) => self.effects.push(Effect::Exit(Err(error))),
            Event::Analysis(number, step) => self.advance(number, step),
            Event::Answered(query, answer) => self.receive(query, answer),
            Event::Exported(result) => self.exported(result),
        }
        self.keep_cursors_in_view();
    }

    /// What must be done for the events so far, the queries of the present screen included.
    pub fn take_effects(&mut self) -> Vec<Effect> {
        self.ask_for_what_shows();
        std::mem::take(&mut self.effects)
    }

    /// Whether any result is still to come.
    pub fn is_waiting(&self) -> bool {
        self.table.is_none()
            || self.analysis.is_running
            || self.is_exporting
            || self.answers.is_waiting()
    }

    pub fn study(&self) -> Option<&Arc<Study>> {
        self.analysis.study.as_ref()
    }

    pub fn outcome(&self) -> Option<&Outcome> {
        self.analysis.outcome.as_ref()
    }

    pub fn clustering(&self) -> Option<&Clustering> {
        self.outcome()?.find(self.choice)
    }

    /// The clustering on screen with its study, once it is computed.
    pub fn shown(&self) -> Option<(&Arc<Study>, &Clustering)> {
        self.study().zip(self.clustering())
    }

    pub fn layout(&self) -> Layout {
        let chart = (super::view::chart_width(self), self.chart_is_table);
        Layout::new(&Request {
            size: self.size,
            view: self.view,
            focus: self.focus,
            zoomed: self.zoomed,
            chart,
        })
    }

    /// What stays in the terminal after quitting.
    pub fn farewell(&self) -> Vec<String> {
        let Some(outcome) = self.outcome() else {
            return Vec::new();
        };
        let (study, chosen) = (&outcome.study, self.clustering().unwrap_or(outcome.best()));
        let mut lines = crate::report::facts::verdict(outcome);
        let piped = if self.input.source == crate::settings::Source::Stdin {
            ", given the same input"
        } else {
            ""
        };
        lines.push(format!(
            "To get {} (mean s {}) again{piped}:",
            chosen.title(),
            chosen.scores.describe()
        ));
        lines.push(command::reproduce(
            &self.input,
            study,
            chosen,
            self.theme.ascii,
        ));
        lines
    }
}
