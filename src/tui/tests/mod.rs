//! The app and its views without a terminal, with jobs run by hand.

mod answer;
mod behaviour;
mod clusters;
mod crash;
mod large;
mod methods;
mod naming;
mod painting;
mod profile;
mod races;
mod random;
mod screens;

use std::cell::RefCell;

use crossterm::event::{KeyCode, KeyEvent};
use ratatui::buffer::Buffer;
use ratatui::layout::Size;
use unicode_width::UnicodeWidthStr;

use super::app::{App, Effect};
use super::event::Event;
use super::job::Job;
use super::theme::Theme;
use crate::progress::Progress;
use crate::settings::{Input, ReadOptions, Settings, Source};

const COLOR: Theme = Theme {
    color: true,
    ascii: false,
};

struct Rig {
    app: App,
    /// The effects other than jobs.
    effects: Vec<Effect>,
    folder: tempfile::TempDir,
}

impl Rig {
    /// Before anything has been read.
    fn unstarted(text: &str, settings: Settings, (width, height): (u16, u16)) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("data.csv");
        std::fs::write(&path, text).unwrap();
        let input = Input {
            source: Source::File(path),
            exclude: Default::default(),
            attach: None,
            model: None,
            options: ReadOptions::default(),
        };
        Self {
            app: App::new(input, settings, COLOR, Size { width, height }),
            effects: Vec::new(),
            folder,
        }
    }

    fn new(text: &str, settings: Settings, size: (u16, u16)) -> Self {
        let mut rig = Self::unstarted(text, settings, size);
        rig.settle();
        rig
    }

    fn take_jobs(&mut self) -> Vec<Job> {
        let mut jobs = Vec::new();
        for effect in self.app.take_effects() {
            match effect {
                Effect::Start(job) => jobs.push(job),
                other => self.effects.push(other),
            }
        }
        jobs
    }

    fn settle(&mut self) {
        while let Some(jobs) = Some(self.take_jobs()).filter(|jobs| !jobs.is_empty()) {
            jobs.into_iter()
                .flat_map(results)
                .for_each(|event| self.app.update(event));
        }
    }

    /// Arrows, tab, newline and escape stand for their keys.
    fn tap(&mut self, key: char) {
        let special = [
            ('←', KeyCode::Left),
            ('→', KeyCode::Right),
            ('↑', KeyCode::Up),
            ('↓', KeyCode::Down),
            ('\t', KeyCode::Tab),
            ('\n', KeyCode::Enter),
            ('\x1b', KeyCode::Esc),
        ];
        let code = special
            .iter()
            .find(|special| special.0 == key)
            .map_or(KeyCode::Char(key), |special| special.1);
        self.app.update(Event::Key(KeyEvent::from(code)));
    }

    /// Each key, with its work done before the next; then the screen.
    fn press(&mut self, keys: &str) -> String {
        for key in keys.chars() {
            self.tap(key);
            self.settle();
        }
        self.screen()
    }

    fn buffer(&self) -> Buffer {
        let mut buffer = Buffer::empty(self.app.size.into());
        super::view::draw(&self.app, None, &mut buffer);
        buffer
    }

    fn screen(&self) -> String {
        let buffer = self.buffer();
        let line = |cells: &[ratatui::buffer::Cell]| {
            let mut line = String::new();
            for (x, cell) in cells.iter().enumerate() {
                // The cell after a wide character is covered by it.
                if line.width() <= x {
                    line += cell.symbol();
                }
            }
            line.trim_end().to_owned() + "\n"
        };
        buffer
            .content
            .chunks(usize::from(buffer.area.width).max(1))
            .map(line)
            .collect()
    }
}

fn results(job: Job) -> Vec<Event> {
    let events = RefCell::new(Vec::new());
    job.run(&Progress::default(), &|event| {
        events.borrow_mut().push(event)
    });
    events.into_inner()
}

#[track_caller]
fn assert_shows(screen: &str, text: &str) {
    assert!(screen.contains(text), "no {text:?} in\n{screen}");
}
