//! A run without the explorer.

use std::path::Path;
use std::sync::Arc;

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

use super::flags::Flags;
use super::streams::{complain, print, with_bar};
use crate::analysis::{EXACT_UP_TO, Outcome, Study, Sweep};
use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::report::{Destination, Format, Report, csv_omissions, facts};
use crate::settings::Input;
use crate::table::Table;

pub fn report(flags: &Flags) -> Result<()> {
    let input = flags.input();
    let ascii = flags.ascii();
    let path = flags.output_file();
    let format = choose_format(flags.format, path)?;
    // Checked first, so that a long run does not end in a typo.
    let destination = path
        .map(|path| Destination::new(path, &input))
        .transpose()?;

    let progress = Progress::default();
    let outcome = with_bar(&progress, ascii, || {
        analyse(flags, &input, format, &progress)
    })?;
    // These formats have no place for doubts about the reading.
    if matches!(format, Format::Csv | Format::Svg) {
        for doubt in facts::doubts(&outcome.study) {
            complain(&format!("silhouette: {doubt}"));
        }
    }
    if format == Format::Csv {
        for omission in csv_omissions(&outcome.study, outcome.answer()) {
            complain(&format!("silhouette: {omission}"));
        }
    }
    let report = Report {
        input: &input,
        outcome: &outcome,
        chosen: outcome.answer(),
        ascii,
    };
    let written = match destination {
        Some(destination) if !destination.is_standard_output() => {
            save(&report, format, &destination, &progress)
        }
        _ => print(|out| report.write(format, out, &progress)),
    };
    // The process is about to end, and freeing gigabytes piece by piece would only delay that.
    std::mem::forget(outcome);
    written
}

fn choose_format(asked: Option<Format>, path: Option<&Path>) -> Result<Format> {
    const UNKNOWN: &str =
        "--output: the name must end in .csv, .json, .svg or .txt, unless --format is given";
    match (asked, path) {
        (Some(format), _) => Ok(format),
        (None, Some(path)) => Format::of_path(path).ok_or_else(|| Error::Usage(UNKNOWN.to_owned())),
        (None, None) => Ok(Format::Text),
    }
}

fn analyse(flags: &Flags, input: &Input, format: Format, progress: &Progress) -> Result<Outcome> {
    let table = Arc::new(Table::open(input, progress)?);
    let mut settings = flags.settings();
    settings.exclude = input.exclude.rows(table.rows());
    let study = Arc::new(Study::new(table, settings, None, progress)?);
    let exact_up_to = if flags.exact { usize::MAX } else { EXACT_UP_TO };
    let wants_evidence = study.wants_evidence();
    let mut sweep = Sweep::new(study, exact_up_to, progress);
    sweep.run()?;
    // The rows have no place for evidence, and it does not change the answer.
    if format == Format::Csv {
        sweep.finish_answer()?;
    } else if wants_evidence {
        let answer = sweep.outcome().answer().choice;
        sweep.add_evidence(answer)?;
    }
    Ok(sweep.outcome())
}

fn save(
    report: &Report<'_>,
    format: Format,
    destination: &Destination,
    progress: &Progress,
) -> Result<()> {
    // From here a signal unwinds the write, which takes its draft with it. A stream leaves nothing to clear up.
    if destination.is_file() {
        for signal in [SIGINT, SIGTERM, SIGHUP] {
            _ = signal_hook::flag::register(signal, progress.cancel_flag());
        }
    }
    with_bar(progress, report.ascii, || {
        destination.write(progress, |out| report.write(format, out, progress))
    })
}
