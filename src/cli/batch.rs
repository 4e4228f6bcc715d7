//! A run without the explorer.

use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

use super::flags::Flags;
use super::notices;
use super::streams::{complain, print, with_bar};
use crate::analysis::model::Model;
use crate::analysis::{EXACT_UP_TO, Outcome, Study, Sweep};
use crate::error::{Error, Result};
use crate::progress::Progress;
use crate::report::{Destination, Format, Report};
use crate::score::RowEstimates;
use crate::settings::{Input, Settings};
use crate::table::Table;
use crate::words::ascii_if;

pub fn report(flags: &Flags) -> Result<()> {
    let (input, settings) = flags.request()?;
    let ascii = flags.ascii();
    let path = flags.output_file();
    let format = choose_format(flags.format, path)?;
    // Checked first, so that a long run does not end in a typo.
    let destination = path
        .map(|path| Destination::new(path, &input))
        .transpose()?;
    let model_destination = model_destination(flags, &input, destination.as_ref())?;

    let progress = Progress::default();
    let (outcome, estimates) = with_bar(&progress, ascii, || {
        analyse(flags, &input, settings, format, &progress)
    })?;
    if let Some(destination) = &model_destination {
        let model = Model::fit(&outcome.study, outcome.answer())?;
        destination.write(&progress, |out| model.write(out))?;
        tell(notices::of_model(&model, destination.path()), ascii);
    }
    tell(
        notices::of_report(&outcome, format, estimates.is_some()),
        ascii,
    );
    let report = Report {
        input: &input,
        outcome: &outcome,
        chosen: outcome.answer(),
        ascii,
    };
    let content = |out: &mut dyn Write| report.write(format, estimates.as_ref(), out, &progress);
    let written = match destination {
        Some(destination) if !destination.is_standard_output() => {
            save(&destination, ascii, &progress, content)
        }
        _ => print(content),
    };
    // The process is about to end, and freeing gigabytes piece by piece would only delay that.
    std::mem::forget(outcome);
    written
}

/// `report` is where the report goes, if not to standard output.
fn model_destination(
    flags: &Flags,
    input: &Input,
    report: Option<&Destination>,
) -> Result<Option<Destination>> {
    let Some(path) = &flags.save_model else {
        return Ok(None);
    };
    if path.as_os_str() == "-" {
        return Err(Error::Usage(
            "--save-model needs the name of a file".to_owned(),
        ));
    }
    let destination = Destination::new(path, input)?;
    let is_shared = match report {
        Some(report) => report.is_same_as(&destination),
        None => destination.is_standard_output(),
    };
    if is_shared {
        return Err(Error::Usage(
            "--save-model: the report goes there; give the model a file of its own".to_owned(),
        ));
    }
    Ok(Some(destination))
}

fn tell(notices: Vec<String>, ascii: bool) {
    for notice in notices {
        complain(&ascii_if(ascii, format!("silhouette: {notice}")));
    }
}

fn choose_format(asked: Option<Format>, path: Option<&Path>) -> Result<Format> {
    match (asked, path) {
        (Some(format), _) => Ok(format),
        (None, Some(path)) => Format::of_path(path).ok_or_else(|| {
            let cause = crate::report::facts::UNKNOWN_ENDING;
            Error::Usage(format!("--output: {cause}, unless --format is given"))
        }),
        (None, None) => Ok(Format::Text),
    }
}

/// With the rows' scores for a CSV, if those are estimates.
fn analyse(
    flags: &Flags,
    input: &Input,
    mut settings: Settings,
    format: Format,
    progress: &Progress,
) -> Result<(Outcome, Option<RowEstimates>)> {
    let table = Arc::new(Table::open(input, progress)?);
    settings.exclude = input.exclude.rows(table.rows());
    let study = Arc::new(Study::new(table, settings, None, progress)?);
    if flags.save_model.is_some() {
        Model::check_metric(study.metric)?;
    }
    let exact_up_to = if flags.exact { usize::MAX } else { EXACT_UP_TO };
    let wants_evidence = study.wants_evidence();
    let mut sweep = Sweep::new(study, exact_up_to, progress);
    sweep.run()?;
    // The rows have no place for evidence, and it does not change the answer.
    if format == Format::Csv {
        let outcome = sweep.outcome();
        if let Some(estimates) = outcome.answer().estimate_rows(&outcome.study, progress)? {
            return Ok((outcome, Some(estimates)));
        }
        sweep.finish_answer()?;
    } else if wants_evidence {
        let answer = sweep.outcome().answer().choice;
        sweep.add_evidence(answer)?;
    }
    Ok((sweep.outcome(), None))
}

fn save(
    destination: &Destination,
    ascii: bool,
    progress: &Progress,
    content: impl FnOnce(&mut dyn Write) -> io::Result<()> + Send,
) -> Result<()> {
    // From here a signal unwinds the write, which takes its draft with it. A stream leaves nothing to clear up.
    if destination.is_file() {
        for signal in [SIGINT, SIGTERM, SIGHUP] {
            _ = signal_hook::flag::register(signal, progress.cancel_flag());
        }
    }
    with_bar(progress, ascii, || destination.write(progress, content))
}
