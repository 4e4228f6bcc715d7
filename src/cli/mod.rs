//! The command line: flags in, then the explorer or a report, then an exit status.

mod batch;
mod flags;

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;
use std::sync::{Mutex, PoisonError};

use clap::{CommandFactory, Parser};

use crate::error::{Error, Result};
use crate::tui;
use crate::words::visible;
use flags::Flags;

/// The latest panic. It is printed only once the terminal is restored, and not at all if it was a damaged file's doing.
static PANIC: Mutex<String> = Mutex::new(String::new());

pub fn main() -> ExitCode {
    let flags = match Flags::try_parse() {
        Ok(flags) => flags,
        Err(help) if !help.use_stderr() => help.exit(),
        Err(usage) => {
            usage.render().to_string().lines().for_each(complain);
            return ExitCode::from(2);
        }
    };
    std::panic::set_hook(Box::new(|panic| {
        *PANIC.lock().unwrap_or_else(PoisonError::into_inner) = panic.to_string()
    }));
    let (status, message) = match std::panic::catch_unwind(|| run(&flags)) {
        Ok(Ok(status)) => return ExitCode::from(status),
        Ok(Err(error)) => (
            if matches!(error, Error::Usage(_)) {
                2
            } else {
                1
            },
            error.to_string(),
        ),
        Err(_) => (
            101,
            format!(
                "this is a bug: {}",
                PANIC
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner)
                    .replace('\n', " ")
            ),
        ),
    };
    let message = format!("silhouette: {message}");
    complain(&if flags.ascii() {
        crate::words::ascii(&message)
    } else {
        message
    });
    ExitCode::from(status)
}

fn complain(line: &str) {
    // Standard error may have gone with the terminal.
    _ = writeln!(io::stderr(), "{}", visible(line));
}

fn run(flags: &Flags) -> Result<u8> {
    if let Some(shell) = flags.completions {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut Flags::command(), "silhouette", &mut script);
        return batch::print(|out| out.write_all(&script)).map(|()| 0);
    }
    if flags.man {
        return batch::print(|out| clap_mangen::Man::new(Flags::command()).render(out)).map(|()| 0);
    }
    // Past a file-size limit a write should fail like any other, not kill the process with its draft in place.
    _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default());
    let threads = flags.threads.map_or(0, usize::from);
    if io::stdout().is_terminal() && flags.format.is_none() && flags.output.is_none() {
        return tui::explore(flags.input(), flags.settings(), threads, flags.ascii());
    }
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .use_current_thread()
        .build_global();
    pool.map_err(|error| Error::Data(format!("cannot start threads: {error}")))?;
    batch::report(flags).map(|()| 0)
}
