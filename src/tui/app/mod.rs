//! The explorer's state. It does no input, output or long work itself: it asks for [`Effect`]s.

mod actions;
mod changes;
mod columns;
mod computation;
mod cursor;
mod dialog;
mod distances;
mod every_row;
mod exclusion;
mod export;
mod finding;
mod methods;
mod naming;
mod replies;
mod selection;
mod sorting;
mod wanted;

use std::sync::Arc;

use ratatui::layout::Size;

use super::banner::Banner;
use super::detail::{DetailText, Portrait};
use super::event::Event;
use super::job::{Job, Lane};
use super::labels::Labels;
use super::layout::{Arrangement, Contents, Layout, Pane, has_name};
use super::page::{Page, PageText};
use super::theme::Theme;
use crate::analysis::{Clustering, Outcome, Study};
use crate::error::Result;
use crate::settings::{Input, Settings};
use crate::table::Table;
use computation::{Computation, Recipe};
use cursor::Cursors;
use dialog::Dialog;
pub use dialog::{Message, Prompt};
use export::{ExportState, Subject};
use naming::Names;
use replies::Replies;
use selection::Selection;
use sorting::Sorting;

pub enum Effect {
    Start(Job),
    Stop(Lane),
    Copy(String),
    Suspend,
    Repaint,
    Exit(Result<u8>),
}

pub struct App {
    pub input: Input,
    pub theme: Theme,
    pub size: Size,
    pub table: Option<Arc<Table>>,
    pub computation: Computation,
    pub replies: Replies,
    pub selection: Selection,
    pub arrangement: Arrangement,
    pub dialog: Dialog,
    pub cursors: Cursors,
    pub sorting: Sorting,
    /// Whether a CSV waits for exact scores, however many rows there are.
    pub exports_exact_rows: bool,
    names: Names,
    export: ExportState,
    /// What was on screen when an export was asked for, until it is written or given up.
    export_subject: Option<Subject>,
    effects: Vec<Effect>,
}

impl App {
    pub fn new(input: Input, settings: Settings, theme: Theme, size: Size) -> Self {
        let computation = Computation::new(Recipe {
            settings,
            scaling: None,
            features: Vec::new(),
        });
        Self {
            effects: vec![Effect::Start(Job::Load(input.clone()))],
            selection: Selection::new(computation.choices()[0]),
            input,
            theme,
            size,
            table: None,
            computation,
            replies: Replies::default(),
            arrangement: Arrangement::default(),
            dialog: Dialog::default(),
            cursors: Cursors::default(),
            sorting: Sorting::default(),
            exports_exact_rows: false,
            names: Names::default(),
            export: ExportState::Idle,
            export_subject: None,
        }
    }

    pub fn update(&mut self, event: Event) {
        match event {
            Event::Key(key) => self.press(key.into()),
            Event::Pasted(text) => self.paste(&text),
            Event::Resized(size) => self.size = size,
            Event::Resumed => self.effects.push(Effect::Repaint),
            Event::Ended(status) => self.effects.push(Effect::Exit(Ok(status))),
            // The panic goes on from the main thread, which restores the terminal as it unwinds.
            Event::Crashed => std::panic::resume_unwind(Box::new(())),
            Event::Loaded(Ok(table)) => self.loaded(table),
            Event::Loaded(Err(error)) => self.effects.push(Effect::Exit(Err(error))),
            Event::Analysis(number, news) => self.advance(number, news),
            Event::Replied(query, reply) => self.receive(query, reply),
            Event::TargetChecked(result) => self.target_checked(result),
            Event::ExportOpened => self.export_opened(),
            Event::Exported(result) => self.exported(result),
        }
        self.keep_cursors_in_view();
    }

    /// What must be done for the events so far, the queries of the present screen included.
    pub fn take_effects(&mut self) -> Vec<Effect> {
        self.score_rows_on_screen();
        self.ask_for_what_shows();
        // A reply that was dropped gives its pane's lines back.
        self.keep_cursors_in_view();
        std::mem::take(&mut self.effects)
    }

    /// Whether any result is still to come.
    pub fn is_waiting(&self) -> bool {
        self.table.is_none()
            || self.computation.is_running
            || !matches!(self.export, ExportState::Idle)
            || self.replies.is_waiting()
    }

    pub fn study(&self) -> Option<&Arc<Study>> {
        self.computation.study.as_ref()
    }

    pub fn outcome(&self) -> Option<&Outcome> {
        self.computation.outcome.as_ref()
    }

    pub fn clustering(&self) -> Option<&Clustering> {
        self.outcome()?.find(self.selection.choice)
    }

    /// The clustering on screen with its study, once it is computed.
    pub fn shown(&self) -> Option<(&Arc<Study>, &Clustering)> {
        self.study().zip(self.clustering())
    }

    pub fn settings(&self) -> &Settings {
        &self.computation.recipe.settings
    }

    pub fn layout(&self) -> Layout {
        let choices = self.steps();
        let named = choices.iter().filter(|&&it| has_name(it)).count();
        let contents = Contents {
            named,
            k: self.clustering().map_or(0, |it| it.k()),
            found: choices.len() - named,
            verdict_lines: self
                .banner()
                .map_or(0, |it| it.least_height(self.size.width)),
        };
        Layout::new(self.size, self.arrangement, contents)
    }

    pub fn banner(&self) -> Option<Banner> {
        Some(Banner::new(self.outcome()?, self.computation.is_partial()))
    }

    pub fn page_text(&self, page: Page) -> PageText {
        let area = self.layout().body;
        match page {
            Page::Help => PageText::help(self.computation.method(), area),
            Page::Verdict => PageText::verdict(self.study().map(Arc::as_ref), self.outcome(), area),
            Page::Row(row) => match &self.table {
                Some(table) => PageText::row(table, self.study().map(Arc::as_ref), row, area),
                None => PageText::default(),
            },
        }
    }

    /// `None` unless its pane shows and its figures have come.
    pub fn detail_text(&self) -> Option<DetailText> {
        let area = self.layout().area_of(Pane::Detail)?;
        let (study, clustering) = self.shown()?;
        let cluster = self.cursor_cluster()?;
        let portrait = Portrait {
            study,
            clustering,
            cluster,
            profile: &self.replies.profiles()?[cluster],
            labels: self.labels()?,
        };
        Some(portrait.text(area, self.arrangement.focus == Pane::Detail))
    }

    pub fn labels(&self) -> Option<Labels<'_>> {
        Some(Labels {
            table: self.table.as_ref()?,
            profile: self.replies.profile_table()?,
        })
    }

    /// Shows a message until the next key.
    fn say(&mut self, text: impl Into<String>) {
        self.dialog.message = Some(Message::Notice(text.into()));
    }

    fn start(&mut self, job: Job) {
        self.effects.push(Effect::Start(job));
    }
}
