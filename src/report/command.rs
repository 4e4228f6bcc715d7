//! The command line that gives one clustering again.

use std::ffi::OsStr;
use std::fmt::Write as _;
use std::io::Write as _;
use std::os::unix::ffi::OsStrExt;

use crate::analysis::{NamedPartition, Study};
use crate::prepare::{Role, assign_roles};
use crate::settings::{Input, Metric, Missing, Noise, Settings, Source, name_of};
use crate::words::is_control;

/// A longer list of rows goes into a file: it would bury the command, and could pass the system's limit.
const LONGEST_LIST: usize = 2000;

/// With `ascii`, other characters are written as escapes.
pub fn reproduce(input: &Input, study: &Study, clustering: &NamedPartition, ascii: bool) -> String {
    let mut line = Line {
        text: "silhouette".to_owned(),
        ascii,
    };
    match &input.source {
        Source::File(path) if path.as_os_str().as_bytes().starts_with(b"-") => {
            line.word(std::path::Path::new(".").join(path))
        }
        Source::File(path) => line.word(path),
        Source::Stdin => line.word("-"),
        Source::Example(example) => line.option("example", Some(name_of(example))),
    }
    let (options, settings) = (&input.options, &study.settings);
    line.option("attach", input.attach.as_ref());
    line.option("sheet", options.sheet.as_ref());
    line.option(
        "delimiter",
        options.delimiter.map(|delimiter| delimiter.to_string()),
    );
    line.option("decimal", options.decimal.as_ref().map(name_of));
    line.option(
        "header",
        options.header.map(|has| if has { "yes" } else { "no" }),
    );
    line.option("skip", options.skip.map(|lines| lines.to_string()));

    let labels: Vec<String> = clustering
        .is_given()
        .then(|| clustering.name.clone())
        .into_iter()
        .collect();
    line.option("labels", labels.first());
    line.option("k", labels.is_empty().then(|| clustering.k().to_string()));
    line.option(
        "noise",
        (settings.noise != Noise::Drop).then(|| name_of(&settings.noise)),
    );
    let (option, columns) = feature_options(
        study,
        Settings {
            labels,
            metric: settings.metric,
            ..Settings::default()
        },
    );
    columns
        .into_iter()
        .for_each(|column| line.option(option, Some(&study.table.columns[column].name)));
    line.option(
        "metric",
        (settings.metric != Metric::Euclidean).then(|| name_of(&settings.metric)),
    );
    line.option("scale", Some(name_of(&study.scaling.applied)));
    line.option(
        "missing",
        (settings.missing != Missing::Drop).then(|| name_of(&settings.missing)),
    );
    line.option("exclude", excluded(&settings.exclude));
    line.option(
        "seed",
        (settings.seed != 0).then(|| settings.seed.to_string()),
    );
    line.text
}

/// The shorter way from what `plain` settings would guess to the study's features.
fn feature_options(study: &Study, plain: Settings) -> (&'static str, Vec<usize>) {
    let used = &study.features.columns;
    let roles = assign_roles(&study.table, &plain).unwrap_or_default();
    let guessed = (0..roles.len()).filter(|&column| roles[column].role == Role::Feature);
    let (kept, ignored): (Vec<usize>, Vec<usize>) =
        guessed.partition(|column| used.binary_search(column).is_ok());
    if kept == *used && ignored.len() <= used.len() {
        ("ignore", ignored)
    } else {
        ("columns", used.clone())
    }
}

/// `3,7-9`, or `@FILE` for a long list.
fn excluded(rows: &[usize]) -> Option<String> {
    let mut rows = rows.to_vec();
    rows.sort_unstable();
    rows.dedup();
    let run = |run: &[usize]| match *run {
        [first, .., last] => format!("{}-{}", first + 1, last + 1),
        _ => (run[0] + 1).to_string(),
    };
    let list = rows
        .chunk_by(|a, b| a + 1 == *b)
        .map(run)
        .collect::<Vec<_>>()
        .join(",");
    let saved = || -> std::io::Result<String> {
        let mut file = tempfile::Builder::new()
            .prefix("silhouette-excluded-")
            .suffix(".txt")
            .tempfile()?;
        writeln!(file, "{list}")?;
        Ok(format!("@{}", file.keep()?.1.display()))
    };
    let saved = (list.len() > LONGEST_LIST).then(saved).and_then(Result::ok);
    saved.or((!list.is_empty()).then_some(list))
}

struct Line {
    text: String,
    ascii: bool,
}

impl Line {
    fn option(&mut self, name: &str, value: Option<impl AsRef<OsStr>>) {
        if let Some(value) = value {
            let joint = if value.as_ref().as_bytes().starts_with(b"-") {
                '='
            } else {
                ' '
            };
            _ = write!(
                self.text,
                " --{name}{joint}{}",
                quote(value.as_ref(), self.ascii)
            );
        }
    }

    fn word(&mut self, word: impl AsRef<OsStr>) {
        _ = write!(self.text, " {}", quote(word.as_ref(), self.ascii));
    }
}

fn quote(word: &OsStr, ascii: bool) -> String {
    match word
        .to_str()
        .filter(|text| !text.contains(is_control) && (text.is_ascii() || !ascii))
    {
        Some(text)
            if !text.is_empty()
                && text
                    .chars()
                    .all(|it| it.is_ascii_alphanumeric() || "_-.,/@".contains(it)) =>
        {
            text.to_owned()
        }
        Some(text) => format!("'{}'", text.replace('\'', r"'\''")),
        // Plain quotes would send control characters to the terminal.
        None => {
            let escape = |&byte: &u8| {
                if byte.is_ascii_alphanumeric() || b" ._-/".contains(&byte) {
                    char::from(byte).to_string()
                } else {
                    format!("\\{byte:03o}")
                }
            };
            format!(
                "$'{}'",
                word.as_bytes().iter().map(escape).collect::<String>()
            )
        }
    }
}
