//! Standard output and standard error, outside the explorer.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::report::{WRITE_BUFFER_BYTES, facts};
use crate::words::{ascii_if, visible};

/// Quicker work shows no bar at all, and a slow link is not flooded.
const BAR_INTERVAL: Duration = Duration::from_millis(400);
const ERASE_TO_LINE_END: &str = "\x1b[K";

/// Writes to standard output. A closed pipe is a quiet success, and a terminal gets no control characters.
pub fn print(content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    match try_print(content) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::Data(format!("cannot write the output: {error}")))
        }
        _ => Ok(()),
    }
}

fn try_print(content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::with_capacity(WRITE_BUFFER_BYTES, io::stdout());
    if io::stdout().is_terminal() {
        let mut bytes = Vec::new();
        content(&mut bytes)?;
        for line in String::from_utf8_lossy(&bytes).lines() {
            writeln!(out, "{}", visible(line))?;
        }
    } else {
        content(&mut out)?;
    }
    out.flush()
}

/// Such a terminal cannot move its cursor or erase.
pub fn is_dumb_terminal() -> bool {
    std::env::var_os("TERM").is_some_and(|name| name == "dumb")
}

pub fn complain(line: &str) {
    // Standard error may have gone with the terminal.
    _ = writeln!(io::stderr(), "{}", visible(line));
}

/// Shows progress on a terminal's standard error once the work has taken a moment.
pub fn with_bar<T>(progress: &Progress, ascii: bool, work: impl FnOnce() -> T) -> T {
    if !io::stderr().is_terminal() || is_dumb_terminal() {
        return work();
    }
    std::thread::scope(|scope| {
        let (working, finished) = mpsc::channel();
        scope.spawn(move || draw_bar(progress, ascii, &finished));
        let result = work();
        drop(working);
        result
    })
}

/// Redraws the bar until the sender of `finished` is dropped, and then erases it.
fn draw_bar(progress: &Progress, ascii: bool, finished: &Receiver<()>) {
    let mut is_drawn = false;
    while finished.recv_timeout(BAR_INTERVAL) == Err(RecvTimeoutError::Timeout) {
        let bar = match progress.status() {
            Some(status) => ascii_if(ascii, facts::progress_bar(&status)),
            None => String::new(),
        };
        is_drawn = write!(io::stderr(), "\r{bar}{ERASE_TO_LINE_END}").is_ok();
    }
    if is_drawn {
        _ = write!(io::stderr(), "\r{ERASE_TO_LINE_END}");
    }
}
