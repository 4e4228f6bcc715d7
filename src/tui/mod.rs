//! The explorer.
//!
//! ```text
//! terminal ─ key ──▶ Event ─▶ keys::Action ─▶ App::update ─▶ view::draw (read-only)
//! workers ─ result ─▶   ▲                         │
//!                       └──── workers run Jobs ◀──┘ Effects
//! ```

mod app;
mod banner;
mod detail;
mod event;
mod farewell;
mod format;
mod hints;
mod job;
mod keys;
mod labels;
mod layout;
mod page;
mod painter;
mod query;
mod terminal;
mod text;
mod theme;
mod view;
mod workers;

use std::io;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use crate::error::{Error, Result};
use crate::settings::{Input, Settings, Source};
use app::{App, Effect};
use event::Event;
use terminal::Screen;
use theme::Theme;
use workers::Workers;

/// How often progress is redrawn. With no work going on, nothing wakes the loop.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(300);

/// Runs until the user or a signal ends it, and returns the exit status.
pub fn explore(
    input: Input,
    settings: Settings,
    threads: usize,
    ascii: bool,
    exact: bool,
) -> Result<u8> {
    if input.source == Source::Stdin && io::IsTerminal::is_terminal(&io::stdin()) {
        return Err(Error::Usage(
            "- reads the table from a pipe or a file, but standard input is the terminal"
                .to_owned(),
        ));
    }
    let broken = |error: io::Error| Error::Data(format!("the terminal cannot be used: {error}"));
    let (sender, events) = mpsc::channel();
    let mut screen = Screen::open(&sender).map_err(broken)?;
    let mut workers = Workers::new(sender, threads);
    let mut app = App::new(
        input,
        settings,
        Theme::from_environment(ascii),
        terminal::size(),
    );
    app.exports_exact_rows = exact;
    let ending = run(&mut app, &mut screen, &mut workers, &events);
    drop((screen, workers));

    // A hang-up also sends SIGCONT, and the repaint that this asks for may be the first to fail.
    let status = ending.unwrap_or(Ok(terminal::HUNG_UP))?;
    if status == 0 {
        farewell::print(&app);
    }
    // Freeing gigabytes piece by piece would only delay the exit.
    std::mem::forget(app);
    Ok(status)
}

fn run(
    app: &mut App,
    screen: &mut Screen,
    workers: &mut Workers,
    events: &Receiver<Event>,
) -> io::Result<Result<u8>> {
    let mut draw_at = Instant::now();
    loop {
        for effect in app.take_effects() {
            match effect {
                Effect::Start(job) => {
                    // Most jobs end at once, and a frame drawn before their results would flicker.
                    draw_at = draw_at.max(Instant::now() + job.patience());
                    workers.start(job);
                }
                Effect::Stop(lane) => workers.stop(lane),
                Effect::Copy(text) => screen.copy(&text)?,
                Effect::Suspend => screen.suspend()?,
                Effect::Repaint => screen.repaint()?,
                Effect::Exit(ending) => return Ok(ending),
            }
        }
        let grace = if app.is_waiting() {
            draw_at.saturating_duration_since(Instant::now())
        } else {
            Duration::ZERO
        };
        let event = events.recv_timeout(grace).ok().or_else(|| {
            let status = workers.status();
            let drawn = screen.draw(|frame| view::draw(app, status.as_ref(), frame));
            if drawn.is_err() {
                return Some(Event::Ended(terminal::HUNG_UP));
            }
            if app.is_waiting() {
                events.recv_timeout(PROGRESS_INTERVAL).ok()
            } else {
                events.recv().ok()
            }
        });
        // Everything that waits is applied before anything is drawn, so a held key builds no backlog.
        for event in event.into_iter().chain(events.try_iter()) {
            app.update(event);
        }
    }
}

#[cfg(test)]
mod tests;
