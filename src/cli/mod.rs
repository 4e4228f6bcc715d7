//! The command line: flags in, then the explorer or a report, then an exit status.

mod batch;
mod flags;
mod notices;
mod streams;
mod values;

use std::io::{self, IsTerminal};
use std::process::ExitCode;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use clap::{CommandFactory, Parser};

use crate::error::{Error, Result};
use crate::tui;
use crate::words::ascii_if;
use flags::Flags;
use streams::{complain, is_dumb_terminal, print};

const EXIT_SUCCESS: u8 = 0;
const EXIT_FAILURE: u8 = 1;
const EXIT_USAGE: u8 = 2;
/// What any Rust program exits with after a panic.
const EXIT_BUG: u8 = 101;

/// The latest panic. It is printed only once the terminal is restored, and not at all if it was a damaged file's doing.
static PANIC: Mutex<String> = Mutex::new(String::new());

fn latest_panic() -> MutexGuard<'static, String> {
    PANIC.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn main() -> ExitCode {
    let flags = match Flags::try_parse() {
        Ok(flags) => flags,
        Err(help) if !help.use_stderr() => help.exit(),
        Err(usage) => {
            for line in usage.render().to_string().lines() {
                complain(line);
            }
            return ExitCode::from(EXIT_USAGE);
        }
    };
    std::panic::set_hook(Box::new(|panic| *latest_panic() = panic.to_string()));
    let (status, message) = match std::panic::catch_unwind(|| run(&flags)) {
        Ok(Ok(status)) => return ExitCode::from(status),
        Ok(Err(error @ Error::Usage(_))) => (EXIT_USAGE, error.to_string()),
        Ok(Err(error)) => (EXIT_FAILURE, error.to_string()),
        Err(_) => {
            let panic = latest_panic().replace('\n', " ");
            (EXIT_BUG, format!("this is a bug: {panic}"))
        }
    };
    complain(&ascii_if(flags.ascii(), format!("silhouette: {message}")));
    ExitCode::from(status)
}

/// Gives the exit status.
fn run(flags: &Flags) -> Result<u8> {
    if let Some(shell) = flags.completions {
        // By way of memory, since the generator panics when a write fails.
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut Flags::command(), "silhouette", &mut script);
        print(|out| out.write_all(&script))?;
        return Ok(EXIT_SUCCESS);
    }
    if flags.man {
        print(|out| clap_mangen::Man::new(Flags::command()).render(out))?;
        return Ok(EXIT_SUCCESS);
    }
    // Past a file-size limit a write should fail like any other, not kill the process with its draft in place.
    _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
    // To rayon, 0 means one for each core.
    let threads = flags.threads.map_or(0, usize::from);
    let asks_for_report =
        flags.format.is_some() || flags.output.is_some() || flags.save_model.is_some();
    if io::stdout().is_terminal() && !is_dumb_terminal() && !asks_for_report {
        let (input, settings) = flags.request()?;
        return tui::explore(input, settings, threads, flags.ascii(), flags.exact);
    }
    rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .use_current_thread()
        .build_global()
        .map_err(|error| Error::Data(format!("cannot start threads: {error}")))?;
    batch::report(flags)?;
    Ok(EXIT_SUCCESS)
}
