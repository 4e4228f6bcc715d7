//! A run without the explorer.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

use super::flags::Flags;
use crate::analysis::{EXACT_UP_TO, Outcome, Study, Sweep};
use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::report::{Destination, Format, Report, WRITE_BUFFER_BYTES, facts};
use crate::settings::Input;
use crate::table::Table;
use crate::words;

pub fn report(flags: &Flags) -> Result<()> {
    let (input, progress) = (flags.input(), Progress::default());
    let path = flags
        .output
        .as_deref()
        .filter(|path| path.as_os_str() != "-");
    let format = flags.format.or(path.map_or(Some(Format::Text), Format::of_path)).ok_or_else(|| {
        Error::Usage("--output: the name must end in .csv, .json, .svg or .txt, unless --format is given".to_owned())
    })?;
    // Checked first, so that a long run does not end in a typo.
    let destination = path
        .map(|path| Destination::new(path, &input))
        .transpose()?;

    let outcome = with_bar(&progress, flags.ascii(), || {
        analyse(flags, &input, format, &progress)
    })?;
    if matches!(format, Format::Csv | Format::Svg) {
        facts::doubts(&outcome.study)
            .for_each(|doubt| super::complain(&format!("silhouette: {doubt}")));
    }
    let report = Report {
        outcome: &outcome,
        chosen: outcome.best(),
        ascii: flags.ascii(),
    };
    let written = match destination {
        None => print(|out| report.write(format, out, &progress)),
        Some(destination) => {
            // From here a signal unwinds the write, which takes its draft with it.
            for signal in [SIGINT, SIGTERM, SIGHUP] {
                _ = signal_hook::flag::register(signal, progress.cancel_flag());
            }
            with_bar(&progress, flags.ascii(), || {
                destination.write(|out| report.write(format, out, &progress))
            })
        }
    };
    // The process is about to end, and freeing gigabytes piece by piece would only delay that.
    std::mem::forget(outcome);
    written
}

fn analyse(flags: &Flags, input: &Input, format: Format, progress: &Progress) -> Result<Outcome> {
    let table = Arc::new(Table::open(input, progress)?);
    let study = Arc::new(Study::new(table, flags.settings(), None, progress)?);
    let mut sweep = Sweep::new(
        study,
        if flags.exact { usize::MAX } else { EXACT_UP_TO },
        progress,
    );
    sweep.run()?;
    if format == Format::Csv {
        sweep.finish_best()?;
    }
    Ok(sweep.outcome())
}

/// Shows progress on a terminal's standard error once the work has taken a moment.
fn with_bar<T>(progress: &Progress, ascii: bool, work: impl FnOnce() -> T) -> T {
    if !io::stderr().is_terminal() {
        return work();
    }
    std::thread::scope(|scope| {
        let (working, finished) = mpsc::channel::<()>();
        scope.spawn(move || {
            let mut drawn = false;
            while finished.recv_timeout(Duration::from_millis(400))
                == Err(RecvTimeoutError::Timeout)
            {
                let bar = progress
                    .status()
                    .as_ref()
                    .map(facts::progress_bar)
                    .unwrap_or_default();
                drawn = write!(
                    io::stderr(),
                    "\r{}\x1b[K",
                    if ascii { words::ascii(&bar) } else { bar }
                )
                .is_ok();
            }
            if drawn {
                _ = write!(io::stderr(), "\r\x1b[K");
            }
        });
        let result = work();
        drop(working);
        result
    })
}

/// Writes to standard output. A closed pipe is a quiet success, and a terminal gets no control characters.
pub fn print(content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::with_capacity(WRITE_BUFFER_BYTES, io::stdout());
    let written = if io::stdout().is_terminal() {
        let mut bytes = Vec::new();
        content(&mut bytes).and_then(|()| {
            String::from_utf8_lossy(&bytes)
                .lines()
                .try_for_each(|line| writeln!(out, "{}", words::visible(line)))
        })
    } else {
        content(&mut out)
    };
    match written.and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::Data(format!("cannot write the output: {error}")))
        }
        _ => Ok(()),
    }
}
