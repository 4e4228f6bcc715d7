//! Taking the terminal, hearing from it, and giving it back whatever happens.

use std::io::{self, Write};
use std::sync::mpsc::Sender;
use std::time::Duration;

use crossterm::clipboard::CopyToClipboard;
use crossterm::cursor::{Hide, Show};
use crossterm::event::{self as input, DisableBracketedPaste, EnableBracketedPaste, KeyEventKind};
use crossterm::execute;
use crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use ratatui::buffer::Buffer;
use ratatui::layout::Size;
use rustix::event::{PollFd, PollFlags, poll};
use rustix::process::{Signal, kill_current_process_group};
use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::iterator::Signals;

use super::event::Event;
use super::painter::Painter;
use super::workers::spawn;

pub const HUNG_UP: u8 = 128 + SIGHUP as u8;
/// How long the main thread gets to end in good order. It may be stuck writing to a terminal that nobody reads.
const DEADLINE: Duration = Duration::from_millis(1500);
/// For a terminal that reports no size, such as a serial line.
const USUAL_SIZE: Size = Size::new(80, 24);

pub struct Screen {
    painter: Painter,
}

impl Screen {
    pub fn open(events: &Sender<Event>) -> io::Result<Self> {
        let signals = Signals::new([SIGTERM, SIGINT, SIGQUIT, SIGHUP, SIGCONT])?;
        let screen = Self {
            painter: Painter::default(),
        };
        take()?;
        // These threads are never joined: crossterm spins for ever on a terminal that has gone.
        spawn(events, read_keys);
        spawn(events, watch_for_hang_up);
        spawn(events, |events| watch_signals(signals, events));
        Ok(screen)
    }

    /// A frame goes out in one piece, so that the terminal never shows half of it for long.
    pub fn draw(&mut self, draw: impl FnOnce(&mut Buffer)) -> io::Result<()> {
        let mut frame = Buffer::empty(size().into());
        draw(&mut frame);
        let mut bytes = Vec::new();
        self.painter.paint(frame, &mut bytes)?;
        let mut out = io::stdout();
        out.write_all(&bytes)?;
        out.flush()
    }

    /// Through the terminal (OSC 52), so that it reaches the user's own machine.
    pub fn copy(&mut self, text: &str) -> io::Result<()> {
        execute!(io::stdout(), CopyToClipboard::to_clipboard_from(text))
    }

    pub fn suspend(&mut self) -> io::Result<()> {
        give_back();
        // As the terminal itself would. With no shell to continue us, the system ignores it.
        kill_current_process_group(Signal::TSTP)?;
        self.repaint()
    }

    pub fn repaint(&mut self) -> io::Result<()> {
        terminal::disable_raw_mode().and_then(|()| take())?;
        self.painter.forget();
        Ok(())
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        give_back();
    }
}

pub fn size() -> Size {
    match terminal::size() {
        Ok((width @ 1.., height @ 1..)) => Size { width, height },
        _ => USUAL_SIZE,
    }
}

fn take() -> io::Result<()> {
    terminal::enable_raw_mode()?;
    execute!(
        io::stdout(),
        EnterAlternateScreen,
        Hide,
        EnableBracketedPaste
    )
}

fn give_back() {
    _ = execute!(
        io::stdout(),
        DisableBracketedPaste,
        LeaveAlternateScreen,
        Show
    );
    _ = terminal::disable_raw_mode();
}

fn read_keys(events: &Sender<Event>) {
    loop {
        match input::read() {
            Ok(input::Event::Key(key)) if key.kind == KeyEventKind::Press => {
                _ = events.send(Event::Key(key))
            }
            Ok(input::Event::Paste(text)) => _ = events.send(Event::Pasted(text)),
            Ok(input::Event::Resize(..)) => _ = events.send(Event::Resized(size())),
            Ok(_) => {}
            Err(_) => end(events, HUNG_UP),
        }
    }
}

/// SIGHUP does not always come, but the terminal's descriptor always says so.
fn watch_for_hang_up(events: &Sender<Event>) {
    let stdout = io::stdout();
    let mut watched = [PollFd::new(&stdout, PollFlags::empty())];
    while poll(&mut watched, None) == Err(rustix::io::Errno::INTR) {}
    if watched[0]
        .revents()
        .intersects(PollFlags::HUP | PollFlags::ERR)
    {
        end(events, HUNG_UP);
    }
}

fn watch_signals(mut signals: Signals, events: &Sender<Event>) {
    for signal in signals.forever() {
        match signal {
            SIGCONT => _ = events.send(Event::Resumed),
            _ => end(events, 128 + signal as u8),
        }
    }
}

fn end(events: &Sender<Event>, status: u8) -> ! {
    _ = events.send(Event::Ended(status));
    std::thread::sleep(DEADLINE);
    crate::report::abandon_draft();
    _ = terminal::disable_raw_mode();
    signal_hook::low_level::exit(status.into())
}
